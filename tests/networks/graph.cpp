#include <random>

#include "squasher/evaluate/enclose.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/scalars/rational.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

constexpr Bits bits{200};

std::vector<Exact> random_numbers(std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<Exact> numbers(count);
  for (Exact& number : numbers) number = Exact(std::uniform_real_distribution(-1.0, 1.0)(engine));
  return numbers;
}

/// A convolution with stride, padding, dilation and groups, and one node of every other kind.
Graph every_kind() {
  Graph graph(2 * 5 * 4);
  const Windows windows = {{{5, 3, 2, 2, 1, 1}, {4, 2, 2, 1, 2, 0}}};
  const NodeId convolved = graph.add(Affine{1, 2, 2, windows}, {0});
  const NodeId activated = graph.add(Activate{&activation_rule("silu")}, {convolved});
  const NodeId product = graph.add(Product{}, {activated, convolved});
  const NodeId largest = graph.add(Maximum{4, {{{3, 2, 3, 2, 1, 1}, {2, 1, 2}}}}, {product});
  const NodeId picked =
      graph.add(Rearrangement{{{0, 7}, {1, 3}, {}, {0, 7}, {0, 0}, {1, 39}, {0, 2}, {0, 5}}}, {largest, 0});
  graph.add(Affine{8, 1}, {graph.add(Sum{}, {picked, largest})});
  graph.set_weights(random_numbers(graph.weight_count(), 1));
  return graph;
}

}  // namespace

TEST_CASE("windows read the positions that stride, dilation and padding give") {
  constexpr std::uint32_t none = Windows::outside;
  CHECK(Windows{{{5, 3, 2, 2, 2, 1}}}.sources() == std::vector<std::uint32_t>{none, 1, 3, 1, 3, none});
  CHECK(Windows{{{2, 1, 2}, {3, 2, 2}}}.sources() == std::vector<std::uint32_t>{0, 1, 1, 2, 3, 4, 4, 5});
}

TEST_CASE("the papers' networks have the same values as graphs") {
  const bool convolutional = GENERATE(false, true);
  const Shape shape = convolutional ? Shape::convolutional({2, 3, 1}, {2, 3, 1, 2}, 3) : Shape::parallel(3, 2, 3, 4);
  const ImageSize image = convolutional ? ImageSize{4, 5} : ImageSize{};
  Model model = {Network<Exact>(shape, random_numbers(shape.weight_count(), 2))};
  if (!convolutional) model.scaling = {{3, {Exact(2), Exact(3)}}, {{Exact(-5), Exact(7)}}};
  const Samples<Exact> samples = {.inputs = random_numbers(shape.inputs(image), 3), .image = image};

  const Graph graph = graph_of(model, image);
  const Interval value =
      graph_outputs(graph, graph.weights_as<Interval>(bits), convert_all<Interval>(samples.inputs, bits), bits).at(0);

  CHECK(value.overlaps(enclose(model, samples, {.accuracy = Accuracy::digits(50)}).outputs[0]));
  CHECK(has_digits(value, 50));
}

TEST_CASE("the backward sweep gives the difference quotients of the forward one") {
  const Graph graph = every_kind();
  std::vector<Interval> weights = graph.weights_as<Interval>(bits);
  std::vector<Interval> inputs = convert_all<Interval>(random_numbers(graph.inputs(), 4), bits);
  Points<Interval> points{weights, true, bits};
  const auto forward = sweep_forward(graph, points, {inputs});
  std::vector<Interval> gradient(weights.size());
  Derivatives<Interval> derivatives{weights, forward, gradient};
  const std::vector<Interval> slopes = sweep_backward(graph, derivatives, graph.output_node(), {Interval(1)});

  const auto check = [&](std::vector<Interval>& numbers, const std::vector<Interval>& expected) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Interval kept = std::exchange(numbers[i], numbers[i] + ldexp(Interval(1), -80));
      const Interval quotient = ldexp(graph_outputs(graph, weights, inputs, bits)[0] - forward.back().values[0], 80);
      numbers[i] = kept;
      CHECK((quotient - expected[i]).magnitude().upper_double() < 1e-20);
    }
  };
  check(inputs, slopes);
  check(weights, gradient);
}

TEST_CASE("a node that does not fit its operands is refused") {
  Graph graph(3);
  CHECK_THROWS_AS(graph.add(Affine{2, 2}, {0}), std::invalid_argument);
  CHECK_THROWS_AS(graph.add(Sum{}, {0}), std::invalid_argument);
  CHECK_THROWS_AS(graph.add(Sum{}, {0, 1}), std::invalid_argument);
  CHECK_THROWS_AS(graph.add(Rearrangement{{{0, 3}}}, {0}), std::invalid_argument);
}
