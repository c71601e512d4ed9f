#include "squasher/prover/box.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "prover/numeric/covering.hpp"
#include "squasher/prover/prove.hpp"

namespace squasher {
namespace {

using prover::Point;

std::vector<Variable> variables_of(const std::vector<Range>& box) {
  const auto end = [](const std::optional<Rational>& x) { return x ? End{Formula(*x)} : End{}; };
  std::vector<Variable> variables;
  for (const Range& side : box) {
    const std::string number = std::to_string(variables.size() + 1);
    if (side.is_empty()) throw InputError("side " + number + " of the box has its ends in the wrong order");
    variables.push_back({"x" + number, end(side.low), end(side.high)});
  }
  return variables;
}

/// The centres of parts never reach the boundary, where a strict inequality may fail alone.
std::vector<Point> corners(const std::vector<Range>& box, const Point& centre) {
  constexpr std::size_t most = 64;
  std::vector<Point> points(1);
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    const std::size_t count = points.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (points.size() < most) {
        points.push_back(points[i]);
        points.back().push_back(box[axis].high.value_or(centre[axis]));
      }
      points[i].push_back(box[axis].low.value_or(centre[axis]));
    }
  }
  return points;
}

/// An undefined side neither proves nor refutes.
Verdict decide_on(const BoxInequality& inequality, prover::Box x, Bits bits) {
  for (Interval& side : x) side = side.with_precision(bits);
  try {
    const Comparison sides = inequality(x);
    const auto defined = [bits](const Side& side) { return side.to_interval(bits).is_defined_everywhere(); };
    return defined(sides.left) && defined(sides.right) ? sides.verdict(bits) : Verdict::undecided;
  } catch (const std::domain_error&) {
    return Verdict::undecided;
  }
}

bool fails_at(const BoxInequality& inequality, const Point& point, Bits bits) {
  prover::Box x;
  x.reserve(point.size());
  for (const Rational& value : point) x.emplace_back(value, bits);
  return decide_on(inequality, std::move(x), bits) == Verdict::refuted;
}

}  // namespace

BoxDecision decide_on_box(const BoxInequality& inequality, const std::vector<Range>& box, const BoxOptions& options) {
  const std::vector<Variable> variables = variables_of(box);
  const auto centre = [&](const prover::Box& part) {
    return prover::point_in(part, variables, prover::Choice::centre);
  };
  const prover::Box whole = prover::enclosure_of(variables);
  for (const Point& corner : corners(box, centre(whole))) {
    if (fails_at(inequality, corner, options.bits)) return {Verdict::refuted, corner, 1};
  }
  const auto examine = [&](prover::Part& part, unsigned /*worker*/) {
    int finest = 0;
    for (const Interval& side : part.sides) {
      if (const int known = side.relative_accuracy_bits(); known < 250) finest = std::max(finest, known);
    }
    const Bits bits{options.bits.value + finest};
    prover::Report report{.holds = decide_on(inequality, part.sides, bits) == Verdict::proved};
    if (report.holds) return report;
    if (Point middle = centre(part.sides); fails_at(inequality, middle, bits))
      report.counterexample = std::move(middle);
    report.scores.assign(box.size(), std::numeric_limits<double>::infinity());
    return report;
  };
  Budget budget;
  const prover::Covering covering = prover::cover(variables, examine, {.parts = options.max_parts}, budget);
  if (covering.verdict != Verdict::undecided) return {covering.verdict, covering.counterexample, covering.parts};
  return {Verdict::undecided, centre(covering.open.empty() ? whole : covering.open.front()), covering.parts};
}

BoxDecision decide_on_box(const Relation& inequality, const std::vector<Range>& box, const BoxOptions& options) {
  const double effort = static_cast<double>(options.max_parts) / static_cast<double>(BoxOptions().max_parts);
  Answer answer = prove({.variables = variables_of(box), .conclusion = Predicate::of(inequality)}, {.effort = effort});
  return {answer.verdict, std::move(answer.point), answer.parts};
}

}  // namespace squasher
