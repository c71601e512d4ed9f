#include "prover/numeric/search.hpp"

#include <memory>

#include "prover/domains/growth.hpp"
#include "prover/numeric/enclosures.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::prover {
namespace {

constexpr int max_bits = 4096;

bool is_counterexample(const Goal& goal, const Point& point) {
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (!contains(goal.region.variables[i], point[i])) return false;
  }
  const auto holds = [&](const Positivity& positivity) {
    const Formula exact = at_point(positivity.value, point);
    for (int bits = 128; bits <= max_bits; bits *= 4) {
      const std::optional<Interval> value = value_at(exact, point, bits);
      if (!value || positivity.is_missed_by(*value)) return false;
      if (positivity.is_met_by(*value)) return true;
    }
    return false;
  };
  return holds(goal.claim.negated()) && std::ranges::all_of(goal.region.conditions, holds);
}

std::optional<Point> counterexample_in(const Goal& goal, const Box& part) {
  for (const auto& [choice, margin] : {std::pair{Choice::simple, 10}, {Choice::centre, 60}, {Choice::centre, 240}}) {
    Point point = point_in(part, goal.region.variables, choice, margin);
    if (is_counterexample(goal, point)) return point;
  }
  return {};
}

/// Tries points ever nearer to each end, where a covering would need many cuts to get.
std::optional<Point> counterexample_at_ends(const Goal& goal, const CompiledGoal& compiled, Budget& budget) {
  const std::vector<Variable>& variables = goal.region.variables;
  const Box whole = enclosure_of(variables);
  const Point centre = point_in(whole, variables, Choice::centre);
  for (int margin = 8; margin <= 512; margin *= 2) {
    for (std::size_t k = 0; k < 2 * variables.size() && !budget.is_over(); ++k) {
      const std::size_t axis = k / 2;
      const int inward = k % 2 == 0 ? 1 : -1;
      const Interval end = inward > 0 ? whole[axis].lower() : whole[axis].upper();
      if (compiled.occurrences[axis] == 0 || (end.is_finite() && variables[axis].is_integer)) continue;
      Box place = whole;
      place[axis] = end.is_finite() ? end + ldexp(Interval(inward), -margin) : ldexp(Interval(-inward), margin);
      Point point = centre;
      point[axis] = point_in(place, variables, Choice::centre)[axis];
      budget.spend(5000 + 200 * compiled.arithmetic + 10'000 * compiled.functions);
      const std::optional<Interval> value = value_at(goal.claim.value, point, 192);
      if (value && goal.claim.is_missed_by(*value) && is_counterexample(goal, point)) return point;
    }
  }
  return {};
}

class GoalExaminer {
 public:
  GoalExaminer(const Goal& goal, const SearchOptions& options)
      : goal_(goal),
        compiled_(goal),
        tests_(options.limits.records ? Tests::for_coq
               : options.thorough     ? Tests::with_taylor
                                      : Tests::first_order),
        fast_(thread_count(options.limits.threads)) {}

  Report operator()(Part& part, unsigned worker) {
    Report report{.work = 1000.0 + 200 * static_cast<double>(part.sides.size())};
    Centre centre = fast(worker).examine(part, report);
    if (!report.holds && is_beyond_doubles(part) && centre == Centre::fine) centre = Centre::needs_precision;
    if (!report.holds && centre != Centre::fails && tests_ != Tests::for_coq)
      report.holds = holds_by_growth(part, report);
    for (int bits = 128; !report.holds && centre == Centre::needs_precision && bits <= bits_for(part); bits *= 2) {
      try {
        centre = PartTester<Interval>(compiled_, tests_, Interval(0, Bits{bits})).examine(part, report);
      } catch (const std::domain_error&) {
        break;
      }
    }
    if (!report.holds && centre == Centre::fails) {
      report.work += 20'000 + 10'000 * compiled_.functions;
      report.counterexample = counterexample_in(goal_, part.sides);
    }
    return report;
  }

  [[nodiscard]] const CompiledGoal& compiled() const { return compiled_; }

  /// A compass search for low values, from the centre of a part.
  std::optional<Point> descend(const Box& part, const Box& whole, Budget& budget) {
    constexpr int max_sweeps = 60;
    Report report;
    std::vector<FastInterval> x;
    std::vector<double> steps;
    for (std::size_t i = 0; i < part.size(); ++i) {
      const FastInterval side(part[i]);
      x.push_back(side.midpoint());
      steps.push_back(side.is_finite() ? side.upper_double() - x[i].upper_double() : std::abs(x[i].upper_double()) + 1);
    }
    double least = fast(0).approx_value(x, report);
    for (int sweep = 0; sweep < max_sweeps && least >= 0; ++sweep) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        const FastInterval old = x[i];
        double moved = std::clamp(old.lower_double() + steps[i], whole[i].lower_double(), whole[i].upper_double());
        if (goal_.region.variables[i].is_integer) moved = std::round(moved);
        if (!std::isfinite(moved) || moved == old.lower_double()) {
          steps[i] /= -2;
          continue;
        }
        x[i] = {moved, moved};
        const double value = fast(0).approx_value(x, report);
        steps[i] *= value < least ? 2 : -0.5;
        if (value >= least) x[i] = old;
        least = std::min(least, value);
      }
    }
    budget.spend(report.work);
    if (least >= 0) return {};
    Box found;
    for (const FastInterval& side : x) found.emplace_back(side.lower_double());
    return counterexample_in(goal_, found);
  }

 private:
  PartTester<FastInterval>& fast(unsigned worker) {
    if (!fast_[worker]) fast_[worker] = std::make_unique<PartTester<FastInterval>>(compiled_, tests_, FastInterval());
    return *fast_[worker];
  }

  [[nodiscard]] bool is_beyond_doubles(const Part& part) const {
    for (std::size_t i = 0; i < part.sides.size(); ++i) {
      const Interval& side = part.sides[i];
      if (compiled_.occurrences[i] == 0 || side.is_point()) continue;
      const std::int64_t size = (side.is_finite() ? side : side.midpoint()).binary_exponent();
      if (side.relative_accuracy_bits() > 44 || size > 1000 || (size < -1000 && side.is_finite())) return true;
    }
    return false;
  }

  /// A wide part gains more from a cut than from more bits.
  [[nodiscard]] int bits_for(const Part& part) const {
    int bits = 128;
    bool is_point = true;
    for (std::size_t i = 0; i < part.sides.size(); ++i) {
      if (compiled_.occurrences[i] == 0 || part.sides[i].is_point()) continue;
      is_point = false;
      bits = std::max(bits, 128 + 4 * part.cuts[i] + 2 * std::min(part.sides[i].relative_accuracy_bits(), max_bits));
    }
    return is_point ? max_bits : std::min(bits, max_bits);
  }

  /// For a side that spans many scales of x, of -x or, next to an open end at 0, of 1 / x.
  bool holds_by_growth(const Part& part, Report& report) const {
    const int least_scales = compiled_.functions > 0 ? 4 : 24;
    for (std::size_t axis = 0; axis < part.sides.size(); ++axis) {
      const int sign = part.sides[axis].upper_double() <= 0 ? -1 : 1;
      const Interval size = (sign * part.sides[axis]).with_precision(Bits{128});
      if (compiled_.occurrences[axis] < 2 || size.lower_double() < 0 || size.is_zero()) continue;
      const bool inverted = size.contains_zero();
      const Variable& variable = goal_.region.variables[axis];
      const End& end = sign > 0 ? variable.low : variable.high;
      const bool open_at_zero = end.open && end.value && end.value->number() != nullptr && *end.value->number() == 0;
      if (inverted ? !open_at_zero || !size.is_finite()
                   : size.binary_exponent() - size.lower().binary_exponent() < least_scales)
        continue;
      report.work += 6000 * (compiled_.arithmetic + compiled_.functions);
      try {
        const Growth n = inverted ? Growth::variable(1 / size.upper(), Interval::infinity())
                                  : Growth::variable(size.lower(), size.upper());
        std::vector<Growth> x;
        for (const Interval& side : part.sides) x.push_back(n.constant(side));
        x[axis] = inverted ? 1 / n : n;
        if (sign < 0) x[axis] = -x[axis];
        const Growth claim = evaluate(compiled_.claim, x, n);
        if (!claim.range().may_be_undefined() && (claim.sign() > 0 || goal_.claim.is_met_by(claim.range())))
          return true;
      } catch (const std::domain_error&) {
        continue;
      }
    }
    return false;
  }

  const Goal& goal_;
  CompiledGoal compiled_;
  Tests tests_;
  std::vector<std::unique_ptr<PartTester<FastInterval>>> fast_;
};

}  // namespace

CompiledGoal::CompiledGoal(const Goal& source)
    : goal(source), claim(source.claim.value), occurrences(claim.occurrences(source.region.variables.size())) {
  const auto count = [&](const Tape& tape) {
    for (const Tape::Step& step : tape.steps()) {
      const Operation operation = step.function.operation;
      const bool cheap = operation <= Operation::divide || operation == Operation::negate ||
                         operation == Operation::abs ||
                         (operation == Operation::power && step.function.denominator == 1);
      (cheap ? arithmetic : functions) += operation >= Operation::erf && operation <= Operation::lgamma ? 8 : 1;
      if (operation == Operation::polygamma) functions += 20;
    }
  };
  count(claim);
  for (const Positivity& condition : goal.region.conditions) {
    count(conditions.emplace_back(condition.value));
    const std::vector<int> used = conditions.back().occurrences(occurrences.size());
    for (std::size_t i = 0; i < used.size(); ++i) occurrences[i] = used[i] > 0 ? 2 : occurrences[i];
  }
}

std::optional<Interval> value_at(const Formula& formula, const Point& point, int extra_bits) {
  std::int64_t length = 0;
  for (const Rational& x : point) length = std::max({length, x.numerator().bit_length(), x.denominator().bit_length()});
  const Bits bits{extra_bits + std::min<std::int64_t>(2 * length, max_bits)};
  Box box;
  for (const Rational& x : point) box.emplace_back(x, bits);
  try {
    Interval value = formula.enclose(box, bits);
    if (value.is_defined_everywhere()) return value;
    return {};
  } catch (const std::domain_error&) {
    return {};
  }
}

Point simplified(const Goal& goal, Point counterexample) {
  constexpr int short_bits = 8;
  for (Rational& x : counterexample) {
    const Rational found = x;
    const std::int64_t length = found.numerator().bit_length() + found.denominator().bit_length();
    for (std::int64_t bits = 0; length > short_bits && bits < length; bits += 1 + bits / 2) {
      const Rational reach = ldexp(abs(found), -bits);
      const Rational simple = simplest_between(found - reach, found + reach);
      if (simple == found) break;
      x = simple;
      if (is_counterexample(goal, counterexample)) break;
      x = found;
    }
  }
  return counterexample;
}

Covering search(const Goal& goal, const SearchOptions& options, Budget& budget) {
  GoalExaminer examiner(goal, options);
  Covering covering = cover(goal.region.variables, std::ref(examiner), options.limits, budget);
  if (covering.verdict != Verdict::undecided || !options.thorough) return covering;
  constexpr std::size_t starts = 3;
  const Box whole = enclosure_of(goal.region.variables);
  for (std::size_t k = 0; k < covering.open.size(); k += 1 + covering.open.size() / starts) {
    if (std::optional<Point> point = examiner.descend(covering.open[k], whole, budget)) {
      return {Verdict::refuted, *std::move(point), covering.parts};
    }
  }
  if (std::optional<Point> point =
          options.tries_ends ? counterexample_at_ends(goal, examiner.compiled(), budget) : std::nullopt) {
    return {Verdict::refuted, *std::move(point), covering.parts};
  }
  return covering;
}

}  // namespace squasher::prover
