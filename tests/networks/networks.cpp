#include "squasher/networks/least_risk.hpp"
#include "support/catch.hpp"

using namespace squasher;

TEST_CASE("the flat order is subnets, layers, neurons, bias first, and then the outer weights") {
  const Shape shape = Shape::parallel(2, 4, 3, 5);
  CHECK(shape.weights_per_subnet() == 37);
  CHECK(shape.index(0, 0, 1, 0) == 3);
  CHECK(shape.index(1, 2, 0, 4) == 73);
  CHECK(shape.output_bias_index() == 185);
  CHECK(shape.outer_index(0) == 186);
  CHECK(shape.weight_count() == 191);
  CHECK_THROWS_AS(shape.index(0, 2, 1, 0), InputError);

  const Shape patches = Shape::patchwise(3, 2, 64);
  CHECK(patches.weights_per_subnet() == 18 * 10 + 19);
  CHECK(patches.outer_index(0) == 64 * 199);
  CHECK(patches.inputs({28, 20}) == 560);
}

TEST_CASE("impossible and oversized shapes are refused") {
  const std::size_t huge = std::size_t{1} << 62U;
  CHECK_THROWS_AS(Shape::parallel(0, 2, 2, 1), InputError);
  CHECK_THROWS_AS(Shape::parallel(1, 2, 0, 1), InputError);
  CHECK_THROWS_AS(Shape::parallel(1, 2, 2, 0), InputError);
  CHECK_THROWS_AS(Shape::parallel(1, {2, 2}, 1), InputError);
  CHECK_THROWS_AS(Shape::parallel(1, 2, 2, huge), InputError);
  CHECK_THROWS_AS(Shape::parallel(1, huge, 3, 1), InputError);
  CHECK_THROWS_AS(Shape::parallel(1, 2, huge, 1), InputError);
  CHECK_THROWS_AS(Shape::patchwise(huge, 2, 1), InputError);
  CHECK_THROWS_AS(Shape::convolutional({2, 1}, {2, 2}, 1), InputError);
  CHECK_THROWS_AS(Shape::multilayer({{2, 3}, {4, 1}}), InputError);
}

TEST_CASE("inputs repeat only if they are exactly equal") {
  const Samples<Exact> samples = {{Exact::parse("0.1"), Exact::parse("1/10"), Exact(0.1), Exact::parse("1e-1")},
                                  {Exact(1), Exact(-1), Exact(5), Exact(1)}};
  const DistinctInputs distinct = distinct_inputs(samples);
  CHECK(distinct.point_of_sample == std::vector<std::size_t>{0, 0, 1, 0});
  CHECK(distinct.points[0].mean_label == Rational(1, 3));
  CHECK(least_risk(samples) == Rational(2, 3));
}
