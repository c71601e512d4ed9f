#pragma once

// The one table of constants of the double-precision exponential and sigmoid. The kernels compile it, and the
// scripts in proofs/rounding/ are generated from it.

#include <array>

namespace squasher::exp_constants {

inline constexpr double log2_e = 0x1.71547652b82fep+0;
/// log 2 = log_2_high + log_2_low, to within 2^-110.
inline constexpr double log_2_high = 0x1.62e42fefa39efp-1;
inline constexpr double log_2_low = 0x1.abc9e3b39803fp-56;

/// The doubles nearest to 1/0!, 1/1!, ..., 1/13!.
inline constexpr std::array<double, 14> taylor = {0x1p+0,
                                                  0x1p+0,
                                                  0x1p-1,
                                                  0x1.5555555555555p-3,
                                                  0x1.5555555555555p-5,
                                                  0x1.1111111111111p-7,
                                                  0x1.6c16c16c16c17p-10,
                                                  0x1.a01a01a01a01ap-13,
                                                  0x1.a01a01a01a01ap-16,
                                                  0x1.71de3a556c734p-19,
                                                  0x1.27e4fb7789f5cp-22,
                                                  0x1.ae64567f544e4p-26,
                                                  0x1.1eed8eff8d898p-29,
                                                  0x1.6124613a86d09p-33};

/// Relative errors in units of 2^-53, for |z| <= 2^40 and exp(-|z|) >= 2^-1011.
inline constexpr double exp_error = 1.37;
inline constexpr double sigmoid_error = 4;
inline constexpr double slope_error = 6.5;

}  // namespace squasher::exp_constants
