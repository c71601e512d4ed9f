// Inputs on which a fast ball is easily wrong, each by every route and from every caller's environment.

#include "kernels/routes.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/wide_ball.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

// FLINT comes last.
#include "kernels/oracle.hpp"

#define EVERY_FLOATING_BALL WideBall, LongBall<128>, LongBall<256>, LongBall<512>, LongBall<1024>

namespace squasher::testing {
namespace {

/// One lane's operands.
template <class T>
struct Case {
  Operation operation;
  std::vector<T> left;
  std::vector<T> right = {};
  std::vector<T> start = {};
};

/// The value from each route and environment. It and the slope are checked to hold Arb's results.
template <class T>
std::vector<T> results_of(const Case<T>& given, std::size_t environments = hosts.size()) {
  const auto read = [](const std::vector<T>& numbers, std::vector<T>& lanes) {
    std::vector<ExactBall> exact(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) exact[i].read(numbers[i]);
    for (std::size_t lane = 0; lane < batch_lanes; ++lane) lanes.insert(lanes.end(), numbers.begin(), numbers.end());
    return exact;
  };
  Batch<T> batch = {given.operation, given.left.size(), {}, {}, {}};
  const std::vector<ExactBall> start = read(given.start, batch.start);
  const std::vector<ExactBall> left = read(given.left, batch.left);
  const std::vector<ExactBall> right = read(given.right, batch.right);
  std::array<std::array<Expected, 2>, 3> expected;
  for (const int side : {-1, 0, 1}) {
    expect({given.operation, start.empty() ? nullptr : start.data(), left, right}, side, std::numeric_limits<T>::digits,
           expected[side + 1]);
  }

  static const std::vector<Route<T>> routes = all_routes<T>();
  std::vector<T> values;
  for (const Route<T>& route : routes) {
    for (std::size_t index = 0; index < environments && route.offers(given.operation); ++index) {
      std::array<T, 2 * batch_lanes> results;
      {
        const HostScope environment(hosts[index]);
        route.run(batch, results.data());
      }
      values.push_back(results[batch_lanes - 1]);
      for (std::size_t part = 0; part < (is_activation(given.operation) ? 2 : 1); ++part) {
        ExactBall result;
        result.read(results[part * batch_lanes + batch_lanes - 1]);
        CAPTURE(route.name, hosts[index], part, result.to_string());
        for (const auto& at_side : expected) CHECK(distance_in_radii(result, at_side[part].truth) <= 1);
      }
    }
  }
  return values;
}

template <class T>
std::vector<T> products_of(const T& a, const T& b) {
  return results_of<T>({Operation::multiply, {a}, {b}});
}

template <class T>
void check_accuracy(const std::vector<T>& results, int lost_bits) {
  for (const T& result : results) {
    CHECK(result.to_interval().relative_accuracy_bits() >= std::numeric_limits<T>::digits - lost_bits);
  }
}

template <class T>
T ball(double midpoint, double radius) {
  return T(Interval(midpoint, Bits{1200}) + Interval(-radius, radius));
}

}  // namespace

TEMPLATE_TEST_CASE("products beyond the range of double hold in every environment", "[hard]", Ball,
                   EVERY_FLOATING_BALL) {
  using T = TestType;
  const std::vector<T> huge = products_of(T(1e200), T(1e200));
  const std::vector<T> from_subnormal = products_of(T(0x1p-1030), T(0x1p900));
  const std::vector<T> top = results_of<T>({Operation::add, {T(0x1.8p1023)}, {}, {T(0x1.8p1023)}});
  check_accuracy(from_subnormal, 5);
  if constexpr (std::same_as<T, Ball>) {
    for (const T& result : huge) CHECK_FALSE(result.is_finite());
  } else {
    check_accuracy(huge, 5);
    check_accuracy(top, 5);
  }
}

TEMPLATE_TEST_CASE("a product that underflows can be scaled up again", "[hard]", Ball, EVERY_FLOATING_BALL) {
  using T = TestType;
  for (const T& small : {T(0x1p-600), ball<T>(0, 0x1p-600)}) {
    for (const T& tiny : products_of(small, T(0x1p-600)))
      CHECK((tiny * T(0x1p900)).to_interval().contains(Interval(0x1p-300)));
    for (const T& tiny : results_of<T>({Operation::dot, {small}, {T(0x1p-600)}}, 1)) products_of(tiny, T(0x1p900));
  }
}

TEMPLATE_TEST_CASE("a long sum keeps tiny radii after a wide term", "[hard]", Ball, WideBall, LongBall<256>) {
  using T = TestType;
  std::vector<T> terms(20'000, ball<T>(0, 0x1.fp-54));
  terms[0] = ball<T>(0, 1);
  for (const Case<T>& sum : {Case<T>{Operation::row_sum, terms, {}, {T(0)}},
                             Case<T>{Operation::dot, terms, std::vector(terms.size(), T(1))}}) {
    for (const T& result : results_of(sum, 1)) CHECK(result.to_interval().upper_double() < 1 + 1e-9);
  }
}

TEMPLATE_TEST_CASE("a mean's factor 2/N carries a radius", "[hard]", Ball, EVERY_FLOATING_BALL) {
  for (int n = 1; n <= 300; ++n) {
    const Interval factor = (TestType(2) / TestType(n)).to_interval();
    CHECK(factor.contains(Rational(2, n)));
    CHECK(factor.relative_accuracy_bits() >= std::numeric_limits<TestType>::digits - 6);
  }
}

TEMPLATE_TEST_CASE("the whole line survives every array operation, and nothing gives NaN", "[hard]", Ball,
                   EVERY_FLOATING_BALL) {
  using T = TestType;
  for (const double special : {NAN, INFINITY, -INFINITY}) CHECK_THROWS_AS(T(special), InputError);
  const T line(Interval::whole_line());
  for (const T& other : {T(0), T(2), line}) {
    for (const Case<T>& given :
         {Case<T>{Operation::dot, {line, T(1)}, {other, T(1)}}, Case<T>{Operation::dot, {other}, {other}, {line}},
          Case<T>{Operation::row_sum, {line}, {}, {other}}}) {
      for (const T& result : results_of(given, 1)) CHECK_FALSE(result.is_finite());
    }
  }
  for (const Route<T>& route : all_routes<T>()) {
    for (const Operation operation : {Operation::multiply, Operation::sigmoid}) {
      std::array<T, 2 * batch_lanes> results;
      route.run({operation, 1, {}, std::vector(batch_lanes, line), std::vector(batch_lanes, T(0))}, results.data());
      CHECK(results[0].is_finite() == route.is_operator);
      CHECK(results[0].to_interval().contains(operation == Operation::multiply ? Interval(0) : Interval(0.0, 1.0)));
    }
  }
  CHECK_FALSE((T(2) * line).is_finite());
  CHECK_FALSE((T(1) / ball<T>(0, 1)).is_finite());
  CHECK_THROWS_AS(T(1) / T(0), std::domain_error);
}

TEMPLATE_TEST_CASE("sigmoids hold at and beyond their limits", "[hard]", Ball, EVERY_FLOATING_BALL) {
  using T = TestType;
  for (const double z : {0.0, 700.0, 1000.0, 1e16, 0x1.fffffp39, 0x1p40, 0x1.fffffp46, 0x1p47, 0x1p50}) {
    for (const double radius : {0.0, 0.5, 0.999, 1.0, 1.8}) {
      CAPTURE(z, radius);
      results_of<T>({Operation::sigmoid, {ball<T>(z, radius)}}, 1);
      results_of<T>({Operation::sigmoid, {ball<T>(-z, radius)}}, 1);
    }
  }
  CHECK(sigmoid(ball<T>(-1000, 1)).to_interval().upper_double() < 1e-300);
  if constexpr (!std::same_as<T, Ball>) {
    const T far = T(-0x1.8p1000) * T(0x1p30);
    results_of<T>({Operation::sigmoid, {far}});
    CHECK(sigmoid(far).to_interval().upper_double() < 1e-300);
    check_accuracy<T>({sigmoid(T(-0x1p50))}, 6);
  }
}

// With a multiply-add that rounds twice, this value is off by 35 radii.
TEMPLATE_TEST_CASE("the multiply-add is fused on every target", "[hard]", Ball, EVERY_FLOATING_BALL) {
  check_accuracy(results_of<TestType>({Operation::sigmoid, {TestType(-600.25)}}), 6);
}

TEMPLATE_TEST_CASE("a product of many tails keeps its exponent, until none can hold it", "[hard]", WideBall,
                   LongBall<128>) {
  using T = TestType;
  const double z = -0x1.fp39;
  const T tail = sigmoid(T(z));
  T product(1);
  for (int i = 0; i < 10'016; ++i) product *= tail;
  Interval truth = pow(sigmoid(Interval(z, Bits{400})), 10'016);
  check_accuracy<T>({product}, 20);
  for (int squarings = 0; squarings < 8; ++squarings) {
    CHECK(product.to_interval().contains(truth));
    products_of(product, product);
    products_of(T(1) / product, T(1) / product);
    product *= product;
    truth = square(truth);
  }
  CHECK(product.is_finite());
  CHECK(product.to_interval().contains_zero());
}

TEMPLATE_TEST_CASE("zeros and small exact results stay exact", "[hard]", EVERY_FLOATING_BALL) {
  using T = TestType;
  const T third = T(1) / T(3);
  for (const Case<T>& given :
       {Case<T>{Operation::multiply, {T(0)}, {third}}, Case<T>{Operation::row_sum, {T(0), -T(0)}, {}, {T()}},
        Case<T>{Operation::dot, {T(0), T(1e300)}, {third, T(0)}, {T(0)}}}) {
    for (const T& result : results_of(given)) CHECK(result.to_interval().is_zero());
  }
  CHECK((T(2) * T(3) - T(0.25) + T(1e6)).to_interval().has_same_ends(Interval(1'000'005.75)));
  CHECK((T(0.1) - T(0.1)).is_zero());
  CHECK(tanh_with_slope(T(0)).value.is_zero());
  // A zero term does not drown a tail.
  check_accuracy(results_of<T>({Operation::dot, {T(0), sigmoid(T(-1e9))}, {T(1e300), third}, {T(0)}}), 7);
}

}  // namespace squasher::testing
