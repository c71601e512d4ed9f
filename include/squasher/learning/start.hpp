#pragma once

// The random start of both papers: outer weights zero, all others independent and uniform.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/rational.hpp"

namespace squasher {

/// Weights and biases are uniform on [-r, r], with one r for the first layer and one for the others.
struct StartRange {
  double first_layer = 1;
  double later_layers = 1;
};

/// The regression paper's n^4. Like the next, it is rounded down, and the same on every machine.
[[nodiscard]] StartRange regression_start_range(std::size_t n);

/// The CNN paper's c3 (log n)^2 n^(1 / (1 + kappa^2)) for the first layer and c2 (log n)^2 for the others.
[[nodiscard]] StartRange cnn_start_range(std::size_t n, std::size_t kappa, const Rational& c2 = 1,
                                         const Rational& c3 = 1);

/// The weights of one subnet, drawn in their flat order from RandomStream(seed, subnet). They do not depend on how
/// many subnets there are. Throws InputError unless both ranges are finite and not negative.
[[nodiscard]] std::vector<double> random_subnet(const Shape& shape, StartRange range, std::uint64_t seed,
                                                std::size_t subnet);

/// A type that takes a double without a detour through int.
template <class T>
concept MadeFromDouble = std::floating_point<T> || requires(double x) {
  T{x};
};

/// The start in any scalar. Every scalar gets the same doubles, so runs in different arithmetics can be compared.
template <Number T = double>
requires MadeFromDouble<T>
[[nodiscard]] Network<T> random_start(const Shape& shape, StartRange range, std::uint64_t seed) {
  Network<T> network(shape);
  for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
    auto place = network.subnet(subnet).begin();
    for (const double weight : random_subnet(shape, range, seed, subnet)) *place++ = T(weight);
  }
  return network;
}

}  // namespace squasher
