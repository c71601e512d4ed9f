#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/prover/case.hpp"
#include "squasher/prover/comparison.hpp"

namespace squasher {

/// A false variant of a claim. That the claim's own check refutes it shows that the check can fail.
struct Mutant {
  std::string description;
  std::string dropped_hypothesis = {};
  std::string tightened_conclusion = {};
  Rational factor = 1;

  /// The hypothesis of this name is not asked for.
  [[nodiscard]] static Mutant drop(const std::string& hypothesis);
  /// The larger side of the conclusion of this name is multiplied by `factor`.
  [[nodiscard]] static Mutant tighten(const std::string& conclusion, const Rational& factor);
  /// Any other change, which the check makes itself when `Trial::mutated()`.
  [[nodiscard]] static Mutant change(const std::string& description) { return {description}; }
};

/// A hypothesis or a conclusion as it came out on one case.
struct Finding {
  std::string name;
  Verdict verdict = Verdict::undecided;
  /// Both are empty if the check gave a bare verdict.
  std::optional<Interval> left = {};
  std::optional<Interval> right = {};
  /// log2 of left / right (right / left if both are negative), roughly; -inf if there is no such ratio.
  double log2_ratio = 0;
  bool strict = false;
};

/// Something that a check wants shown with its verdict.
struct Note {
  std::string name;
  std::string text;
};

/// What one case gave.
struct Outcome {
  /// The first hypothesis that was not proved. If there is one, the case says nothing about the claim.
  std::optional<Finding> failed_hypothesis;
  /// One per name: of conclusions that share a name, the worst.
  std::vector<Finding> conclusions;
  std::vector<Note> notes;
  Bits bits;

  /// That of all conclusions together; `undecided` if a hypothesis failed or nothing was concluded.
  [[nodiscard]] Verdict verdict() const;
};

/// A claim's view of one case at one precision. A check reads the values, states the hypotheses and then the
/// conclusions. While anything is undecided it is run again at a higher precision.
class Trial {
 public:
  /// Runs `check` once. The runner does this for you. A std::domain_error leaves the case undecided.
  [[nodiscard]] static Outcome run(const std::function<void(Trial&)>& check, const Case& given, Bits bits,
                                   const Mutant* mutant = nullptr);

  [[nodiscard]] const Case& given() const { return given_; }
  [[nodiscard]] Bits bits() const { return outcome_.bits; }
  /// Values of the case, enclosed at this trial's precision.
  [[nodiscard]] Interval real(std::string_view name) const { return given_.number(name).to_interval(bits()); }
  [[nodiscard]] std::vector<Interval> reals(std::string_view name) const;

  /// Whether a `Mutant::change` is being tried: any, or the one with this description.
  [[nodiscard]] bool mutated(std::string_view description = {}) const;

  /// States a hypothesis. Unless it is proved the check ends here, so the lines below may rely on it.
  void assume(std::string_view name, const Comparison& hypothesis);
  void assume(std::string_view name, Verdict hypothesis);

  /// States a conclusion about numbers. Its ratio is taken from the ends that are farthest apart, so it was reached.
  void conclude(std::string_view name, const Comparison& conclusion);
  void conclude(std::string_view name, Verdict conclusion);
  /// States one whose sides enclose all values over a region. Its ratio is taken from the ends that are closest.
  void conclude_throughout(std::string_view name, const Comparison& conclusion);

  void note(std::string_view name, std::string text);
  void note(std::string_view name, const Interval& value) { note(name, to_short_string(value)); }

 private:
  Trial(const Case& given, Bits bits, const Mutant* mutant);
  void conclude(std::string_view name, const Comparison& conclusion, bool throughout);
  void assume(Finding finding);
  void record(Finding finding);

  const Case& given_;
  const Mutant* mutant_;
  Outcome outcome_;
};

}  // namespace squasher
