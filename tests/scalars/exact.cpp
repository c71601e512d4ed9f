#include "squasher/scalars/exact.hpp"

#include <cstdlib>

#include "scalars/random_numbers.hpp"
#include "scalars/text/powers_of_ten.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"
#include "support/refusal.hpp"

// Last, for its macros.
#include "support/arb.hpp"

using namespace squasher;
using namespace squasher::testing;

namespace {

std::string message_for(const std::string& text) {
  return refusal([&] { return Exact::parse(text); });
}

struct Sample {
  std::string text;
  Rational value;
};

/// A decimal of any length and scale. Every third is a short binary fraction, which may be a double or a tie.
Sample random_decimal(RandomNumbers& random) {
  Integer digits = Integer(random.word()) * random.word() >> random.between(55, 127);
  int tens = random.between(0, 1) == 0 ? random.between(-25, 10) : random.between(-345, 310);
  if (random.between(0, 2) == 0) {
    tens = -random.between(0, 12);
    digits = (Integer(random.word()) >> random.between(8, 60)) * pow(Integer(5), -tens);
  }
  std::string text = digits.to_string();
  const int places = random.between(0, static_cast<int>(text.size()));
  text.insert(text.size() - places, ".");
  const int sign = 2 * random.between(0, 1) - 1;
  if (random.between(0, 3) == 0) {
    tens = -places;
  } else {
    text += "e" + std::to_string(tens + places);
  }
  return {(sign < 0 ? "-" : "") + text, sign * digits * pow(Rational(10), tens)};
}

}  // namespace

TEST_CASE("typed numbers mean exactly their rational") {
  const std::vector<Sample> samples{{"0.1", {1, 10}},
                                    {"1/3", {1, 3}},
                                    {" -2 / 6\t", {-1, 3}},
                                    {"1.5e3/7", {1500, 7}},
                                    {"1e300", pow(Integer(10), 300)},
                                    {"0x1p-4", {1, 16}},
                                    {"-0X1.8P+1", -3},
                                    {"-0x1.8p+1", -3},
                                    {"0x1.p0", 1},
                                    {"0x1.Ap-999", ldexp(Rational(13, 8), -999)},
                                    {"0x1.fffffffffffffp999", ldexp(Rational((Integer(1) << 53) - 1), 947)},
                                    {"0x1.00000000000001p0", 1 + ldexp(Rational(1), -56)},
                                    {"0xff", 255},
                                    {"0x.8", {1, 2}},
                                    {"+.5", {1, 2}},
                                    {"5.", 5},
                                    {"007", 7},
                                    {"-0.0", 0},
                                    {"0e999999999999999999999", 0},
                                    {"1E+00000002", 100},
                                    {"18446744073709551616", Integer(1) << 64},
                                    {"0.00000000000000000000000125", {1, 8 * pow(Integer(10), 23)}},
                                    {"0x1p-1075", ldexp(Rational(1), -1075)},
                                    {"1e-232164", pow(Rational(10), -232164)}};
  for (const Sample& sample : samples) {
    CAPTURE(sample.text);
    const Exact number = Exact::parse(sample.text);
    CHECK(number.to_rational() == sample.value);
    CHECK(number == Exact(sample.value));
    CHECK(-number == Exact(-sample.value));
    CHECK(number.sign() == sample.value.sign());
    CHECK(Exact::parse(number.to_string()) == number);
  }
}

TEST_CASE("what is no number is refused with the cause") {
  for (const char* text :
       {".",  "-",  "e5",    "1e",   "1e+", "--1",   "- 1",   "1 2",    "1.2.3",     "0x",      "0xp1",
        "1/", "/2", "1/2/3", "1/-2", "1f",  "1_000", "0x1/2", "0x1.8p", "0x1.8p+-1", "0x1.-8p1"}) {
    CHECK_THAT(message_for(text), Catch::Matchers::EndsWith("write one such as 0.1, -2.5e-3, 1/3 or 0x1p-4"));
    CHECK_FALSE(Exact::try_parse(text));
  }
  CHECK(message_for(" ") == "a number is missing");
  CHECK_THAT(message_for("NaN"), Catch::Matchers::StartsWith("\"NaN\" is not a finite number"));
  CHECK_THAT(message_for("-inf"), Catch::Matchers::StartsWith("\"-inf\" is not a finite number"));
  CHECK_THAT(message_for("1/0"), Catch::Matchers::EndsWith("it divides by zero"));
  CHECK_THAT(message_for("0,5"), Catch::Matchers::EndsWith("no separator between thousands"));
  CHECK_THAT(message_for("\u22121"), Catch::Matchers::StartsWith(R"("\xE2\x88\x921")"));
  CHECK_THAT(message_for("1e" + std::string(1001, '9')), Catch::Matchers::EndsWith("at most 1000 digits"));
  CHECK_THAT(message_for(std::string(1000001, '1')), Catch::Matchers::EndsWith("limit of 1000000 characters"));
  CHECK_THROWS_AS(Exact(std::nan("")), InputError);
  CHECK_THROWS_AS(Exact(HUGE_VAL), InputError);
  CHECK_THROWS_AS(Exact::parse_binary64("1e400"), InputError);
}

TEST_CASE("a decimal's double, enclosure and text are right in every host") {
  RandomNumbers random(7);
  for (int turn = 0; turn < 20000; ++turn) {
    const Sample sample = random_decimal(random);
    const Bits bits = random.precision();
    CAPTURE(sample.text, bits.value);
    Exact number;
    Exact read_back;
    Interval enclosure;
    {
      const HostScope scope(hosts[turn % hosts.size()]);
      number = Exact::parse(sample.text);
      enclosure = number.to_interval(bits);
      read_back = Exact::parse(number.to_string());
      REQUIRE(scope.unchanged());
    }
    const double nearest = std::strtod(sample.text.c_str(), nullptr);
    REQUIRE(number.to_double() == nearest);
    REQUIRE(number.is_double() == (std::isfinite(nearest) && Rational(nearest) == sample.value));
    REQUIRE(number.to_rational() == sample.value);
    REQUIRE(read_back.to_rational() == sample.value);
    REQUIRE(encloses(enclosure, Arb::parse(sample.text)));
    REQUIRE(relative_width(enclosure, Arb(sample.value), bits.value) <= 4);
    REQUIRE(enclosure.is_point() == Interval(sample.value, bits).is_point());
  }
}

TEST_CASE("a fraction's double is the nearest, and only the fraction itself counts as exact") {
  RandomNumbers random(8);
  for (int turn = 0; turn < 20000; ++turn) {
    const Integer denominator =
        turn % 2 == 0 ? Integer(1) << random.between(0, 66) : Integer(random.word() >> random.between(0, 63)) + 1;
    const Rational value(Integer(random.word() >> random.between(0, 20)) * (turn % 3 - 1), denominator);
    CAPTURE(value);
    const Exact number(value);
    const Rational error = abs(Rational(number.to_double()) - value);
    for (const double side : {-1e300, 1e300})
      REQUIRE(error <= abs(Rational(std::nextafter(number.to_double(), side)) - value));
    REQUIRE(number.is_double() == (error == 0));
    REQUIRE(number.to_rational() == value);
  }
}

TEST_CASE("every double prints as text that reads back as itself") {
  RandomNumbers random(8);
  for (int turn = 0; turn < 10000; ++turn) {
    const int cut = random.between(0, 52);
    const auto value = std::bit_cast<double>(random.word() >> (turn % 7 == 0 ? 12 : 0) >> cut << cut);
    if (!std::isfinite(value)) continue;
    const HostScope scope(hosts[turn % hosts.size()]);
    const Exact read_back = Exact::parse(Exact(value).to_string());
    REQUIRE(read_back.is_double());
    REQUIRE(read_back == Exact(value));
  }
  CHECK(Exact(-0.375).to_string() == "-0.375");
  CHECK(Exact(1e22).to_string() == "1e22");
  CHECK(Exact(0.1).to_string() == "0x1.999999999999ap-4");
  CHECK(Exact::parse("0.10").to_string() == "0.1");
  CHECK(Exact::parse_binary64("0.1") == Exact(0.1));
  CHECK(Exact(std::numeric_limits<std::uint64_t>::max()).to_string() == "18446744073709551615");
  CHECK(Exact(std::int64_t{-9007199254740993}).to_double() == -0x1p53);
}

TEST_CASE("exact numbers are ordered exactly, however large their exponents") {
  const std::string huge(900, '9');
  const std::vector<std::string> rising{"-1e" + huge,
                                        "-1e400",
                                        "-1e-400",
                                        "0",
                                        "1e-" + huge,
                                        "1e-400",
                                        "0x1p-1074",
                                        "0.1",
                                        "0.10000000000000000001",
                                        "0x1.999999999999ap-4",
                                        "0.3333333333333333333",
                                        "1/3",
                                        "0x1p3321928094887",
                                        "1e1000000000000",
                                        "0x1p3321928094888",
                                        "1e" + huge};
  for (std::size_t i = 0; i < rising.size(); ++i) {
    const Exact left = Exact::parse(rising[i]);
    for (std::size_t j = 0; j < rising.size(); ++j) CHECK(((left <=> Exact::parse(rising[j])) == (i <=> j)));
  }
  CHECK(Exact::parse("10e999999999999") == Exact::parse("1e1000000000000"));
  CHECK(Exact::parse("1e" + huge).to_double() == HUGE_VAL);
  CHECK(Exact::parse("1e-" + huge).to_double() == 0);
  CHECK_THROWS_AS(Exact::parse("1e100000000").to_rational(), InputError);
}

TEST_CASE("the table of powers of ten holds their leading bits") {
  for (int n = -detail::power_table_reach; n <= detail::power_table_reach; ++n) {
    const detail::PowerOfTen& power = detail::small_power_of_ten(n);
    const Integer mantissa =
        (Integer(static_cast<std::uint64_t>(power.mantissa >> 64)) << 64) + static_cast<std::uint64_t>(power.mantissa);
    const Rational scaled = ldexp(pow(Rational(10), n), -power.exponent);
    REQUIRE(mantissa.bit_length() == 128);
    REQUIRE(floor(scaled) == mantissa);
    REQUIRE(ceil(scaled) == mantissa + power.error);
  }
}
