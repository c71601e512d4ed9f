#pragma once

#include <vector>

#include "embedded/zonotope.hpp"

namespace squasher::embedded {

/// A chain over a box. Both lists are indexed by layer and neuron.
struct ChainEnclosure {
  std::vector<std::vector<Bounds>> pre_activations;
  std::vector<std::vector<Relaxation>> relaxations;
  /// The last pre-activations are nearly linear with these coefficients, indexed by input * outputs + output.
  std::vector<Ball> trend;
};

[[nodiscard]] ChainEnclosure enclose_chain(const Chain<Ball>& chain, const Box& box);

/// Narrows the last pre-activations, and sets `trend`, by substituting the relaxations from the top down. That is as
/// good as naming every radius, for one column per output.
void substitute_back(const Chain<Ball>& chain, const Box& box, ChainEnclosure& enclosure);

/// Enclosures of the outputs' difference quotients, indexed by neuron (or input) * outputs + output.
struct Sensitivities {
  std::vector<std::vector<Ball>> to_values;
  std::vector<std::vector<Ball>> to_pre_activations;
  std::vector<Ball> to_inputs;
};

[[nodiscard]] Sensitivities sensitivities(const Chain<Ball>& chain,
                                          const std::vector<std::vector<Relaxation>>& relaxations);

/// totals[k] += sum over i of terms[i * step] * coefficients[i * totals.size() + k].
void add_weighted(std::vector<Ball>& totals, const std::vector<Ball>& coefficients, const Ball* terms,
                  std::size_t step = 1);

/// How much halving each side of the box promises: its width times the spread of the gradient along it.
[[nodiscard]] std::vector<double> cut_merits(const Box& box, const std::vector<Ball>& gradient);

}  // namespace squasher::embedded
