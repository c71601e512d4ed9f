#include "prover/numeric/goal.hpp"

#include <algorithm>

#include "prover/formula/tape.hpp"

namespace squasher::prover {
namespace {

Interval enclosure_of(const Formula& end) {
  constexpr Bits bits{256};
  if (end.number() == nullptr) return end.enclose({}, bits);
  return end.number()->is_integer() ? Interval(end.number()->numerator()) : Interval(*end.number(), bits);
}

/// Whether x is proved to lie on the inner side of an end: above it for side 1, and below it for -1.
bool is_within(const End& end, int side, const Rational& x) {
  if (!end.value) return true;
  const Formula gap = side * (x - *end.value);
  return Positivity{gap, end.open}.is_met_by(enclosure_of(gap));
}

}  // namespace

Region Region::with(const Positivity& condition) const {
  Region result = *this;
  const LinearForm form = linear_form(condition.value).value_or(LinearForm());
  const auto is_used = [](const Rational& c) { return c.sign() != 0; };
  if (std::ranges::count_if(form.coefficients, is_used) == 1) {
    const auto coefficient = std::ranges::find_if(form.coefficients, is_used);
    const int side = coefficient->sign();
    Variable& variable = result.variables[coefficient - form.coefficients.begin()];
    Rational bound = -form.constant / *coefficient;
    bool open = condition.strict;
    if (variable.is_integer) bound = side * (std::exchange(open, false) ? floor(side * bound) + 1 : ceil(side * bound));
    End& near = side > 0 ? variable.low : variable.high;
    const End& far = side > 0 ? variable.high : variable.low;
    if (is_within(near, side, bound) && is_within({far.value, far.open || open}, -side, bound)) {
      near = {Formula(bound), open};
      return result;
    }
    if (near.value && is_within({near.value, open && !near.open}, -side, bound)) return result;
  }
  result.conditions.push_back(condition);
  return result;
}

bool is_fixed(const Variable& variable) {
  Tape tape;
  return variable.low.value && variable.high.value && tape.add(*variable.low.value) == tape.add(*variable.high.value);
}

Interval enclosure_of(const Variable& variable) {
  return hull(variable.low.value ? enclosure_of(*variable.low.value) : -Interval::infinity(),
              variable.high.value ? enclosure_of(*variable.high.value) : Interval::infinity())
      .with_precision(Bits{});
}

std::vector<Interval> enclosure_of(const std::vector<Variable>& variables) {
  std::vector<Interval> box;
  box.reserve(variables.size());
  for (const Variable& variable : variables) box.push_back(enclosure_of(variable));
  return box;
}

bool contains(const Variable& variable, const Rational& x) {
  return (x.is_integer() || !variable.is_integer) && is_within(variable.low, 1, x) && is_within(variable.high, -1, x);
}

Rational simplest_between(const Rational& low, const Rational& high) {
  if (high.sign() < 0) return -simplest_between(-high, -low);
  if (low.sign() <= 0) return 0;
  if (low == high) return low;
  if (ceil(low) <= high) return ceil(low);
  const Integer whole = floor(low);
  return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole));
}

}  // namespace squasher::prover
