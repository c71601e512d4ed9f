#pragma once

// How this paper's networks and data stand in a case, under the paper's own letters.

#include "common/networks.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::regression {

using proofs::Vector;

/// "d", "k0" and "L".
[[nodiscard]] Architecture read_architecture(const Case& given);
/// The same, assuming k0 >= 2d.
[[nodiscard]] Architecture assume_wide_enough(Trial& trial);
/// Those three, "k_n", and the weights under `name` in their flat order.
[[nodiscard]] Network<Exact> read_network(const Case& given, std::string_view name);
/// "Y", and "X" with "d" numbers per label.
[[nodiscard]] Samples<Exact> read_samples(const Case& given);
/// "n", assumed to be at least `least`.
[[nodiscard]] Integer assume_n(Trial& trial, int least);

/// B = c3 n^c4, from "c3" and "c4". It is exact if c4 is a whole number.
[[nodiscard]] Side read_bound(Trial& trial, const Integer& n);
/// Assumes c3, c4 >= 1 and that no input or label is above B in size, as Lemmas 6 and 8 do. Returns B.
[[nodiscard]] Side assume_bounded_data(Trial& trial, const Samples<Exact>& samples);

/// The sizes alone.
[[nodiscard]] Case sizes(const Architecture& net);
[[nodiscard]] Case sizes(const Architecture& net, std::size_t subnets);

/// Small ones, with k0 >= 2d as in Theorem 1, or with any k0.
[[nodiscard]] Architecture draw_wide_architecture(RandomStream& random);
[[nodiscard]] Architecture draw_architecture(RandomStream& random);

/// Some samples and a few subnets, with "c3", "c4", and data up to a bound from 1 to c3 n^4.
struct BoundedDraw {
  Architecture net;
  Shape shape;
  std::size_t n = 0;
  double B = 0;
  Case given;
};

[[nodiscard]] BoundedDraw draw_bounded_data(RandomStream& random, std::size_t most_samples = 4);

/// The pre-activations of all neurons of one subnet at x.
[[nodiscard]] Vector pre_activations_at(const Trial& trial, const Network<Exact>& network, std::size_t subnet,
                                        std::span<const Exact> x);

}  // namespace squasher::regression
