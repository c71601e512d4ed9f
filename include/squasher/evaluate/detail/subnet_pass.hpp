#pragma once

#include <span>
#include <vector>

#include "squasher/evaluate/detail/convolution.hpp"

namespace squasher::detail {

/// One subnet, dense or convolutional, on a block of samples. `forward` leaves on a tape what `backward` needs: the
/// values and slopes of a dense subnet, the whole gradient of a convolutional one, whose blocks are single images.
template <ArrayScalar Packed>
class SubnetPass {
 public:
  void prepare(const Shape& shape, ImageSize image, const Packed& pooling_factor, std::size_t block) {
    layers_ = shape.layers();
    neurons_ = neuron_count(layers_);
    convolutional_ = shape.kind() == NetworkKind::convolutional;
    if (convolutional_) convolution_.prepare(shape, image, pooling_factor);
    deltas_.resize(convolutional_ ? 1 : neurons_ * block, Packed(0));
  }

  [[nodiscard]] static std::size_t tape_size(const Shape& shape, std::size_t block) {
    return shape.kind() == NetworkKind::convolutional ? shape.weights_per_subnet() + 1
                                                      : 2 * neuron_count(shape.layers()) * block;
  }

  /// Returns the outputs, which lie at the same place on every tape.
  const Packed* forward(std::span<const Packed> weights, std::span<const Packed> inputs, std::span<Packed> tape,
                        bool for_gradient) {
    if (convolutional_) {
      tape[0] = convolution_.evaluate(weights, inputs.data(), for_gradient ? tape.subspan(1) : std::span<Packed>());
      return tape.data();
    }
    const std::span<Packed> slopes = for_gradient ? tape.subspan(tape.size() / 2) : std::span<Packed>();
    return squasher::forward<Packed, ForwardOps<Packed>>(layers_, weights, inputs, tape, slopes).data();
  }

  /// Where the caller puts the loss's derivatives in the outputs of `count` samples, before `backward`.
  Packed* output_deltas(std::size_t count) {
    return &deltas_[convolutional_ ? 0 : (neurons_ - layers_.back().neurons) * count];
  }

  void backward(std::span<const Packed> weights, std::span<const Packed> inputs, std::span<const Packed> tape,
                std::span<Packed> gradient) {
    if (convolutional_) return scale_each(gradient.data(), deltas_[0], &tape[1], gradient.size(), true);
    squasher::backward<Packed, BlockOps<Packed>>(layers_, weights, inputs, tape, tape.subspan(tape.size() / 2), deltas_,
                                                 gradient);
  }

 private:
  std::span<const Layer> layers_;
  std::size_t neurons_ = 0;
  bool convolutional_ = false;
  Convolution<Packed> convolution_;
  std::vector<Packed> deltas_;
};

}  // namespace squasher::detail
