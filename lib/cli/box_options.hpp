#pragma once

// What `range`, `check` and `quantize` share: a model, a box of inputs, and how hard to work.

#include <vector>

#include "cli/command.hpp"
#include "cli/data_options.hpp"
#include "io/text.hpp"
#include "squasher/embedded/box.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher::cli {

[[nodiscard]] inline std::vector<Option> box_options() {
  return {positional("MODEL", "A network file or an ONNX model"),
          required("--box", "LO:HI[,LO:HI...]", "The range of each input; one range serves for all"),
          option("--effort", "N", "Multiplies the work spent on a tight result; 1 is a few seconds at most", "1"),
          numbers_option()};
}

[[nodiscard]] inline InputBox box_from(const Arguments& arguments, const Model& model, ImageSize image = {}) {
  return naming("--box", [&] { return parse_box(arguments.text("--box"), model.inputs(image)); });
}

/// --image, which the CNN paper's networks need and no other model takes.
[[nodiscard]] ImageSize image_from(const Arguments& arguments, const Model& model);

/// "(1, 0.5)". A long list is cut short.
[[nodiscard]] std::string list_text(std::span<const std::string> numbers);
[[nodiscard]] std::string point_text(std::span<const Exact> point);

/// A value above 0 and at most 10^6.
[[nodiscard]] inline double amount_from(const Arguments& arguments, const std::string& name) {
  const double amount = arguments.exact(name).to_double();
  if (!(amount > 0 && amount <= 1e6)) throw InputError(name + " must be above 0 and at most 1e6");
  return amount;
}

}  // namespace squasher::cli
