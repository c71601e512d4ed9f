#include "theory/fast_forward_indicators.hpp"

#include <algorithm>
#include <numeric>

#include "squasher/evaluate/evaluator.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher {
namespace {

using Cluster = std::vector<std::size_t>;

/// Cuts each cluster wherever one coordinate leaves a gap of `within`, and drops single points. Parts come out sorted.
std::vector<Cluster> split(std::vector<Cluster> clusters, std::span<const RationalPoint> points, std::size_t axis,
                           const Rational& within) {
  std::vector<Cluster> parts;
  for (Cluster& cluster : clusters) {
    std::sort(cluster.begin(), cluster.end(), [&](auto a, auto b) { return points[a][axis] < points[b][axis]; });
    const auto is_gap = [&](auto a, auto b) { return points[b][axis] - points[a][axis] >= within; };
    for (auto first = cluster.begin(); first != cluster.end();) {
      auto end = std::adjacent_find(first, cluster.end(), is_gap);
      if (end != cluster.end()) ++end;
      if (end - first > 1) parts.emplace_back(first, end);
      first = end;
    }
  }
  return parts;
}

Rational distance(const RationalPoint& a, const RationalPoint& b) {
  Rational largest;
  for (std::size_t axis = 0; axis < a.size(); ++axis) largest = std::max(largest, abs(a[axis] - b[axis]));
  return largest;
}

Shape lone_subnet(const regression::Architecture& net) {
  const Shape parallel = net.shape(1);
  return Shape::multilayer({parallel.layers().begin(), parallel.layers().end()});
}

}  // namespace

std::optional<ClosePair> close_pair(std::span<const RationalPoint> points, const Rational& within) {
  std::vector<Cluster> clusters = {Cluster(points.size())};
  std::iota(clusters[0].begin(), clusters[0].end(), 0);
  for (std::size_t axis = 0; axis < points[0].size(); ++axis) {
    clusters = split(std::move(clusters), points, axis, within);
  }
  std::optional<ClosePair> closest;
  for (const Cluster& cluster : clusters) {
    for (auto a = cluster.begin(); a != cluster.end(); ++a) {
      for (auto b = a + 1; b != cluster.end() && points[*b].back() - points[*a].back() < within; ++b) {
        const Rational apart = distance(points[*a], points[*b]);
        if (apart < (closest ? closest->distance : within)) closest = {std::min(*a, *b), std::max(*a, *b), apart};
        if (apart * 2 <= within) return closest;
      }
    }
  }
  return closest;
}

PlantedIndicator::PlantedIndicator(const regression::Architecture& net, std::size_t n, Bits bits)
    : net_(net),
      bits_(bits),
      shape_(lone_subnet(net)),
      weights_(convert_all<Interval>(regression::planted_subnet(net, n, std::vector<Exact>(net.d)), bits)) {}

Interval PlantedIndicator::value(const RationalPoint& centre, const RationalPoint& x) const {
  std::vector<Interval> offset;
  for (std::size_t axis = 0; axis < net_.d; ++axis) offset.emplace_back(x[axis] - centre[axis], bits_);
  Interval output;
  Evaluator<Interval>(shape_, {.threads = 1}).outputs(weights_, offset, {&output, 1});
  return output;
}

IndicatorBounds PlantedIndicator::bounds(const Rational& reach, const Rational& gap) const {
  const auto around_zero = [&](const Rational& size) { return hull(Interval(-size, bits_), Interval(size, bits_)); };
  const Rational radius = net_.rho() / reach;
  const Layer& first = shape_.layers().front();

  // The subnet on u sees x as the subnet on 0 sees x - u. Moving its first layer by `radius` moves a pre-activation
  // by at most radius (1 + d reach), which is put into the bias.
  std::vector<Interval> box = weights_;
  const Interval bias_shift = around_zero(radius * (1 + reach * net_.d));
  const Interval shift = around_zero(radius);
  for (std::size_t i = 0; i < first.weight_count(); i += first.row_size()) box[i] += bias_shift;
  for (std::size_t i = first.weight_count(); i < box.size(); ++i) box[i] += shift;

  // Swapping or reflecting coordinates only renumbers neurons, so a far point may be taken to have x_1 - u_1 >= gap.
  const std::vector<Interval> own(net_.d, Interval(0, bits_));
  std::vector<Interval> far(net_.d, around_zero(2 * reach));
  far[0] = hull(Interval(gap, bits_), Interval(2 * reach, bits_));

  IndicatorBounds found{Interval(radius, bits_).lower(), Interval(), Interval()};
  Evaluator<Interval> evaluator(shape_, {.threads = 1});
  std::vector<Interval> gradient(box.size());
  for (const bool is_own : {true, false}) {
    Interval output;
    evaluator.outputs(box, is_own ? own : far, {&output, 1});
    found.leak = max(found.leak, (is_own ? 1 - output : output).magnitude());
    evaluator.backpropagate(box, is_own ? own : far, std::vector{Interval(1)}, gradient);
    // The derivative in a first-layer weight is that in its neuron's bias times an input.
    for (std::size_t i = 0; i < first.weight_count(); i += first.row_size()) {
      found.slope = max(found.slope, (gradient[i] * reach).magnitude());
    }
    for (std::size_t i = first.weight_count(); i < box.size(); ++i) {
      found.slope = max(found.slope, gradient[i].magnitude());
    }
  }
  return found;
}

}  // namespace squasher
