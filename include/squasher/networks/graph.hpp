#pragma once

// A model as a list of nodes in dependency order, over one sample. A node's value is a flat array of "units".
// Where it has channels, they come first: unit = channel * positions + position.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <variant>
#include <vector>

#include "squasher/networks/activation.hpp"
#include "squasher/networks/windows.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher {

using NodeId = std::size_t;

/// Node 0, and no other.
struct Input {};

/// `groups` convolutions side by side, each from its own `inputs` channels to its own `neurons` channels. Padding is 0.
///
/// Without axes it is a dense layer. With one channel per group it is an average pooling, or a scale and a shift.
/// Each outgoing channel has a row of weights: the bias, then by incoming channel and tap.
struct Affine {
  std::size_t inputs = 1;
  std::size_t neurons = 1;
  std::size_t groups = 1;
  Windows windows = {};
  /// Where the rows start among the graph's weights. `Graph::add` sets it.
  std::size_t first_weight = 0;

  [[nodiscard]] std::size_t rows() const { return groups * neurons; }
  [[nodiscard]] std::size_t terms() const { return inputs * windows.taps(); }
  [[nodiscard]] std::size_t row_size() const { return 1 + terms(); }
  [[nodiscard]] std::size_t weight_count() const { return rows() * row_size(); }
  [[nodiscard]] std::size_t input_size() const { return groups * inputs * windows.inputs(); }
  [[nodiscard]] std::size_t output_size() const { return rows() * windows.outputs(); }
};

/// Each unit is a copy of a unit of an operand, or 0: a slice, concatenation, transposition, broadcast or padding.
struct Rearrangement {
  struct Source {
    static constexpr std::uint32_t zero = std::numeric_limits<std::uint32_t>::max();
    /// A place in the node's operands, or `zero`.
    std::uint32_t operand = zero;
    std::uint32_t unit = 0;
  };
  std::vector<Source> sources;
};

/// Of two operands, unit by unit. Both may be the same node.
struct Sum {};
struct Product {};

/// The largest value in each window of each channel. Padding does not count, and no window is all padding.
struct Maximum {
  std::size_t channels = 1;
  Windows windows = {};
};

/// One activation, applied to each unit.
struct Activate {
  const ActivationRule* rule = nullptr;
  ActivationParameters parameters = {};

  [[nodiscard]] Activated<Interval> enclose(const Interval& z) const { return rule->enclose(z, parameters); }
  [[nodiscard]] Activated<double> approximate(double z) const { return rule->approximate(z, parameters); }
};

using Operation = std::variant<Input, Affine, Rearrangement, Sum, Product, Maximum, Activate>;

struct Node {
  Operation operation;
  /// Earlier nodes.
  std::vector<NodeId> operands;
  /// The number of units.
  std::size_t size = 0;
};

/// The nodes and one flat array of weights. The last node holds the outputs.
class Graph {
 public:
  /// Intervals only if some weight is irrational, as after batch normalisation.
  using Weights = std::variant<std::vector<Exact>, std::vector<Interval>>;
  static constexpr std::size_t max_units = std::size_t{1} << 28;

  explicit Graph(std::size_t inputs);

  /// Appends a node. Operands that do not fit it are a std::invalid_argument, and too many units an InputError.
  NodeId add(Operation operation, std::vector<NodeId> operands);
  /// The rows of all affine nodes, in their order. Call it after the last `add`.
  void set_weights(Weights weights);

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] NodeId output_node() const { return nodes_.size() - 1; }
  [[nodiscard]] std::size_t inputs() const { return nodes_.front().size; }
  [[nodiscard]] std::size_t outputs() const { return nodes_.back().size; }
  /// The last node that reads this one, or the node itself if none does.
  [[nodiscard]] NodeId last_reader(NodeId id) const { return last_readers_[id]; }

  [[nodiscard]] std::size_t weight_count() const { return weight_count_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  /// Enclosed if `T` is an enclosure, and else rounded.
  template <std::copyable T>
  [[nodiscard]] std::vector<T> weights_as(Bits bits = default_precision) const {
    return std::visit([&](const auto& held) { return convert_all<T>(held, bits); }, weights_);
  }

 private:
  std::vector<Node> nodes_;
  std::vector<NodeId> last_readers_;
  std::size_t weight_count_ = 0;
  Weights weights_;
};

}  // namespace squasher
