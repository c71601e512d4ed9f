#include "scalars/ball/big/fixed_point.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <vector>

#include "squasher/scalars/interval.hpp"

namespace squasher::big {
namespace {

/// From this many words on, GMP's whole product beats half of a schoolbook one.
constexpr std::int64_t whole_product_words = 100;

/// The argument is reduced until this many words after the point are 0. More shorten the series, but each bit costs
/// three passes over the words.
std::int64_t reduced_words(std::int64_t size) {
  std::int64_t words = 1;
  while (12 * words * (words + 1) < size) ++words;
  return words;
}

/// log(1 + 2^-j) for j from 0 to the reduced bits, each within 2 units.
std::vector<Integer> compute_logarithms(std::int64_t size) {
  const std::int64_t bits = (size + 1) * word_bits;
  std::vector<Integer> logarithms = {floor(ldexp(log(Interval(2, Bits{bits})).lower_rational(), bits)) >> word_bits};
  Integer term;
  for (std::int64_t j = 1; j <= reduced_words(size) * word_bits; ++j) {
    Integer sum;
    for (std::int64_t i = 1; i * j <= bits; ++i) {
      mpz_set_ui(term.gmp(), 0);
      mpz_setbit(term.gmp(), bits - i * j);
      mpz_tdiv_q_ui(term.gmp(), term.gmp(), i);
      i % 2 == 1 ? sum += term : sum -= term;
    }
    logarithms.push_back(sum >> word_bits);
  }
  return logarithms;
}

/// Built on first use for each size, and then kept.
const std::vector<Integer>& logarithms_for(std::int64_t size) {
  static std::mutex mutex;
  static std::map<std::int64_t, std::vector<Integer>> tables;
  const std::scoped_lock lock(mutex);
  std::vector<Integer>& table = tables[size];
  if (table.empty()) table = compute_logarithms(size);
  return table;
}

/// exp(x) for 0 <= x < B^-zeros. Terms go in blocks that share the first powers of x, so that most need only a short
/// division. Each block is smaller than the one before by x^block, and has that many words fewer.
Integer exp_series(Integer x, std::int64_t size, std::int64_t zeros) {
  const std::int64_t terms = (size + zeros - 1) / zeros;
  std::int64_t block = 2;
  while (2 * block * block < terms) ++block;
  std::vector<Integer> powers(block + 1);
  mpz_setbit(powers[0].gmp(), size * word_bits);
  powers[1] = std::move(x);
  for (std::int64_t i = 2; i <= block; ++i) multiply_high(powers[i], powers[i / 2], powers[i - i / 2], size);

  Integer sum, scaled;
  for (std::int64_t i = terms - 1; i >= 0; --i) {
    if ((i + 1) % block == 0) {
      multiply_high(scaled, sum, powers[block], size - block * zeros);
      mpz_swap(sum.gmp(), scaled.gmp());
    }
    mpz_tdiv_q_ui(sum.gmp(), sum.gmp(), i + 1);
    const Integer& power = powers[i % block];
    const std::int64_t dropped = std::min(i / block * block * zeros, words_of(power));
    mpz_t leading;
    mpz_add(sum.gmp(), sum.gmp(),
            mpz_roinit_n(leading, mpz_limbs_read(power.gmp()) + dropped, words_of(power) - dropped));
  }
  return sum;
}

}  // namespace

void multiply_high(Integer& out, const Integer& a, const Integer& b, std::int64_t drop) {
  const std::int64_t a_size = words_of(a), b_size = words_of(b);
  if (a_size < b_size) return multiply_high(out, b, a, drop);
  if (b_size == 0 || drop >= a_size + b_size) return mpz_set_ui(out.gmp(), 0);
  if (2 * drop <= b_size || b_size >= whole_product_words) {
    mpz_mul(out.gmp(), a.gmp(), b.gmp());
    return drop > 0 ? mpz_tdiv_q_2exp(out.gmp(), out.gmp(), drop * word_bits)
                    : mpz_mul_2exp(out.gmp(), out.gmp(), -drop * word_bits);
  }
  // Only the products of words i + j >= drop - 1, row by row.
  const std::int64_t first = drop - 1, size = a_size + b_size - first;
  const mp_limb_t* x = mpz_limbs_read(a.gmp());
  const mp_limb_t* y = mpz_limbs_read(b.gmp());
  mp_limb_t* sum = mpz_limbs_write(out.gmp(), size);
  std::fill_n(sum, size, 0);
  for (std::int64_t j = std::max<std::int64_t>(first - a_size + 1, 0); j < b_size; ++j) {
    const std::int64_t i = std::max<std::int64_t>(first - j, 0);
    sum[a_size + j - first] = mpn_addmul_1(sum + i + j - first, x + i, a_size - i, y[j]);
  }
  std::copy(sum + 1, sum + size, sum);
  mpz_limbs_finish(out.gmp(), (size - 1) * a.sign() * b.sign());
}

Exponential exp_of_minus(const Integer& a, std::int64_t size) {
  const std::vector<Integer>& logarithms = logarithms_for(size);
  // -a = r - k log 2, and then r = x + the sum of some log(1 + 2^-j).
  Integer k, x;
  mpz_cdiv_qr(k.gmp(), x.gmp(), a.gmp(), logarithms[0].gmp());
  mpz_neg(x.gmp(), x.gmp());
  std::vector<std::size_t> factors;
  factors.reserve(logarithms.size());
  for (std::size_t j = 1; j < logarithms.size(); ++j) {
    if (x < logarithms[j]) continue;
    x -= logarithms[j];
    factors.push_back(j);
  }
  Exponential result = {exp_series(std::move(x), size, reduced_words(size)), k.to_int64()};
  Integer part;
  for (const std::size_t j : factors) {
    mpz_tdiv_q_2exp(part.gmp(), result.mantissa.gmp(), j);
    result.mantissa += part;
  }
  return result;
}

}  // namespace squasher::big
