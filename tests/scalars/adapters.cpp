// Real, and how the scalars fit fmt, numeric_limits and Eigen. One file, as Boost and Eigen are slow to compile.

#include <Eigen/LU>
#include <thread>

#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/eigen.hpp"
#include "squasher/scalars/format.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/real.hpp"
#include "squasher/scalars/wide_ball.hpp"
#include "support/catch.hpp"

using namespace squasher;

static_assert(RoundedReal<Real<50>> && FieldScalar<Real<50>>);
static_assert(std::same_as<decltype(Real<50>(1) + Real<50>(2)), Real<50>>);
static_assert(std::numeric_limits<Rational>::is_exact && !std::numeric_limits<Interval>::is_exact);
static_assert(std::numeric_limits<Integer>::is_integer && !std::numeric_limits<Interval>::is_bounded);

TEST_CASE("Real converts to nearest and back exactly") {
  CHECK(convert<Real<50>>(Exact::parse("1/3")) == Real<50>(1) / 3);
  CHECK(convert<Real<50>>(Exact::parse("-1e-232164")) == Real<50>("-1e-232164"));
  CHECK(convert<Real<50>>(Interval(1.0, 2.0)) == 1.5);
  CHECK(convert<Real<50>>(Exact::parse("1e-99999999999999999999")) == 0);

  const Real<50> third = Real<50>(1) / 3;
  CHECK(to_real<50>(to_interval(third)) == third);
  CHECK(convert<Real<50>>(convert<Exact>(third)) == third);
  CHECK(convert<Interval>(third).has_same_ends(Interval(1) / 3));
  CHECK(convert<Ball>(third).to_interval().contains(to_interval(third)));
  CHECK(convert<double>(third) == 1.0 / 3);
  CHECK_THROWS_AS(to_interval(sqrt(Real<50>(-1))), InputError);
}

TEST_CASE("Real keeps its digits in both tails of the sigmoid, whatever other threads do") {
  std::thread([] {
    (void)exp(Real<20>(1));
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);  // MPFR asks this of a thread that ends.
  }).join();
  for (const int z : {-800, -40, 0, 3, 40, 800}) {
    const Activated<Real<100>> rounded = sigmoid_with_slope(Real<100>(z));
    const Activated<Interval> enclosed = sigmoid_with_slope(Interval(z, Bits{400}));
    CHECK(at_most(abs(to_interval(rounded.value) / enclosed.value - 1), Rational::parse("1e-99")) == Verdict::proved);
    CHECK(at_most(abs(to_interval(rounded.slope) / enclosed.slope - 1), Rational::parse("1e-99")) == Verdict::proved);
  }
}

TEST_CASE("the sigmoid of a float or a double is never NaN and keeps its tails") {
  CHECK(sigmoid(89.0F) == 1);
  CHECK(sigmoid_slope(-125.0F) == 0);
  CHECK(sigmoid(800.0) == 1);
  CHECK(sigmoid_slope(-800.0) == 0);
  CHECK(std::abs(sigmoid(-710.0) / 4.4762862256751e-309 - 1) < 1e-13);
  CHECK(std::abs(sigmoid_slope(-400.0) / 1.915169596714006e-174 - 1) < 1e-15);
  CHECK(std::abs(sigmoid_complement(40.0) / 0x1.39792499b1a24p-58 - 1) < 1e-15);
  CHECK(sigmoid_slope(40.0) == sigmoid_slope(-40.0));
}

TEST_CASE("fmt prints enclosures outward and never cuts a number") {
  const Interval third = Interval(1) / 3;
  CHECK(fmt::format("{}", third) == "[0.333333333333333314, 0.333333333333333371]");
  CHECK(fmt::format("{:.>16.3}|{:.2}", third, Ball(1) / Ball(3)) == "..[0.333, 0.334]|[0.33, 0.34]");
  CHECK(fmt::format("{} {:>5} {:.1} {}", Integer(7), Rational(1, 3), Exact::parse("0.125"), Verdict::proved) ==
        "7   1/3 0.125 proved");
  CHECK(fmt::format("{:.5}", Real<50>(2) / 3) == "0.66667");
  CHECK(fmt::format("{:.2}", LongBall<128>(1) / LongBall<128>(3)) == "[0.33, 0.34]");
  CHECK(fmt::format("{:>7}", Fixed<std::int16_t, 8>(-0.375)) == " -0.375");
  CHECK_THROWS_AS(fmt::format(fmt::runtime("{:.3f}"), third), fmt::format_error);
  CHECK_THROWS_AS(fmt::format(fmt::runtime("{:.3s}"), third), fmt::format_error);
}

TEMPLATE_TEST_CASE("Eigen multiplies matrices of enclosures", "", Interval, Ball, WideBall, LongBall<128>) {
  Eigen::Matrix<TestType, 2, 2> a;
  a << TestType(1) / TestType(3), TestType(2), TestType(0), TestType(-1);
  const Eigen::Matrix<TestType, 2, 2> product = a * a + Eigen::Matrix<TestType, 2, 2>::Identity();
  const Interval corner = convert<Interval>(product(0, 1));
  CHECK(corner.contains(Rational(-4, 3)));
  CHECK(corner.relative_accuracy_bits() >= 48);
  CHECK(convert<Interval>(product.trace()).contains(Rational(28, 9)));
}

TEST_CASE("Eigen inverts matrices of Rational and Real") {
  Eigen::Matrix<Rational, 2, 2> hilbert;
  hilbert << 1, Rational(1, 2), Rational(1, 2), Rational(1, 3);
  CHECK(hilbert.inverse()(1, 1) == 12);
  Eigen::Matrix<Real<50>, 2, 2> rounded;
  rounded << 1, 0.5, 0.5, Real<50>(1) / 3;
  CHECK(abs(rounded.inverse()(1, 1) - 12) < 1e-47);
}

TEST_CASE("Eigen multiplies matrices of Fixed") {
  using Q8 = Fixed<std::int16_t, 8>;
  Eigen::Matrix<Q8, 2, 2> a;
  a << Q8(0.5), Q8(2), Q8(0), Q8(-1);
  CHECK((a * a).trace() == Q8(1.25));
}
