#pragma once

// How a variant turns a shifted sum into a word, and what that word means.

#include <cmath>
#include <vector>

#include "embedded/relaxation.hpp"
#include "squasher/core/fixed_sigmoid.hpp"
#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// Calls `use` with the variant's sigmoid kernel.
template <std::invocable<Sigmoid16> Use>
auto with_kernel(const Variant& variant, Use use) {
  if (variant.word_bits == 16) return variant.small_table ? use(SmallSigmoid16()) : use(Sigmoid16());
  return variant.small_table ? use(SmallSigmoid32()) : use(Sigmoid32());
}

// With the kernel c, sigma(z) = 1/2 + c(z) and tanh(z) = 2 c(2z).

/// What a kernel's argument stands for.
[[nodiscard]] inline Meaning smooth_argument(const Variant& variant, Activation activation) {
  const double unit =
      with_kernel(variant, [](auto kernel) { return std::ldexp(kernel.argument_scale, -kernel.argument_bits); });
  return {0, activation == Activation::tanh ? unit / 2 : unit};
}

/// What its result stands for.
[[nodiscard]] inline Meaning smooth_result(const Variant& variant, Activation activation) {
  const double unit = std::ldexp(1.0, -with_kernel(variant, [](auto kernel) { return kernel.result_bits; }));
  return activation == Activation::tanh ? Meaning{0, 2 * unit} : Meaning{0.5, unit};
}

/// What ReLU and the identity clamp to.
[[nodiscard]] inline WordRange clamped_words(const Variant& variant, Activation activation) {
  const WordRange words = WordRange::of_bits(variant.word_bits);
  return {activation == Activation::relu ? 0 : words.lower, words.upper};
}

[[nodiscard]] inline std::vector<WordRange> ranges_of(const std::vector<PortFormat>& ports) {
  std::vector<WordRange> ranges(ports.size());
  std::transform(ports.begin(), ports.end(), ranges.begin(), [](const PortFormat& port) { return port.range; });
  return ranges;
}

}  // namespace squasher::embedded
