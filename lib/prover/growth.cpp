#include "squasher/prover/growth.hpp"

#include <algorithm>
#include <utility>

namespace squasher {
namespace {

bool proved(Verdict verdict) { return verdict == Verdict::proved; }

int sign_of(const Interval& range) { return proved(greater(range, 0)) ? 1 : proved(less(range, 0)) ? -1 : 0; }

/// Both enclose the same values, so they meet.
Interval both(const Interval& a, const Interval& b) { return intersect(a, b).value(); }

/// Intervals take a pole at an end of a range as a limit, which is right only if f does not vanish there.
bool may_vanish(const Growth& f) { return f.sign() == 0 && f.range().contains_zero(); }

/// The whole line, marked so that it decides no comparison.
Interval undefined() { return 1 / Interval::whole_line(); }

}  // namespace

Growth Growth::variable(const Interval& start, const Interval& end) {
  if (sign_of(start) != 1 || !start.is_finite() || proved(less(end, start))) {
    throw InputError("a stretch of n must start above 0 and not end before it starts");
  }
  const Bits bits = std::max({start.precision(), end.precision(), default_precision});
  Growth n;
  n.at_start_ = start.with_precision(bits);
  n.range_ = hull(n.at_start_, end);
  n.elasticity_ = Interval(1, bits);
  n.log_span_ = end.is_finite() ? hull(Interval(0, bits), log(end / n.at_start_).upper())
                                : hull(Interval(0, bits), Interval::infinity());
  n.sign_ = 1;
  return n;
}

Growth Growth::constant(const Interval& value) const {
  const Interval c = value.with_precision(std::max(value.precision(), precision()));
  return signed_like(sign_of(c), c, c, Interval(0));
}

Growth Growth::unsigned_like(Interval at_start, Interval range) const {
  Growth f;
  f.at_start_ = std::move(at_start);
  f.range_ = std::move(range);
  f.elasticity_ = Interval::whole_line();
  f.log_span_ = log_span_;
  return f;
}

Growth Growth::signed_like(int sign, Interval at_start, const Interval& range, Interval elasticity) const {
  Growth f = unsigned_like(std::move(at_start), range);
  if (sign == 0 || range.may_be_undefined() || elasticity.may_be_undefined()) return f;
  f.range_ = both(range, f.at_start_ * exp(elasticity * log_span_));
  f.elasticity_ = std::move(elasticity);
  f.sign_ = sign;
  return f;
}

Growth operator-(const Growth& f) {
  Growth negative = f;
  negative.at_start_ = -f.at_start_;
  negative.range_ = -f.range_;
  negative.sign_ = -f.sign_;
  return negative;
}

Growth operator+(const Growth& f, const Growth& g) {
  if (g.range_.is_zero() && !g.range_.may_be_undefined()) return f;
  if (f.range_.is_zero() && !f.range_.may_be_undefined()) return g;
  const Interval start = f.at_start_ + g.at_start_;
  const Interval range = f.range_ + g.range_;
  if (f.sign_ == 0 || g.sign_ == 0) return f.unsigned_like(start, range);

  // f + g = f (1 + r) with r = g / f. It has f's sign if r > -1, and the elasticity (1 - w) e_f + w e_g with
  // w = r / (1 + r).
  const Interval r = (g / f).range_;
  if (!proved(greater(r, -1))) return proved(less(r, -1)) ? g + f : f.unsigned_like(start, range);
  const Interval share_of_f = 1 / (1 + r);
  const Interval w = 1 - share_of_f;
  Interval elasticity =
      both(f.elasticity_ + w * (g.elasticity_ - f.elasticity_), share_of_f * f.elasticity_ + w * g.elasticity_);
  if (f.sign_ == g.sign_) elasticity = both(elasticity, hull(f.elasticity_, g.elasticity_));
  return f.signed_like(f.sign_, start, both(range, f.range_ * (1 + r)), elasticity);
}

Growth operator-(const Growth& f, const Growth& g) { return f + -g; }

Growth operator*(const Growth& f, const Growth& g) {
  return f.signed_like(f.sign_ * g.sign_, f.at_start_ * g.at_start_, f.range_ * g.range_,
                       f.elasticity_ + g.elasticity_);
}

Growth operator/(const Growth& f, const Growth& g) {
  const Interval start = f.at_start_ / g.at_start_;
  if (may_vanish(g)) return f.unsigned_like(start, undefined());
  return f.signed_like(f.sign_ * g.sign_, start, f.range_ / g.range_, f.elasticity_ - g.elasticity_);
}

Growth pow(const Growth& f, const Interval& exponent) {
  const Interval start = pow(f.at_start_, exponent);
  if (may_vanish(f) && !proved(at_least(exponent, 0))) return f.unsigned_like(start, undefined());
  return f.signed_like(f.sign_ == 1 ? 1 : 0, start, pow(f.range_, exponent), f.elasticity_ * exponent);
}

Growth exp(const Growth& f) {
  // n (e^f)' / e^f = n f'.
  const Interval elasticity = f.sign_ == 0 ? Interval::whole_line() : f.range_ * f.elasticity_;
  return f.signed_like(1, exp(f.at_start_), exp(f.range_), elasticity);
}

Growth log(const Growth& f) {
  const Interval start = log(f.at_start_);
  const Interval range = may_vanish(f) ? undefined() : log(f.range_);
  if (f.sign_ != 1 || sign_of(range) == 0) return f.unsigned_like(start, range);
  return f.signed_like(sign_of(range), start, range, f.elasticity_ / range);
}

// The maximum has kinks, but its logarithm is still the integral of elasticities that belong to f or to g.
Growth max(const Growth& f, const Growth& g) {
  if (proved(leq(f, g).verdict())) return g;
  if (proved(leq(g, f).verdict())) return f;
  return f.signed_like(f.sign_ == g.sign_ ? f.sign_ : 0, max(f.at_start_, g.at_start_), max(f.range_, g.range_),
                       hull(f.elasticity_, g.elasticity_));
}

Growth min(const Growth& f, const Growth& g) { return -max(-f, -g); }

Verdict GrowthComparison::verdict() const {
  const Verdict at_start = at_most(left.at_start(), right.at_start());
  if (!proved(at_start)) return at_start;
  if (proved(at_most(left.range(), right.range()))) return Verdict::proved;
  if (left.sign() == 0 || left.sign() != right.sign()) return Verdict::undecided;
  const Growth ratio = left.sign() == 1 ? left / right : right / left;
  const bool holds = proved(at_most(ratio.elasticity(), 0)) || proved(at_most(ratio.range(), 1));
  return holds ? Verdict::proved : Verdict::undecided;
}

}  // namespace squasher
