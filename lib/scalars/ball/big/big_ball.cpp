#include "scalars/ball/big/big_ball.hpp"

#include <vector>

#include "scalars/ball/big/fixed_point.hpp"
#include "scalars/interval/endpoint_access.hpp"

namespace squasher {
namespace {

using big::word_bits;
using big::words_of;

/// The first word may hold a single bit.
std::int64_t words_for(int bits) { return std::max<std::int64_t>((bits + word_bits - 1) / word_bits + 1, 4); }

Magnitude size_of(const BigBall& x) {
  const std::int64_t words = words_of(x.mantissa);
  if (words == 0) return {};
  const double second = words > 1 ? static_cast<double>(mpz_getlimbn(x.mantissa.gmp(), words - 2)) + 1 : 0;
  return Magnitude::above(static_cast<double>(mpz_getlimbn(x.mantissa.gmp(), words - 1)) + second * 0x1p-64,
                          (x.exponent + words - 1) * word_bits);
}

/// Sets the midpoint to `mantissa` B^exponent, cut to the ball's precision and without words of 0 at its end.
void set_midpoint(BigBall& x, const Integer& mantissa, std::int64_t exponent) {
  const std::int64_t excess = words_of(mantissa) - words_for(x.bits);
  const auto zeros = mantissa.sign() == 0 ? 0 : static_cast<std::int64_t>(mpz_scan1(mantissa.gmp(), 0) / word_bits);
  const std::int64_t dropped = std::max(excess, zeros);
  if (dropped > zeros) x.radius = x.radius + Magnitude::above(1, (exponent + dropped) * word_bits);
  x.exponent = mantissa.sign() == 0 ? 0 : exponent + dropped;
  mpz_tdiv_q_2exp(x.mantissa.gmp(), mantissa.gmp(), dropped * word_bits);
  if (std::abs(x.exponent) <= BigBall::max_exponent && std::abs(x.radius.exponent) <= BigBall::max_exponent * word_bits)
    return;
  x = BigBall();
  x.is_known = false;
}

/// The same for `mantissa` 2^bit_exponent. The mantissa is spoilt.
void set_scaled_midpoint(BigBall& x, Integer& mantissa, std::int64_t bit_exponent) {
  mantissa <<= bit_exponent & (word_bits - 1);
  set_midpoint(x, mantissa, bit_exponent >> 6);
}

class Summation {
 public:
  /// `for_each_term(add)` calls add(a, b) for each product. `out` may be an operand.
  template <class ForEachTerm>
  void sum(BigBall& out, const ForEachTerm& for_each_term) {
    std::int64_t top = -4 * BigBall::max_exponent;
    int bits = 0;
    bool is_known = true;
    for_each_term([&](const BigBall& a, const BigBall& b) {
      bits = std::max({bits, a.bits, b.bits});
      is_known &= a.is_known && b.is_known;
      if (a.mantissa.sign() == 0 || b.mantissa.sign() == 0) return;
      top = std::max(top, a.exponent + b.exponent + words_of(a.mantissa) + words_of(b.mantissa));
    });
    // A product's first word may be 0, and one more word takes up the truncations.
    const std::int64_t last = top - words_for(bits) - 2;
    Magnitude radius;
    std::int64_t lost_units = 0;
    mpz_set_ui(total_.gmp(), 0);
    for_each_term([&](const BigBall& a, const BigBall& b) {
      if (!b.radius.is_zero()) radius = radius + (size_of(a) + a.radius) * b.radius;
      if (!a.radius.is_zero()) radius = radius + a.radius * size_of(b);
      if (a.mantissa.sign() == 0 || b.mantissa.sign() == 0) return;
      const std::int64_t drop = last - a.exponent - b.exponent;
      if (drop > 0) lost_units += 2;
      big::multiply_high(term_, a.mantissa, b.mantissa, drop);
      total_ += term_;
    });
    out.radius = radius + Magnitude::above(static_cast<double>(lost_units), last * word_bits);
    out.bits = bits;
    out.is_known = is_known;
    set_midpoint(out, total_, last);
  }

  const BigBall one = BigBall(1);

 private:
  Integer total_, term_;
};

Activated<BigBall> to_balls(const Activated<Interval>& result) {
  return {BigBall(result.value), BigBall(result.slope)};
}

/// With e = exp(-|z|) = m 2^-k and t = 1 / (1 + e), the sigmoid is t or e t, and its slope e t t.
class Sigmoid {
 public:
  /// Replaces z by its value.
  void apply(BigBall& z, BigBall& slope) {
    const bool is_wide = !z.radius.is_zero() && z.radius.exponent > -8;
    if (!z.is_known || is_wide || size_of(z).exponent > big::max_argument_bits) {
      const Activated<BigBall> result = to_balls(sigmoid_with_slope(z.to_interval()));
      z = result.value;
      slope = result.slope;
      return;
    }
    const std::int64_t size = words_for(z.bits), point = size * word_bits, shift = point + z.exponent * word_bits;
    mpz_abs(work_.gmp(), z.mantissa.gmp());
    shift >= 0 ? work_ <<= shift : work_ >>= -shift;
    exp_.of_minus(work_, size);
    const std::int64_t k = exp_.halvings();

    mpz_set_ui(work_.gmp(), 0);
    mpz_setbit(work_.gmp(), point);
    mpz_tdiv_q_2exp(small_.gmp(), exp_.mantissa().gmp(), k);
    small_ += work_;
    work_ <<= point;
    mpz_tdiv_q(t_.gmp(), work_.gmp(), small_.gmp());
    big::multiply_high(small_, exp_.mantissa(), t_, size);
    big::multiply_high(work_, small_, t_, size);

    // Within a radius r <= 1 of z, value and slope both move by at most slope (r + r^2).
    const Magnitude growth = z.radius + z.radius * z.radius;
    const auto finish = [&](BigBall& ball, Integer& mantissa, std::int64_t halvings) {
      ball.bits = z.bits;
      ball.is_known = true;
      ball.radius = Magnitude::above(1, big::exp_error_bits + 3 - point - halvings);
      set_scaled_midpoint(ball, mantissa, -point - halvings);
    };
    finish(slope, work_, k);
    z.mantissa.sign() < 0 ? finish(z, small_, k) : finish(z, t_, 0);
    const Magnitude drift = (size_of(slope) + slope.radius) * growth;
    z.radius = z.radius + drift;
    slope.radius = slope.radius + drift;
  }

 private:
  big::Exponential exp_;
  Integer t_, small_, work_;
};

}  // namespace

BigBall::BigBall(const Interval& value) : bits(value.precision().value) {
  constexpr std::int64_t limit = max_exponent * word_bits / 2;
  is_known = !value.may_be_undefined() && value.binary_exponent() < limit;
  if (!is_known || value.is_zero()) return;
  std::vector<std::uint64_t> words(words_for(bits) - 1);
  const std::optional<LimbScale> scale = value.binary_exponent() > -limit ? value.to_limbs(words) : std::nullopt;
  if (!scale) {
    radius = Magnitude::above(1, std::max(value.binary_exponent(), -limit));
    return;
  }
  radius = Magnitude::above(scale->radius, std::max(scale->radius_exponent, -limit));
  Integer whole;
  mpz_import(whole.gmp(), words.size(), -1, sizeof(std::uint64_t), 0, 0, words.data());
  if (scale->negative) mpz_neg(whole.gmp(), whole.gmp());
  set_scaled_midpoint(*this, whole, scale->exponent);
}

BigBall::BigBall(double value, Bits precision) : bits(precision.value) {
  if (!detail::is_finite(value)) throw InputError("a ball needs a finite number, not NaN or an infinity");
  const detail::ScaledWord size = detail::split(value);
  mpz_set_ui(mantissa.gmp(), size.word);
  if (std::bit_cast<std::int64_t>(value) < 0) mpz_neg(mantissa.gmp(), mantissa.gmp());
  set_scaled_midpoint(*this, mantissa, size.exponent);
}

BigBall::BigBall(const Exact& value, Bits precision)
    : BigBall(value.is_double() ? BigBall(value.to_double(), precision) : BigBall(value.to_interval(precision))) {}

Interval BigBall::to_interval() const {
  if (!is_known) return Interval::whole_line(precision());
  // A short midpoint is padded, since the radius may be rounded to about its last word.
  const std::int64_t padding = mantissa.sign() == 0 ? 0 : words_for(bits) - words_of(mantissa);
  std::vector<std::uint64_t> words(padding + words_of(mantissa));
  std::copy_n(mpz_limbs_read(mantissa.gmp()), words_of(mantissa), words.begin() + padding);
  return Interval::from_limbs(
      words, {mantissa.sign() < 0, (exponent - padding) * word_bits, radius.fraction, radius.exponent}, precision());
}

BigBall BigBall::operator-() const {
  BigBall negated = *this;
  mpz_neg(negated.mantissa.gmp(), mantissa.gmp());
  return negated;
}

BigBall operator+(const BigBall& a, const BigBall& b) {
  BigBall sum = a;
  ArrayOps<BigBall>::add_rows({.totals = &sum, .values = {&b}, .rows = 1, .terms = 1});
  return sum;
}

BigBall operator*(const BigBall& a, const BigBall& b) {
  BigBall product;
  Summation().sum(product, [&](const auto& add) { add(a, b); });
  return product;
}

BigBall operator/(const BigBall& a, const BigBall& b) { return BigBall(a.to_interval() / b.to_interval()); }

Activated<BigBall> relu_with_slope(const BigBall& z) { return to_balls(relu_with_slope(z.to_interval())); }

Activated<BigBall> sigmoid_with_slope(const BigBall& z) {
  Activated<BigBall> result = {z, {}};
  Sigmoid().apply(result.value, result.slope);
  return result;
}

void ArrayOps<BigBall>::activate(Activation activation, BigBall* values, BigBall* slopes, std::size_t count) {
  if (activation != Activation::sigmoid) return ElementwiseOps<BigBall>::activate(activation, values, slopes, count);
  Sigmoid sigmoid;
  BigBall unused;
  for (std::size_t i = 0; i < count; ++i) sigmoid.apply(values[i], slopes != nullptr ? slopes[i] : unused);
}

void ArrayOps<BigBall>::multiply_add(const MatrixProduct<BigBall>& product) {
  Summation summation;
  for (std::size_t i = 0; i < product.rows; ++i) {
    for (std::size_t k = 0; k < product.columns; ++k) {
      summation.sum(product.out(i, k), [&](const auto& add) {
        if (product.start.data != nullptr) add(product.start(i, k), summation.one);
        for (std::size_t j = 0; j < product.terms; ++j) add(product.left(i, j), product.right(j, k));
      });
    }
  }
}

void ArrayOps<BigBall>::multiply_each(BigBall* values, const BigBall* factors, std::size_t count) {
  Summation summation;
  for (std::size_t i = 0; i < count; ++i)
    summation.sum(values[i], [&](const auto& add) { add(values[i], factors[i]); });
}

void ArrayOps<BigBall>::add_rows(const RowSums<BigBall>& sums) {
  Summation summation;
  for (std::size_t i = 0; i < sums.rows; ++i) {
    BigBall& total = sums.totals[i * sums.total_step];
    summation.sum(total, [&](const auto& add) {
      add(total, summation.one);
      for (std::size_t j = 0; j < sums.terms; ++j) add(sums.values(i, j), summation.one);
    });
  }
}

}  // namespace squasher
