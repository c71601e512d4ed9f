#include "embedded/chain.hpp"

#include <algorithm>

namespace squasher::embedded {
namespace {

constexpr Bits folding_bits{128};

/// All subnets read the same inputs, so their first layers are one dense layer.
Chain<Interval> stack_subnets(const Shape& shape, const std::vector<Interval>& weights) {
  Chain<Interval> chain;
  for (const Layer& layer : shape.layers()) {
    ChainLayer<Interval> stacked{layer, shape.subnets(), {}};
    for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
      const Interval* first = &weights[shape.index(subnet, chain.size(), 0, 0)];
      stacked.weights.insert(stacked.weights.end(), first, first + layer.weight_count());
    }
    chain.push_back(std::move(stacked));
  }
  chain.front().shape.neurons *= shape.subnets();
  chain.front().groups = 1;
  if (shape.has_output_bias()) {
    const Interval* outer = &weights[shape.output_bias_index()];
    chain.push_back({{shape.subnets(), 1, Activation::identity}, 1, {outer, outer + shape.outer_count()}});
  }
  return chain;
}

void fold_inputs(ChainLayer<Interval>& layer, const Scaling& scaling, std::span<const InputMap> maps) {
  for (std::size_t j = 0; j < maps.size(); ++j) {
    const AffineScale seen = scaling.inputs.empty() ? AffineScale{} : scaling.inputs.at(j);
    const Rational scale = seen.scale.to_rational();
    const Interval offset((maps[j].offset - seen.offset.to_rational()) / scale, folding_bits);
    const Interval unit(maps[j].unit / scale, folding_bits);
    for (std::size_t i = 0; i < layer.neurons(); ++i) {
      Interval* row = layer.row(i);
      if (!offset.is_zero()) row[0] += row[1 + j] * offset;
      row[1 + j] *= unit;
    }
  }
}

void fold_label(Chain<Interval>& chain, const AffineScale& label) {
  if (chain.back().shape.activation != Activation::identity || chain.back().neurons() != 1) {
    throw InputError("only a model with one linear output can have a scaled label");
  }
  const Interval scale = label.scale.to_interval(folding_bits);
  for (Interval& weight : chain.back().weights) weight *= scale;
  chain.back().weights.front() += label.offset.to_interval(folding_bits);
}

}  // namespace

std::size_t chain_inputs(const Model& model) {
  if (model.takes_images()) {
    throw InputError("ranges and integer code need a multilayer or a parallel network, not a convolutional one");
  }
  return model.inputs();
}

Chain<Interval> make_chain(const Model& model, std::span<const InputMap> maps) {
  if (const auto* graph = std::get_if<Graph>(&model.network)) {
    if (const std::optional<Model> perceptron = perceptron_of(*graph)) return make_chain(*perceptron, maps);
  }
  const Shape& shape = model.shape();
  const auto* exact = std::get_if<Network<Exact>>(&model.network);
  Chain<Interval> chain = stack_subnets(
      shape, exact != nullptr
                 ? convert_all<Interval>(exact->weights, folding_bits)
                 : convert_all<Interval>(std::get<Network<Interval>>(model.network).weights, folding_bits));
  fold_inputs(chain.front(), model.scaling, maps);
  if (!model.scaling.label.empty()) fold_label(chain, model.scaling.label.front());
  return chain;
}

}  // namespace squasher::embedded
