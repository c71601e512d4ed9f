#include "prover/symbolic/prover.hpp"

#include <algorithm>
#include <cmath>

#include "prover/formula/calculus.hpp"
#include "prover/numeric/search.hpp"
#include "prover/symbolic/normal_form.hpp"

namespace squasher::prover {
namespace {

// The work of the first round, in nanoseconds or so.
constexpr double work_for_enclosures = 1e6;
constexpr double work_for_rules = 1.5e7;
constexpr double work_for_a_subgoal = 1.5e5;
constexpr double work_per_term = 1500;
constexpr double work_per_call = 4000;

constexpr double max_terms_per_formula = 20'000;
constexpr int side_allowance = 2;
constexpr int max_nesting = 60;
/// Coq takes some hundredths of a second for each.
constexpr std::size_t max_parts_for_coq = 300;

/// A linear claim is least at a corner.
bool holds_exactly(const Goal& goal) {
  const std::optional<LinearForm> form = linear_form(goal.claim.value);
  if (!form) return false;
  Rational least = form->constant;
  bool is_reached = true;
  for (std::size_t i = 0; i < form->coefficients.size(); ++i) {
    const Rational& c = form->coefficients[i];
    if (c == 0) continue;
    const End& end = c > 0 ? goal.region.variables[i].low : goal.region.variables[i].high;
    if (!end.value || end.value->number() == nullptr) return false;
    least += c * *end.value->number();
    is_reached = is_reached && !end.open;
  }
  return least > 0 || (least == 0 && !(goal.claim.strict && is_reached));
}

/// The simplest point of the whole box near a part.
std::optional<Point> simple_point_near(const Box& part, const std::vector<Variable>& variables) {
  constexpr std::int64_t max_digits = 48;
  Box wider;
  std::vector<Variable> closed = variables;
  for (std::size_t i = 0; i < part.size(); ++i) {
    const Interval& side = part[i];
    wider.push_back(side.is_finite() ? side + side.width() * Interval(-1.0, 1.0, Bits{}) : side);
    closed[i].low.open = closed[i].high.open = false;
  }
  Point point = point_in(wider, closed, Choice::simple);
  const auto is_short = [](const Rational& x) {
    return x.numerator().bit_length() + x.denominator().bit_length() <= max_digits;
  };
  return std::ranges::all_of(point, is_short) ? std::optional(point) : std::nullopt;
}

}  // namespace

void Prover::start_round(int round) {
  round_ = round;
  normals_.clear();
  work_limit_ = Budget::unlimited;
}

Prover::Key Prover::key_of(const Positivity& claim, const Region& region) {
  budget_.spend(work_per_call);
  Key key{region.variables.size()};
  const auto add = [&](const std::optional<Formula>& formula, bool flag) {
    key.push_back(2 * (formula ? formulas_.add(*formula) + 1 : 0) + (flag ? 1 : 0));
  };
  add(claim.value, claim.strict);
  for (const Variable& variable : region.variables) {
    add(variable.low.value, variable.low.open);
    add(variable.high.value, variable.high.open);
    add({}, variable.is_integer);
  }
  for (const Positivity& condition : region.conditions) add(condition.value, condition.strict);
  return key;
}

Knowledge& Prover::examine(const Goal& goal, const CoverLimits& limits, bool thorough) {
  Knowledge& known = goals_[key_of(goal.claim, goal.region)];
  if (known.proof || known.counterexample || known.round == round_) return known;
  known.round = round_;
  known.failed_with = -1;
  known.contacts.reset();
  if (holds_exactly(goal)) {
    known.proof = std::make_shared<Step>(Step{Rule::exact, goal});
    return known;
  }
  if (known.covering.is_exhausted) return known;
  SearchOptions options{limits, thorough, round_ == 1};
  options.limits.records = for_coq();
  if (for_coq()) options.limits.parts = max_parts_for_coq;
  known.covering = search(goal, options, budget_);
  parts_ += known.covering.parts;
  if (known.covering.verdict == Verdict::refuted) known.counterexample = known.covering.counterexample;
  if (known.covering.verdict == Verdict::proved) {
    known.proof = std::make_shared<Step>(
        Step{.rule = Rule::enclosures, .goal = goal, .parts = known.covering.parts, .reports = known.covering.reports});
  }
  known.covering.reports.clear();
  return known;
}

Knowledge& Prover::examine(const Goal& goal) {
  return examine(goal, {.work = work_for_a_subgoal * std::pow(2, round_)}, round_ > 1);
}

const Knowledge& Prover::settle(const Goal& goal) {
  Knowledge& known =
      examine(goal, {.work = work_for_enclosures * (for_coq() ? 100 : std::pow(4, round_)), .threads = threads_}, true);
  work_limit_ = budget_.work_spent() + work_for_rules * std::pow(3, round_);
  const int most = 4 + 2 * round_;
  for (int allowance = 0; allowance <= most && !known.proof && !known.counterexample && !is_out_of_work();
       ++allowance) {
    prove(goal, allowance);
  }
  known.is_hopeless = known.covering.is_exhausted && round_ >= 3 && !is_out_of_work();
  work_limit_ = Budget::unlimited;
  return known;
}

Proof Prover::prove(const Goal& goal, int allowance, const Normal* normal) {
  if (is_out_of_work()) return {};
  Knowledge& known = examine(goal);
  if (known.proof || known.counterexample) return known.proof;
  if (allowance <= known.failed_with || known.is_in_progress || nesting_ == max_nesting) return {};
  known.is_in_progress = true;

  ++nesting_;
  try {
    known.proof = argue(goal, allowance, normal);
  } catch (const NoNormalForm&) {
    known.proof = {};
  } catch (const InputError&) {
    known.proof = {};  // A number or a formula grew past its limit.
  }
  --nesting_;
  known.is_in_progress = false;
  known.failed_with = allowance;
  return known.proof;
}

Proof Prover::show(const Positivity& claim, const Region& region) { return prove({claim, region}, side_allowance); }

Proof Prover::argue(const Goal& goal, int allowance, const Normal* form) {
  const auto is_in_region = [&](const Point& point) {
    for (std::size_t i = 0; i < point.size(); ++i) {
      if (!contains(goal.region.variables[i], point[i])) return false;
    }
    return std::ranges::all_of(goal.region.conditions, [&](const Positivity& condition) {
      const Formula value = at_point(condition.value, point);
      return normal(value, {}) != nullptr && decide({value, condition.strict}) == Verdict::proved;
    });
  };
  for (const Point& point : goal.claim.strict ? contacts(goal) : std::vector<Point>()) {
    if (!is_in_region(point)) continue;
    examine(goal).counterexample = point;
    return {};
  }
  if (form == nullptr && (form = normal(goal.claim.value, goal.region)) != nullptr &&
      formulas_.add(form->formula) != formulas_.add(goal.claim.value)) {
    const Goal rewritten{{form->formula, goal.claim.strict}, goal.region};
    const Proof premise = prove(rewritten, allowance, form);
    if (premise)
      return std::make_shared<Step>(
          Step{.rule = Rule::rewrite, .goal = goal, .premises = {premise}, .facts = form->facts});
    // The two claims are equal at each point.
    examine(goal).counterexample = examine(rewritten).counterexample;
    return {};
  }
  return apply_rules(*this, goal, form, allowance);
}

const Normal* Prover::normal(const Formula& formula, const Region& region) {
  const Key key = key_of({formula}, region);
  if (const auto found = normals_.find(key); found != normals_.end()) return found->second ? &*found->second : nullptr;
  std::vector<Proof> facts;
  const SignOracle oracle = [&](const Positivity& claim) {
    const Proof proof = show(claim, region);
    if (proof && std::ranges::find(facts, proof) == facts.end()) facts.push_back(proof);
    atoms_.term_limit = atoms_.terms_made + (is_out_of_work() ? 0 : max_terms_per_formula);
    return proof != nullptr;
  };
  std::optional<Normal> result;
  try {
    atoms_.term_limit = atoms_.terms_made + max_terms_per_formula;
    Sum sum = normal_form(formula, region.variables, atoms_, oracle);
    const Formula text = atoms_.formula_of(sum);
    result = {std::move(sum), text, std::move(facts)};
  } catch (const NoNormalForm&) {
    result.reset();
  }
  budget_.spend(work_per_term * std::exchange(atoms_.terms_made, 0));
  atoms_.term_limit = max_terms_per_formula;
  if (!result && is_out_of_work()) return nullptr;
  const std::optional<Normal>& stored = normals_.try_emplace(key, std::move(result)).first->second;
  return stored ? &*stored : nullptr;
}

Verdict Prover::decide(const Positivity& constant) {
  const Goal goal{constant, {}};
  if (prove(goal, 0)) return Verdict::proved;
  return examine(goal).counterexample ? Verdict::refuted : Verdict::undecided;
}

const std::vector<Point>& Prover::contacts(const Goal& goal) {
  Knowledge& known = examine(goal);
  if (known.contacts) return *known.contacts;
  std::vector<Point> tried;
  std::vector<Point> found;
  for (const Box& part : known.covering.open) {
    const std::optional<Point> point = simple_point_near(part, goal.region.variables);
    if (!point || std::ranges::find(tried, *point) != tried.end()) continue;
    tried.push_back(*point);
    budget_.spend(10 * work_per_call);
    const std::optional<Interval> value = value_at(goal.claim.value, *point, 64);
    if (value && !value->contains_zero()) continue;
    const Normal* exact = normal(at_point(goal.claim.value, *point), {});
    if (exact != nullptr && exact->sum.empty()) found.push_back(*point);
  }
  return known.contacts.emplace(std::move(found));
}

}  // namespace squasher::prover
