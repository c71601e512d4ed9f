#pragma once

// The one description of an integer program. It is what `run` executes, what the overflow proof and the error bound
// are about, and what `print_c` writes out.
//
// It is a model's graph, cut into layers, with integers for each node. Each input is clamped to its range. Then
//   an affine node computes  sum = bias + weights * words     exactly, in `sum_bits` bits,
//                            v = sum * multiplier >> shift    rounding down; a negative shift goes left,
//                            and clamps v to its `limits`;
//   an activation, which follows every affine node, turns v into a word as its `Form` says;
//   a product computes       (a * b + 2^(word_bits - 2)) >> (word_bits - 1);
//   a maximum and a rearrangement pick words.

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "squasher/networks/graph.hpp"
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
  [[nodiscard]] constexpr bool holds(WordRange other) const { return lower <= other.lower && other.upper <= upper; }
  friend bool operator==(const WordRange&, const WordRange&) = default;
};

/// 16-bit words with 32-bit or 64-bit sums, or 32-bit words with 64-bit sums.
struct Variant {
  int word_bits = 16;
  int sum_bits = 32;
  bool small_table = false;
  /// With 16-bit words, weights take a byte each.
  bool byte_weights = false;

  [[nodiscard]] int weight_bits() const { return byte_weights ? 8 : word_bits; }
};

/// What an integer stands for: offset + integer * unit, with a unit above 0.
struct Meaning {
  Rational offset = 0;
  Rational unit = 1;

  [[nodiscard]] Rational value(std::int64_t integer) const { return offset + unit * integer; }
  friend bool operator==(const Meaning&, const Meaning&) = default;
};

/// An input or an output: value = offset + integer * unit(). Its integers stay within `range`.
struct PortFormat {
  Rational offset;
  int fraction_bits = 0;
  WordRange range;
  /// 1, unless the user chose a unit that is no power of two.
  Rational factor = 1;

  [[nodiscard]] static PortFormat of(const Meaning& meaning, WordRange range);
  [[nodiscard]] Rational unit() const { return ldexp(factor, -fraction_bits); }
  [[nodiscard]] Meaning meaning() const { return {offset, unit()}; }
  [[nodiscard]] Rational value(std::int64_t integer) const { return offset + unit() * integer; }
};

/// One outgoing channel of an affine node. Its weights are in the graph's order.
struct ProgramRow {
  std::vector<std::int32_t> weights = {};
  std::int64_t bias = 0;
  /// A node has a multiplier above 1 in every row or in none. If so, all have one shift, and v fits 32 bits.
  std::int32_t multiplier = 1;
  int shift = 0;
};

enum class Form {
  /// The word is v: the identity, or ReLU if the lower limit stands for 0.
  clamp,
  /// The sigmoid of core/fixed_sigmoid.hpp, which also serves tanh.
  kernel,
  /// v runs from 0, and the word is interpolated between `knots`, rounding to nearest.
  table,
};

struct ProgramNode {
  /// Of an affine node.
  std::vector<ProgramRow> rows = {};
  WordRange limits = {};
  /// The words that stand for 0: per incoming channel of an affine node with padding, and per zero of a rearrangement.
  std::vector<std::int32_t> zeros = {};

  /// Of an activation. The knots are 2^position_bits apart.
  Form form = Form::clamp;
  std::vector<std::int32_t> knots = {};
  int position_bits = 0;
  /// The words that it gives where v was clamped, for each limit that the model is not proved to stay within.
  std::vector<std::int32_t> alarms = {};

  /// Per row of an affine node, per zero of a rearrangement, per equal stretch of a product, or one for a kernel or a
  /// table. The program never computes with them, and the proof checks that they fit together.
  std::vector<Meaning> meanings = {};

  [[nodiscard]] bool has_multipliers() const { return rows.front().multiplier != 1; }
};

/// Layers that only change a format: after the inputs, and before the outputs.
struct Stages {
  bool input = false;
  bool output = false;
};

/// The same function, in the shape that a program has: scalings are folded into their neighbours, a sum becomes an
/// affine node, and each affine node is followed by one activation, which may be the identity.
[[nodiscard]] Graph layered(const Graph& model, Stages stages = {});

struct Program {
  Variant variant;
  Stages stages;
  /// The model, `layered`. The program uses its structure, and the proof also its weights.
  Graph graph = Graph(1);
  /// One per node of the graph.
  std::vector<ProgramNode> nodes;
  std::vector<PortFormat> inputs;
  std::vector<PortFormat> outputs;

  [[nodiscard]] bool can_saturate() const;
};

/// The outputs, bit for bit as the C code computes them. `saturated` receives what NAME_run_checked returns.
[[nodiscard]] std::vector<std::int32_t> run(const Program& program, std::span<const std::int32_t> input,
                                            bool* saturated = nullptr);

/// A program can overflow, or its parts do not fit together. None that `quantize` returns does.
class UnsoundProgram : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The ranges of all integers, by node and unit, for any integers as inputs. Throws UnsoundProgram unless, in exact
/// arithmetic, each weight fits a word, a bias plus any of its products fits a sum, and so on for every operation.
std::vector<std::vector<WordRange>> prove_no_overflow(const Program& program);

/// A program as a function of reals: from the integer inputs, within their ranges, to the integer outputs.
struct NoisyGraph {
  Graph graph;
  /// By node. The program's run is the graph's, if each unit is moved by some amount of at most this.
  std::vector<double> noise;
};

[[nodiscard]] NoisyGraph noisy_graph_of(const Program& program);

}  // namespace squasher
