#pragma once

#include <optional>

#include "scalars/interval/mpfr_call.hpp"
#include "scalars/word_arithmetic.hpp"

namespace squasher::detail {

/// Correctly rounded arithmetic on endpoints at one precision. MPFR sees only mantissas and small exponents.
///
/// With precision 0 each result gets the bits that make it exact; where that is impossible or takes more than
/// `exact_limit`, it gets 64 and `lost_exactness` turns true.
///
/// 0 * inf is 0, and x / 0 has the sign of x. inf - inf and inf / inf give the furthest limit in the direction asked.
class Rounder {
 public:
  static constexpr int exact_limit = 16384;

  explicit Rounder(int bits) : bits_(bits), word_sized_(bits != 0 && bits <= max_word_bits) {}

  [[nodiscard]] bool lost_exactness() const { return bits_ == 0 && inexact_; }

  Endpoint rounded(const Endpoint& a, Round round);
  Endpoint add(const Endpoint& a, const Endpoint& b, Round round) { return add_signed(a, b, sign(b), round); }
  Endpoint subtract(const Endpoint& a, const Endpoint& b, Round round) { return add_signed(a, b, -sign(b), round); }
  Endpoint multiply(const Endpoint& a, const Endpoint& b, Round round) {
    return are_words(a, b) ? multiply_words(a, b, bits_, round) : multiply_long(a, b, round);
  }
  Endpoint divide(const Endpoint& a, const Endpoint& b, Round round);
  /// a >= 0.
  Endpoint sqrt(const Endpoint& a, Round round);

 private:
  [[nodiscard]] bool are_words(const Endpoint& a, const Endpoint& b) const {
    return word_sized_ && is_regular(a) && is_regular(b) && is_word(a) && is_word(b);
  }
  Endpoint add_signed(const Endpoint& a, const Endpoint& b, int b_sign, Round round) {
    return are_words(a, b) ? add_words(a, b, b_sign, bits_, round) : add_long(a, b, b_sign, round);
  }
  Endpoint add_long(const Endpoint& a, const Endpoint& b, int b_sign, Round round);
  Endpoint multiply_long(const Endpoint& a, const Endpoint& b, Round round);
  /// The precision of a result that would be exact, if ever, with `needed` bits.
  [[nodiscard]] int result_bits(std::int64_t needed) const;
  template <class Operation>
  Endpoint call(int bits, const Operation& operation);

  int bits_;
  bool word_sized_;
  bool inexact_ = false;
  std::optional<MpfrScope> scope_;
};

}  // namespace squasher::detail
