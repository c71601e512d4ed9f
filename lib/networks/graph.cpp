#include "squasher/networks/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "squasher/scalars/error.hpp"

namespace squasher {
namespace {

void require(bool fits) {
  if (!fits) throw std::invalid_argument("a node of the graph does not fit its operands");
}

/// A node's size, given those of its operands.
struct SizeOf {
  std::vector<std::size_t> operands;

  [[nodiscard]] std::size_t checked(std::initializer_list<std::size_t> expected, std::size_t size) const {
    require(std::ranges::equal(operands, expected));
    return size;
  }

  std::size_t operator()(const Input& /*input*/) const { throw std::invalid_argument("a graph has one input node"); }
  std::size_t operator()(const Affine& affine) const { return checked({affine.input_size()}, affine.output_size()); }
  std::size_t operator()(const Sum& /*sum*/) const { return checked({operands[0], operands[0]}, operands[0]); }
  std::size_t operator()(const Product& /*product*/) const { return (*this)(Sum{}); }
  std::size_t operator()(const Activate& activate) const {
    require(activate.rule != nullptr);
    return checked({operands[0]}, operands[0]);
  }
  std::size_t operator()(const Maximum& maximum) const {
    return checked({maximum.channels * maximum.windows.inputs()}, maximum.channels * maximum.windows.outputs());
  }
  std::size_t operator()(const Rearrangement& rearrangement) const {
    for (const auto [operand, unit] : rearrangement.sources) {
      require(operand == Rearrangement::Source::zero || (operand < operands.size() && unit < operands[operand]));
    }
    return rearrangement.sources.size();
  }
};

std::size_t limited(std::size_t units) {
  if (units == 0 || units > Graph::max_units) {
    throw InputError(fmt::format("a layer has {} values; it must have from 1 to {}", units, Graph::max_units));
  }
  return units;
}

}  // namespace

Graph::Graph(std::size_t inputs) : nodes_{{Input{}, {}, limited(inputs)}}, last_readers_{0} {}

NodeId Graph::add(Operation operation, std::vector<NodeId> operands) {
  const NodeId id = nodes_.size();
  require(!operands.empty() && std::ranges::max(operands) < id);
  SizeOf size_of;
  for (const NodeId operand : operands) size_of.operands.push_back(nodes_[operand].size);
  const std::size_t size = limited(std::visit(size_of, operation));

  if (auto* affine = std::get_if<Affine>(&operation)) {
    affine->first_weight = weight_count_;
    weight_count_ += affine->weight_count();
  }
  for (const NodeId operand : operands) last_readers_[operand] = id;
  last_readers_.push_back(id);
  nodes_.push_back({std::move(operation), std::move(operands), size});
  return id;
}

void Graph::set_weights(Weights weights) {
  const std::size_t count = std::visit([](const auto& held) { return held.size(); }, weights);
  if (count != weight_count_) throw InputError(fmt::format("the graph has {} weights, not {}", weight_count_, count));
  weights_ = std::move(weights);
}

}  // namespace squasher
