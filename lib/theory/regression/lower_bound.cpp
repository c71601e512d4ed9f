#include "squasher/theory/regression_lower_bound.hpp"

namespace squasher::regression {
namespace {

/// (1 - 1/n)^exponent, which does not lose digits as n grows.
Interval miss_probability(const Integer& n, const Integer& exponent, Bits bits) {
  if (n < 1) throw InputError("n must be at least 1");
  if (n == 1) return Interval(exponent == 0 ? 1 : 0, bits);
  return exp(exponent * log1p(-1 / Interval(n, bits)));
}

}  // namespace

Rational exact_inverse_count(std::int64_t n, const Rational& p) {
  if (n < 1 || n > 10'000 || p < 0 || p > 1) throw InputError("the exact sum needs 1 <= n <= 10000 and 0 <= p <= 1");
  if (p == 1) return {1, n};
  // With p = a / b, term i is the integer C(n, i) a^i (b - a)^(n-i), over i b^n.
  const Integer a = p.numerator();
  const Integer rest = p.denominator() - a;
  Integer term = pow(rest, n);
  Rational sum;
  for (std::int64_t i = 1; i <= n; ++i) {
    term = term * (n - i + 1) * a / (rest * i);
    sum += Rational(term, i);
  }
  return sum / pow(p.denominator(), n);
}

Interval inverse_count(const Integer& n, Bits bits) {
  Interval probability = miss_probability(n, n - 1, bits);
  Interval sum = probability;
  for (int i = 2; n >= i; ++i) {
    probability *= (n - (i - 1)) / (i * Interval(n - 1, bits));
    sum += probability / i;
    // Each later probability is less than half the one before, so together they are less than this one.
    if (probability.binary_exponent() < -bits.value) return sum + hull(Interval(0), probability);
  }
  return sum;
}

Interval two_term_bound(const Integer& n, Bits bits) { return Rational(5, 4) * miss_probability(n, n - 1, bits); }

PrintedChain printed_chain(const Integer& n, Bits bits) {
  const Interval none = miss_probability(n, n, bits);
  return {.first = Rational(n, n + 1) * (1 - miss_probability(n, n + 1, bits) - Rational(n + 1, n) * none),
          .second = Rational(n, n + 1) * (1 - Rational(2 * n + 1, n) * none),
          .last = Rational(10, 11) * (1 - Rational(21, 10) * exp(Interval(-1, bits)))};
}

InequalityInN corollary_condition(CorollaryArgument argument) {
  return [argument](const Growth& n) {
    const Growth deviation = 1 / (argument == CorollaryArgument::kappa_without_n ? n * log(n) : log(n));
    const Interval constant = argument == CorollaryArgument::two_term_constant
                                  ? Rational(5, 8) * exp(Interval(-1, n.precision()))
                                  : Interval(Rational(1, 5), n.precision());
    return leq(deviation + 1 / (2 * n), constant - Rational(1, 6));
  };
}

Interval minimax_rate(const Interval& n, const Rational& p, std::size_t d) { return pow(n, -2 * p / (2 * p + d)); }

}  // namespace squasher::regression
