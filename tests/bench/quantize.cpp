// bench_quantize [PART] [TRIALS], from the project's root. PART is cortex, bounds, aster or range; all by default.

#include <filesystem>

#include "embedded/compiled_network.hpp"
#include "embedded/model_list.hpp"
#include "squasher/embedded/range.hpp"
#include "support/cpu_time.hpp"

namespace {

using namespace squasher;
using namespace squasher::testing;

bool is_present(const ListedModel& listed) { return std::filesystem::exists(listed.path()); }

double largest(const std::vector<double>& values) { return *std::max_element(values.begin(), values.end()); }

std::string label(const Variant& variant) {
  return fmt::format("{}/{}{}", variant.word_bits, variant.sum_bits,
                     variant.small_table    ? " small"
                     : variant.byte_weights ? " bytes"
                                            : "");
}

void count_instructions(std::size_t trials) {
  fmt::print("{:20} {:12} {:>6} {:>6} {:>9} {:>8} {:>8}  CMSIS-NN over ours on the M4\n", "model", "variant", "M3",
             "M4", "error", "M4 flash", "estimate");
  for (const CmsisFigures& peer : cmsis_figures) {
    if (!is_present(peer.listed)) continue;
    const BoxedModel job = load(peer.listed);
    for (const Variant& variant :
         {Variant{16, 32, false, true}, Variant{16, 32}, Variant{16, 32, true}, Variant{16, 64}, Variant{32, 64}}) {
      const Quantized quantized = quantize(job.model, job.box,
                                           {variant.word_bits,
                                            variant.sum_bits,
                                            variant.small_table,
                                            {},
                                            0.1,
                                            0,
                                            variant.byte_weights ? std::optional(8) : std::nullopt});
      const CompiledNetwork compiled(quantized, "-O2");
      const CortexRun m3 = compiled.run_on(cortex_m3);
      const CortexRun m4 = compiled.run_on(cortex_m4);
      const double error = largest(largest_errors(job.model, quantized.program, compiled, trials));
      fmt::print("{:20} {:12} {:6} {:6} {:9.2e} {:8} {:8}  {}\n", peer.listed.name, label(variant), m3.instructions,
                 m4.instructions, error, m4.flash_bytes, footprint(quantized.program).flash(),
                 variant.byte_weights ? fmt::format("{:.2f}", static_cast<double>(peer.instructions) /
                                                                  static_cast<double>(m4.instructions))
                                      : "");
    }
  }
}

void compare_bound_with_search(const ListedModel& listed, const QuantizeOptions& options, std::size_t trials) {
  if (!is_present(listed)) return;
  const BoxedModel job = load(listed);
  Quantized quantized;
  const double seconds = cpu_seconds_of([&] { quantized = quantize(job.model, job.box, options); });
  const std::vector<double> found =
      largest_errors(job.model, quantized.program, CompiledNetwork(quantized, "-O2"), trials);
  std::vector<double> on_grid;
  std::vector<double> ratios;
  for (std::size_t k = 0; k < found.size(); ++k) {
    on_grid.push_back(quantized.errors[k].bound_on_grid.to_double());
    if (found[k] > 0) ratios.push_back(on_grid.back() / found[k]);
  }
  fmt::print("{:20} {:6} bound {:.2e}, on the grid {:.2e}, found {:.2e}, worst ratio of an output {:5.2f}, {:.2f} s\n",
             listed.name, label(quantized.program.variant), quantized.worst_bound().to_double(), largest(on_grid),
             largest(found), largest(ratios), seconds);
}

void measure_range(const ListedModel& listed) {
  if (!is_present(listed)) return;
  const BoxedModel job = load(listed);
  std::vector<OutputRange> ranges;
  const double seconds = cpu_seconds_of([&] { ranges = output_ranges(job.model, job.box); });
  double worst = 1;
  for (const OutputRange& range : ranges) {
    worst = std::max(
        worst, range.enclosure.width().approx_double() / (range.greatest.value - range.least.value).approx_double());
  }
  fmt::print("{:20} proved width over attained width {:.4f}, {:.2f} s\n", listed.name, worst, seconds);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string part = argc > 1 ? argv[1] : "all";
  const std::size_t trials = argc > 2 ? std::stoul(argv[2]) : 1'000'000;
  const auto wanted = [&](const char* name) { return part == "all" || part == name; };
  if (wanted("cortex")) count_instructions(trials);
  for (const ListedModel& listed : {iris, diabetes, cancer, cart_pole, attitude}) {
    if (wanted("bounds")) compare_bound_with_search(listed, {}, trials);
    if (wanted("range")) measure_range(listed);
  }
  for (const ListedModel& listed : aster_benchmarks) {
    if (wanted("aster"))
      compare_bound_with_search(listed, {.word_bits = 32, .tolerance = Rational(1, 100'000)}, trials);
    if (wanted("range")) measure_range(listed);
  }
}
