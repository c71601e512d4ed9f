#include "squasher/embedded/check_code.hpp"

#include "embedded/compiled_network.hpp"
#include "regions/graphs.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

/// The first output stays below the threshold.
Property staying_below(const Program& program, InputBox box, const Rational& threshold) {
  return {program.inputs.size(),
          program.outputs.size(),
          {{std::move(box), {{.outputs = {{0, 1}}, .constant = -threshold}}, {{0}}}}};
}

}  // namespace

TEST_CASE("the verdict turns at the very integer that the compiled code reaches", "[check][code]") {
  const std::string activation = GENERATE("relu", "sigmoid", "silu");
  const int word_bits = GENERATE(16, 32);
  CAPTURE(activation, word_bits);
  const Quantized quantized =
      quantize({dense_graph({2, 8, 6, 2}, activation)}, parse_box("-1:1", 2), {.word_bits = word_bits, .effort = 0.02});
  const Program& program = quantized.program;
  const CompiledNetwork compiled(quantized, "-O1");

  // The box's own integers stop at 299, but its edge rounds to 300.
  InputBox box;
  for (const PortFormat& port : program.inputs) {
    box.push_back({port.value(-300) + port.unit() / 3, port.value(300) - port.unit() / 3});
  }
  std::int32_t greatest = std::numeric_limits<std::int32_t>::min();
  for (Integers input{-300, -300}; input[1] <= 300; ++input[1]) {
    for (input[0] = -300; input[0] <= 300; ++input[0]) greatest = std::max(greatest, compiled(input)[0]);
  }
  const Property reached = staying_below(program, box, program.outputs[0].value(greatest));
  const Property missed =
      staying_below(program, box, program.outputs[0].value(greatest) + ldexp(program.outputs[0].unit(), -70));
  CHECK(check_code(program, missed).result.verdict == Verdict::proved);
  CHECK(check_code(program, reached, {.seeks_counterexamples = false}).result.verdict == Verdict::undecided);
  const CodeCheckResult found = check_code(program, reached);
  REQUIRE(found.result.verdict == Verdict::refuted);
  CHECK(compiled(found.input_integers) == found.output_integers);
  CHECK(found.output_integers[0] == greatest);
  CHECK_FALSE(found.clamps_inputs);
  for (std::size_t j = 0; j < box.size(); ++j) {
    const Rational x = found.result.counterexample->input[j].to_rational();
    CHECK(box[j].contains(x));
    CHECK(round((x - program.inputs[j].offset) / program.inputs[j].unit()) == found.input_integers[j]);
  }
}

TEST_CASE("a program whose units are negative is refused, since its table's error would be lost", "[check][code]") {
  const InputBox box = parse_box("-1:1", 2);
  Program program = quantize({dense_graph({2, 4, 1}, "silu")}, box, {.effort = 0.02}).program;
  for (Meaning& meaning : program.nodes.at(1).meanings) meaning = {-meaning.offset, -meaning.unit};
  CHECK_THROWS_WITH(check_code(program, staying_below(program, box, 100)), ContainsSubstring("not above 0"));
}

TEST_CASE("code with many inputs is decided by splitting its neurons", "[check][code]") {
  const InputBox box = parse_box("-1:1", 20);
  const Quantized quantized = quantize({dense_graph({20, 10, 1}, "relu")}, box, {.effort = 0.02});
  const Program& program = quantized.program;
  const CompiledNetwork compiled(quantized, "-O1");
  Rational threshold = 0;
  for (int climbs = 0; climbs < 200; ++climbs) {
    const CodeCheckResult found = check_code(program, staying_below(program, box, threshold), {.seconds = 20});
    if (found.result.verdict == Verdict::proved) {
      CHECK(climbs > 0);
      CHECK(found.result.parts > 1);
      return;
    }
    REQUIRE(found.result.verdict == Verdict::refuted);
    const Rational value = program.outputs[0].value(compiled(found.input_integers)[0]);
    REQUIRE(value >= threshold);
    threshold = value + Rational(1, 4);
  }
  FAIL("nothing was proved");
}

TEST_CASE("beyond its box the code is checked as it clamps", "[check][code]") {
  Graph line(1);
  line.add(Affine{1, 1}, {0});
  const Program program = quantize({with_weights(line, {"0", "1"})}, parse_box("-1:1", 1), {.effort = 0.02}).program;
  const CodeCheckResult found = check_code(program, holds_on("y1 <= 1.01", parse_box("0:5", 1), 1));
  CHECK(found.result.verdict == Verdict::proved);
  CHECK(found.clamps_inputs);
  CHECK(check_code(program, holds_on("y1 - x1 <= 0.001", parse_box("-1:1", 1), 1)).result.verdict == Verdict::proved);
  CHECK(check_code(program, holds_on("y1 >= 2", parse_box("3:5", 1), 1)).result.verdict == Verdict::refuted);
}

}  // namespace squasher::testing
