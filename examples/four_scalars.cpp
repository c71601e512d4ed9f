// One network over four scalar types. Its output is a sigmoid tail, far below the least double at x = 1.

#include <iostream>
#include <squasher/evaluate/evaluate.hpp>
#include <squasher/networks/convert.hpp>
#include <squasher/scalars/real.hpp>

using namespace squasher;

template <FieldScalar T>
void show(const char* name, const Network<Exact>& network, const Samples<Exact>& samples) {
  const Bits bits(128);  // Only Interval takes its precision from here.
  std::cout << name;
  for (const T& output : outputs(convert<T>(network, bits), convert<T>(samples, bits))) std::cout << "  " << output;
  std::cout << '\n';
}

int main() {
  // d = 1 input, width k0 = 2, depth L = 2, one subnet: f(x) = sigma(2000 - 5000 sigma(6 x - 1/3)).
  Network<Exact> network(Shape::parallel(1, 2, 2, 1));
  network.weight(0, 0, 0, 0) = Exact::parse("-1/3");
  network.weight(0, 0, 0, 1) = Exact(6);
  network.weight(0, 1, 0, 0) = Exact(2000);
  network.weight(0, 1, 0, 1) = Exact(-5000);
  network.outer(0) = Exact(1);
  const Samples<Exact> samples = {{Exact::parse("-0.012"), Exact(1)}};

  std::cout.precision(15);
  show<double>("double  ", network, samples);    // Fast. No guarantee, and the tail is 0.
  show<Real<30>>("Real<30>", network, samples);  // 30 digits. No guarantee.
  show<Ball>("Ball    ", network, samples);      // Fast and guaranteed. The tail is only known to be tiny.
  show<Interval>("Interval", network, samples);  // Guaranteed, at any precision and any exponent.
}
