// `enclose` on a graph: evaluates, then computes again whatever fell short, in a better arithmetic.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "evaluate/escalation.hpp"
#include "evaluate/graph/passes.hpp"
#include "networks/lowering.hpp"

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

class Refinement {
 public:
  Refinement(const GraphProblem& problem, const EncloseOptions& options, std::size_t samples)
      : problem_(problem),
        options_(options),
        passes_{problem, options.threads},
        samples_(all_indices(samples)),
        estimate_(estimate({weights_of(problem.graph), problem.inputs, problem.labels}, options.accuracy)),
        escalation_(options.accuracy, estimate_.useful_bits, false),
        work_per_sample_(multiply_adds(problem.graph)) {}

  Enclosures run() {
    Arithmetic used = use(estimate_.base);
    Enclosures result = size_of(problem_.labels) == 0 ? passes_.values(used, samples_) : with_risk(used);
    refine_samples(result.outputs, used, work_per_sample_, /*may_tie=*/false,
                   [&](Arithmetic next, const Indices& samples) { return passes_.values(next, samples).outputs; });
    if (options_.jacobian) {
      result.jacobian = passes_.jacobians(estimate_.base, samples_);
      refine_samples(result.jacobian, estimate_.base, work_per_sample_ * static_cast<double>(problem_.graph.outputs()),
                     has_maximum_,
                     [&](Arithmetic next, const Indices& samples) { return passes_.jacobians(next, samples); });
    }
    result.bits = bits_;
    return result;
  }

 private:
  /// The risk and its gradient depend on all samples, so all go up together.
  Enclosures with_risk(Arithmetic& used) {
    const SampleLoss loss(problem_, options_.loss, samples_.size());
    for (std::vector<Interval> earlier;;) {
      Enclosures result = passes_.values(use(used), samples_, &loss, options_.gradient);
      const Arithmetic next = join(after({&*result.risk, 1}, used), after(result.gradient, used, earlier));
      if (next == used || !escalation_.affords(next, work_per_sample_ * static_cast<double>(samples_.size()))) {
        return result;
      }
      used = next;
      if (has_maximum_) earlier = std::move(result.gradient);
    }
  }

  /// `values` came from `first`, and `compute(arithmetic, samples)` gives those of some samples anew.
  template <std::invocable<Arithmetic, Indices> Compute>
  void refine_samples(std::vector<Interval>& values, Arithmetic first, double work, bool may_tie,
                      const Compute& compute) {
    const std::size_t width = values.size() / samples_.size();
    std::map<Arithmetic, Indices> waiting;
    const auto judge = [&](const Indices& samples, Arithmetic used, std::span<const Interval> earlier) {
      for (std::size_t i = 0; i < samples.size(); ++i) {
        const Arithmetic next = after(std::span(values).subspan(samples[i] * width, width), used,
                                      earlier.empty() ? earlier : earlier.subspan(i * width, width));
        if (next != used) waiting[next].push_back(samples[i]);
      }
    };
    for (judge(samples_, first, {}); !waiting.empty();) {
      auto entry = waiting.extract(waiting.begin());
      Indices& samples = entry.mapped();
      while (!samples.empty() && !escalation_.affords(entry.key(), work * static_cast<double>(samples.size()))) {
        samples.pop_back();
      }
      if (samples.empty()) continue;
      std::vector<Interval> others = compute(use(entry.key()), samples);
      for (std::size_t i = 0; i < others.size(); ++i)
        std::swap(values[samples[i / width] * width + i % width], others[i]);
      if (!may_tie) others.clear();
      judge(samples, entry.key(), others);
    }
  }

  /// Equal pixels tie in a maximum, and a derivative then holds both slopes at any precision. So one that more bits
  /// did not narrow, compared with its `earlier` enclosure, asks for no more.
  [[nodiscard]] Arithmetic after(std::span<const Interval> values, Arithmetic used,
                                 std::span<const Interval> earlier = {}) const {
    Arithmetic next = used;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Arithmetic wanted = join(next, escalation_.after(values[i], used));
      if (wanted == next) continue;
      const bool has_stalled = !earlier.empty() && values[i].is_finite() &&
                               values[i].precision() > earlier[i].precision() &&
                               greater(2 * values[i].width(), earlier[i].width()) == Verdict::proved;
      if (!has_stalled) next = wanted;
    }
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
  bool has_maximum_ = std::ranges::any_of(
      problem_.graph.nodes(), [](const Node& node) { return std::holds_alternative<Maximum>(node.operation); });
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
  if (size_of(weights_of(graph)) != graph.weight_count()) {
    throw InputError("the graph's weights are not set");
  }
  if (options.gradient && size_of(problem.labels) == 0) throw InputError("the gradient of the risk needs labels");
  if (options.jacobian && numbers > max_jacobian_entries / graph.outputs()) {
    throw InputError("the Jacobians would have more than 2^26 entries; take fewer samples at a time");
  }
  // The tile kernel is faster on what it can do.
  const std::size_t labels = size_of(problem.labels);
  const bool is_plain = !options.jacobian && options.loss == Loss::squared &&
                        (labels == 0 || labels == numbers / graph.inputs() * graph.outputs());
  if (const std::optional<Shape> shape = is_plain ? dense_shape(graph) : std::nullopt) {
    const double no_ridge = 0;
    return enclose(Problem{*shape, weights_of(graph), std::span(&no_ridge, 1), problem.inputs, problem.labels, {}, {}},
                   options);
  }
  Enclosures result = Refinement(problem, options, numbers / graph.inputs()).run();
  round_to_fixed_precision(result, options.accuracy);
  return result;
}

}  // namespace squasher::detail
