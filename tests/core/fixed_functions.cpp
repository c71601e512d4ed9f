#include "squasher/core/fixed.hpp"
#include "squasher/scalars/interval.hpp"
#include "squasher/scalars/random.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

using Q16 = Fixed<std::int32_t, 16>;

static_assert(sqrt(Q16(2.25)) == Q16(1.5) && sin(Q16(0)) == 0 && cos(Q16(0)) == 1 && log(Q16(1)) == 0);
static_assert(exp(Q16(0)) == 1 && atan2(Q16(0), Q16(3)) == 0 && atan2(Q16(0), Q16(0)) == 0);
static_assert(sqrt(Q16(-1)) == 0 && log(Q16(-1)) == 0 && log(Q16(0)) == Q16::lowest());

/// Checks what each function gives before the last rounding against `Interval`, which is MPFR.
template <int Fraction>
void check_before_rounding(std::int64_t raw, std::int64_t other) {
  constexpr Bits bits{96};
  const Interval x = ldexp(Interval(raw, bits), -Fraction);
  const auto error = [](q60::Scaled found, const Interval& wanted) {
    return (ldexp(Interval(found.integer), -found.bits) - wanted).magnitude();
  };
  Interval worst = max(error(q60::sine<Fraction>(raw, 0), sin(x)), error(q60::sine<Fraction>(raw, 1), cos(x)));
  if (raw > 0) worst = max(worst, error(q60::logarithm<Fraction>(raw), log(x)));
  if (raw != 0)
    worst = max(worst, error(q60::angle<Fraction>(raw, other), atan2(Interval(raw, bits), Interval(other))));
  // Larger values fit no format.
  if (x.upper_double() < 0.7 * (31 - Fraction)) worst = max(worst, error(q60::exponential<Fraction>(raw), exp(x)));
  if (ldexp(worst, Fraction + 10).upper_double() > 1) FAIL(Fraction << " fraction bits, " << raw << ", " << other);
}

template <int... Fractions>
void check_formats(std::integer_sequence<int, Fractions...> /*formats*/, int trials) {
  RandomStream random(1);
  for (int trial = 0; trial < trials; ++trial) {
    const auto draw = [&] { return random.integer(INT32_MIN, INT32_MAX) >> random.index(32); };
    const std::int64_t raw = trial < 2 ? INT32_MAX - std::int64_t{trial} * UINT32_MAX : draw();
    // The series of the angle is at its worst near a slope of 2/5.
    const std::int64_t other = trial % 2 == 0 ? draw() : raw * 2 / 5 + trial % 3;
    (check_before_rounding<Fractions>(raw, other), ...);
  }
  SUCCEED();
}

TEST_CASE("the functions of Fixed have ten bits to spare, in every format") {
  check_formats(std::make_integer_sequence<int, 32>(), 500);
}

TEST_CASE("the functions of Fixed have ten bits to spare, on many more arguments", "[.long]") {
  check_formats(std::make_integer_sequence<int, 32>(), 100'000);
}

TEMPLATE_TEST_CASE("the functions of Fixed are rounded by its rule, and saturate", "", Q16, (Fixed<std::int16_t, 15>),
                   (Fixed<std::int32_t, 31, FixedRounding::down>),
                   (Fixed<std::int8_t, 0, FixedRounding::toward_zero>)) {
  using T = TestType;
  const bool to_nearest = std::numeric_limits<T>::round_style == std::round_to_nearest;
  const auto ulps = [](T found, double wanted) {
    const double held = std::clamp(wanted, static_cast<double>(T::lowest()), static_cast<double>(T::max()));
    return std::ldexp(std::abs(static_cast<double>(found) - held), T::fraction_bits);
  };
  RandomStream random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const std::int64_t raw = random.integer(T::lowest().raw(), T::max().raw()) >> random.index(8 * sizeof(T));
    const T x = T::from_scaled(raw, T::fraction_bits);
    const auto real = static_cast<double>(x);
    const T half = T::max() / 2;
    CAPTURE(raw);
    const double worst =
        std::max({ulps(sin(x), std::sin(real)), ulps(cos(x), std::cos(real)), ulps(exp(x), std::exp(real)),
                  ulps(atan2(half, x), std::atan2(static_cast<double>(half), real)),
                  raw > 0 ? ulps(log(x), std::log(real)) : 0});
    REQUIRE(worst <= (to_nearest ? 0.501 : 1.001));
    if (raw >= 0) REQUIRE(sqrt(x) == T(std::sqrt(static_cast<long double>(real))));
  }
}

}  // namespace
}  // namespace squasher
