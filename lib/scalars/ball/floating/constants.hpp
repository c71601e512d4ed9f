#pragma once

// The limits and error constants of WideBall and LongBall. The scripts in proofs/rounding take them from here.

#include <cstdint>

namespace squasher::floating {

/// Exponents. Zero and the mark lie so far out that a product's exponent, the plain sum, still tells its kind.
inline constexpr std::int64_t max_exponent = std::int64_t{1} << 58;
inline constexpr std::int64_t zero_exponent = -4 * max_exponent;
inline constexpr std::int64_t marked_exponent = 8 * max_exponent;
inline constexpr std::int64_t least_nonzero_exponent = -5 * (max_exponent / 2);

/// Pays for the roundings made in computing a radius.
inline constexpr double radius_inflation = 0x1p-45;
/// A sigmoid's argument with a larger radius is marked.
inline constexpr double max_sigmoid_radius = 0.5;
/// So is a divisor with a larger radius, before scaling by its exponent.
inline constexpr double max_divisor_radius = 0x1p-20;
/// 1 / m moves by at most (1 + this) r / m^2 within such a radius r.
inline constexpr double divisor_growth = 0x1p-18;

namespace wide {

/// The terms of a sum between two normalisations.
inline constexpr int max_terms = 128;
/// No term is scaled down further. Its error is then part of `radius_floor`, as is underflow.
inline constexpr int max_shift = 200;
inline constexpr double radius_floor = 0x1.1p-193;
/// The relative error of one rounding to nearest.
inline constexpr double rounding_error = 0x1p-53;
/// A sigmoid's argument is below 2^this.
inline constexpr int max_sigmoid_exponent = 40;

}  // namespace wide

namespace limbs {

inline constexpr int limb_bits = 52;
inline constexpr std::int64_t limb_mask = (std::int64_t{1} << limb_bits) - 1;
/// The terms of a sum between two normalisations, and the spare bits above them.
inline constexpr int max_terms = 32;
inline constexpr int headroom = 7;
/// A sigmoid's argument is below 2^this.
inline constexpr int max_sigmoid_exponent = 47;
/// k = floor(a log2(e) - reduction_offset) keeps a - k ln 2 in [0, 1), however the doubles round.
inline constexpr double log2_of_e = 0x1.71547652b82fep+0;
inline constexpr double reduction_offset = 0.25;
/// Each table of exp takes `digit_bits` of the argument's first limb.
inline constexpr int digit_bits = 9;
inline constexpr int table_count = 6;
/// The first guess at a reciprocal is lowered by this many units of its limb, to lie below the truth.
inline constexpr int reciprocal_margin = 3;

// Errors of a number with n limbs, in units of its last limb.
inline constexpr double truncation_error = 1;
inline constexpr double reciprocal_error = 4.25;
constexpr double exp_error(int n) { return 2 * n + 14; }
constexpr double sigmoid_error(int n) { return exp_error(n) + 12; }
/// The error of one term of a sum, in units of the guard limb that follows the last.
constexpr double term_error(int n) { return 4 * n + 8; }

}  // namespace limbs

namespace far {

/// From this exponent on, an argument is pulled in to between `pull` ln 2 and (`pull` + 1) ln 2.
inline constexpr int long_exponent = 12;
inline constexpr std::int64_t long_pull = 2048;
inline constexpr int steep_exponent = 10;
inline constexpr std::int64_t steep_pull = 128;
/// What SteepBall's pulled argument loses in doubles.
inline constexpr double steep_error = 0x1p-44;
/// The tail of a far argument of SteepBall is below 2^-this.
inline constexpr int steep_tail = 700;
/// Pays for a rounding of the argument's radius, and for taking the tails to be exponentials.
inline constexpr double inflation = 0x1p-40;

}  // namespace far
}  // namespace squasher::floating
