#include "squasher/io/condition_plot.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace squasher {
namespace {

constexpr Bits bits{64};

double approx_log10(const Interval& x) { return log10(x).approx_double(); }

/// Whole numbers from 2 to 10^last, evenly spaced in the exponent.
std::vector<Integer> sample_sizes(double last) {
  constexpr int count = 100;
  std::vector<Integer> sizes{2};
  for (int i = 1; i <= count; ++i) {
    const Integer n = ceil(pow(Interval(10, bits), Interval(last * i / count)).lower_rational());
    if (n > sizes.back()) sizes.push_back(n);
  }
  return sizes;
}

/// Also names the thresholds that are too long for an `Integer`, which the plot does not reach.
std::string subtitle(std::span<const ConditionAtN> conditions) {
  std::string beyond;
  for (const ConditionAtN& condition : conditions) {
    if (!condition.from && !condition.from_text.empty()) beyond += (beyond.empty() ? "" : ", ") + condition.id;
  }
  return "A condition holds where its margin is 0 or more" +
         (beyond.empty() ? "" : ". Thresholds beyond the plot: " + beyond);
}

double margin(const ConditionAtN& condition, const Integer& n) {
  const Comparison sides = condition.sides(n, bits);
  const Interval left = sides.left.to_interval(bits);
  const Interval right = sides.right.to_interval(bits);
  if ((greater(left, 0) && greater(right, 0)) != Verdict::proved) return std::numeric_limits<double>::quiet_NaN();
  return approx_log10(right) - approx_log10(left);
}

}  // namespace

Plot condition_plot(std::string title, std::span<const ConditionAtN> conditions, const Integer& n,
                    const std::optional<Integer>& n0) {
  const double here = approx_log10(Interval(n, bits));
  Integer largest = n0.value_or(10);
  for (const ConditionAtN& condition : conditions) largest = std::max(largest, condition.from.value_or(1));
  double last = std::max(1.3 * approx_log10(Interval(largest, bits)), 2.0);
  const bool shows_n = here <= 2.5 * last;
  if (shows_n) last = std::max(last, 1.05 * here);

  Plot plot{.title = std::move(title),
            .subtitle = subtitle(conditions),
            .x = {"n", AxisScale::exponent},
            .y = {"margin: log10(right side / left side)", AxisScale::signed_logarithmic},
            .y_markers = {{0, ""}}};
  const std::vector<Integer> sizes = sample_sizes(last);
  for (const ConditionAtN& condition : conditions) {
    if (!condition.sides) continue;
    Series& curve = plot.series.emplace_back(Series{condition.id});
    for (const Integer& size : sizes)
      curve.points.push_back({approx_log10(Interval(size, bits)), margin(condition, size)});
  }
  const auto text = [](const Integer& number) { return to_short_string(Interval(number, bits)); };
  if (n0) plot.x_markers.push_back({approx_log10(Interval(*n0, bits)), "n0 = " + text(*n0)});
  if (shows_n && n0 != n) plot.x_markers.push_back({here, "n = " + text(n)});
  return plot;
}

}  // namespace squasher
