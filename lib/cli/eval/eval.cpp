// squasher eval: a network's outputs, risk and gradient on a data file.

#include <fmt/format.h>

#include "cli/data_options.hpp"
#include "cli/eval/output.hpp"
#include "io/text.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher::cli {
namespace {

/// A convolutional network takes images of any size, so a forgotten --pool would not show.
void check_not_pooled_in_training(const std::map<std::string, std::string>& training, ImageSize image) {
  const auto pool = training.find("pool");
  const auto size = training.find("image");
  if (pool == training.end() || size == training.end() || size->second != image_text(image)) return;
  throw InputError(fmt::format(
      "the network was trained on {} images pooled by {}; give that as --pool, or --pool 1 to take them as they are",
      image_text(image), quote(pool->second)));
}

ExitStatus run(const Arguments& arguments) {
  const bool fixed = arguments.has("--bits");
  if (fixed && arguments.has("--digits")) throw InputError("give --digits or --bits, not both");
  const int digits = fixed ? 0 : static_cast<int>(arguments.count("--digits", 1, Accuracy::max_digits));
  const EncloseOptions options{.accuracy = fixed
                                               ? Accuracy::bits(Bits{arguments.count("--bits", 2, Accuracy::max_bits)})
                                               : Accuracy::digits(digits),
                               .gradient = arguments.has("--gradient"),
                               .threads = arguments.threads()};

  const auto [model, columns, training] = read_model_file(arguments.text("MODEL"), numbers_from(arguments));
  DataNeeds needs = needs_of(model.shape());
  needs.columns = columns;
  needs.labels_required = options.gradient;
  const auto [samples, reading] = read_and_tell(arguments.text("DATA"), data_options_from(arguments, training), needs);

  if (!arguments.has("--pool")) check_not_pooled_in_training(training, samples.image);
  const Evaluation result{model, samples, reading, enclose(model, samples, options), digits};
  if (arguments.json()) {
    print_json(result);
  } else {
    print_text(result);
  }
  return ExitStatus::done;
}

const Registration registration(
    {.name = "eval",
     .summary = "Enclose a network's outputs, risk and gradient on data",
     .options = std::vector{positional("MODEL", "A network file or an ONNX model"),
                            positional("DATA", "A CSV, .npy or IDX file, with or without labels; - for standard input"),
                            flag("--gradient", "Also enclose the gradient of the risk"),
                            option("--digits", "D", "Raise the precision until each value has D correct digits", "6"),
                            option("--bits", "B", "Work with B bits instead, whatever that gives")} +
                image_options(),
     .example = "squasher eval network.json data.csv --gradient --digits 12\n"
                "squasher eval cnn.json images.csv --image 28x28 --json",
     .run = run});

}  // namespace
}  // namespace squasher::cli
