#include "prover/numeric/covering.hpp"

#include <cmath>

#include "search/branch_and_bound.hpp"

namespace squasher::prover {
namespace {

/// No side is cut more often, or at a point with a larger binary exponent.
constexpr int max_cuts = 1200;
constexpr std::int64_t max_exponent = 8192;
constexpr std::size_t sample_size = 12;

Interval power_of_two(std::int64_t exponent) { return ldexp(Interval(1), exponent); }

bool is_moderate(const Interval& x) { return x.is_zero() || std::abs(x.binary_exponent()) <= 8 * max_exponent; }

/// The best score. If one is not known, the sides take turns.
std::optional<std::size_t> choose_axis(const Part& part, const std::vector<double>& scores) {
  const auto can_cut = [&](std::size_t i) {
    return scores[i] != 0 && part.cuts[i] < max_cuts && !part.sides[i].is_point();
  };
  bool known = true;
  for (std::size_t i = 0; i < scores.size(); ++i) known = known && (!can_cut(i) || std::isfinite(scores[i]));
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (can_cut(i) && (!best || (known ? scores[i] > scores[*best] : part.cuts[i] < part.cuts[*best]))) best = i;
  }
  return best;
}

struct Finding {
  Report report;
  std::string path;
  /// Of a part that cannot be cut.
  std::optional<Box> stuck = {};
};

Outcome<Part, Finding> halve(Part& part, Report report, const std::vector<Variable>& variables, bool records) {
  Outcome<Part, Finding> outcome{.work = report.work, .finding = Finding{std::move(report), part.path}};
  Report& found = outcome.finding->report;
  if (found.holds || found.counterexample) return outcome;
  while ((found.axis = choose_axis(part, found.scores))) {
    found.cut = cut_of(part.sides[*found.axis]);
    const std::int64_t size = found.cut->is_zero() ? 0 : found.cut->binary_exponent();
    if (std::abs(size) <= max_exponent || part.cuts[*found.axis] < 4) break;
    part.cuts[*found.axis] = max_cuts;
  }
  if (!found.axis || !is_moderate(*found.cut)) {
    outcome.finding->stuck = part.sides;
    outcome.pieces.push_back({.part = std::move(part), .is_final = true});
    return outcome;
  }
  const std::size_t axis = *found.axis;
  Interval below = *found.cut;
  Interval above = below;
  if (variables[axis].is_integer) {
    const Integer whole = floor(below).value();
    const bool at_top = at_least(Interval(whole), part.sides[axis].upper()) == Verdict::proved;
    below = Interval(at_top ? whole - 1 : whole);
    above = Interval(at_top ? whole : whole + 1);
  }
  ++part.cuts[axis];
  Part upper = part;
  upper.sides[axis] = hull(above, part.sides[axis].upper());
  part.sides[axis] = hull(part.sides[axis].lower(), below);
  if (records) part.path += '0', upper.path += '1';
  const std::size_t bytes = part.sides.size() * (sizeof(Interval) + sizeof(int));
  outcome.pieces.push_back({.part = std::move(part), .bytes = bytes});
  outcome.pieces.push_back({.part = std::move(upper), .bytes = bytes});
  return outcome;
}

Rational rational_near(const Interval& x) {
  if (is_moderate(x)) return x.lower_rational();
  return x.binary_exponent() < 0 ? Rational() : ldexp(Rational(x.lower_double() > 0 ? 1 : -1), max_exponent);
}

/// The nearest rational that may stand for an end: above it for side 1, and below it for -1.
Rational inner_end(const End& end, int side, int margin) {
  const Formula& value = end.value.value();
  if (!end.open && value.number() != nullptr) return *value.number();
  const Rational near = rational_near(value.enclose({}, Bits{margin + 16}).lower());
  const Rational step = side * ldexp(near.sign() == 0 ? Rational(1) : abs(near), -margin);
  return simplest_between(near + std::min(step, 2 * step), near + std::max(step, 2 * step));
}

}  // namespace

Interval cut_of(const Interval& side) {
  if (side.upper_double() <= 0 && !side.is_zero()) return -cut_of(-side);
  if (side.lower_double() < 0 || side.is_zero()) return {};
  const Interval low = side.lower();
  const std::int64_t least = low.binary_exponent();
  const std::int64_t most = side.binary_exponent();
  if (!side.is_finite()) return power_of_two(least <= 0 ? 0 : least <= 5 ? least : 2 * std::min(least, max_exponent));
  if (low.is_zero() && most > 10) return Interval(1);
  if (low.is_zero() && most < -8) return power_of_two(2 * std::max(most, -8 * max_exponent));
  if (!low.is_zero() && most - least > 6) return power_of_two((least + most) / 2);
  if (side.is_point()) return side;
  const std::int64_t unit = side.width().binary_exponent() - 4;
  return ldexp(Interval(floor(ldexp(side.midpoint(), -unit)).value()), unit);
}

Point point_in(const Box& part, const std::vector<Variable>& variables, Choice choice, int margin) {
  Point point;
  for (std::size_t i = 0; i < part.size(); ++i) {
    const Interval& side = part[i];
    const Variable& variable = variables[i];
    Rational x = rational_near(side.is_finite() ? side.midpoint() : cut_of(side));
    if (choice == Choice::simple && side.is_finite()) {
      x = simplest_between(rational_near(side.lower()), rational_near(side.upper()));
      if (side.is_point() && !x.is_integer()) {
        x = simplest_between(x - ldexp(abs(x), -40), x + ldexp(abs(x), -40));
      }
    }
    if (variable.is_integer) x = floor(x);
    if (!contains(variable, x)) {
      if (variable.low.value) x = std::max(x, inner_end(variable.low, 1, margin));
      if (variable.high.value) x = std::min(x, inner_end(variable.high, -1, margin));
    }
    point.push_back(std::move(x));
  }
  return point;
}

Covering cover(const std::vector<Variable>& variables, const Examiner& examine, const CoverLimits& limits,
               Budget& budget) {
  Part whole{enclosure_of(variables), {}};
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const bool thin = whole.sides[i].relative_accuracy_bits() > 200;
    whole.cuts.push_back(thin && is_fixed(variables[i]) ? max_cuts : 0);
  }
  // All bounds are equal, so it goes breadth first, and a point of contact cannot hide a counterexample elsewhere.
  BranchAndBound<Part, Finding> search(1, {.threads = limits.threads});
  search.add({.part = std::move(whole)});

  Covering covering;
  double work = 0;
  const auto record = [&](Finding& finding) {
    Report& report = finding.report;
    if (covering.parts++ == 0) covering.first_axis = report.axis;
    work += report.work;
    if (finding.stuck && covering.open.size() < sample_size) covering.open.push_back(*std::move(finding.stuck));
    if (report.counterexample) {
      covering.verdict = Verdict::refuted;
      covering.counterexample = *report.counterexample;
      return false;
    }
    if (limits.records) covering.reports[finding.path] = std::move(report);
    return work < limits.work && covering.parts < limits.parts;
  };
  // The rest of the last round is not recorded, and may have held the counterexample that ended a part.
  const SearchEnd end =
      search.run({.examine =
                      [&](Piece<Part>& piece, Turn turn) {
                        return halve(piece.part, examine(piece.part, turn.worker), variables, limits.records);
                      },
                  .record = record,
                  .status = [&] { return std::to_string(covering.parts) + " parts examined"; }},
                 budget);
  covering.is_exhausted = end == SearchEnd::settled;
  if (covering.verdict == Verdict::refuted) return covering;
  if (search.is_empty() && covering.parts == search.examined()) covering.verdict = Verdict::proved;

  std::size_t count = 0;
  search.for_each_open([&](const Piece<Part>&) { ++count; });
  std::size_t index = 0;
  search.for_each_open([&](const Piece<Part>& piece) {
    if (index++ % (1 + count / sample_size) == 0) covering.open.push_back(piece.part.sides);
  });
  return covering;
}

}  // namespace squasher::prover
