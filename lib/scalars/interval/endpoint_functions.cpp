#include "scalars/interval/endpoint_functions.hpp"

#include <array>
#include <cstdlib>
#include <vector>

#include "scalars/float_environment.hpp"
#include "scalars/interval/rounder.hpp"

namespace squasher::detail {
namespace {

using MpfrConstant = int (*)(mpfr_ptr, mpfr_rnd_t);

/// exp(x) is well inside MPFR's exponent range while |x| < 2^this.
constexpr std::int64_t direct_exp_bits = 24;
/// MPFR is handed arguments with exponents up to this size.
constexpr std::int64_t direct_exponent = std::int64_t{1} << 26;

/// MPFR keeps pi and log 2 per thread, and leaves them behind when the thread ends.
struct CacheOwner {
  ~CacheOwner() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

template <class Operation>
Endpoint call_guarded(int bits, bool& inexact, const Operation& operation) {
  thread_local const CacheOwner owner;
  const StandardFloatEnvironment environment;  // MPFR sizes its series with doubles.
  const MpfrScope scope;
  return call_mpfr(bits, inexact, operation);
}

/// function(x with this exponent).
Endpoint apply(MpfrFunction function, const Endpoint& x, std::int64_t exponent, int bits, Round round) {
  bool inexact = false;
  return call_guarded(bits, inexact,
                      [&](mpfr_ptr out) { return function(out, MpfrView(x, exponent), to_mpfr(round)); });
}

Endpoint constant(MpfrConstant function, int bits, Round round) {
  bool inexact = false;
  return call_guarded(bits, inexact, [&](mpfr_ptr out) { return function(out, to_mpfr(round)); });
}

Endpoint one() { return from_word(1); }

/// exp(x) for |x| < 2^direct_exp_bits: neighbours at this precision.
EndpointPair exp_direct(const Endpoint& x, int bits) {
  if (sign(x) == 0) return {one(), one()};
  // All x below 2^-(bits + 4) in size round alike.
  return mpfr_bounds(mpfr_exp, x, std::max<std::int64_t>(clamped_exponent(x), -bits - 4), bits);
}

/// exp over [lower, upper], whose width w is at most 1: exp(upper) <= exp(lower) (1 + w + w^2).
EndpointPair exp_narrow(const Endpoint& lower, const Endpoint& upper, int bits) {
  EndpointPair result = exp_direct(lower, bits);
  Rounder rounder(bits);
  const Endpoint width = rounder.subtract(upper, lower, Round::up);
  if (sign(width) == 0) return result;
  const Endpoint growth = rounder.add(width, rounder.multiply(width, width, Round::up), Round::up);
  result.upper = rounder.add(result.upper, rounder.multiply(result.upper, growth, Round::up), Round::up);
  return result;
}

/// The same for large arguments: exp(x) = 2^k exp(x - k log 2), with k near x / log 2.
EndpointPair exp_reduced(const Endpoint& lower, const Endpoint& upper, int bits) {
  const int long_bits = bits + static_cast<int>(lower.fields.exponent) + guard_bits;
  Rounder rounder(long_bits);
  const Endpoint log2_below = constant(mpfr_const_log2, long_bits, Round::down);
  const Endpoint log2_above = constant(mpfr_const_log2, long_bits, Round::up);
  const Integer k = to_integer(rounder.divide(lower, log2_below, Round::down), Round::down);
  const Endpoint count = from_integer(k);
  const Endpoint most = rounder.multiply(count, k.sign() > 0 ? log2_above : log2_below, Round::up);
  const Endpoint least = rounder.multiply(count, k.sign() > 0 ? log2_below : log2_above, Round::down);
  EndpointPair result =
      exp_narrow(rounder.subtract(lower, most, Round::down), rounder.subtract(upper, least, Round::up), bits);
  scale(result.lower, k);
  scale(result.upper, k);
  return result;
}

/// exp over [lower, upper], whose width is at most 1/2, or which is one infinity.
EndpointPair exp_close(const Endpoint& lower, const Endpoint& upper, int bits) {
  const std::int64_t size = clamped_exponent(lower);
  if (size <= direct_exp_bits) return exp_narrow(lower, upper, bits);
  if (size <= max_exp_argument_bits) return exp_reduced(lower, upper, bits);
  if (is_infinite(lower)) return sign(lower) > 0 ? EndpointPair{lower, lower} : EndpointPair{};
  // With t = 2^max_exp_argument_bits, |x| >= t - 1/2 gives exp(|x|) >= 2^t.
  Endpoint far = one();
  scale(far, Integer(sign(lower)) << max_exp_argument_bits);
  return sign(lower) > 0 ? EndpointPair{far, infinite(1)} : EndpointPair{Endpoint(), far};
}

Endpoint exp_bound(const Endpoint& x, int bits, Round round) {
  EndpointPair bounds = exp_bounds(x, x, bits);
  return std::move(round == Round::down ? bounds.lower : bounds.upper);
}

/// A bound on f(x) for tiny x, where f(x) lies between x and x + side * x^2.
Endpoint near_identity(const Endpoint& x, int side, int bits, Round round) {
  Rounder rounder(bits);
  if ((round == Round::up) != (side > 0)) return rounder.rounded(x, round);
  const Endpoint square = rounder.multiply(x, x, Round::up);
  return side > 0 ? rounder.add(x, square, round) : rounder.subtract(x, square, round);
}

/// 5^n for n > 0, as one stored factor per hexadecimal digit of n. That saves printing a tail one squaring per bit.
Endpoint power_of_five_bound(const Integer& n, int bits, Round round) {
  constexpr int stored_bits = 1408;
  constexpr int stored_digits = 64;
  // Rounding errors grow up to 2n times in the table.
  if (n.bit_length() > 4 * stored_digits || bits + n.bit_length() + guard_bits > stored_bits)
    return power_bound(from_word(5), n, bits, round);
  // Entry 15 place + digit - 1 bounds 5^(digit 16^place).
  const auto make_table = [](Round direction) {
    Rounder rounder(stored_bits);
    std::vector<Endpoint> table{from_word(5)};
    for (std::size_t i = 0; table.size() < 15 * stored_digits; ++i) {
      table.push_back(rounder.multiply(table[i], table[i - i % 15], direction));
    }
    return table;
  };
  static const std::array tables{make_table(Round::down), make_table(Round::up)};

  Rounder rounder(bits + guard_bits);
  Endpoint power = from_word(1);
  for (std::int64_t place = 0; 4 * place < n.bit_length(); ++place) {
    const std::uint64_t digit = mpz_getlimbn(n.gmp(), place / 16) >> 4 * (place % 16) & 15;
    if (digit == 0) continue;
    const Endpoint& factor = tables[round == Round::up ? 1 : 0][15 * place + digit - 1];
    power = rounder.multiply(power, rounder.rounded(factor, round), round);
  }
  return power;
}

}  // namespace

EndpointPair mpfr_bounds(MpfrFunction function, const Endpoint& x, std::int64_t exponent, int bits) {
  bool inexact = false;
  Endpoint lower =
      call_guarded(bits, inexact, [&](mpfr_ptr out) { return function(out, MpfrView(x, exponent), MPFR_RNDD); });
  Endpoint upper =
      inexact ? Rounder(bits).add(lower, from_word(1, 1, lower.fields.exponent - bits - 1), Round::up) : lower;
  return {std::move(lower), std::move(upper)};
}

Endpoint pi_bound(int bits, Round round) { return constant(mpfr_const_pi, bits, round); }

EndpointPair exp_bounds(const Endpoint& lower, const Endpoint& upper, int bits) {
  const int work = bits + guard_bits;
  Rounder rounder(bits);
  // Close enough that the width's square is below the last place. An infinite end gives an infinite width.
  if (clamped_exponent(Rounder(max_word_bits).subtract(upper, lower, Round::up)) < -work / 2) {
    const EndpointPair both = exp_close(lower, upper, work);
    return {rounder.rounded(both.lower, Round::down), rounder.rounded(both.upper, Round::up)};
  }
  return {rounder.rounded(exp_close(lower, lower, work).lower, Round::down),
          rounder.rounded(exp_close(upper, upper, work).upper, Round::up)};
}

Endpoint expm1_bound(const Endpoint& x, int bits, Round round) {
  const std::int64_t size = clamped_exponent(x);
  if (size < -bits - guard_bits) return near_identity(x, 1, bits, round);
  if (size <= direct_exp_bits) return apply(mpfr_expm1, x, size, bits, round);
  return Rounder(bits).subtract(exp_bound(x, bits + guard_bits, round), one(), round);
}

Endpoint log_bound(LogBase base, const Endpoint& x, int bits, Round round) {
  if (!is_regular(x)) return infinite(is_infinite(x) ? 1 : -1);
  const MpfrFunction function = base == LogBase::e ? mpfr_log : base == LogBase::two ? mpfr_log2 : mpfr_log10;
  if (std::abs(clamped_exponent(x)) <= direct_exponent) return apply(function, x, x.fields.exponent, bits, round);
  // log(m 2^e) = log(2m) + (e - 1) log 2, where the second term is far the larger.
  const int work = bits + guard_bits;
  const Endpoint count = from_integer(exponent_of(x) - 1);
  const Endpoint log2 = apply(function, one(), 2, work, for_magnitude(round, sign(count)));
  return Rounder(bits).add(apply(function, x, 1, work, round), Rounder(work).multiply(count, log2, round), round);
}

Endpoint log1p_bound(const Endpoint& x, int bits, Round round) {
  const std::int64_t size = clamped_exponent(x);
  if (size < -bits - guard_bits) return near_identity(x, -1, bits, round);
  if (size <= direct_exp_bits) return apply(mpfr_log1p, x, size, bits, round);
  return log_bound(LogBase::e, Rounder(bits + guard_bits).add(x, one(), round), bits, round);
}

Endpoint power_bound(const Endpoint& x, const Integer& n, int bits, Round round) {
  constexpr std::int64_t most_squarings = 128;
  if (!is_regular(x)) return x;
  // An error in the mantissa grows n times.
  const int work = bits + guard_bits + static_cast<int>(std::min(n.bit_length(), 2 * max_exp_argument_bits));
  Rounder rounder(work);
  if (n.bit_length() > most_squarings) {
    // x = m 2^e with m in [1, 2), so x^n = exp(n log m) 2^(n e).
    const Endpoint log_mantissa = apply(mpfr_log, x, 1, work, round);
    Endpoint result = exp_bound(rounder.multiply(from_integer(n), log_mantissa, round), bits, round);
    scale(result, (exponent_of(x) - 1) * n);
    return result;
  }
  Endpoint result = x;
  for (std::int64_t bit = n.bit_length() - 2; bit >= 0; --bit) {
    result = rounder.multiply(result, result, round);
    if (mpz_tstbit(n.gmp(), bit) != 0) result = rounder.multiply(result, x, round);
  }
  return Rounder(bits).rounded(result, round);
}

Endpoint root_bound(const Endpoint& x, int degree, int bits, Round round) {
  if (!is_regular(x)) return x;
  // x = m 2^(q degree + r) has the root (m 2^r)^(1 / degree) 2^q.
  const Integer exponent = exponent_of(x);
  const Integer q = exponent / degree;
  const std::int64_t r = (exponent - q * degree).to_int64();
  bool inexact = false;
  Endpoint result = call_guarded(
      bits, inexact, [&](mpfr_ptr out) { return mpfr_rootn_ui(out, MpfrView(x, r), degree, to_mpfr(round)); });
  scale(result, q);
  return result;
}

Endpoint times_power_of_ten(const Endpoint& x, const Integer& n, int bits, Round round) {
  const Integer count = abs(n);
  const Round outward = for_magnitude(round, sign(x));
  // 10^n = 5^n 2^n. A power of five that is longer than both x and the result cannot give an exact one.
  const Endpoint fives =
      count <= std::max({bits, x.fields.bits, 400})
          ? from_integer(pow(Integer(5), count.to_int64()))
          : power_of_five_bound(count, bits + guard_bits, n.sign() > 0 ? outward : opposite(outward));
  Rounder rounder(bits);
  Endpoint result = n.sign() >= 0 ? rounder.multiply(x, fives, round) : rounder.divide(x, fives, round);
  scale(result, n);
  return result;
}

}  // namespace squasher::detail
