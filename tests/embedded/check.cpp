#include "squasher/embedded/check.hpp"

#include "regions/graphs.hpp"
#include "squasher/embedded/range.hpp"
#include "support/refusal.hpp"

namespace squasher::testing {
namespace {

CheckResult check_that(const Graph& graph, const std::string& box, const std::string& condition,
                       const CheckOptions& options = {}) {
  return check({graph}, holds_on(condition, parse_box(box, graph.inputs()), graph.outputs()), options);
}

Verdict verdict(const Graph& graph, const std::string& box, const std::string& condition) {
  return check_that(graph, box, condition).verdict;
}

TEST_CASE("thresholds on either side of an extreme get the right verdicts") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const std::array activations = {"relu", "sigmoid", "leaky_relu", "tanh"};
    const Graph graph =
        seed % 6 == 5 ? mixed_graph(seed, "relu") : dense_graph({3, 10, 10, 2}, activations[seed % 4], seed);
    const InputBox box = parse_box("-1/3:0.9", graph.inputs());
    const OutputRange range = output_ranges({graph}, box, {.effort = 0.02, .gap = 1e-8}).front();
    const Rational attained = range.greatest.value.lower_rational();
    const Rational margin(1, 1'000'000);
    CAPTURE(seed);
    REQUIRE(range.enclosure.upper_rational() < attained + margin);
    CHECK(verdict(graph, "-1/3:0.9", "y1 <= " + (attained + margin).to_string()) == Verdict::proved);

    const std::string too_low = "y1 <= " + (attained - margin).to_string();
    CHECK(check_that(graph, "-1/3:0.9", too_low, {.seconds = 0.03, .seeks_counterexamples = false}).verdict ==
          Verdict::undecided);
    const Counterexample found = check_that(graph, "-1/3:0.9", too_low).counterexample.value();
    for (const Exact& x : found.input) CHECK(box[0].contains(x.to_rational()));
    const Interval value = graph_outputs(graph, graph.weights_as<Interval>(reference_bits),
                                         convert_all<Interval>(found.input, reference_bits), reference_bits)[0];
    CHECK(greater(value, attained - margin) == Verdict::proved);
    CHECK(found.outputs[0].overlaps(value));
  }
}

TEST_CASE("verdicts are right where doubles alone would be wrong") {
  // 0.1 + 0.2 is above 0.3 in double.
  const Graph sum = with_weights(dense_graph({2, 1}, ""), {"0", "0.1", "0.2"});
  CHECK(verdict(sum, "0:1", "y1 <= 0.3 + 1e-30") == Verdict::proved);
  CHECK(verdict(sum, "0:1", "y1 <= 0.3 - 1e-30") == Verdict::refuted);

  // relu(x + 1e17) - 1e17 is 0 in double.
  const Graph cancelling = with_weights(dense_graph({1, 1, 1}, "relu"), {"1e17", "1", "-1e17", "1"});
  CHECK(verdict(cancelling, "0:1", "y1 <= 1") == Verdict::proved);
  const CheckResult hidden = check_that(cancelling, "0:1", "y1 <= 0.5");
  REQUIRE(hidden.verdict == Verdict::refuted);
  CHECK(!hidden.counterexample->fails_in_float32);

  // 1 - |x - 1/3| peaks at a point that no double holds.
  const Graph tent = with_weights(dense_graph({1, 2, 1}, "relu"), {"-1/3", "1", "1/3", "-1", "1", "-1", "-1"});
  CHECK(verdict(tent, "0:1", "y1 <= 1 + 1e-25") == Verdict::proved);
  CHECK(verdict(tent, "0:1", "y1 <= 1 - 1e-25") == Verdict::refuted);

  // The box ends just before the double that is nearest to its end.
  const Graph same = with_weights(dense_graph({1, 1}, ""), {"0", "1"});
  CHECK(verdict(same, "0:0.1", "y1 < 0.1 + 1e-40") == Verdict::proved);
}

TEST_CASE("a limit that is reached is kept, but not strictly") {
  Graph graph = dense_graph({2, 3}, "");
  graph.add(activation_named("relu"), {1});
  CHECK(verdict(graph, "-9:9", "y1 >= 0 and y2 >= 0") == Verdict::proved);
  CHECK(verdict(graph, "-9:9", "y1 > 0") == Verdict::refuted);
  const Graph doubled = with_weights(dense_graph({1, 1}, ""), {"0", "2"});
  CHECK(verdict(doubled, "0:1", "y1 <= 2") == Verdict::proved);
  CHECK(check_that(doubled, "0:1", "y1 < 2").counterexample.value().input == std::vector{Exact(1)});
}

TEST_CASE("conditions may mix inputs and outputs, with and, or and not") {
  const Graph size = with_weights(dense_graph({1, 2, 1}, "relu"), {"0", "1", "0", "-1", "0", "1", "1"});
  CHECK(verdict(size, "-1:1", "y1 >= x1 - 0.001 and y1 >= -x1 - 0.001") == Verdict::proved);
  CHECK(verdict(size, "-1:1", "y1 >= 0.4 or -0.5 <= x1 <= 0.5") == Verdict::proved);
  CHECK(verdict(size, "-1:1", "y1 >= 0.6 or -0.5 <= x1 <= 0.5") == Verdict::refuted);
  CHECK(verdict(size, "-1:1", "not (y1 < 0.3 and y1 > 0.31)") == Verdict::proved);
  CHECK(verdict(size, "-1:1", "y1 < 0.3 or y1 > 0.300001") == Verdict::refuted);
  CHECK(verdict(size, "-1:1", "x1 <= 1") == Verdict::proved);
  CHECK(verdict(size, "-1:1", "x1 < 1") == Verdict::refuted);
  CHECK_REFUSED(verdict(size, "-1:1", "y1 * x1 <= 1"), "not linear");
  CHECK_REFUSED(verdict(size, "-1:1", "y2 <= 1"), "y2");
  CHECK_REFUSED(check({size}, Property{2, 1}), "2 inputs");
}

TEST_CASE("a counterexample is found in a spike that sampling misses, with any thread count") {
  const Graph spike = with_weights(dense_graph({2, 3, 1}, "relu"), {"-299999", "1e6", "1", "-300000", "1e6", "1",
                                                                    "-300001", "1e6", "1", "0", "1", "-2", "1"});
  const CheckResult alone = check_that(spike, "-1:1", "y1 <= 0.5", {.threads = 1});
  REQUIRE(alone.verdict == Verdict::refuted);
  CHECK(alone.counterexample->fails_in_float32);
  CHECK(check_that(spike, "-1:1", "y1 <= 0.5", {.threads = 3}).counterexample.value().input ==
        alone.counterexample->input);
}

TEST_CASE("parts of a condition that plainly hold do not hide one that fails") {
  const Graph hat =
      with_weights(dense_graph({1, 3, 1}, "relu"), {"-0.25", "1", "-0.375", "1", "-0.5", "1", "0", "1", "-2", "1"});
  std::string plain;
  for (int limit = 101; limit < 110; ++limit) {
    plain += "y1 <= " + std::to_string(limit) + " and ";
    CHECK(check_that(hat, "0:1", plain + "y1 <= 0.1", {.seconds = 0.02, .seeks_counterexamples = false}).verdict ==
          Verdict::undecided);
    CHECK(verdict(hat, "0:1", plain + "y1 <= 0.126") == Verdict::proved);
  }
}

TEST_CASE("a cancelled check claims nothing") {
  std::stop_source source;
  source.request_stop();
  const CheckResult result =
      check_that(dense_graph({3, 10, 10, 2}, "relu"), "-1:1", "y1 <= 1", {.watch = {.stop = source.get_token()}});
  CHECK((result.verdict == Verdict::undecided && result.ran_out && result.share_left == 1));
}

TEST_CASE("a sample is robust up to its distance from the decision boundary") {
  // Class 0 is where x1 > x2.
  const Model model{with_weights(dense_graph({2, 2}, ""), {"0", "1", "0", "0", "0", "1"})};
  Samples<Exact> samples{exact_list({"0.9", "0.1", "0.4", "0.6", "1", "0.9"})};
  const auto verdicts = [&](const char* radius, const InputBox& limits = {}) {
    std::string letters;
    for (const Robustness& own : check_robustness(model, samples, Rational::parse(radius), limits)) {
      letters += std::to_string(own.kept_class) + to_string(own.result.verdict)[0];
    }
    return letters;
  };
  CHECK(verdicts("0.049") == "0p1p0p");
  CHECK(verdicts("0.101") == "0p1r0r");
  CHECK(verdicts("0.39", {{0, 1}, {0, 1}}) == "0p1r0r");
  samples.labels = exact_list({"1", "1", "0"});
  CHECK(verdicts("0") == "1r1p0p");
  CHECK_REFUSED(verdicts("0", {{0, 1}, {Rational(1, 2), 1}}), "input 2 of sample 1");
  samples.labels[1] = Exact(2);
  CHECK_REFUSED(verdicts("0"), "sample 2");
}

}  // namespace
}  // namespace squasher::testing
