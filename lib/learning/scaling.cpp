#include "squasher/learning/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace squasher {
namespace {

AffineScale fit_range(std::span<const Exact> table, std::size_t column, std::size_t columns) {
  const Exact* least = &table[column];
  const Exact* greatest = least;
  for (std::size_t i = column; i < table.size(); i += columns) {
    if (table[i] < *least) least = &table[i];
    if (*greatest < table[i]) greatest = &table[i];
  }
  if (*least == *greatest) return {*least, Exact(1)};
  const Rational low = least->to_rational();
  const Rational high = greatest->to_rational();
  return {Exact((low + high) / 2), Exact((high - low) / 2)};
}

double scaled(const Exact& raw, const AffineScale& by) {
  const double offset = by.offset.to_double();
  const double scale = by.scale.to_double();
  const bool doubles_suffice = scale > 0x1p-900 && scale < 0x1p900 && std::abs(offset) <= 0x1p12 * scale;
  if (doubles_suffice) return (raw.to_double() - offset) / scale;
  return ((raw.to_rational() - by.offset.to_rational()) / by.scale.to_rational()).to_double();
}

std::vector<double> scaled(std::span<const Exact> table, std::span<const AffineScale> columns) {
  std::vector<double> values(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    values[i] = columns.empty() ? table[i].to_double() : scaled(table[i], columns[i % columns.size()]);
  }
  return values;
}

/// Mean and deviation are taken after mapping onto [-1, 1], where no square overflows, and kept to 9 decimals.
AffineScale fit_moments(std::span<const Exact> labels) {
  AffineScale range = fit_range(labels, 0, 1);
  const std::vector<double> values = scaled(labels, {&range, 1});
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  if (variance == 0) return range;

  const auto in_raw_units = [&](double value) {
    return range.scale.to_rational() * Rational(std::llround(value * 1e9), 1'000'000'000);
  };
  return {Exact(range.offset.to_rational() + in_raw_units(mean)), Exact(in_raw_units(std::sqrt(variance)))};
}

}  // namespace

Scaling fit_scaling(const Samples<Exact>& raw) {
  const std::size_t columns = inputs_per_sample(raw);
  Scaling scaling;
  for (std::size_t column = 0; column < columns; ++column) {
    scaling.inputs.push_back(fit_range(raw.inputs, column, columns));
  }
  scaling.label.push_back(fit_moments(raw.labels));
  return scaling;
}

Samples<double> scale_samples(const Samples<Exact>& raw, const Scaling& scaling) {
  return {scaled(raw.inputs, scaling.inputs), scaled(raw.labels, scaling.label), raw.image};
}

}  // namespace squasher
