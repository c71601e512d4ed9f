#include <fmt/core.h>

#include "embedded/check/question.hpp"
#include "regions/relaxed_graph.hpp"
#include "scalars/float_environment.hpp"

namespace squasher {
namespace embedded {
namespace {

using namespace regions;

/// Drops the goals that intervals rule out. Unlike a linear bound, they can show that an output stays at a limit
/// which it reaches, as a ReLU does at 0.
void drop_plain_goals(Question& question) {
  const NodeBounds bounds = RelaxedGraph(question.rounded, question.box, {.work = 0}).bounds();
  std::vector<Interval> inputs;
  std::vector<Interval> outputs;
  for (const Bounds side : bounds.front()) inputs.push_back(interval_of(side));
  for (const Bounds side : bounds.back()) outputs.push_back(interval_of(side));
  std::vector<bool> fails;
  fails.reserve(question.unsafe.inequalities.size());
  for (const LinearInequality& inequality : question.unsafe.inequalities) {
    fails.push_back(is_met(inequality, value_of(inequality, inputs, outputs, Bits{128})) == Verdict::refuted);
  }
  std::erase_if(question.all_goals, [&](std::uint32_t goal) {
    return std::ranges::any_of(question.unsafe.conjunctions[goal], [&](std::uint32_t place) { return fails[place]; });
  });
}

/// Splitting the inputs also takes over where splitting neurons cannot go on.
CheckResult split(const Question& question, Budget& budget) {
  constexpr std::ptrdiff_t most_inputs_to_split = 15;
  const auto is_free = [](const Range& side) { return !side.is_point(); };
  if (std::ranges::count_if(question.unsafe.box, is_free) > most_inputs_to_split) {
    std::optional<CheckResult> result = split_neurons(question, budget);
    if (result && (result->verdict != Verdict::undecided || result->ran_out)) return std::move(*result);
  }
  return split_inputs(question, budget);
}

}  // namespace

CheckResult decide(const RoundedGraph& rounded, const Property& property, unsigned threads, bool seeks_counterexamples,
                   Budget& budget, const Program* program) {
  const StandardFloatEnvironment environment;
  std::vector<Question> questions;
  questions.reserve(property.unsafe.size());
  for (const UnsafeSet& set : property.unsafe) {
    questions.emplace_back(rounded, set, threads, seeks_counterexamples).program = program;
  }

  // A hard set must not hide a plain counterexample in a later one.
  std::optional<Counterexample> fragile;
  for (Question& question : questions) {
    if (budget.is_over()) break;
    drop_plain_goals(question);
    if (question.all_goals.empty() || !seeks_counterexamples) continue;
    Question::Attack attack = question.attack(question.box, question.all_goals, 0, budget);
    budget.spend(attack.work);
    if (attack.counterexample && attack.counterexample->fails_in_float32)
      return {Verdict::refuted, attack.counterexample};
    if (!fragile) fragile = std::move(attack.counterexample);
  }

  CheckResult total{Verdict::proved};
  for (const Question& question : questions) {
    if (question.all_goals.empty()) continue;
    CheckResult result = split(question, budget);
    total.parts += result.parts;
    if (result.counterexample)
      return {.verdict = Verdict::refuted, .counterexample = result.counterexample, .parts = total.parts};
    total.verdict = total.verdict && result.verdict;
    total.share_left += result.share_left / static_cast<double>(questions.size());
    total.ran_out = total.ran_out || result.ran_out;
  }
  return fragile ? CheckResult{.verdict = Verdict::refuted, .counterexample = fragile, .parts = total.parts} : total;
}

}  // namespace embedded

CheckResult check(const Model& model, const Property& property, const CheckOptions& options) {
  const StandardFloatEnvironment environment;
  if (!(options.seconds >= 0)) throw InputError("the seconds must not be negative");
  Budget budget(Budget::unlimited, options.seconds, options.watch);
  const Graph graph = graph_of(model, options.image);
  if (property.inputs != graph.inputs() || property.outputs != graph.outputs()) {
    throw InputError(fmt::format("the property has {} inputs and {} outputs, but the model has {} and {}",
                                 property.inputs, property.outputs, graph.inputs(), graph.outputs()));
  }
  const regions::RoundedGraph rounded(graph);
  return embedded::decide(rounded, property, options.threads, options.seeks_counterexamples, budget);
}

}  // namespace squasher
