#include <fmt/format.h>

#include <iostream>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "cli/quantize/digest.hpp"
#include "squasher/io/certificate.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher::cli {
namespace {

namespace fs = std::filesystem;

std::string what_it_lacks(const Certificate& certificate) {
  std::vector<std::string_view> lacks;
  if (!certificate.has_program()) lacks.emplace_back("the program's integers");
  if (certificate.model_sha256.empty()) lacks.emplace_back("the SHA-256 sum of the model");
  if (certificate.file_sha256.empty()) lacks.emplace_back("the SHA-256 sums of the generated files");
  if (certificate.tool_version.empty()) lacks.emplace_back("the tool's version and options");
  return fmt::format("{}", fmt::join(lacks, "; "));
}

Rechecked check(const Arguments& arguments, const Watch& watch) {
  const fs::path path = arguments.text("CERTIFICATE");
  Certificate certificate = read_certificate(path);
  const std::string model_sum = sha256_of_file(arguments.text("MODEL"));
  if (model_sum.empty()) throw InputError("MODEL must be a file, as it is read twice");
  if (const std::string lacks = what_it_lacks(certificate); !lacks.empty()) {
    return {Verdict::undecided,
            fmt::format("the certificate of {} lacks {}. Run quantize again to get one that can be rechecked",
                        certificate.name, lacks)};
  }
  if (model_sum != certificate.model_sha256) {
    return {Verdict::refuted,
            arguments.text("MODEL") + " is not the model of the certificate: its SHA-256 sum differs"};
  }
  try {
    attach_model(certificate, read_model(arguments.text("MODEL"), certificate.numbers));
  } catch (const UnsoundProgram& fault) {
    return {Verdict::refuted, fault.what()};
  }
  if (Rechecked files = check_files(certificate, path.parent_path()); files.verdict != Verdict::proved) return files;

  certificate.options.threads = arguments.threads();
  certificate.options.watch = watch;
  Rechecked result = recheck(certificate.quantized, certificate.box, certificate.options);
  if (result.verdict == Verdict::proved)
    result.reason = "the model and the C files are those of the certificate, " + result.reason;
  return result;
}

ExitStatus run(const Arguments& arguments) {
  TerminalWatch terminal;
  const Rechecked result = check(arguments, terminal.watch());
  const bool interrupted = terminal.finish();
  if (arguments.json()) {
    JsonWriter(std::cout).begin_object().field("verdict", result.verdict).field("reason", result.reason).end_object();
  } else {
    std::cout << fmt::format("{}: {}\n", to_string(result.verdict), result.reason);
  }
  return interrupted                         ? ExitStatus::interrupted
         : result.verdict == Verdict::proved ? ExitStatus::done
                                             : ExitStatus::not_shown;
}

const Registration registration({.name = "recheck",
                                 .summary = "Derive all that a certificate of quantize says again",
                                 .options = {positional("CERTIFICATE", "NAME.json, with the three C files beside it"),
                                             positional("MODEL", "The model that was quantised")},
                                 .example = "squasher recheck out/iris.json iris.onnx",
                                 .run = run});

}  // namespace
}  // namespace squasher::cli
