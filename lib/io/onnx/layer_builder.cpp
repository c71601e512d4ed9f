#include "io/onnx/layer_builder.hpp"

#include <algorithm>
#include <functional>

namespace squasher::onnx_import {

LayerBuilder::LayerBuilder(std::size_t inputs, std::size_t number_count)
    : stages_{Stage{0, {.inputs = 0, .neurons = inputs}, {}}}, work_left_((std::size_t{1} << 21) + 8 * number_count) {}

void LayerBuilder::charge(std::size_t numbers) {
  if (numbers > work_left_) throw InputError("the graph computes with far more numbers than the file holds");
  work_left_ -= numbers;
}

Signal LayerBuilder::units(std::size_t stage, const Dims& dims, std::size_t first) {
  charge(element_count(dims));
  Signal signal{{dims, std::vector<Term>(element_count(dims))}, stage};
  for (Term& term : signal.values) term.unit = first++;
  return signal;
}

LayerBuilder::Stage LayerBuilder::new_stage(std::size_t previous, std::size_t neurons, Activation activation) {
  if (neurons == 0) throw InputError("a layer has no neurons");
  const Layer layer{stages_[previous].layer.neurons, neurons, activation};
  charge(layer.weight_count());
  return {previous, layer, std::vector<Coefficient>(layer.weight_count())};
}

bool LayerBuilder::is_affine(std::size_t stage) const {
  return stage != 0 && stages_[stage].layer.activation == Activation::identity;
}

/// row += factor * term. If the term's stage is `folded`, the row is over that stage's inputs.
void LayerBuilder::add_term(std::span<Coefficient> row, const Coefficient& factor, const Term& term,
                            const Stage* folded) const {
  row[0] = row[0] + factor * term.shift;
  const Coefficient scale = factor * term.scale;
  if (folded == nullptr) {
    row[1 + term.unit] = row[1 + term.unit] + scale;
    return;
  }
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = row[i] + scale * folded->weights[term.unit * row.size() + i];
}

Signal LayerBuilder::multiply(std::span<const double> matrix, const Signal& signal, const Dims& dims) {
  const Stage& source = stages_[signal.stage];
  const std::size_t products = matrix.size() * source.layer.row_size();
  const bool merge = is_affine(signal.stage) && products <= merging_left_;
  if (merge) merging_left_ -= products;

  Stage stage = new_stage(merge ? source.previous : signal.stage, element_count(dims), Activation::identity);
  const std::size_t columns = signal.values.size();
  // Shifts with many different denominators make every bias too long to stay exact. Finding that out row by row is
  // slow.
  std::vector<Term> terms = signal.values;
  Coefficient shifts;
  for (const Term& term : terms) shifts = shifts + term.shift;
  if (!shifts.is_exact()) {
    for (Term& term : terms) term = {term.unit, term.scale.enclosed(), term.shift.enclosed()};
  }
  for (std::size_t neuron = 0; neuron < stage.layer.neurons; ++neuron) {
    const auto row = std::span(stage.weights).subspan(neuron * stage.layer.row_size(), stage.layer.row_size());
    for (std::size_t i = 0; i < columns; ++i) {
      add_term(row, Coefficient(matrix[neuron * columns + i]), terms[i], merge ? &source : nullptr);
    }
  }
  stages_.push_back(std::move(stage));
  return units(stages_.size() - 1, dims);
}

Signal LayerBuilder::activate(const Signal& signal, Activation activation) {
  const Stage& source = stages_[signal.stage];
  const bool merge = is_affine(signal.stage);
  Stage stage = new_stage(merge ? source.previous : signal.stage, signal.values.size(), activation);
  for (std::size_t neuron = 0; neuron < stage.layer.neurons; ++neuron) {
    const auto row = std::span(stage.weights).subspan(neuron * stage.layer.row_size(), stage.layer.row_size());
    add_term(row, Coefficient(1.0), signal.values[neuron], merge ? &source : nullptr);
  }
  stages_.push_back(std::move(stage));
  return units(stages_.size() - 1, signal.dims);
}

Model LayerBuilder::finish(const Signal& signal) {
  bool is_whole_stage = signal.stage != 0 && signal.values.size() == stages_[signal.stage].layer.neurons;
  for (std::size_t i = 0; i < signal.values.size(); ++i) {
    const Term& term = signal.values[i];
    is_whole_stage = is_whole_stage && term.unit == i && term.scale.is(1) && term.shift.is(0);
  }
  std::vector<const Stage*> path;
  const std::size_t last = is_whole_stage ? signal.stage : activate(signal, Activation::identity).stage;
  for (std::size_t stage = last; stage != 0; stage = stages_[stage].previous) path.push_back(&stages_[stage]);
  std::ranges::reverse(path);

  std::vector<Layer> layers;
  bool all_exact = true;
  for (const Stage* stage : path) {
    layers.push_back(stage->layer);
    all_exact = all_exact && std::ranges::all_of(stage->weights, &Coefficient::is_exact);
  }
  const Shape shape = Shape::multilayer(layers);
  const auto network = [&](auto value_of) {
    std::vector<std::decay_t<decltype(value_of(Coefficient()))>> weights;
    weights.reserve(shape.weight_count());
    for (const Stage* stage : path) std::ranges::transform(stage->weights, std::back_inserter(weights), value_of);
    return Model{.network = Network(shape, std::move(weights)), .softmax = signal.softmax};
  };
  return all_exact ? network(std::mem_fn(&Coefficient::exact)) : network(std::mem_fn(&Coefficient::enclosure));
}

}  // namespace squasher::onnx_import
