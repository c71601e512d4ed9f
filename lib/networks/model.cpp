#include "squasher/networks/model.hpp"

namespace squasher {
namespace {

/// Written out as a matrix, a scaling or a rearrangement may have so many weights.
constexpr std::size_t max_unrolled_weights = std::size_t{1} << 21;

/// The chain's layers and weights, node by node.
template <Number T>
class Unrolling {
 public:
  explicit Unrolling(const std::vector<T>& graph_weights) : graph_weights_(graph_weights) {}

  std::optional<Model> of(const Graph& graph) && {
    weights_.reserve(graph_weights_.size());
    for (NodeId id = 1; id < graph.nodes().size(); ++id) {
      if (graph[id].operands != std::vector{id - 1} || !add(graph[id], graph[id - 1].size)) return std::nullopt;
    }
    if (layers_.empty()) return std::nullopt;
    return Model{Network<T>(Shape::multilayer(std::move(layers_)), std::move(weights_))};
  }

 private:
  bool add(const Node& node, std::size_t inputs) {
    const auto* affine = std::get_if<Affine>(&node.operation);
    const auto* activate = std::get_if<Activate>(&node.operation);
    const auto* rearrangement = std::get_if<Rearrangement>(&node.operation);
    const Layer layer{inputs, node.size, Activation::identity};
    if (affine != nullptr && affine->groups == 1 && affine->windows.axes.empty()) {
      layers_.push_back(layer);
      const T* first = &graph_weights_[affine->first_weight];
      weights_.insert(weights_.end(), first, first + affine->weight_count());
      return true;
    }
    if (activate != nullptr && !activate->rule->kernel) return false;
    if (activate != nullptr && !layers_.empty() && layers_.back().activation == Activation::identity) {
      layers_.back().activation = *activate->rule->kernel;
      return true;
    }
    const bool scales =
        affine != nullptr && affine->terms() == 1 && affine->neurons == 1 && affine->windows.is_pointwise();
    if ((!scales && activate == nullptr && rearrangement == nullptr) || layer.weight_count() > max_unrolled_weights) {
      return false;
    }
    layers_.push_back({inputs, node.size, activate != nullptr ? *activate->rule->kernel : Activation::identity});
    for (std::size_t unit = 0; unit < node.size; ++unit) {
      T* row = &*weights_.insert(weights_.end(), layer.row_size(), T(0));
      if (scales) {
        const T* line = &graph_weights_[affine->first_weight + 2 * (unit / affine->windows.inputs())];
        row[0] = line[0];
        row[1 + unit] = line[1];
      } else if (rearrangement == nullptr) {
        row[1 + unit] = T(1);
      } else if (const auto source = rearrangement->sources[unit]; source.operand != Rearrangement::Source::zero) {
        row[1 + source.unit] = T(1);
      }
    }
    return true;
  }

  const std::vector<T>& graph_weights_;
  std::vector<Layer> layers_;
  std::vector<T> weights_;
};

}  // namespace

const Shape& Model::shape() const {
  if (is_graph()) throw InputError("this needs a chain of dense layers with Sigmoid, Tanh or Relu");
  const auto* exact = std::get_if<Network<Exact>>(&network);
  return exact != nullptr ? exact->shape : std::get<Network<Interval>>(network).shape;
}

std::size_t Model::inputs(ImageSize image) const {
  return is_graph() ? std::get<Graph>(network).inputs() : shape().inputs(image);
}

std::size_t Model::outputs() const { return is_graph() ? std::get<Graph>(network).outputs() : shape().outputs(); }

std::optional<Model> perceptron_of(const Graph& graph) {
  return std::visit([&](const auto& weights) { return Unrolling(weights).of(graph); }, graph.weights());
}

}  // namespace squasher
