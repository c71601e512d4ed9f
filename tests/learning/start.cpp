#include "squasher/learning/start.hpp"

#include <algorithm>
#include <cmath>

#include "squasher/scalars/error.hpp"
#include "squasher/scalars/interval.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

TEST_CASE("the starts have the papers' ranges", "[start]") {
  CHECK(regression_start_range(340).first_layer == 13'363'360'000);
  const StartRange range = cnn_start_range(500, 3, 2, 3);
  CHECK(std::abs(range.first_layer - 3 * 71.89927211085396) < 1e-12);
  CHECK(std::abs(range.later_layers - 2 * 38.62135381697468) < 1e-12);

  const Network<double> network = random_start(Shape::patchwise(3, 2, 200), range, 1);
  const std::size_t in_first_layer = network.shape.layers()[0].weight_count();
  std::array<std::vector<double>, 2> drawn;
  for (std::size_t k = 0; k < 200; ++k) {
    REQUIRE(network.outer(k) == 0);
    for (std::size_t i = 0; i < network.subnet(k).size(); ++i) {
      drawn[i < in_first_layer ? 0 : 1].push_back(network.subnet(k)[i]);
    }
  }
  for (const std::size_t part : {0, 1}) {
    const double half_width = part == 0 ? range.first_layer : range.later_layers;
    const auto [least, greatest] = std::ranges::minmax(drawn[part]);
    CHECK((-half_width <= least && least < -0.99 * half_width));
    CHECK((0.99 * half_width < greatest && greatest <= half_width));
  }
}

TEST_CASE("a subnet depends on the seed and its number, and not on the others or the scalar", "[start]") {
  const Network<double> few = random_start(Shape::parallel(2, 4, 3, 3), {}, 9);
  const Network<Interval> many = random_start<Interval>(Shape::parallel(2, 4, 3, 50), {}, 9);
  for (std::size_t i = 0; i < few.shape.inner_count(); ++i)
    REQUIRE(many.weights[i].has_same_ends(Interval(few.weights[i])));
  CHECK(few.subnet(0)[0] != few.subnet(1)[0]);
  CHECK(few.weights[0] != random_start(few.shape, {}, 10).weights[0]);
}

}  // namespace
}  // namespace squasher
