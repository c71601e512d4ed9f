// What the proofs of the rounding errors assume about double. This file is compiled with the flags of the whole
// library, so a flag that breaks an assumption stops the build.

#include <bit>
#include <cfloat>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace squasher {

using DoubleLimits = std::numeric_limits<double>;

static_assert(DoubleLimits::is_iec559 && DoubleLimits::digits == 53 && DoubleLimits::max_exponent == 1024 &&
                  std::bit_cast<std::uint64_t>(DoubleLimits::denorm_min()) == 1,
              "The proofs need double to be IEEE 754 binary64, with subnormals and in the byte order of integers.");

static_assert(FLT_EVAL_METHOD == 0,
              "The proofs need each operation on doubles to round once, to 53 bits. Keep -mfpmath=387 and "
              "-ffp-eval-method away from squasher: set them on your own targets.");

static_assert(std::is_same_v<decltype(0.1), double>,
              "The proofs need constants to be doubles. Keep -fsingle-precision-constant away from squasher: set it on "
              "your own targets.");

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#error "The proofs need operations on doubles as written. Do not add -ffast-math or its parts to squasher's targets."
#endif

}  // namespace squasher
