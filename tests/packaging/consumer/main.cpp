// A user's program that reaches MPFR, the SIMD kernels and the threads.

#include <iostream>
#include <squasher/evaluate/evaluate.hpp>

int main() {
  using namespace squasher;
  // f = 3 sigma(0) = 3/2, so the risk at the label 1 is 1/4.
  Network<Ball> network(Shape::parallel(1, 1, 1, 1));
  network.outer(0) = Ball(3);
  const Interval value = risk(network, Samples<Ball>{{Ball(1)}, {Ball(1)}}).to_interval();
  std::cout << value << '\n';
  return value.contains(Rational(1, 4)) && value.relative_accuracy_bits() > 40 ? 0 : 1;
}
