#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "squasher/core/dense.hpp"

namespace squasher {

enum class NetworkKind { parallel, convolutional, multilayer };

/// The rows and columns of an image, whose pixels are stored row by row.
struct ImageSize {
  std::size_t rows = 0;
  std::size_t columns = 0;

  [[nodiscard]] std::size_t pixels() const { return rows * columns; }
  friend bool operator==(const ImageSize&, const ImageSize&) = default;
};

/// A network's topology, and where each weight lies in its flat array.
///
/// The array holds subnet 0, subnet 1, ..., and then the outer weights. A subnet is laid out as in core/dense.hpp.
/// The outer weights are the output bias (parallel networks only) and one weight per subnet and last channel.
/// The factories throw InputError for a size of 0, or for more than `max_weights` weights.
class Shape {
 public:
  static constexpr std::size_t max_weights = std::size_t{1} << 30;

  /// The regression paper's (6)-(8): `subnets` nets on d inputs, with depth - 1 layers of `width` neurons and a last
  /// layer of one. In the paper's letters: (d, k0, L, k_n).
  static Shape parallel(std::size_t inputs, std::size_t width, std::size_t depth, std::size_t subnets);
  /// The same with any hidden widths; the last of `widths` is 1.
  static Shape parallel(std::size_t inputs, const std::vector<std::size_t>& widths, std::size_t subnets);

  /// The CNN paper's (2)-(6), with channels k_1 ... k_L and windows M_1 ... M_(L+1). A channel's incoming weights are
  /// ordered by window row, window column, incoming channel. With k_L > 1, as in its section 1.3, the network is for
  /// `enclose` and `graph_of` only.
  static Shape convolutional(const std::vector<std::size_t>& channels, std::vector<std::size_t> windows,
                             std::size_t subnets);
  /// The CNN theorem's topology (13): dense nets of width 2 kappa^2, averaged over all kappa x kappa patches.
  static Shape patchwise(std::size_t kappa, std::size_t depth, std::size_t subnets);

  /// The regression paper's (3)-(5), with any activations and any number of outputs: one subnet, no outer weights.
  static Shape multilayer(std::vector<Layer> layers);

  /// The same subnet, another number of times. Not for multilayer networks.
  [[nodiscard]] Shape with_subnets(std::size_t subnets) const;

  [[nodiscard]] NetworkKind kind() const { return kind_; }
  [[nodiscard]] std::size_t subnets() const { return subnets_; }
  /// One subnet's layers. A convolutional layer has window^2 * (incoming channels) inputs.
  [[nodiscard]] std::span<const Layer> layers() const { return layers_; }
  /// M_1 ... M_(L+1); empty unless convolutional.
  [[nodiscard]] std::span<const std::size_t> windows() const { return windows_; }

  /// Numbers per sample. Throws InputError if the network is convolutional and a window does not fit the image.
  [[nodiscard]] std::size_t inputs(ImageSize image = {}) const;
  [[nodiscard]] std::size_t outputs() const { return kind_ == NetworkKind::multilayer ? layers_.back().neurons : 1; }

  [[nodiscard]] std::size_t weights_per_subnet() const { return weights_per_subnet_; }
  [[nodiscard]] std::size_t inner_count() const { return subnets_ * weights_per_subnet_; }
  [[nodiscard]] bool has_output_bias() const { return kind_ == NetworkKind::parallel; }
  [[nodiscard]] std::size_t outer_per_subnet() const {
    return kind_ == NetworkKind::multilayer ? 0 : layers_.back().neurons;
  }
  [[nodiscard]] std::size_t outer_count() const { return subnets_ * outer_per_subnet() + (has_output_bias() ? 1 : 0); }
  [[nodiscard]] std::size_t weight_count() const { return inner_count() + outer_count(); }

  /// The place of the paper's c_{subnet+1, neuron+1, input}^(layer); input 0 is the bias.
  [[nodiscard]] std::size_t index(std::size_t subnet, std::size_t layer, std::size_t neuron, std::size_t input) const;
  /// The place of a subnet's first outer weight.
  [[nodiscard]] std::size_t outer_index(std::size_t subnet) const {
    return weight_count() - (subnets_ - subnet) * outer_per_subnet();
  }
  [[nodiscard]] std::size_t output_bias_index() const { return inner_count(); }

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  Shape(NetworkKind kind, std::vector<Layer> layers, std::vector<std::size_t> windows, std::size_t subnets);

  NetworkKind kind_;
  std::vector<Layer> layers_;
  std::vector<std::size_t> windows_;
  std::size_t subnets_;
  std::size_t weights_per_subnet_ = 0;
};

}  // namespace squasher
