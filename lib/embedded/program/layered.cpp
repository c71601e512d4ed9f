#include <numeric>

#include "embedded/program/kernels.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher {
namespace {

using namespace embedded;

constexpr Bits folding_bits{128};

/// A node of the new graph. An affine one stands for its activation too.
struct Draft {
  Operation operation;
  std::vector<std::size_t> operands;
  std::size_t size = 0;
  /// Each stretch of this many units can have one format.
  std::size_t grain = 1;
  std::vector<Interval> weights = {};
  Activate activation = identity_activation();

  /// The affine map, if nothing is applied to it yet.
  [[nodiscard]] const Affine* linear() const {
    return is_identity(activation) ? std::get_if<Affine>(&operation) : nullptr;
  }
};

bool is_scaling(const Affine& affine) {
  return affine.inputs == 1 && affine.neurons == 1 && affine.windows.is_pointwise();
}

/// The forward domain. A value is the draft that computes the node.
class Layering {
 public:
  using Value = std::size_t;
  using Step = ForwardStep<Value>;

  explicit Layering(const Graph& model)
      : weights_(model.weights_as<Interval>(folding_bits)), readers_(model.nodes().size()) {
    drafts_.push_back({Input(), {}, model.inputs()});
    for (const Node& node : model.nodes()) {
      for (const NodeId operand : node.operands) ++readers_[operand];
    }
  }

  Value push(const Affine& affine, const Step& step) {
    const std::span rows = std::span(weights_).subspan(affine.first_weight, affine.weight_count());
    Draft& below = drafts_[step[0]];
    const Affine* linear = is_stage(step[0]) ? nullptr : below.linear();
    if (linear != nullptr && is_scaling(affine) && is_sole_reader(step) && linear->rows() % affine.groups == 0) {
      scale_rows(below, rows);
      return step[0];
    }
    Draft draft{affine, {step[0]}, step.node.size, affine.windows.outputs(), {rows.begin(), rows.end()}};
    if (linear != nullptr && is_scaling(*linear) && !has_padding(affine.windows) &&
        affine.groups * affine.inputs % linear->groups == 0) {
      scale_columns(draft, below);
    }
    return add(std::move(draft));
  }

  Value push(const Activate& activate, const Step& step) {
    const bool joins = drafts_[step[0]].linear() != nullptr && is_sole_reader(step) && !is_stage(step[0]);
    const Value layer = joins ? step[0] : copy_of(step[0]);
    drafts_[layer].activation = activate;
    return layer;
  }

  /// The operands' channels are interleaved, and each pair is a group with the weights 1 and 1.
  Value push(const Sum& /*sum*/, const Step& step) {
    const std::size_t grain = common_grain(step);
    Rearrangement pairs;
    for (std::size_t at = 0; at < 2 * step.node.size; ++at) {
      pairs.sources.push_back({static_cast<std::uint32_t>(at / grain % 2),
                               static_cast<std::uint32_t>(at / grain / 2 * grain + at % grain)});
    }
    return total_of(add({std::move(pairs), {step[0], step[1]}, 2 * step.node.size, grain}), 2, grain);
  }

  /// A product needs operands without offsets, and its own format follows from theirs. So it lies between copies.
  Value push(const Product& product, const Step& step) {
    const std::size_t grain = common_grain(step);
    const Value left = total_of(step[0], 1, grain);
    const Value right = total_of(step[1], 1, grain);
    return copy_of(add({product, {left, right}, step.node.size, grain}));
  }

  Value push(const Maximum& maximum, const Step& step) {
    // The maximum of two branches is one channel, whose units need not share a format.
    const std::size_t grain = maximum.channels > 1 ? maximum.windows.outputs() : 1;
    return add({maximum, {step[0]}, step.node.size, grain});
  }

  Value push(const Rearrangement& rearrangement, const Step& step) {
    Draft draft{rearrangement, {}, step.node.size, step.node.size};
    for (std::size_t k = 0; k < step.node.operands.size(); ++k) draft.operands.push_back(step[k]);
    const auto stretch = [&](std::size_t at) {
      const auto [operand, unit] = rearrangement.sources[at];
      return std::pair(operand, operand == Rearrangement::Source::zero ? 0 : unit / drafts_[step[operand]].grain);
    };
    for (std::size_t at = 1; at < draft.size; ++at) {
      if (stretch(at) != stretch(at - 1)) draft.grain = std::gcd(draft.grain, at);
    }
    return add(std::move(draft));
  }

  Value copy_of(Value operand) { return total_of(operand, 1, drafts_[operand].grain); }
  /// In these two, each unit has a row of its own.
  Value output_stage(Value output) { return total_of(output, 1, 1); }
  Value input_stage() { return stage_ = total_of(0, 1, 1); }

  /// Leaves out what `output` does not depend on.
  Graph finish(Value output) && {
    std::vector<char> is_needed(output + 1);
    is_needed[output] = 1;
    for (Value at = output; at > 0; --at) {
      for (const Value operand : drafts_[at].operands) is_needed[operand] = std::max(is_needed[operand], is_needed[at]);
    }
    Graph graph(drafts_.front().size);
    std::vector<NodeId> ids(output + 1);
    weights_.clear();
    for (Value at = 1; at <= output; ++at) {
      if (is_needed[at] == 0) continue;
      Draft& draft = drafts_[at];
      for (Value& operand : draft.operands) operand = ids[operand];
      ids[at] = graph.add(std::move(draft.operation), draft.operands);
      if (!draft.weights.empty()) ids[at] = graph.add(draft.activation, {ids[at]});
      std::ranges::move(draft.weights, std::back_inserter(weights_));
    }
    graph.set_weights(std::move(weights_));
    return graph;
  }

 private:
  [[nodiscard]] bool is_stage(Value value) const { return value == stage_; }
  [[nodiscard]] bool is_sole_reader(const Step& step) const { return readers_[step.node.operands[0]] == 1; }
  [[nodiscard]] std::size_t common_grain(const Step& step) const {
    return std::gcd(drafts_[step[0]].grain, drafts_[step[1]].grain);
  }

  Value add(Draft draft) {
    drafts_.push_back(std::move(draft));
    return drafts_.size() - 1;
  }

  /// Adds up each `count` channels of `grain` positions.
  Value total_of(Value operand, std::size_t count, std::size_t grain) {
    const std::size_t size = drafts_[operand].size / count;
    const Affine affine{count, 1, size / grain, grain == 1 ? Windows() : Windows::pointwise(grain)};
    std::vector<Interval> weights(affine.weight_count(), Interval(1));
    for (std::size_t row = 0; row < affine.rows(); ++row) weights[row * affine.row_size()] = Interval(0);
    return add({affine, {operand}, size, grain, std::move(weights)});
  }

  /// `scaling` has a bias and a factor for each of its channels.
  static void scale_rows(Draft& draft, std::span<const Interval> scaling) {
    const std::size_t row_size = draft.linear()->row_size();
    const std::size_t per_channel = draft.weights.size() / (scaling.size() / 2);
    for (std::size_t at = 0; at < draft.weights.size(); ++at) {
      draft.weights[at] *= scaling[at / per_channel * 2 + 1];
      if (at % row_size == 0) draft.weights[at] += scaling[at / per_channel * 2];
    }
  }

  static void scale_columns(Draft& draft, const Draft& scaling) {
    const Affine& affine = *draft.linear();
    const std::size_t per_factor = affine.groups * affine.terms() / scaling.linear()->groups;
    for (std::size_t row = 0; row < affine.rows(); ++row) {
      Interval* weights = &draft.weights[row * affine.row_size()];
      for (std::size_t j = 0; j < affine.terms(); ++j) {
        const Interval* pair = &scaling.weights[(row / affine.neurons * affine.terms() + j) / per_factor * 2];
        weights[0] += weights[1 + j] * pair[0];
        weights[1 + j] *= pair[1];
      }
    }
    draft.operands = scaling.operands;
  }

  std::vector<Interval> weights_;
  std::vector<std::size_t> readers_;
  std::vector<Draft> drafts_;
  Value stage_ = 0;
};

}  // namespace

Graph layered(const Graph& model, Stages stages) {
  Layering layering(model);
  const std::size_t output = sweep_forward(model, layering, stages.input ? layering.input_stage() : 0).back();
  const std::size_t last = stages.output || output == 0 ? layering.output_stage(output) : output;
  return std::move(layering).finish(last);
}

}  // namespace squasher
