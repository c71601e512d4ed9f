// Growth against plain intervals at single points, on formulas that nobody chose.

#include <stdexcept>

#include "squasher/prover/growth.hpp"
#include "squasher/scalars/random.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

/// Equal streams give the same formula.
template <class T>
T formula(const T& n, RandomStream& random, int depth) {
  if (depth == 0) return n;
  const std::int64_t numerator = random.integer(-12, 12);
  const Rational c(numerator, random.integer(1, 4));
  const std::size_t operation = random.index(12);
  const T f = formula(n, random, depth - 1);
  if (operation == 0) return f + c;
  if (operation == 1) return c * f;
  if (operation == 2) return pow(f, c);
  if (operation == 3) return log(f);
  if (operation == 4) return exp(c / (1 + square(f)));
  if (operation == 5) return f * exp(c * sqrt(n));
  const T g = formula(n, random, static_cast<int>(random.index(depth)));
  if (operation == 6) return f + g;
  if (operation == 7) return f - g;
  if (operation == 8) return f * g;
  if (operation == 9) return f / g;
  return operation == 10 ? min(f, g) : max(f, g);
}

template <class T>
T numbered_formula(const T& n, std::uint64_t number) {
  RandomStream random(1, number);
  return formula(n, random, 4);
}

}  // namespace

TEST_CASE("a random formula stays within its range and elasticities", "[growth]") {
  const Bits bits{64};
  int with_sign = 0;
  for (std::uint64_t number = 0; number < 3000; ++number) {
    const Rational start(1 + number % 23, 2);
    const bool half_line = number % 3 != 0;
    const Interval end = half_line ? Interval::infinity() : Interval(3 * start, bits);
    std::optional<Growth> f;
    try {
      f = numbered_formula(Growth::variable(Interval(start, bits), end), number);
    } catch (const std::domain_error&) {
      continue;
    }
    if (f->range().may_be_undefined()) continue;
    with_sign += f->sign() != 0 ? 1 : 0;
    for (int step = 0; step < 6; ++step) {
      CAPTURE(number, step);
      const Interval n(start * (half_line ? Rational(1 << (step * step)) : Rational(3 + step, 3)), Bits{128});
      const Interval next = n * Rational(17, 16);
      const Interval here = numbered_formula(n, number);
      REQUIRE(f->range().overlaps(here));
      if (f->sign() == 0 || here.contains_zero()) continue;
      REQUIRE(greater(f->sign() * here, 0) == Verdict::proved);
      REQUIRE(f->elasticity().overlaps(log(numbered_formula(next, number) / here) / log(next / n)));
    }
  }
  CHECK(with_sign > 1000);
}
