#pragma once

// The one rigorous bound of the search that splits neurons. Each neuron's equation, argument = weighted sum, is added
// with a multiplier, and what results is maximised unit by unit. All multipliers give a valid bound, so they may be
// found carelessly. proofs/rounding/split_neurons.md has the proof.

#include "regions/neurons/fan.hpp"
#include "regions/splitting/shrunk_network.hpp"

namespace squasher::regions {

/// For a neuron with the coefficient c, the multiplier is c * (the slope of its fan at `position`) + `pull`.
struct Choice {
  double position = 0;
  double pull = 0;
};

/// Some bounds that are computed together. The arrays have a stretch of `units` numbers for each.
struct Sweep {
  Sweep(std::size_t count, std::size_t unit_count)
      : columns(count),
        units(unit_count),
        multipliers(count * units),
        coefficients(count * units),
        values(count * units),
        bounds(count),
        sizes(count) {}

  std::size_t columns;
  std::size_t units;
  std::vector<double> multipliers;
  std::vector<double> coefficients;
  std::vector<double> values;
  std::vector<double> bounds;
  std::vector<double> sizes;
};

class Lagrangian {
 public:
  using Layer = ShrunkNetwork::Layer;

  explicit Lagrangian(ShrunkRegion region);

  [[nodiscard]] const ShrunkNetwork& network() const { return *region_.network; }
  [[nodiscard]] const Box& arguments() const { return region_.arguments; }
  [[nodiscard]] std::size_t row_layer() const { return network().layers.size() - 1; }
  /// Of one column of one sweep from layer `top`, in multiply-adds.
  [[nodiscard]] double work(std::size_t top) const { return work_[top]; }

  /// Bounds from above the arguments of layer `top`, summed with the multipliers that the sweep has for them, at all
  /// inputs for which each earlier neuron's argument is in its range. `choose(column, unit, coefficient)` picks the
  /// other multipliers. A bound is never NaN.
  template <std::invocable<std::size_t, std::size_t, double> Choose>
  void bound(std::size_t top, Neurons neurons, Sweep& sweep, const Choose& choose) const {
    start(top, sweep);
    for (std::size_t index = top; index-- > 0;) {
      const Layer& layer = network().layers[index];
      for (std::size_t column = 0; column < sweep.columns; ++column) {
        double total = 0;
        double size = 0;
        for (std::size_t v = layer.first; v < layer.first + layer.count; ++v) {
          const Neuron& neuron = *neurons[v];
          const double coefficient = sweep.coefficients[column * sweep.units + v];
          const auto [position, pull] = choose(column, v, coefficient);
          const Line line = neuron.fan(coefficient).at(position > 0 ? std::min(position, 1.0) : 0);
          const double multiplier = sweep.multipliers[column * sweep.units + v] = coefficient * line.slope + pull;
          const double room = std::abs(multiplier) * room_[v];
          total += coefficient * line.offset - pull * (pull > 0 ? neuron.z.lower : neuron.z.upper) + room;
          size += std::abs(coefficient) * neuron.size + std::abs(pull) * neuron.z.magnitude() + room;
        }
        sweep.bounds[column] += total;
        sweep.sizes[column] += size;
      }
      pull_back(layer, sweep);
    }
    finish(sweep);
  }

  /// Carries the inputs in `sweep.values` up to layer `top`, which keeps its arguments, in plain floating point.
  /// `activate(column, unit, argument)` gives a neuron's value.
  template <std::invocable<std::size_t, std::size_t, double> Activation>
  void follow(std::size_t top, Sweep& sweep, const Activation& activate) const {
    for (std::size_t index = 0; index <= top; ++index) {
      const Layer& layer = network().layers[index];
      push_forward(layer, sweep);
      for (std::size_t column = 0; column < sweep.columns && index < top; ++column) {
        double* values = &sweep.values[column * sweep.units];
        for (std::size_t v = layer.first; v < layer.first + layer.count; ++v)
          values[v] = activate(column, v, values[v]);
      }
    }
  }

 private:
  void start(std::size_t top, Sweep& sweep) const;
  void pull_back(const Layer& layer, Sweep& sweep) const;
  void finish(Sweep& sweep) const;
  void push_forward(const Layer& layer, Sweep& sweep) const;

  ShrunkRegion region_;
  Rounding rounding_;
  /// By unit: its error, and the rounding of its weights' products with a multiplier of 1.
  std::vector<double> room_;
  std::vector<double> work_;
};

}  // namespace squasher::regions
