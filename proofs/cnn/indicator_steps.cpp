// The indicators of the multiscale network. Margins are stated on pre-activations, where they do not saturate:
// sigma(-t0) = 1 / (8d), and sigma(-s log n) < n^-s.

#include <algorithm>

#include "cnn/multiscale_steps.hpp"
#include "common/vectors.hpp"
#include "squasher/evaluate/evaluate.hpp"

namespace squasher::cnn {
namespace {

using proofs::Vector;

constexpr const char* lower_slope = "0.7 times the slope";
constexpr const char* lower_gain = "half the gain";
constexpr const char* larger_radius = "weights moved by 2 log n";

/// One subnet, with each weight of its hidden layers and of its last layer moved by these multiples of the radius.
Network<Interval> moved_subnet(const Trial& trial, const Multiscale& net, std::size_t subnet, const Interval& hidden,
                               const Interval& last) {
  Network<Interval> moved(net.network.shape.with_subnets(1));
  const std::span<const Layer> layers = moved.shape.layers();
  const std::span<const Interval> weights = net.network.subnet(subnet);
  const Interval radius = net.plan.radius * (trial.mutated(larger_radius) ? 2 : 1);
  const Interval slope(trial.mutated(lower_slope) ? Rational(7, 10) : 1, trial.bits());
  const Interval gain(trial.mutated(lower_gain) ? 0.5 : 1.0);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const bool in_last = i + layers.back().weight_count() >= weights.size();
    moved.weights[i] =
        weights[i] * (i < layers.front().weight_count() ? slope : gain) + (in_last ? last : hidden) * radius;
  }
  return moved;
}

/// [low, high] within [0, 1].
std::optional<Interval> unit_part(const Rational& low, const Rational& high, Bits bits) {
  const Rational from = std::max<Rational>(low, 0);
  const Rational to = std::min<Rational>(high, 1);
  return from <= to ? std::optional(hull(Interval(from, bits), Interval(to, bits))) : std::nullopt;
}

void conclude_inside(Trial& trial, const Multiscale& net, std::size_t subnet, const Network<Interval>& box) {
  const Cube& cube = net.cubes[subnet];
  const Rational& delta = net.plan.delta;
  Vector region;
  Vector corner;
  for (std::size_t i = 0; i < cube.low.size(); ++i) {
    const std::optional<Interval> side = unit_part(cube.low[i] + delta, cube.high[i] - delta, trial.bits());
    if (!side) return;
    region.push_back(*side);
    corner.emplace_back(std::min<Rational>(cube.high[i] - delta, 1), trial.bits());
  }
  const Vector on_box = pre_activations(box, 0, region);
  // The lowest output: hidden units as high as they can be, and the last one as low.
  const Vector at_worst = pre_activations(moved_subnet(trial, net, subnet, Interval(1), Interval(-1)), 0, corner);

  const Interval t0 = ell(net.plan.inputs, trial.bits());
  for (std::size_t unit = 0; unit < 2 * region.size(); ++unit) {
    trial.conclude_throughout("faces below 1/(8d)", leq(t0, -on_box[unit]));
    trial.conclude("faces below 1/(8d)", leq(t0, -at_worst[unit]));
  }
  const Interval margin = net.plan.s * net.plan.log_n;
  trial.conclude_throughout("indicator near 1 inside", leq(margin, on_box.back()));
  trial.conclude("indicator near 1 inside", leq(margin, at_worst.back()));
}

void conclude_outside(Trial& trial, const Multiscale& net, const Cube& cube, const Network<Interval>& box) {
  const Rational& delta = net.plan.delta;
  for (std::size_t i = 0; i < cube.low.size(); ++i) {
    for (const std::optional<Interval>& slab :
         {unit_part(0, cube.low[i] - delta, trial.bits()), unit_part(cube.high[i] + delta, 1, trial.bits())}) {
      if (!slab) continue;
      Vector region(cube.low.size(), Interval(0.0, 1.0, trial.bits()));
      region[i] = *slab;
      trial.conclude_throughout("indicator near 0 outside",
                                leq(net.plan.s * net.plan.log_n, -pre_activations(box, 0, region).back()));
    }
  }
}

}  // namespace

void conclude_indicators(Trial& trial, const Multiscale& net) {
  // All subnets are made alike, so at most 10 are taken, evenly spread.
  const std::size_t stride = (net.cubes.size() + 9) / 10;
  const Interval either_way(-1.0, 1.0, trial.bits());
  for (std::size_t subnet = 0; subnet < net.cubes.size(); subnet += stride) {
    const Network<Interval> box = moved_subnet(trial, net, subnet, either_way, either_way);
    conclude_inside(trial, net, subnet, box);
    conclude_outside(trial, net, net.cubes[subnet], box);
  }
}

std::vector<Mutant> indicator_mutants() {
  return {Mutant::change(lower_slope), Mutant::change(lower_gain), Mutant::change(larger_radius)};
}

}  // namespace squasher::cnn
