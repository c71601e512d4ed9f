#include "squasher/embedded/check.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/box_options.hpp"
#include "cli/output_places.hpp"
#include "cli/progress.hpp"
#include "cli/quantize/digest.hpp"
#include "squasher/embedded/check_code.hpp"
#include "squasher/io/certificate.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/vnnlib.hpp"

namespace squasher::cli {
namespace {

void write_integers(JsonWriter& json, std::string_view name, std::span<const std::int32_t> integers) {
  json.key(name).begin_array(JsonWriter::Layout::one_line);
  for (const std::int32_t integer : integers) json.value(std::int64_t{integer});
  json.end_array();
}

void write_result(JsonWriter& json, const CheckResult& result, const CodeCheckResult* code = nullptr) {
  json.field("verdict", result.verdict).field("parts", result.parts);
  if (result.verdict == Verdict::undecided)
    json.field("share_left", result.share_left).field("ran_out", result.ran_out);
  if (!result.counterexample) return;
  json.key("counterexample").begin_object().key("input").begin_array(JsonWriter::Layout::one_line);
  for (const Exact& x : result.counterexample->input) json.value(exact_decimal(x.to_rational()));
  json.end_array().field("outputs", result.counterexample->outputs);
  if (code == nullptr) {
    json.field("fails_in_float32", result.counterexample->fails_in_float32);
  } else {
    write_integers(json, "input_integers", code->input_integers);
    write_integers(json, "output_integers", code->output_integers);
  }
  json.end_object();
}

std::string describe(const CheckResult& result, bool logits, const CodeCheckResult* code = nullptr) {
  if (result.verdict == Verdict::proved) {
    return code != nullptr ? "proved, for the integer code" : "proved, for the network over the real numbers";
  }
  if (!result.counterexample) {
    return fmt::format("undecided: {:.3g}% of the box is left; {}", 100 * result.share_left,
                       result.ran_out ? "more --seconds may decide it" : "there the network comes too near the limit");
  }
  std::vector<std::string> outputs;
  for (const Interval& output : result.counterexample->outputs) outputs.push_back(to_short_string(output, 9));
  if (code != nullptr) {
    return fmt::format("refuted, for the integer code\n  input    {}, as integers ({})\n  {:9}{}, as integers ({})",
                       point_text(result.counterexample->input), fmt::join(code->input_integers, ", "),
                       logits ? "logits" : "outputs", list_text(outputs), fmt::join(code->output_integers, ", "));
  }
  return fmt::format("refuted{}\n  input    {}\n  {:9}{}",
                     result.counterexample->fails_in_float32 ? "" : ", though not at this point in float32",
                     point_text(result.counterexample->input), logits ? "logits" : "outputs", list_text(outputs));
}

ExitStatus status_of(bool proved, bool interrupted) {
  return interrupted ? ExitStatus::interrupted : proved ? ExitStatus::done : ExitStatus::not_shown;
}

Property property_from(const Arguments& arguments, const Model& model, ImageSize image) {
  if (arguments.has("--holds")) {
    InputBox box = box_from(arguments, model, image);
    return naming("--holds", [&] { return holds_on(arguments.text("--holds"), std::move(box), model.outputs()); });
  }
  const std::string& path = arguments.text("PROPERTY");
  Property property = read_vnnlib(path, model.inputs(image), model.outputs());
  if (model.softmax && !property.only_ranks_outputs()) {
    throw InputError(path + ": the model ends in softmax, after which outputs can only be compared with each other; " +
                     "export it without the softmax, or state the property on the logits with --holds");
  }
  return property;
}

Certificate certificate_from(const Arguments& arguments) {
  const std::string& path = arguments.text("--code");
  const std::string& model = arguments.text("MODEL");
  Certificate certificate = read_certificate(path);
  if (!certificate.has_program()) throw InputError(path + " lacks the program's integers; run quantize again");
  if (certificate.model_sha256 != sha256_of_file(model)) {
    throw InputError(fmt::format("{} is not the model of {}: its SHA-256 sum differs", model, path));
  }
  try {
    attach_model(certificate, read_model(model, certificate.numbers));
  } catch (const UnsoundProgram& fault) {
    throw InputError(fmt::format("{}: {}", path, fault.what()));
  }
  if (const Rechecked files = check_files(certificate, std::filesystem::path(path).parent_path());
      files.verdict == Verdict::refuted) {
    throw InputError(files.reason);
  } else if (files.verdict == Verdict::undecided) {
    std::cerr << "squasher: the verdict is about the certificate's program, since " << files.reason << '\n';
  }
  return certificate;
}

ExitStatus check_property(const Arguments& arguments, const Model& model, CheckOptions options) {
  const std::optional<Certificate> certificate =
      arguments.has("--code") ? std::optional(certificate_from(arguments)) : std::nullopt;
  options.image = certificate ? certificate->options.image : image_from(arguments, model);
  const Property property = property_from(arguments, model, options.image);
  if (arguments.has("--result"))
    check_output_place(arguments, arguments.text("--result"), {"MODEL", "PROPERTY", "--code"});
  if (property.unsafe.empty())
    std::cerr << "squasher: no input meets the property's own bounds, so it holds for any model\n";

  TerminalWatch watch;
  options.watch = watch.watch();
  const CodeCheckResult found = certificate ? check_code(certificate->quantized.program, property, options)
                                            : CodeCheckResult{check(model, property, options)};
  const CheckResult& result = found.result;
  const CodeCheckResult* code = certificate ? &found : nullptr;
  const bool interrupted = watch.finish();
  if (found.clamps_inputs) std::cerr << "squasher: the box reaches beyond that of the code, which clamps its inputs\n";
  if (arguments.has("--result")) write_file(arguments.text("--result"), vnnlib_result(result, model.softmax));
  if (arguments.json()) {
    JsonWriter json(std::cout);
    write_result(json.begin_object(), result, code);
    json.field("logits", model.softmax).end_object();
  } else {
    if (model.softmax && arguments.has("--holds")) std::cout << "y1, y2, ... are the logits, before the softmax\n";
    std::cout << describe(result, model.softmax, code) << '\n';
  }
  return status_of(result.verdict == Verdict::proved, interrupted);
}

ExitStatus check_samples(const Arguments& arguments, const ModelFile& file, CheckOptions options) {
  const Rational radius = arguments.rational("--radius");
  if (radius.sign() < 0) throw InputError("--radius must not be negative");
  DataNeeds needs =
      file.model.is_graph() ? DataNeeds{file.model.inputs(), file.model.outputs()} : needs_of(file.model.shape());
  needs.columns = file.columns;
  needs.class_labels = true;
  const DataFile data = read_and_tell(arguments.text("--robust"), data_options_from(arguments, file.training), needs);

  const InputBox limits = arguments.has("--box") ? box_from(arguments, file.model, data.samples.image) : InputBox();

  TerminalWatch watch;
  options.watch = watch.watch();
  const std::vector<Robustness> samples = check_robustness(file.model, data.samples, radius, limits, options);
  const bool interrupted = watch.finish();
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(samples, verdict, [](const Robustness& sample) { return sample.result.verdict; });
  };
  if (arguments.json()) {
    JsonWriter json(std::cout);
    json.begin_object().key("samples").begin_array();
    for (const Robustness& sample : samples) {
      write_result(json.begin_object().field("class", sample.kept_class), sample.result);
      json.end_object();
    }
    json.end_array();
    for (const Verdict verdict : {Verdict::proved, Verdict::refuted, Verdict::undecided})
      json.field(to_string(verdict), count(verdict));
    write_reading(json, "read", data.reading);
    json.field("logits", file.model.softmax).end_object();
  } else {
    for (std::size_t k = 0; k < samples.size(); ++k) {
      if (samples[k].result.verdict == Verdict::proved) continue;
      std::cout << fmt::format("sample {}, class {}: {}\n", k + 1, samples[k].kept_class,
                               describe(samples[k].result, file.model.softmax));
    }
    std::cout << fmt::format("{} proved, {} refuted, {} undecided\n", count(Verdict::proved), count(Verdict::refuted),
                             count(Verdict::undecided));
  }
  return status_of(count(Verdict::proved) == std::ssize(samples), interrupted);
}

/// Each way to state a property has its own options.
void check_combination(const Arguments& arguments) {
  const bool is_robust = arguments.has("--robust");
  const bool is_typed = arguments.has("--holds");
  if (arguments.texts("PROPERTY").size() + (is_robust ? 1 : 0) + (is_typed ? 1 : 0) != 1) {
    throw InputError("give one property: a VNN-LIB file, or --box with --holds, or --robust with --radius");
  }
  if (is_typed && !arguments.has("--box")) throw InputError("--holds needs --box");
  if (is_robust && !arguments.has("--radius")) throw InputError("--robust needs --radius");
  if (!is_typed && !is_robust && arguments.has("--box"))
    throw InputError("a VNN-LIB file has its own box; leave out --box");
  if (is_robust && arguments.has("--code"))
    throw InputError("--code is for a VNN-LIB file or --holds, not for --robust");
  for (const std::string name : {"--image", "--numbers"}) {
    if (arguments.has("--code") && arguments.has(name))
      throw InputError("with --code, the certificate settles " + name);
  }
  if (is_robust && arguments.has("--result"))
    throw InputError("--result is for one property; with --robust, use --json");
  for (const Option& option : image_options() + std::vector{cli::option("--radius", "", "")}) {
    if (!is_robust && option.name != "--image" && option.name != "--numbers" && arguments.has(option.name)) {
      throw InputError(option.name + " needs --robust");
    }
  }
}

ExitStatus run(const Arguments& arguments) {
  check_combination(arguments);
  const CheckOptions options{.seconds = amount_from(arguments, "--seconds"),
                             .threads = arguments.threads(),
                             .seeks_counterexamples = !arguments.has("--no-search")};
  const ModelFile file = read_model_file(arguments.text("MODEL"), numbers_from(arguments));
  return arguments.has("--robust") ? check_samples(arguments, file, options)
                                   : check_property(arguments, file.model, options);
}

const Registration registration(
    {.name = "check",
     .summary = "Prove a property of a model, or find an input at which it fails",
     .options =
         std::vector{positional("MODEL", "A network file or an ONNX model"),
                     positionals("PROPERTY", "A VNN-LIB file, which describes the inputs and outputs that are unsafe"),
                     option("--holds", "CONDITION", "A linear condition on inputs x1, x2, ... and outputs y1, y2, ..."),
                     option("--box", "LO:HI[,LO:HI...]", "The range of each input; one range serves for all"),
                     option("--robust", "DATA", "Check that each sample of this file keeps its class"),
                     option("--radius", "R", "How far each input of a sample may move"),
                     option("--code", "CERTIFICATE",
                            "Decide it for the integer C code that quantize wrote with this NAME.json"),
                     option("--seconds", "S", "Give up after this long, for all samples together", "60"),
                     option("--result", "FILE", "Also write the verification competition's result file"),
                     flag("--no-search", "Look for no counterexample, so that a false property stays undecided")} +
         image_options(),
     .example = "squasher check acas.onnx prop_1.vnnlib --result out.txt\n"
                "squasher check iris.onnx --box -1:1 --holds 'y1 - y2 >= 0.1 or y3 <= 0'\n"
                "squasher check digits.onnx --robust test.csv --radius 0.01 --box 0:1",
     .run = run});

}  // namespace
}  // namespace squasher::cli
