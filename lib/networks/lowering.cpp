// The papers' networks as graphs. Layer r of all subnets is one affine node, with a group per subnet.

#include "networks/lowering.hpp"

#include <utility>
#include <vector>

#include "squasher/networks/model.hpp"
#include "squasher/scalars/rational.hpp"

namespace squasher {
namespace {

/// Exact constants beside irrational weights are enclosed with this precision.
constexpr Bits constant_bits{512};

template <Number T>
class Lowering {
 public:
  Lowering(const Network<T>& network, ImageSize image)
      : network_(network), shape_(network.shape), image_(image), graph_(shape_.inputs(image)) {}

  Graph lower(const Scaling& scaling) && {
    if (network_.weights.size() != shape_.weight_count()) throw InputError("the weights do not match the shape");
    if (!scaling.inputs.empty()) scale_inputs(scaling.inputs);
    for (std::size_t layer = 0; layer < shape_.layers().size(); ++layer) add_layer(layer);
    if (is_convolutional()) average();
    if (shape_.outer_count() > 0) combine_subnets();
    if (!scaling.label.empty()) scale_output(scaling.label.front());
    graph_.set_weights(std::move(weights_));
    return std::move(graph_);
  }

 private:
  [[nodiscard]] bool is_convolutional() const { return shape_.kind() == NetworkKind::convolutional; }
  void append(Operation operation) { graph_.add(std::move(operation), {graph_.output_node()}); }
  void add_constant(const Exact& number) { weights_.push_back(convert<T>(number, constant_bits)); }

  void scale_inputs(const std::vector<AffineScale>& scales) {
    if (scales.size() != graph_.inputs()) throw InputError("the scaling needs one entry per input");
    append(Affine{.groups = scales.size()});
    for (const auto& [offset, scale] : scales) {
      const Rational factor = 1 / scale.to_rational();
      add_constant(Exact(-offset.to_rational() * factor));
      add_constant(Exact(factor));
    }
  }

  void scale_output(const AffineScale& label) {
    if (graph_.outputs() != 1) throw InputError("only a model with one output can have a scaled label");
    append(Affine{});
    add_constant(label.offset);
    add_constant(label.scale);
  }

  // In (2), a window starts at its position and reaches down and right, past the image's edge.
  void add_layer(std::size_t index) {
    const Layer& layer = shape_.layers()[index];
    Windows windows;
    if (is_convolutional()) {
      const std::size_t side = shape_.windows()[index];
      windows.axes = {{image_.rows, image_.rows, side}, {image_.columns, image_.columns, side}};
    }
    const std::size_t taps = windows.taps();
    const std::size_t channels = layer.inputs / taps;
    // All subnets read the same inputs, so their first layers are one group.
    const std::size_t groups = index == 0 ? 1 : shape_.subnets();
    append(Affine{channels, layer.neurons * shape_.subnets() / groups, groups, windows});
    for (std::size_t subnet = 0; subnet < shape_.subnets(); ++subnet) {
      const T* row = &network_.weight(subnet, index, 0, 0);
      for (std::size_t neuron = 0; neuron < layer.neurons; ++neuron, row += layer.row_size()) {
        weights_.push_back(row[0]);
        for (std::size_t channel = 0; channel < channels; ++channel) {
          for (std::size_t tap = 0; tap < taps; ++tap) weights_.push_back(row[1 + tap * channels + channel]);
        }
      }
    }
    if (layer.activation != Activation::identity) append(Activate{&activation_rule(layer.activation)});
  }

  // One window per channel, over the positions at which the last window fits.
  void average() {
    const std::size_t side = shape_.windows().back();
    const Windows region = {{{image_.rows, 1, image_.rows - side + 1}, {image_.columns, 1, image_.columns - side + 1}}};
    const std::size_t channels = graph_.outputs() / image_.pixels();
    append(Affine{.groups = channels, .windows = region});
    const T share = convert<T>(Exact(1 / Rational(region.taps())), constant_bits);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      weights_.push_back(T(0));
      weights_.insert(weights_.end(), region.taps(), share);
    }
  }

  void combine_subnets() {
    append(Affine{.inputs = graph_.outputs()});
    if (!shape_.has_output_bias()) weights_.push_back(T(0));
    weights_.insert(weights_.end(), network_.weights.begin() + shape_.inner_count(), network_.weights.end());
  }

  const Network<T>& network_;
  const Shape& shape_;
  ImageSize image_;
  Graph graph_;
  std::vector<T> weights_;
};

}  // namespace

std::optional<Shape> detail::dense_shape(const Graph& graph) {
  std::vector<Layer> layers;
  for (NodeId id = 1; id < graph.nodes().size(); ++id) {
    if (graph[id].operands != std::vector{id - 1}) return std::nullopt;
    const auto* affine = std::get_if<Affine>(&graph[id].operation);
    const auto* activate = std::get_if<Activate>(&graph[id].operation);
    if (affine != nullptr && affine->groups == 1 && affine->windows.axes.empty()) {
      layers.push_back({affine->inputs, affine->neurons, Activation::identity});
    } else if (activate != nullptr && activate->rule->kernel &&
               std::holds_alternative<Affine>(graph[id - 1].operation)) {
      layers.back().activation = *activate->rule->kernel;
    } else {
      return std::nullopt;
    }
  }
  return layers.empty() ? std::nullopt : std::optional(Shape::multilayer(std::move(layers)));
}

std::vector<std::size_t> detail::places_in_graph(const Shape& shape, const Graph& graph) {
  std::vector<std::size_t> places;
  places.reserve(shape.weight_count());
  for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
    NodeId id = 1;  // Each layer is an affine node and its activation.
    for (const Layer& layer : shape.layers()) {
      const auto& affine = std::get<Affine>(graph[std::exchange(id, id + 2)].operation);
      const std::size_t taps = affine.windows.taps();
      for (std::size_t neuron = 0; neuron < layer.neurons; ++neuron) {
        const std::size_t row = affine.first_weight + (subnet * layer.neurons + neuron) * layer.row_size();
        places.push_back(row);
        for (std::size_t i = 0; i < layer.inputs; ++i)
          places.push_back(row + 1 + i % affine.inputs * taps + i / affine.inputs);
      }
    }
  }
  for (std::size_t rest = shape.outer_count(); rest > 0; --rest) places.push_back(graph.weight_count() - rest);
  return places;
}

Graph graph_of(const Model& model, ImageSize image) {
  if (const auto* exact = std::get_if<Network<Exact>>(&model.network))
    return Lowering(*exact, image).lower(model.scaling);
  if (model.is_graph()) return std::get<Graph>(model.network);
  return Lowering(std::get<Network<Interval>>(model.network), image).lower(model.scaling);
}

}  // namespace squasher
