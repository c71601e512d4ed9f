#pragma once

// The one forward walk and the one backward walk over a graph. A domain says what each kind of node does.

#include <concepts>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "squasher/networks/graph.hpp"

namespace squasher {

/// Where the forward walk stands. `step[k]` is the value of operand k.
template <std::movable Value>
struct ForwardStep {
  const Graph& graph;
  NodeId id;
  const Node& node;
  /// By node, up to this one.
  std::span<const Value> values;

  [[nodiscard]] const Value& operator[](std::size_t operand) const { return values[node.operands[operand]]; }
  [[nodiscard]] std::size_t operand_size(std::size_t operand) const { return graph[node.operands[operand]].size; }
};

/// Where the backward walk stands: it wants the share of one operand.
struct BackwardStep {
  const Graph& graph;
  NodeId id;
  const Node& node;
  std::size_t operand;

  [[nodiscard]] NodeId target() const { return node.operands[operand]; }
  [[nodiscard]] std::size_t target_size() const { return graph[target()].size; }
};

namespace detail {

template <class Domain, class Kind>
concept Pushes = requires(Domain& domain, const Kind& kind, const ForwardStep<typename Domain::Value>& step) {
  { domain.push(kind, step) } -> std::convertible_to<typename Domain::Value>;
};

template <class Domain, class Kind>
concept Pulls = requires(Domain& domain, const Kind& kind, const BackwardStep& step, typename Domain::Adjoint above) {
  { domain.pull(kind, step, above) } -> std::convertible_to<typename Domain::Adjoint>;
};

template <class Domain, class... Kinds>
concept PushesEach = (Pushes<Domain, Kinds> && ...);

template <class Domain, class... Kinds>
concept PullsEach = (Pulls<Domain, Kinds> && ...);

template <std::movable Result, class Visitor>
Result visit_operation(const Node& node, const Visitor& visitor) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) -> Result {
        if constexpr (std::same_as<Kind, Input>) {
          return {};  // The walks never ask.
        } else {
          return visitor(kind);
        }
      },
      node.operation);
}

}  // namespace detail

/// `push(kind, step)` gives a node's `Value` from those of its operands.
template <class Domain>
concept ForwardDomain = std::default_initializable<typename Domain::Value> &&
    detail::PushesEach<Domain, Affine, Rearrangement, Sum, Product, Maximum, Activate>;

/// `pull(kind, step, above)` takes a node's `Adjoint` back to one operand, and `add(total, share)` joins the shares of
/// a node that is read twice.
template <class Domain>
concept BackwardDomain = std::default_initializable<typename Domain::Adjoint> &&
    detail::PullsEach<Domain, Affine, Rearrangement, Sum, Product, Maximum, Activate> &&
    requires(Domain& domain, typename Domain::Adjoint& adjoint) {
  domain.add(adjoint, std::move(adjoint));
};

enum class Keep { all, output };

/// The values by node. With `Keep::output`, each is emptied after its last use.
template <ForwardDomain Domain>
[[nodiscard]] std::vector<typename Domain::Value> sweep_forward(const Graph& graph, Domain& domain,
                                                                typename Domain::Value input, Keep keep = Keep::all) {
  using Value = typename Domain::Value;
  std::vector<Value> values;
  values.reserve(graph.nodes().size());
  values.push_back(std::move(input));
  for (NodeId id = 1; id < graph.nodes().size(); ++id) {
    const ForwardStep<Value> step{graph, id, graph[id], values};
    values.push_back(
        detail::visit_operation<Value>(step.node, [&](const auto& kind) { return domain.push(kind, step); }));
    for (const NodeId operand : step.node.operands) {
      if (keep == Keep::output && graph.last_reader(operand) == id) values[operand] = Value();
    }
  }
  return values;
}

/// Takes `seed`, an adjoint of node `from`, back to the input. Each node is visited once its adjoint is complete.
template <BackwardDomain Domain>
typename Domain::Adjoint sweep_backward(const Graph& graph, Domain& domain, NodeId from,
                                        typename Domain::Adjoint seed) {
  using Adjoint = typename Domain::Adjoint;
  std::vector<std::optional<Adjoint>> adjoints(from + 1);
  adjoints[from] = std::move(seed);
  for (NodeId id = from; id > 0; --id) {
    const std::optional<Adjoint> above = std::exchange(adjoints[id], std::nullopt);
    for (std::size_t operand = 0; above && operand < graph[id].operands.size(); ++operand) {
      const BackwardStep step{graph, id, graph[id], operand};
      auto share = detail::visit_operation<Adjoint>(step.node,
                                                    [&](const auto& kind) { return domain.pull(kind, step, *above); });
      if (std::optional<Adjoint>& total = adjoints[step.target()]) {
        domain.add(*total, std::move(share));
      } else {
        total = std::move(share);
      }
    }
  }
  // Every node has an operand, so the walk arrives.
  return std::move(adjoints[0]).value_or(Adjoint());
}

}  // namespace squasher
