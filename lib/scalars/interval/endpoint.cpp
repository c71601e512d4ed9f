#include <boost/container/small_vector.hpp>
#include <cstdlib>

#include "scalars/interval/endpoint_access.hpp"

namespace squasher::detail {
namespace {

/// The mantissa's limbs as an integer m, so that x = m * 2^shift.
struct ScaledInteger {
  Integer mantissa;
  std::int64_t shift = 0;
};

ScaledInteger as_scaled_integer(const Endpoint& x) {
  const int count = limb_count(x.fields.bits);
  ScaledInteger result{Integer(), clamped_exponent(x) - std::int64_t{64} * count};
  std::copy_n(limbs(x), count, mpz_limbs_write(result.mantissa.gmp(), count));
  mpz_limbs_finish(result.mantissa.gmp(), static_cast<mp_size_t>(sign(x)) * count);
  return result;
}

/// The exponent of a regular endpoint as GMP's operand, without a copy.
class ExponentView {
 public:
  explicit ExponentView(const Endpoint& x) : word_(std::abs(x.fields.exponent)) {
    const std::int64_t exponent = x.fields.exponent;
    if (x.fields.big_exponent) {
      mpz_roinit_n(value_, x.fields.heap + limb_count(x.fields.bits), exponent);
    } else {
      mpz_roinit_n(value_, &word_, exponent < 0 ? -1 : 1);
    }
  }
  ExponentView(const ExponentView&) = delete;
  ExponentView& operator=(const ExponentView&) = delete;

  operator mpz_srcptr() const { return value_; }

 private:
  std::uint64_t word_;
  mpz_t value_;
};

/// a + direction * b, on the stack if it is short: allocating an mpz costs far more than the sum.
class ExponentSum {
 public:
  ExponentSum(mpz_srcptr a, mpz_srcptr b, int direction) {
    int a_sign = mpz_sgn(a);
    int b_sign = mpz_sgn(b) * direction;
    if (mpz_cmpabs(a, b) < 0) {
      std::swap(a, b);
      std::swap(a_sign, b_sign);
    }
    sign_ = a_sign;
    const std::size_t size = mpz_size(a);
    words_.resize(size + 1);
    if (size > 0) {
      words_.back() = (a_sign == b_sign ? mpn_add : mpn_sub)(words_.data(), mpz_limbs_read(a), size, mpz_limbs_read(b),
                                                             mpz_size(b));
    }
    while (!words_.empty() && words_.back() == 0) words_.pop_back();
  }

  [[nodiscard]] int sign() const { return sign_; }
  [[nodiscard]] std::span<const std::uint64_t> words() const { return {words_.data(), words_.size()}; }
  [[nodiscard]] bool is_small() const {
    return words_.empty() || (words_.size() == 1 && words_[0] < small_exponent_limit);
  }
  [[nodiscard]] std::int64_t to_small() const {
    return words_.empty() ? 0 : sign_ * static_cast<std::int64_t>(words_[0]);
  }

 private:
  boost::container::small_vector<std::uint64_t, 8> words_;
  int sign_;
};

/// x *= 2^(direction * shift).
void add_to_exponent(Endpoint& x, mpz_srcptr shift, int direction) {
  if (!is_regular(x)) return;
  const ExponentSum exponent(ExponentView(x), shift, direction);
  const int count = limb_count(x.fields.bits);
  const std::int64_t length = exponent.is_small() ? 0 : std::ssize(exponent.words());
  if (length != (x.fields.big_exponent ? std::abs(x.fields.exponent) : 0)) {
    Endpoint moved = allocate(x.fields.bits, length);
    moved.fields.sign = x.fields.sign;
    std::copy_n(limbs(x), count, limbs(moved));
    x = std::move(moved);
  }
  x.fields.exponent = length == 0 ? exponent.to_small() : exponent.sign() * length;
  std::copy_n(exponent.words().data(), length, limbs(x) + count);
}

void refuse_if(bool too_long) {
  if (too_long) throw InputError("this number is infinite or too long to hold exactly; keep it as an Interval");
}

}  // namespace

void Endpoint::clone_heap() {
  const std::int64_t count = limb_count(fields.bits) + (fields.big_exponent ? std::abs(fields.exponent) : 0);
  auto* copy = new std::uint64_t[count];
  std::copy_n(fields.heap, count, copy);
  fields.heap = copy;
}

Integer exponent_of(const Endpoint& x) {
  Integer result;
  mpz_set(result.gmp(), ExponentView(x));
  return result;
}

std::int64_t big_exponent_gap(const Endpoint& a, const Endpoint& b) {
  const ExponentSum gap(ExponentView(a), ExponentView(b), -1);
  return gap.is_small() ? gap.to_small() : gap.sign() * small_exponent_limit;
}

void scale(Endpoint& x, const Integer& shift) { add_to_exponent(x, shift.gmp(), 1); }

void scale_far(Endpoint& x, std::int64_t shift) {
  const std::uint64_t size = shift < 0 ? -static_cast<std::uint64_t>(shift) : shift;
  mpz_t view;
  add_to_exponent(x, mpz_roinit_n(view, &size, 1), shift < 0 ? -1 : 1);
}

void scale_by_big_exponent(Endpoint& x, const Endpoint& other, int direction) {
  add_to_exponent(x, ExponentView(other), direction);
}

Endpoint from_limbs(std::span<const std::uint64_t> words, int sign) {
  while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  if (words.empty()) return {};
  refuse_if(words.size() > 4 * max_exact_bits / 64);
  const int zeros = std::countl_zero(words.back());
  const std::int64_t exponent = static_cast<std::int64_t>(64 * words.size()) - zeros;
  while (words.front() == 0) words = words.subspan(1);
  Endpoint x = allocate(static_cast<int>(64 * words.size()) - zeros);
  if (zeros == 0) {
    std::copy(words.begin(), words.end(), limbs(x));
  } else {
    mpn_lshift(limbs(x), words.data(), static_cast<mp_size_t>(words.size()), zeros);
  }
  x.fields.exponent = exponent;
  x.fields.sign = static_cast<std::int8_t>(sign);
  return x;
}

Endpoint trimmed(Endpoint x) {
  if (!is_regular(x)) return x;
  const int count = limb_count(x.fields.bits);
  const int bits = 64 * count - static_cast<int>(mpn_scan1(limbs(x), 0));
  if (limb_count(bits) == count) {
    x.fields.bits = bits;
    return x;
  }
  Endpoint result = allocate(bits);
  std::copy_n(limbs(x) + count - limb_count(bits), limb_count(bits), limbs(result));
  result.fields.sign = x.fields.sign;
  scale_like(result, x, 1);
  return result;
}

double to_double(const Endpoint& x, Round round) {
  constexpr std::uint64_t infinity = std::uint64_t{0x7FF} << 52;
  const std::int64_t exponent = clamped_exponent(x);
  round = for_magnitude(round, sign(x));
  std::uint64_t pattern = 0;
  if (exponent > 1024) {
    pattern = round == Round::down && !is_infinite(x) ? infinity - 1 : infinity;
  } else if (is_regular(x)) {
    const int top = limb_count(x.fields.bits) - 1;
    const bool sticky = top > 0 && mpn_zero_p(limbs(x), top) == 0;
    // Subnormals keep fewer than 53 bits. A carry out of the mantissa lands in the exponent, as it should.
    const auto lost = static_cast<int>(std::clamp<std::int64_t>(-1021 - exponent, 0, 60));
    const DoubleWord mantissa = DoubleWord{limbs(x)[top]} << 1 | (sticky ? 1 : 0);
    pattern = static_cast<std::uint64_t>(shift_rounded(mantissa, 12 + lost, round));
    if (lost == 0) pattern += static_cast<std::uint64_t>(exponent + 1021) << 52;
  }
  return std::bit_cast<double>(pattern | (sign(x) < 0 ? std::uint64_t{1} << 63 : 0));
}

Integer to_integer(const Endpoint& x, Round round) {
  if (sign(x) == 0) return {};
  refuse_if(clamped_exponent(x) > max_exact_bits);
  const ScaledInteger parts = as_scaled_integer(x);
  if (parts.shift >= 0) return parts.mantissa << parts.shift;
  if (round == Round::nearest) return ((parts.mantissa >> (-parts.shift - 1)) + 1) >> 1;
  return round == Round::down ? parts.mantissa >> -parts.shift : -(-parts.mantissa >> -parts.shift);
}

Rational to_rational(const Endpoint& x) {
  if (sign(x) == 0) return {};
  refuse_if(std::abs(clamped_exponent(x)) > max_exact_bits);
  const ScaledInteger parts = as_scaled_integer(x);
  return ldexp(Rational(parts.mantissa), parts.shift);
}

int compare_magnitudes(const Endpoint& a, const Endpoint& b) {
  if (!is_regular(a) || !is_regular(b)) {
    const auto rank = [](const Endpoint& x) { return is_infinite(x) ? 2 : is_regular(x) ? 1 : 0; };
    return std::clamp(rank(a) - rank(b), -1, 1);
  }
  if (const std::int64_t gap = exponent_gap(a, b); gap != 0) return gap < 0 ? -1 : 1;
  for (int i = limb_count(a.fields.bits) - 1, j = limb_count(b.fields.bits) - 1; i >= 0 || j >= 0; --i, --j) {
    const std::uint64_t left = i >= 0 ? limbs(a)[i] : 0;
    const std::uint64_t right = j >= 0 ? limbs(b)[j] : 0;
    if (left != right) return left < right ? -1 : 1;
  }
  return 0;
}

}  // namespace squasher::detail
