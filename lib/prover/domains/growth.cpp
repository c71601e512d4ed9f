#include "prover/domains/growth.hpp"

#include <algorithm>
#include <utility>

#include "prover/formula/calculus.hpp"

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

Growth Growth::inside(const RealFunction& g, const RealFunction& slope) const {
  const Interval start = g(at_start_);
  const Interval range = g(range_);
  if (sign_ == 0) return unsigned_like(start, range);
  if (sign_of(range) != 0)
    return signed_like(sign_of(range), start, range, elasticity_ * range_ * slope(range_) / range);
  // If g(0) = 0, then g(f) is f times a slope between 0 and f, however small f gets.
  const Interval reach = hull(Interval(0, precision()), range_);
  if (g(reach).may_be_undefined() || !g(Interval(0, precision())).is_zero()) return unsigned_like(start, range);
  const Interval secants = slope(reach);
  if (sign_of(secants) == 0) return unsigned_like(start, range);
  return signed_like(sign_ * sign_of(secants), start, range, elasticity_ * slope(range_) / secants);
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

Growth constant(const Formula& leaf, const Growth& like) {
  return like.constant(prover::constant(leaf, Interval(0, like.precision())));
}

Growth apply(prover::Function function, const Growth& f) {
  using prover::Operation;
  const auto require = [](Verdict in_domain) {
    if (!proved(in_domain)) throw std::domain_error("Growth: a pole may lie on the stretch");
  };
  switch (function.operation) {
    case Operation::power:
      if (f.sign() < 0 && function.denominator == 1) {
        return (function.numerator % 2 == 0 ? 1 : -1) * pow(-f, function.numerator);
      }
      return pow(f, Rational(function.numerator, function.denominator));
    case Operation::odd_root:
      return f.sign() < 0 ? -apply(function, -f) : pow(f, Rational(1, function.numerator));
    case Operation::abs:
      return f.sign() != 0 ? f.sign() * f : sqrt(square(f));
    case Operation::exp:
      return exp(f);
    case Operation::log:
      return log(f);
    case Operation::sigmoid:
      return 1 / (1 + exp(-f));
    case Operation::cosh:
      return (exp(f) + exp(-f)) / 2;
    case Operation::sinh:
      return apply({Operation::tanh}, f) * apply({Operation::cosh}, f);
    case Operation::expm1:
      if (!f.range().contains_zero()) return exp(f) - 1;
      break;
    case Operation::log1p:
      if (!f.range().contains_zero()) return log(1 + f);
      require(greater(f.range(), -1));
      break;
    case Operation::atanh:
      require(less(abs(f.range()), 1));
      break;
    // These two equal a formula for some value of its interval constant at each point. What holds for all does for
    // that.
    case Operation::erfc:
      if (!proved(at_least(f.range(), 1))) break;
      return 2 / sqrt(Interval::pi(f.precision())) * exp(-square(f)) / (f + sqrt(square(f) + Interval(1.25, 2.0)));
    case Operation::lgamma:
      require(greater(f.range(), 0));
      if (!proved(at_least(f.range(), 4))) break;
      return (f - Rational(1, 2)) * log(f) - f + log(2 * Interval::pi(f.precision())) / 2 + Interval(0.083, 0.0834) / f;
    default:
      break;
  }
  const auto value = [&](const Interval& x) { return prover::apply(function, x); };
  return f.inside(value, [&](const Interval& x) { return prover::slope(function, x, [&] { return value(x); }); });
}

Growth apply(prover::Operation operation, const Growth& f, const Growth& g) {
  using prover::Operation;
  if (operation == Operation::atan2) throw std::domain_error("Growth: atan2 is not followed");
  if (operation != Operation::general_power) return operation == Operation::min ? min(f, g) : max(f, g);
  return g.elasticity().is_zero() ? pow(f, g.range()) : exp(g * log(f));
}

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
