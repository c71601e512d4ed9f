#include "squasher/io/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "io/report/plot_axis.hpp"

namespace squasher {
namespace {

constexpr double page_width = 760;
constexpr double frame_height = 320;
constexpr double margin = 20;
constexpr double line_height = 19;
constexpr std::string_view ink = "#1f2933";
constexpr std::string_view faint_ink = "#59636e";

/// Okabe and Ito's colours, which stay distinct under colour blindness, less the yellow and with two more.
constexpr std::array<std::string_view, 9> palette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                                     "#56b4e9", "#222222", "#7b4ea3", "#8c6d31"};

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

/// An estimate: the reader's browser chooses the font.
double text_width(std::string_view text, double font_size) {
  return 0.56 * font_size * static_cast<double>(text.size() - std::count_if(text.begin(), text.end(), is_continuation));
}

/// Breaks at spaces into lines that fit the page.
std::vector<std::string_view> wrap(std::string_view text, double font_size) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::size_t end = std::min(text.find(' '), text.size());
    while (end < text.size()) {
      const std::size_t next = std::min(text.find(' ', end + 1), text.size());
      if (text_width(text.substr(0, next), font_size) > page_width - 2 * margin) break;
      end = next;
    }
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

/// Appends the first, lowest, highest and last point of each run within one pixel column.
void append_thinned(std::span<const PlotPoint> pixels, std::string& path) {
  char command = 'M';
  for (std::size_t first = 0, end = 0; first < pixels.size(); first = end) {
    std::size_t lowest = first;
    std::size_t highest = first;
    for (; end < pixels.size() && std::floor(pixels[end].x) == std::floor(pixels[first].x); ++end) {
      if (pixels[end].y < pixels[lowest].y) lowest = end;
      if (pixels[end].y > pixels[highest].y) highest = end;
    }
    for (const std::size_t kept : std::set{first, lowest, highest, end - 1}) {
      path += fmt::format("{}{:.1f} {:.1f}", std::exchange(command, 'L'), pixels[kept].x, pixels[kept].y);
    }
  }
  // A lone point shows as a dot, by the round line cap.
  if (pixels.size() == 1) path += "h0";
}

std::string curve(std::span<const PlotPoint> pixels, Stroke stroke, std::string_view colour) {
  const auto is_gap = [](PlotPoint pixel) { return !std::isfinite(pixel.x) || !std::isfinite(pixel.y); };
  std::string svg;
  if (stroke != Stroke::dots) {
    std::string path;
    for (auto first = pixels.begin(); first != pixels.end();) {
      const auto end = std::find_if(first, pixels.end(), is_gap);
      append_thinned({first, end}, path);
      first = std::find_if_not(end, pixels.end(), is_gap);
    }
    svg += fmt::format(R"(<path d="{}" stroke="{}" stroke-width="2"{}/>)", path, colour,
                       stroke == Stroke::dashed ? R"( stroke-dasharray="6 5")" : "");
  }
  if (stroke == Stroke::dots || stroke == Stroke::solid_with_dots) {
    std::set<std::pair<long, long>> taken;
    std::string path;
    for (const PlotPoint pixel : pixels) {
      if (is_gap(pixel) || !taken.emplace(std::lround(pixel.x), std::lround(pixel.y)).second) continue;
      path += fmt::format("M{:.1f} {:.1f}h0", pixel.x, pixel.y);
    }
    svg += fmt::format(R"(<path d="{}" stroke="{}" stroke-width="7"/>)", path, colour);
  }
  return R"(<g fill="none" stroke-linecap="round" stroke-linejoin="round">)" + svg + "</g>\n";
}

std::vector<double> coordinates(const Plot& plot, double PlotPoint::*coordinate, const std::vector<Marker>& markers) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    for (const PlotPoint& point : series.points) values.push_back(point.*coordinate);
  }
  for (const Marker& marker : markers) values.push_back(marker.at);
  return values;
}

/// Draws a plot from top to bottom.
class Painter {
 public:
  explicit Painter(const Plot& plot)
      : plot_(plot),
        x_(plot.x, coordinates(plot, &PlotPoint::x, plot.x_markers)),
        y_(plot.y, coordinates(plot, &PlotPoint::y, plot.y_markers)) {
    for (const Tick& tick : y_.ticks()) {
      left_ = std::max(left_, margin + 30 + text_width(tick.text, 12) + text_width(tick.exponent, 9));
    }
  }

  std::string paint() {
    heading();
    grid();
    curves();
    markers();
    const double height = legend(bottom() + 48) + 14;
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" )"
        R"(font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" fill="{2}">)"
        "\n<title>{3}</title>\n"
        R"(<rect width="{0}" height="{1}" rx="6" fill="#fff"/>)"
        "\n{4}</svg>\n",
        page_width, height, ink, escape_markup(plot_.title), body_);
  }

 private:
  [[nodiscard]] double frame_width() const { return page_width - margin - 8 - left_; }
  [[nodiscard]] double bottom() const { return top_ + frame_height; }
  [[nodiscard]] double page_x(double fraction) const { return left_ + fraction * frame_width(); }
  [[nodiscard]] double page_y(double fraction) const { return bottom() - fraction * frame_height; }

  void text(double x, double y, std::string_view attributes, std::string_view markup) {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, markup);
  }
  void line(PlotPoint from, PlotPoint to, std::string_view attributes) {
    body_ += fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", from.x, from.y, to.x, to.y, attributes);
  }

  void heading() {
    for (const std::string_view part : wrap(plot_.title, 17)) {
      text(margin, top_ += 22, R"(font-size="16" font-weight="600")", escape_markup(part));
    }
    for (const std::string_view part : wrap(plot_.subtitle, 12)) {
      text(margin, top_ += line_height, fmt::format(R"(fill="{}")", faint_ink), escape_markup(part));
    }
    top_ += 16;
  }

  void grid() {
    const auto label = [](const Tick& tick) {
      return tick.text + (tick.exponent.empty() ? "" : R"(<tspan dy="-5" font-size="9">)" + tick.exponent + "</tspan>");
    };
    const std::string_view grid_line = R"(stroke="#e6e9ed")";
    for (const Tick& tick : x_.ticks()) {
      const double x = page_x(tick.fraction);
      line({x, top_}, {x, bottom()}, grid_line);
      text(x, bottom() + 19, fmt::format(R"(text-anchor="middle" fill="{}")", faint_ink), label(tick));
    }
    for (const Tick& tick : y_.ticks()) {
      const double y = page_y(tick.fraction);
      line({left_, y}, {page_x(1), y}, grid_line);
      text(left_ - 7, y + 4, fmt::format(R"(text-anchor="end" fill="{}")", faint_ink), label(tick));
    }
    line({left_, top_}, {left_, bottom()}, R"(stroke="#9aa5b1")");
    line({left_, bottom()}, {page_x(1), bottom()}, R"(stroke="#9aa5b1")");
    text(page_x(0.5), bottom() + 40, R"(text-anchor="middle" font-size="13")", escape_markup(plot_.x.label));
    text(-page_y(0.5), margin + 10, "transform=\"rotate(-90)\" text-anchor=\"middle\" font-size=\"13\"",
         escape_markup(plot_.y.label));
  }

  /// An inner <svg> cuts the curves off at the frame, and needs no id to do so.
  void curves() {
    body_ += fmt::format("<svg x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{}\" overflow=\"hidden\">\n", left_,
                         top_, frame_width(), frame_height);
    const auto within_reach = [](double fraction) {
      return std::isfinite(fraction) ? std::clamp(fraction, -100.0, 100.0) : fraction;
    };
    for (std::size_t index = 0; index < plot_.series.size(); ++index) {
      std::vector<PlotPoint> pixels;
      pixels.reserve(plot_.series[index].points.size());
      for (const PlotPoint& point : plot_.series[index].points) {
        pixels.push_back({within_reach(x_.fraction(point.x)) * frame_width(),
                          (1 - within_reach(y_.fraction(point.y))) * frame_height});
      }
      body_ += curve(pixels, plot_.series[index].stroke, palette[index % palette.size()]);
    }
    body_ += "</svg>\n";
  }

  void markers() {
    const std::string dashes = fmt::format(R"(stroke="{}" stroke-dasharray="3 3")", faint_ink);
    const auto label = [&](double x, double y, bool ends_here, const Marker& marker) {
      text(x, y,
           fmt::format(R"(text-anchor="{}" stroke="#fff" stroke-width="3" paint-order="stroke")",
                       ends_here ? "end" : "start"),
           escape_markup(marker.label));
    };
    double label_y = top_ - 2;
    for (const Marker& marker : plot_.x_markers) {
      const double at = x_.fraction(marker.at);
      if (!(at >= 0 && at <= 1)) continue;
      line({page_x(at), top_}, {page_x(at), bottom()}, dashes);
      label(page_x(at) + (at > 0.6 ? -5 : 5), label_y += 16, at > 0.6, marker);
    }
    for (const Marker& marker : plot_.y_markers) {
      const double at = y_.fraction(marker.at);
      if (!(at >= 0 && at <= 1)) continue;
      line({left_, page_y(at)}, {page_x(1), page_y(at)}, dashes);
      label(page_x(1) - 4, page_y(at) + (at > 0.94 ? 14 : -5), true, marker);
    }
  }

  /// Flows the entries below `y`, and returns the last row's baseline.
  double legend(double y) {
    double x = page_width;
    for (std::size_t index = 0; index < plot_.series.size(); ++index) {
      const Series& series = plot_.series[index];
      if (series.name.empty()) continue;
      const double width = 30 + text_width(series.name, 12);
      if (x + width > page_width - margin) {
        x = left_;
        y += line_height;
      }
      const std::string_view colour = palette[index % palette.size()];
      if (series.stroke != Stroke::dots) {
        body_ += curve(std::array<PlotPoint, 2>{{{x, y - 4}, {x + 22, y - 4}}},
                       series.stroke == Stroke::dashed ? Stroke::dashed : Stroke::solid, colour);
      }
      if (series.stroke == Stroke::dots || series.stroke == Stroke::solid_with_dots) {
        body_ += curve(std::array<PlotPoint, 1>{{{x + 11, y - 4}}}, Stroke::dots, colour);
      }
      text(x + 29, y, "", escape_markup(series.name));
      x += width + 14;
    }
    return y;
  }

  const Plot& plot_;
  FittedAxis x_;
  FittedAxis y_;
  double left_ = margin + 44;
  double top_ = 8;
  std::string body_;
};

}  // namespace

std::string to_svg(const Plot& plot) { return Painter(plot).paint(); }

}  // namespace squasher
