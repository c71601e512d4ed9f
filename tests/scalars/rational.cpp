#include "squasher/scalars/rational.hpp"

#include "squasher/scalars/exact.hpp"
#include "support/catch.hpp"

using namespace squasher;

TEST_CASE("integers and rationals compute exactly") {
  CHECK(binomial(100, 50).to_string() == "100891344545564193334812497256");
  CHECK(binomial(5, 7) == 0);
  CHECK(factorial(21) == Integer::parse("51090942171709440000"));
  CHECK(floor_root(Integer::parse("1e30") - 1, 3) == 9999999999);
  CHECK(gcd(12, -18) == 6);
  CHECK(Integer(-7) / 2 == -3);
  CHECK(Integer(-7) % 2 == -1);
  CHECK(Integer(-7) >> 1 == -4);
  CHECK(pow(Integer(-1), std::int64_t{1} << 62) == 1);
  CHECK(Integer(255).bit_length() == 8);
  CHECK(((Integer(1) << 53) + 3).to_double() == 0x1p53 + 4);
  CHECK((Rational(1, -3) + Rational(1, 2) * 3).to_string() == "7/6");
  CHECK(pow(Rational(-2, 3), -3) == Rational(-27, 8));
  CHECK(floor(Rational(-7, 2)) == -4);
  CHECK(ceil(Rational(-7, 2)) == -3);
  CHECK(round(Rational(5, 2)) == 3);
  CHECK(Rational(0.1) == Rational(3602879701896397, Integer(1) << 55));
  CHECK(Rational(1, 3).to_double() == 0x1.5555555555555p-2);
}

TEST_CASE("what would make GMP abort is an exception") {
  CHECK_THROWS_AS(Integer(1) / 0, std::domain_error);
  CHECK_THROWS_AS(Rational(1, 0), std::domain_error);
  CHECK_THROWS_AS(pow(Rational(0), -1), std::domain_error);
  CHECK_THROWS_AS(pow(Integer(10), std::int64_t{1} << 40), InputError);
  CHECK_THROWS_AS(Integer(1) << (std::int64_t{1} << 40), InputError);
  CHECK_THROWS_AS(factorial(std::int64_t{1} << 40), InputError);
  CHECK_THROWS_AS((Integer(1) << 63).to_int64(), std::overflow_error);
  CHECK_THROWS_AS(Integer::parse("1.5"), InputError);
}
