// The error domain alone, on one box and with no halving. Each program is so small that every input is tried, and is
// made so that one kind of error dominates: the bound must hold the exact error, be near it, and fail without that
// term.

#include <functional>

#include "embedded/compiled_network.hpp"
#include "embedded/proof/error_bound.hpp"
#include "regions/graphs.hpp"
#include "scalars/float_environment.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

using embedded::Deviation, embedded::UnitDeviation;
using Drop = std::function<void(Deviation&)>;

void drop_shifts(Deviation& deviation) {
  for (Ball& weight : deviation.weights) weight = Ball(weight.midpoint());
}
void drop_weights(Deviation& deviation) {
  for (Ball& weight : deviation.weights) weight = Ball(0, weight.radius());
}
Drop drop(double UnitDeviation::*term) {
  return [term](Deviation& deviation) {
    for (std::vector<UnitDeviation>& node : deviation.units) {
      for (UnitDeviation& unit : node) unit.*term = 0;
    }
  };
}

/// Of the first output, over all integer inputs.
double exact_error(const Graph& model, const Program& program) {
  const Reference reference({model});
  const Decoder inputs(program.inputs);
  const Decoder outputs(program.outputs);
  Integers words;
  words.reserve(program.inputs.size());
  for (const PortFormat& port : program.inputs) words.push_back(static_cast<std::int32_t>(port.range.lower));
  double worst = 0;
  for (std::size_t carry = 0; carry < words.size();) {
    worst = std::max(worst, std::abs(outputs(run(program, words))[0] - reference(inputs(words))[0]));
    for (carry = 0; carry < words.size() && words[carry]++ == program.inputs[carry].range.upper; ++carry) {
      words[carry] = static_cast<std::int32_t>(program.inputs[carry].range.lower);
    }
  }
  return worst;
}

/// On the grid, and anywhere.
std::vector<double> bounds_of(const Program& program, const InputBox& box, const Drop& dropped = {}) {
  const StandardFloatEnvironment environment;
  const embedded::Target target(program.graph, program.inputs, box, {});
  embedded::ErrorProblem problem(target, program);
  if (dropped) dropped(problem.deviation);
  return assess_errors(problem, target.grid).bounds;
}

void check_term(const Graph& model, const Program& program, const InputBox& box, const Drop& dropped, double slack) {
  const double exact = exact_error(model, program);
  const double bound = bounds_of(program, box).front();
  CHECK(exact <= bound);
  CHECK(bound <= slack * exact);
  CHECK(bounds_of(program, box, dropped).front() < exact);
}

void check_term(const Graph& model, const char* range, const QuantizeOptions& options, const Drop& dropped,
                double slack) {
  const InputBox box = parse_box(range, model.inputs());
  check_term(model, quantize({model}, box, options).program, box, dropped, slack);
}

Graph one_neuron(std::string_view activation, const char* weight = "0.77") {
  Graph graph(1);
  graph.add(Affine{}, {0});
  if (!activation.empty()) graph.add(activation_named(activation), {1});
  return with_weights(graph, {"0.01", weight});
}

const QuantizeOptions coarse_bytes{.weight_bits = 8, .input_units = {{0, Rational(1, 2)}}};

TEST_CASE("the error bound has the rounding of a shift") {
  check_term(one_neuron(""), "-1:1", {.output_units = {{0, Rational(1, 100)}}}, drop_shifts, 1.01);
  check_term(one_neuron("relu"), "-1:1", {}, drop_shifts, 1.1);
}

TEST_CASE("the error bound has the rounding of the weights") {
  check_term(dense_graph({5, 1}, ""), "-1:1", coarse_bytes, drop_weights, 1.2);
  check_term(dense_graph({4, 3, 1}, "relu"), "-1:1", coarse_bytes, drop_weights, 2.5);
}

TEST_CASE("the error bound has the error of a kernel or a table") {
  check_term(one_neuron(GENERATE("sigmoid", "tanh", "elu", "leaky_relu", "clip"), "3"), "-1:1", {},
             drop(&UnitDeviation::noise), 1.7);
}

TEST_CASE("the error bound has saturation") {
  check_term(one_neuron(""), "-1:1", {.output_units = {{0, Rational(1, 60'000)}}}, drop(&UnitDeviation::saturation),
             1.01);
}

TEST_CASE("the error bound has the rounding of a product") {
  Graph square(1);
  square.add(Product{}, {0, 0});
  const InputBox box = parse_box("-1:1", 1);
  Program program = quantize({square}, box).program;
  // The copies around the product are made exact.
  const Meaning factor = program.inputs[0].meaning();
  const Meaning product{0, ldexp(factor.unit * factor.unit, 15)};
  for (const NodeId copy : {1, 3, 6}) {
    program.nodes.at(copy).rows = {{.weights = {1}}};
    program.nodes[copy].meanings = {copy == 6 ? product : factor};
  }
  program.nodes[5].meanings = {product};
  program.outputs = {PortFormat::of(product, WordRange::of_bits(16))};
  check_term(square, program, box, drop(&UnitDeviation::noise), 1.01);
}

TEST_CASE("the error bound carries errors through padding, a maximum and a sum") {
  Graph graph(4);
  const NodeId convolved = graph.add(Affine{.windows = {{{4, 4, 3, 1, 1, 1}}}}, {0});
  if (GENERATE(false, true)) {
    graph.add(Maximum{1, {{{4, 1, 4}}}}, {convolved});
  } else {
    graph.add(Sum{},
              {graph.add(Rearrangement{{{0, 0}}}, {convolved}), graph.add(Rearrangement{{{0, 3}}}, {convolved})});
  }
  draw_weights(graph, 3);
  check_term(graph, "-1:1", coarse_bytes, drop_weights, 1.4);
}

TEST_CASE("the error bound has the rounding of the inputs, also through a maximum") {
  Graph graph = one_neuron("");
  if (GENERATE(false, true)) graph.add(Maximum{}, {1});
  const InputBox box = parse_box("-1:1", 1);
  const std::vector<double> bounds = bounds_of(quantize({graph}, box, coarse_bytes).program, box);
  CHECK(bounds[1] >= 0.77 / 4);
  CHECK(bounds[1] <= 0.7701 / 4);
}

}  // namespace
}  // namespace squasher::testing
