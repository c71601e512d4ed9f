#include "prover/statement/plan.hpp"

#include <algorithm>
#include <stdexcept>

#include "prover/formula/tape.hpp"

namespace squasher::prover {
namespace {

void check_end(const Variable& variable, const End& end) {
  if (!end.value) return;
  try {
    const Interval x = end.value->enclose({}, Bits{256});
    if (x.is_finite() && x.is_defined_everywhere()) return;
  } catch (const std::domain_error&) {
    // The message below says it.
  }
  throw InputError("an end of the range of " + variable.name + " is not a finite number");
}

/// The nearest integer inside: above the end for side 1, and below it for -1.
End whole_end(const Variable& variable, const End& end, int side) {
  if (!end.value) return {};
  const Formula x = side * *end.value;
  std::optional<Integer> whole;
  if (x.number() != nullptr) {
    whole = end.open ? floor(*x.number()) + 1 : ceil(*x.number());
  } else if (const Interval near = x.enclose({}, Bits{1024}); floor(near) && ceil(near)) {
    whole = end.open ? *floor(near) + 1 : *ceil(near);
  }
  if (!whole) throw InputError("write the ends of the integer " + variable.name + " as plain numbers");
  return {Formula(side * *whole)};
}

Variable checked(Variable variable) {
  for (End* end : {&variable.low, &variable.high}) {
    check_end(variable, *end);
    if (variable.is_integer) *end = whole_end(variable, *end, end == &variable.low ? 1 : -1);
  }
  if (!variable.low.value || !variable.high.value) return variable;
  const Positivity room{is_fixed(variable) ? Formula() : *variable.high.value - *variable.low.value,
                        variable.low.open || variable.high.open};
  if (room.is_missed_by(room.value.enclose({}, Bits{256})))
    throw InputError("the range of " + variable.name + " is empty");
  return variable;
}

/// What a step asks of its operands: each entry is a list of alternatives.
std::vector<std::vector<Positivity>> needs_of(const Formula& step) {
  const Function f = step.node().function;
  const std::vector<Formula>& x = step.node().operands;
  const auto positive = [](const Formula& u) { return std::vector{Positivity{u, true}}; };
  const auto not_negative = [](const Formula& u) { return std::vector{Positivity{u, false}}; };
  const auto not_zero = [](const Formula& u) {
    return std::vector{Positivity{u, true}, Positivity{-u, true}, Positivity{square(u), true}};
  };
  switch (f.operation) {
    case Operation::enclosure:
      if (std::get<Interval>(step.node().constant).is_defined_everywhere()) return {};
      return {positive(Formula())};
    case Operation::divide:
      return {not_zero(x[1])};
    case Operation::power:
      if (f.denominator != 1) return {f.numerator > 0 ? not_negative(x[0]) : positive(x[0])};
      if (f.numerator < 0) return {not_zero(x[0])};
      return {};
    case Operation::general_power:
      return {not_negative(x[0]), std::vector{Positivity{x[1], false}, Positivity{x[0], true}}};
    case Operation::atan2:
      return {positive(square(x[0]) + square(x[1]))};
    case Operation::log:
    case Operation::lgamma:
    case Operation::polygamma:
      return {positive(x[0])};
    case Operation::log1p:
      return {positive(1 + x[0])};
    case Operation::tan:
      return {not_zero(cos(x[0]))};
    case Operation::asin:
    case Operation::acos:
      return {not_negative(1 - x[0]), not_negative(1 + x[0])};
    case Operation::atanh:
      return {positive(1 - x[0]), positive(1 + x[0])};
    case Operation::acosh:
      return {not_negative(x[0] - 1)};
    default:
      return {};
  }
}

/// Leaves out the steps that one enclosure over the box shows to be defined.
void add_obligations(const Predicate& predicate, const Region& region, std::vector<Obligation>& obligations) {
  Tape tape;
  for (const Relation& relation : relations_in(predicate)) {
    tape.add(relation.left);
    tape.add(relation.right);
  }
  if (tape.steps().empty()) return;
  const Bits bits{64};
  std::vector<Interval> box = enclosure_of(region.variables);
  for (Interval& side : box) side = side.with_precision(bits);
  std::vector<Interval> values;
  try {
    Evaluator<Interval> evaluator(tape, Interval(0, bits));
    evaluator(box);
    values = evaluator.values();
  } catch (const std::domain_error&) {
    values.clear();
  }
  for (std::size_t i = 0; i < tape.steps().size(); ++i) {
    if (!values.empty() && values[i].is_defined_everywhere()) continue;
    const Formula& step = tape.steps()[i].formula;
    for (std::vector<Positivity>& alternatives : needs_of(step))
      obligations.push_back({step, region, std::move(alternatives)});
  }
}

/// |u| <= r says that u <= r and -u <= r, which have no kink. So with max on the left and min on the right.
Predicate without_kinks(const Predicate& predicate, int depth = 0) {
  Predicate result{predicate.kind};
  for (const Predicate& part : predicate.parts) result.parts.push_back(without_kinks(part, depth));
  if (predicate.kind != Predicate::Kind::inequality) return result;
  constexpr int max_depth = 5;
  const auto& [left, right, strict] = predicate.inequality;
  const auto both = [&, strict = strict](const Formula& a, const Formula& b, const Formula& c, const Formula& d) {
    return without_kinks({Predicate::Kind::all, {Predicate::of({a, b, strict}), Predicate::of({c, d, strict})}},
                         depth + 1);
  };
  const std::vector<Formula>& x = left.node().operands;
  const std::vector<Formula>& y = right.node().operands;
  if (depth == max_depth) return predicate;
  if (left.node().function.operation == Operation::abs) return both(x[0], right, -x[0], right);
  if (left.node().function.operation == Operation::max) return both(x[0], right, x[1], right);
  if (right.node().function.operation == Operation::min) return both(left, y[0], left, y[1]);
  return predicate;
}

}  // namespace

std::vector<Relation> relations_in(const Predicate& predicate) {
  if (predicate.kind == Predicate::Kind::inequality) return {predicate.inequality};
  std::vector<Relation> relations;
  for (const Predicate& part : predicate.parts) {
    for (Relation& relation : relations_in(part)) relations.push_back(std::move(relation));
  }
  return relations;
}

Plan plan_for(const Statement& statement, bool as_reals) {
  Plan plan;
  for (const Variable& variable : statement.variables) {
    plan.variables.push_back(checked(variable));
    if (as_reals) plan.variables.back().is_integer = false;
  }
  for (const Relation& relation : relations_in({Predicate::Kind::all, {statement.condition, statement.conclusion}})) {
    if (std::max(relation.left.variable_count(), relation.right.variable_count()) > plan.variables.size()) {
      throw InputError("a formula has a variable without a range");
    }
  }
  const Region box{plan.variables};
  add_obligations(statement.condition, box, plan.obligations);
  const auto cases = without_kinks(statement.condition).cases();
  const auto failures = without_kinks(statement.conclusion).negated().cases();
  if (cases.size() * failures.size() > Predicate::max_cases)
    throw InputError("the statement falls into more than 4096 cases");
  for (const std::vector<Relation>& conditions : cases) {
    Region region = box;
    for (const Relation& condition : conditions) region = region.with(Positivity::of(condition));
    add_obligations(statement.conclusion, region, plan.obligations);
    // Where all but the last inequality of a failure hold, the last one must not.
    for (const std::vector<Relation>& failure : failures) {
      Goal& goal = plan.goals.emplace_back(
          Goal{Positivity::of(failure.empty() ? lt(Formula(), Formula()) : failure.back().negated()), region});
      for (std::size_t k = 0; k + 1 < failure.size(); ++k) goal.region = goal.region.with(Positivity::of(failure[k]));
    }
  }
  return plan;
}

}  // namespace squasher::prover
