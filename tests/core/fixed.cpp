#include "squasher/core/fixed.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <string>

#include "squasher/core/dense.hpp"
#include "squasher/core/fixed_text.hpp"
#include "squasher/scalars/random.hpp"
#include "squasher/scalars/rational.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

template <FixedRounding Rule = FixedRounding::nearest_even>
using Q16 = Fixed<std::int32_t, 16, Rule>;
using Q24 = Fixed<std::int32_t, 24>;
using Q12 = Fixed<std::int16_t, 12>;
using Q15 = Fixed<std::int16_t, 15>;

static_assert(FieldScalar<Q12> && FieldScalar<Q15> && FieldScalar<Q24> && sizeof(Q12) == 2);
static_assert(!std::convertible_to<double, Q12> && !std::convertible_to<int, Q12>);
static_assert(Q12(1.5) * Q12(-2) == Q12(-3) && sigmoid(Q12(0)) == Q12(0.5));

static_assert(std::numeric_limits<Q12>::is_specialized && !std::numeric_limits<Q12>::is_integer);
static_assert(std::numeric_limits<Q12>::epsilon() == Q12(0x1p-12) && std::numeric_limits<Q12>::lowest() == Q12(-8));
static_assert(std::numeric_limits<Q12>::round_style == std::round_to_nearest &&
              std::numeric_limits<Q12>::round_error() == Q12(0.5));
static_assert(std::numeric_limits<Q16<FixedRounding::down>>::round_style == std::round_toward_neg_infinity);

Integer by_rule(FixedRounding rule, const Rational& x) {
  const Integer below = floor(x);
  const bool tie = x - below == Rational(1, 2);
  switch (rule) {
    case FixedRounding::down:
      return floor(x);
    case FixedRounding::toward_zero:
      return x.sign() < 0 ? ceil(x) : below;
    case FixedRounding::nearest_away:
      return x.sign() < 0 ? -round(-x) : round(x);
    case FixedRounding::nearest_even:
      return tie && !below.is_odd() ? below : round(x);
    default:
      return round(x);
  }
}

template <class T>
Rational exact(T x) {
  return ldexp(Rational(x.raw()), -T::fraction_bits);
}

template <class T>
bool is_rounded(T result, const Rational& value, FixedRounding rule) {
  const Integer raw = by_rule(rule, ldexp(value, T::fraction_bits));
  return Integer(result.raw()) == std::clamp<Integer>(raw, T::lowest().raw(), T::max().raw());
}

/// Of any size, and often at an end.
template <class T>
T random_fixed(RandomStream& random) {
  if (random.chance(0.1)) return random.chance(0.5) ? T::lowest() : T::max();
  const std::int64_t raw = random.integer(T::lowest().raw(), T::max().raw());
  return T::from_raw(static_cast<typename T::Raw>(raw >> random.index(8 * sizeof(T))));
}

template <class Int, int Fraction, FixedRounding Rule>
void check_operations() {
  using T = Fixed<Int, Fraction, Rule>;
  RandomStream random(Fraction);
  for (int trial = 0; trial < 2000; ++trial) {
    const T a = random_fixed<T>(random);
    const T b = random_fixed<T>(random);
    const double real =
        std::ldexp(static_cast<double>(random.integer(-64, 64)), static_cast<int>(random.integer(-40, 40)));
    CAPTURE(Fraction, Rule, a, b, real);
    REQUIRE((is_rounded(a + b, exact(a) + exact(b), Rule) && is_rounded(a - b, exact(a) - exact(b), Rule) &&
             is_rounded(a * b, exact(a) * exact(b), Rule) && is_rounded(-a, -exact(a), Rule) &&
             (b == T() || is_rounded(a / b, exact(a) / exact(b), Rule)) && is_rounded(T(real), Rational(real), Rule) &&
             is_rounded(T(b.raw()), b.raw(), Rule) && is_rounded(Fixed<std::int16_t, 7, Rule>(a), exact(a), Rule) &&
             Rational::parse(to_text(a).c_str()) == exact(a)));

    const std::int64_t n = static_cast<std::int64_t>(random.bits()) >> random.index(64);
    const auto count = static_cast<int>(random.integer(-70, 70));
    CAPTURE(n, count);
    REQUIRE((is_rounded(a + n, exact(a) + n, Rule) && is_rounded(a - n, exact(a) - n, Rule) &&
             is_rounded(n - a, n - exact(a), Rule) && is_rounded(n * a, exact(a) * n, Rule) &&
             (n == 0 || is_rounded(a / n, exact(a) / n, Rule)) && (a == 0 || is_rounded(n / a, n / exact(a), Rule)) &&
             (a <=> n) == (exact(a) <=> Rational(n)) && is_rounded(a << count, ldexp(exact(a), count), Rule) &&
             is_rounded(a >> count, ldexp(exact(a), -count), Rule)));
    const Integer cut = by_rule(FixedRounding::toward_zero, exact(a));
    REQUIRE((is_rounded(floor(a), floor(exact(a)), Rule) && is_rounded(ceil(a), ceil(exact(a)), Rule) &&
             is_rounded(round(a), by_rule(FixedRounding::nearest_away, exact(a)), Rule) &&
             is_rounded(trunc(a), cut, Rule) && cut == static_cast<std::int64_t>(a) &&
             std::clamp<Integer>(cut, 0, 255) == static_cast<std::uint8_t>(a)));
  }
}

template <FixedRounding Rule>
void check_rule() {
  check_operations<std::int8_t, 1, Rule>();
  check_operations<std::int16_t, 15, Rule>();
  check_operations<std::int32_t, 0, Rule>();
  check_operations<std::int32_t, 31, Rule>();
}

TEST_CASE("each Fixed operation is the exact result, rounded once and saturated") {
  check_rule<FixedRounding::nearest_even>();
  check_rule<FixedRounding::nearest_away>();
  check_rule<FixedRounding::nearest_up>();
  check_rule<FixedRounding::down>();
  check_rule<FixedRounding::toward_zero>();
}

template <FixedRounding Rule>
std::vector<int> halved_negatives() {
  using T = Q16<Rule>;
  return {(T(-1) / T(2)).raw(), (T::from_raw(-3) * T(0.5)).raw(), (T::from_raw(-1) * T(0.5)).raw()};
}

// https://github.com/mitsuhiko/libfixmath/issues/13
TEST_CASE("Fixed rounds negative numbers by its declared rule") {
  CHECK(halved_negatives<FixedRounding::nearest_even>() == std::vector{-32768, -2, 0});
  CHECK(halved_negatives<FixedRounding::nearest_away>() == std::vector{-32768, -2, -1});
  CHECK(halved_negatives<FixedRounding::down>() == std::vector{-32768, -2, -1});
  CHECK(halved_negatives<FixedRounding::toward_zero>() == std::vector{-32768, -1, 0});
}

// https://github.com/MikeLankamp/fpm/issues/13, https://github.com/calyxir/calyx/issues/505
TEST_CASE("Fixed never wraps around") {
  CHECK(Q24(100) * Q24(10) == Q24::max());
  CHECK(-Q24::lowest() == Q24::max());
  CHECK((std::ostringstream() << Q16<>::lowest()).str() == "-32768");
  CHECK(exp(Q16<>(-4000)).raw() == 0);
  CHECK(exp(Q16<>(4000)) == Q16<>::max());
  CHECK(Q24(-1) / Q24(0) == Q24::lowest());
  CHECK(Q24(std::numeric_limits<std::uint64_t>::max()) == Q24::max());
  CHECK(Q24(-std::numeric_limits<double>::infinity()) == Q24::lowest());
}

TEST_CASE("under the abort rule an overflow stops the program") {
  using Strict = Fixed<std::int32_t, 24, FixedRounding::nearest_even, FixedOverflow::abort>;
  CHECK(Strict(10) * Strict(10) == Strict(100));
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGABRT, [](int) { _exit(42); });
    _exit(Strict(100) * Strict(10) == Strict::max() ? 1 : 2);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WEXITSTATUS(status) == 42);
}

template <class T>
double ulps_from(T result, double wanted) {
  const double held = std::clamp(wanted, static_cast<double>(T::lowest()), static_cast<double>(T::max()));
  return std::ldexp(std::abs(static_cast<double>(result) - held), T::fraction_bits);
}

template <class T, class Result>
void check_every_argument() {
  double worst = 0;
  bool monotone = true;
  Result last;
  for (int raw = -32768; raw <= 32767; ++raw) {
    const T z = T::from_raw(static_cast<std::int16_t>(raw));
    const auto value = z.template sigmoid_as<Result>();
    worst = std::max(worst, ulps_from(value, sigmoid(static_cast<double>(z))));
    monotone = monotone && last <= value;
    last = value;
  }
  CAPTURE(T::fraction_bits, Result::fraction_bits);
  CHECK(worst <= 0.67);
  CHECK(monotone);
}

TEST_CASE("the 16-bit sigmoid is monotone and within 0.67 ulp on every input") {
  check_every_argument<Q12, Q15>();
  check_every_argument<Q12, Q12>();
  check_every_argument<Q15, Q15>();
  check_every_argument<Fixed<std::int16_t, 14>, Fixed<std::int16_t, 14>>();
  check_every_argument<Fixed<std::int16_t, 13>, Fixed<std::int16_t, 13>>();
  check_every_argument<Fixed<std::int16_t, 11>, Fixed<std::int16_t, 11>>();
  check_every_argument<Fixed<std::int16_t, 8>, Fixed<std::int16_t, 8>>();
}

TEMPLATE_TEST_CASE("the activations of Fixed are within an ulp", "", Q12, Q24, Q16<>, (Fixed<std::int8_t, 4>)) {
  RandomStream random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto z = random_fixed<TestType>(random);
    const auto real = static_cast<double>(z);
    CAPTURE(z);
    REQUIRE(std::max({ulps_from(sigmoid(z), sigmoid(real)), ulps_from(sigmoid_slope(z), sigmoid_slope(real)),
                      ulps_from(tanh_with_slope(z).value, std::tanh(real)),
                      ulps_from(tanh_with_slope(z).slope, tanh_with_slope(real).slope)}) < 0.7);
  }
}

TEST_CASE("a neuron's sum is exact, even where its terms pass 64 bits") {
  using T = Fixed<std::int32_t, 8>;
  const std::array<Layer, 1> layers = {{{8, 2, Activation::identity}}};
  const T up = T::max();
  const std::array<T, 18> weights = {T(3), up, up, up, up, -up, -up, -up, -up, T(3), up, up, up, up, up, up, up, up};
  const std::array<T, 8> inputs = {up, up, up, up, up, up, up, up};
  std::array<T, 2> values{};
  forward<T>(layers, weights, inputs, values);
  CHECK(values == std::array{T(3), up});
}

template <class T>
constexpr T small_network(double x) {
  const std::array<Layer, 3> layers = {
      {{1, 2, Activation::tanh}, {2, 1, Activation::relu}, {1, 1, Activation::sigmoid}}};
  const std::array<T, 9> weights = {T(0.25), T(1.5), T(-0.5), T(0.75), T(0.125), T(1), T(-0.5), T(-1), T(2)};
  const std::array<T, 1> input = {T(x)};
  std::array<T, 4> values{};
  return forward<T>(layers, weights, input, values)[0];
}

TEST_CASE("the dense pass runs on Fixed, also at compile time") {
  constexpr auto at_compile_time = small_network<Q12>(0.5);
  CHECK(ulps_from(at_compile_time, small_network<double>(0.5)) < 2);
  for (const double x : {-2.0, -0.125, 0.0, 1.75})
    CHECK(ulps_from(small_network<Q24>(x), small_network<double>(x)) < 2);
}

}  // namespace
}  // namespace squasher
