// Exponentials, logarithms and powers.

#include "scalars/interval/endpoint_functions.hpp"
#include "scalars/interval/ends.hpp"

namespace squasher {

using namespace detail;

namespace {

/// A rising function on (pole, inf) that tends to -inf at the pole, from bound(x, bits, round).
template <class Bound>
Interval above_pole(const char* name, const Interval& a, const Endpoint& pole, const Bound& bound) {
  if (compare(upper_end(a), pole) <= 0) {
    throw std::domain_error(std::string("Interval: ") + name + " is not defined at " + to_string(a, 6));
  }
  const int side = compare(lower_end(a), pole);
  const Heritage heritage = Heritage(a).inexact().marked_if(side < 0).limit_if(side == 0);
  return heritage.interval(side <= 0 ? infinite(-1) : bound(lower_end(a), heritage.bits.value, Round::down),
                           bound(upper_end(a), heritage.bits.value, Round::up));
}

Interval logarithm(const char* name, LogBase base, const Interval& a) {
  return above_pole(name, a, Endpoint(),
                    [base](const Endpoint& x, int bits, Round round) { return log_bound(base, x, bits, round); });
}

/// base^n for n > 0, with ends of this many bits.
EndpointPair power_bounds(const Interval& base, const Integer& n, int bits) {
  const auto signed_power = [&](const Endpoint& x, Round round) {
    Endpoint size = power_bound(absolute(x), n, bits, for_magnitude(round, sign(x)));
    return sign(x) < 0 ? negated(std::move(size)) : size;
  };
  const Interval rising = n.is_odd() ? base : abs(base);
  return {signed_power(lower_end(rising), Round::down), signed_power(upper_end(rising), Round::up)};
}

/// The bits that make base^n exact, or 0 if the base is not exact or they are too many.
int exact_power_bits(const Interval& base, const Integer& n) {
  if (base.precision().value != 0) return 0;
  const int bits = std::max(trimmed(lower_end(base)).fields.bits, trimmed(upper_end(base)).fields.bits);
  if (bits <= 1) return 1;
  return n * bits <= Rounder::exact_limit ? static_cast<int>(n.to_int64()) * bits : 0;
}

Interval power_of_zero(const Interval& exponent, const Heritage& heritage) {
  if (sign(upper_end(exponent)) < 0) throw std::domain_error("Interval: 0 to the power " + to_string(exponent, 6));
  if (sign(lower_end(exponent)) > 0) return heritage.point({});
  return heritage.marked_if(sign(lower_end(exponent)) < 0).interval({}, from_word(1));
}

}  // namespace

Interval exp(const Interval& a) {
  const Heritage heritage = Heritage(a).inexact();
  EndpointPair ends = exp_bounds(lower_end(a), upper_end(a), heritage.bits.value);
  // Rounding must not carry exp(x) past 1 for x <= 0.
  if (sign(upper_end(a)) <= 0 && clamped_exponent(ends.upper) > 0) ends.upper = from_word(1);
  return heritage.interval(std::move(ends.lower), std::move(ends.upper));
}

Interval expm1(const Interval& a) {
  const Heritage heritage = Heritage(a).inexact();
  return heritage.interval(expm1_bound(lower_end(a), heritage.bits.value, Round::down),
                           expm1_bound(upper_end(a), heritage.bits.value, Round::up));
}

Interval log(const Interval& a) { return logarithm("log", LogBase::e, a); }
Interval log2(const Interval& a) { return logarithm("log2", LogBase::two, a); }
Interval log10(const Interval& a) { return logarithm("log10", LogBase::ten, a); }
Interval log1p(const Interval& a) { return above_pole("log1p", a, from_word(1, -1), log1p_bound); }

Interval pow(const Interval& base, const Integer& exponent) {
  const Heritage heritage(base);
  if (exponent.sign() == 0) return heritage.point(from_word(1));
  const Integer n = abs(exponent);
  const int exact_bits = exact_power_bits(base, n);
  const Heritage work = exact_bits != 0 ? heritage : heritage.with_extra_bits(exponent.sign() < 0 ? guard_bits : 0);
  EndpointPair ends = power_bounds(base, n, exact_bits != 0 ? exact_bits : work.bits.value);
  if (exact_bits != 0) ends = {trimmed(std::move(ends.lower)), trimmed(std::move(ends.upper))};
  Interval power = work.interval(std::move(ends.lower), std::move(ends.upper));
  if (exponent.sign() > 0) return power;
  const Interval inverse = Heritage(Bits{}).marked_if(straddles_zero(base)).point(from_word(1)) / power;
  return exact_bits != 0 ? inverse : heritage.inexact().rounded(inverse);
}

Interval pow(const Interval& base, const Interval& exponent) {
  const Heritage heritage(base, exponent);
  if (exponent.is_point() && exponent.binary_exponent() <= max_exp_argument_bits) {
    const Integer whole = to_integer(lower_end(exponent), Round::down);
    if (exponent.contains(whole)) return pow(heritage.interval(lower_end(base), upper_end(base)), whole);
  }
  if (sign(upper_end(base)) < 0) {
    throw std::domain_error("Interval: the negative number " + to_string(base, 6) + " needs a whole exponent");
  }
  if (sign(upper_end(base)) == 0) return power_of_zero(exponent, heritage.marked_if(!base.is_zero()));
  // exp turns the absolute error of its argument into a relative one, so a large argument needs more bits.
  constexpr std::int64_t usual_size = 24;
  const auto logarithm = [&](std::int64_t size) {
    return exponent * log(heritage.with_extra_bits(size + guard_bits).rounded(base));
  };
  Interval argument = logarithm(usual_size);
  const auto finite_size = [](const Endpoint& x) { return is_infinite(x) ? 0 : clamped_exponent(x); };
  const std::int64_t size = std::max(finite_size(lower_end(argument)), finite_size(upper_end(argument)));
  if (size > usual_size) argument = logarithm(std::min(size, max_exp_argument_bits));
  const bool pole = base.contains_zero() && sign(lower_end(exponent)) < 0;
  const Heritage result = heritage.inexact().marked_if(argument.may_be_undefined()).limit_if(pole);
  return exp(result.interval(lower_end(argument), upper_end(argument)));
}

Interval root(const Interval& a, int degree) {
  constexpr int max_degree = 1 << 20;
  if (degree < 1 || degree > max_degree) throw InputError("the degree of a root must be 1 to 2^20");
  const bool even = degree % 2 == 0;
  if (even && sign(upper_end(a)) < 0) {
    throw std::domain_error("Interval: an even root of the negative number " + to_string(a, 6));
  }
  const bool clipped = even && sign(lower_end(a)) < 0;
  const Heritage heritage = Heritage(a).inexact().marked_if(clipped);
  return heritage.interval(clipped ? Endpoint() : root_bound(lower_end(a), degree, heritage.bits.value, Round::down),
                           root_bound(upper_end(a), degree, heritage.bits.value, Round::up));
}

Interval cbrt(const Interval& a) { return root(a, 3); }

}  // namespace squasher
