#include "embedded/zonotope.hpp"

#include <numeric>

namespace squasher::embedded {

void AffineForms::name_largest_radii(std::size_t count) {
  if (count == 0) return;
  std::vector<std::size_t> order(neurons());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [this](std::size_t a, std::size_t b) { return centre(a).radius() > centre(b).radius(); });
  const double largest = centre(order.front()).radius();
  for (const std::size_t neuron : order) {
    Ball& named = centre(neuron);
    // A radius that is only rounding, or that others dwarf, is not worth a column.
    const double negligible = std::max(0x1p-40 * std::abs(named.midpoint()), 0x1p-60 * largest);
    if (new_symbols_.size() == count) return;
    if (named.radius() <= std::max(negligible, 0x1p-990) || !named.is_finite()) continue;
    new_symbols_.push_back({neuron, Ball(named.radius())});
    named = Ball(named.midpoint());
  }
}

AffineForms AffineForms::mapped(const ChainLayer<Ball>& layer) const {
  AffineForms result(layer.neurons(), columns_ - 1 + new_symbols_.size());
  for (std::size_t i = 0; i < layer.neurons(); ++i) result.centre(i) = *layer.row(i);
  result.add_product(layer, *this);
  return result;
}

void AffineForms::add_product(const ChainLayer<Ball>& layer, const AffineForms& below) {
  const Layer& shape = layer.shape;
  for (std::size_t first = 0; first < layer.neurons(); first += shape.neurons) {
    ArrayOps<Ball>::multiply_add(
        {.out = {&centre(first), columns_, 1},
         .start = {&centre(first), columns_, 1},
         .left = {layer.row(first) + 1, shape.row_size(), 1},
         .right = {&below.entries_[layer.first_input(first) * below.columns_], below.columns_, 1},
         .rows = shape.neurons,
         .columns = below.columns_,
         .terms = shape.inputs});
  }
  std::size_t column = below.columns_;
  for (const NewSymbol& symbol : below.new_symbols_) {
    const std::size_t first = symbol.neuron / shape.inputs * shape.neurons;
    Ball* out = &entries_[first * columns_ + column++];
    ArrayOps<Ball>::multiply_add({.out = {out, 0, columns_},
                                  .start = {out, 0, columns_},
                                  .left = {&symbol.coefficient, 0, 0},
                                  .right = {layer.row(first) + 1 + symbol.neuron % shape.inputs, 0, shape.row_size()},
                                  .rows = 1,
                                  .columns = shape.neurons,
                                  .terms = 1});
  }
}

void AffineForms::scale(std::size_t neuron, double factor) {
  if (factor == 1) return;
  Ball* row = &centre(neuron);
  if (factor == 0) {
    std::fill_n(row, columns_, Ball());
    return;
  }
  thread_local std::vector<Ball> factors;
  factors.assign(columns_, Ball(factor));
  ArrayOps<Ball>::multiply_each(row, factors.data(), columns_);
}

AffineForms AffineForms::pulled_back(const ChainLayer<Ball>& layer) const {
  AffineForms result(0, symbols());
  result.entries_ = pull_back(layer, entries_, entries_.size() / layer.neurons());
  return result;
}

AffineForms AffineForms::pulled_back_naming_radii(const ChainLayer<Ball>& layer) const {
  const std::size_t per_neuron = neurons() / layer.neurons();
  AffineForms stripped = *this;
  std::vector<Ball> radii(neurons());
  for (std::size_t at = 0; at < neurons(); ++at) {
    Ball& named = stripped.centre(at);
    if (!named.is_finite()) continue;
    radii[at] = Ball(named.radius());
    named = Ball(named.midpoint());
  }
  const AffineForms known = stripped.pulled_back(layer);
  AffineForms result(known.neurons(), symbols() + layer.neurons());
  const std::size_t width = result.columns_;
  for (std::size_t at = 0; at < known.neurons(); ++at)
    std::copy_n(&known.entries_[at * columns_], columns_, &result.centre(at));
  for (std::size_t i = 0; i < layer.neurons(); ++i) {
    ArrayOps<Ball>::multiply_add(
        {.out = {&result.centre(layer.first_input(i) * per_neuron) + columns_ + i, width, per_neuron * width},
         .start = {},
         .left = {&radii[i * per_neuron], 1, 0},
         .right = {layer.row(i) + 1, 0, 1},
         .rows = per_neuron,
         .columns = layer.shape.inputs,
         .terms = 1});
  }
  return result;
}

/// (a + A)(b + B) = (a + A) b + a B + A B, where A and B are the symbols' parts.
AffineForms AffineForms::times(const AffineForms& factors) const {
  AffineForms result(neurons(), symbols());
  const std::size_t per_factor = neurons() / factors.neurons();
  const std::vector<Ball> ours = sums(Ball(), 0);
  const std::vector<Ball> theirs = factors.sums(Ball(), 0);
  for (std::size_t i = 0; i < factors.neurons(); ++i) {
    const Ball* factor = &factors.entries_[i * factors.columns_];
    const Ball* first = &entries_[i * per_factor * columns_];
    Ball* out = &result.centre(i * per_factor);
    for (std::size_t k = 0; k < per_factor; ++k) out[k * columns_] = ours[i * per_factor + k] * theirs[i];
    ArrayOps<Ball>::multiply_add(
        {{out, 0, 1}, {out, 0, 1}, {factor, 0, 0}, {first, 0, 1}, 1, per_factor * columns_, 1});
    const Strided<Ball> rest{out + 1, columns_, 1};
    ArrayOps<Ball>::multiply_add(
        {rest, {rest.data, columns_, 1}, {first, columns_, 0}, {factor + 1, 0, 1}, per_factor, factors.symbols(), 1});
  }
  return result;
}

AffineForms AffineForms::truncated(std::size_t count) const {
  AffineForms result(neurons(), count);
  const std::vector<Ball> centres = sums(Ball(1.0), count);
  for (std::size_t i = 0; i < centres.size(); ++i) {
    std::copy_n(&entries_[i * columns_], 1 + count, &result.centre(i));
    result.centre(i) = centres[i];
  }
  return result;
}

std::vector<Ball> AffineForms::sums(const Ball& centre_factor, std::size_t first_symbol) const {
  std::vector<Ball> result(neurons());
  std::vector<Ball> factors(columns_, Ball(0, 1));
  std::fill_n(factors.begin(), 1 + first_symbol, Ball());
  factors.front() = centre_factor;
  ArrayOps<Ball>::multiply_add({.out = {result.data(), 0, 1},
                                .start = {},
                                .left = {factors.data(), 0, 1},
                                .right = {entries_.data(), 1, columns_},
                                .rows = 1,
                                .columns = neurons(),
                                .terms = columns_});
  return result;
}

Zonotope Zonotope::of_box(const Box& box) {
  Zonotope result{AffineForms(box.size()), std::vector<Ball>(box.size())};
  for (std::size_t j = 0; j < box.size(); ++j) result.add(j, ball_of(box[j]));
  return result;
}

std::vector<Bounds> Zonotope::bounds() const {
  const std::vector<Ball> by_forms = forms.ranges();
  std::vector<Bounds> result(by_forms.size());
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = intersect(bounds_of(by_forms[i]), bounds_of(intervals[i]));
  return result;
}

void Zonotope::add(std::size_t neuron, const Ball& term) {
  forms.centre(neuron) = bare::sum(forms.centre(neuron), term);
  intervals[neuron] = bare::sum(intervals[neuron], term);
}

void Zonotope::activate(std::size_t neuron, const Relaxation& relaxation) {
  forms.scale(neuron, relaxation.slope);
  forms.centre(neuron) = bare::sum(forms.centre(neuron), relaxation.offset);
  intervals[neuron] = ball_of(relaxation.values);
}

std::size_t symbols_to_name(const Chain<Ball>& chain, std::size_t layer) {
  constexpr std::size_t input_symbols = 64;
  constexpr std::size_t hidden_symbols = 24;
  // A radius loses nothing in the layer that reads it, and the last layer is bounded from the top down.
  if (layer > 0 && layer + 2 >= chain.size()) return 0;
  const std::size_t radii = chain[layer].inputs();
  if (layer == 0) return std::min(radii, input_symbols);
  return radii <= 2 * hidden_symbols ? radii : hidden_symbols;
}

double zonotope_work(const Chain<Ball>& chain) {
  // Relaxing a neuron takes about as long as this many multiply-adds.
  constexpr double smooth_work = 600;
  constexpr double clamp_work = 200;
  double work = 0;
  double columns = 2;
  for (std::size_t layer = 0; layer < chain.size(); ++layer) {
    work += columns * static_cast<double>(chain[layer].weights.size());
    columns += static_cast<double>(symbols_to_name(chain, layer));
    const double relaxing = is_smooth(chain[layer].shape.activation) ? smooth_work : clamp_work;
    work += (relaxing + 6 * columns) * static_cast<double>(chain[layer].neurons());
  }
  return work;
}

}  // namespace squasher::embedded
