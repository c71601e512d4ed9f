#pragma once

// Integer kernels for the centred sigmoid c(z) = sigma(z) - 1/2, which needs one bit less than sigma.
// `Fixed` and the C code of `quantize` both use them. A kernel has:
//   fine(z)  c(z * argument_scale * 2^-argument_bits) with `fine_bits` fraction bits;
//   value(z) the same, rounded to `result_bits`;
//   error_in_hundredths, a proved bound on the error of value(z) for every z, in hundredths of its last place.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "squasher/core/fixed_series.hpp"

namespace squasher {

/// 1024 lines on [-11.25, 11.25), beyond which the result is +-1/2; monotone after rounding. A table word is the line's
/// value at the left end, plus the rounding half, and its low bits double as the slope.
/// It is a template so that only its users spend compile time on the table.
template <int ErrorInHundredths>
struct LinearSigmoid {
  static constexpr int argument_scale = 45;
  static constexpr int argument_bits = 23;
  static constexpr int position_bits = 12;
  static constexpr int slope_bits = 12;
  static constexpr int fine_bits = 31;
  static constexpr int result_bits = 15;
  static constexpr int error_in_hundredths = ErrorInHundredths;
  static constexpr std::size_t segments = 1024;
  static constexpr std::int32_t limit = std::int32_t{segments / 2} << position_bits;
  static constexpr std::int32_t half = std::int32_t{1} << (fine_bits - result_bits - 1);

  [[nodiscard]] static constexpr std::int32_t on_line(std::int32_t word, std::int32_t position) {
    return word + (word & ((1 << slope_bits) - 1)) * position;
  }

  static constexpr std::array<std::int32_t, segments> table = [] {
    std::array<std::int32_t, segments> words{};
    constexpr std::int64_t step = argument_scale * (q60::one >> (argument_bits - position_bits));
    q60::fit_segments<1>(segments / 2, step, [&words](std::size_t segment, auto tail) {
      const std::int64_t slope = q60::round_to(-tail[1], fine_bits - position_bits);
      const auto word = [slope](std::int64_t at_centre) {
        const std::int64_t at_left = q60::round_to(at_centre, fine_bits) - (slope << (position_bits - 1)) + half;
        return static_cast<std::int32_t>((((((at_left - slope) >> (slope_bits - 1)) + 1) >> 1) << slope_bits) + slope);
      };
      words[segments / 2 + segment] = word(q60::one / 2 - tail[0]);
      words[segments / 2 - 1 - segment] = word(tail[0] - q60::one / 2);
    });
    // Rounding the words can make a line start below the result at which the last one ended.
    for (std::size_t i = 1; i < segments; ++i) {
      const std::int32_t end = on_line(words[i - 1], (1 << position_bits) - 1);
      if (words[i] >> (fine_bits - result_bits) < end >> (fine_bits - result_bits)) words[i] += 1 << slope_bits;
    }
    return words;
  }();

  [[nodiscard]] static constexpr std::int32_t fine(std::int64_t z) {
    const auto from_left = static_cast<std::int32_t>(std::clamp<std::int64_t>(z, -limit, limit - 1)) + limit;
    const std::int32_t word = table[static_cast<std::size_t>(from_left >> position_bits)];
    return on_line(word, from_left & ((1 << position_bits) - 1)) - half;
  }
  [[nodiscard]] static constexpr std::int32_t value(std::int64_t z) {
    return (fine(z) + half) >> (fine_bits - result_bits);
  }
};

struct PolynomialLayout {
  int argument_bits = 0;
  int result_bits = 0;
  /// A segment is 2^-step_bits wide.
  int step_bits = 0;
  std::size_t segments = 0;
  std::size_t degree = 0;
  int error_in_hundredths = 0;
};

/// One polynomial per segment for the tail sigma(-|z|), in the position u in [-1/2, 1/2) inside the segment.
/// The constant term has 32 fraction bits, and the others `fine_bits`.
template <PolynomialLayout Layout>
struct PolynomialSigmoid {
  static constexpr PolynomialLayout layout = Layout;
  static constexpr int argument_scale = 1;
  static constexpr int argument_bits = Layout.argument_bits;
  static constexpr int position_bits = Layout.argument_bits - Layout.step_bits;
  static constexpr int fine_bits = 32 + Layout.step_bits;
  static constexpr int result_bits = Layout.result_bits;
  static constexpr int error_in_hundredths = Layout.error_in_hundredths;
  static constexpr std::size_t terms = Layout.degree + 1;
  static constexpr std::int64_t limit = (std::int64_t{Layout.segments} << position_bits) - 1;

  static constexpr std::array<std::int32_t, Layout.segments* terms> table = [] {
    std::array<std::int32_t, Layout.segments * terms> words{};
    q60::fit_segments<Layout.degree>(
        Layout.segments, q60::one >> Layout.step_bits, [&words](std::size_t segment, auto tail) {
          for (std::size_t k = 0; k < terms; ++k) {
            words[segment * terms + k] = static_cast<std::int32_t>(q60::round_to(tail[k], k == 0 ? 32 : fine_bits));
          }
        });
    return words;
  }();

  [[nodiscard]] static constexpr std::int64_t fine(std::int64_t z) {
    const std::int64_t size = z < 0 ? -std::max(z, -limit) : std::min(z, limit);
    const std::int32_t* coefficients = &table[static_cast<std::size_t>(size >> position_bits) * terms];
    const std::int64_t position = size & ((std::int64_t{1} << position_bits) - 1);
    const auto u = static_cast<std::int32_t>((position << (32 - position_bits)) - (std::int64_t{1} << 31));
    std::int32_t sum = 0;
    for (std::size_t k = Layout.degree; k > 0; --k) {
      sum = static_cast<std::int32_t>((std::int64_t{sum + coefficients[k]} * u) >> 32);
    }
    const std::int64_t centred = (((std::int64_t{1} << 31) - coefficients[0]) << Layout.step_bits) - sum;
    return z < 0 ? -centred : centred;
  }
  /// Ties go away from zero, so that the kernel is odd.
  [[nodiscard]] static constexpr std::int32_t value(std::int64_t z) {
    const std::int64_t centred = z < 0 ? -fine(z) : fine(z);
    const auto rounded = static_cast<std::int32_t>(((centred >> (fine_bits - result_bits - 1)) + 1) >> 1);
    return z < 0 ? -rounded : rounded;
  }
};

/// 4096 bytes, one load and one multiplication.
using Sigmoid16 = LinearSigmoid<64>;
/// 240 bytes.
using SmallSigmoid16 = PolynomialSigmoid<PolynomialLayout{
    .argument_bits = 16, .result_bits = 15, .step_bits = 0, .segments = 12, .degree = 4, .error_in_hundredths = 59}>;
/// 3520 bytes.
using Sigmoid32 = PolynomialSigmoid<PolynomialLayout{
    .argument_bits = 34, .result_bits = 30, .step_bits = 3, .segments = 176, .degree = 4, .error_in_hundredths = 73}>;
/// 792 bytes.
using SmallSigmoid32 = PolynomialSigmoid<PolynomialLayout{
    .argument_bits = 31, .result_bits = 30, .step_bits = 0, .segments = 22, .degree = 8, .error_in_hundredths = 128}>;

}  // namespace squasher
