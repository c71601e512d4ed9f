#include "regression/segment.hpp"

#include <utility>

#include "squasher/evaluate/evaluate.hpp"

namespace squasher::regression {
namespace {

/// A value and its derivative in one direction. The gradient pass on these gives the Hessian times that direction.
struct Dual {
  Interval value;
  Interval change;

  Dual() = default;
  explicit Dual(int constant) : value(constant) {}
  Dual(Interval at, Interval derivative) : value(std::move(at)), change(std::move(derivative)) {}
};

Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.change + b.change}; }
Dual operator-(const Dual& a, const Dual& b) { return {a.value - b.value, a.change - b.change}; }
Dual operator-(const Dual& a) { return {-a.value, -a.change}; }
Dual operator*(const Dual& a, const Dual& b) { return {a.value * b.value, a.value * b.change + a.change * b.value}; }

Dual operator/(const Dual& a, const Dual& b) {
  const Interval quotient = a.value / b.value;
  return {quotient, (a.change - quotient * b.change) / b.value};
}

Activated<Dual> sigmoid_with_slope(const Dual& z) {
  const Activated<Interval> s = sigmoid_with_slope(z.value);
  const Interval change = s.slope * z.change;
  return {{s.value, change}, {s.slope, (1 - 2 * s.value) * change}};
}

/// Every scalar has one, though this paper's networks never call it. Its slope jumps, so that has no bounded change.
Activated<Dual> relu_with_slope(const Dual& z) {
  const Activated<Interval> r = relu_with_slope(z.value);
  return {{r.value, r.slope * z.change}, {r.slope, Interval::whole_line()}};
}

std::vector<Dual> constants(const std::vector<Exact>& numbers, Bits bits) {
  std::vector<Dual> duals;
  duals.reserve(numbers.size());
  for (const Exact& number : numbers) duals.emplace_back(number.to_interval(bits), Interval(0));
  return duals;
}

}  // namespace

void assume_lipschitz_on_segment(Trial& trial, const Shape& shape, const Samples<Exact>& samples,
                                 const proofs::Iterate& from, const proofs::Iterate& to, const Interval& L) {
  const Vector& direction = from.slope.gradient;
  Network<Dual> segment(shape);
  for (std::size_t i = 0; i < direction.size(); ++i) segment.weights[i] = {hull(from.a[i], to.a[i]), direction[i]};
  const Samples<Dual> data{constants(samples.inputs, trial.bits()), constants(samples.labels, trial.bits())};

  Vector curvature;
  for (const Dual& entry : risk_and_gradient(segment, data, 1).gradient) curvature.push_back(entry.change);
  trial.assume("(11), by a bound on the Hessian along the step",
               leq(proofs::norm(curvature).upper(), L * proofs::norm(direction)));
}

}  // namespace squasher::regression
