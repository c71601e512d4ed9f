#include "squasher/scalars/random.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>

#include "squasher/learning/generators.hpp"
#include "squasher/learning/start.hpp"
#include "squasher/scalars/error.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

TEST_CASE("a stream has the words of Philox4x64-10", "[random]") {
  // From NumPy's Philox with the same key and counters.
  RandomStream random(12345, 7);
  for (const std::uint64_t word : {0x18dd2bb7de3d0fccUL, 0x90b41cf52f2edaccUL, 0x6d0946443df56f31UL,
                                   0xa2e48c492d5cf5faUL, 0x0a6effe13fb51d09UL, 0x550d7ff1e9b79c89UL}) {
    CHECK(random.bits() == word);
  }
  CHECK(RandomStream(0).uniform() == std::ldexp(static_cast<double>(0x16554d9eca36314cUL >> 11), -53));
}

TEST_CASE("draws stay in range and do not depend on the rounding mode", "[random]") {
  constexpr double most = std::numeric_limits<double>::max();
  const std::vector<std::pair<double, double>> ranges = {
      {0.1, 0.7}, {-1e300, -1e-300}, {1e-300, 1e300}, {-most, most}, {0, 1e-320}, {3, 3}, {1, 1 + 0x1p-52}};
  const auto draw = [&](int mode) {
    std::fesetround(mode);
    RandomStream random(3);
    std::vector<double> values;
    for (std::size_t i = 0; i < 700; ++i) values.push_back(random.uniform(ranges[i % 7].first, ranges[i % 7].second));
    values.push_back(random.magnitude(-1022, 1023));
    values.push_back(cnn_start_range(500, 3).first_layer);
    std::fesetround(FE_TONEAREST);
    return values;
  };
  const std::vector<double> values = draw(FE_TONEAREST);
  for (std::size_t i = 0; i < 700; ++i)
    REQUIRE((ranges[i % 7].first <= values[i] && values[i] <= ranges[i % 7].second));
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) CHECK(draw(mode) == values);
}

TEST_CASE("integers are equally likely", "[random]") {
  RandomStream random(5);
  std::array<int, 5> counts{};
  for (int i = 0; i < 50'000; ++i) ++counts.at(random.integer(-2, 2) + 2);
  for (const int count : counts) CHECK(std::abs(count - 10'000) < 400);
  CHECK_THROWS_AS(random.integer(1, 0), InputError);
  CHECK_THROWS_AS(random.index(0), InputError);
  CHECK_THROWS_AS(random.uniform(0, INFINITY), InputError);
}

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

TEST_CASE("Theorem 2's samples lie on the grid and have fair signs", "[generators]") {
  RandomStream random(1);
  const Samples<Exact> samples = draw_theorem2_samples(3000, 2, random);
  double label_sum = 0;
  double input_sum = 0;
  for (std::size_t i = 0; i < 3000; ++i) {
    const Rational k = samples.inputs[2 * i].to_rational() * 3000;
    REQUIRE((k.is_integer() && k >= 1 && k <= 3000 && samples.inputs[2 * i + 1].sign() == 0));
    REQUIRE(std::abs(samples.labels[i].to_double()) == 1);
    label_sum += samples.labels[i].to_double();
    input_sum += samples.inputs[2 * i].to_double();
  }
  CHECK(std::abs(label_sum) < 200);
  CHECK(std::abs(input_sum - 1500) < 60);
}

TEST_CASE("the contrast model's labels follow its posterior", "[generators]") {
  RandomStream random(2);
  const LabelledImages drawn = draw_images(contrast_distribution(), 20'000, random);
  const auto [darkest, brightest] = std::ranges::minmax(drawn.samples.inputs);
  CHECK((darkest >= 0 && brightest <= 1));
  double wrong = 0;
  for (std::size_t i = 0; i < 20'000; ++i) wrong += (drawn.posterior[i] >= 0.5) != (drawn.samples.labels[i] == 1);
  CHECK(std::abs(wrong / 20'000 - drawn.approx_bayes_risk()) < 0.01);
  CHECK(std::abs(drawn.approx_bayes_risk() - 0.303) < 0.01);
}

}  // namespace
}  // namespace squasher
