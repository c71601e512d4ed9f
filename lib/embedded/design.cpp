#include "embedded/design.hpp"

#include "embedded/kernels.hpp"

namespace squasher::embedded {
namespace {

/// Steps are no finer than this, relative to the value, which is well above the rounding errors of the analysis.
constexpr int value_significant_bits = 44;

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
    const InputRange range{Rational(values.lower), Rational(values.upper)};
    const PortFormat format = fit_format(range, variant.word_bits, value_significant_bits);
    return {format.offset.to_double(), std::ldexp(1.0, -format.fraction_bits)};
  }
  // ReLU commutes with scaling, so a hidden word can fill its type. With 12 bits, unit * word is exact in a double.
  const auto largest = static_cast<double>(WordRange::of_bits(variant.word_bits).upper);
  const double needed = std::max(values.upper / largest * (1 + 0x1p-30), least_unit);
  const double step = std::ldexp(1.0, std::ilogb(needed) + (is_output ? 1 : -11));
  return {0, std::ceil(needed / step) * step};
}

/// A real pre-activation in terms of the words below: constant + sum of terms[j] * word j.
struct RealRow {
  double constant = 0;
  std::vector<double> terms;
};

RealRow real_row(const ChainLayer<Ball>& layer, std::size_t neuron, const Words& below) {
  RealRow row{layer.row(neuron)->midpoint(), std::vector<double>(layer.shape.inputs)};
  for (std::size_t j = 0, at = layer.first_input(neuron); j < row.terms.size(); ++j, ++at) {
    const double weight = layer.row(neuron)[1 + j].midpoint();
    const double term = weight * below.meanings[at].unit;
    const bool is_constant = below.ranges[at].lower == below.ranges[at].upper;
    row.constant += weight * below.meanings[at].offset + (is_constant ? term * below.middles[at] : 0);
    row.terms[j] = is_constant ? 0 : term;
  }
  return row;
}

/// Empty if a number does not even fit its type. The bias makes up for the mean error of the weights and of the shift.
std::optional<ProgramRow> round_row(const RealRow& real, const double* middles, const Meaning& argument, int shift) {
  const double sum_unit = std::ldexp(argument.unit, -shift);
  ProgramRow row{{}, 0, shift, {}};
  double bias = (real.constant - argument.offset) / sum_unit + (shift > 0 ? std::ldexp(0.5, shift) - 0.5 : 0);
  for (std::size_t j = 0; j < real.terms.size(); ++j) {
    const double ideal = real.terms[j] / sum_unit;
    if (!(std::abs(ideal) < 0x1p31 - 1)) return {};
    row.weights.push_back(static_cast<std::int32_t>(std::round(ideal)));
    bias += (ideal - row.weights.back()) * middles[j];
  }
  if (!(std::abs(bias) < 0x1p63)) return {};
  row.bias = static_cast<std::int64_t>(std::round(bias));
  return row;
}

class LayerDesign {
 public:
  LayerDesign(const Variant& variant, const ChainLayer<Ball>& layer, const Words& below)
      : variant_(variant), layer_(layer), below_(below) {}

  [[nodiscard]] std::optional<WordRange> range_of(const ProgramRow& row, std::size_t neuron) const {
    const std::span<const WordRange> read = std::span(below_.ranges).subspan(layer_.first_input(neuron));
    return prove_no_overflow(variant_, layer_.shape.activation, row, read);
  }

  /// The row with the most bits that cannot overflow. Where the sum is coarser than `meaning`, that gives way.
  [[nodiscard]] ProgramRow finest_row(std::size_t neuron, Meaning meaning, Bounds values) const {
    const Activation activation = layer_.shape.activation;
    const bool is_dead = activation == Activation::relu && values.upper <= 0;
    if (is_dead) return {std::vector<std::int32_t>(layer_.shape.inputs), 0, 0, {}};

    const RealRow real = real_row(layer_, neuron, below_);
    for (int shift = variant_.sum_bits - 2;;) {
      const Meaning argument = is_smooth(activation) ? smooth_argument(variant_, activation) : meaning;
      std::optional<ProgramRow> row = round_row(real, &below_.middles[layer_.first_input(neuron)], argument, shift);
      if (row && range_of(*row, neuron)) {
        row->meaning = meaning;
        return *row;
      }
      if (shift > 0 || is_smooth(activation)) {
        --shift;
      } else {
        meaning.unit *= 2;
        meaning.offset = std::round(meaning.offset / meaning.unit) * meaning.unit;
      }
    }
  }

 private:
  const Variant& variant_;
  const ChainLayer<Ball>& layer_;
  const Words& below_;
};

std::vector<ProgramRow> rows_in_one_format(const LayerDesign& design, const Variant& variant, Activation activation,
                                           const std::vector<Bounds>& values) {
  Bounds all = values.front();
  for (const Bounds& one : values) all = hull(all, one);
  Meaning meaning = meaning_for(variant, activation, all, true);
  std::vector<ProgramRow> rows;
  while (rows.size() < values.size()) {
    rows.push_back(design.finest_row(rows.size(), meaning, all));
    if (rows.back().meaning.unit == meaning.unit) continue;
    meaning = rows.back().meaning;
    rows.clear();
  }
  return rows;
}

}  // namespace

Program design_program(const Target& target, const Variant& variant, bool same_outputs) {
  Program program{variant, target.inputs, {}, {}};
  Words below;
  for (std::size_t j = 0; j < target.inputs.size(); ++j) below.add({}, target.inputs[j].range, target.grid[j]);

  for (const ChainLayer<Ball>& layer : target.chain) {
    const std::vector<Bounds>& values = target.values[program.layers.size()];
    const bool is_output = &layer == &target.chain.back();
    const LayerDesign design(variant, layer, below);
    std::vector<ProgramRow> rows;
    if (is_output && same_outputs) rows = rows_in_one_format(design, variant, layer.shape.activation, values);
    for (std::size_t i = rows.size(); i < values.size(); ++i) {
      rows.push_back(
          design.finest_row(i, meaning_for(variant, layer.shape.activation, values[i], is_output), values[i]));
    }
    Words above;
    for (std::size_t i = 0; i < rows.size(); ++i)
      above.add(rows[i].meaning, design.range_of(rows[i], i).value(), values[i]);
    program.layers.push_back({layer.shape, layer.groups, std::move(rows)});
    below = std::move(above);
  }
  for (std::size_t k = 0; k < below.meanings.size(); ++k) {
    program.outputs.push_back(
        {Rational(below.meanings[k].offset), -std::ilogb(below.meanings[k].unit), below.ranges[k]});
  }
  return program;
}

}  // namespace squasher::embedded
