#include "evaluate/backend.hpp"

#include <numeric>

#include "evaluate/kernels/far_packs.hpp"
#include "evaluate/scalar_choice.hpp"
#include "scalars/ball/big/big_ball.hpp"
#include "squasher/scalars/convert.hpp"

extern template class squasher::Evaluator<squasher::BigBall>;

namespace squasher::detail {
namespace {

using IndexSpan = std::span<const std::size_t>;
constexpr std::size_t only_row[] = {0};

/// Reads a problem's numbers as T.
template <FieldScalar T>
struct Reader {
  const Problem& problem;
  Bits bits;

  template <EnclosableNumber Number>
  [[nodiscard]] T read(const Number& number) const {
    if constexpr (std::same_as<T, BigBall>) {
      return {number, bits};
    } else {
      return convert<T>(number, bits);
    }
  }

  /// Writes the chosen rows of a table that starts at `offset`, and returns the end of what it wrote.
  T* write(T* to, const NumberSpan& table, std::size_t offset, std::size_t width, IndexSpan rows) const {
    std::visit(
        [&](const auto& numbers) {
          for (const std::size_t row : rows) {
            for (const auto& number : numbers.subspan(offset + row * width, width)) {
              // Built in its place, as in `append_made`.
              if constexpr (std::is_trivially_destructible_v<T>) {
                new (to++) T(read(number));
              } else {
                *to++ = read(number);
              }
            }
          }
        },
        table);
    return to;
  }

  /// (raw - offset) / scale, a column at a time.
  void scale(std::span<T> values, std::span<const AffineScale> scales) const {
    std::vector<T> column(scales.empty() ? 0 : values.size() / scales.size());
    for (std::size_t i = 0; i < scales.size(); ++i) {
      const Bits spare(bits.value + 16);
      const T factor = read(1 / scales[i].scale.to_interval(spare));
      std::fill(column.begin(), column.end(), read(-scales[i].offset));
      ArrayOps<T>::add_rows({.totals = column.data(),
                             .total_step = 1,
                             .values = {&values[i], scales.size(), 0},
                             .rows = column.size(),
                             .terms = 1});
      ArrayOps<T>::multiply_add({.out = {&values[i], 0, scales.size()},
                                 .start = {},
                                 .left = {&factor, 0, 0},
                                 .right = {column.data(), 0, 1},
                                 .rows = 1,
                                 .columns = column.size(),
                                 .terms = 1});
    }
  }

  [[nodiscard]] std::vector<T> per_output(const NumberSpan& table, IndexSpan samples) const {
    std::vector<T> values(samples.size() * problem.shape.outputs());
    write(values.data(), table, 0, problem.shape.outputs(), samples);
    return values;
  }

  /// It refers to this reader and to `samples`.
  [[nodiscard]] InputArray<T> inputs(const Indices& samples) const {
    return {samples.size() * problem.shape.inputs(problem.image),
            [this, &samples](std::size_t first, std::span<T> out) {
              const std::size_t width = problem.shape.inputs(problem.image);
              write(out.data(), problem.inputs, 0, width, IndexSpan(samples).subspan(first, out.size() / width));
              scale(out, problem.scaling.inputs);
            }};
  }

  [[nodiscard]] std::vector<T> labels(IndexSpan samples) const {
    std::vector<T> values = per_output(problem.labels, samples);
    scale(values, problem.scaling.label);
    return values;
  }

  [[nodiscard]] std::vector<T> weights(IndexSpan subnets, bool with_bias) const {
    const Shape& shape = problem.shape;
    const std::size_t per_subnet = shape.weights_per_subnet() + (shape.outer_count() > 0 ? 1 : 0);
    std::vector<T> values(subnets.size() * per_subnet + (shape.has_output_bias() ? 1 : 0));
    T* next = write(values.data(), problem.weights, 0, shape.weights_per_subnet(), subnets);
    if (shape.has_output_bias()) {
      next = with_bias ? write(next, problem.weights, shape.output_bias_index(), 1, only_row) : next + 1;
    }
    if (shape.outer_count() > 0) write(next, problem.weights, shape.outer_index(0), 1, subnets);
    return values;
  }

  [[nodiscard]] Evaluator<T> evaluator(std::size_t subnets, unsigned threads) const {
    T ridge;
    write(&ridge, problem.ridge, 0, 1, only_row);
    return Evaluator<T>(problem.shape.with_subnets(subnets), {problem.image, ridge, threads});
  }
};

/// `with_scalar`, and the scalars that only tiles run on.
auto with_tile_scalar(const Shape& shape, Arithmetic arithmetic, auto work) {
  if (arithmetic.range == Range::wide && arithmetic.bits > Arithmetic::longest_ball_bits) return work(BigBall());
  if (arithmetic.range == Range::far) {
    // SteepBall needs a sigmoid after every layer.
    if (arithmetic.bits <= 53 && shape.kind() != NetworkKind::multilayer) return work(SteepBall());
    if (arithmetic.bits <= 128) return work(FarBall<128>());
    if (arithmetic.bits <= 256) return work(FarBall<256>());
    if (arithmetic.bits <= 1024) return work(FarBall<1024>());
  }
  return with_scalar(arithmetic, work);
}

}  // namespace

Indices all_indices(std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Interval interval_at(const NumberSpan& numbers, std::size_t index, Bits bits) {
  return std::visit([&](const auto& span) { return convert<Interval>(span[index], bits); }, numbers);
}

Enclosures Backend::whole(Arithmetic arithmetic, std::size_t samples, bool gradient) const {
  return with_tile_scalar(problem.shape, arithmetic, [&]<FieldScalar T>(const T& /*scalar*/) {
    const Reader<T> read = {problem, Bits(arithmetic.bits)};
    const Indices all_samples = all_indices(samples);
    const std::vector<T> weights = read.weights(all_indices(problem.shape.subnets()), true);
    const InputArray<T> inputs = read.inputs(all_samples);
    Evaluator<T> evaluator = read.evaluator(problem.shape.subnets(), threads);
    std::vector<T> values(samples * problem.shape.outputs());
    std::vector<T> derivatives(gradient ? weights.size() : 0);
    Enclosures result;
    if (size_of(problem.labels) == 0) {
      evaluator.outputs(weights, inputs, values);
    } else {
      const std::vector<T> targets = read.labels(all_samples);
      result.risk =
          convert<Interval>(gradient ? evaluator.risk_and_gradient(weights, inputs, targets, derivatives, values)
                                     : evaluator.risk(weights, inputs, targets, values),
                            read.bits);
    }
    result.outputs = to_intervals(std::move(values));
    result.gradient = to_intervals(std::move(derivatives));
    return result;
  });
}

std::vector<Interval> Backend::outputs(Arithmetic arithmetic, const Indices& subnets, const Indices& samples) const {
  return with_tile_scalar(problem.shape, arithmetic, [&]<FieldScalar T>(const T& /*scalar*/) {
    const Reader<T> read = {problem, Bits(arithmetic.bits)};
    std::vector<T> values(samples.size() * problem.shape.outputs());
    read.evaluator(subnets.size(), threads).outputs(read.weights(subnets, false), read.inputs(samples), values);
    return to_intervals(std::move(values));
  });
}

std::vector<Interval> Backend::gradient(Arithmetic arithmetic, const Indices& subnets, const Indices& samples,
                                        std::span<const Interval> output_weights) const {
  return with_tile_scalar(problem.shape, arithmetic, [&]<FieldScalar T>(const T& /*scalar*/) {
    const Reader<T> read = {problem, Bits(arithmetic.bits)};
    const std::vector<T> weights = read.weights(subnets, false);
    std::vector<T> derivatives(weights.size());
    read.evaluator(subnets.size(), threads)
        .backpropagate(weights, read.inputs(samples), read.per_output(output_weights, samples), derivatives);
    return to_intervals(std::move(derivatives));
  });
}

std::vector<Interval> Backend::labels(Bits bits) const {
  return Reader<Interval>{problem, bits}.labels(all_indices(size_of(problem.labels) / problem.shape.outputs()));
}

}  // namespace squasher::detail
