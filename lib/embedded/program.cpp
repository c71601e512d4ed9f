#include "squasher/embedded/program.hpp"

#include <algorithm>

#include "embedded/kernels.hpp"

namespace squasher {
namespace {

using embedded::is_smooth;
using embedded::with_kernel;

/// sum * 2^-shift, rounded down. What passes 2^(sum_bits - 2) stops there, far beyond the end of every table.
std::int64_t rescale(std::int64_t sum, int shift, int sum_bits) {
  if (shift >= 0) return sum >> shift;
  const int lift = std::min(-shift, sum_bits - 2);
  const std::int64_t most = std::int64_t{1} << (sum_bits - 2 - lift);
  return std::clamp(sum, -most, most) << lift;
}

std::int32_t word_of(const Variant& variant, Activation activation, std::int64_t sum, const ProgramRow& row) {
  const std::int64_t v = rescale(sum * row.multiplier, row.shift, variant.sum_bits);
  if (is_smooth(activation)) return with_kernel(variant, [v](auto kernel) { return kernel.value(v); });
  const WordRange words = embedded::clamped_words(variant, activation);
  return static_cast<std::int32_t>(std::clamp(v, words.lower, words.upper));
}

bool has_valid_scale(const Variant& variant, Activation activation, const ProgramRow& row) {
  if (row.multiplier != 1) return row.multiplier > 1 && row.shift == ProgramRow::multiplier_shift;
  return row.shift <= variant.sum_bits - 2 && (row.shift >= 0 || is_smooth(activation));
}

bool holds(WordRange range, const Integer& value) { return range.lower <= value && value <= range.upper; }

}  // namespace

std::vector<std::int32_t> run(const Program& program, std::span<const std::int32_t> input) {
  if (input.size() != program.inputs.size()) throw InputError("an integer program takes one integer per input");
  std::vector<std::int32_t> below(input.size());
  for (std::size_t j = 0; j < input.size(); ++j) {
    const WordRange range = program.inputs[j].range;
    below[j] = static_cast<std::int32_t>(std::clamp<std::int64_t>(input[j], range.lower, range.upper));
  }
  for (const ProgramLayer& layer : program.layers) {
    std::vector<std::int32_t> words(layer.rows.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      const ProgramRow& row = layer.rows[i];
      const std::int32_t* x = &below[layer.first_input(i)];
      std::int64_t sum = row.bias;
      for (std::size_t j = 0; j < row.weights.size(); ++j) sum += std::int64_t{row.weights[j]} * x[j];
      words[i] = word_of(program.variant, layer.shape.activation, sum, row);
    }
    below = std::move(words);
  }
  return below;
}

std::optional<WordRange> prove_no_overflow(const Variant& variant, Activation activation, const ProgramRow& row,
                                           std::span<const WordRange> below) {
  if (!has_valid_scale(variant, activation, row)) return {};
  // Every partial sum, in any order, lies between the bias plus all that can be negative and all that can be positive.
  const std::int64_t largest_weight = WordRange::of_bits(variant.word_bits).upper;
  Integer least_partial = row.bias;
  Integer greatest_partial = row.bias;
  Integer least = row.bias;
  Integer greatest = row.bias;
  for (std::size_t j = 0; j < row.weights.size(); ++j) {
    const std::int64_t weight = row.weights[j];
    if (std::abs(weight) > largest_weight) return {};
    const auto [low, high] = std::minmax({weight * below[j].lower, weight * below[j].upper});
    least += low;
    greatest += high;
    if (low < 0) least_partial += low;
    if (high > 0) greatest_partial += high;
  }
  const WordRange sums = WordRange::of_bits(variant.sum_bits);
  if (!holds(sums, least_partial) || !holds(sums, greatest_partial)) return {};
  if (!(least * row.multiplier).fits_int64() || !(greatest * row.multiplier).fits_int64()) return {};

  // A kernel is within its error e of a monotone function, so it never falls by more than 2e.
  const auto fall = [](auto kernel) { return 2 * kernel.error_in_hundredths / 100; };
  const int slack = is_smooth(activation) ? with_kernel(variant, fall) : 0;
  return WordRange{word_of(variant, activation, least.to_int64(), row) - slack,
                   word_of(variant, activation, greatest.to_int64(), row) + slack};
}

std::optional<std::vector<std::vector<WordRange>>> prove_no_overflow(const Program& program) {
  std::vector<std::vector<WordRange>> ranges;
  std::vector<WordRange> below = embedded::ranges_of(program.inputs);
  const WordRange words = WordRange::of_bits(program.variant.word_bits);
  for (const WordRange& range : below) {
    if (!holds(words, range.lower) || !holds(words, range.upper)) return {};
  }
  for (const ProgramLayer& layer : program.layers) {
    std::vector<WordRange>& above = ranges.emplace_back();
    for (std::size_t i = 0; i < layer.rows.size(); ++i) {
      const std::span<const WordRange> read = std::span(below).subspan(layer.first_input(i));
      const std::optional<WordRange> range =
          prove_no_overflow(program.variant, layer.shape.activation, layer.rows[i], read);
      if (!range || (layer.rows[i].multiplier != 1) != layer.has_multipliers()) return {};
      above.push_back(*range);
    }
    below = above;
  }
  return ranges;
}

}  // namespace squasher
