#include "scalars/interval/rounder.hpp"

#include <cstdlib>

namespace squasher::detail {

int Rounder::result_bits(std::int64_t needed) const {
  if (bits_ != 0) return bits_;
  return needed > 64 && needed <= exact_limit ? static_cast<int>(needed) : 64;
}

template <class Operation>
Endpoint Rounder::call(int bits, const Operation& operation) {
  if (!scope_) scope_.emplace();
  if (bits_ == 0) return trimmed(call_mpfr(bits, inexact_, operation));
  return call_mpfr(bits, inexact_, operation);
}

Endpoint Rounder::rounded(const Endpoint& a, Round round) {
  if (bits_ == 0 || a.fields.bits <= bits_) return a;
  if (is_word(a)) return round_words(a.fields.limbs[0], sign(a), a.fields.exponent - 64, bits_, round);
  const MpfrView mantissa(a, 0);  // Named, as mpfr_set is a macro that outlives a temporary.
  Endpoint x = call(bits_, [&](mpfr_ptr out) { return mpfr_set(out, mantissa, to_mpfr(round)); });
  scale_like(x, a, 1);
  return x;
}

Endpoint Rounder::add_long(const Endpoint& a, const Endpoint& b, int b_sign, Round round) {
  if (is_infinite(a) && is_infinite(b) && sign(a) != b_sign) return infinite(round == Round::down ? -1 : 1);
  if (is_infinite(a) || b_sign == 0) return rounded(a, round);
  if (is_infinite(b) || sign(a) == 0) return b_sign == sign(b) ? rounded(b, round) : rounded(negated(b), round);
  const std::int64_t gap = exponent_gap(a, b);
  const Endpoint& lead = gap >= 0 ? a : b;
  const Endpoint& other = gap >= 0 ? b : a;
  const int bits = result_bits(std::max<std::int64_t>(lead.fields.bits, std::abs(gap) + other.fields.bits) + 1);
  // A term below the last bits of both the other term and the result rounds the same however small it is.
  const std::int64_t shift = std::min<std::int64_t>(std::abs(gap), std::max(bits, lead.fields.bits) + 4);
  Endpoint x = call(bits, [&](mpfr_ptr out) {
    return mpfr_add(out, MpfrView(a, gap >= 0 ? 0 : -shift), MpfrView(b, gap >= 0 ? -shift : 0, b_sign),
                    to_mpfr(round));
  });
  scale_like(x, lead, 1);
  return x;
}

Endpoint Rounder::multiply_long(const Endpoint& a, const Endpoint& b, Round round) {
  if (sign(a) == 0 || sign(b) == 0) return {};
  if (is_infinite(a) || is_infinite(b)) return infinite(sign(a) * sign(b));
  Endpoint x = call(result_bits(std::int64_t{a.fields.bits} + b.fields.bits),
                    [&](mpfr_ptr out) { return mpfr_mul(out, MpfrView(a, 0), MpfrView(b, 0), to_mpfr(round)); });
  scale_like(x, a, 1);
  scale_like(x, b, 1);
  return x;
}

Endpoint Rounder::divide(const Endpoint& a, const Endpoint& b, Round round) {
  if (are_words(a, b)) return divide_words(a, b, bits_, round);
  if (sign(a) == 0) return {};
  const int quotient_sign = sign(b) < 0 ? -sign(a) : sign(a);
  if (is_infinite(b) && (!is_infinite(a) || for_magnitude(round, quotient_sign) == Round::down)) return {};
  if (is_infinite(a) || sign(b) == 0) return infinite(quotient_sign);
  Endpoint x = call(result_bits(a.fields.bits),
                    [&](mpfr_ptr out) { return mpfr_div(out, MpfrView(a, 0), MpfrView(b, 0), to_mpfr(round)); });
  scale_like(x, a, 1);
  scale_like(x, b, -1);
  return x;
}

Endpoint Rounder::sqrt(const Endpoint& a, Round round) {
  if (!is_regular(a)) return a;
  const bool odd = a.fields.big_exponent ? exponent_of(a).is_odd() : (a.fields.exponent & 1) != 0;
  Endpoint x = call(result_bits(a.fields.bits),
                    [&](mpfr_ptr out) { return mpfr_sqrt(out, MpfrView(a, odd ? 1 : 0), to_mpfr(round)); });
  if (a.fields.big_exponent) {
    scale(x, exponent_of(a) >> 1);
  } else {
    scale(x, a.fields.exponent >> 1);
  }
  return x;
}

}  // namespace squasher::detail
