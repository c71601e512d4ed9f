#include <fmt/core.h>

#include "embedded/range/options.hpp"
#include "regions/exact_box.hpp"
#include "regions/relaxed_graph.hpp"
#include "regions/slopes.hpp"
#include "search/branch_and_bound.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher {
namespace {

using namespace regions;

constexpr double work_per_tightening = 1e9;

struct Jacobian {
  /// By output and input.
  Box slopes;
  double work = 0;
};

/// The box is widened a little, so that a kink on its edge counts with both slopes.
Jacobian jacobian(const RoundedGraph& rounded, Box box, double tightening, const Budget& budget) {
  for (Bounds& side : box) side = {below(side.lower), above(side.upper)};
  const RelaxedGraph relaxed(rounded, box, {.work = tightening, .budget = &budget});
  const std::size_t outputs = rounded.graph.outputs();
  const std::size_t batch = std::clamp<std::size_t>((std::size_t{1} << 18) / rounded.widest, 1, 64);
  Jacobian result{Box(outputs * box.size()), 2 * relaxed.work()};
  for (std::size_t first = 0; first < outputs && !budget.is_cut_short(); first += batch) {
    const std::size_t count = std::min(batch, outputs - first);
    Box seed(outputs * count, Bounds::point(0));
    for (std::size_t k = 0; k < count; ++k) seed[(first + k) * count + k] = Bounds::point(1);
    const Box block = std::move(sensitivities(rounded, relaxed.bounds(), std::move(seed))[0]);
    for (std::size_t j = 0; j < block.size(); ++j)
      result.slopes[(first + j % count) * box.size() + j / count] = block[j];
    result.work += static_cast<double>(8 * count + 16) * rounded.work.back();
  }
  return result;
}

/// By output.
Box sums_of_sizes(const Box& slopes, std::size_t inputs) {
  Box sums(slopes.size() / inputs, Bounds::point(0));
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    sums[i / inputs] = sums[i / inputs] + Bounds{slopes[i].mignitude(), slopes[i].magnitude()};
  }
  return sums;
}

/// The side along which the outputs can change most.
std::optional<std::size_t> side_to_halve(const Box& box, const Box& slopes) {
  std::vector<double> weights(box.size(), Rounding::underflow);
  for (std::size_t i = 0; i < slopes.size(); ++i) weights[i % box.size()] += std::min(slopes[i].magnitude(), 1e100);
  std::optional<std::size_t> best;
  for (std::size_t j = 0; j < box.size(); ++j) {
    weights[j] *= box[j].approx_width();
    const double middle = box[j].approx_middle();
    if (box[j].lower < middle && middle < box[j].upper && (!best || weights[j] > weights[*best])) best = j;
  }
  return best;
}

Box random_spot(Box box, std::size_t serial) {
  RandomStream random(2, serial);
  for (Bounds& side : box) {
    const double share = std::clamp((random.uniform() - 0.1) / 0.8, 0.0, 1.0);
    if (side.is_finite()) side = Bounds::point(side.clamp(side.lower * (1 - share) + side.upper * share));
  }
  return box;
}

}  // namespace

std::vector<Interval> jacobian_over(const Model& model, const InputBox& box, ImageSize image) {
  const StandardFloatEnvironment environment;
  const Graph graph = graph_of(model, image);
  check_box(box, graph.inputs());
  const RoundedGraph rounded(graph);
  std::vector<Interval> slopes;
  for (const Bounds slope : jacobian(rounded, box_around(box), work_per_tightening, Budget()).slopes) {
    slopes.push_back(interval_of(slope));
  }
  return slopes;
}

std::vector<Interval> lipschitz_constants(const Model& model, const InputBox& box, const RangeOptions& options) {
  const StandardFloatEnvironment environment;
  Budget budget = embedded::budget_of(options);
  const Graph graph = graph_of(model, options.image);
  check_box(box, graph.inputs());
  const RoundedGraph rounded(graph);
  const Box whole = box_around(box);

  // A widened spot holds a point of the exact box, and has a smooth point near it. So its lower bound is attained.
  const auto sums_at = [&](const Jacobian& found) { return sums_of_sizes(found.slopes, graph.inputs()); };
  std::vector<double> attained(graph.outputs(), 0);
  const auto examine = [&](Piece<Box>& piece, Turn turn) {
    const Jacobian over = jacobian(rounded, piece.part, work_per_tightening, budget);
    const Jacobian at = jacobian(rounded, random_spot(piece.part, turn.serial), 0, budget);
    std::vector<double> bounds;
    for (const Bounds sum : sums_at(over)) bounds.push_back(sum.upper);
    const std::optional<std::size_t> cut = side_to_halve(piece.part, over.slopes);
    Outcome<Box, Box> outcome{.work = over.work + at.work, .finding = sums_at(at)};
    outcome.pieces.assign(2, {piece.part, bounds, 0, piece.part.size() * sizeof(Bounds), !cut});
    if (cut) outcome.pieces[0].part[*cut].upper = outcome.pieces[1].part[*cut].lower = piece.part[*cut].approx_middle();
    return outcome;
  };
  const auto record = [&](const Box& sums) {
    for (std::size_t k = 0; k < sums.size(); ++k) attained[k] = std::max(attained[k], sums[k].lower);
    return true;
  };
  const double gap = options.gap.value_or(embedded::default_gap);

  BranchAndBound<Box, Box> search(graph.outputs(), {.threads = options.threads});
  std::vector<double> first_bounds;
  for (const Bounds sum : sums_at(jacobian(rounded, whole, 0, Budget()))) first_bounds.push_back(sum.upper);
  search.add({whole, first_bounds});
  search.run({.examine = examine,
              .record = record,
              .is_settled = [&](std::size_t k, double bound) { return bound <= attained[k] * (1 + gap) + 1e-150; },
              .status = [&] { return fmt::format("Lipschitz constants, {} parts", search.examined()); }},
             budget);
  std::vector<Interval> constants;
  constants.reserve(attained.size());
  for (std::size_t k = 0; k < attained.size(); ++k) constants.emplace_back(attained[k], search.bound(k));
  return constants;
}

}  // namespace squasher
