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

std::vector<Ball> AffineForms::ranges() const {
  std::vector<Ball> result(neurons());
  std::vector<Ball> symbols(columns_, Ball(0, 1));
  symbols.front() = Ball(1.0);
  ArrayOps<Ball>::multiply_add({.out = {result.data(), 0, 1},
                                .start = {},
                                .left = {symbols.data(), 0, 1},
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
  forms.centre(neuron) += term;
  intervals[neuron] += term;
}

void Zonotope::activate(std::size_t neuron, const Relaxation& relaxation) {
  forms.scale(neuron, relaxation.slope);
  forms.centre(neuron) += relaxation.offset;
  intervals[neuron] = ball_of(relaxation.values);
}

std::size_t symbols_to_name(const Chain<Ball>& chain, std::size_t layer) {
  constexpr std::size_t input_symbols = 64;
  constexpr std::size_t hidden_symbols = 24;
  // A radius loses nothing in the layer that reads it, and the last layer is bounded from the top down.
  if (layer > 0 && layer + 2 >= chain.size()) return 0;
  return std::min(chain[layer].inputs(), layer == 0 ? input_symbols : hidden_symbols);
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
