#include "squasher/prover/trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace squasher {
namespace {

constexpr double no_ratio = -std::numeric_limits<double>::infinity();

/// Thrown to leave a check. It is no std::exception, so that a check's own handlers let it pass.
struct HypothesisFailed {};

/// Of two points of the same sign.
double log2_ratio(const Interval& left, const Interval& right) {
  const bool positive = (greater(left, 0) && greater(right, 0)) == Verdict::proved;
  const bool negative = (less(left, 0) && less(right, 0)) == Verdict::proved;
  if (!(positive || negative) || !left.is_finite() || !right.is_finite()) return no_ratio;
  const Interval ratio = positive ? left / right : right / left;
  const double nearest = ratio.approx_double();
  return std::isnormal(nearest) ? std::log2(nearest) : ratio.approx_log2();
}

Finding finding_of(std::string_view name, const Comparison& sides, Bits bits, bool throughout) {
  const Interval left = sides.left.to_interval(bits);
  const Interval right = sides.right.to_interval(bits);
  const double ratio = throughout ? log2_ratio(left.upper(), right.lower()) : log2_ratio(left.lower(), right.upper());
  return {std::string(name), sides.verdict(bits), left, right, ratio, sides.strict};
}

Side scaled(const Side& side, const Rational& factor, Bits bits) {
  if (const std::optional<Exact>& exact = side.exact()) return exact->to_rational() * factor;
  return side.to_interval(bits) * Interval(factor, bits);
}

std::pair<int, double> badness(const Finding& finding) {
  const int rank = finding.verdict == Verdict::refuted ? 2 : finding.verdict == Verdict::undecided ? 1 : 0;
  return {rank, finding.log2_ratio};
}

}  // namespace

Mutant Mutant::drop(const std::string& hypothesis) { return {"without " + hypothesis, hypothesis}; }

Mutant Mutant::tighten(const std::string& conclusion, const Rational& factor) {
  return {conclusion + " with its larger side times " + factor.to_string(), {}, conclusion, factor};
}

Verdict Outcome::verdict() const {
  if (failed_hypothesis || conclusions.empty()) return Verdict::undecided;
  Verdict all = Verdict::proved;
  for (const Finding& conclusion : conclusions) all = all && conclusion.verdict;
  return all;
}

Trial::Trial(const Case& given, Bits bits, const Mutant* mutant) : given_(given), mutant_(mutant) {
  outcome_.bits = bits;
}

Outcome Trial::run(const std::function<void(Trial&)>& check, const Case& given, Bits bits, const Mutant* mutant) {
  Trial trial(given, bits, mutant);
  try {
    check(trial);
  } catch (const HypothesisFailed&) {
    trial.outcome_.conclusions.clear();
  } catch (const std::domain_error& error) {
    trial.outcome_.conclusions.clear();  // A hypothesis further down was not reached, so these refute nothing.
    trial.conclude(std::string("the formulas are defined (") + error.what() + ")", Verdict::undecided);
  }
  return std::move(trial.outcome_);
}

std::vector<Interval> Trial::reals(std::string_view name) const {
  std::vector<Interval> values;
  for (const Exact& value : given_.list(name)) values.push_back(value.to_interval(bits()));
  return values;
}

bool Trial::mutated(std::string_view description) const {
  if (mutant_ == nullptr || !mutant_->dropped_hypothesis.empty() || !mutant_->tightened_conclusion.empty()) {
    return false;
  }
  return description.empty() || description == mutant_->description;
}

void Trial::assume(std::string_view name, const Comparison& hypothesis) {
  if (hypothesis.verdict(bits()) != Verdict::proved) assume(finding_of(name, hypothesis, bits(), false));
}

void Trial::assume(std::string_view name, Verdict hypothesis) {
  if (hypothesis != Verdict::proved) assume({std::string(name), hypothesis, {}, {}, no_ratio});
}

void Trial::assume(Finding finding) {
  if (mutant_ != nullptr && !finding.name.empty() && finding.name == mutant_->dropped_hypothesis) return;
  outcome_.failed_hypothesis = std::move(finding);
  throw HypothesisFailed{};
}

void Trial::conclude(std::string_view name, const Comparison& conclusion) { conclude(name, conclusion, false); }

void Trial::conclude_throughout(std::string_view name, const Comparison& conclusion) {
  conclude(name, conclusion, true);
}

void Trial::conclude(std::string_view name, Verdict conclusion) {
  record({std::string(name), conclusion, {}, {}, no_ratio});
}

void Trial::conclude(std::string_view name, const Comparison& conclusion, bool throughout) {
  Comparison sides = conclusion;
  if (mutant_ != nullptr && name == mutant_->tightened_conclusion) {
    sides.right = scaled(sides.right, mutant_->factor, bits());
  }
  record(finding_of(name, sides, bits(), throughout));
}

void Trial::record(Finding finding) {
  std::vector<Finding>& all = outcome_.conclusions;
  const auto old = std::find_if(all.begin(), all.end(), [&](const Finding& f) { return f.name == finding.name; });
  if (old == all.end()) {
    all.push_back(std::move(finding));
  } else if (badness(finding) > badness(*old)) {
    *old = std::move(finding);
  }
}

void Trial::note(std::string_view name, std::string text) {
  outcome_.notes.push_back({std::string(name), std::move(text)});
}

}  // namespace squasher
