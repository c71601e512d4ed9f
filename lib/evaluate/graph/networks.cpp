#include "evaluate/graph/networks.hpp"

#include <utility>

#include "evaluate/backend.hpp"
#include "networks/lowering.hpp"

namespace squasher::detail {
namespace {

Graph lowered(const Problem& problem) {
  const auto model_of = [&]<class T>(std::span<const T> weights) {
    if constexpr (std::same_as<T, double>) {
      return Model{Network(problem.shape, convert_all<Exact>(weights)), problem.scaling};
    } else {
      return Model{Network(problem.shape, std::vector(weights.begin(), weights.end())), problem.scaling};
    }
  };
  return graph_of(std::visit(model_of, problem.weights), problem.image);
}

/// The CNN paper's section 1.3, with the ridge term of (8) on all outer weights.
Enclosures with_several_last_channels(const Problem& problem, const EncloseOptions& options) {
  const Graph graph = lowered(problem);
  Enclosures result = enclose(GraphProblem{graph, problem.inputs, problem.labels}, options);
  if (!result.risk) return result;
  if (options.gradient) {
    const std::vector<Interval> in_graph = std::exchange(result.gradient, {});
    for (const std::size_t place : places_in_graph(problem.shape, graph)) result.gradient.push_back(in_graph[place]);
  }
  const Interval ridge = interval_at(problem.ridge, 0, result.bits);
  for (std::size_t i = problem.shape.inner_count(); i < problem.shape.weight_count(); ++i) {
    const Interval weight = interval_at(problem.weights, i, result.bits);
    *result.risk += ridge * square(weight);
    if (options.gradient) result.gradient[i] += 2 * ridge * weight;
  }
  return result;
}

}  // namespace

bool needs_graph(const Problem& problem, const EncloseOptions& options) {
  return options.jacobian || options.loss != Loss::squared || problem.shape.outer_per_subnet() > 1;
}

Enclosures enclose_through_graph(const Problem& problem, const EncloseOptions& options) {
  // A multilayer network's weights are in the order of its graph's.
  if (problem.shape.kind() == NetworkKind::multilayer) {
    return enclose(GraphProblem{lowered(problem), problem.inputs, problem.labels}, options);
  }
  if (options.loss != Loss::squared) {
    throw InputError("the papers' networks give neither logits nor probabilities, and so have no cross-entropy");
  }
  if (problem.shape.outer_per_subnet() > 1) return with_several_last_channels(problem, options);
  Enclosures result = enclose(problem, {options.accuracy, options.gradient, options.threads});
  Enclosures slopes = enclose(GraphProblem{lowered(problem), problem.inputs, {}},
                              {.accuracy = options.accuracy, .threads = options.threads, .jacobian = true});
  result.jacobian = std::move(slopes.jacobian);
  result.bits = std::max(result.bits, slopes.bits);
  return result;
}

}  // namespace squasher::detail
