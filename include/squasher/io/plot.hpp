#pragma once

// Line plots as SVG text, for a file of their own or inside an HTML page.

#include <string>
#include <string_view>
#include <vector>

namespace squasher {

enum class AxisScale {
  linear,
  /// Values that are not positive are left out.
  logarithmic,
  /// A value v stands for 10^v, and ticks say so: for numbers beyond the range of double.
  exponent,
  /// Linear up to about 1, logarithmic beyond, with both signs: for margins that cross 0.
  signed_logarithmic,
};

struct Axis {
  std::string label = {};
  AxisScale scale = AxisScale::linear;
  /// What to show, if low < high; curves are cut off there. Otherwise the axis fits the data.
  double low = 0;
  double high = 0;
};

enum class Stroke { solid, dashed, dots, solid_with_dots };

struct PlotPoint {
  double x = 0;
  double y = 0;
};

/// One curve. A point that the axes cannot show (NaN, infinite) leaves a gap.
struct Series {
  /// Its entry in the legend; empty for none.
  std::string name = {};
  std::vector<PlotPoint> points = {};
  Stroke stroke = Stroke::solid;
};

/// A labelled line across the plot, such as a threshold.
struct Marker {
  double at = 0;
  std::string label = {};
};

struct Plot {
  std::string title = {};
  std::string subtitle = {};
  Axis x = {};
  Axis y = {};
  std::vector<Series> series = {};
  /// Vertical lines at these x.
  std::vector<Marker> x_markers = {};
  /// Horizontal lines at these y.
  std::vector<Marker> y_markers = {};
};

/// One <svg> element with no script, id or outside reference, so that a page can hold several. All text is escaped.
/// Of many points on one pixel column only the extremes are drawn, so the size is bounded for a curve over x.
[[nodiscard]] std::string to_svg(const Plot& plot);

/// `text` as it must be written inside an XML or HTML element or a quoted attribute. Control characters and bytes
/// that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string escape_markup(std::string_view text);

}  // namespace squasher
