#pragma once

// The one description of an integer program. It is what `run` executes, what the overflow proof and the error bound
// are about, and what `print_c` writes out.
//
// Each input is clamped to its range. Then each neuron computes
//   sum  = bias + weights * words of the layer below     exactly, in `sum_bits` bits;
//   v    = sum * multiplier >> shift                     rounding down; a negative shift goes left and saturates;
//   word = the kernel of core/fixed_sigmoid.hpp at v     for sigmoid and tanh,
//          v clamped to [0, largest word]                for ReLU,
//          v clamped to a word                           for the identity.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "squasher/core/dense.hpp"
#include "squasher/scalars/rational.hpp"

namespace squasher {

struct WordRange {
  std::int64_t lower = 0;
  std::int64_t upper = 0;

  /// All that a signed integer of this many bits holds.
  [[nodiscard]] static constexpr WordRange of_bits(int bits) {
    const auto upper = static_cast<std::int64_t>(~std::uint64_t{0} >> (65 - bits));
    return {-upper - 1, upper};
  }
};

/// 16-bit words with 32-bit or 64-bit sums, or 32-bit words with 64-bit sums.
struct Variant {
  int word_bits = 16;
  int sum_bits = 32;
  bool small_table = false;
};

/// An input or an output: value = offset + integer * 2^-fraction_bits. Its integers stay within `range`.
struct PortFormat {
  Rational offset;
  int fraction_bits = 0;
  WordRange range;

  [[nodiscard]] Rational value(std::int64_t integer) const { return offset + ldexp(Rational(integer), -fraction_bits); }
};

/// What an integer stands for: offset + integer * unit.
struct Meaning {
  double offset = 0;
  double unit = 1;
};

struct ProgramRow {
  /// A multiplier other than 1 comes with this shift, and a layer has one in every row or in none.
  static constexpr int multiplier_shift = 32;

  std::vector<std::int32_t> weights = {};
  std::int64_t bias = 0;
  std::int32_t multiplier = 1;
  int shift = 0;
  /// That of the neuron's word. The program never computes with it.
  Meaning meaning = {};
};

/// `groups` dense layers of one shape side by side, each on its own stretch of the words below.
struct ProgramLayer {
  Layer shape;
  std::size_t groups = 1;
  std::vector<ProgramRow> rows;

  [[nodiscard]] bool has_multipliers() const { return rows.front().multiplier != 1; }
  /// The place of the first word that a row reads.
  [[nodiscard]] std::size_t first_input(std::size_t row) const { return row / shape.neurons * shape.inputs; }
};

struct Program {
  Variant variant;
  std::vector<PortFormat> inputs;
  std::vector<ProgramLayer> layers;
  std::vector<PortFormat> outputs;
};

/// The outputs, bit for bit as the C code computes them.
[[nodiscard]] std::vector<std::int32_t> run(const Program& program, std::span<const std::int32_t> input);

/// The range of a neuron's word, given those of the words it reads. It is empty unless, in exact arithmetic, the
/// weights fit a word, the bias plus any of the products fits a sum, the sum times the multiplier fits 64 bits,
/// and the shift is narrower than what it shifts.
[[nodiscard]] std::optional<WordRange> prove_no_overflow(const Variant& variant, Activation activation,
                                                         const ProgramRow& row, std::span<const WordRange> below);

/// The ranges of all words, layer by layer and for any integers as inputs. Empty if that proof fails for a neuron.
[[nodiscard]] std::optional<std::vector<std::vector<WordRange>>> prove_no_overflow(const Program& program);

}  // namespace squasher
