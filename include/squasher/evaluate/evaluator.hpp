#pragma once

#include <span>
#include <utility>
#include <vector>

#include "squasher/evaluate/detail/squared_loss.hpp"
#include "squasher/evaluate/detail/tiling.hpp"
#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/wide_ball.hpp"

namespace squasher {

/// How many samples `inputs` numbers are. Throws InputError unless that is a whole number from 1 to 2^31 - 1 and
/// `weights` is the shape's number of weights.
[[nodiscard]] std::size_t checked_sample_count(const Shape& shape, ImageSize image, std::size_t weights,
                                               std::size_t inputs);
/// Throws InputError unless the array called `name` has the `expected` size.
void check_size(const char* name, std::size_t size, std::size_t expected);

/// A caller's array: of T, or of doubles, each of which means its binary value.
template <FieldScalar T>
class InputArray {
 public:
  template <std::convertible_to<std::span<const T>> Array>
  InputArray(const Array& array) : scalars_(array) {}
  template <std::convertible_to<std::span<const double>> Array>
  requires(!std::same_as<T, double> && std::constructible_from<T, double>) InputArray(const Array& array)
      : doubles_(array) {}
  /// For the inputs only: `size` numbers, which are made when they are needed.
  InputArray(std::size_t size, detail::SampleReader<T> read) : size_(size), read_(std::move(read)) {}

  [[nodiscard]] std::size_t size() const { return size_ + scalars_.size() + doubles_.size(); }

  /// The array as scalars, made in `room` if need be.
  std::span<const T> scalars(std::vector<T>& room) const {
    if (!scalars_.empty()) return scalars_;
    room.resize(size(), T(0));
    read(0, 0, room);
    return room;
  }

  /// Whether it is better converted a tile at a time.
  [[nodiscard]] bool is_long_to_convert() const { return scalars_.empty() && size() > std::size_t{1} << 16U; }

  /// Converts the rows from `first_row` on, of `width` numbers each, until `out` is full.
  void read(std::size_t first_row, std::size_t width, std::span<T> out) const {
    if (read_) return read_(first_row, out);
    if constexpr (std::constructible_from<T, double>) {
      const double* from = doubles_.data() + first_row * width;
      for (std::size_t i = 0; i < out.size(); ++i) out[i] = T(from[i]);
    }
  }

 private:
  std::span<const T> scalars_;
  std::span<const double> doubles_;
  std::size_t size_ = 0;
  detail::SampleReader<T> read_;
};

template <FieldScalar T>
struct EvaluatorOptions {
  /// For convolutional networks: the size of the images, and c4 of the risk (8).
  ImageSize image = {};
  T ridge = T(0);
  /// 0 means all. Small jobs start no thread, and results do not depend on the number.
  unsigned threads = 0;
};

/// Value, risk and gradient of one shape in one arithmetic, on the caller's arrays, with a workspace that is reused.
///
/// Weights and gradients are in the flat order of `Shape`. Inputs, labels and outputs go sample by sample. `double` and
/// the balls run on SIMD packs. An evaluator serves one caller at a time.
template <FieldScalar T>
class Evaluator {
 public:
  explicit Evaluator(Shape shape, EvaluatorOptions<T> options = {})
      : shape_(std::move(shape)), options_(std::move(options)) {}

  [[nodiscard]] const Shape& shape() const { return shape_; }

  void outputs(InputArray<T> weights, InputArray<T> inputs, std::span<T> outputs);

  /// The mean squared residual, plus the ridge term. Writes the outputs too, unless `outputs` is empty.
  T risk(InputArray<T> weights, InputArray<T> inputs, InputArray<T> labels, std::span<T> outputs = {});
  T risk_and_gradient(InputArray<T> weights, InputArray<T> inputs, InputArray<T> labels, std::span<T> gradient,
                      std::span<T> outputs = {});

  /// The gradient of the sum over s of output_weights[s] * output s. For a loss of your own, pass its derivatives in
  /// the outputs.
  void backpropagate(InputArray<T> weights, InputArray<T> inputs, InputArray<T> output_weights, std::span<T> gradient);

 private:
  detail::Tile<T> begin_job(const InputArray<T>& weights, const InputArray<T>& inputs);
  void run(const detail::Tile<T>& job);
  T compute_risk(detail::Tile<T> job, const InputArray<T>& labels, std::span<T> gradient, std::span<T> outputs);
  void direct_gradient(detail::Tile<T>& job, std::span<T> gradient) const;

  Shape shape_;
  EvaluatorOptions<T> options_;
  detail::Tiling<T> tiling_;
  detail::SquaredLoss<T> loss_;
  T pooling_factor_ = T(0);
  /// Of the call at work.
  std::span<const T> weights_;
  const InputArray<T>* inputs_ = nullptr;
  std::vector<T> weight_room_, input_room_, label_room_, output_room_;
};

template <FieldScalar T>
void Evaluator<T>::outputs(InputArray<T> weights, InputArray<T> inputs, std::span<T> outputs) {
  detail::Tile<T> job = begin_job(weights, inputs);
  check_size("outputs", outputs.size(), job.output_count());
  job.outputs = outputs.data();
  run(job);
}

template <FieldScalar T>
T Evaluator<T>::risk(InputArray<T> weights, InputArray<T> inputs, InputArray<T> labels, std::span<T> outputs) {
  return compute_risk(begin_job(weights, inputs), labels, {}, outputs);
}

template <FieldScalar T>
T Evaluator<T>::risk_and_gradient(InputArray<T> weights, InputArray<T> inputs, InputArray<T> labels,
                                  std::span<T> gradient, std::span<T> outputs) {
  detail::Tile<T> job = begin_job(weights, inputs);
  direct_gradient(job, gradient);
  return compute_risk(job, labels, gradient, outputs);
}

template <FieldScalar T>
void Evaluator<T>::backpropagate(InputArray<T> weights, InputArray<T> inputs, InputArray<T> output_weights,
                                 std::span<T> gradient) {
  detail::Tile<T> job = begin_job(weights, inputs);
  const std::span<const T> seeds = output_weights.scalars(label_room_);
  check_size("output weights", seeds.size(), job.output_count());
  job.output_weights = seeds.data();
  direct_gradient(job, gradient);
  run(job);
  if (shape_.has_output_bias()) gradient[shape_.output_bias_index()] = detail::sum_of(seeds);
}

template <FieldScalar T>
detail::Tile<T> Evaluator<T>::begin_job(const InputArray<T>& weights, const InputArray<T>& inputs) {
  weights_ = weights.scalars(weight_room_);
  inputs_ = &inputs;
  detail::Tile<T> job = {.shape = &shape_,
                         .image = options_.image,
                         .subnets = shape_.subnets(),
                         .samples = checked_sample_count(shape_, options_.image, weights_.size(), inputs.size()),
                         .inner = weights_.data(),
                         .inputs = inputs.is_long_to_convert() ? nullptr : inputs.scalars(input_room_).data()};
  if (shape_.outer_count() > 0) job.outer = &weights_[shape_.outer_index(0)];
  if (shape_.has_output_bias()) job.bias = &weights_[shape_.output_bias_index()];
  if (shape_.kind() == NetworkKind::convolutional) {
    pooling_factor_ = detail::reciprocal<T>(detail::pooled_region(shape_, options_.image).pixels(), weights_);
    job.pooling_factor = &pooling_factor_;
  }
  return job;
}

template <FieldScalar T>
void Evaluator<T>::run(const detail::Tile<T>& job) {
  tiling_.run(job, options_.threads, [this](std::size_t first_sample, std::span<T> inputs) {
    inputs_->read(first_sample, shape_.inputs(options_.image), inputs);
  });
}

template <FieldScalar T>
void Evaluator<T>::direct_gradient(detail::Tile<T>& job, std::span<T> gradient) const {
  check_size("gradient", gradient.size(), shape_.weight_count());
  job.inner_gradient = gradient.data();
  if (job.outer != nullptr) job.outer_gradient = &gradient[shape_.outer_index(0)];
}

template <FieldScalar T>
T Evaluator<T>::compute_risk(detail::Tile<T> job, const InputArray<T>& labels, std::span<T> gradient,
                             std::span<T> outputs) {
  const std::span<const T> targets = labels.scalars(label_room_);
  check_size("labels", targets.size(), job.output_count());
  if (outputs.empty()) {
    output_room_.resize(job.output_count(), T(0));
    outputs = output_room_;
  }
  check_size("outputs", outputs.size(), job.output_count());
  job.outputs = outputs.data();
  loss_.set_sample_count(job.samples, weights_);

  const bool one_pass = !gradient.empty() && detail::tapes_fit(shape_, sizeof(T));
  if (one_pass) {
    job.labels = targets.data();
    job.residual_factor = &loss_.residual_factor();
  }
  run(job);
  const std::span<const T> ridged = weights_.last(shape_.kind() == NetworkKind::convolutional ? job.subnets : 0);
  T risk = loss_.risk(outputs, targets, options_.ridge, ridged);
  if (gradient.empty()) return risk;

  if (!one_pass) {
    job.output_weights = loss_.output_weights().data();
    run(job);
  }
  if (shape_.has_output_bias()) gradient[shape_.output_bias_index()] = loss_.output_bias_derivative();
  loss_.add_ridge_gradient(options_.ridge, ridged, job.outer_gradient);
  return risk;
}

extern template class detail::TilePass<Interval>;
extern template class Evaluator<double>;
extern template class Evaluator<Ball>;
extern template class Evaluator<WideBall>;
extern template class Evaluator<LongBall<128>>;
extern template class Evaluator<LongBall<256>>;
extern template class Evaluator<LongBall<512>>;
extern template class Evaluator<LongBall<1024>>;
extern template class Evaluator<Interval>;

}  // namespace squasher
