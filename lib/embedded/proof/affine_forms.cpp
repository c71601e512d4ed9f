#include "embedded/proof/affine_forms.hpp"

#include <numeric>

namespace squasher::embedded {

void add_weighted(std::vector<Ball>& totals, const std::vector<Ball>& coefficients, const Ball* terms,
                  std::size_t step) {
  ArrayOps<Ball>::multiply_add({.out = {totals.data(), 0, 1},
                                .start = {totals.data(), 0, 1},
                                .left = {terms, 0, step},
                                .right = {coefficients.data(), totals.size(), 1},
                                .rows = 1,
                                .columns = totals.size(),
                                .terms = coefficients.size() / totals.size()});
}

std::vector<Ball> pushed(const Affine& affine, const Ball* weights, const std::vector<Ball>& column) {
  if (affine.groups > 1 || !affine.windows.axes.empty()) return apply(affine, weights, column);
  const Ball* rows = weights + affine.first_weight;
  std::vector<Ball> above(affine.neurons);
  ArrayOps<Ball>::multiply_add({.out = {above.data(), 0, 1},
                                .start = {rows, 0, affine.row_size()},
                                .left = {column.data(), 0, 1},
                                .right = {rows + 1, 1, affine.row_size()},
                                .rows = 1,
                                .columns = affine.neurons,
                                .terms = affine.inputs});
  return above;
}

std::vector<Ball> pulled(const Affine& affine, const Ball* weights, const std::vector<Ball>& above) {
  const std::size_t columns = above.size() / affine.output_size();
  if (affine.groups > 1 || !affine.windows.axes.empty() || columns >= 4)
    return apply_transposed(affine, weights, above);
  std::vector<Ball> below(affine.inputs * columns);
  ArrayOps<Ball>::multiply_add({.out = {below.data(), 1, columns},
                                .start = {},
                                .left = {above.data(), 1, columns},
                                .right = {weights + affine.first_weight + 1, affine.row_size(), 1},
                                .rows = columns,
                                .columns = affine.inputs,
                                .terms = affine.neurons});
  return below;
}

std::vector<Ball> biases_of(const Affine& affine, const Ball* weights) {
  std::vector<Ball> biases;
  biases.reserve(affine.output_size());
  for (std::size_t row = 0; row < affine.rows(); ++row) {
    biases.insert(biases.end(), affine.windows.outputs(), weights[affine.first_weight + row * affine.row_size()]);
  }
  return biases;
}

AffineForms AffineForms::with_entries(std::vector<Ball> entries) const {
  AffineForms result(0, symbols());
  result.entries_ = std::move(entries);
  return result;
}

AffineForms AffineForms::resized(std::size_t count) const {
  if (count == symbols()) return *this;
  AffineForms result(size(), count);
  const std::vector<Ball> centres = count < symbols() ? sums(Ball(1.0), count) : std::vector<Ball>();
  for (std::size_t i = 0, forms = size(); i < forms; ++i) {
    std::copy_n(&entries_[i * columns_], 1 + std::min(count, symbols()), &result.centre(i));
    if (!centres.empty()) result.centre(i) = centres[i];
  }
  return result;
}

void AffineForms::add(const AffineForms& other) {
  if (other.symbols() > symbols()) *this = resized(other.symbols());
  if (other.symbols() == symbols()) return add_each(entries_.data(), other.entries_.data(), entries_.size());
  add(other.resized(symbols()));
}

void AffineForms::scale(std::size_t form, double factor) {
  if (factor == 1) return;
  Ball* row = &centre(form);
  if (factor == 0) {
    std::fill_n(row, columns_, Ball());
    return;
  }
  thread_local std::vector<Ball> factors;
  factors.assign(columns_, Ball(factor));
  ArrayOps<Ball>::multiply_each(row, factors.data(), columns_);
}

/// (a + A)(b + B) = (a + A) b + a B + A B, where A and B are the symbols' parts.
AffineForms AffineForms::times(const AffineForms& factors) const {
  AffineForms result(size(), symbols());
  const std::size_t per_factor = size() / factors.size();
  const std::vector<Ball> ours = sums(Ball(), 0);
  const std::vector<Ball> theirs = factors.sums(Ball(), 0);
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    const Ball* factor = &factors.entries_[i * factors.columns_];
    const Ball* first = &entries_[i * per_factor * columns_];
    Ball* out = &result.centre(i * per_factor);
    for (std::size_t k = 0; k < per_factor; ++k) out[k * columns_] = bare::product(ours[i * per_factor + k], theirs[i]);
    ArrayOps<Ball>::multiply_add(
        {{out, 0, 1}, {out, 0, 1}, {factor, 0, 0}, {first, 0, 1}, 1, per_factor * columns_, 1});
    if (factors.symbols() == 0) continue;
    const Strided<Ball> rest{out + 1, columns_, 1};
    ArrayOps<Ball>::multiply_add(
        {rest, {rest.data, columns_, 1}, {first, columns_, 0}, {factor + 1, 0, 1}, per_factor, factors.symbols(), 1});
  }
  return result;
}

std::vector<AffineForms::Named> AffineForms::take_largest_radii(std::size_t count) {
  std::vector<Named> named;
  if (count == 0) return named;
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [this](std::size_t a, std::size_t b) { return centre(a).radius() > centre(b).radius(); });
  const double largest = centre(order.front()).radius();
  for (const std::size_t unit : order) {
    Ball& ball = centre(unit);
    // A radius that is only rounding, or that others dwarf, is not worth a column.
    const double negligible = std::max({0x1p-40 * std::abs(ball.midpoint()), 0x1p-60 * largest, 0x1p-990});
    if (named.size() == count || ball.radius() <= negligible || !ball.is_finite()) continue;
    named.push_back({unit, Ball(ball.radius())});
    ball = Ball(ball.midpoint());
  }
  return named;
}

AffineForms AffineForms::mapped(const Affine& affine, const Ball* weights, Bias bias,
                                std::span<const Named> named) const {
  AffineForms result = with_entries(apply(affine, weights, entries_, Bias::left_out));
  if (!named.empty()) result = result.resized(symbols() + named.size());
  const Ball* rows = weights + affine.first_weight;
  const std::size_t windows = affine.windows.outputs();
  const std::size_t row_size = affine.row_size();
  for (std::size_t unit = 0, units = result.size(); bias == Bias::added && unit < units; ++unit) {
    result.centre(unit) = bare::sum(result.centre(unit), rows[unit / windows * row_size]);
  }
  for (std::size_t k = 0; k < named.size(); ++k) {
    const std::size_t first = named[k].unit / affine.inputs * affine.neurons;
    ArrayOps<Ball>::multiply_add({.out = {&result.centre(first) + columns_ + k, 0, result.columns_},
                                  .start = {},
                                  .left = {&named[k].radius, 0, 0},
                                  .right = {rows + first * row_size + 1 + named[k].unit % affine.inputs, 0, row_size},
                                  .rows = 1,
                                  .columns = affine.neurons,
                                  .terms = 1});
  }
  return result;
}

AffineForms AffineForms::rearranged(const Rearrangement& rearrangement, std::span<const AffineForms* const> operands) {
  std::size_t symbols = 0;
  for (const AffineForms* operand : operands) symbols = std::max(symbols, operand->symbols());
  std::vector<AffineForms> alike;
  alike.reserve(operands.size());
  for (const AffineForms* operand : operands) alike.push_back(operand->resized(symbols));
  const auto entries = [&](std::size_t place) { return alike[place].entries_.data(); };
  return alike.front().with_entries(apply(rearrangement, entries, 1 + symbols, Ball()));
}

AffineForms AffineForms::pulled_back(const Affine& affine, const Ball* weights) const {
  return with_entries(pulled(affine, weights, entries_));
}

AffineForms AffineForms::pulled_back(const Rearrangement& rearrangement, std::size_t operand, std::size_t units) const {
  return with_entries(apply_transposed(rearrangement, operand, units, entries_));
}

AffineForms AffineForms::pulled_back_naming_radii(const Affine& affine, const Ball* weights) const {
  const std::size_t per_unit = size() / affine.rows();
  AffineForms stripped = *this;
  std::vector<Ball> radii(size());
  for (std::size_t at = 0; at < radii.size(); ++at) {
    Ball& ball = stripped.centre(at);
    if (!ball.is_finite()) continue;
    radii[at] = Ball(ball.radius());
    ball = Ball(ball.midpoint());
  }
  AffineForms result = stripped.pulled_back(affine, weights).resized(symbols() + affine.rows());
  const std::size_t width = result.columns_;
  for (std::size_t i = 0; i < affine.rows(); ++i) {
    ArrayOps<Ball>::multiply_add(
        {.out = {&result.centre(i / affine.neurons * affine.inputs * per_unit) + columns_ + i, width, per_unit * width},
         .start = {},
         .left = {&radii[i * per_unit], 1, 0},
         .right = {weights + affine.first_weight + i * affine.row_size() + 1, 0, 1},
         .rows = per_unit,
         .columns = affine.inputs,
         .terms = 1});
  }
  return result;
}

std::vector<Ball> AffineForms::sums(const Ball& centre_factor, std::size_t first_symbol) const {
  std::vector<Ball> result(size());
  std::vector<Ball> factors(columns_, Ball(0, 1));
  std::fill_n(factors.begin(), 1 + first_symbol, Ball());
  factors.front() = centre_factor;
  ArrayOps<Ball>::multiply_add({.out = {result.data(), 0, 1},
                                .start = {},
                                .left = {factors.data(), 0, 1},
                                .right = {entries_.data(), 1, columns_},
                                .rows = 1,
                                .columns = result.size(),
                                .terms = columns_});
  return result;
}

}  // namespace squasher::embedded
