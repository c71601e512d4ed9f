#include "regions/neurons/lagrangian.hpp"

#include "regions/neurons/kernels.hpp"
#include "simd/matrix_product.hpp"

namespace squasher::regions {

Lagrangian::Lagrangian(ShrunkRegion region)
    : region_(std::move(region)), rounding_(Rounding::of_sums(3 * network().units())), room_(network().units()) {
  constexpr double work_per_neuron = 60;
  std::vector<double> sizes(network().first_row());
  for (std::size_t u = 0; u < network().first_neuron(); ++u) sizes[u] = arguments()[u].magnitude();
  for (const Layer& layer : network().layers) {
    for (std::size_t u = 0; u < layer.first; ++u) {
      const double* weights = &network().weights[layer.start + u * layer.count];
      for (std::size_t k = 0; k < layer.count; ++k) room_[layer.first + k] += std::abs(weights[k]) * sizes[u];
    }
    for (std::size_t v = layer.first; v < layer.first + layer.count; ++v) {
      room_[v] = above(network().errors[v] + rounding_.error(room_[v]));
      if (layer.curve == nullptr) continue;
      sizes[v] = layer.curve->values(arguments()[v]).magnitude();
      if (!(std::max(sizes[v], arguments()[v].magnitude()) <= Rounding::largest)) room_[v] = infinity;
    }
    const auto sources = static_cast<double>(layer.first - layer.first_source);
    work_.push_back((work_.empty() ? 0 : work_.back()) +
                    static_cast<double>(layer.count) * (sources + work_per_neuron));
  }
}

void Lagrangian::start(std::size_t top, Sweep& sweep) const {
  const Layer& layer = network().layers[top];
  std::ranges::fill(sweep.coefficients, 0);
  for (std::size_t column = 0; column < sweep.columns; ++column) {
    double room = 0;
    for (std::size_t v = layer.first; v < layer.first + layer.count; ++v) {
      room += std::abs(sweep.multipliers[column * sweep.units + v]) * room_[v];
    }
    sweep.bounds[column] = sweep.sizes[column] = room;
  }
  pull_back(layer, sweep);
}

void Lagrangian::pull_back(const Layer& layer, Sweep& sweep) const {
  const VectorKernels& kernels = vector_kernels();
  const double* biases = &network().weights[layer.start];
  const double* weights = biases + layer.first_source * layer.count;
  const double* multipliers = sweep.multipliers.data() + layer.first;
  double* coefficients = sweep.coefficients.data() + layer.first_source;
  const std::size_t sources = layer.first - layer.first_source;
  for (std::size_t at = 0; at < sweep.coefficients.size(); at += sweep.units) {
    kernels.add_dots(biases, 1, layer.count, multipliers + at, &sweep.coefficients[at]);
  }
  if (sweep.columns == 1 || sources == 0)
    return kernels.add_dots(weights, sources, layer.count, multipliers, coefficients);
  simd::multiply_add({.out = {coefficients, sweep.units, 1},
                      .start = {coefficients, sweep.units, 1},
                      .left = {multipliers, sweep.units, 1},
                      .right = {weights, 1, layer.count},
                      .rows = sweep.columns,
                      .columns = sources,
                      .terms = layer.count});
}

// The corner where each bound is attained is left in `values`.
void Lagrangian::finish(Sweep& sweep) const {
  const std::span<const Bounds> inputs = std::span(arguments()).first(network().first_neuron());
  for (std::size_t column = 0; column < sweep.columns; ++column) {
    double total = sweep.bounds[column];
    double size = sweep.sizes[column];
    for (std::size_t u = 0; u < inputs.size(); ++u) {
      const double coefficient = sweep.coefficients[column * sweep.units + u];
      const std::array<double, 2> ends{inputs[u].lower, inputs[u].upper};
      const double term = coefficient * (sweep.values[column * sweep.units + u] = ends[coefficient > 0 ? 1 : 0]);
      total += term;
      size += std::abs(term);
    }
    total += rounding_.error(size);
    sweep.bounds[column] = std::isfinite(total) ? above(total) : infinity;
  }
}

void Lagrangian::push_forward(const Layer& layer, Sweep& sweep) const {
  const double* biases = &network().weights[layer.start];
  const double* weights = biases + layer.first_source * layer.count;
  const double* values = sweep.values.data() + layer.first_source;
  double* sums = sweep.values.data() + layer.first;
  const std::size_t sources = layer.first - layer.first_source;
  for (std::size_t at = 0; at < sweep.values.size(); at += sweep.units) std::copy_n(biases, layer.count, sums + at);
  if (sweep.columns == 1 || sources == 0) return vector_kernels().add_rows(weights, sources, layer.count, values, sums);
  simd::multiply_add({.out = {sums, sweep.units, 1},
                      .start = {sums, sweep.units, 1},
                      .left = {values, sweep.units, 1},
                      .right = {weights, layer.count, 1},
                      .rows = sweep.columns,
                      .columns = layer.count,
                      .terms = sources});
}

}  // namespace squasher::regions
