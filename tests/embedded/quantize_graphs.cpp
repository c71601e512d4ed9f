// Integer code for every kind of node and activation.

#include "regions/graphs.hpp"

#include <filesystem>

#include "embedded/program_checks.hpp"
#include "squasher/embedded/quantize.hpp"

namespace squasher::testing {
namespace {

BoxedModel on_box(Graph graph, const char* range = "-1:1") {
  InputBox box = parse_box(range, graph.inputs());
  return {{std::move(graph)}, std::move(box)};
}

double share_of_span(const Quantized& quantized) {
  double worst = 0;
  for (const OutputError& error : quantized.errors) worst = std::max(worst, error.found / error.span);
  return worst;
}

/// Points, with each node moved by up to its noise.
struct NoisyPoints : Points<Ball> {
  const std::vector<double>& noise;

  template <class Kind>
  Value push(const Kind& kind, const Step& step) const {
    Value value = Points::push(kind, step);
    for (Ball& unit : value.values) unit += Ball(0, noise[step.id]);
    return value;
  }
};

void check_noisy_graph(const Program& program) {
  const NoisyGraph noisy = noisy_graph_of(program);
  const std::vector<Ball> weights = noisy.graph.weights_as<Ball>();
  const NoisyPoints domain{{weights}, noisy.noise};
  RandomStream random(3);
  for (int trial = 0; trial < 20; ++trial) {
    Integers words;
    words.reserve(program.inputs.size());
    for (const PortFormat& port : program.inputs)
      words.push_back(static_cast<std::int32_t>(random.integer(port.range.lower, port.range.upper)));
    const std::vector<Ball> outputs = sweep_forward(noisy.graph, domain, {{words.begin(), words.end()}}).back().values;
    const Integers got = run(program, words);
    for (std::size_t k = 0; k < got.size(); ++k) {
      REQUIRE(outputs[k].to_interval().contains(Interval(got[k])));
      REQUIRE(outputs[k].radius() < 300);
    }
  }
}

TEST_CASE("every activation of the table has an accurate integer form") {
  for (const ActivationRule& rule : activation_table()) {
    CAPTURE(rule.name);
    const BoxedModel boxed = on_box(dense_graph({2, 5, 1}, rule.name), "-2:2");
    const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.01});
    const double looseness = check_program(boxed, quantized, 2000);
    // No table follows a jump.
    if (!rule.bends(-10, 10, activation_named(rule.name).parameters)) continue;
    CHECK(looseness < 5);
    CHECK(share_of_span(quantized) < 1e-3);
    CHECK_FALSE(quantized.program.can_saturate());
  }
}

TEST_CASE("a graph with every kind of node stays within its bound") {
  for (std::size_t k = 0; k < variants.size(); ++k) {
    const BoxedModel boxed = on_box(mixed_graph(k + 1, k % 2 == 0 ? "tanh" : "silu"), k % 3 == 0 ? "0.5:1" : "-1:1");
    const Quantized quantized = quantize(boxed.model, boxed.box, options_for(variants.at(k), 0.01));
    check_program(boxed, quantized, 2000);
    check_noisy_graph(quantized.program);
    CHECK(quantized.meets_tolerance);
  }
}

TEST_CASE("words of different activations, inputs and zeros can meet in one window") {
  Graph graph(4);
  const NodeId squashed = graph.add(activation_named("sigmoid"), {graph.add(Affine{4, 2}, {0})});
  const NodeId rectified = graph.add(activation_named("relu"), {graph.add(Affine{4, 2}, {0})});
  const NodeId row = graph.add(Rearrangement{{{0, 0}, {1, 0}, {2, 3}, {}, {1, 1}, {0, 1}}}, {squashed, rectified, 0});
  graph.add(Maximum{2, {{{6, 3, 3, 2, 1, 1}}}}, {graph.add(Affine{1, 2, 1, {{{6, 6, 3, 1, 1, 1}}}}, {row})});
  draw_weights(graph, 1);
  const BoxedModel boxed = on_box(graph, "2:3");
  const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.01});
  CHECK(quantized.program.stages.input);
  check_program(boxed, quantized, 2000);
  check_noisy_graph(quantized.program);
}

TEST_CASE("the CNN paper's networks are classifiers with a threshold of 1/2") {
  const Shape shape = Shape::convolutional({2, 3, 1}, {2, 3, 1, 2}, 3);
  RandomStream random(2);
  Network<Exact> network(shape);
  for (Exact& weight : network.weights) weight = Exact(random.uniform(-2, 2));
  const BoxedModel boxed = on_box(graph_of({network}, {4, 5}), "0:1");
  const Quantized quantized = quantize({network}, boxed.box, {.effort = 0.01, .image = {4, 5}});
  check_program(boxed, quantized, 1000);
  CHECK(quantized.class_threshold.value().value == Rational(1, 2));
}

TEST_CASE("a convolutional model takes flash for its weights and RAM for two layers") {
  const BoxedModel boxed = load(har_cnn);
  const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.1, .weight_bits = 8});
  check_program(boxed, quantized, 300);
  std::size_t neighbours = 0;
  for (const Node& node : quantized.program.graph.nodes().subspan(1)) {
    if (std::holds_alternative<Activate>(node.operation)) continue;
    neighbours = std::max(neighbours, node.size + quantized.program.graph[node.operands[0]].size);
  }
  CHECK(footprint(quantized.program).ram <= 2 * neighbours + 256);
  CHECK(footprint(quantized.program).constants <= quantized.program.graph.weight_count() + 8 * 44);
}

TEST_CASE("every exported model stays within its bound", "[.long]") {
  for (const auto& entry : std::filesystem::directory_iterator("tests/data/onnx/exports")) {
    CAPTURE(entry.path());
    if (entry.path().stem() == "qdq_int8") continue;
    const BoxedModel boxed = on_box(graph_of(read_model(entry.path())));
    const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.02});
    CHECK(quantized.meets_tolerance);
    check_program(boxed, quantized, 3000);
    const CompiledNetwork compiled(quantized, "-O0");
    for (const Core& core : {cortex_m0, cortex_m3, cortex_m4}) CHECK(compiled.run_on(core).mismatches == 0);
  }
}

TEST_CASE("the accuracy of a deep network does not depend on the slack of its proof") {
  std::vector<std::size_t> widths(17, 24);
  widths.back() = 2;
  const BoxedModel boxed = on_box(dense_graph(widths, "relu"));
  const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.01});
  CHECK(quantized.program.can_saturate());
  CHECK(share_of_span(quantized) < 0.005);
  check_program(boxed, quantized, 500);
}

TEST_CASE("the caller can find out that a value saturated") {
  const BoxedModel boxed = on_box(with_weights(dense_graph({1, 1}, ""), {"0", "500"}));
  const Quantized quantized = quantize(boxed.model, boxed.box, {.output_units = {{0, Rational(1, 100)}}});
  CHECK_FALSE(quantized.meets_tolerance);
  CHECK(quantized.errors[0].bound >= Rational(500) - Rational(32767, 100));
  const CompiledNetwork compiled(quantized, with_ubsan);
  for (const std::int32_t x : {-16384, -10000, 0, 10000, 16384}) {
    bool saturated = false;
    static_cast<void>(run(quantized.program, Integers{x}, &saturated));
    CHECK(saturated == (std::abs(x) > 10738));
    CHECK(compiled.saturates({x}) == saturated);
  }
}

TEST_CASE("weights that have 8 bits already are kept exactly") {
  Graph graph = dense_graph({6, 5, 4}, "relu");
  RandomStream random(4);
  std::vector<std::int32_t> bytes(graph.weight_count());
  for (std::int32_t& byte : bytes) byte = static_cast<std::int32_t>(random.integer(-100, 100));
  std::vector<Exact> weights(bytes.size());
  std::ranges::transform(bytes, weights.begin(), [](std::int32_t byte) { return Exact(byte * Rational(37, 10'000)); });
  graph.set_weights(weights);
  const BoxedModel boxed = on_box(graph);
  const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.01, .weight_bits = 8});
  auto byte = bytes.begin();
  for (const ProgramNode& node : quantized.program.nodes) {
    for (const ProgramRow& row : node.rows) {
      // A row of small bytes may be stored as a multiple of them.
      const std::int32_t multiple = row.weights[0] / byte[1];
      for (const std::int32_t weight : row.weights) CHECK(weight == multiple * *++byte);
      ++byte;
    }
  }
  CHECK(share_of_span(quantized) < 2e-4);
}

TEST_CASE("the user's units hold from counts to hundredths") {
  const BoxedModel boxed = load(sensor);
  const std::vector<Meaning> outputs = {{300'000, 10}, {0, Rational(1, 100)}};
  const Quantized quantized =
      quantize(boxed.model, boxed.box, {.effort = 0.02, .input_units = {{}}, .output_units = outputs});
  CHECK(quantized.program.inputs[2].range == WordRange{0, 4095});
  CHECK(quantized.program.outputs[1].meaning() == outputs[1]);
  CHECK(quantized.meets_tolerance);
  check_program(boxed, quantized, 2000);
  CHECK_THROWS_WITH(quantize(boxed.model, boxed.box, {.input_units = {{0, Rational(1, 100)}}}),
                    ContainsSubstring("409500"));
}

TEST_CASE("recheck derives a true claim again, and no smaller one") {
  const BoxedModel boxed = on_box(mixed_graph(1));
  const QuantizeOptions options{.effort = 0.002};
  const Quantized quantized = quantize(boxed.model, boxed.box, options);
  CHECK(recheck(quantized, boxed.box, options).verdict == Verdict::proved);
  const auto verdict_after = [&](const std::function<void(Quantized&)>& change) {
    Quantized changed = quantized;
    change(changed);
    return recheck(changed, boxed.box, options).verdict;
  };
  CHECK(verdict_after([](Quantized& q) { q.errors[0].bound = Rational(q.errors[0].found); }) == Verdict::undecided);
  CHECK(verdict_after([](Quantized& q) { q.program.nodes[1].rows[0].weights[0] /= 2; }) == Verdict::undecided);
  CHECK(verdict_after([](Quantized& q) { q.program.nodes[1].rows[0].bias = WordRange::of_bits(32).upper; }) ==
        Verdict::refuted);
  CHECK(verdict_after([](Quantized& q) { q.program.nodes[1].zeros[0] += 1; }) == Verdict::refuted);
  CHECK(verdict_after([](Quantized& q) { q.program.outputs[0].offset += 1; }) == Verdict::refuted);
  CHECK(recheck(quantized, parse_box("-2:2", 4), options).verdict == Verdict::refuted);
}

TEST_CASE("a cancelled call returns a true bound") {
  const BoxedModel boxed = load(diabetes);
  std::stop_source source;
  source.request_stop();
  check_program(boxed, quantize(boxed.model, boxed.box, {.effort = 1e6, .watch = {source.get_token()}}), 1000);
}

}  // namespace
}  // namespace squasher::testing
