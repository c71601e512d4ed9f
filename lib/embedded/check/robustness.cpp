#include <fmt/core.h>

#include <numeric>

#include "embedded/check/question.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher {
namespace {

/// What a single output is compared with.
Rational threshold_of(const Graph& graph) {
  const auto* last = std::get_if<Activate>(&graph[graph.output_node()].operation);
  return last != nullptr && last->rule->kernel == Activation::sigmoid ? Rational(1, 2) : Rational(0);
}

std::size_t class_of(const regions::RoundedGraph& rounded, const Samples<Exact>& samples, std::size_t sample) {
  const Graph& graph = rounded.graph;
  const std::size_t classes = std::max<std::size_t>(graph.outputs(), 2);
  const std::size_t labels = samples.labels.size() / (samples.inputs.size() / graph.inputs());
  if (labels == 1) {
    const Exact& label = samples.labels[sample];
    for (std::size_t k = 0; k < classes; ++k) {
      if (label == Exact(k)) return k;
    }
    throw InputError(fmt::format("sample {} has the label {}; a class is a whole number from 0 to {}", sample + 1,
                                 label.to_string(), classes - 1));
  }
  const std::vector<double> scores =
      labels > 1 ? convert_all<double>(std::span(samples.labels).subspan(sample * labels, labels))
                 : graph_outputs(
                       graph, rounded.weights,
                       convert_all<double>(std::span(samples.inputs).subspan(sample * graph.inputs(), graph.inputs())));
  if (scores.size() == 1) return scores[0] > threshold_of(graph).to_double() ? 1 : 0;
  return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
}

Property keeps_class(const Graph& graph, std::size_t kept, InputBox box) {
  UnsafeSet unsafe{std::move(box), {}, {}};
  if (graph.outputs() == 1) {
    const int sign = kept == 0 ? 1 : -1;
    unsafe.inequalities.push_back({.outputs = {{0, sign}}, .constant = -sign * threshold_of(graph)});
  }
  for (std::size_t other = 0; other < graph.outputs() && graph.outputs() > 1; ++other) {
    if (other != kept) unsafe.inequalities.push_back({.outputs = {{other, 1}, {kept, -1}}});
  }
  for (std::uint32_t place = 0; place < unsafe.inequalities.size(); ++place) unsafe.conjunctions.push_back({place});
  return {graph.inputs(), graph.outputs(), {std::move(unsafe)}};
}

InputBox box_of(std::span<const Exact> point, std::size_t sample, const Rational& radius, const InputBox& limits) {
  InputBox box;
  for (std::size_t j = 0; j < point.size(); ++j) {
    const Rational x = point[j].to_rational();
    Range& side = box.emplace_back(Range{x - radius, x + radius});
    if (limits.empty()) continue;
    if (!limits[j].contains(x))
      throw InputError(fmt::format("input {} of sample {} lies outside the box", j + 1, sample + 1));
    side = {std::max(*side.low, *limits[j].low), std::min(*side.high, *limits[j].high)};
  }
  return box;
}

}  // namespace

std::vector<Robustness> check_robustness(const Model& model, const Samples<Exact>& samples, const Rational& radius,
                                         const InputBox& limits, const CheckOptions& options) {
  const StandardFloatEnvironment environment;
  Budget budget(Budget::unlimited, options.seconds, options.watch);
  const Graph graph = graph_of(model, samples.image.pixels() > 0 ? samples.image : options.image);
  const std::size_t count = samples.inputs.size() / graph.inputs();
  const std::size_t labels = samples.labels.size();
  if (count == 0 || samples.inputs.size() % graph.inputs() != 0 ||
      (labels != 0 && labels != count && labels != count * graph.outputs())) {
    throw InputError("the samples do not fit the model");
  }
  if (radius.sign() < 0 || !(options.seconds >= 0)) throw InputError("the radius and the seconds must not be negative");
  if (!limits.empty()) check_box(limits, graph.inputs());
  const regions::RoundedGraph rounded(graph);
  const auto box = [&](std::size_t sample) {
    return box_of(std::span(samples.inputs).subspan(sample * graph.inputs(), graph.inputs()), sample, radius, limits);
  };
  std::vector<Robustness> results(count);
  for (std::size_t sample = 0; sample < count; ++sample) {
    results[sample] = {class_of(rounded, samples, sample), {.share_left = 1, .ran_out = true}};
  }

  // So that a hard sample does not take the others' time, all get a little work first, and those left ever more.
  std::vector<std::size_t> open(count);
  std::iota(open.begin(), open.end(), 0);
  const std::size_t batch = 16 * thread_count(options.threads);
  for (double work = 4000 * rounded.work.back(); !open.empty() && !budget.is_over(); work *= 8) {
    for (std::size_t first = 0; first < open.size() && !budget.is_over(); first += batch) {
      parallel_for(std::min(batch, open.size() - first), options.threads, [&](std::size_t task, unsigned /*worker*/) {
        if (budget.is_cut_short()) return;
        Robustness& own = results[open[first + task]];
        Budget share = budget.with_work(work);
        own.result = embedded::decide(rounded, keeps_class(graph, own.kept_class, box(open[first + task])),
                                      open.size() == 1 ? options.threads : 1, options.seeks_counterexamples, share);
      });
      budget.report([&] {
        const auto left = std::ranges::count_if(results, [](const Robustness& own) { return own.result.ran_out; });
        return fmt::format("{} of {} samples left", left, count);
      });
    }
    std::erase_if(open, [&](std::size_t sample) { return !results[sample].result.ran_out; });
  }
  return results;
}

}  // namespace squasher
