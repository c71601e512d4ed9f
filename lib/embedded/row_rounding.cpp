#include "embedded/row_rounding.hpp"

#include "embedded/kernels.hpp"

namespace squasher::embedded {

Meaning RowRounding::argument(const Meaning& word) const {
  return is_smooth(activation_) ? smooth_argument(variant_, activation_) : word;
}

/// The bias makes up for the mean error of the weights and of the shift.
std::optional<ProgramRow> RowRounding::rounded(const Meaning& word, std::int32_t multiplier, int shift) const {
  const Meaning z = argument(word);
  const double sum_unit = std::ldexp(z.unit, -shift) * multiplier;
  ProgramRow row{.multiplier = multiplier, .shift = shift, .meaning = word};
  double bias = (real_.constant - z.offset) / sum_unit + (shift > 0 ? std::ldexp(0.5, shift) - 0.5 : 0) / multiplier;
  for (std::size_t j = 0; j < real_.terms.size(); ++j) {
    const double ideal = real_.terms[j] / sum_unit;
    if (!(std::abs(ideal) < 0x1p31 - 1)) return {};
    row.weights.push_back(static_cast<std::int32_t>(std::round(ideal)));
    bias += (ideal - row.weights.back()) * real_.middles[j];
  }
  if (!(std::abs(bias) < 0x1p63)) return {};
  row.bias = static_cast<std::int64_t>(std::round(bias));
  if (!prove_no_overflow(variant_, activation_, row, real_.ranges)) return {};
  return row;
}

ProgramRow RowRounding::shifted(Meaning meaning) const {
  for (int shift = variant_.sum_bits - 2;;) {
    if (std::optional<ProgramRow> row = rounded(meaning, 1, shift)) return std::move(*row);
    if (shift > 0 || is_smooth(activation_)) {
      --shift;
    } else {
      meaning.unit *= 2;
      meaning.offset = std::round(meaning.offset / meaning.unit) * meaning.unit;
    }
  }
}

/// Proportional to how far the rounded weights can move the pre-activation. The weights have 16 bits.
double RowRounding::rounding_error(const Meaning& word, std::int32_t multiplier) const {
  const double per_sum_unit = std::ldexp(1 / (argument(word).unit * multiplier), ProgramRow::multiplier_shift);
  double error = 0;
  for (std::size_t j = 0; j < real_.terms.size(); ++j) {
    const double above_half = std::abs(real_.terms[j] * per_sum_unit) + 0.5;
    const auto spread = static_cast<double>(real_.ranges[j].upper - real_.ranges[j].lower);
    error += std::abs(above_half - static_cast<std::int32_t>(above_half) - 0.5) * spread;
  }
  return error * multiplier;
}

std::optional<ProgramRow> RowRounding::multiplied(const ProgramRow& shifted, std::size_t candidates) const {
  constexpr int shift = ProgramRow::multiplier_shift;
  if (shifted.shift < 2) return {};
  const Meaning& word = shifted.meaning;
  // This does what the shift did, and half of it is known to overflow. Bisect for the least that does not.
  std::int32_t best = std::int32_t{1} << std::max(shift - shifted.shift, 2);
  const std::optional<ProgramRow> plain = rounded(word, best, shift);
  if (!plain) return {};
  std::int32_t least = best;
  for (std::int32_t step = best / 4; step > best / 256; step /= 2)
    least -= rounded(word, least - step, shift) ? step : 0;

  // A step of this size moves the largest weights by about a third.
  const std::int32_t step = least / 100'000 + 1;
  double best_error = rounding_error(word, best);
  for (std::int32_t multiplier = least; candidates-- > 0 && multiplier - least < least / 2; multiplier += step) {
    const double error = rounding_error(word, multiplier);
    if (error >= best_error) continue;
    best_error = error;
    best = multiplier;
  }
  return rounded(word, best, shift).value_or(*plain);
}

}  // namespace squasher::embedded
