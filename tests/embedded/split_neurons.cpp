#include "embedded/check/question.hpp"
#include "regions/graphs.hpp"
#include "regions/neurons/steering.hpp"
#include "scalars/float_environment.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

using namespace regions;

InputBox cube(std::size_t sides) { return parse_box("-0.9:1.1", sides); }

/// Where all outputs reach the threshold.
UnsafeSet reaching(const Graph& graph, const Rational& threshold) {
  UnsafeSet unsafe{cube(graph.inputs()), {}, {{}}};
  for (std::uint32_t k = 0; k < graph.outputs(); ++k) {
    unsafe.inequalities.push_back({.outputs = {{k, 1}}, .constant = -threshold});
    unsafe.conjunctions[0].push_back(k);
  }
  return unsafe;
}

CheckResult by_neurons(const Graph& graph, const Rational& threshold, bool seeks, unsigned threads = 1,
                       double work = 2e9) {
  const StandardFloatEnvironment environment;
  const RoundedGraph rounded(graph);
  const UnsafeSet unsafe = reaching(graph, threshold);
  Budget budget(work);
  return embedded::split_neurons(embedded::Question(rounded, unsafe, threads, seeks), budget).value();
}

/// The greatest value of the least output lies between these two, as splitting the inputs shows.
std::pair<Rational, Rational> extreme_of(const Graph& graph, int halvings) {
  std::pair<Rational, Rational> ends{-64, 64};
  for (int k = 0; k < halvings; ++k) {
    const Rational middle = (2 * ends.first + 3 * ends.second) / 5;
    const Verdict verdict =
        check({graph}, {graph.inputs(), graph.outputs(), {reaching(graph, middle)}}, {.threads = 1}).verdict;
    REQUIRE(verdict != Verdict::undecided);
    (verdict == Verdict::proved ? ends.second : ends.first) = middle;
  }
  return ends;
}

/// One hidden layer of ReLUs with positive weights to the output, and its exact maximum. That is the greatest, over
/// all sets of neurons, of the maximum of their sum.
std::pair<Graph, Rational> convex_network(std::size_t inputs, std::size_t neurons, std::uint64_t seed) {
  Graph graph = dense_graph({inputs, neurons, 1}, "relu", seed);
  std::vector<Exact> weights = std::get<std::vector<Exact>>(graph.weights());
  const std::size_t last = neurons * (inputs + 1);
  for (std::size_t i = 0; i < neurons; ++i) weights[last + 1 + i] = Exact(abs(weights[last + 1 + i].to_rational()));
  graph.set_weights(weights);
  Rational greatest = 0;
  for (std::size_t set = 0; set < std::size_t{1} << neurons; ++set) {
    Rational total = 0;
    for (std::size_t j = 0; j <= inputs; ++j) {
      Rational factor = 0;
      for (std::size_t i = 0; i < neurons; ++i) {
        if ((set >> i & 1) != 0)
          factor += weights[last + 1 + i].to_rational() * weights[i * (inputs + 1) + j].to_rational();
      }
      total += j == 0 ? factor : factor * Rational(factor.sign() > 0 ? 11 : -9, 10);
    }
    greatest = std::max(greatest, total);
  }
  return {graph, greatest + weights[last].to_rational()};
}

}  // namespace

TEST_CASE("thresholds either side of an exact maximum over 24 inputs get the right verdicts", "[check][neurons]") {
  const auto [graph, maximum] = convex_network(24, 8, GENERATE(1U, 2U, 3U));
  const Rational step(1, 100'000'000);
  const auto verdict = [&graph = graph](const Rational& threshold) {
    return check({graph}, {24, 1, {reaching(graph, threshold)}}).verdict;
  };
  CHECK(verdict(maximum + step) == Verdict::proved);
  CHECK(verdict(maximum - step) == Verdict::refuted);
  CHECK(by_neurons(graph, maximum + step, false).verdict == Verdict::proved);
  for (const Rational& reached : {maximum, maximum - ldexp(step, -60), maximum - step, maximum - 1}) {
    const CheckResult result = by_neurons(graph, reached, false);
    CHECK(result.verdict == Verdict::undecided);
    CHECK(result.share_left > 0);
  }
}

TEST_CASE("splitting neurons with one kink agrees with splitting the inputs", "[check][neurons]") {
  const std::string activation = GENERATE("relu", "leaky_relu");
  const auto widths = GENERATE(std::vector<std::size_t>{3, 14, 1}, std::vector<std::size_t>{3, 6, 6, 5, 1},
                               std::vector<std::size_t>{3, 6, 6, 3});
  const Graph graph = dense_graph(widths, activation, GENERATE(1U, 2U, 3U));
  CAPTURE(activation, widths);
  const auto [reached, missed] = extreme_of(graph, 30);
  const Rational step(1, 1'000'000);
  CHECK(by_neurons(graph, missed + step, false).verdict == Verdict::proved);
  CHECK(by_neurons(graph, reached, false).verdict == Verdict::undecided);
  CHECK(by_neurons(graph, reached - step, true).verdict == Verdict::refuted);
}

TEST_CASE("splitting other neurons agrees with splitting the inputs", "[check][neurons]") {
  const std::string activation = GENERATE("sigmoid", "tanh", "silu", "clip");
  const Graph graph = dense_graph({3, 5, 4, GENERATE(1U, 2U)}, activation, GENERATE(1U, 2U));
  CAPTURE(activation, graph.outputs());
  const auto [reached, missed] = extreme_of(graph, 20);
  const Rational step(1, 20);
  const CheckResult above = by_neurons(graph, missed + step, false);
  CAPTURE(above.parts, above.ran_out);
  CHECK(above.verdict == Verdict::proved);
  CHECK(by_neurons(graph, reached, false, 1, 2e7).verdict == Verdict::undecided);
  CHECK(by_neurons(graph, reached - step, true).verdict == Verdict::refuted);
}

TEST_CASE("the course of splitting neurons does not depend on the threads", "[check][neurons]") {
  const auto [graph, maximum] = convex_network(24, 10, 4);
  const CheckResult alone = by_neurons(graph, maximum + Rational(1, 1000), true, 1);
  CHECK(alone.parts > 10);
  CHECK(by_neurons(graph, maximum + Rational(1, 1000), true, 3).parts == alone.parts);
}

TEST_CASE("any multipliers give a bound that holds", "[check][neurons]") {
  const StandardFloatEnvironment environment;
  const Graph graph = dense_graph({4, 6, 5, 1}, GENERATE("relu", "sigmoid", "silu"));
  RandomStream random(9);
  const Box box = random_box(4, GENERATE(1e-3, 1.0), random);
  const RoundedGraph rounded(graph);
  const std::vector<Row> rows{{.outputs = {{0, 1}}}};
  const Lagrangian lagrangian(shrink(RelaxedGraph(rounded, box), rows, {0}).value());
  const ShrunkNetwork& network = lagrangian.network();
  std::vector<Neuron> neurons(network.first_row());
  std::vector<const Neuron*> all(neurons.size());
  for (const ShrunkNetwork::Layer& layer : std::span(network.layers).first(lagrangian.row_layer())) {
    for (std::size_t v = layer.first; v < layer.first + layer.count; ++v) {
      all[v] = &(neurons[v] = Neuron(*layer.curve, lagrangian.arguments()[v]));
    }
  }
  Sweep sweep(GENERATE(1U, 9U), network.units());
  for (std::size_t column = 0; column < sweep.columns; ++column) sweep.multipliers[(column + 1) * sweep.units - 1] = 1;
  for (const double size : {0.0, 1e-3, 1e20, infinity}) {
    lagrangian.bound(lagrangian.row_layer(), all, sweep, [&](std::size_t, std::size_t, double) {
      return Choice{random.uniform(-0.2, 1.2), size * random.uniform(-1, 1)};
    });
    const Bounds below_all{-infinity, std::ranges::min(sweep.bounds)};
    for (int k = 0; k < 30; ++k)
      CHECK(holds(below_all, reference_values(graph, random_point(box, random)).back().values[0]));
    if (size == 0) CHECK(below_all.upper < 20);
  }
}

}  // namespace squasher::testing
