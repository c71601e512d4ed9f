#include "squasher/theory/cnn_multiscale.hpp"

#include "squasher/evaluate/enclose.hpp"
#include "squasher/networks/average_pooling.hpp"
#include "support/catch.hpp"

using namespace squasher;
using namespace squasher::cnn;

namespace {

constexpr Bits bits{64};

Interval first_pixel(std::span<const Interval> z) { return z[0]; }

MultiscalePlan plan_for(int kappa, int levels) { return patch_plan({kappa, 2}, {1, 1}, levels, 1000, 4, bits); }

}  // namespace

TEST_CASE("average pooling visits every patch of an oblong image, row by row", "[cnn]") {
  const std::vector<Rational> image{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const auto f = [](std::span<const Rational> z) { return z[0] * z[1] - z[2] / z[3]; };
  const Rational expected = (2 + 6 + 12 + 30 + 42 + 56 - Rational(5, 6) - Rational(6, 7) - Rational(7, 8) -
                             Rational(9, 10) - Rational(10, 11) - Rational(11, 12)) /
                            6;
  CHECK(average_pool<Rational>(f, 2, image, {3, 4}) == expected);
  CHECK_THROWS_AS(average_pool<Rational>(f, 4, image, {3, 4}), InputError);
  CHECK_THROWS_AS(average_pool<Rational>(f, 2, image, {3, 3}), InputError);
}

TEST_CASE("cnn: away from the grid lines, the multiscale network is f at the centre of the finest cube", "[cnn]") {
  const Multiscale net = multiscale_network(Shape::patchwise(1, 3, 1), plan_for(1, 3), first_pixel);
  CHECK(net.cubes.size() == 1 + 3 + 5 + 9);
  CHECK(net.copies == 9 * 9 * 9);
  for (int cell = 0; cell < 8; ++cell) {
    const double centre = (cell + 0.5) / 8;
    const Interval output = enclose(net.perturbed(), Samples<double>{{centre}, {}, {1, 1}}).outputs.at(0);
    CHECK(Interval(centre - 1e-11, centre + 1e-11).contains(output));
  }
}

TEST_CASE("cnn: the cubes of each level hold every point once, and the steps telescope", "[cnn]") {
  MultiscalePlan plan = plan_for(1, 2);
  plan.inputs = 2;
  plan.width = 5;
  plan.delta = Rational(1, 25);
  const auto f = [](std::span<const Interval> z) { return (z[0] + 3 * z[1]) / 4; };
  const std::vector<Rational> atoms{0, Rational(1, 12), Rational(1, 2), Rational(1, 2)};
  const Multiscale net = multiscale_network(Shape::parallel(2, 5, 2, 1), plan, f, atoms);
  CHECK(net.shift == std::vector{Rational(1, 12), Rational(1, 6)});
  CHECK_FALSE(net.in_border(2, std::span(atoms).first(2)));
  CHECK_FALSE(net.in_border(2, std::span(atoms).last(2)));

  // Each point, and f at the centre of its finest cube's part of the square.
  const std::vector<std::array<Rational, 3>> points{
      {0, 1, Rational(35, 48)}, {Rational(1, 12), Rational(1, 6), Rational(13, 48)}, {1, 0, Rational(7, 24)}};
  for (const auto& point : points) {
    Interval sum;
    std::vector<int> levels;
    for (std::size_t subnet = 0; subnet < net.cubes.size(); ++subnet) {
      if (!net.cubes[subnet].contains(std::span(point).first(2))) continue;
      sum += net.network.outer(subnet);
      levels.push_back(net.cubes[subnet].level);
    }
    CHECK(levels == std::vector{0, 1, 2});
    CHECK(sum.contains(point[2]));
    CHECK(sum.relative_accuracy_bits() > 55);
  }
}

TEST_CASE("cnn: a multiscale network that cannot be built is refused", "[cnn]") {
  const Shape shape = Shape::patchwise(1, 2, 1);
  CHECK_THROWS_AS(multiscale_network(shape, plan_for(2, 1), first_pixel), InputError);
  CHECK_THROWS_AS(multiscale_network(shape, plan_for(1, 0), first_pixel), InputError);
  CHECK_THROWS_AS(multiscale_network(shape, plan_for(1, 60), first_pixel), InputError);
  CHECK_THROWS_AS(multiscale_network(shape, plan_for(1, 2), first_pixel, std::vector<Rational>{2}), InputError);
  CHECK_THROWS_AS(multiscale_network(Shape::convolutional({2, 1}, {1, 2, 1}, 1), plan_for(1, 2), first_pixel),
                  InputError);
  MultiscalePlan plan = plan_for(1, 2);
  plan.delta = GENERATE(Rational(1, 7), Rational(0), Rational(1, 1'000'000'000));
  CHECK_THROWS_AS(multiscale_network(shape, plan, first_pixel), InputError);
}
