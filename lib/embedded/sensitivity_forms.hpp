#pragma once

// Intervals let each neuron take its worst slope alone, and lose a factor with each layer. On a small box the slopes
// are nearly affine in the inputs, and so are the sensitivities.

#include <cstddef>
#include <vector>

#include "embedded/enclosure.hpp"

namespace squasher::embedded {

/// The slopes are affine in at most this many inputs.
inline constexpr std::size_t most_slope_symbols = 16;

/// Whether that is worth its cost, which takes three hidden layers.
[[nodiscard]] bool wants_sensitivity_forms(const Chain<Ball>& chain);

/// In multiply-adds.
[[nodiscard]] double sensitivity_forms_work(const Chain<Ball>& chain);

/// Turns forms of a layer's pre-activations `z` into forms of the activation's difference quotients.
[[nodiscard]] AffineForms slope_forms(Activation activation, AffineForms forms, const std::vector<Bounds>& z,
                                      const std::vector<Relaxation>& relaxations);

/// Narrows the enclosures, given each layer's `slope_forms` in the same symbols.
void narrow_sensitivities(const Chain<Ball>& chain, const std::vector<AffineForms>& slopes, Sensitivities& enclosures);

}  // namespace squasher::embedded
