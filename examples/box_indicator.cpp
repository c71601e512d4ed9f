// Builds a sigmoid network that indicates the square [-1/2, 1/2]^2, and proves how well it does so on whole regions.

#include <iostream>
#include <squasher/evaluate/evaluate.hpp>
#include <squasher/prover/box.hpp>
#include <squasher/theory/indicator.hpp>

using namespace squasher;

int main() {
  const Rational half(1, 2);
  Network<Interval> network(Shape::parallel(/*inputs=*/2, /*width=*/4, /*depth=*/3, /*subnets=*/1));
  const std::vector<Rational> weights = box_indicator(network.shape.layers(), std::vector{-half, -half},
                                                      std::vector{half, half}, {.first = 60, .middle = 24, .last = 50});
  for (std::size_t i = 0; i < weights.size(); ++i) network.weights[i] = Interval(weights[i], Bits{64});
  network.outer(0) = Interval(1);

  const auto f = [&](std::span<const Interval> x) {
    return outputs(network, Samples<Interval>{{x.begin(), x.end()}}).front();
  };
  const Rational error = Rational::parse("1e-10");
  const auto is_one = [&](std::span<const Interval> x) { return leq(1 - f(x), error); };
  const auto is_zero = [&](std::span<const Interval> x) { return leq(f(x), error); };

  const Range core{Rational(-2, 5), Rational(2, 5)};
  const Range unbounded;
  const BoxDecision inside = decide_on_box(is_one, {core, core});
  const BoxDecision outside = decide_on_box(is_zero, {{Rational(3, 5), 100}, unbounded});
  const BoxDecision up_to_the_edge = decide_on_box(is_one, {{-half, half}, core});

  std::cout << "f >= 1 - 1e-10 on [-0.4, 0.4]^2:               " << inside.verdict << '\n'
            << "f <= 1e-10 on [0.6, 100] x R:                  " << outside.verdict << '\n'
            << "f >= 1 - 1e-10 on [-0.5, 0.5] x [-0.4, 0.4]:   " << up_to_the_edge.verdict << " at ("
            << up_to_the_edge.point.at(0) << ", " << up_to_the_edge.point.at(1) << ")\n";
  return (inside.verdict && outside.verdict && !up_to_the_edge.verdict) == Verdict::proved ? 0 : 1;
}
