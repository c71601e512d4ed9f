// The circular functions and their inverses.

#include <bitset>

#include "scalars/interval/point_values.hpp"

namespace squasher {

using namespace detail;

namespace {

Interval half_pi(Bits bits) { return ldexp(Interval::pi(bits), -1); }

/// floor(x / (pi / 2)). The quotient is whole only at 0, so some precision decides it.
Integer quadrant(const Endpoint& x) {
  if (clamped_exponent(x) <= 0) return sign(x) < 0 ? -1 : 0;
  for (Bits bits{x.fields.exponent + 32};; bits = Bits{2 * bits.value}) {
    if (std::optional<Integer> index = floor(Heritage(bits).point(x) / half_pi(bits))) return *std::move(index);
  }
}

/// Bit k says that a multiple m pi / 2 with m = k mod 4 may lie in `a`, above its lower end.
std::bitset<4> quarter_turns(const Interval& a) {
  std::bitset<4> turns;
  if (a.binary_exponent() > max_exp_argument_bits) return turns.set();
  if (a.is_point()) return turns;
  const Integer last = quadrant(upper_end(a));
  for (Integer m = quadrant(lower_end(a)) + 1; m <= last && !turns.all(); m += 1) turns.set(mpz_fdiv_ui(m.gmp(), 4));
  return turns;
}

/// A wave with its crest at this quarter turn.
Interval wave(const Interval& a, std::size_t crest, PointValue value) {
  const Heritage heritage = Heritage(a).inexact();
  const std::bitset<4> turns = quarter_turns(a);
  const Endpoint one = from_word(1);
  if (turns[crest] && turns[crest + 2]) return heritage.interval(negated(one), one);
  const Interval ends = between_ends(a, value);
  return heritage.interval(turns[crest + 2] ? negated(one) : lower_end(ends), turns[crest] ? one : upper_end(ends));
}

Interval atan_value(const Endpoint& x, Bits bits) {
  if (!is_huge(x, bits)) return odd_value(mpfr_atan, x, bits);
  return sign(x) * (half_pi(Bits{bits.value + guard_bits}) - negligible(bits));
}

Interval acos_value(const Endpoint& x, Bits bits) {
  if (!is_tiny(x, bits)) return mpfr_value(mpfr_acos, x, x.fields.exponent, bits);
  return half_pi(Bits{bits.value + guard_bits}) - sign(x) * negligible(bits);
}

/// The angle of one corner, which is not the origin.
Interval angle(const Endpoint& y, const Endpoint& x, Bits bits) {
  const Bits work{bits.value + guard_bits};
  if (sign(x) == 0) return sign(y) * half_pi(work);
  const Interval principal = atan(guarded_point(y, bits) / guarded_point(x, bits));
  return sign(x) > 0 ? principal : principal + (sign(y) < 0 ? -1 : 1) * Interval::pi(work);
}

Interval within_one(const char* name, const Interval& a) {
  return within_domain(name, a, from_word(1, -1), from_word(1), Ends::closed);
}

}  // namespace

Interval sin(const Interval& a) {
  return wave(a, 1, [](const Endpoint& x, Bits bits) { return odd_value(mpfr_sin, x, bits); });
}

Interval cos(const Interval& a) {
  return wave(a, 0, [](const Endpoint& x, Bits bits) { return value_from_one(mpfr_cos, x, bits); });
}

Interval tan(const Interval& a) {
  const std::bitset<4> turns = quarter_turns(a);
  if (turns[1] || turns[3]) return Heritage(a).inexact().marked_if(true).interval(infinite(-1), infinite(1));
  return between_ends(a, [](const Endpoint& x, Bits bits) { return odd_value(mpfr_tan, x, bits); });
}

Interval asin(const Interval& a) {
  return between_ends(within_one("asin", a),
                      [](const Endpoint& x, Bits bits) { return odd_value(mpfr_asin, x, bits); });
}

Interval acos(const Interval& a) { return between_ends(within_one("acos", a), acos_value); }

Interval atan(const Interval& a) { return between_ends(a, atan_value); }

Interval atan2(const Interval& y, const Interval& x) {
  if (y.is_zero() && x.is_zero()) throw std::domain_error("Interval: atan2 is not defined at the origin");
  const Heritage heritage = Heritage(y, x).inexact().marked_if(y.contains_zero() && x.contains_zero());
  if (sign(lower_end(x)) < 0 && sign(lower_end(y)) < 0 && sign(upper_end(y)) >= 0) {
    const Interval pi = Interval::pi(heritage.bits);
    return heritage.rounded(hull(-pi, pi));
  }
  // Off the cut along the negative axis, a box shows its extreme angles at corners.
  std::optional<Interval> range;
  for (const Endpoint* corner_y : {&lower_end(y), &upper_end(y)}) {
    for (const Endpoint* corner_x : {&lower_end(x), &upper_end(x)}) {
      if (sign(*corner_y) == 0 && sign(*corner_x) == 0) continue;
      const Interval corner = angle(*corner_y, *corner_x, heritage.bits);
      range = range ? hull(*range, corner) : corner;
    }
  }
  return heritage.rounded(range.value());
}

}  // namespace squasher
