#pragma once

#include <string>
#include <vector>

#include "squasher/io/plot.hpp"

namespace squasher {

struct Tick {
  /// 0 at the axis's low end, 1 at its high end.
  double fraction = 0;
  std::string text;
  /// Printed as a superscript after `text`.
  std::string exponent;
};

/// An axis with its range settled.
class FittedAxis {
 public:
  /// Fits the range to `values`, unless `axis` gives one.
  FittedAxis(const Axis& axis, const std::vector<double>& values);

  /// 0 at the low end and 1 at the high end; not finite if the scale has no place for `value`.
  [[nodiscard]] double fraction(double value) const { return fraction_of_position(position(value)); }
  [[nodiscard]] std::vector<Tick> ticks() const;

 private:
  /// Where the scale puts a value, in units of which the axis is a linear image.
  [[nodiscard]] double position(double value) const;
  [[nodiscard]] double fraction_of_position(double at) const { return (at / 2 - low_ / 2) / (high_ / 2 - low_ / 2); }
  [[nodiscard]] std::vector<Tick> linear_ticks() const;
  [[nodiscard]] std::vector<Tick> decade_ticks() const;
  [[nodiscard]] std::vector<Tick> signed_decade_ticks() const;

  AxisScale scale_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace squasher
