#pragma once

// Arb, the independent reference. Include this after other headers: FLINT defines macros with common names.

#include <ostream>
#include <string>

#include "scalars/interval/ends.hpp"
#include "squasher/scalars/interval.hpp"

#include <arb.h>

namespace squasher::testing {

/// One of Arb's balls. Its operators and the functions below work at `Arb::precision` bits; for any other function
/// write Arb::of(arb_tanh, x), or call Arb on get().
class Arb {
 public:
  static constexpr slong precision = 2400;

  Arb() { arb_init(ball_); }
  Arb(const Arb& other) : Arb() { arb_set(ball_, other.ball_); }
  Arb& operator=(const Arb& other) {
    arb_set(ball_, other.ball_);
    return *this;
  }
  ~Arb() { arb_clear(ball_); }

  explicit Arb(int value) : Arb() { arb_set_si(ball_, value); }
  explicit Arb(double value) : Arb() { arb_set_d(ball_, value); }
  explicit Arb(const Rational& value) : Arb() {
    Arb denominator;
    arf_set_mpz(arb_midref(ball_), mpq_numref(value.gmp()));
    arf_set_mpz(arb_midref(denominator.ball_), mpq_denref(value.gmp()));
    if (!value.is_integer()) arb_div(ball_, ball_, denominator.ball_, precision);
  }
  /// A point exactly; a wider interval is rounded outward, by 2^-30 of its width.
  explicit Arb(const Interval& value) : Arb(lower_of(value)) {
    if (!value.is_point()) arb_union(ball_, ball_, upper_of(value).ball_, precision);
  }

  /// Decimal text, read by Arb itself.
  static Arb parse(const std::string& text) {
    Arb result;
    if (arb_set_str(result.ball_, text.c_str(), precision) != 0) throw std::invalid_argument("Arb cannot read " + text);
    return result;
  }

  /// An interval's ends, exactly, also when they are infinite.
  static Arb lower_of(const Interval& value) { return Arb(detail::lower_end(value)); }
  static Arb upper_of(const Interval& value) { return Arb(detail::upper_end(value)); }

  static Arb of(void (*function)(arb_ptr, arb_srcptr, slong), const Arb& a) {
    Arb result;
    function(result.ball_, a.ball_, precision);
    return result;
  }
  static Arb of(void (*function)(arb_ptr, arb_srcptr, arb_srcptr, slong), const Arb& a, const Arb& b) {
    Arb result;
    function(result.ball_, a.ball_, b.ball_, precision);
    return result;
  }

  [[nodiscard]] arb_ptr get() { return ball_; }
  [[nodiscard]] arb_srcptr get() const { return ball_; }

  friend Arb operator+(const Arb& a, const Arb& b) { return of(arb_add, a, b); }
  friend Arb operator-(const Arb& a, const Arb& b) { return of(arb_sub, a, b); }
  friend Arb operator*(const Arb& a, const Arb& b) { return of(arb_mul, a, b); }
  friend Arb operator/(const Arb& a, const Arb& b) { return of(arb_div, a, b); }
  friend Arb operator-(const Arb& a) { return of(arb_neg_round, a); }
  friend Arb exp(const Arb& a) { return of(arb_exp, a); }
  friend Arb log(const Arb& a) { return of(arb_log, a); }
  friend Arb sqrt(const Arb& a) { return of(arb_sqrt, a); }
  friend Arb sigmoid(const Arb& z) { return Arb(1) / (Arb(1) + exp(-z)); }
  friend Arb sigmoid_slope(const Arb& z) { return sigmoid(z) * sigmoid(-z); }

  friend std::ostream& operator<<(std::ostream& stream, const Arb& a) {
    char* text = arb_get_str(a.ball_, 40, 0);
    stream << text;
    flint_free(text);
    return stream;
  }

 private:
  explicit Arb(const detail::Endpoint& end) : Arb() {
    if (detail::is_infinite(end)) (detail::sign(end) > 0 ? arf_pos_inf : arf_neg_inf)(arb_midref(ball_));
    if (!detail::is_regular(end)) return;
    const int count = detail::limb_count(end.fields.bits);
    arf_set_mpn(arb_midref(ball_), detail::limbs(end), count, detail::sign(end) < 0 ? 1 : 0);
    fmpz_t shift;
    fmpz_init(shift);
    fmpz_set_mpz(shift, (detail::exponent_of(end) - 64 * count).gmp());
    arb_mul_2exp_fmpz(ball_, ball_, shift);
    fmpz_clear(shift);
  }

  arb_t ball_;
};

/// Whether the enclosure holds the reference, as far as the reference can tell. A reference with under 1100 correct
/// bits, unless it lies wholly inside, is too vague to tell, and gives false.
inline bool encloses(const Interval& enclosure, const Arb& reference) {
  const Arb lower = Arb::lower_of(enclosure);
  const Arb upper = Arb::upper_of(enclosure);
  if (arb_le(lower.get(), reference.get()) != 0 && arb_le(reference.get(), upper.get()) != 0) return true;
  return arb_rel_accuracy_bits(reference.get()) >= 1100 && arb_gt(lower.get(), reference.get()) == 0 &&
         arb_gt(reference.get(), upper.get()) == 0;
}

/// Whether the two have a point in common.
inline bool overlaps(const Interval& enclosure, const Arb& reference) {
  return arb_gt(Arb::lower_of(enclosure).get(), reference.get()) == 0 &&
         arb_gt(reference.get(), Arb::upper_of(enclosure).get()) == 0;
}

/// |a| / |b| * 2^bits as a double, rounded up; 0 if a is 0.
inline double scaled_ratio(const Arb& a, const Arb& b, int bits) {
  if (arb_is_zero(a.get()) != 0) return 0;
  Arb ratio = a / b;
  arb_mul_2exp_si(ratio.get(), ratio.get(), bits);
  Arb bound;
  arb_get_abs_ubound_arf(arb_midref(bound.get()), ratio.get(), 53);
  return arf_get_d(arb_midref(bound.get()), ARF_RND_UP);
}

/// width / |reference| * 2^bits. Neighbouring numbers of that many bits give between 1 and 2.
inline double relative_width(const Interval& enclosure, const Arb& reference, int bits) {
  return scaled_ratio(Arb::upper_of(enclosure) - Arb::lower_of(enclosure), reference, bits);
}

}  // namespace squasher::testing
