// The circular, hyperbolic and special functions against Arb.

#include <random>

#include "squasher/scalars/ball.hpp"
#include "support/catch.hpp"

// After the others.
#include "support/arb.hpp"

#include <arb_hypgeom.h>

using namespace squasher;
using testing::Arb;

namespace {

struct Function {
  const char* name;
  Interval (*on_interval)(const Interval&);
  Ball (*on_ball)(const Ball&);
  void (*reference)(arb_ptr, arb_srcptr, slong);
  /// The binary exponents of the arguments, and whether those may be negative.
  double least_exponent;
  double most_exponent;
  bool any_sign;
};

void arb_odd_cbrt(arb_ptr out, arb_srcptr x, slong bits) {
  arb_abs(out, x);
  arb_root_ui(out, out, 3, bits);
  if (arb_is_negative(x) != 0) arb_neg(out, out);
}

constexpr double far = 1e22;
const std::vector<Function> functions{{"sin", sin, sin, arb_sin, -far, 1000, true},
                                      {"cos", cos, cos, arb_cos, -far, 1000, true},
                                      {"tan", tan, tan, arb_tan, -far, 1000, true},
                                      {"asin", asin, asin, arb_asin, -far, 0, true},
                                      {"acos", acos, acos, arb_acos, -far, 0, true},
                                      {"atan", atan, atan, arb_atan, -far, far, true},
                                      {"sinh", sinh, sinh, arb_sinh, -far, 1000, true},
                                      {"cosh", cosh, cosh, arb_cosh, -far, 1000, true},
                                      {"tanh", tanh, tanh, arb_tanh, -far, 1000, true},
                                      {"asinh", asinh, asinh, arb_asinh, -far, far, true},
                                      {"acosh", acosh, acosh, arb_acosh, 1, far, false},
                                      {"atanh", atanh, atanh, arb_atanh, -far, 0, true},
                                      {"erf", erf, erf, arb_hypgeom_erf, -far, 500, true},
                                      {"erfc", erfc, erfc, arb_hypgeom_erfc, -far, 500, true},
                                      {"lgamma", lgamma, lgamma, arb_lgamma, -far, 3e9, false},
                                      {"cbrt", cbrt, cbrt, arb_odd_cbrt, -far, far, true}};

}  // namespace

TEST_CASE("each function is enclosed narrowly, from tiny to huge arguments", "[interval]") {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> mantissa(0.5, 1);
  for (const Function& f : functions) {
    for (const double exponent : {-far, -3e9, -1000., -217., -123., -70., -69., -30., -2.,  -1.,   0.,  1., 2.,
                                  3.,   5.,   14.,    15.,   25.,   69.,  70.,  217., 500., 1000., 3e9, far}) {
      if (exponent < f.least_exponent || exponent > f.most_exponent) continue;
      for (const int bits : {24, 53, 200}) {
        const double m = mantissa(random) * (f.any_sign && random() % 2 == 0 ? -1 : 1);
        const Interval x = ldexp(Interval(m, Bits{bits}).upper(), floor(Interval(exponent)).value());
        CAPTURE(f.name, m, exponent, bits);
        const Interval y = f.on_interval(x);
        const Arb reference = Arb::of(f.reference, Arb(x));
        CHECK(y.precision() == Bits{bits});
        CHECK(y.is_defined_everywhere());
        CHECK(encloses(y, reference));
        CHECK(relative_width(y, reference, bits) <= 4.01);
      }
    }
  }
}

TEST_CASE("the range over a wide argument holds the values inside and little else", "[interval][ball]") {
  std::mt19937_64 random(2);
  for (const Function& f : functions) {
    const double reach = f.most_exponent == 0 ? 0.9 : 5;
    std::uniform_real_distribution<double> draw(f.any_sign ? -reach : 1, reach);
    for (int round = 0; round < 8; ++round) {
      const Interval x = hull(Interval(draw(random), Bits{53}), Interval(draw(random)));
      const Interval y = f.on_interval(x);
      CAPTURE(f.name, x, y);
      Interval seen = f.on_interval(x.upper());
      for (int i = 0; i < 64; ++i) seen = hull(seen, f.on_interval(x.lower() + (x.upper() - x.lower()) * i / 64));
      CHECK(y.contains(seen));
      CHECK(f.on_ball(Ball(x)).to_interval().contains(seen));
      if (!y.may_be_undefined()) CHECK(y.width().approx_double() <= 1.01 * seen.width().approx_double());
    }
  }
}

TEST_CASE("lgamma reaches its least value", "[interval]") {
  const Bits bits{300};
  const Interval place = Interval::parse("1.461632144968362341262659542325721328468196204006446351295988", bits);
  for (const int closeness : {1, 40, 60, 150}) {
    const Interval y = lgamma(place + ldexp(Interval(-1.0, 1.0), -closeness));
    CHECK(y.contains(lgamma(place.lower())));
    CHECK(at_most(lgamma(place) - y.lower(), ldexp(Interval(1), -100)) == Verdict::proved);
  }
}

TEST_CASE("a pole at an end is remembered, but does not stop a comparison", "[interval]") {
  const Interval unit(0.0, 1.0);
  for (const Interval& y : {1 / unit, -log(unit), -log1p(-unit), pow(unit, -2), pow(unit, Rational(-1, 2)), atanh(unit),
                            lgamma(unit), sigmoid(1 / unit), 0 * (1 / unit), erf(1 / unit), tanh(1 / unit)}) {
    CHECK_FALSE(y.is_defined_everywhere());
    CHECK(at_least(y, -1) == Verdict::proved);
  }
  for (const Interval& y : {sqrt(unit), pow(unit, Rational(1, 3)), pow(unit, unit), asin(unit), root(unit, 4)}) {
    CHECK(y.is_defined_everywhere());
  }
  CHECK(asin(2 * unit).may_be_undefined());
  CHECK(atan2(unit, unit).may_be_undefined());
  CHECK_THROWS_AS(lgamma(-unit), std::domain_error);
  CHECK_THROWS_AS(root(unit, 0), InputError);
}
