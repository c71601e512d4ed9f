#include "embedded/design.hpp"

#include "embedded/kernels.hpp"
#include "embedded/row_rounding.hpp"

namespace squasher::embedded {
namespace {

/// Steps are no finer than this, relative to the value, which is well above the rounding errors of the analysis.
constexpr int value_significant_bits = 44;

/// The search for multipliers tries this many per row, or as many as this number of weight roundings allows.
constexpr std::size_t most_candidates = 16'384;
constexpr std::size_t multiplier_work = 40'000'000;

/// The words that a layer reads.
struct Words {
  std::vector<Meaning> meanings;
  std::vector<WordRange> ranges;
  /// The middle of what each takes in the real network.
  std::vector<double> middles;

  void add(const Meaning& meaning, WordRange range, Bounds values) {
    meanings.push_back(meaning);
    ranges.push_back(range);
    const Bounds words{static_cast<double>(range.lower), static_cast<double>(range.upper)};
    middles.push_back(words.clamp((values.approx_middle() - meaning.offset) / meaning.unit));
  }
};

Meaning meaning_for(const Variant& variant, Activation activation, Bounds values, bool is_output) {
  if (is_smooth(activation)) return smooth_result(variant, activation);
  const double least_unit = std::ldexp(1.0, -max_exponent);
  if (activation == Activation::identity) {
    const Range range{Rational(values.lower), Rational(values.upper)};
    const PortFormat format = fit_format(range, variant.word_bits, value_significant_bits);
    return {format.offset.to_double(), std::ldexp(1.0, -format.fraction_bits)};
  }
  if (values.upper <= 0) return {};
  // ReLU commutes with scaling, so a hidden word can fill its type. With 12 bits, unit * word is exact in a double.
  const auto largest = static_cast<double>(WordRange::of_bits(variant.word_bits).upper);
  const double needed = std::max(values.upper / largest * (1 + 0x1p-30), least_unit);
  const double step = std::ldexp(1.0, std::ilogb(needed) + (is_output ? 1 : -11));
  return {0, std::ceil(needed / step) * step};
}

RealRow real_row(const ChainLayer<Ball>& layer, std::size_t neuron, const Words& below) {
  const std::size_t first = layer.first_input(neuron);
  RealRow row{layer.row(neuron)->midpoint(), std::vector<double>(layer.shape.inputs),
              std::span(below.ranges).subspan(first), std::span(below.middles).subspan(first)};
  for (std::size_t j = 0; j < row.terms.size(); ++j) {
    const double weight = layer.row(neuron)[1 + j].midpoint();
    const Meaning& word = below.meanings[first + j];
    const bool is_constant = row.ranges[j].lower == row.ranges[j].upper;
    row.constant += weight * word.offset + (is_constant ? weight * word.unit * row.middles[j] : 0);
    row.terms[j] = is_constant ? 0 : weight * word.unit;
  }
  return row;
}

class LayerDesign {
 public:
  LayerDesign(const Variant& variant, const ChainLayer<Ball>& layer, const std::vector<Bounds>& values,
              const Words& below)
      : variant_(variant), activation_(layer.shape.activation), values_(values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      RealRow real = real_row(layer, i, below);
      const bool is_dead = activation_ == Activation::relu && values[i].upper <= 0;
      if (is_dead) real = {0, std::vector<double>(real.terms.size()), real.ranges, real.middles};
      roundings_.emplace_back(variant, activation_, std::move(real));
    }
  }

  [[nodiscard]] std::vector<ProgramRow> rows_in_own_formats(bool is_output) const {
    std::vector<ProgramRow> rows;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      rows.push_back(roundings_[i].shifted(meaning_for(variant_, activation_, values_[i], is_output)));
    }
    return rows;
  }

  [[nodiscard]] std::vector<ProgramRow> rows_in_one_format() const {
    Bounds all = values_.front();
    for (const Bounds& one : values_) all = hull(all, one);
    Meaning meaning = meaning_for(variant_, activation_, all, true);
    std::vector<ProgramRow> rows;
    while (rows.size() < values_.size()) {
      rows.push_back(roundings_[rows.size()].shifted(meaning));
      if (rows.back().meaning.unit == meaning.unit) continue;
      meaning = rows.back().meaning;
      rows.clear();
    }
    return rows;
  }

  /// Either every row gets a multiplier, or none.
  [[nodiscard]] std::vector<ProgramRow> with_multipliers(std::vector<ProgramRow> shifted,
                                                         std::size_t candidates) const {
    std::vector<ProgramRow> rows;
    for (std::size_t i = 0; i < shifted.size(); ++i) {
      std::optional<ProgramRow> row = roundings_[i].multiplied(shifted[i], candidates);
      if (!row) return shifted;
      rows.push_back(std::move(*row));
    }
    return rows;
  }

 private:
  Variant variant_;
  Activation activation_;
  const std::vector<Bounds>& values_;
  std::vector<RowRounding> roundings_;
};

Words words_of(const Variant& variant, const ProgramLayer& layer, const std::vector<Bounds>& values,
               const Words& below) {
  Words words;
  for (std::size_t i = 0; i < layer.rows.size(); ++i) {
    const std::span<const WordRange> read = std::span(below.ranges).subspan(layer.first_input(i));
    words.add(layer.rows[i].meaning, prove_no_overflow(variant, layer.shape.activation, layer.rows[i], read).value(),
              values[i]);
  }
  return words;
}

}  // namespace

Program design_program(const Target& target, const Variant& variant, bool same_outputs) {
  const std::size_t candidates = std::min(multiplier_work / weight_count(target.chain) + 1, most_candidates);
  Program program{variant, target.inputs, {}, {}};
  Words below;
  for (std::size_t j = 0; j < target.inputs.size(); ++j) below.add({}, target.inputs[j].range, target.grid[j]);

  for (const ChainLayer<Ball>& layer : target.chain) {
    const std::vector<Bounds>& values = target.values[program.layers.size()];
    const bool is_output = &layer == &target.chain.back();
    const LayerDesign design(variant, layer, values, below);
    std::vector<ProgramRow> rows =
        is_output && same_outputs ? design.rows_in_one_format() : design.rows_in_own_formats(is_output);
    if (variant.word_bits == 16) rows = design.with_multipliers(std::move(rows), candidates);
    program.layers.push_back({layer.shape, layer.groups, std::move(rows)});
    below = words_of(variant, program.layers.back(), values, below);
  }
  for (std::size_t k = 0; k < below.meanings.size(); ++k) {
    program.outputs.push_back(
        {Rational(below.meanings[k].offset), -std::ilogb(below.meanings[k].unit), below.ranges[k]});
  }
  return program;
}

}  // namespace squasher::embedded
