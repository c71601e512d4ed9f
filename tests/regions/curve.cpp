#include "regions/curve.hpp"

#include "regions/graphs.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

using namespace regions;

/// An even grid, and the doubles around each bend.
std::vector<double> probes(const Activate& g, Bounds z) {
  std::vector<double> points;
  for (int k = 0; k <= 64; ++k) points.push_back(z.clamp(z.lower + z.approx_width() * k / 64));
  for (const Interval& bend : g.rule->bends(z.lower, z.upper, g.parameters).value_or(std::vector<Interval>())) {
    const double at = bend.approx_double();
    for (const double near : {below(at), at, above(at)}) points.push_back(z.clamp(near));
  }
  return points;
}

TEST_CASE("every activation lies between its lines, and they nearly touch it") {
  for (const ActivationRule& rule : activation_table()) {
    const Activate g = activation_named(rule.name);
    const Curve curve(g);
    RandomStream random(7);
    for (int trial = 0; trial < 24; ++trial) {
      const double start = trial % 6 == 0 ? 0 : random.uniform(-4, 4);
      const double end = start + random.sign() * random.magnitude(-8, 2);
      const Bounds z{std::min(start, end), std::max(start, end)};
      CAPTURE(rule.name, z.lower, z.upper);
      const Relaxation relaxation = curve.relax(z);
      const Bounds slopes = curve.slopes(z);
      const double slope = random.uniform(-0.5, 1.5);
      Line turned = relaxation.upper;
      curve.turn(turned, true, relaxation, z, z.lower, 0.7);

      const auto check = [&](double tilt, Bounds offsets) {
        Bounds met{infinity, -infinity};
        for (const double x : probes(g, z)) {
          const Interval gap = g.enclose(Interval(x, reference_bits)).value - Interval(tilt) * Interval(x);
          if (!holds(offsets, gap)) FAIL("misses at " << x << " with slope " << tilt);
          met = hull(met, bounds_of(gap));
        }
        if (!rule.bends(z.lower, z.upper, g.parameters)) return;  // Across a jump, only the values bound it.
        const double room = 0.05 * met.approx_width() + 1e-12;
        CHECK((offsets.lower == -infinity || offsets.lower >= met.lower - room));
        CHECK((offsets.upper == infinity || offsets.upper <= met.upper + room));
      };
      check(0, relaxation.values);
      check(slope, curve.offsets(z, slope));
      check(relaxation.lower.slope, {relaxation.lower.offset, infinity});
      check(relaxation.upper.slope, {-infinity, relaxation.upper.offset});
      check(turned.slope, {-infinity, turned.offset});
      const double inside = random.uniform(z.lower, z.upper);
      CHECK(holds(slopes, g.enclose(Interval(inside, reference_bits)).slope));
    }
  }
}

TEST_CASE("curves take points, huge ranges and infinite ones") {
  for (const ActivationRule& rule : activation_table()) {
    const Activate g = activation_named(rule.name);
    const Curve curve(g);
    for (const Bounds z : {Bounds{0, 0}, {1e-300, 1e-300}, {-1e6, 1e5}, {-1e308, 1e308}, {-infinity, 2}, Bounds{}}) {
      CAPTURE(rule.name, z.lower, z.upper);
      const Relaxation relaxation = curve.relax(z);
      for (const double wanted : {-1e5, -2.0, 0.0, 1.0, 600.0}) {
        const Interval x(z.clamp(wanted), reference_bits);
        const Interval value = g.enclose(x).value;
        CHECK(holds(relaxation.values, value));
        CHECK(holds({relaxation.lower.offset, infinity}, value - Interval(relaxation.lower.slope) * x));
        CHECK(holds({-infinity, relaxation.upper.offset}, value - Interval(relaxation.upper.slope) * x));
      }
    }
  }
}

TEST_CASE("a ReLU's chord is rounded so that it clears both ends") {
  const Curve relu(activation_named("relu"));
  RandomStream random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const Bounds z{-random.magnitude(-30, 30), random.magnitude(-30, 30)};
    const Line chord = relu.relax(z).upper;
    REQUIRE(Rational(chord.slope) * Rational(z.lower) + Rational(chord.offset) >= 0);
    REQUIRE(Rational(chord.slope) * Rational(z.upper) + Rational(chord.offset) >= Rational(z.upper));
  }
}

}  // namespace
}  // namespace squasher::testing
