#include "evaluate/graph/passes.hpp"

#include "evaluate/scalar_choice.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::detail {
namespace {

std::size_t parts_of(std::size_t count, std::size_t each) { return (count + each - 1) / each; }

/// The most columns of a block: enough for a matrix product to run at full speed, and few enough to stay in the cache.
std::size_t block_width(const Graph& graph) {
  constexpr std::size_t widest = 256;
  constexpr std::size_t numbers_per_node = 1 << 17;
  std::size_t largest = 1;
  for (const Node& node : graph.nodes()) {
    const auto* affine = std::get_if<Affine>(&node.operation);
    largest = std::max({largest, node.size, affine != nullptr ? affine->terms() * affine->windows.outputs() : 0});
  }
  const std::size_t width = std::clamp<std::size_t>(numbers_per_node / largest, 1, widest);
  return width > 8 ? width / 8 * 8 : width;
}

/// Few samples are still cut into several blocks, for the threads.
std::size_t samples_per_block(const Graph& graph, std::size_t samples) {
  return std::min(block_width(graph), 16 * parts_of(samples, 16 * 16));
}

template <FieldScalar T>
class Passes {
 public:
  Passes(const GraphPasses& setting, Bits bits, const Indices& samples)
      : graph_(setting.problem.graph),
        inputs_(setting.problem.inputs),
        threads_(setting.threads),
        bits_(bits),
        samples_(samples),
        per_block_(samples_per_block(graph_, samples.size())),
        weights_(graph_.weights_as<T>(bits)) {}

  [[nodiscard]] Enclosures values(const SampleLoss* loss, bool wants_gradient) const {
    Enclosures result;
    result.outputs.resize(samples_.size() * graph_.outputs());
    const std::size_t blocks = parts_of(samples_.size(), per_block_);
    const bool keeps_all = wants_gradient || (loss != nullptr && loss->node() != graph_.output_node());
    const std::size_t slots = std::min<std::size_t>(blocks, thread_count(threads_));
    std::vector<Interval> losses(slots);
    std::vector<std::vector<T>> gradients(slots);
    const auto work = [&](std::size_t block, unsigned slot) {
      const std::span<const std::size_t> samples = samples_of(block);
      const auto nodes = forward(samples, 1, wants_gradient, keeps_all ? Keep::all : Keep::output);
      read_columns(nodes.back().values, samples.size(), &result.outputs[block * per_block_ * graph_.outputs()]);
      if (loss == nullptr) return;
      std::vector<T> seed = nodes[loss->node()].values;
      losses[slot] = sum_losses(*loss, samples, seed, wants_gradient);
      if (!wants_gradient) return;
      gradients[slot].assign(weights_.size(), T(0));
      Derivatives<T> derivatives{weights_, nodes, gradients[slot], /*wants_inputs=*/false};
      sweep_backward(graph_, derivatives, loss->node(), std::move(seed));
    };
    if (loss == nullptr) {
      parallel_for(blocks, threads_, work);
      return result;
    }
    Interval total;
    std::vector<T> gradient(wants_gradient ? weights_.size() : 0, T(0));
    parallel_for_in_order(blocks, threads_, work, [&](std::size_t /*block*/, unsigned slot) {
      total += losses[slot];
      if (!gradient.empty()) add_each(gradient.data(), gradients[slot].data(), gradient.size());
    });
    const Interval count(Rational(samples_.size()), bits_);
    result.risk = max(total / count, 0);
    result.gradient = to_intervals(std::move(gradient));
    for (Interval& entry : result.gradient) entry /= count;
    return result;
  }

  /// One backward sweep per output. If the samples do not fill a block, copies of them take several outputs at once.
  [[nodiscard]] std::vector<Interval> jacobians() const {
    const std::size_t inputs = graph_.inputs();
    const std::size_t outputs = graph_.outputs();
    std::vector<Interval> entries(samples_.size() * outputs * inputs);
    parallel_for(parts_of(samples_.size(), per_block_), threads_, [&](std::size_t block, unsigned /*worker*/) {
      const std::span<const std::size_t> samples = samples_of(block);
      const std::size_t copies =
          std::clamp<std::size_t>(std::min<std::size_t>(block_width(graph_), 32) / samples.size(), 1, outputs);
      const std::size_t columns = samples.size() * copies;
      const auto nodes = forward(samples, copies, true, Keep::all);
      Derivatives<T> derivatives{weights_, nodes};
      for (std::size_t first = 0; first < outputs; first += copies) {
        const auto output_of = [&](std::size_t column) { return std::min(first + column % copies, outputs - 1); };
        std::vector<T> seed(outputs * columns, T(0));
        for (std::size_t column = 0; column < columns; ++column) seed[output_of(column) * columns + column] = T(1);
        const std::vector<T> slopes = sweep_backward(graph_, derivatives, graph_.output_node(), std::move(seed));
        for (std::size_t column = 0; column < columns; ++column) {
          Interval* row = &entries[((block * per_block_ + column / copies) * outputs + output_of(column)) * inputs];
          for (std::size_t input = 0; input < inputs; ++input)
            row[input] = interval_of(slopes[input * columns + column]);
        }
      }
    });
    return entries;
  }

 private:
  [[nodiscard]] static Interval interval_of(const T& value) {
    if constexpr (std::same_as<T, Interval>) {
      return value;
    } else {
      return value.to_interval();
    }
  }

  /// Writes a block column by column.
  static void read_columns(const std::vector<T>& block, std::size_t columns, Interval* to) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t at = column; at < block.size(); at += columns) *to++ = interval_of(block[at]);
    }
  }

  [[nodiscard]] std::span<const std::size_t> samples_of(std::size_t block) const {
    const std::size_t first = block * per_block_;
    return std::span(samples_).subspan(first, std::min(per_block_, samples_.size() - first));
  }

  /// Each sample fills `copies` columns in a row.
  [[nodiscard]] std::vector<PointValue<T>> forward(std::span<const std::size_t> samples, std::size_t copies,
                                                   bool keeps_slopes, Keep keep) const {
    const std::size_t inputs = graph_.inputs();
    std::vector<T> block;
    block.reserve(inputs * samples.size() * copies);
    std::visit(
        [&](const auto& numbers) {
          for (std::size_t input = 0; input < inputs; ++input) {
            for (const std::size_t sample : samples) {
              append_made(block, [&] { return convert<T>(numbers[sample * inputs + input], bits_); });
              for (std::size_t copy = 1; copy < copies; ++copy) block.push_back(block.back());
            }
          }
        },
        inputs_);
    Points<T> points{weights_, keeps_slopes, bits_};
    return sweep_forward(graph_, points, {std::move(block)}, keep);
  }

  /// Replaces the block by the losses' derivatives in it, if they are wanted.
  Interval sum_losses(const SampleLoss& loss, std::span<const std::size_t> samples, std::vector<T>& block,
                      bool wants_slopes) const {
    const std::size_t columns = samples.size();
    std::vector<Interval> values(block.size() / columns);
    Interval sum;
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t unit = 0; unit < values.size(); ++unit) {
        values[unit] = convert<Interval>(block[unit * columns + column], bits_);
      }
      sum += loss(samples[column], values, wants_slopes, bits_);
      for (std::size_t unit = 0; wants_slopes && unit < values.size(); ++unit) {
        block[unit * columns + column] = convert<T>(values[unit], bits_);
      }
    }
    return sum;
  }

  const Graph& graph_;
  const NumberSpan& inputs_;
  unsigned threads_;
  Bits bits_;
  const Indices& samples_;
  std::size_t per_block_;
  std::vector<T> weights_;
};

}  // namespace

Enclosures GraphPasses::values(Arithmetic arithmetic, const Indices& samples, const SampleLoss* loss,
                               bool gradient) const {
  return with_scalar(arithmetic, [&]<FieldScalar T>(const T& /*scalar*/) {
    return Passes<T>(*this, Bits(arithmetic.bits), samples).values(loss, gradient);
  });
}

std::vector<Interval> GraphPasses::jacobians(Arithmetic arithmetic, const Indices& samples) const {
  return with_scalar(arithmetic, [&]<FieldScalar T>(const T& /*scalar*/) {
    return Passes<T>(*this, Bits(arithmetic.bits), samples).jacobians();
  });
}

}  // namespace squasher::detail
