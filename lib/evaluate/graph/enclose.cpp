// `enclose` on a graph: evaluates, then computes again whatever fell short, in a better arithmetic.

#include <fmt/core.h>

#include <map>

#include "evaluate/escalation.hpp"
#include "evaluate/graph/passes.hpp"

namespace squasher::detail {
namespace {

constexpr std::size_t max_jacobian_entries = std::size_t{1} << 26;

double multiply_adds(const Graph& graph) {
  double count = 0;
  for (const Node& node : graph.nodes()) {
    const auto* affine = std::get_if<Affine>(&node.operation);
    count += static_cast<double>(node.size) * static_cast<double>(affine != nullptr ? affine->terms() : 1);
  }
  return count;
}

Estimate estimate_for(const GraphProblem& problem, Accuracy accuracy) {
  const auto span_of = [](const auto& weights) { return NumberSpan(std::span(weights)); };
  return estimate({std::visit(span_of, problem.graph.weights()), problem.inputs, problem.labels}, accuracy);
}

class Refinement {
 public:
  Refinement(const GraphProblem& problem, const EncloseOptions& options, std::size_t samples)
      : problem_(problem),
        options_(options),
        passes_{problem, options.threads},
        samples_(all_indices(samples)),
        estimate_(estimate_for(problem, options.accuracy)),
        escalation_(options.accuracy, estimate_.useful_bits, false),
        work_per_sample_(multiply_adds(problem.graph)) {}

  Enclosures run() {
    Arithmetic used = use(estimate_.base);
    Enclosures result = size_of(problem_.labels) == 0 ? passes_.values(used, samples_) : with_risk(used);
    refine_samples(result.outputs, used, work_per_sample_,
                   [&](Arithmetic next, const Indices& samples) { return passes_.values(next, samples).outputs; });
    if (options_.jacobian) {
      result.jacobian = passes_.jacobians(estimate_.base, samples_);
      refine_samples(result.jacobian, estimate_.base, work_per_sample_ * static_cast<double>(problem_.graph.outputs()),
                     [&](Arithmetic next, const Indices& samples) { return passes_.jacobians(next, samples); });
    }
    result.bits = bits_;
    return result;
  }

 private:
  /// The risk and its gradient depend on all samples, so all go up together.
  Enclosures with_risk(Arithmetic& used) {
    const SampleLoss loss(problem_, options_.loss, samples_.size());
    for (;;) {
      Enclosures result = passes_.values(use(used), samples_, &loss, options_.gradient);
      const Arithmetic next = join(after({&*result.risk, 1}, used), after(result.gradient, used));
      if (next == used || !escalation_.affords(next, work_per_sample_ * static_cast<double>(samples_.size()))) {
        return result;
      }
      used = next;
    }
  }

  /// `values` came from `first`, and `compute(arithmetic, samples)` gives those of some samples anew.
  template <std::invocable<Arithmetic, Indices> Compute>
  void refine_samples(std::vector<Interval>& values, Arithmetic first, double work, const Compute& compute) {
    const std::size_t width = values.size() / samples_.size();
    std::map<Arithmetic, Indices> waiting;
    const auto judge = [&](const Indices& samples, Arithmetic used) {
      for (const std::size_t sample : samples) {
        const Arithmetic next = after(std::span(values).subspan(sample * width, width), used);
        if (next != used) waiting[next].push_back(sample);
      }
    };
    for (judge(samples_, first); !waiting.empty();) {
      auto entry = waiting.extract(waiting.begin());
      Indices& samples = entry.mapped();
      while (!samples.empty() && !escalation_.affords(entry.key(), work * static_cast<double>(samples.size()))) {
        samples.pop_back();
      }
      if (samples.empty()) continue;
      std::vector<Interval> better = compute(use(entry.key()), samples);
      for (std::size_t i = 0; i < better.size(); ++i)
        values[samples[i / width] * width + i % width] = std::move(better[i]);
      judge(samples, entry.key());
    }
  }

  [[nodiscard]] Arithmetic after(std::span<const Interval> values, Arithmetic used) const {
    Arithmetic next = used;
    for (const Interval& value : values) next = join(next, escalation_.after(value, used));
    return next;
  }

  Arithmetic use(Arithmetic arithmetic) {
    bits_ = std::max(bits_, Bits(arithmetic.bits));
    return arithmetic;
  }

  const GraphProblem& problem_;
  const EncloseOptions& options_;
  GraphPasses passes_;
  Indices samples_;
  Estimate estimate_;
  Escalation escalation_;
  double work_per_sample_;
  Bits bits_ = default_precision;
};

}  // namespace

Enclosures enclose(const GraphProblem& problem, const EncloseOptions& options) {
  const Graph& graph = problem.graph;
  const std::size_t numbers = size_of(problem.inputs);
  if (numbers == 0 || numbers % graph.inputs() != 0) {
    throw InputError(fmt::format("the network takes {} inputs per sample, and {} numbers are not one or more samples",
                                 graph.inputs(), numbers));
  }
  if (std::visit([](const auto& weights) { return weights.size(); }, graph.weights()) != graph.weight_count()) {
    throw InputError("the graph's weights are not set");
  }
  if (options.gradient && size_of(problem.labels) == 0) throw InputError("the gradient of the risk needs labels");
  if (options.jacobian && numbers > max_jacobian_entries / graph.outputs()) {
    throw InputError("the Jacobians would have more than 2^26 entries; take fewer samples at a time");
  }
  Enclosures result = Refinement(problem, options, numbers / graph.inputs()).run();
  round_to_fixed_precision(result, options.accuracy);
  return result;
}

}  // namespace squasher::detail
