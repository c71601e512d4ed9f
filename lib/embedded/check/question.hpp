#pragma once

// What an engine of `check` is given, and what all engines share.

#include "regions/climb.hpp"
#include "squasher/embedded/check.hpp"
#include "squasher/embedded/program.hpp"

namespace squasher::embedded {

/// Is one unsafe set empty? It is if every goal is below 0 on all of `box`.
struct Question {
  /// A set that does not fit the graph is an InputError.
  Question(const regions::RoundedGraph& graph, const UnsafeSet& set, unsigned thread_limit, bool seeking);

  /// A counterexample at the peak or uphill from it, if rigorous evaluation bears that out. Any thread may call it.
  [[nodiscard]] std::optional<Counterexample> confirm(const regions::Peak& peak, const Budget& budget) const;
  /// The same for exactly this point of the box.
  [[nodiscard]] std::optional<Counterexample> confirm(std::vector<Exact> point) const;

  struct Attack {
    std::optional<Counterexample> counterexample;
    double work = 0;
  };
  /// Samples `part` of the box and climbs the goals `open`, for about `attack_work()` multiply-adds.
  [[nodiscard]] Attack attack(const regions::Box& part, std::span<const std::uint32_t> open, std::uint64_t seed,
                              const Budget& budget) const;
  [[nodiscard]] double attack_work() const;

  const regions::RoundedGraph& rounded;
  const UnsafeSet& unsafe;
  /// The set's inequalities and conjunctions, in their order.
  regions::Goals goals;
  /// Those that are not yet ruled out. Arrays by goal need the size of `goals.goals`.
  std::vector<std::uint32_t> all_goals;
  /// Around the exact box.
  regions::Box box;
  unsigned threads;
  bool seeks_counterexamples;
  /// If set, the question is about its integers, which the graph encloses. The box's ends are then integers too.
  const Program* program = nullptr;
};

/// The left side of an inequality.
[[nodiscard]] Interval value_of(const LinearInequality& inequality, std::span<const Interval> inputs,
                                std::span<const Interval> outputs, Bits bits);
[[nodiscard]] inline Verdict is_met(const LinearInequality& inequality, const Interval& value) {
  return inequality.is_strict ? greater(value, 0) : at_least(value, 0);
}

/// Decides one goal on a part of the box where doubles are too coarse, with a few hundred parts at most.
[[nodiscard]] CheckResult decide_precisely(const Question& question, const regions::Box& part, std::uint32_t goal,
                                           const Budget& budget);

/// Runs the question's program on the integers nearest to a point of the box.
[[nodiscard]] std::optional<Counterexample> replay(const Question& question, std::span<const double> point);
/// Narrows a part to its integers. If they are few, it runs the question's program on them all.
[[nodiscard]] CheckResult decide_on_grid(const Question& question, regions::Box& part);

/// The engine for few inputs.
[[nodiscard]] CheckResult split_inputs(const Question& question, Budget& budget);

/// The engine for many inputs. Empty if goals are left and the graph has no shrunk network on the box.
[[nodiscard]] std::optional<CheckResult> split_neurons(const Question& question, Budget& budget);

/// Chooses among the engines.
[[nodiscard]] CheckResult decide(const regions::RoundedGraph& rounded, const Property& property, unsigned threads,
                                 bool seeks_counterexamples, Budget& budget, const Program* program = nullptr);

}  // namespace squasher::embedded
