#include "embedded/quantize/row_rounding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "embedded/proof/overflow.hpp"

namespace squasher::embedded {
namespace {

/// A byte less its zero point.
constexpr int largest_multiple = 255;

double largest_of(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) largest = std::max(largest, std::abs(number));
  return largest;
}

}  // namespace

std::optional<double> common_step(std::span<const double> weights) {
  const double largest = largest_of(weights);
  if (largest == 0) return 1;
  // From 127 down, as those fit a byte, and then up.
  for (int k = 1; k <= largest_multiple; ++k) {
    const double step = largest / (k < 128 ? 128 - k : k);
    // The file may have rounded each product to a float.
    const auto is_multiple = [&](double weight) { return std::abs(weight / step - std::round(weight / step)) < 1e-4; };
    if (std::ranges::all_of(weights, is_multiple)) return step;
  }
  return {};
}

/// The bias makes up for the errors of the weights at the centres, and for the mean error of the shift.
std::optional<ProgramRow> RowRounding::rounded(std::int32_t multiplier, int shift, double largest_weight) const {
  const double sum_unit = std::ldexp(real_.unit, -shift) * multiplier;
  ProgramRow row{std::vector<std::int32_t>(real_.terms.size()), 0, multiplier, shift};
  double bias = real_.constant / sum_unit + (shift > 0 ? std::ldexp(0.5, shift) - 0.5 : 0) / multiplier;
  for (std::size_t j = 0, per_channel = taps(); j < real_.terms.size(); ++j) {
    const double ideal = real_.terms[j] / sum_unit;
    if (!(std::abs(ideal) < largest_weight + 0.5)) return {};
    row.weights[j] = static_cast<std::int32_t>(std::round(ideal));
    bias += (ideal - row.weights[j]) * real_.centres[j / per_channel];
  }
  if (!(std::abs(bias) < 0x1p63)) return {};
  row.bias = static_cast<std::int64_t>(std::round(bias));
  if (!row_range(variant_, row, real_.ranges)) return {};
  return row;
}

ProgramRow RowRounding::shifted() const {
  const double largest = largest_of(real_.terms);
  int shift = variant_.sum_bits - 2;
  if (largest > 0)
    shift = std::min(shift, std::ilogb(largest_weight_) + std::ilogb(real_.unit) - std::ilogb(largest) + 1);
  for (;; --shift) {
    if (std::optional<ProgramRow> row = rounded(1, shift, largest_weight_)) return std::move(*row);
    if (std::isinf(std::ldexp(real_.unit, -shift)))
      throw InputError("the model's values are too large for integer code");
  }
}

/// Proportional to how far the rounded weights can move the sum. The weights have at most 16 bits.
double RowRounding::rounding_error(std::int32_t multiplier, int shift, std::span<const double> spreads) const {
  const double per_sum_unit = std::ldexp(1 / (real_.unit * multiplier), shift);
  double error = 0;
  for (std::size_t j = 0; j < spreads.size(); ++j) {
    const double above_half = std::abs(real_.terms[j] * per_sum_unit) + 0.5;
    error += std::abs(above_half - static_cast<std::int32_t>(above_half) - 0.5) * spreads[j];
  }
  return error * multiplier;
}

std::optional<ProgramRow> RowRounding::multiplied(const ProgramRow& shifted, int shift, std::size_t candidates) const {
  // This does what the shift did, and half of it is known to overflow. Bisect for the least that does not.
  std::int32_t best = std::int32_t{1} << std::max(shift - shifted.shift, 2);
  const std::optional<ProgramRow> plain = rounded(best, shift, largest_weight_);
  if (!plain) return {};
  std::int32_t least = best;
  for (std::int32_t step = best / 4; step > best / 256; step /= 2)
    least -= rounded(least - step, shift, largest_weight_) ? step : 0;

  std::vector<double> spreads;
  for (const WordRange& range : real_.ranges)
    spreads.insert(spreads.end(), taps(), static_cast<double>(range.upper - range.lower));
  // A step of this size moves the largest weights by about a third.
  const std::int32_t step = static_cast<std::int32_t>(least / (3.05 * largest_weight_)) + 1;
  double best_error = rounding_error(best, shift, spreads);
  for (std::int32_t multiplier = least; candidates-- > 0 && multiplier - least < least / 2; multiplier += step) {
    const double error = rounding_error(multiplier, shift, spreads);
    if (error >= best_error) continue;
    best_error = error;
    best = multiplier;
  }
  return rounded(best, shift, largest_weight_).value_or(*plain);
}

std::optional<ProgramRow> RowRounding::kept_exactly(int shift) const {
  const std::optional<double> step = common_step(real_.terms);
  const double multiplier = std::round(std::ldexp(step.value_or(0) / real_.unit, shift));
  if (!(2 <= multiplier && multiplier < 0x1p31)) return {};
  return rounded(static_cast<std::int32_t>(multiplier), shift, largest_multiple);
}

// Coordinate descent on |X e|^2 + caution * sum of |X_j|^2 e_j^2, where e has the weights' errors. The second term is
// for words unlike the samples.
ProgramRow RowRounding::shaped(const ProgramRow& row, std::span<const double> samples) const {
  constexpr int passes = 3;
  const std::size_t count = samples.size() / real_.terms.size();
  // A long row would be fitted to these very samples, and noise moves many channels otherwise than real data do.
  const double length = 4 * static_cast<double>(real_.terms.size()) / static_cast<double>(count);
  const double caution = std::max(0.15 * std::pow(std::max(1.0, length), 3), real_.ranges.size() > 16 ? 1.2 : 0);
  const double sum_unit = std::ldexp(real_.unit, -row.shift) * row.multiplier;
  ProgramRow best = row;
  const auto error = [&](std::size_t j) { return best.weights[j] - real_.terms[j] / sum_unit; };
  const auto dot = [&](const double* a, std::size_t j) {
    return std::transform_reduce(a, a + count, &samples[j * count], 0.0);
  };
  std::vector<double> residual(count);
  const auto add = [&](std::size_t j, double factor) {
    for (std::size_t s = 0; s < count; ++s) residual[s] += factor * samples[j * count + s];
  };
  std::vector<double> squares;
  for (std::size_t j = 0; j < real_.terms.size(); ++j) {
    add(j, error(j));
    squares.push_back(dot(&samples[j * count], j));
  }
  double moved = 0;
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t j = 0; j < squares.size(); ++j) {
      const double ideal = -(dot(residual.data(), j) / squares[j] + caution * error(j)) / (1 + caution);
      const int step = ideal > 0.5 ? 1 : -1;
      if (!(squares[j] > 0 && std::abs(ideal) > 0.5) || std::abs(error(j) + step) >= 1 ||
          std::abs(best.weights[j] + step) > largest_weight_)
        continue;
      best.weights[j] += step;
      add(j, step);
      moved += step * real_.centres[j / taps()];
    }
  }
  best.bias -= static_cast<std::int64_t>(std::round(moved));
  return row_range(variant_, best, real_.ranges) ? best : row;
}

}  // namespace squasher::embedded
