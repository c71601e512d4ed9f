#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/box_options.hpp"
#include "cli/output_places.hpp"
#include "cli/progress.hpp"
#include "cli/quantize/digest.hpp"
#include "cli/quantize/output.hpp"

namespace squasher::cli {
namespace {

std::vector<Option> own_options() {
  return {
      required("--name", "NAME", "A C identifier: the files are NAME.h and so on, the function NAME_run"),
      required("-o,--output", "DIR", "The folder for the files"),
      option("--word", "16|32", "Bits of inputs, outputs and all between (default 16, or as the tolerance needs)"),
      option("--weights", "8|16", "Bits of a weight, with 16-bit words (default those of a word)"),
      option("--sums", "32|64", "Bits of a neuron's sum (default 32, unless 64 cut the error by a third)"),
      option("--tolerance", "T[,T...]", "Take the cheapest variant whose error bounds are at most these, or exit 1"),
      option("--input-unit", "U[,U...]", "What one step of each input integer stands for; one serves for all"),
      option("--input-offset", "X[,X...]", "What the input integer 0 stands for, with --input-unit (default 0)"),
      option("--output-unit", "U[,U...]", "The same for the outputs, such as 0.01 for hundredths"),
      option("--output-offset", "X[,X...]", "What the output integer 0 stands for, with --output-unit (default 0)"),
      flag("--classifier", "Treat the outputs as class scores: one format for all, and a class margin"),
      flag("--small-table", "Use a slower sigmoid that takes about 3 KB less flash"),
      option("--table-from", "NAME", "Use the sigmoid table of that network, which is linked in too"),
      flag("--portable", "Write no assembly, attributes or pointer casts"),
      option("--test", "DATA", "Report the exact error on these samples, and how many decisions are certified")};
}

/// With those for reading the test data.
std::vector<Option> all_options() {
  std::vector<Option> options = box_options() + own_options();
  for (const Option& more : image_options()) {
    if (std::ranges::count(options, more.name, &Option::name) == 0) options.push_back(more);
  }
  return options;
}

std::map<std::string, std::string> typed_options(const Arguments& arguments) {
  std::map<std::string, std::string> typed;
  for (const Option& option : all_options()) {
    if (!option.name.starts_with("--") || !arguments.has(option.name)) continue;
    typed[option.name] = option.kind == Option::Kind::flag ? "" : arguments.text(option.name);
  }
  return typed;
}

std::vector<Rational> numbers_of(const Arguments& arguments, const std::string& name, std::size_t count) {
  std::vector<Rational> numbers;
  if (!arguments.has(name)) return numbers;
  const std::string_view text = arguments.text(name);
  for (std::size_t from = 0, to = 0; to != std::string_view::npos; from = to + 1) {
    to = text.find(',', from);
    numbers.push_back(naming(name, [&] { return Exact::parse(trim(text.substr(from, to - from))).to_rational(); }));
  }
  if (numbers.size() == 1 || numbers.size() == count) return numbers;
  throw InputError(fmt::format("{} has {} numbers; give one for all, or {}", name, numbers.size(), count));
}

std::vector<Meaning> units_of(const Arguments& arguments, const std::string& side, std::size_t count) {
  const std::vector<Rational> units = numbers_of(arguments, side + "-unit", count);
  const std::vector<Rational> offsets = numbers_of(arguments, side + "-offset", count);
  if (units.empty() && !offsets.empty()) throw InputError(fmt::format("{0}-offset needs {0}-unit", side));
  std::vector<Meaning> meanings(units.empty() ? 0 : count);
  for (std::size_t k = 0; k < meanings.size(); ++k) {
    meanings[k] = {offsets.empty() ? Rational() : offsets[k % offsets.size()], units[k % units.size()]};
  }
  return meanings;
}

QuantizeOptions options_from(const Arguments& arguments, const Model& model) {
  QuantizeOptions options{.small_table = arguments.has("--small-table"),
                          .effort = amount_from(arguments, "--effort"),
                          .threads = arguments.threads()};
  if (model.takes_images() || !arguments.has("--test")) {
    const ImageSize image = image_from(arguments, model);
    const std::size_t pool = data_options_from(arguments).pool;
    options.image = {image.rows / pool, image.columns / pool};
  }
  if (arguments.has("--word")) options.word_bits = 16 << arguments.choice("--word", {"16", "32"});
  if (arguments.has("--weights")) options.weight_bits = 8 << arguments.choice("--weights", {"8", "16"});
  if (arguments.has("--sums")) options.sum_bits = 32 << arguments.choice("--sums", {"32", "64"});
  options.tolerances = numbers_of(arguments, "--tolerance", model.outputs());
  if (options.tolerances.size() == 1) options.tolerance = std::exchange(options.tolerances, {}).front();
  options.input_units = units_of(arguments, "--input", model.inputs(options.image));
  options.output_units = units_of(arguments, "--output", model.outputs());
  return options;
}

COptions c_options_from(const Arguments& arguments) {
  COptions options{.portable = arguments.has("--portable")};
  if (!arguments.has("--table-from")) return options;
  options.table_from = arguments.text("--table-from");
  naming("--table-from " + quote(options.table_from), [&] { check_c_name(options.table_from); });
  if (options.table_from == arguments.text("--name")) throw InputError("--table-from must name another network");
  return options;
}

DataFile test_data(const Arguments& arguments, const ModelFile& file, std::size_t inputs) {
  const DataNeeds needs{
      .inputs = inputs, .outputs = file.model.outputs(), .columns = file.columns, .class_labels = true};
  return read_and_tell(arguments.text("--test"), data_options_from(arguments, file.training), needs);
}

ExitStatus run(const Arguments& arguments) {
  const std::string& name = arguments.text("--name");
  naming("--name " + quote(name), [&] { check_c_name(name); });
  ModelFile file = read_model_file(arguments.text("MODEL"), numbers_from(arguments));
  file.model.softmax = file.model.softmax || arguments.has("--classifier");
  Certificate certificate;
  certificate.name = name;
  certificate.options = options_from(arguments, file.model);
  certificate.c_options = c_options_from(arguments);
  certificate.numbers = numbers_from(arguments);
  certificate.tool_version = SQUASHER_VERSION;
  certificate.typed = typed_options(arguments);
  certificate.model_sha256 = sha256_of_file(arguments.text("MODEL"));
  certificate.box = box_from(arguments, file.model, certificate.options.image);
  const std::filesystem::path folder = arguments.text("-o");
  const std::string stem = folder / name;
  for (const char* ending : {".h", ".c", "_selftest.c", ".json"})
    check_output_place(arguments, stem + ending, {"MODEL", "--test"});
  std::optional<DataFile> data;
  for (const Option& option : image_options()) {
    const bool is_for_data = option.name != "--numbers" && option.name != "--image" && option.name != "--pool";
    if (is_for_data && arguments.has(option.name) && !arguments.has("--test"))
      throw InputError(option.name + " is about the data of --test");
  }
  if (arguments.has("--test")) data = test_data(arguments, file, certificate.box.size());

  bool interrupted = false;
  {
    TerminalWatch terminal;
    certificate.options.watch = terminal.watch();
    certificate.quantized = quantize(file.model, certificate.box, certificate.options);
    certificate.options.watch = {};
    interrupted = terminal.finish();
  }
  const Quantized& quantized = certificate.quantized;
  std::optional<SampleReport> test;
  if (data && !interrupted)
    test = test_on_samples(quantized, certificate.box, data->samples.inputs, arguments.threads());

  const CCode code = print_c(quantized, name, certificate.c_options);
  certificate.fingerprint = code.fingerprint;
  std::vector<OutputFile> files = files_of(code, name);
  for (OutputFile& written : files) {
    certificate.file_sha256[written.path] = sha256(written.content);
    written.path = folder / written.path;
  }
  files.push_back({stem + ".json", to_json(certificate, [&](JsonWriter& json) {
                     if (!test) return;
                     write_test(json, quantized, *test);
                     write_reading(json, "read", data->reading);
                   })});
  const bool writes = quantized.meets_tolerance && !interrupted;
  if (writes) write_files(files);
  if (arguments.json()) {
    std::cout << files.back().content;
  } else {
    print_summary(certificate, test);
    if (writes) std::cout << fmt::format("wrote {0}.h, {0}.c, {0}_selftest.c and {0}.json\n", stem);
  }
  if (writes) return ExitStatus::done;
  std::cout.flush();
  std::cerr << "squasher: " << (interrupted ? "no file was written" : why_refused(certificate)) << '\n';
  return interrupted ? ExitStatus::interrupted : ExitStatus::not_shown;
}

const Registration registration(
    {.name = "quantize",
     .summary = "Turn a model into integer C with a proved error bound",
     .options = all_options(),
     .example = "squasher quantize iris.onnx --box -1:1 --name iris -o out\n"
                "squasher quantize pump.onnx --box 49.9:50.1,90000:110000 --name pump -o out --tolerance 1e-3\n"
                "squasher quantize lenet.onnx --box 0:1 --name lenet -o out --weights 8 --classifier --test images.csv",
     .run = run});

}  // namespace
}  // namespace squasher::cli
