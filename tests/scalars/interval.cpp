#include <sstream>

#include "squasher/scalars/exact.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

constexpr Verdict proved = Verdict::proved;
constexpr Verdict refuted = Verdict::refuted;
constexpr Verdict undecided = Verdict::undecided;

Interval read(std::string_view text, int bits = 53) { return Interval::parse(text, Bits{bits}); }

static_assert(FieldScalar<Interval> && !Ordered<Interval> && !std::equality_comparable<Interval>);
static_assert(!std::convertible_to<double, Interval>);

}  // namespace

TEST_CASE("verdicts follow Kleene's logic") {
  constexpr std::array order{refuted, undecided, proved};
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK((!order[i]) == order[2 - i]);
    for (std::size_t j = 0; j < 3; ++j) {
      CHECK((order[i] && order[j]) == order[std::min(i, j)]);
      CHECK((order[i] || order[j]) == order[std::max(i, j)]);
    }
  }
}

TEST_CASE("a comparison of intervals is decided only when all their points agree") {
  CHECK(at_most(read("[1, 3]"), read("[3, 4]")) == proved);
  CHECK(less(read("[1, 3]"), read("[3, 4]")) == undecided);
  CHECK(less(read("[3, 4]"), read("[1, 3]")) == refuted);
  CHECK(at_most(read("[3, 4]"), read("[1, 3]")) == undecided);
  CHECK(at_least(read("[1, 2]"), 3) == refuted);
  CHECK(greater(read("[1, inf]"), Rational(1, 3)) == proved);
  CHECK(at_most(read("0.1"), read("0.1")) == undecided);
  CHECK(at_most(Interval::whole_line(), Interval::whole_line()) == undecided);
}

TEST_CASE("exact intervals stay exact among themselves and adopt a precision") {
  const Integer n = pow(Integer(10), 100) + 1;
  const Interval product = (Interval(n) * n - 7) / 4 + Interval(0x1p-900);
  CHECK(product.precision() == Bits{0});
  CHECK(product.is_point());
  CHECK(product.lower_rational() == Rational(n * n - 7, 4) + ldexp(Rational(1), -900));
  CHECK(pow(Interval(n), 9).lower_rational() == pow(n, 9));
  CHECK(pow(Interval(2), -100000).has_same_ends(ldexp(Interval(1), -100000)));
  CHECK(sqrt(Interval(n * n)).has_same_ends(Interval(n)));
  CHECK(Interval(std::numeric_limits<std::int64_t>::min()).upper_rational() == -(Integer(1) << 63));

  CHECK((Interval(1) / 3).precision() == default_precision);
  CHECK((Interval(1) / 3).contains(Rational(1, 3)));
  CHECK((Interval(1) + ldexp(Interval(1), -100000)).precision() == default_precision);
  CHECK((Interval(1, Bits{300}) / 3).relative_accuracy_bits() >= 297);
  CHECK((Rational(1, 3) * Interval(3, Bits{300})).relative_accuracy_bits() >= 296);
}

TEST_CASE("leaving a domain throws, or blocks every verdict") {
  CHECK_THROWS_AS(sqrt(read("[-2, -1]")), std::domain_error);
  CHECK_THROWS_AS(log(Interval()), std::domain_error);
  CHECK_THROWS_AS(log1p(Interval(-1)), std::domain_error);
  CHECK_THROWS_AS(1 / Interval(), std::domain_error);
  CHECK_THROWS_AS(pow(Interval(), -1), std::domain_error);
  CHECK_THROWS_AS(pow(Interval(-8), Rational(1, 3)), std::domain_error);

  const Interval x = read("[-1, 4]");
  CHECK(to_string(sqrt(x)) == "[0, 2]");
  for (const Interval& partial : {sqrt(x), log(x), log1p(x - 1), 1 / x, 0 / x, pow(x, -2), pow(x, read("[1, 2]"))}) {
    CHECK(at_least(square(partial), 0) == undecided);
    CHECK(at_most(sigmoid(0 * partial), 2) == undecided);
    CHECK(at_least(tanh_with_slope(partial).value.with_precision(Bits{20}), -2) == undecided);
    CHECK(at_most(log_sigmoid(partial).upper(), 1) == undecided);
    CHECK_FALSE(floor(0 * partial));
  }
  CHECK(at_least(1 / read("[0, 1]"), 1) == proved);
  CHECK(at_most(log(read("[0, 1]")), 0) == proved);
  CHECK(to_string(pow(x, Interval(3))) == "[-1, 64]");
}

TEST_CASE("half-lines go through the activations") {
  const Interval right = read("[0, inf]");
  CHECK(to_string(sigmoid(right)) == "[0.5, 1]");
  CHECK(to_string(sigmoid(-right)) == "[0, 0.5]");
  CHECK(to_string(sigmoid(Interval::infinity())) == "1");
  CHECK(to_string(sigmoid(-Interval::infinity())) == "0");
  CHECK(to_string(sigmoid_slope(Interval::whole_line())) == "[0, 0.25]");
  CHECK(to_string(tanh_with_slope(Interval::whole_line()).value) == "[-1, 1]");
  CHECK(to_string(log_sigmoid(Interval::whole_line())) == "[-inf, 0]");
  CHECK(to_string(relu_with_slope(read("[-1, 2]")).value) == "[0, 2]");
  CHECK(to_string(relu_with_slope(read("[-1, 2]")).slope) == "[0, 1]");
  CHECK(to_string(relu_with_slope(read("[-1, 0]")).slope) == "0");
  CHECK(to_string(right - right) == "[-inf, inf]");
  CHECK(to_string((right + 1) / (right + 1)) == "[0, inf]");
}

TEST_CASE("the exponent has no bound") {
  // Arb gives sigma(-10^52) = 1.578599837612853 * 2^-14426950408889634073599246810018921374266459541529860.
  const Interval tail = sigmoid(read("-1e52", 200));
  const Integer exponent = Integer::parse("14426950408889634073599246810018921374266459541529860");
  CHECK(read("[1.5785998376128525, 1.5785998376128535]", 99).contains(ldexp(tail, exponent)));
  const Interval tower = pow(Interval(10, Bits{100}), Integer::parse("1e52"));
  CHECK(to_short_string(tower) == "1e1" + std::string(52, '0'));
  CHECK(log10(tower).contains(Rational::parse("1e52")));
  CHECK(read(to_string(tower), 100).contains(tower));
  CHECK(tower.approx_log2() / 1e52 > 3.32);
  CHECK(tower.approx_log2() / 1e52 < 3.33);
  CHECK_FALSE(tower.to_scaled_ball());
  CHECK_THROWS_AS(tower.lower_rational(), InputError);

  // Here the exponent itself would not fit any memory, so only one side is bounded.
  CHECK(greater(exp(tower), tower) == proved);
  CHECK_FALSE(exp(tower).is_finite());
  CHECK(less(exp(-tower), 1 / tower) == proved);
  CHECK(exp(-tower).contains_zero());
}

TEST_CASE("an interval tells its parts") {
  const Interval x = read("[-3, 1]");
  CHECK(to_string(x.midpoint()) == "-1");
  CHECK(to_string(x.width()) == "4");
  CHECK(to_string(x.radius()) == "2");
  CHECK(to_string(x.magnitude()) == "3");
  CHECK(to_string(x.mignitude()) == "0");
  CHECK(x.binary_exponent() == 2);
  CHECK(x.relative_accuracy_bits() == 0);
  CHECK(read("[1024, 1025]").relative_accuracy_bits() == 9);
  CHECK(to_string(read("[2, inf]").midpoint()) == "2");
  CHECK(to_string(intersect(x, read("[0, 5]")).value()) == "[0, 1]");
  CHECK_FALSE(intersect(x, read("[2, 5]")));
  CHECK(floor(read("[-2.9, -2.1]")) == Integer(-3));
  CHECK(ceil(read("[-2.9, -2]")) == Integer(-2));
  CHECK(ceil(read("1e-1000000000000000000000")) == Integer(1));
  CHECK_FALSE(floor(read("[1.9, 2]")));
  CHECK(x.contains(Rational(1)));
  CHECK_FALSE(x.contains(1 + Rational::parse("1e-100")));
  CHECK(to_string(Interval::pi(Bits{100}), 20) == "[3.1415926535897932384, 3.1415926535897932385]");
}

TEST_CASE("intervals print outward, and exact decimals as they are") {
  const DecimalEnds third = to_decimal(read("1/3"));
  CHECK(third.lo == "0.333333333333333314");
  CHECK(third.hi == "0.333333333333333371");
  for (const char* text : {"0", "1", "-0.5", "100", "0.0009765625", "1e22", "-3.0517578125e-5", "123456789.125"}) {
    CHECK(to_string(read(text)) == text);
    CHECK(to_string(read(text, 300), 18) == text);
  }
  CHECK(to_string(read("0.99999"), 3) == "[0.999, 1]");
  CHECK(to_string(read("-999999"), 3) == "[-1e6, -9.99e5]");
  CHECK(to_string(read("1e-232164", 200), 3) == "[9.99e-232165, 1.01e-232164]");
  CHECK(to_short_string(read("-2/3")) == "-0.666667");
  CHECK(to_short_string(read("[1.2996, 1.3003]")) == "1.300");
  CHECK(to_short_string(read("[1, 2]")) == "[1, 2]");
  std::ostringstream stream;
  stream << read("1/3") << ' ' << undecided;
  CHECK(stream.str() == "[0.333333, 0.333334] undecided");
}

TEST_CASE("bad intervals are input errors") {
  for (const char* text : {"[2, 1]", "[1, 2", "[1 2]", "[nan, 1]", "inf", ""}) CHECK_THROWS_AS(read(text), InputError);
  CHECK_THROWS_AS(Interval(2.0, 1.0), InputError);
  CHECK_THROWS_AS(Interval(std::nan("")), InputError);
  CHECK_THROWS_AS(Interval(1, Bits{-1}), InputError);
  CHECK_THROWS_AS(Interval(1, Bits{max_precision.value + 1}), InputError);
  CHECK_THROWS_AS(Interval(1, Bits{(std::int64_t{1} << 32) + 53}), InputError);
  CHECK_FALSE(Interval::from_ball(std::nan(""), 0).is_finite());
}
