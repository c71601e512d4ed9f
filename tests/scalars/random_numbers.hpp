#pragma once

#include <array>
#include <random>

#include "squasher/scalars/interval.hpp"

namespace squasher::testing {

/// Seeded operands for property tests, rich in the cases that break rounding.
class RandomNumbers {
 public:
  explicit RandomNumbers(std::uint64_t seed) : engine_(seed) {}

  /// From `least` to `most`, both included.
  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  std::uint64_t word() { return engine_(); }

  /// On both sides of each change of representation.
  Bits precision() {
    constexpr std::array choices{2, 24, 53, 53, 56, 57, 63, 64, 65, 128, 200, 256, 257, 700};
    return Bits{choices[between(0, choices.size() - 1)]};
  }

  /// A point that fits the precision, in [1/2, 1) in size: random bits, or long runs of ones and zeros.
  Interval mantissa(Bits bits) {
    const int length = between(0, 3) == 0 ? between(1, bits.value) : bits.value;
    const bool runs = between(0, 2) == 0;
    Integer value = 1;
    while (value.bit_length() < length) {
      const int run = between(1, 70);
      value = runs ? ((value << run) + (between(0, 1) == 0 ? 0 : (Integer(1) << run) - 1)) : (value << 64) + word();
    }
    value >>= value.bit_length() - length;
    return ldexp(Interval(between(0, 1) == 0 ? value : -value, bits), -length);
  }

  /// Mostly small; else past the range of double, of MPFR, at the edge of a machine word, or beyond it.
  Integer exponent() {
    const int side = 2 * between(0, 1) - 1;
    switch (between(0, 11)) {
      case 0:
        return between(-1200, 1200);
      case 1:
        return side * ((Integer(1) << between(25, 31)) + between(-3, 3));
      case 2:
        return side * ((Integer(1) << between(59, 64)) + between(-70, 70));
      case 3:
        return side * ((Integer(1) << 200) + between(-70, 70));
      case 4:
      case 5:
        return between(-140, 140);
      default:
        return between(-4, 6);
    }
  }

  Interval point(Bits bits) { return ldexp(mantissa(bits), exponent()); }

  /// A point, or an interval around it of any relative width.
  Interval around(const Interval& centre) {
    const Bits bits = centre.precision();
    if (between(0, 2) == 0) return centre;
    return hull(centre, centre + centre * ldexp(mantissa(bits), between(-bits.value, 3)));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace squasher::testing
