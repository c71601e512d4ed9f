// Establishes each kernel's `error_in_hundredths`, on which every certificate rests.

#include "squasher/core/fixed_sigmoid.hpp"
#include "squasher/scalars/ball.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

constexpr Bits bits{128};

template <class Kernel>
Interval claimed_error() {
  return Interval(Rational(Kernel::error_in_hundredths, 100), bits);
}

/// Beyond its limit a kernel is constant, and the sigmoid goes on monotonically to +-1/2.
template <class Kernel>
void check_tails() {
  constexpr std::int32_t half = 1 << (Kernel::result_bits - 1);
  for (const std::int64_t z : {std::int64_t{Kernel::limit}, std::numeric_limits<std::int64_t>::max()}) {
    CHECK(Kernel::value(z) == half);
    CHECK(Kernel::value(-z - 1) == -half);
  }
  const Interval tail = sigmoid(ldexp(Interval(-Kernel::limit * Kernel::argument_scale, bits), -Kernel::argument_bits));
  CHECK(at_most(ldexp(tail, Kernel::result_bits), claimed_error<Kernel>()) == Verdict::proved);
}

TEMPLATE_TEST_CASE("a 16-bit kernel is monotone and within its error at every argument", "", Sigmoid16,
                   SmallSigmoid16) {
  double worst = 0;
  bool monotone = true;
  for (std::int64_t z = -TestType::limit - 1; z <= TestType::limit; ++z) {
    const Ball truth =
        sigmoid(Ball(std::ldexp(static_cast<double>(z * TestType::argument_scale), -TestType::argument_bits)));
    const Ball error = truth - Ball(0.5 + std::ldexp(TestType::value(z), -TestType::result_bits));
    worst = std::max({worst, error.upper(), -error.lower()});
    monotone = monotone && TestType::value(z - 1) <= TestType::value(z);
  }
  const Interval ulps = ldexp(Interval(worst), TestType::result_bits);
  CAPTURE(ulps);
  CHECK(at_most(ulps, claimed_error<TestType>()) == Verdict::proved);
  CHECK(greater(ulps + Rational(2, 100), claimed_error<TestType>()) == Verdict::proved);
  CHECK(TestType::error_in_hundredths <= 80);
  CHECK(monotone);
  check_tails<TestType>();
}

/// The Taylor coefficients of t(u) = sigma(-a - u step) up to `order`, from t' = step (t^2 - t).
std::vector<Interval> tail_series(const Interval& a, int step_bits, int order) {
  std::vector<Interval> series = {sigmoid(-a)};
  for (int k = 0; k < order; ++k) {
    Interval product = -series[k];
    for (int i = 0; i <= k; ++i) product += series[i] * series[k - i];
    series.push_back(ldexp(product, -step_bits) / (k + 1));
  }
  return series;
}

/// The range over |u| <= 1/2 of the tail less a segment's polynomial: a Taylor model, evaluated in pieces.
template <class Kernel>
Interval approximation_error(std::size_t segment) {
  constexpr int order = 3 * static_cast<int>(Kernel::terms);
  constexpr int pieces = 256;
  constexpr int step_bits = Kernel::layout.step_bits;
  const Interval whole(-0.5, 0.5, bits);
  const Interval centre(Rational(2 * segment + 1, 2), bits);
  std::vector<Interval> difference = tail_series(ldexp(centre, -step_bits), step_bits, order);
  // Lagrange's remainder: the last coefficient is taken anywhere in the segment.
  difference.back() = tail_series(ldexp(centre + whole, -step_bits), step_bits, order).back();
  for (std::size_t k = 0; k < Kernel::terms; ++k) {
    difference[k] -= ldexp(Interval(Kernel::table[segment * Kernel::terms + k]), k == 0 ? -32 : -Kernel::fine_bits);
  }
  const std::vector<Ball> coefficients(difference.begin(), difference.end());
  Interval range;
  for (int piece = 0; piece < pieces; ++piece) {
    const Ball u((piece + 0.5) / pieces - 0.5, 0.5 / pieces);
    Ball value;
    for (auto k = coefficients.size(); k-- > 0;) value = value * u + coefficients[k];
    range = hull(range, value.to_interval());
  }
  return range;
}

/// With |u| <= 1/2, each step of Horner's rule halves the sum and rounds it down by less than 1.
template <class Kernel>
bool horner_fits_32_bits(std::size_t segment) {
  std::int64_t size = 0;
  for (std::size_t k = Kernel::terms - 1; k > 0; --k) {
    size += std::abs(std::int64_t{Kernel::table[segment * Kernel::terms + k]});
    if (size > std::numeric_limits<std::int32_t>::max()) return false;
    size = size / 2 + 1;
  }
  return true;
}

TEMPLATE_TEST_CASE("a polynomial kernel is proved to be within its error, and not to overflow", "", SmallSigmoid16,
                   Sigmoid32, SmallSigmoid32) {
  // Step k of Horner's rule drops d_k in [0, 1), so the sum falls short by d_0 + d_1 u + d_2 u^2 + ... in (-2/3, 2).
  const Interval shortfall = ldexp(hull(Interval(Rational(-2, 3), bits), Interval(2)), -TestType::fine_bits);
  Interval worst;
  for (std::size_t segment = 0; segment < TestType::layout.segments; ++segment) {
    REQUIRE(horner_fits_32_bits<TestType>(segment));
    worst = max(worst, (approximation_error<TestType>(segment) + shortfall).magnitude());
  }
  const Interval ulps = ldexp(worst, TestType::result_bits) + Rational(1, 2);
  CAPTURE(ulps);
  CHECK(at_most(ulps, claimed_error<TestType>()) == Verdict::proved);
  CHECK(greater(ulps + Rational(2, 100), claimed_error<TestType>()) == Verdict::proved);
  check_tails<TestType>();
}

TEMPLATE_TEST_CASE("a 32-bit kernel computes what the proof describes", "", Sigmoid32, SmallSigmoid32) {
  double worst = 0;
  for (std::int64_t z = -TestType::limit; z <= TestType::limit; z += TestType::limit / 100'003) {
    const double truth = sigmoid(std::ldexp(static_cast<double>(z), -TestType::argument_bits)) - 0.5;
    worst = std::max(worst, std::abs(std::ldexp(truth, TestType::result_bits) - TestType::value(z)));
  }
  CHECK(100 * worst <= TestType::error_in_hundredths);
  CHECK(100 * worst > 0.7 * TestType::error_in_hundredths);
}

}  // namespace
}  // namespace squasher
