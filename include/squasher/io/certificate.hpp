#pragma once

// The JSON that says what was proved about generated C code. docs/certificates.md lists the fields.

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "squasher/embedded/c_code.hpp"
#include "squasher/io/json_writer.hpp"
#include "squasher/io/numbers.hpp"

namespace squasher {

struct Certificate {
  std::string name;
  InputBox box;
  Quantized quantized;
  /// Of these, the tolerances, the effort and the image are stored.
  QuantizeOptions options = {};
  COptions c_options = {};
  Numbers numbers = Numbers::exact;

  std::string fingerprint = {};
  std::string tool_version = {};
  /// The options of the command, as they were typed.
  std::map<std::string, std::string> typed = {};
  /// In hexadecimal: of the model's file, and of each generated file by its name.
  std::string model_sha256 = {};
  std::map<std::string, std::string> file_sha256 = {};

  /// Release 0.1.0 stored no integers and no sums.
  [[nodiscard]] bool has_program() const { return !quantized.program.nodes.empty(); }
};

/// `more` may add fields before the program's integers.
[[nodiscard]] std::string to_json(const Certificate& certificate, const std::function<void(JsonWriter&)>& more = {});

/// Only the form is checked; `recheck` checks the content. The program has no graph until `attach_model`.
[[nodiscard]] Certificate parse_certificate(std::string_view json);
[[nodiscard]] Certificate read_certificate(const std::filesystem::path& path);

/// Gives the program its graph. An InputError if there is no program, and UnsoundProgram if it does not fit the model
/// or can overflow. Afterwards it is safe to run and to print.
void attach_model(Certificate& certificate, const Model& model);

}  // namespace squasher
