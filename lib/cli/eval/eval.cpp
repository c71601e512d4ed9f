// squasher eval: a network's outputs, risk and derivatives on a data file.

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

/// The gradient of a chain of dense layers has a row per neuron, also where a layer only scales its inputs.
void write_out_layers(Model& model) {
  const auto* graph = std::get_if<Graph>(&model.network);
  const std::optional<Model> perceptron = graph == nullptr ? std::nullopt : perceptron_of(*graph);
  if (perceptron) model.network = graph_of(*perceptron);
}

ExitStatus run(const Arguments& arguments) {
  const bool fixed = arguments.has("--bits");
  if (fixed && arguments.has("--digits")) throw InputError("give --digits or --bits, not both");
  const int digits = fixed ? 0 : static_cast<int>(arguments.count("--digits", 1, Accuracy::max_digits));
  EncloseOptions options{.accuracy = fixed ? Accuracy::bits(Bits{arguments.count("--bits", 2, Accuracy::max_bits)})
                                           : Accuracy::digits(digits),
                         .gradient = arguments.has("--gradient"),
                         .threads = arguments.threads(),
                         .jacobian = arguments.has("--jacobian")};
  const bool chooses_loss = arguments.has("--loss");
  if (chooses_loss && arguments.choice("--loss", {"squared", "cross-entropy"}) == 1) options.loss = Loss::cross_entropy;

  auto [model, columns, training] = read_model_file(arguments.text("MODEL"), numbers_from(arguments));
  if (options.gradient) write_out_layers(model);
  DataNeeds needs = model.is_graph()
                        ? DataNeeds{.inputs = model.inputs(), .outputs = model.outputs(), .class_labels = true}
                        : needs_of(model.shape());
  needs.columns = columns;
  needs.labels_required = options.gradient || chooses_loss;
  const auto [samples, reading] = read_and_tell(arguments.text("DATA"), data_options_from(arguments, training), needs);

  if (!arguments.has("--pool")) check_not_pooled_in_training(training, samples.image);
  if (!chooses_loss && has_class_labels(model, samples)) options.loss = Loss::cross_entropy;
  const Evaluation result{model, samples, reading, enclose(model, samples, options), digits, options.loss};
  if (arguments.json()) {
    print_json(result);
  } else {
    print_text(result);
  }
  return ExitStatus::done;
}

const Registration registration(
    {.name = "eval",
     .summary = "Enclose a network's outputs, risk and derivatives on data",
     .options =
         std::vector{
             positional("MODEL", "A network file or an ONNX model"),
             positional("DATA", "A CSV, .npy or IDX file, with or without labels; - for standard input"),
             flag("--gradient", "Also enclose the gradient of the risk in the weights"),
             flag("--jacobian", "Also enclose the derivatives of the outputs in the inputs"),
             option("--loss", "squared|cross-entropy",
                    "What the risk is the mean of (default squared, but cross-entropy if the labels are classes)"),
             option("--digits", "D", "Raise the precision until each value has D correct digits", "6"),
             option("--bits", "B", "Work with B bits instead, whatever that gives")} +
         image_options(),
     .example = "squasher eval network.json data.csv --gradient --digits 12\n"
                "squasher eval model.onnx data.csv --jacobian --loss cross-entropy\n"
                "squasher eval cnn.json images.csv --image 28x28 --json",
     .run = run});

}  // namespace
}  // namespace squasher::cli
