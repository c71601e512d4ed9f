// WideBall and LongBall to and from the other numbers, and LongBall's tables.

#include <sstream>

#include "kernels/random_balls.hpp"
#include "scalars/ball/floating/exp_tables.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/wide_ball.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

// FLINT comes last.
#include "kernels/oracle.hpp"

namespace squasher::testing {
namespace {

Rational to_rational(const RawArb& point) {
  fmpq_t value;
  fmpq_init(value);
  arf_get_fmpq(value, &point->mid);
  Rational result;
  fmpq_get_mpq(result.gmp(), value);
  fmpq_clear(value);
  return result;
}

struct Ends {
  Rational lower;
  Rational upper;

  template <int Precision>
  static Ends of(const FloatingBall<Precision>& x) {
    ExactBall exact;
    exact.read(x);
    REQUIRE(exact.finite);
    return {to_rational(exact.midpoint) - to_rational(exact.radius),
            to_rational(exact.midpoint) + to_rational(exact.radius)};
  }
  static Ends of(const Interval& x) { return {x.lower_rational(), x.upper_rational()}; }

  /// Holds `inner`, and is wider by at most 8 roundings and a small share of its width.
  [[nodiscard]] bool hug(const Ends& inner, int precision) const {
    const Rational size = std::max(abs(inner.lower), abs(inner.upper));
    const Rational width = inner.upper - inner.lower;
    return lower <= inner.lower && inner.upper <= upper &&
           upper - lower <= width + ldexp(width, -40) + ldexp(size, 3 - precision);
  }
};

/// The call's result, computed in one of the callers' environments.
auto in_environment(int index, auto call) {
  const HostScope environment(hosts[index % hosts.size()]);
  return call();
}

/// Whether a fraction lies below `truth` by less than the tables' error.
bool is_just_below(const std::int64_t* limbs, int size, const RawArb& truth) {
  RawArb gap = truth;
  for (int i = 0; i < size; ++i) {
    arb_mul_2exp_si(gap, gap, 52);
    arb_sub_si(gap, gap, limbs[i], 52 * size + 128);
  }
  RawArb limit;
  arb_set_d(limit, 1 + 0x1p-30);
  return arb_is_nonnegative(gap) != 0 && arb_lt(gap, limit) != 0;
}

}  // namespace

TEMPLATE_TEST_CASE("conversions round outward and little", "[conversions]", WideBall, LongBall<128>, LongBall<256>,
                   LongBall<512>, LongBall<1024>) {
  using T = TestType;
  constexpr int precision = std::numeric_limits<T>::digits;
  RandomBalls<T> random(1);
  for (int i = 0; i < 2000; ++i) {
    Style style = random.style();
    style.exponent %= 14;
    const T x = random.operand(style);
    const Interval interval = in_environment(i, [&] { return x.to_interval(); });
    CAPTURE(i, interval);
    REQUIRE(Ends::of(interval).hug(Ends::of(x), precision));
    REQUIRE(interval.precision() == Bits{precision});

    const Interval finer = interval.with_precision(Bits{precision + random.below(100)}) / (1 + random.below(3));
    REQUIRE(Ends::of(in_environment(i, [&] { return T(finer); })).hug(Ends::of(finer), precision));

    const double binary = std::ldexp(random.within(std::int64_t{1} << 53), static_cast<int>(random.within(1040)) - 80);
    REQUIRE(in_environment(i, [&] { return T(binary); }).to_interval().has_same_ends(Interval(binary)));

    const std::string digits =
        std::to_string(random.within(std::int64_t{1} << random.below(62))) + (i % 4 == 0 ? "7" : "");
    const Exact typed =
        Exact::parse(digits + (i % 8 == 1 ? "/7" : "e" + std::to_string(random.within(i % 3 == 0 ? 400 : 34))));
    CAPTURE(typed);
    REQUIRE(Ends::of(in_environment(i, [&] {
              return T(typed);
            })).hug({typed.to_rational(), typed.to_rational()}, precision));
  }
}

TEMPLATE_TEST_CASE("numbers beyond the exponent convert to something that holds them", "[conversions]", WideBall,
                   LongBall<256>) {
  const Interval tiny = exp(Interval::parse("-1e52", Bits{300}));
  CHECK(TestType(tiny).to_interval().contains(tiny));
  CHECK(TestType(tiny).to_interval().binary_exponent() < -1'000'000'000'000'000);
  CHECK_FALSE(TestType(1 / tiny).is_finite());
  CHECK_FALSE(TestType(sqrt(Interval(-1.0, 1.0))).is_finite());

  std::ostringstream text;
  text << TestType(Exact::parse("-1e-400")) / TestType(3);
  CHECK(text.str() == "[-3.33334e-401, -3.33333e-401]");
}

TEST_CASE("every entry of LongBall's tables lies just below Arb's value", "[conversions]") {
  using namespace floating::limbs;
  const int size = GENERATE(3, 5, 10, 20);
  const ExpTables tables(size);
  const int bits = 52 * size + 180;
  const auto exp_of = [&](int factor, int exponent) {
    RawArb x;
    arb_set_si(x, factor);
    arb_mul_2exp_si(x, x, exponent);
    arb_exp(x, x, bits);
    return x;
  };
  const int rows = static_cast<int>(tables.powers.size()) / size;
  CHECK(rows == 5 * 512 + 128);
  for (int row = 0; row < rows; ++row) {
    REQUIRE(is_just_below(&tables.powers[row * size], size, exp_of(-(row % 512), 9 * (row / 512) - 52)));
  }
  RawArb constant = exp_of(-1, -52);
  for (int k = 0; k < size; ++k) {
    CHECK(is_just_below(&tables.taylor[k * size], size, constant));
    arb_div_si(constant, constant, k + 1, bits);
  }
  arb_const_log2(constant, bits);
  CHECK(is_just_below(tables.ln2.data(), size + 1, constant));
}

}  // namespace squasher::testing
