#include <fmt/format.h>

#include <filesystem>
#include <iostream>

#include "cli/box_options.hpp"
#include "cli/output_places.hpp"
#include "squasher/embedded/c_code.hpp"
#include "squasher/io/certificate.hpp"
#include "squasher/io/files.hpp"

namespace squasher::cli {
namespace {

QuantizeOptions options_from(const Arguments& arguments) {
  QuantizeOptions options{.small_table = arguments.has("--small-table"),
                          .effort = amount_from(arguments, "--effort"),
                          .threads = arguments.threads()};
  if (arguments.has("--word")) options.word_bits = 16 << arguments.choice("--word", {"16", "32"});
  if (arguments.has("--sums")) options.sum_bits = 32 << arguments.choice("--sums", {"32", "64"});
  if (arguments.has("--tolerance")) options.tolerance = arguments.rational("--tolerance");
  return options;
}

std::string formula(const PortFormat& port) {
  const std::string offset = port.offset.sign() == 0 ? "" : exact_decimal(port.offset) + " + ";
  return fmt::format("{}integer * 2^{}", offset, -port.fraction_bits);
}

void print_text(const Quantized& quantized) {
  const Program& program = quantized.program;
  const Footprint size = footprint(program);
  std::cout << fmt::format("{}-bit words, {}-bit sums; no operation can overflow\n", program.variant.word_bits,
                           program.variant.sum_bits)
            << fmt::format("flash about {} bytes ({} of constants), stack about {} bytes\n", size.flash(),
                           size.constants, size.ram);
  for (std::size_t j = 0; j < program.inputs.size(); ++j) {
    const PortFormat& port = program.inputs[j];
    std::cout << fmt::format("input {} = {}, clamped to {} ... {}\n", j + 1, formula(port), port.range.lower,
                             port.range.upper);
  }
  for (std::size_t k = 0; k < program.outputs.size(); ++k) {
    const OutputError& error = quantized.errors[k];
    std::cout << fmt::format("output {} = {}, error at most {} ({} on the grid, where a search found {:.3g})\n", k + 1,
                             formula(program.outputs[k]), exact_decimal(error.bound),
                             exact_decimal(error.bound_on_grid), error.found);
  }
  if (const auto& threshold = quantized.class_threshold) {
    std::cout << fmt::format(
        "the class changes at {}, the integer {}; an output {} or more from it has the model's class\n",
        threshold->value.to_string(), threshold->integer.to_string(), quantized.class_margin->to_string());
  } else if (quantized.class_margin) {
    std::cout << fmt::format(
        "the outputs are class scores; one whose integer leads by {} or more is the model's class\n",
        quantized.class_margin->to_string());
  }
}

std::string why_useless(const Quantized& quantized) {
  const auto worst = std::ranges::find_if_not(quantized.errors, &OutputError::is_useful);
  return fmt::format(
      "output {} errs by {:.3g}, over {}% of the {:.3g} that it was seen to span, so no file was written. {} --box, or "
      "accept the error with --tolerance",
      worst - quantized.errors.begin() + 1, worst->found, 100 * OutputError::useful_share, worst->span,
      quantized.program.variant.word_bits == 16 ? "Try --word 32 or another" : "Try another");
}

ExitStatus run(const Arguments& arguments) {
  const std::string& name = arguments.text("--name");
  naming("--name " + quote(name), [&] { check_c_name(name); });
  const QuantizeOptions options = options_from(arguments);
  Model model = model_from(arguments);
  model.softmax = model.softmax || arguments.has("--classifier");
  const InputBox box = box_from(arguments, model);
  const std::string stem = std::filesystem::path(arguments.text("-o")) / name;
  for (const char* ending : {".h", ".c", "_selftest.c", ".json"})
    check_output_place(arguments, stem + ending, {"MODEL"});

  const Quantized quantized = quantize(model, box, options);
  const std::string certificate = certificate_json(quantized, box, name, options.tolerance);
  if (quantized.meets_tolerance) {
    const CCode code = print_c(quantized, name);
    write_files({{stem + ".h", code.header},
                 {stem + ".c", code.source},
                 {stem + "_selftest.c", code.self_test},
                 {stem + ".json", certificate}});
  }
  if (arguments.json()) {
    std::cout << certificate;
  } else {
    print_text(quantized);
    if (quantized.meets_tolerance) std::cout << fmt::format("wrote {0}.h, {0}.c, {0}_selftest.c and {0}.json\n", stem);
  }
  if (quantized.meets_tolerance) return ExitStatus::done;
  std::cout.flush();
  if (!options.tolerance) {
    std::cerr << "squasher: " << why_useless(quantized) << '\n';
    return ExitStatus::not_shown;
  }
  std::cerr << fmt::format("squasher: the tolerance {} is not met; the best bound is {}, and no file was written\n",
                           arguments.text("--tolerance"), exact_decimal(quantized.worst_bound()));
  return ExitStatus::not_shown;
}

const Registration registration(
    {.name = "quantize",
     .summary = "Turn a model into integer C with a proved error bound",
     .options =
         box_options() +
         std::vector{
             required("--name", "NAME", "A C identifier: the files are NAME.h and so on, the function NAME_run"),
             required("-o,--output", "DIR", "The folder for the files"),
             option("--word", "16|32", "Bits of inputs, weights and outputs (default 16, or as the tolerance needs)"),
             option("--sums", "32|64", "Bits of a neuron's sum (default twice the word, or as the tolerance needs)"),
             option("--tolerance", "T", "Take the cheapest variant whose error bound is at most T, or exit 1"),
             flag("--classifier",
                  "Treat the outputs as logits, as for a softmax head: one format for all, and a class margin"),
             flag("--small-table", "Use a slower sigmoid that takes about 3 KB less flash")},
     .example = "squasher quantize iris.onnx --box -1:1 --name iris -o out\n"
                "squasher quantize pump.onnx --box 49.9:50.1,90000:110000 --name pump -o out --tolerance 1e-3",
     .run = run});

}  // namespace
}  // namespace squasher::cli
