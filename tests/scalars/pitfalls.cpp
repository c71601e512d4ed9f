// Faults that were reported against other libraries, each with the right answer. extra.cmake builds this file a
// second time with -ffast-math, so it holds no infinity or NaN in a double of its own.

#include <thread>

#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/convert.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

using namespace squasher;
using namespace squasher::testing;

namespace {

Interval read(std::string_view text, int bits = 53) { return Interval::parse(text, Bits{bits}); }

/// Whether the enclosure meets a value that is known to this many digits, and has that many itself.
template <class T>
bool agrees(const T& enclosure, std::string_view value, int digits) {
  const Interval x = convert<Interval>(enclosure, Bits{200});
  return at_most(abs(x / read(value, 200) - 1), pow(Rational(10), -digits)) == Verdict::proved;
}

template <class T>
Interval ends_of(const T& enclosure) {
  return convert<Interval>(enclosure);
}

/// Runs the checks in the state of each host.
template <class Checks>
void in_every_host(const Checks& checks) {
  for (const Host& host : hosts) {
    CAPTURE(host);
    const HostScope scope(host);
    checks();
    CHECK(scope.unchanged());
  }
}

}  // namespace

TEMPLATE_TEST_CASE("a quotient is rounded both ways", "", Interval, Ball) {
  in_every_host([] {
    const Interval third = ends_of(TestType(1) / TestType(3));
    CHECK(third.contains(Interval(0x1.5555555555555p-2, 0x1.5555555555556p-2)));
    CHECK(agrees(third, "1/3", 15));
  });
  CHECK((Interval(1) / 3).has_same_ends(Interval(0x1.5555555555555p-2, 0x1.5555555555556p-2)));
}

TEMPLATE_TEST_CASE("a negation is not folded into a rounded product", "", Interval, Ball) {
  in_every_host([] {
    const TestType tenth = convert<TestType>(0.1);
    for (const TestType& product : {TestType(41) * tenth, -(TestType(-41) * tenth)}) {
      CHECK(ends_of(product).contains(Interval(0x1.0666666666666p+2, 0x1.0666666666667p+2)));
      CHECK(agrees(product, "4.1", 15));
    }
    CHECK(ends_of(convert<TestType>(Exact::parse("0.1"))).contains(Rational(1, 10)));
    CHECK(read("0.1").has_same_ends(Interval(0x1.9999999999999p-4, 0x1.999999999999ap-4)));
  });
}

TEMPLATE_TEST_CASE("flushing subnormals loses nothing", "", Interval, Ball) {
  in_every_host([] {
    CHECK(ends_of(TestType(0x1p-1022) * TestType(0.5)).contains(ldexp(Rational(1), -1023)));
    CHECK(ends_of(TestType(0x1p-1030) * TestType(0x1p900)).contains(ldexp(Rational(1), -130)));
  });
}

TEST_CASE("zero times an infinite end is zero") {
  CHECK(to_string(Interval() * read("[1, inf]")) == "0");
  CHECK(to_string(read("[1, inf]") * read("[0, 1]")) == "[0, inf]");
  CHECK(to_string(read("[0, inf]") * read("[-1, inf]")) == "[-inf, inf]");
  CHECK((Ball(0) * Ball::whole_line()).to_interval().contains_zero());
}

TEMPLATE_TEST_CASE("auto holds a number, not an expression", "", Interval, Ball, Rational, Integer) {
  TestType a(1);
  const auto c = a + TestType(2);
  STATIC_REQUIRE(std::same_as<decltype(c), const TestType>);
  a = TestType(10);
  CHECK(agrees(c, "3", 15));
}

TEST_CASE("threads share no precision") {
  const Interval three(3, Bits{333});
  Interval short_third;
  Interval long_third;
  std::thread([&] {
    short_third = 1 / Interval(3, Bits{66});
    long_third = exp(-log(three));
  }).join();
  CHECK(short_third.relative_accuracy_bits() <= 66);
  CHECK(agrees(short_third, "1/3", 19));
  CHECK(long_third.relative_accuracy_bits() >= 328);
  CHECK((1 / three).relative_accuracy_bits() >= 330);
}

TEST_CASE("nothing underflows at the end of MPFR's range") {
  in_every_host([] {
    CHECK(agrees(exp(Interval(-1e9)), "1.24953427192e-434294482", 11));
    CHECK(agrees(sigmoid(Interval(-1e9)), "1.24953427192e-434294482", 11));
    CHECK(sigmoid(Ball(-1e9)).to_interval().contains(sigmoid(Interval(-1e9))));
  });
  Interval in_new_thread;
  std::thread([&] { in_new_thread = sqrt(exp(Interval(-2e9))); }).join();
  CHECK(agrees(in_new_thread, "1.24953427192e-434294482", 11));
}

TEST_CASE("narrowing to double keeps the direction") {
  in_every_host([] {
    const Interval tail = exp(Interval(-800));
    CHECK(agrees(tail, "3.66787458e-348", 8));
    CHECK(std::bit_cast<std::uint64_t>(tail.upper_double()) == 1);
    CHECK(std::bit_cast<std::uint64_t>(tail.lower_double()) == 0);
    CHECK(Ball(tail).to_interval().contains(tail));
  });
}

TEMPLATE_TEST_CASE("the sigmoid and its slope do not overflow", "", Interval, Ball) {
  in_every_host([] {
    CHECK(agrees(sigmoid(TestType(800)), "1", 14));
    CHECK(agrees(sigmoid_slope(TestType(-400)), "1.915169596714006e-174", 14));
    CHECK(ends_of(sigmoid(TestType(-710))).overlaps(read("[4.4762862256751e-309, 4.4762862256752e-309]")));
    CHECK(ends_of(sigmoid_slope(TestType(-800))).overlaps(read("[3.66787458e-348, 3.66787459e-348]")));
    CHECK(less(abs(ends_of(sigmoid_slope(TestType(-800)))), read("1e-299")) == Verdict::proved);
  });
  CHECK(agrees(sigmoid(Interval(-710)), "4.4762862256751e-309", 13));
}

TEST_CASE("the log-sigmoid keeps both tails") {
  CHECK(agrees(log_sigmoid(Interval(-300)), "-300", 15));
  CHECK(agrees(log_sigmoid(Interval(-800)), "-800", 15));
  CHECK(agrees(log_sigmoid(Interval(40)), "-4.248354255291589e-18", 15));
  CHECK(agrees(sigmoid_complement(Interval(-800)), "1", 15));  // Its derivative.
}

TEMPLATE_TEST_CASE("the complement and the slope do not cancel", "", Interval, Ball) {
  in_every_host([] {
    CHECK(agrees(sigmoid_slope(TestType(40)), "4.248354255291589e-18", 14));
    CHECK(agrees(sigmoid_slope(TestType(-40)), "4.248354255291589e-18", 14));
    CHECK(agrees(sigmoid_complement(TestType(40)), "4.248354255291589e-18", 14));
  });
}

TEMPLATE_TEST_CASE("a sum that doubles get wrong is enclosed, not decided wrongly", "", Interval, Ball) {
  // Over the reals z = 1 and y > 1/2. Summed from the left in double, z = 0 and y < 1/2.
  const TestType large = convert<TestType>(0x1p53);
  const TestType z = large + TestType(1) - large;
  CHECK(ends_of(z).contains(Rational(1)));
  CHECK(greater(ends_of(sigmoid(TestType(100) * z - TestType(50))), Rational(1, 2)) == Verdict::undecided);

  CHECK(to_string(Interval(0x1p53, Bits{53}) + 1 - Interval(0x1p53)) == "[0, 2]");
  CHECK(to_string(Interval(0x1p53, Bits{54}) + 1 - Interval(0x1p53)) == "1");
}
