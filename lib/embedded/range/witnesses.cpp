#include "embedded/range/witnesses.hpp"

#include <fmt/core.h>

#include <numeric>

#include "regions/exact_box.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::embedded {
namespace {

using namespace regions;

struct Side {
  Bounds outer;
  Exact low;
  Exact high;
  /// The powers of ten of the width's first digit, and of the last digit that a double has here.
  int first_digit;
  int last_digit;
};

std::vector<Side> sides_of(const InputBox& box) {
  const auto digit = [](double x) { return static_cast<int>(std::clamp(std::floor(std::log10(x)), -280.0, 300.0)); };
  const auto as_typed = [](const Rational& end) { return Exact::parse(exact_decimal(end)); };
  std::vector<Side> sides;
  for (const Bounds outer : box_around(box)) {
    const Range& exact = box[sides.size()];
    sides.push_back({outer, as_typed(*exact.low), as_typed(*exact.high), digit(outer.approx_width()),
                     digit(outer.magnitude()) - 15});
  }
  return sides;
}

/// A number of the side near x, with so many digits of the side's width.
Exact decimal_near(double x, const Side& side, int digits) {
  const Exact& nearer_end = x - side.outer.lower <= side.outer.upper - x ? side.low : side.high;
  if (x <= side.outer.lower || x >= side.outer.upper) return nearer_end;
  const int exponent = std::max(side.first_digit + 1 - digits, side.last_digit);
  const Exact decimal = Exact::parse(fmt::format("{}e{}", std::llround(x / std::pow(10.0, exponent)), exponent));
  const double nearest = decimal.to_double();
  return above(side.outer.lower) < nearest && nearest < below(side.outer.upper) ? decimal : nearer_end;
}

void shorten(const RoundedGraph& rounded, const Goals& goals, const std::vector<Side>& sides,
             std::span<const Peak> peaks, std::span<const double> losses, std::span<AttainedValue> found) {
  std::vector<std::size_t> open(peaks.size());
  std::iota(open.begin(), open.end(), 0);
  for (const int digits : {3, 6, 10, 17}) {
    std::vector<double> inputs(sides.size() * open.size());
    for (std::size_t k = 0; k < open.size(); ++k) {
      std::vector<Exact>& point = found[open[k]].input;
      point.resize(sides.size());
      for (std::size_t j = 0; j < sides.size(); ++j) {
        point[j] = decimal_near(peaks[open[k]].point[j], sides[j], digits);
        inputs[j * open.size() + k] = point[j].to_double();
      }
    }
    const std::vector<double> outputs = graph_outputs(rounded.graph, rounded.weights, inputs);
    std::vector<std::size_t> still_open;
    for (std::size_t k = 0; k < open.size(); ++k) {
      const double value = goals.rows[peaks[open[k]].goal].approximate(&inputs[k], &outputs[k], open.size());
      if (value < peaks[open[k]].value - losses[open[k]]) still_open.push_back(open[k]);
    }
    open = std::move(still_open);
    if (open.empty()) return;
  }
}

}  // namespace

std::vector<AttainedValue> witnesses(const RoundedGraph& rounded, const Goals& goals, const InputBox& box,
                                     const std::vector<Peak>& peaks, const std::vector<double>& losses,
                                     unsigned threads) {
  constexpr std::size_t batch = 128;
  constexpr Bits more_bits{128};
  const Graph& graph = rounded.graph;
  const std::vector<Side> sides = sides_of(box);
  const bool is_small = rounded.work.back() * static_cast<double>(peaks.size()) < 2e6;
  std::vector<AttainedValue> found(peaks.size());
  parallel_for((peaks.size() + batch - 1) / batch, threads, [&](std::size_t task, unsigned /*worker*/) {
    const StandardFloatEnvironment environment;
    const std::size_t first = task * batch;
    const std::size_t count = std::min(batch, peaks.size() - first);
    shorten(rounded, goals, sides, {&peaks[first], count}, {&losses[first], count}, {&found[first], count});
    std::vector<Ball> inputs(sides.size() * count);
    for (std::size_t j = 0; j < inputs.size(); ++j) inputs[j] = Ball(found[first + j % count].input[j / count]);
    const std::vector<Ball> outputs = enclose_outputs(rounded, std::move(inputs));
    for (std::size_t k = 0; k < count; ++k) {
      AttainedValue& attained = found[first + k];
      const std::size_t output = goals.rows[peaks[first + k].goal].outputs.front().unit;
      attained.value = outputs[output * count + k].to_interval();
      if (!is_small || attained.value.relative_accuracy_bits() >= 34) continue;
      attained.value = graph_outputs(graph, graph.weights_as<Interval>(more_bits),
                                     convert_all<Interval>(attained.input, more_bits), more_bits)[output]
                           .with_precision(default_precision);
    }
  });
  return found;
}

}  // namespace squasher::embedded
