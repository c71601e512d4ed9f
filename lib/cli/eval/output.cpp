#include "cli/eval/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/data_options.hpp"
#include "evaluate/graph/loss.hpp"
#include "squasher/evaluate/classifier.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/learning/estimators.hpp"

namespace squasher::cli {
namespace {

bool classifies(const Evaluation& result) {
  const Model& model = result.model;
  return model.takes_images() || model.softmax || model.arg_max || has_class_labels(model, result.samples);
}

/// The plug-in class of the CNN paper, or else the largest output. Empty if the enclosures do not tell.
std::optional<std::size_t> class_of(const Evaluation& result, std::size_t sample) {
  const auto outputs =
      std::span(result.values.outputs).subspan(sample * result.model.outputs(), result.model.outputs());
  if (outputs.size() == 1) {
    const Verdict is_one = classify(outputs[0]);
    return is_one == Verdict::undecided ? std::nullopt : std::optional<std::size_t>(is_one == Verdict::proved ? 1 : 0);
  }
  const auto top = std::ranges::max_element(
      outputs, [](const Interval& a, const Interval& b) { return less(a, b) == Verdict::proved; });
  const auto is_below = [&](const Interval& other) { return &other == &*top || less(other, *top) == Verdict::proved; };
  return std::ranges::all_of(outputs, is_below) ? std::optional<std::size_t>(top - outputs.begin()) : std::nullopt;
}

/// If each sample's label is its class.
std::optional<Mistakes> mistakes_of(const Evaluation& result) {
  if (!classifies(result) || result.samples.labels.size() != result.sample_count()) return std::nullopt;
  Mistakes mistakes{result.sample_count()};
  for (std::size_t sample = 0; sample < mistakes.samples; ++sample) {
    const std::optional<std::size_t> found = class_of(result, sample);
    if (!found) ++mistakes.undecided;
    if (found && Exact(*found) != result.samples.labels[sample]) ++mistakes.wrong;
  }
  return mistakes;
}

std::string_view risk_name(const Evaluation& result) {
  const auto* graph = std::get_if<Graph>(&result.model.network);
  if (graph == nullptr || result.loss == Loss::squared) {
    return result.model.softmax ? "mean squared error of the logits" : "risk";
  }
  if (detail::form_of(*graph, result.model.softmax, result.loss) != detail::LossForm::binary) return "cross-entropy";
  return graph->outputs() == 1 ? "binary cross-entropy" : "binary cross-entropy, summed over the outputs";
}

/// The affine nodes, whose rows make up the weights.
std::vector<Affine> layers_of(const Graph& graph) {
  std::vector<Affine> layers;
  for (const Node& node : graph.nodes()) {
    if (const auto* affine = std::get_if<Affine>(&node.operation)) layers.push_back(*affine);
  }
  return layers;
}

/// A graph is written like a network of one subnet.
void write_graph_weights(JsonWriter& json, const Graph& graph, const std::function<void(std::size_t)>& write) {
  json.key("subnets").begin_array().begin_array();
  std::size_t next = 0;
  for (const Affine& layer : layers_of(graph)) {
    json.begin_array();
    for (std::size_t row = 0; row < layer.rows(); ++row) {
      json.begin_array(JsonWriter::Layout::one_line);
      for (std::size_t i = 0; i < layer.row_size(); ++i) write(next++);
      json.end_array();
    }
    json.end_array();
  }
  json.end_array().end_array().key("outer").begin_array().end_array();
}

class TextPrinter {
 public:
  explicit TextPrinter(const Evaluation& result)
      : result_(result), width_(result.digits > 0 ? result.digits + 8 : 50) {}

  void print() {
    if (result_.model.softmax) std::cout << "The outputs are the logits, before the model's softmax.\n";
    if (result_.model.arg_max && !result_.model.softmax)
      std::cout << "The outputs are the scores that the model picks its class from.\n";
    print_outputs();
    if (result_.values.risk) std::cout << '\n' << risk_name(result_) << "  " << text(*result_.values.risk) << '\n';
    if (const std::optional<Mistakes> mistakes = mistakes_of(result_)) {
      const auto [samples, wrong, undecided] = *mistakes;
      std::cout << fmt::format("misclassified  {} of {}{}\n", wrong, samples,
                               undecided == 0 ? "" : fmt::format(", and {} undecided", undecided));
    }
    if (!result_.values.gradient.empty()) print_gradient();
    if (!result_.values.jacobian.empty()) print_jacobian();
    if (any_short_) {
      const bool may_kink =
          result_.model.is_graph() && result_.values.gradient.size() + result_.values.jacobian.size() > 0;
      std::cout << fmt::format(
          "\n* Fewer than {} digits are certain, even with {} bits; the value may be exactly 0{}.\n", result_.digits,
          result_.values.bits.value, may_kink ? ", or a slope at a kink" : "");
    }
  }

 private:
  std::string text(const Interval& value) {
    if (result_.digits == 0) return to_string(value);
    if (!result_.is_short(value)) return to_short_string(value, result_.digits);
    any_short_ = true;
    return to_string(value, result_.digits) + "*";
  }

  void add_cell(std::string_view cell) {
    line_.append("  ").append(cell).append(width_ - std::min(width_, cell.size()), ' ');
  }

  void end_line() {
    line_.erase(line_.find_last_not_of(' ') + 1);
    std::cout << (line_ += '\n');
    line_.clear();
  }

  void print_outputs() {
    const std::size_t outputs = result_.model.outputs();
    line_ = " sample";
    for (std::size_t i = 1; i <= outputs; ++i) add_cell(outputs == 1 ? "output" : fmt::format("output {}", i));
    if (shows_classes_) add_cell("class");
    end_line();
    for (std::size_t sample = 0; sample < result_.sample_count(); ++sample) {
      line_ += fmt::format("{:>7}", sample + 1);
      for (std::size_t i = 0; i < outputs; ++i) add_cell(text(result_.values.outputs[sample * outputs + i]));
      if (shows_classes_) {
        const std::optional<std::size_t> found = class_of(result_, sample);
        add_cell(found ? std::to_string(*found) : "undecided");
      }
      end_line();
    }
  }

  /// Prints the next `count` values.
  void print_row(const std::string& name, const Interval*& next, std::size_t count) {
    line_ = fmt::format("{:<18}", name);
    for (std::size_t i = 0; i < count; ++i) add_cell(text(*next++));
    end_line();
  }

  void print_gradient() {
    std::cout
        << (result_.model.takes_images()
                ? "\ngradient: per subnet, layer and channel, the bias and then the filter by row, column, channel\n"
                : "\ngradient: per subnet, layer and neuron, the bias and then the incoming weights\n");
    const Interval* next = result_.values.gradient.data();
    const auto print_layer = [&](std::size_t subnet, std::size_t layer, std::size_t rows, std::size_t row_size) {
      for (std::size_t row = 0; row < rows; ++row) {
        print_row(fmt::format("subnets[{}][{}][{}]", subnet, layer, row), next, row_size);
      }
    };
    if (const auto* graph = std::get_if<Graph>(&result_.model.network)) {
      std::size_t r = 0;
      for (const Affine& layer : layers_of(*graph)) print_layer(0, r++, layer.rows(), layer.row_size());
      return;
    }
    const Shape& shape = result_.model.shape();
    for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
      std::size_t r = 0;
      for (const Layer& layer : shape.layers()) print_layer(subnet, r++, layer.neurons, layer.row_size());
    }
    for (std::size_t i = 0; i < shape.outer_count(); ++i) print_row(fmt::format("outer[{}]", i), next, 1);
  }

  void print_jacobian() {
    std::cout << "\njacobian: per sample and output, the derivative in each input\n";
    const Interval* next = result_.values.jacobian.data();
    for (std::size_t row = 0, outputs = result_.model.outputs(); row < result_.values.outputs.size(); ++row) {
      print_row(fmt::format("sample {} output {}", row / outputs + 1, row % outputs + 1), next,
                result_.model.inputs(result_.samples.image));
    }
  }

  const Evaluation& result_;
  std::size_t width_;
  bool shows_classes_ = classifies(result_);
  bool any_short_ = false;
  std::string line_;
};

}  // namespace

void print_text(const Evaluation& result) { TextPrinter(result).print(); }

void print_json(const Evaluation& result) {
  JsonWriter json(std::cout);
  std::size_t short_values = 0;
  const auto write = [&](const Interval& value) {
    if (!result.is_short(value)) {
      json.value(value);
      return;
    }
    ++short_values;
    const DecimalEnds ends = to_decimal(value);
    json.begin_object(JsonWriter::Layout::one_line).field("lo", ends.lo).field("hi", ends.hi);
    json.field("short", true).end_object();
  };

  json.begin_object().field("samples", result.sample_count()).field("outputs_per_sample", result.model.outputs());
  write_reading(json, "read", result.reading);
  if (result.model.softmax) json.field("logits", true);
  json.field("bits", result.values.bits.value).key("outputs").begin_array();
  for (const Interval& output : result.values.outputs) write(output);
  json.end_array();
  if (classifies(result)) {
    json.key("classes").begin_array(JsonWriter::Layout::one_line);
    for (std::size_t sample = 0; sample < result.sample_count(); ++sample) {
      const std::optional<std::size_t> found = class_of(result, sample);
      found ? json.value(*found) : json.null();
    }
    json.end_array();
    if (const std::optional<Mistakes> mistakes = mistakes_of(result)) json.field("misclassified", mistakes->wrong);
  }
  if (result.values.risk) {
    json.field("loss", result.loss == Loss::squared ? "squared" : "cross-entropy").key("risk");
    write(*result.values.risk);
  }
  if (!result.values.gradient.empty()) {
    json.key("gradient").begin_object();
    const auto write_entry = [&](std::size_t index) { write(result.values.gradient[index]); };
    if (const auto* graph = std::get_if<Graph>(&result.model.network)) {
      write_graph_weights(json, *graph, write_entry);
    } else {
      write_weight_fields(json, result.model.shape(), write_entry);
    }
    json.end_object();
  }
  if (!result.values.jacobian.empty()) {
    json.field("inputs_per_sample", result.model.inputs(result.samples.image)).key("jacobian").begin_array();
    for (const Interval& entry : result.values.jacobian) write(entry);
    json.end_array();
  }
  json.field("short_values", short_values).end_object();
}

}  // namespace squasher::cli
