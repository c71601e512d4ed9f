#include <cmath>

#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/random.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

TEST_CASE("the fast functions of a narrow ball hold MPFR's values at its ends, and little more") {
  struct Function {
    const char* name;
    Ball (*fast)(const Ball&);
    Interval (*reference)(const Interval&);
    double least;
    int most_exponent;
  };
  constexpr double any = -1e300;
  const Function f = GENERATE(values<Function>({{"square", square, square, any, 400},
                                                {"abs", abs, abs, any, 400},
                                                {"sqrt", sqrt, sqrt, 0, 400},
                                                {"exp", exp, exp, any, 8},
                                                {"expm1", expm1, expm1, any, 8},
                                                {"log1p", log1p, log1p, -0.9, 200}}));
  RandomStream random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    double x = random.sign() * (trial % 2 == 0 ? random.magnitude(-6, 3) : random.magnitude(-400, f.most_exponent));
    if (x < f.least) x = -x;
    const double radius = trial % 3 == 0 ? 0 : std::abs(x) * random.magnitude(-60, -25);
    CAPTURE(f.name, x, radius);
    const Interval found = f.fast(Ball(x, radius)).to_interval();
    const Interval centre(x, Bits{200});
    const Interval wanted = hull(f.reference(centre - Interval(radius)), f.reference(centre + Interval(radius)));
    REQUIRE(found.contains(wanted));
    const double rounding = 0x1p-44 * (1 + std::log2(1 + std::abs(x))) * wanted.magnitude().upper_double();
    REQUIRE(found.width().upper_double() <= 8 * wanted.width().upper_double() + rounding);
  }
}

}  // namespace
}  // namespace squasher
