#include "io/report/plot_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace squasher {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

/// The least of 1, 2, 5, 10, 20, ... (times any power of ten) that cuts [low, high] into at most 7 parts.
double round_spacing(double low, double high) {
  const double least = high / 7 - low / 7;
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

std::vector<double> multiples(double spacing, double low, double high) {
  std::vector<double> values;
  const double first = std::ceil(low / spacing);
  for (int count = 0; count < 12 && (first + count) * spacing <= high; ++count) {
    values.push_back((first + count) * spacing);
  }
  return values;
}

std::string with_minus_sign(std::string number) {
  for (std::size_t at = number.find('-'); at != std::string::npos; at = number.find('-', at)) {
    number.replace(at, 1, "\u2212");
  }
  return number;
}

std::string number_text(double value) { return with_minus_sign(fmt::format("{:.12g}", value == 0 ? 0.0 : value)); }

Tick number_tick(double fraction, double value) {
  if (value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e6)) return {fraction, number_text(value), ""};
  const std::string scientific = fmt::format("{:.11e}", value);
  const std::size_t e = scientific.find('e');
  std::string mantissa = scientific.substr(0, scientific.find_last_not_of('0', e - 1) + 1);
  if (mantissa.back() == '.') mantissa.pop_back();
  const std::string factor = mantissa == "1" ? "" : mantissa == "-1" ? "-" : mantissa + "\u00d7";
  return {fraction, with_minus_sign(factor) + "10", number_text(std::stoi(scientific.substr(e + 1)))};
}

}  // namespace

FittedAxis::FittedAxis(const Axis& axis, const std::vector<double>& values) : scale_(axis.scale) {
  const bool given = axis.low < axis.high && std::isfinite(position(axis.low)) && std::isfinite(position(axis.high));
  double low = largest;
  double high = -largest;
  for (const double value : given ? std::vector{axis.low, axis.high} : values) {
    const double at = position(value);
    if (!std::isfinite(at)) continue;
    low = std::min(low, at);
    high = std::max(high, at);
  }
  if (low > high) return;
  // A range too narrow for its ticks to differ is drawn as one value.
  const bool flat = high - low <= std::max(1e-9 * std::abs(high), 1e-300);
  const double margin = flat ? std::max(std::abs(high) / 10, 0.5) : given ? 0 : high / 40 - low / 40;
  low_ = std::max(low - margin, -largest);
  high_ = std::min(high + margin, largest);
}

double FittedAxis::position(double value) const {
  if (scale_ == AxisScale::logarithmic) return std::log10(value);
  if (scale_ == AxisScale::signed_logarithmic) return std::asinh(value) / std::numbers::ln10;
  return value;
}

std::vector<Tick> FittedAxis::ticks() const {
  if (scale_ == AxisScale::linear) return linear_ticks();
  return scale_ == AxisScale::signed_logarithmic ? signed_decade_ticks() : decade_ticks();
}

std::vector<Tick> FittedAxis::linear_ticks() const {
  std::vector<Tick> ticks;
  for (const double value : multiples(round_spacing(low_, high_), low_, high_)) {
    ticks.push_back(number_tick(fraction(value), value));
  }
  return ticks;
}

std::vector<Tick> FittedAxis::decade_ticks() const {
  std::vector<Tick> ticks;
  const auto add = [&](double value) {
    const double at = fraction_of_position(std::log10(value));
    if (at >= 0 && at <= 1) ticks.push_back(number_tick(at, value));
  };
  const bool fits_double = low_ > -300 && high_ < 300;
  if (fits_double && high_ - low_ < 1) {
    const double low = std::pow(10.0, low_);
    const double high = std::pow(10.0, high_);
    for (const double value : multiples(round_spacing(low, high), low, high)) add(value);
  } else if (fits_double && high_ - low_ < 3) {
    for (int decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
      for (const double factor : {1.0, 2.0, 5.0}) add(factor * std::pow(10.0, decade));
    }
  } else {
    const double spacing = std::max(round_spacing(low_, high_), fits_double ? 1.0 : 0.0);
    for (const double exponent : multiples(spacing, low_, high_)) {
      const double at = fraction_of_position(exponent);
      const bool plain = low_ > -4 && high_ < 6;
      ticks.push_back(plain ? number_tick(at, std::pow(10.0, exponent)) : Tick{at, "10", number_text(exponent)});
    }
  }
  return ticks;
}

std::vector<Tick> FittedAxis::signed_decade_ticks() const {
  if (high_ - low_ < 1.5) {
    const double low = std::sinh(low_ * std::numbers::ln10);
    const double high = std::sinh(high_ * std::numbers::ln10);
    std::vector<Tick> ticks;
    for (const double value : multiples(round_spacing(low, high), low, high)) {
      ticks.push_back(number_tick(fraction(value), value));
    }
    return ticks;
  }
  std::vector<double> values = {0};
  const int stride = static_cast<int>(std::ceil((high_ - low_) / 9));
  for (int decade = stride == 1 && high_ - low_ < 6 ? 0 : stride; decade <= 308; decade += stride) {
    values.insert(values.end(), {std::pow(10.0, decade), -std::pow(10.0, decade)});
  }
  std::vector<Tick> ticks;
  for (const double value : values) {
    if (fraction(value) >= 0 && fraction(value) <= 1) ticks.push_back(number_tick(fraction(value), value));
  }
  return ticks;
}

}  // namespace squasher
