#include "squasher/theory/cnn_smoothness.hpp"

#include "theory/cnn/formulas.hpp"

namespace squasher::cnn {
namespace {

RiskBounds at_unit_range(const Topology& topology, const Rational& c4, Bits bits) {
  const Interval one(1);
  return risk_bounds(topology, {.K = one, .gamma = one, .B = one}, c4, bits);
}

}  // namespace

SubnetBounds subnet_bounds(const Topology& topology, const Interval& B, Bits bits) {
  validate(topology);
  const auto [G, H] = subnet_derivatives(topology, B.with_precision(bits));
  return {.gradient = G, .hessian = H};
}

RiskBounds risk_bounds(const Topology& topology, const WeightRange& range, const Rational& c4, Bits bits) {
  validate(topology);
  const auto [g3, g4] =
      risk_derivatives(topology, range.K.with_precision(bits), range.gamma, range.B.with_precision(bits), c4);
  return {.gradient = g3, .lipschitz = g4};
}

Interval c8(const Topology& topology, const Rational& c4, Bits bits) {
  return at_unit_range(topology, c4, bits).gradient;
}

Interval c10(const Topology& topology, const Rational& c4, Bits bits) {
  return at_unit_range(topology, c4, bits).lipschitz;
}

}  // namespace squasher::cnn
