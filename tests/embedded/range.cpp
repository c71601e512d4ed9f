#include "squasher/embedded/range.hpp"

#include "embedded/model_list.hpp"
#include "embedded/random_models.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

constexpr Bits bits{256};

double proved_over_attained(const OutputRange& range) {
  return range.enclosure.width().approx_double() / (range.greatest.value - range.least.value).approx_double();
}

std::vector<Interval> values_at(const Model& model, const std::vector<Exact>& input) {
  return enclose(model, Samples<Exact>{input}, {Accuracy::bits(bits), false, 1}).outputs;
}

TEST_CASE("a range closes in on a maximum that is known in closed form") {
  // sigma(x + 1) - sigma(x - 1) is greatest at 0, where it is tanh(1/2), and least at the far end.
  const Model bump =
      multilayer({{1, 2, Activation::sigmoid}, {2, 1, Activation::identity}}, {"1", "1", "-1", "1", "0", "1", "-1"});
  const OutputRange range = output_ranges(bump, parse_box("-2:7/3", 1), {.gap = 1e-12}).front();
  const Interval far(Rational(7, 3), bits);
  const Interval truth = hull(sigmoid(far + 1) - sigmoid(far - 1), tanh_with_slope(Interval(0.5, bits)).value);
  CHECK(range.enclosure.contains(truth));
  CHECK(less(range.enclosure.width() - truth.width(), Rational(1, 1'000'000'000'000)) == Verdict::proved);
  CHECK(range.least.input == std::vector{Exact::parse("7/3")});
  CHECK(std::abs(range.greatest.input[0].to_double()) < 1e-5);
}

TEST_CASE("a range finds a spike that sampling misses") {
  const Model spike = multilayer({{1, 3, Activation::relu}, {3, 1, Activation::identity}},
                                 {"-299999", "1e6", "-300000", "1e6", "-300001", "1e6", "0", "1", "-2", "1"});
  const OutputRange range = output_ranges(spike, parse_box("-1:1", 1)).front();
  CHECK(range.enclosure.contains(Interval(0.0, 1.0)));
  CHECK(proved_over_attained(range) < 1.001);
}

TEST_CASE("ranges hold beyond the exponents of double") {
  const Model steep =
      multilayer({{1, 1, Activation::sigmoid}, {1, 1, Activation::identity}}, {"0", "1e400", "0", "1e500"});
  const Interval range = output_ranges(steep, parse_box("-1:1", 1), {.effort = 0.01}).front().enclosure;
  CHECK(range.contains(Rational::parse("0.999e500")));
  CHECK(Interval::parse("[-1, 1.001e500]", bits).contains(range));

  const Model tail = multilayer({{1, 1, Activation::sigmoid}}, {"0", "1"});
  const Interval tiny = output_ranges(tail, parse_box("-2000:-1000", 1)).front().enclosure;
  CHECK(tiny.contains(sigmoid(Interval(-2000.0, -1000.0, bits))));
  CHECK(Interval::parse("[2.5e-869, 5.1e-435]", bits).contains(tiny));
}

TEST_CASE("ranges of random networks hold every sampled value, and are nearly attained") {
  int tight = 0;
  constexpr int count = 150;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    const BoxedModel boxed = random_model(seed);
    const std::vector<OutputRange> ranges = output_ranges(boxed.model, boxed.box, {.effort = 0.001, .gap = 1e-3});
    RandomStream random(seed);
    for (int trial = 0; trial < 20; ++trial) {
      std::vector<Exact> input = trial % 2 == 0 ? ranges.back().least.input : ranges.back().greatest.input;
      for (std::size_t j = 0; j < input.size(); ++j) {
        const Range& side = boxed.box[j];
        REQUIRE((*side.low <= input[j].to_rational() && input[j].to_rational() <= *side.high));
        if (trial >= 2 && random.chance(0.5))
          input[j] = Exact(*side.low + Rational(random.uniform()) * (*side.high - *side.low));
      }
      const std::vector<Interval> values = values_at(boxed.model, input);
      for (std::size_t k = 0; k < values.size(); ++k) REQUIRE(ranges[k].enclosure.overlaps(values[k]));
      if (trial < 2)
        REQUIRE(values.back().overlaps(trial == 0 ? ranges.back().least.value : ranges.back().greatest.value));
    }
    const Interval& last = ranges.back().enclosure;
    tight += proved_over_attained(ranges.back()) < 1.01 ||
                     last.width().approx_double() <= 1e-9 * last.magnitude().approx_double() + 1e-200
                 ? 1
                 : 0;
  }
  CHECK(tight >= count * 8 / 10);
}

TEST_CASE("more effort narrows a range, whatever the thread count") {
  const auto [model, box] = load(diabetes);
  const OutputRange rough = output_ranges(model, box, {.effort = 0.001}).front();
  const OutputRange fine = output_ranges(model, box, {.effort = 0.1, .threads = 1}).front();
  CHECK(rough.enclosure.contains(fine.enclosure));
  CHECK(proved_over_attained(rough) > 1.05);
  CHECK(proved_over_attained(fine) < 1.08);
  CHECK(output_ranges(model, box, {.effort = 0.1, .threads = 3}).front().enclosure.has_same_ends(fine.enclosure));
}

}  // namespace
}  // namespace squasher::testing
