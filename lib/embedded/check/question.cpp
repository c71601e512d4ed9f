#include "embedded/check/question.hpp"

#include <fmt/core.h>

#include <numeric>

#include "regions/exact_box.hpp"
#include "squasher/evaluate/points.hpp"

namespace squasher::embedded {
namespace {

using namespace regions;

constexpr std::size_t samples_per_attack = 64;
constexpr std::size_t climbs_per_attack = 8;
constexpr int steps_per_climb = 12;

std::vector<Row::Term> rounded_terms(const std::vector<LinearInequality::Term>& terms, std::size_t count) {
  std::vector<Row::Term> rounded;
  for (const auto& [index, weight] : terms) {
    if (index >= count) throw InputError("the property names an input or an output that the model does not have");
    rounded.push_back({static_cast<std::uint32_t>(index), weight.to_double()});
  }
  return rounded;
}

/// The number of the side nearest to x; a float32 if one is wanted and the side has one.
Exact inside(double x, const Range& side, Bounds outer, bool as_float) {
  const auto holds = [&](double y) {
    return outer.contains(y) && ((outer.lower < y && y < outer.upper) || side.contains(Rational(y)));
  };
  if (as_float && std::abs(x) <= std::numeric_limits<float>::max()) {
    const auto nearest = static_cast<float>(x);
    for (const float y : {nearest, std::nextafter(nearest, HUGE_VALF), std::nextafter(nearest, -HUGE_VALF)}) {
      if (holds(y)) return Exact(double{y});
    }
  }
  return holds(x) ? Exact(x) : Exact(x <= outer.lower ? *side.low : *side.high);
}

Verdict is_unsafe(const UnsafeSet& unsafe, std::span<const Interval> inputs, std::span<const Interval> outputs,
                  Bits bits) {
  std::vector<Verdict> met;
  met.reserve(unsafe.inequalities.size());
  for (const LinearInequality& inequality : unsafe.inequalities) {
    met.push_back(is_met(inequality, value_of(inequality, inputs, outputs, bits)));
  }
  Verdict any = Verdict::refuted;
  for (const std::vector<std::uint32_t>& conjunction : unsafe.conjunctions) {
    Verdict all = Verdict::proved;
    for (const std::uint32_t place : conjunction) all = all && met[place];
    any = any || all;
  }
  return any;
}

bool fails_in_float32(const Question& question, const std::vector<Exact>& point) {
  std::vector<float> inputs;
  inputs.reserve(point.size());
  for (const Exact& x : point) inputs.push_back(static_cast<float>(x.to_double()));
  const std::vector<float> weights(question.rounded.weights.begin(), question.rounded.weights.end());
  std::vector<Interval> outputs;
  for (const float y : graph_outputs(question.rounded.graph, weights, inputs)) {
    if (!std::isfinite(y)) return false;
    outputs.emplace_back(double{y});
  }
  return is_unsafe(question.unsafe, convert_all<Interval>(point), outputs, Bits{128}) == Verdict::proved;
}

}  // namespace

Interval value_of(const LinearInequality& inequality, std::span<const Interval> inputs,
                  std::span<const Interval> outputs, Bits bits) {
  Interval sum(inequality.constant, bits);
  for (const auto& [index, weight] : inequality.inputs) sum += Interval(weight, bits) * inputs[index];
  for (const auto& [index, weight] : inequality.outputs) sum += Interval(weight, bits) * outputs[index];
  return sum;
}

Question::Question(const RoundedGraph& graph, const UnsafeSet& set, unsigned thread_limit, bool seeking)
    : rounded(graph),
      unsafe(set),
      all_goals(set.conjunctions.size()),
      threads(thread_limit),
      seeks_counterexamples(seeking) {
  check_box(unsafe.box, rounded.graph.inputs());
  box = box_around(unsafe.box);
  for (std::size_t j = 0; j < box.size(); ++j) {
    if (box[j].magnitude() > 1e300) throw InputError(fmt::format("range {} of the box reaches beyond 1e300", j + 1));
  }
  for (const LinearInequality& inequality : unsafe.inequalities) {
    goals.rows.push_back({rounded_terms(inequality.outputs, rounded.graph.outputs()),
                          rounded_terms(inequality.inputs, rounded.graph.inputs()), inequality.constant.to_double()});
  }
  const auto always = static_cast<std::uint32_t>(goals.rows.size());
  goals.rows.push_back({.constant = 1});
  for (RowList rows : unsafe.conjunctions) {
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    if (!rows.empty() && rows.back() >= always) throw InputError("a conjunction names an inequality that is not there");
    goals.goals.push_back(rows.empty() ? RowList{always} : std::move(rows));
  }
  std::iota(all_goals.begin(), all_goals.end(), 0);
}

std::optional<Counterexample> Question::confirm(std::vector<Exact> point) const {
  if (program != nullptr) return replay(*this, convert_all<double>(point));
  constexpr Bits many_bits{512};
  const std::vector<Interval> inputs = convert_all<Interval>(point, many_bits);
  std::vector<Interval> outputs = convert_all<Interval>(enclose_outputs(rounded, convert_all<Ball>(point)));
  Verdict verdict = is_unsafe(unsafe, inputs, outputs, many_bits);
  if (verdict == Verdict::undecided) {
    outputs = graph_outputs(rounded.graph, rounded.graph.weights_as<Interval>(many_bits), inputs, many_bits);
    verdict = is_unsafe(unsafe, inputs, outputs, many_bits);
    outputs = convert_all<Interval>(outputs, Bits{128});
  }
  if (verdict != Verdict::proved) return {};
  const bool also_in_float32 = fails_in_float32(*this, point);
  return Counterexample{std::move(point), std::move(outputs), also_in_float32};
}

// Climbing first gains a margin, so that the point also fails in other people's arithmetic.
std::optional<Counterexample> Question::confirm(const Peak& peak, const Budget& budget) const {
  Peak higher = peak;
  Climber(rounded, goals, box, budget).climb({&higher, 1}, steps_per_climb, 0.01);
  std::optional<Counterexample> found;
  for (const bool as_float : {true, false}) {
    std::vector<Exact> point;
    point.reserve(box.size());
    for (std::size_t j = 0; j < box.size(); ++j)
      point.push_back(inside(higher.point[j], unsafe.box[j], box[j], as_float));
    std::optional<Counterexample> confirmed = confirm(std::move(point));
    if (confirmed && confirmed->fails_in_float32) return confirmed;
    if (!found) found = std::move(confirmed);
  }
  return found;
}

double Question::attack_work() const {
  return (samples_per_attack + 2 * steps_per_climb * (climbs_per_attack + 8)) * rounded.work.back();
}

Question::Attack Question::attack(const Box& part, std::span<const std::uint32_t> open, std::uint64_t seed,
                                  const Budget& budget) const {
  RandomStream random(3, seed);
  Climber climber(rounded, goals, part, budget);
  const std::size_t rounds = (climbs_per_attack + open.size() - 1) / open.size();
  // Where a network is level, climbing gets nowhere. So every other attack only samples.
  const bool climbs = seed % 2 == 0;
  const auto samples = climbs ? samples_per_attack : static_cast<std::size_t>(attack_work() / rounded.work.back());
  std::vector<Peak> peaks;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (Peak& peak : climber.sample(open, samples / rounds, random)) peaks.push_back(std::move(peak));
  }
  const auto highest_first = [&] { std::ranges::stable_sort(peaks, std::greater(), &Peak::value); };
  highest_first();
  peaks.resize(std::min(peaks.size(), climbs_per_attack));
  if (climbs && peaks.front().value < 0) climber.climb(peaks, steps_per_climb, part.size() > 16 ? 0.5 : 0.1);
  highest_first();
  return {peaks.front().value >= 0 ? confirm(peaks.front(), budget) : std::nullopt, climber.work()};
}

}  // namespace squasher::embedded
