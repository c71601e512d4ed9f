#include "embedded/relaxation.hpp"

#include "embedded/random_models.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

constexpr Bits bits{256};

TEST_CASE("ends and balls convert outward, and by little") {
  RandomStream random(5);
  const auto number = [&] {
    return random.chance(0.1)
               ? 0
               : random.sign() *
                     std::ldexp(random.uniform(), static_cast<int>(random.chance(0.5) ? random.integer(-1080, 1020)
                                                                                      : random.integer(-60, 0)));
  };
  for (int turn = 0; turn < 20000; ++turn) {
    const auto [lower, upper] = std::minmax({number(), number()});
    const Ball ball = embedded::ball_of({lower, upper});
    const Rational midpoint(ball.midpoint());
    const Rational radius(ball.radius());
    const embedded::Bounds ends = embedded::bounds_of(ball);
    CAPTURE(lower, upper);
    REQUIRE((Rational(ends.lower) <= midpoint - radius && midpoint - radius <= Rational(lower)));
    REQUIRE((Rational(upper) <= midpoint + radius && midpoint + radius <= Rational(ends.upper)));
    REQUIRE(ends.approx_width() <= upper - lower + 0x1p-49 * std::max(-lower, upper) + 0x1p-1070);
  }
}

TEST_CASE("a relaxation holds its activation and its slopes, and is narrow") {
  RandomStream random(1);
  for (int trial = 0; trial < 600; ++trial) {
    const auto activation = static_cast<Activation>(trial % 4);
    const double start = random.sign() * random.magnitude(-6, 10);
    const embedded::Bounds z{start, start + random.magnitude(-12, 11)};
    const auto slope_wanted = trial % 3 == 0 ? std::optional(random.magnitude(-12, -1)) : std::nullopt;
    const embedded::Relaxation relaxed =
        embedded::relax(activation, z, embedded::natural_clamp(activation), slope_wanted);
    CAPTURE(trial, z.lower, z.upper);
    Interval gaps;
    for (int step = 0; step <= 40; ++step) {
      const Interval at(step == 40 ? z.upper : z.lower + z.approx_width() * step / 40, bits);
      Interval value = at;
      Interval slope(1);
      activate<Interval>({1, 1, activation}, 1, &value, &slope);
      const Interval gap = value - Interval(relaxed.slope) * at;
      gaps = step == 0 ? gap : hull(gaps, gap);
      REQUIRE((relaxed.offset.to_interval().overlaps(gap) &&
               Interval(relaxed.values.lower, relaxed.values.upper).overlaps(value) &&
               Interval(relaxed.slopes.lower, relaxed.slopes.upper).overlaps(slope)));
    }
    if (z.approx_width() < 10 && !slope_wanted)
      REQUIRE(2 * relaxed.offset.radius() <= 1.5 * gaps.width().approx_double() + 1e-12);
  }
}

TEST_CASE("a line for an activation's derivative holds it, and is off by the square of the width") {
  RandomStream random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const Activation activation = trial % 2 == 0 ? Activation::sigmoid : Activation::tanh;
    const double start = random.uniform(-6, 6);
    const embedded::Bounds z{start, start + random.magnitude(-8, 2)};
    const embedded::Relaxation line = embedded::relax_slope(activation, z, embedded::relax(activation, z, {}).slopes);
    CAPTURE(trial, z.lower, z.upper);
    REQUIRE(line.offset.radius() <= z.approx_width() * z.approx_width() / 2);
    for (int step = 0; step < 20; ++step) {
      const Interval at(random.uniform(z.lower, z.upper), bits);
      const Interval slope = trial % 2 == 0 ? sigmoid_slope(at) : tanh_with_slope(at).slope;
      REQUIRE(line.offset.to_interval().contains(slope - Interval(line.slope) * at));
    }
  }
}

}  // namespace
}  // namespace squasher::testing
