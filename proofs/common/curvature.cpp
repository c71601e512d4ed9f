#include "common/curvature.hpp"

#include <utility>

#include "squasher/evaluate/evaluate.hpp"

namespace squasher::proofs {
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

/// Every scalar has one, though the papers' networks never call it. Its slope jumps, so that has no bounded change.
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

/// Encloses the Hessian times `direction` at every point of the box.
Vector hessian_times(const Risk& risk, const Vector& box, const Vector& direction, Bits bits) {
  Network<Dual> network(risk.shape);
  for (std::size_t i = 0; i < direction.size(); ++i) network.weights[i] = {box[i], direction[i]};
  network.ridge = {risk.ridge.to_interval(bits), Interval(0)};
  const Samples<Dual> data{constants(risk.samples.inputs, bits), constants(risk.samples.labels, bits),
                           risk.samples.image};
  Vector product;
  for (const Dual& entry : risk_and_gradient(network, data, 1).gradient) product.push_back(entry.change);
  return product;
}

}  // namespace

// The Frobenius norm, column by column.
Interval lipschitz_on_box(const Risk& risk, const Vector& box, Bits bits) {
  if (box.size() > 1000) throw InputError("a risk's Hessian is bounded here for up to 1000 weights");
  Interval squares;
  Vector unit(box.size());
  for (Interval& entry : unit) {
    entry = Interval(1);
    squares += squared_norm(hessian_times(risk, box, unit, bits));
    entry = Interval(0);
  }
  return sqrt(squares).upper();
}

void assume_lipschitz_on_segment(Trial& trial, const Risk& risk, const Iterate& from, const Iterate& to,
                                 const Interval& L) {
  const Vector& direction = from.slope.gradient;
  Vector segment;
  for (std::size_t i = 0; i < direction.size(); ++i) segment.push_back(hull(from.a[i], to.a[i]));
  trial.assume("(11), by a bound on the Hessian along the step",
               leq(norm(hessian_times(risk, segment, direction, trial.bits())).upper(), L * norm(direction)));
}

}  // namespace squasher::proofs
