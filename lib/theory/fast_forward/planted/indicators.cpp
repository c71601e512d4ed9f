#include "theory/fast_forward/planted/indicators.hpp"

#include <algorithm>

#include "squasher/evaluate/evaluator.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher {
namespace {

Shape lone_subnet(const regression::Architecture& net) {
  const Shape parallel = net.shape(1);
  return Shape::multilayer({parallel.layers().begin(), parallel.layers().end()});
}

}  // namespace

PlantedIndicator::PlantedIndicator(const regression::Architecture& net, std::size_t n, Bits bits)
    : net_(net),
      bits_(bits),
      shape_(lone_subnet(net)),
      weights_(convert_all<Interval>(regression::planted_subnet(net, n, std::vector<Exact>(net.d)), bits)) {}

Interval PlantedIndicator::value(const RationalPoint& centre, const RationalPoint& x) const {
  std::vector<Interval> offset;
  offset.reserve(net_.d);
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
