// `enclose` on graphs, against formulas and against difference quotients in long arithmetic.

#include <random>

#include "squasher/evaluate/enclose.hpp"
#include "squasher/evaluate/evaluator.hpp"
#include "support/refusal.hpp"

using namespace squasher;

namespace {

constexpr Bits bits{400};
const Rational nudge = ldexp(Rational(1), -100);

std::vector<Exact> random_numbers(std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<Exact> numbers(count);
  for (Exact& number : numbers) number = Exact(Rational(static_cast<int>(engine() % 2001) - 1000, 999));
  return numbers;
}

Graph classifier(std::vector<Exact> weights = {}) {
  Graph graph(2 * 6);
  const NodeId convolved = graph.add(Affine{2, 3, 1, {{{6, 6, 3, 1, 1, 1}}}}, {0});
  const NodeId activated = graph.add(Activate{&activation_rule("gelu")}, {convolved});
  const NodeId pooled = graph.add(Maximum{3, {{{6, 3, 2, 2}}}}, {graph.add(Sum{}, {activated, convolved})});
  graph.add(Affine{9, 3}, {pooled});
  graph.set_weights(weights.empty() ? random_numbers(graph.weight_count(), 1) : std::move(weights));
  return graph;
}

/// z -> the given rows times z, and then perhaps the sigmoid.
Graph one_layer(std::initializer_list<const char*> rows, bool squashes = false) {
  Graph graph(1);
  graph.add(Affine{1, rows.size() / 2}, {0});
  if (squashes) graph.add(Activate{&activation_rule("sigmoid")}, {1});
  graph.set_weights(exact_list(rows));
  return graph;
}

/// `value()` is computed with number `index` of `numbers` nudged, and without.
template <std::invocable Value>
void check_slope(const Interval& slope, std::vector<Exact>& numbers, std::size_t index, const Value& value) {
  const Exact kept = std::exchange(numbers[index], Exact(numbers[index].to_rational() + nudge));
  const Interval nudged = value();
  numbers[index] = kept;
  const Interval quotient = (nudged - value()) / nudge;
  CAPTURE(index, slope, quotient);
  CHECK(slope.overlaps(quotient + Interval(-1e-27, 1e-27)));
  CHECK(has_digits(slope, 20));
}

void check_jacobian(const Model& model, Samples<Exact> samples) {
  const std::size_t inputs = model.inputs(samples.image);
  const auto jacobian = enclose(model, samples, {.accuracy = Accuracy::digits(20), .jacobian = true}).jacobian;
  REQUIRE(jacobian.size() == samples.inputs.size() * model.outputs());
  for (std::size_t entry = 0; entry < jacobian.size(); ++entry) {
    const std::size_t output = entry / inputs;
    check_slope(jacobian[entry], samples.inputs, output / model.outputs() * inputs + entry % inputs,
                [&] { return enclose(model, samples, {Accuracy::bits(bits)}).outputs[output]; });
  }
}

}  // namespace

TEST_CASE("the Jacobian holds the difference quotients, for a graph and for both papers' networks") {
  check_jacobian({classifier()}, {random_numbers(2 * 12, 2)});

  const Shape parallel = Shape::parallel(2, 2, 2, 3);
  check_jacobian({Network(parallel, random_numbers(parallel.weight_count(), 3)),
                  {{2, {Exact(2), Exact(3)}}, {{Exact(-5), Exact(7)}}}},
                 {random_numbers(4, 4)});

  const Shape convolutional = Shape::convolutional({2, 1}, {2, 2, 2}, 2);
  check_jacobian({Network(convolutional, random_numbers(convolutional.weight_count(), 5))},
                 {.inputs = random_numbers(6, 6), .image = {2, 3}});
}

TEST_CASE("the gradient of each loss holds the difference quotients") {
  const Loss loss = GENERATE(Loss::squared, Loss::cross_entropy);
  const auto labels = GENERATE(exact_list({"2", "0"}), exact_list({"0.1", "0.2", "0.3", "1", "0", "0"}));
  const Samples<Exact> samples{random_numbers(2 * 12, 2), labels};
  std::vector<Exact> weights = std::get<std::vector<Exact>>(classifier().weights());
  const auto gradient =
      enclose(classifier(), samples, {.accuracy = Accuracy::digits(20), .gradient = true, .loss = loss}).gradient;
  REQUIRE(gradient.size() == weights.size());
  for (std::size_t i = 0; i < weights.size(); i += 2) {
    check_slope(gradient[i], weights, i, [&] {
      return *enclose(classifier(weights), samples, {.accuracy = Accuracy::bits(bits), .loss = loss}).risk;
    });
  }
}

TEST_CASE("a cross-entropy has its formula's value, and keeps its digits where the class is certain") {
  const auto check = [](const Model& model, const char* input, const char* label, const Interval& expected) {
    const Enclosures result = enclose(model, Samples<Exact>{exact_list({input}), exact_list({label})},
                                      {.gradient = true, .loss = Loss::cross_entropy});
    CHECK(result.risk->contains(expected));
    CHECK(has_digits(*result.risk, 6));
    CHECK(has_digits(result.gradient[0], 6));
    CHECK(result.bits == default_precision);
  };
  const auto e = [](int power) { return exp(Interval(power, bits)); };
  const Graph logits = one_layer({"0", "1", "0", "2", "0", "3"});
  check({logits}, "1", "0", log(e(1) + e(2) + e(3)) - 1);
  check({logits}, "2000", "2", log1p(e(-2000) + e(-4000)));
  check({one_layer({"0", "1"})}, "2", "0", log1p(e(2)));
  check({one_layer({"0", "1"}, true)}, "2000", "1", log1p(e(-2000)));
  const Graph sigmoids = one_layer({"0", "1", "0", "2"}, true);
  check({sigmoids}, "1", "1", log1p(e(1)) + log1p(e(-2)));
  check({.network = sigmoids, .softmax = true}, "1", "1", log1p(exp(1 / (1 + e(-1)) - 1 / (1 + e(-2)))));

  Graph pair = one_layer({"0", "1"}, true);
  pair.add(Affine{1, 2}, {2});
  pair.set_weights(exact_list({"0", "1", "1", "-1", "0", "1"}));
  check({pair}, "3", "0", log1p(e(3)));
}

TEST_CASE("labels that are no classes are refused") {
  const Graph graph = one_layer({"0", "1", "0", "2", "0", "3"});
  const auto risk = [&](const std::vector<double>& labels) {
    return enclose(graph, Samples<double>{{1}, labels}, {.loss = Loss::cross_entropy});
  };
  for (const double label : {3.0, -1.0, 0.5}) CHECK_REFUSED(risk({label}), "the classes 0 to 2");
  CHECK_REFUSED(risk({0, 1}), "2 labels for 1 samples");
  CHECK_REFUSED(risk({0, 2, 0}), "not from 0 to 1");
  CHECK_REFUSED(
      enclose(Network<double>(Shape::parallel(1, 1, 1, 1)), Samples<double>{{1}, {1}}, {.loss = Loss::cross_entropy}),
      "no cross-entropy");
}

TEST_CASE("a graph's precision rises where a sample needs it, and no tail underflows") {
  Graph graph = one_layer({"-1/3", "1"});
  graph.add(Rearrangement{{{0, 0}}}, {1});  // So that it is no job for the tile kernel.
  const Enclosures result =
      enclose(graph, Samples<Exact>{exact_list({"1", "0.3333333333333333333333333333333333333333"})});
  CHECK(result.outputs[1].contains(Rational(-1, 3) * pow(Rational(10), -40)));
  CHECK(has_digits(result.outputs[1], 6));
  CHECK(result.outputs[0].precision() == default_precision);

  const Enclosures tail = enclose(one_layer({"0", "1"}, true), Samples<double>{{-1e6}}, {.jacobian = true});
  CHECK(tail.jacobian[0].overlaps(sigmoid_slope(Interval(-1e6, bits))));
  CHECK(has_digits(tail.jacobian[0], 6));
}

TEST_CASE("where a maximum ties, the Jacobian holds both slopes and the precision stops rising") {
  Graph graph(2);
  graph.add(Maximum{1, {{{2, 1, 2}}}}, {0});
  const Enclosures result = enclose(graph, Samples<Exact>{exact_list({"1/3", "1/3"})}, {.jacobian = true});
  for (const Interval& slope : result.jacobian) CHECK(slope.contains(Interval(0.0, 1.0)));
  CHECK(result.bits == Bits{128});
}

TEST_CASE("a graph's enclosures do not depend on the thread count") {
  const Samples<Exact> samples{random_numbers(100 * 12, 7), std::vector(100, Exact(1))};
  const auto run = [&](unsigned threads) {
    const Enclosures result =
        enclose(classifier(), samples, {Accuracy::digits(6), true, threads, true, Loss::cross_entropy});
    std::string text = to_string(*result.risk);
    for (const auto* values : {&result.outputs, &result.gradient, &result.jacobian}) {
      for (const Interval& value : *values) text += to_string(value);
    }
    return text;
  };
  CHECK(run(1) == run(2));
}

TEST_CASE("a convolutional network with several last channels is the sum of one network per channel") {
  const Shape shape = Shape::convolutional({2, 3}, {2, 2, 2}, 2);
  Network<Exact> network(shape, random_numbers(shape.weight_count(), 8), Exact(0.25));
  Network<Exact> apart(Shape::convolutional({2, 1}, {2, 2, 2}, 6));
  apart.ridge = network.ridge;
  for (std::size_t k = 0; k < 6; ++k) {
    std::copy_n(network.subnet(k / 3).begin(), shape.layers()[0].weight_count(), apart.subnet(k).begin());
    std::copy_n(&network.weight(k / 3, 1, k % 3, 0), shape.layers()[1].row_size(), &apart.weight(k, 1, 0, 0));
    apart.outer(k) = network.weights[shape.outer_index(k / 3) + k % 3];
  }
  const Samples<Exact> samples{random_numbers(2 * 12, 9), exact_list({"0", "1"}), {3, 4}};
  const Enclosures result = enclose(network, samples, {Accuracy::digits(20), true});
  const Enclosures expected = enclose(apart, samples, {Accuracy::digits(40)});
  CHECK(result.outputs[1].overlaps(expected.outputs[1]));
  CHECK(result.risk->overlaps(*expected.risk));
  CHECK(has_digits(*result.risk, 20));
  REQUIRE(result.gradient.size() == shape.weight_count());
  for (std::size_t i = 0; i < shape.weight_count(); ++i) {
    check_slope(result.gradient[i], network.weights, i,
                [&] { return *enclose(network, samples, {Accuracy::bits(bits)}).risk; });
  }
  CHECK_REFUSED(Evaluator<double>(shape, {.image = {3, 4}})
                    .outputs(std::vector<double>(shape.weight_count()), std::vector<double>(12), {}),
                "several last channels");
}
