#pragma once

// The steps (C1)-(C4) behind Lemmas 5 and 6. A covering number is too large to count, so these are what can fail.

#include "cnn/weights.hpp"
#include "squasher/theory/cnn_covering.hpp"

namespace squasher::cnn {

/// A network that reads some coordinates of x.
struct Summand {
  Network<Exact> network;
  std::vector<std::size_t> axes;
};

/// Reads "A", "B" and "C", and assumes that they are at least 1.
[[nodiscard]] NetworkClass class_of(Trial& trial, const Shape& shape);

/// The sum of the outer weights' sizes.
[[nodiscard]] Rational outer_sum(const Network<Exact>& network);

/// Concludes the steps for the sum of `summands` on the cube [low, low + side]^dimension, with the case's "epsilon",
/// "beta", "p" and "k". It looks at the cell that holds "where", in [0, 1]^dimension, and in it at the point "u", in
/// [-1, 1]^dimension.
void conclude_cover(Trial& trial, const NetworkClass& networks, const std::vector<Summand>& summands,
                    std::size_t dimension, const Rational& low);

/// Concludes that the mean of the patches' polynomials is as close to a convolutional network as one polynomial is to
/// the network on one patch. Call it after `conclude_cover`.
void conclude_cover_on_images(Trial& trial, const NetworkClass& networks, const Summand& patch,
                              const Samples<Exact>& images);

/// Draws all the numbers named above.
[[nodiscard]] Case draw_cover(RandomStream& random, std::size_t dimension);

/// The same for an example: C = beta = p = 1, and the corner of the cell in the middle.
[[nodiscard]] Case plain_cover(std::size_t dimension, double A, double B, const Rational& epsilon, int k);

/// Mostly 1 or 2, and sometimes up to 32: the cover must not depend on it.
[[nodiscard]] int draw_subnet_count(RandomStream& random);

/// What the case's "A", "B" and "C" allow in a network of this shape, with `room` times as much for the biases.
[[nodiscard]] PerRole cover_limits(const Case& given, const Shape& shape, double room);

/// What both lemmas cite, and the mutants of the steps.
[[nodiscard]] std::string cited_for_covers();
[[nodiscard]] std::vector<Mutant> cover_mutants();

}  // namespace squasher::cnn
