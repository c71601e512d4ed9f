#include "embedded/program_checks.hpp"
#include "embedded/random_models.hpp"
#include "regions/graphs.hpp"

namespace squasher::testing {
namespace {

/// The instructions on the M3 and on the M4.
std::array<std::size_t, 2> check_on_both_cores(const Quantized& quantized) {
  const CompiledNetwork compiled(quantized, "-O0");
  const std::array runs = {compiled.run_on(cortex_m3), compiled.run_on(cortex_m4)};
  for (const CortexRun& run : runs) {
    CHECK(run.self_test_failures == 0);
    CHECK(run.mismatches == 0);
    CHECK(run.undefined_symbols.empty());
  }
  return {runs[0].instructions, runs[1].instructions};
}

/// QEMU's counts are exact, so they can be tested.
void check_speed(bool of_external_models) {
  for (const CmsisFigures& peer : cmsis_figures) {
    if (peer.listed.is_external != of_external_models) continue;
    CAPTURE(peer.listed.name);
    const BoxedModel boxed = load(peer.listed);
    const auto counts = check_on_both_cores(quantize(boxed.model, boxed.box, {.effort = 0.01, .weight_bits = 8}));
    CHECK(5 * counts[1] <= 2 * peer.instructions);
  }
}

TEST_CASE("the trained networks give the host's bits on Cortex-M3 and M4, in few instructions") { check_speed(false); }

TEST_CASE("the attitude controller gives the host's bits on Cortex-M3 and M4, in few instructions") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  check_speed(true);
}

void check_random_models(std::uint64_t first, std::uint64_t count) {
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);
    const BoxedModel boxed = random_model(seed);
    const int word_bits = seed % 4 == 3 ? 32 : 16;
    const int sum_bits = seed % 4 < 2 ? 32 : 64;
    check_on_both_cores(
        quantize(boxed.model, boxed.box, options_for({word_bits, sum_bits, seed % 3 == 0, seed % 4 == 1}, 0.001)));
  }
}

TEST_CASE("random networks give the host's bits on Cortex-M3 and M4") { check_random_models(100, 12); }

TEST_CASE("many more random networks give the host's bits on Cortex-M3 and M4", "[.long]") {
  check_random_models(200, 150);
}

TEST_CASE("convolutions and every other node give the host's bits on Cortex-M0, M3 and M4") {
  for (const auto& [boxed, variant] :
       {std::pair(load(har_cnn), Variant{16, 32, false, true}),
        std::pair(BoxedModel{{mixed_graph(1)}, parse_box("-1:1", 4)}, Variant{16, 64})}) {
    const CompiledNetwork compiled(quantize(boxed.model, boxed.box, options_for(variant, 0.001)), "-O0");
    for (const CortexRun& run : {compiled.run_on(cortex_m0), compiled.run_on(cortex_m3), compiled.run_on(cortex_m4),
                                 compiled.run_on(cortex_m4, "-O0")}) {
      CHECK(run.self_test_failures == 0);
      CHECK(run.mismatches == 0);
    }
  }
}

TEST_CASE("the estimate of flash is near the compiler's figure") {
  const BoxedModel boxed = load(diabetes);
  for (const QuantizeOptions& options :
       {QuantizeOptions{16, 32, true, {}, 0.01}, QuantizeOptions{32, 64, false, {}, 0.01}}) {
    const Quantized quantized = quantize(boxed.model, boxed.box, options);
    const auto measured = static_cast<double>(CompiledNetwork(quantized, "-O0").run_on(cortex_m4).flash_bytes);
    CHECK(std::abs(static_cast<double>(footprint(quantized.program).flash()) / measured - 1) < 0.2);
  }
}

TEST_CASE("Fixed runs on a Cortex-M3 with no heap, exceptions or floating point") {
  const ScratchFolder folder;
  const std::string object = folder.path("fixed.o");
  const std::string flags = "-mcpu=cortex-m3 -mthumb -O2";
  output_of(fmt::format("arm-none-eabi-g++ {} -std=c++20 -fno-exceptions -fno-rtti -Wall -Wextra -Wconversion -Werror "
                        "-Iinclude -c examples/fixed_point.cpp -o '{}'",
                        flags, object),
            folder);
  std::istringstream symbols(output_of(fmt::format("arm-none-eabi-nm -uj '{}'", object), folder));
  for (std::string symbol; symbols >> symbol;)
    CHECK((symbol == "puts" || symbol == "memset" || symbol.ends_with("ldivmod")));

  CHECK(output_on(cortex_m3, fmt::format("'{}'", object), folder) ==
        "0.01171875\n0.986328125\n0.986328125\n0.01171875\n");
}

}  // namespace
}  // namespace squasher::testing
