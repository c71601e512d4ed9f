#include "squasher/learning/generators.hpp"

#include <algorithm>
#include <cmath>

#include "squasher/scalars/error.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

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
