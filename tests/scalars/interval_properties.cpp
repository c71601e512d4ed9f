// Seeded checks of each operation against Arb: it holds the true range, and is no wider than rounding makes it.

#include <functional>
#include <vector>

#include "scalars/random_numbers.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

// Last, for its macros.
#include "support/arb.hpp"

using namespace squasher;
using namespace squasher::testing;

namespace {

/// Runs the operation in each host's state in turn.
template <class Operation>
auto as_host(int turn, const Operation& operation) {
  const HostScope scope(hosts[turn % hosts.size()]);
  auto result = operation();
  if (!scope.unchanged()) FAIL("the library changed the state of the host " << hosts[turn % hosts.size()]);
  return result;
}

/// `values` are the function's values at all points where it may be extreme. Each end of the result must be within
/// `slack` * 2^-bits, relatively, of one of them; rounding once gives less than 2.
void check_range(const Interval& result, const std::vector<Arb>& values, double slack) {
  double lower_gap = 1e300;
  double upper_gap = 1e300;
  for (const Arb& value : values) {
    if (!encloses(result, value)) FAIL(to_string(result) << " misses " << value);
    lower_gap = std::min(lower_gap, scaled_ratio(Arb::lower_of(result) - value, value, result.precision().value));
    upper_gap = std::min(upper_gap, scaled_ratio(Arb::upper_of(result) - value, value, result.precision().value));
  }
  if (std::max(lower_gap, upper_gap) > slack + 1e-9)
    FAIL(to_string(result) << " is wide: " << lower_gap << ", " << upper_gap);
}

std::vector<Arb> ends_of(const Interval& a) { return {Arb::lower_of(a), Arb::upper_of(a)}; }

struct Function {
  const char* name;
  std::function<Interval(const Interval&)> ours;
  std::function<Arb(const Arb&)> reference;
  bool positive_only;
  /// Arguments stay below 2^this, where Arb's 2400 bits still give an accurate answer.
  std::int64_t largest_exponent;
  double slack;
};

Arb log_sigmoid(const Arb& z) {
  return arb_is_negative(z.get()) != 0 ? z - Arb::of(arb_log1p, exp(z)) : -Arb::of(arb_log1p, exp(-z));
}

Arb hyperbolic_tangent(const Arb& z) { return Arb::of(arb_tanh, z); }

std::vector<Function> functions() {
  constexpr std::int64_t any = std::int64_t{1} << 62;
  using I = const Interval&;
  using A = const Arb&;
  return {{"square", [](I x) { return square(x); }, [](A x) { return x * x; }, false, any, 2},
          {"sqrt", [](I x) { return sqrt(x); }, [](A x) { return sqrt(x); }, true, any, 2},
          {"exp", [](I x) { return exp(x); }, [](A x) { return exp(x); }, false, 300, 2.1},
          {"expm1", [](I x) { return expm1(x); }, [](A x) { return Arb::of(arb_expm1, x); }, false, 300, 2.1},
          {"log", [](I x) { return log(x); }, [](A x) { return log(x); }, true, any, 2.1},
          {"log2", [](I x) { return log2(x); }, [](A x) { return log(x) / log(Arb(2)); }, true, any, 2.1},
          {"log10", [](I x) { return log10(x); }, [](A x) { return log(x) / log(Arb(10)); }, true, any, 2.1},
          {"log1p", [](I x) { return log1p(x); }, [](A x) { return Arb::of(arb_log1p, x); }, true, any, 2.1},
          {"sigmoid", [](I x) { return sigmoid(x); }, [](A x) { return sigmoid(x); }, false, 300, 2.1},
          {"slope", [](I x) { return sigmoid_slope(x); }, [](A x) { return sigmoid_slope(x); }, false, 300, 2.1},
          {"log_sigmoid", [](I x) { return log_sigmoid(x); }, [](A x) { return log_sigmoid(x); }, false, 300, 2.1},
          {"tanh", [](I x) { return tanh_with_slope(x).value; }, hyperbolic_tangent, false, 300, 2.1},
          {"tanh slope", [](I x) { return tanh_with_slope(x).slope; },
           [](A x) { return Arb(4) * sigmoid_slope(x + x); }, false, 300, 2.1}};
}

}  // namespace

TEST_CASE("Interval arithmetic gives the range, rounded outward once") {
  RandomNumbers random(1);
  for (int turn = 0; turn < 20000; ++turn) {
    const Interval a = random.around(random.point(random.precision()));
    // Half of the second operands are made to cancel, or to fall around the first one's last bit.
    const Bits bits = turn % 3 == 0 ? random.precision() : a.precision();
    const Interval b =
        random.around(turn % 2 == 0   ? random.point(bits)
                      : turn % 4 == 1 ? a.lower().with_precision(bits).upper()
                                      : ldexp(a.lower() * random.mantissa(bits), -random.between(0, 130)).upper());
    std::array<std::vector<Arb>, 4> values;
    for (const Arb& x : ends_of(a)) {
      for (const Arb& y : ends_of(b)) {
        values[0].push_back(x + y);
        values[1].push_back(x - y);
        values[2].push_back(x * y);
        values[3].push_back(x / y);
      }
    }
    CAPTURE(turn);
    check_range(as_host(turn, [&] { return a + b; }), values[0], 2);
    check_range(as_host(turn, [&] { return a - b; }), values[1], 2);
    check_range(as_host(turn, [&] { return a * b; }), values[2], 2);
    if (!b.contains_zero()) check_range(as_host(turn, [&] { return a / b; }), values[3], 2);
    REQUIRE((a + b).precision() == std::max(a.precision(), b.precision()));
  }
}

TEST_CASE("a term far below the last bit still moves an Interval's end") {
  // Arb's 2400 bits cannot see this, so it is checked by order.
  for (const int bits : {53, 64, 65, 300}) {
    for (const char* tiny : {"1e-100", "1e-10000", "1e-100000000000000000000000"}) {
      const Interval one(1, Bits{bits});
      const Interval small = Interval::parse(tiny, Bits{bits});
      CHECK((one + small).has_same_ends(hull(one, one + ldexp(one, 1 - bits))));
      CHECK((one - small).has_same_ends(hull(one, one - ldexp(one, -bits))));
      CHECK(less(1, exp(small).upper()) == Verdict::proved);
      CHECK(less(exp(-small).lower(), 1) == Verdict::proved);
      CHECK(less(small.upper(), expm1(small).upper()) == Verdict::proved);
      CHECK(less(log1p(small).lower(), small.lower()) == Verdict::proved);
    }
  }
}

TEST_CASE("Interval functions give the range within rounding, at any exponent") {
  RandomNumbers random(2);
  for (const Function& function : functions()) {
    int checked = 0;
    for (int turn = 0; turn < 1000; ++turn) {
      Interval x = random.around(random.point(random.precision()));
      if (function.positive_only) x = abs(x);
      if (x.binary_exponent() > function.largest_exponent || (function.positive_only && x.contains_zero())) continue;
      if (function.name == std::string("log1p") && x.binary_exponent() < 0 && turn % 2 == 0) x = -x;
      std::vector<Arb> values{function.reference(Arb::lower_of(x)), function.reference(Arb::upper_of(x))};
      if (x.contains_zero()) values.push_back(function.reference(Arb(0)));
      CAPTURE(function.name, turn);
      check_range(as_host(turn, [&] { return function.ours(x); }), values, function.slack);
      ++checked;
    }
    CHECK(checked > 700);
  }
}

TEST_CASE("Interval powers give the range within rounding, also for huge exponents") {
  RandomNumbers random(3);
  for (int turn = 0; turn < 1500; ++turn) {
    const Bits bits = random.precision();
    const Interval base = random.around(random.point(bits));
    if (base.contains_zero()) continue;
    const Integer n = turn % 2 == 0 ? Integer(random.between(-9, 9)) : random.exponent();
    const Interval y = random.around(ldexp(random.mantissa(bits), random.between(-60, 60)));
    std::vector<Arb> whole_powers;
    std::vector<Arb> real_powers;
    for (const Arb& x : ends_of(abs(base))) {
      const Arb size = exp(Arb(Rational(n)) * log(x));
      whole_powers.push_back(n.is_odd() && less(base, 0) == Verdict::proved ? -size : size);
      for (const Arb& exponent : ends_of(y)) real_powers.push_back(exp(exponent * log(x)));
    }
    CAPTURE(turn);
    check_range(as_host(turn, [&] { return pow(base, n); }), whole_powers, 2.1);
    check_range(as_host(turn, [&] { return pow(abs(base), y); }), real_powers, 2.1);
  }
}

TEST_CASE("an Interval's decimal ends are rounded outward by less than a last digit") {
  RandomNumbers random(4);
  for (int turn = 0; turn < 10000; ++turn) {
    const Interval x = random.point(turn % 2 == 0 ? Bits{53} : random.precision());
    const int digits = turn % 3 == 0 ? 18 : random.between(1, 40);
    const DecimalEnds ends = as_host(turn, [&] { return to_decimal(x, digits); });
    CAPTURE(turn, digits, ends.lo, ends.hi);
    const Arb exact(x);
    const Arb lower = Arb::parse(ends.lo);
    const Arb upper = Arb::parse(ends.hi);
    if (arb_gt(lower.get(), exact.get()) != 0 || arb_lt(upper.get(), exact.get()) != 0) FAIL("rounded inward");
    REQUIRE(scaled_ratio((upper - lower) * Arb(pow(Rational(10), digits - 1)), exact, 0) <= 1.0001);
  }
}

TEST_CASE("an Interval's short text is within a last digit of both ends") {
  RandomNumbers random(14);
  for (int turn = 0; turn < 10000; ++turn) {
    const Bits bits = turn % 2 == 0 ? Bits{53} : Bits{random.between(64, 300)};
    const int digits = random.between(2, bits.value / 4);
    // Every fifth lies around a power of ten, where a digit is gained.
    const Interval centre = turn % 5 == 0 ? pow(Interval(10, bits), random.between(-400, 400)) : random.point(bits);
    const Interval spread = ldexp(random.mantissa(bits), -random.between(3 * digits + 4, bits.value));
    const Interval x = centre * (1 + hull(-spread, spread));
    const std::string text = as_host(turn, [&] { return to_short_string(x, digits); });
    CAPTURE(turn, digits, text, to_string(x));
    REQUIRE(text[0] != '[');

    // The leading digit's place, and so that of the last. A wide interval gets fewer digits, with their zeros.
    const std::size_t e = std::min(text.find('e'), text.size());
    const std::size_t first = text.find_first_of("123456789");
    const auto point = static_cast<std::int64_t>(std::min(text.find('.'), e));
    const Integer leading = (e < text.size() ? Integer::parse(text.substr(e + 1)) : 0) + point - first -
                            (std::cmp_less(first, point) ? 1 : 0);
    const auto shown = std::count_if(text.begin() + first, text.begin() + e, [](char c) { return c != '.'; });
    const bool is_narrow = x.relative_accuracy_bits() > 3.33 * digits + 1;
    const Arb unit = Arb::parse("1e" + (leading + 1 - (is_narrow ? digits : shown)).to_string());
    for (const Arb& end : {Arb::lower_of(x), Arb::upper_of(x)}) {
      REQUIRE(scaled_ratio(Arb::parse(text) - end, unit, 0) <= 1.0000001);
    }
  }
}

TEST_CASE("an Interval's doubles are the neighbours that Arb finds") {
  RandomNumbers random(5);
  for (int turn = 0; turn < 10000; ++turn) {
    const Integer edge = turn % 2 == 0 ? random.between(-1080, -1015) : random.between(1020, 1027);
    const Interval x = ldexp(random.mantissa(random.precision()), turn % 3 == 0 ? random.exponent() : edge);
    const auto doubles = as_host(turn, [&] {
      return std::array{x.lower_double(), x.approx_double(), x.upper_double()};
    });
    const Arb exact(x);
    CAPTURE(turn);
    REQUIRE(doubles[0] == arf_get_d(arb_midref(exact.get()), ARF_RND_FLOOR));
    REQUIRE(doubles[2] == arf_get_d(arb_midref(exact.get()), ARF_RND_CEIL));
    const Arb lean = (exact - Arb(doubles[0])) - (Arb(doubles[2]) - exact);
    if (std::isinf(doubles[0]) || std::isinf(doubles[2]) || arb_contains_zero(lean.get()) != 0) continue;
    REQUIRE(doubles[1] == doubles[arb_is_positive(lean.get()) != 0 ? 2 : 0]);
  }
}

TEST_CASE("an Interval survives the trip through a short and a long ball") {
  RandomNumbers random(6);
  for (int turn = 0; turn < 5000; ++turn) {
    const Bits bits = random.precision();
    const Interval x = random.around(ldexp(random.mantissa(bits), random.between(-5000, 5000)));
    CAPTURE(turn);
    const ScaledBall ball = as_host(turn, [&] { return x.to_scaled_ball().value(); });
    const Interval back = as_host(turn, [&] { return Interval::from_ball(ball.midpoint, ball.radius, ball.exponent); });
    const Arb scale(ldexp(Rational(1), ball.exponent));
    check_range(back,
                {(Arb(ball.midpoint) - Arb(ball.radius)) * scale, (Arb(ball.midpoint) + Arb(ball.radius)) * scale}, 2);
    REQUIRE(back.contains(x));
    REQUIRE(at_most(back.width(), x.width().with_precision(Bits{99}) + ldexp(x.magnitude(), -49)) == Verdict::proved);

    std::vector<std::uint64_t> limbs(random.between(1, 12));
    const int limb_bits = 64 * static_cast<int>(limbs.size());
    const LimbScale limb_scale = as_host(turn, [&] { return x.to_limbs(limbs).value(); });
    const Interval long_back = as_host(turn, [&] { return Interval::from_limbs(limbs, limb_scale, Bits{limb_bits}); });
    REQUIRE(long_back.contains(x));
    const Interval allowed =
        x.width().with_precision(Bits{99}) * Interval(1 + 0x1p-50) + ldexp(x.magnitude(), 4 - limb_bits);
    REQUIRE(at_most(long_back.width(), allowed) == Verdict::proved);
  }
}

TEST_CASE("a ball of any proportions becomes its tightest Interval") {
  RandomNumbers random(9);
  for (int turn = 0; turn < 20000; ++turn) {
    CAPTURE(turn);
    const Interval centre =
        ldexp(random.mantissa(Bits{53}), turn % 4 == 0 ? random.between(-1080, -1000) : random.between(-9, 9));
    const double midpoint = centre.approx_double();
    const double radius = ldexp(abs(centre * random.mantissa(Bits{53})), random.between(-130, 3)).approx_double();
    const std::int64_t exponent = turn % 5 == 0 ? std::numeric_limits<std::int64_t>::max() : random.between(-99, 99);
    REQUIRE(Interval::from_ball(midpoint, radius, exponent)
                .has_same_ends(ldexp(Interval(midpoint) + Interval(-radius, radius), exponent)));

    const Bits bits = random.precision();
    const Integer whole = floor(ldexp(abs(random.mantissa(bits)), bits.value + random.between(0, 70))).value();
    const LimbScale scale{turn % 2 == 0, random.between(-99, 99), turn % 9 == 0 ? 0 : radius,
                          random.between(-200, bits.value + 200)};
    const Interval result = Interval::from_limbs({mpz_limbs_read(whole.gmp()), mpz_size(whole.gmp())}, scale, bits);
    const Interval expected =
        ldexp(Interval(scale.negative ? -whole : whole), scale.exponent) +
        ldexp(Interval(-scale.radius, scale.radius, Bits{}), scale.radius_exponent).with_precision(Bits{3000});
    REQUIRE(result.contains(expected));
    // An end that cancels keeps the midpoint's absolute accuracy.
    const Interval unit = ldexp(Interval(-1.0, 1.0), scale.exponent - 64);
    REQUIRE((expected + unit).with_precision(bits).contains(result));

    if (result.is_point() || result.contains_zero()) continue;
    const Interval ratio = result.with_precision(Bits{3000}).mignitude() / result.with_precision(Bits{3000}).width();
    const int accuracy = result.relative_accuracy_bits();
    if (accuracy > 0) REQUIRE(at_most(ldexp(Interval(1), accuracy), ratio) == Verdict::proved);
    REQUIRE(less(ratio, ldexp(Interval(1), accuracy + 3)) == Verdict::proved);
  }
}
