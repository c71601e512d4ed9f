#pragma once

// The inner loops on a shrunk network, compiled once per CPU target. They read and write whole vectors, so each array
// needs ShrunkNetwork::overread spare numbers at its end.

#include "regions/splitting/shrunk_network.hpp"

namespace squasher::regions {

/// A neuron's value lies between these lines in its weighted sum without the bias.
struct NeuronLines {
  double lower_slope, upper_slope, lower_offset, upper_offset;
};

/// Eight linear functions that are substituted back together.
struct Lanes {
  static constexpr std::size_t count = 8;

  /// By unit and lane. A neuron's entries stay as they were when it was substituted.
  double* coefficients;
  double* constants;
  /// Room for one layer: `count` numbers and an index per neuron.
  double* products;
  std::uint32_t* live;
};

struct Kernels {
  /// Rewrites upper bounds that use the first `layers` layers as upper bounds that use only the inputs. Returns the
  /// multiply-adds.
  std::size_t (*substitute)(const ShrunkNetwork& network, std::size_t layers, const NeuronLines* lines, Lanes lanes);
  /// Bounds the arguments of four neurons of a layer from `first` on, from above in lanes 0 to 3 and their negatives
  /// in lanes 4 to 7, and leaves the maxima over the inputs in `maxima`. Returns the multiply-adds.
  std::size_t (*bound_four)(const ShrunkNetwork& network, std::size_t layer, std::size_t first,
                            const NeuronLines* lines, const Bounds* arguments, Lanes lanes, double* maxima);
  /// The weighted sums of a layer, given the values of the units before it.
  void (*add_up)(const ShrunkNetwork& network, const ShrunkNetwork::Layer& layer, const double* values, double* sums);
  /// totals[k] = sum over j < terms of |block[j * count + k]| sizes[j].
  void (*add_up_sizes)(const double* block, std::size_t count, const double* sizes, std::size_t terms, double* totals);
  /// out[i * count + k] += sum over j < terms of left[j * left_step + i] right[j * count + k], for i < rows.
  void (*add_products)(const double* left, std::size_t left_step, const double* right, std::size_t terms,
                       std::size_t rows, std::size_t count, double* out);
};

[[nodiscard]] const Kernels& present_kernels();

}  // namespace squasher::regions
