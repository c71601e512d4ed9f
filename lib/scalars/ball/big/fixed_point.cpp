#include "scalars/ball/big/fixed_point.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "scalars/float_environment.hpp"
#include "simd/long_product.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher::big {
namespace {

/// From this many words in the shorter factor on, vectors beat GMP.
constexpr std::int64_t vector_words = 12;

/// log(1 + d 2^-j) for each digit d > 0, at the places j = w, 2w, ... of digits with w bits. Each is within 2 units.
struct Logarithms {
  explicit Logarithms(std::int64_t size) : digit_bits(size <= 80 ? 4 : size <= 280 ? 2 : 1) {
    // More reduced words shorten the series, but each digit costs three passes over the words.
    while (40 * reduced_words * (reduced_words + 1) < size * digit_bits) ++reduced_words;
    const std::int64_t bits = (size + 1) * word_bits;
    of_two = floor(ldexp(log(Interval(2, Bits{bits})).lower_rational(), bits)) >> word_bits;
    for (std::int64_t place = digit_bits; place <= reduced_words * word_bits; place += digit_bits) {
      std::vector<Integer>& row = by_place.emplace_back();
      for (std::int64_t digit = 1; digit >> digit_bits == 0; ++digit)
        row.push_back(series(digit, place, bits) >> word_bits);
    }
  }

  int digit_bits;
  /// An argument is reduced until this many words after the point are 0.
  std::int64_t reduced_words = 1;
  Integer of_two;
  std::vector<std::vector<Integer>> by_place;

 private:
  /// log(1 + t) = 2 (s + s^3 / 3 + ...) with s = t / (2 + t) = d / (2^(j+1) + d), for t = d 2^-j.
  static Integer series(std::int64_t digit, std::int64_t place, std::int64_t bits) {
    const Integer divisor = (Integer(2) << place) + digit, square = divisor * divisor;
    Integer power = (Integer(2 * digit) << bits) / divisor, sum, term;
    for (std::int64_t i = 1; power.sign() > 0; i += 2) {
      mpz_tdiv_q_ui(term.gmp(), power.gmp(), i);
      sum += term;
      mpz_mul_ui(term.gmp(), power.gmp(), digit * digit);
      mpz_tdiv_q(power.gmp(), term.gmp(), square.gmp());
    }
    return sum;
  }
};

/// Built on first use for each size, and then kept.
const Logarithms& logarithms_for(std::int64_t size) {
  static std::mutex mutex;
  static std::map<std::int64_t, Logarithms> tables;
  const std::scoped_lock lock(mutex);
  return tables.try_emplace(size, size).first->second;
}

}  // namespace

void multiply_high(Integer& out, const Integer& a, const Integer& b, std::int64_t drop) {
  const std::int64_t a_size = words_of(a), b_size = words_of(b);
  if (a_size < b_size) return multiply_high(out, b, a, drop);
  if (b_size == 0 || drop >= a_size + b_size) return mpz_set_ui(out.gmp(), 0);
  const simd::LongProduct& vectors = simd::long_product();
  if (drop <= 0 || b_size < vector_words || a_size > std::int64_t{simd::max_factor_words} ||
      vectors.leading_words == nullptr) {
    mpz_mul(out.gmp(), a.gmp(), b.gmp());
    return drop > 0 ? mpz_tdiv_q_2exp(out.gmp(), out.gmp(), drop * word_bits)
                    : mpz_mul_2exp(out.gmp(), out.gmp(), -drop * word_bits);
  }
  const auto words = [](const Integer& x) { return std::span(mpz_limbs_read(x.gmp()), mpz_size(x.gmp())); };
  const std::int64_t size = a_size + b_size - drop;
  const std::span leading(mpz_limbs_write(out.gmp(), size), size);
  {
    const StandardFloatEnvironment environment;
    std::optional<RoundingTowardZero> rounding;
    if (vectors.rounds_toward_zero) rounding.emplace();
    vectors.leading_words(words(a), words(b), leading);
  }
  mpz_limbs_finish(out.gmp(), size * a.sign() * b.sign());
}

void Exponential::of_minus(const Integer& a, std::int64_t size) {
  const Logarithms& logarithms = logarithms_for(size);
  // -a = r - k log 2, and then r = x + the sum of one log(1 + d 2^-j) for each place j.
  Integer& x = reduced_;
  mpz_cdiv_qr(halvings_.gmp(), x.gmp(), a.gmp(), logarithms.of_two.gmp());
  mpz_neg(x.gmp(), x.gmp());
  digits_.clear();
  std::int64_t bit = size * word_bits;
  for (const std::vector<Integer>& row : logarithms.by_place) {
    // As log(1 + t) < t, the digit is at least that of x itself.
    bit -= logarithms.digit_bits;
    std::size_t digit = mpz_getlimbn(x.gmp(), bit / word_bits) >> bit % word_bits & row.size();
    while (digit < row.size() && row[digit] <= x) ++digit;
    digits_.push_back(digit);
    if (digit > 0) x -= row[digit - 1];
  }
  sum_series(size, logarithms.reduced_words);
  for (std::size_t i = 0; i < digits_.size(); ++i) {
    if (digits_[i] == 0) continue;
    mpz_tdiv_q_2exp(part_.gmp(), sum_.gmp(), (i + 1) * logarithms.digit_bits);
    mpz_addmul_ui(sum_.gmp(), part_.gmp(), digits_[i]);
  }
}

// exp(x) for 0 <= x < B^-zeros. Terms go in blocks that share the first powers of x, so that most need only a product
// with one word. Each block is smaller than the one before by x^block, and has that many words fewer.
void Exponential::sum_series(std::int64_t size, std::int64_t zeros) {
  const std::int64_t terms = (size + zeros - 1) / zeros;
  std::int64_t block = 2;
  while (2 * block * block < terms) ++block;
  powers_.resize(block + 1);
  mpz_set_ui(powers_[0].gmp(), 0);
  mpz_setbit(powers_[0].gmp(), size * word_bits);
  mpz_swap(powers_[1].gmp(), reduced_.gmp());
  for (std::int64_t i = 2; i <= block; ++i) multiply_high(powers_[i], powers_[i / 2], powers_[i - i / 2], size);

  // The partial result is sum / divisor.
  mpz_set_ui(sum_.gmp(), 0);
  std::uint64_t divisor = 1;
  for (std::int64_t i = terms - 1; i >= 0; --i) {
    if ((i + 1) % block == 0) {
      multiply_high(part_, sum_, powers_[block], size - block * zeros);
      mpz_swap(sum_.gmp(), part_.gmp());
    }
    if (divisor >> 52U != 0) mpz_tdiv_q_ui(sum_.gmp(), sum_.gmp(), std::exchange(divisor, 1));
    divisor *= i + 1;
    const Integer& power = powers_[i % block];
    const std::int64_t dropped = std::min(i / block * block * zeros, words_of(power));
    mpz_t leading;
    mpz_roinit_n(leading, mpz_limbs_read(power.gmp()) + dropped, words_of(power) - dropped);
    mpz_addmul_ui(sum_.gmp(), leading, divisor);
  }
  mpz_tdiv_q_ui(sum_.gmp(), sum_.gmp(), divisor);
}

}  // namespace squasher::big
