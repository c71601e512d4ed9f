#pragma once

// What the nodes of a program compute, one integer at a time, and what those integers mean.

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "squasher/core/fixed_sigmoid.hpp"
#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// Calls `use` with the variant's sigmoid kernel.
template <std::invocable<Sigmoid16> Use>
auto with_kernel(const Variant& variant, Use use) {
  if (variant.word_bits == 16) return variant.small_table ? use(SmallSigmoid16()) : use(Sigmoid16());
  return variant.small_table ? use(SmallSigmoid32()) : use(Sigmoid32());
}

[[nodiscard]] inline bool is_relu(const Activate& g) { return g.rule->kernel == Activation::relu; }
[[nodiscard]] inline bool has_kernel(const Activate& g) { return g.rule->kernel && !is_relu(g); }
[[nodiscard]] Activate identity_activation();
[[nodiscard]] bool is_identity(const Activate& g);

/// With the kernel c, sigma(z) = 1/2 + c(z) and tanh(z) = 2 c(2z).
struct KernelUse {
  KernelUse(const Variant& variant, const Activate& g);

  Meaning argument;
  Meaning result;
  /// Beyond these the kernel is constant.
  WordRange limits;
  /// In units of the result.
  Rational error;
};

[[nodiscard]] bool has_padding(const Windows& windows);

[[nodiscard]] inline WordRange hull(WordRange a, WordRange b) {
  return {std::min(a.lower, b.lower), std::max(a.upper, b.upper)};
}

/// v before it is clamped. What passes 2^(sum_bits - 2) in a shift to the left stops there, beyond all limits.
[[nodiscard]] inline std::int64_t rescale(std::int64_t sum, const ProgramRow& row, int sum_bits) {
  if (row.shift >= 0) return sum * row.multiplier >> row.shift;
  const int lift = -std::max(row.shift, 2 - sum_bits);
  const std::int64_t most = std::int64_t{1} << (sum_bits - 2 - lift);
  return std::clamp(sum, -most, most) << lift;
}

/// The word that an activation makes of v.
[[nodiscard]] std::int32_t activated(const Variant& variant, const ProgramNode& node, std::int64_t v);

[[nodiscard]] inline std::int64_t multiplied(const Variant& variant, std::int64_t a, std::int64_t b) {
  return (a * b + (std::int64_t{1} << (variant.word_bits - 2))) >> (variant.word_bits - 1);
}

/// Throws UnsoundProgram unless the condition holds.
void require(bool condition, NodeId id, std::string_view otherwise);

/// What a domain does at a sum, which a layered graph does not have.
[[noreturn]] void no_sums(NodeId id);

[[nodiscard]] std::vector<WordRange> ranges_of(const std::vector<PortFormat>& ports);

/// A rearrangement of one number per unit, whose zeros are `zero(0)`, `zero(1)` and so on.
template <std::copyable T, class Step, std::invocable<std::size_t> Zero>
[[nodiscard]] std::vector<T> rearranged(const Rearrangement& rearrangement, const Step& step, const Zero& zero) {
  std::vector<T> units;
  units.reserve(rearrangement.sources.size());
  std::size_t zeros = 0;
  for (const auto [operand, unit] : rearrangement.sources) {
    units.push_back(operand == Rearrangement::Source::zero ? T(zero(zeros++)) : step[operand][unit]);
  }
  return units;
}

}  // namespace squasher::embedded
