// The generated files as a firmware build meets them.

#include "embedded/compiled_network.hpp"
#include "embedded/random_models.hpp"
#include "regions/graphs.hpp"
#include "squasher/io/files.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

Quantized quantized_iris(const char* box = "-1:1") {
  return quantize(load(iris).model, parse_box(box, 4), {.effort = 0.01});
}

/// What the compiler says about `text`, beside the header.
std::string compiler_output(const CCode& code, const std::string& text, const std::string& compiler = "cc") {
  const ScratchFolder folder;
  folder.write("net.h", code.header);
  return output_of(fmt::format("{} -c '{}' -o '{}'", compiler, folder.write("x.c", text), folder.path("x.o")), folder);
}

TEST_CASE("files of different runs do not compile together") {
  const CCode one = print_c(quantized_iris(), "net");
  const CCode other = print_c(quantized_iris("0:1"), "net");
  CHECK(compiler_output(one, one.source).empty());
  CHECK_THROWS_WITH(compiler_output(one, other.source), ContainsSubstring("another run"));
  CHECK_THROWS_WITH(compiler_output(one, other.self_test), ContainsSubstring("another run"));
  // Files of the first release have no fingerprint, and their source has this line.
  CHECK_THROWS_WITH(compiler_output({.header = "#include <stdint.h>\n"}, one.source), ContainsSubstring("another run"));
  CHECK_THROWS(compiler_output(one, "#include \"net.h\"\ntypedef char net_shifts_round_down[1];\n"));
}

TEST_CASE("the self-test notices a weight that no vector shows") {
  // The neuron is deep in saturation, so the outputs do not depend on the weight.
  const Model model = multilayer({{1, 1, Activation::sigmoid}}, {"100", "1"});
  const Quantized quantized = quantize(model, parse_box("-1:1", 1));
  CCode code = print_c(quantized, "net");
  CHECK(CompiledNetwork(quantized.program, code, "-O2").self_test() == 0);
  const std::string weight = fmt::format("{{{}}}", quantized.program.nodes[1].rows[0].weights[0]);
  code.source.insert(code.source.find(weight) + 1, "-");
  CHECK(CompiledNetwork(quantized.program, code, "-O2").self_test() == 1);
}

TEST_CASE("an offset is never cut off without a word") {
  const CCode code = print_c(quantized_iris(), "net");
  const auto said = [&](const char* line) { return compiler_output(code, std::string("#include \"net.h\"\n") + line); };
  CHECK_THAT(said("const int32_t o[] = NET_OUTPUT_OFFSET;"), ContainsSubstring("_OFFSET_STEPS"));
  CHECK(said("const int32_t o[] = NET_INPUT_OFFSET, s[] = NET_OUTPUT_OFFSET_STEPS;").empty());
  CHECK_THAT(code.header, ContainsSubstring("NET_OUTPUT_OFFSET_STEPS {16384, 16384, 16384}"));
}

TEST_CASE("the code compiles with Clang for cores with and without Thumb-2") {
  const CCode code = print_c(quantize(load(iris).model, parse_box("-1:1", 4), {.weight_bits = GENERATE(8, 16)}), "net");
  for (const char* core : {"cortex-m23", "cortex-m33"}) {
    const std::string clang = fmt::format("clang --target=arm-none-eabi -ffreestanding -mcpu={} {}", core, strict_c);
    CHECK(compiler_output(code, code.source, clang).empty());
  }
}

void write_code(const ScratchFolder& folder, const Quantized& quantized, const std::string& name,
                const COptions& options = {}) {
  const CCode code = print_c(quantized, name, options);
  folder.write(name + ".h", code.header);
  folder.write(name + ".c", code.source);
  folder.write(name + "_selftest.c", code.self_test);
}

TEST_CASE("iris passes its self-test on an ATmega328P, with no constant in its 2 KB of RAM") {
  const ScratchFolder folder;
  write_code(folder, quantize(load(iris).model, parse_box("-1:1", 4), {.weight_bits = GENERATE(8, 16)}), "net");
  const std::string printed = output_of(
      fmt::format(
          "avr-gcc -mmcu=atmega328p -Os -Wall -Wextra -Werror -I{0} tests/embedded/avr_driver.c {0}net*.c -o {0}net.elf"
          " && avr-size -A {0}net.elf && timeout 20 simavr -m atmega328p -f 16000000 {0}net.elf",
          folder.path()),
      folder);
  CHECK_THAT(printed, Catch::Matchers::Matches(R"([^]*\.data +0 [^]*wrong=0[^]*)"));
}

TEST_CASE("two networks share one table") {
  const ScratchFolder folder;
  write_code(folder, quantized_iris(), "first");
  write_code(folder, quantized_iris("0:1"), "second", {.table_from = "first"});
  folder.write(
      "main.c",
      "#include \"first.h\"\n#include \"second.h\"\nint main(void) { return first_selftest() + second_selftest(); }\n");
  const std::string command =
      fmt::format("cd '{}' && cc {} *.c && ./a.out && nm a.out | grep -c sigmoid16_table", folder.path(), strict_c);
  CHECK(output_of(command, folder) == "1\n");
}

TEST_CASE("portable code has the same bits, and breaks only the MISRA rules that the manual lists") {
  const Model model = {mixed_graph(1, GENERATE("sigmoid", "elu"))};
  const Quantized quantized =
      quantize(model, parse_box("-1:1", 4), {.small_table = true, .effort = 0.01, .weight_bits = 8});
  CHECK(CompiledNetwork(quantized, "-O0", {.portable = true}).self_test() == 0);
  const ScratchFolder folder;
  write_code(folder, quantized, "net", {.portable = true});
  CHECK_THAT(folder.read("net.c"),
             !ContainsSubstring("__asm__") && !ContainsSubstring("__attribute__") && !ContainsSubstring("void *"));
  const std::string rules =
      output_of(fmt::format("cd '{}' && cppcheck -q --addon=misra --std=c99 --template='{{id}}' net.c 2>&1 | sort -u",
                            folder.path()),
                folder);
  CHECK_THAT(rules, ContainsSubstring("misra-c2012-10.1"));
  const std::string manual = read_file("docs/firmware.md");
  std::istringstream lines(rules);
  for (std::string rule; lines >> rule;) {
    CAPTURE(rule);
    CHECK(manual.find("| " + rule.substr(rule.rfind('-') + 1) + " |") != std::string::npos);
  }
}

TEST_CASE("a classifier with one sigmoid output has a margin to 1/2") {
  Model model = multilayer({{1, 1, Activation::sigmoid}}, {"-0.1", "0.3"});
  model.softmax = true;
  const Quantized quantized = quantize(model, parse_box("-1:1", 1));
  REQUIRE(quantized.class_threshold.value().value == Rational(1, 2));
  const std::int64_t margin = quantized.class_margin.value().to_int64();
  CHECK(margin <= 2);
  for (std::int32_t x = -16384; x <= 16384; ++x) {
    const std::int64_t lead = run(quantized.program, Integers{x})[0] - quantized.class_threshold->integer.to_int64();
    if (std::abs(lead) >= margin) REQUIRE((lead > 0) == (3 * x > 16384));
  }
}

}  // namespace
}  // namespace squasher::testing
