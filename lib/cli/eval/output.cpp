#include "cli/eval/output.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/data_options.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/learning/estimators.hpp"

namespace squasher::cli {
namespace {

Mistakes mistakes_of(const Evaluation& result) { return count_mistakes(result.values.outputs, result.samples.labels); }

class TextPrinter {
 public:
  explicit TextPrinter(const Evaluation& result)
      : result_(result), width_(result.digits > 0 ? result.digits + 8 : 50) {}

  void print() {
    if (result_.model.softmax) std::cout << "The outputs are the logits, before the model's softmax.\n";
    print_outputs();
    if (result_.values.risk) std::cout << "\nrisk  " << text(*result_.values.risk) << '\n';
    if (result_.values.risk && result_.classifies()) {
      const auto [samples, wrong, undecided] = mistakes_of(result_);
      std::cout << fmt::format("misclassified  {} of {}{}\n", wrong, samples,
                               undecided == 0 ? "" : fmt::format(", and {} undecided", undecided));
    }
    if (!result_.values.gradient.empty()) print_gradient();
    if (any_short_) {
      std::cout << fmt::format("\n* Fewer than {} digits are certain, even with {} bits; the value may be exactly 0.\n",
                               result_.digits, result_.values.bits.value);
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
    const std::size_t outputs = result_.shape().outputs();
    line_ = " sample";
    for (std::size_t i = 1; i <= outputs; ++i) add_cell(outputs == 1 ? "output" : fmt::format("output {}", i));
    if (result_.classifies()) add_cell("class");
    end_line();
    for (std::size_t sample = 0; sample < result_.sample_count(); ++sample) {
      line_ += fmt::format("{:>7}", sample + 1);
      for (std::size_t i = 0; i < outputs; ++i) add_cell(text(result_.values.outputs[sample * outputs + i]));
      if (result_.classifies()) {
        const std::optional<int> found = result_.class_of(sample);
        add_cell(found ? std::to_string(*found) : "undecided");
      }
      end_line();
    }
  }

  void print_gradient() {
    const Shape& shape = result_.shape();
    std::cout
        << (result_.classifies()
                ? "\ngradient: per subnet, layer and channel, the bias and then the filter by row, column, channel\n"
                : "\ngradient: per subnet, layer and neuron, the bias and then the incoming weights\n");
    auto next = result_.values.gradient.begin();
    const auto print_row = [&](const std::string& name, std::size_t count) {
      line_ = fmt::format("{:<18}", name);
      for (std::size_t i = 0; i < count; ++i) add_cell(text(*next++));
      end_line();
    };
    for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
      for (std::size_t r = 0; r < shape.layers().size(); ++r) {
        for (std::size_t neuron = 0; neuron < shape.layers()[r].neurons; ++neuron) {
          print_row(fmt::format("subnets[{}][{}][{}]", subnet, r, neuron), shape.layers()[r].row_size());
        }
      }
    }
    for (std::size_t i = 0; i < shape.outer_count(); ++i) print_row(fmt::format("outer[{}]", i), 1);
  }

  const Evaluation& result_;
  std::size_t width_;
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

  json.begin_object().field("samples", result.sample_count()).field("outputs_per_sample", result.shape().outputs());
  write_reading(json, "read", result.reading);
  if (result.model.softmax) json.field("logits", true);
  json.field("bits", result.values.bits.value).key("outputs").begin_array();
  for (const Interval& output : result.values.outputs) write(output);
  json.end_array();
  if (result.classifies()) {
    json.key("classes").begin_array(JsonWriter::Layout::one_line);
    for (std::size_t sample = 0; sample < result.sample_count(); ++sample) {
      const std::optional<int> found = result.class_of(sample);
      found ? json.value(*found) : json.null();
    }
    json.end_array();
    if (result.values.risk) json.field("misclassified", mistakes_of(result).wrong);
  }
  if (result.values.risk) {
    json.key("risk");
    write(*result.values.risk);
  }
  if (!result.values.gradient.empty()) {
    json.key("gradient").begin_object();
    write_weight_fields(json, result.shape(), [&](std::size_t index) { write(result.values.gradient[index]); });
    json.end_object();
  }
  json.field("short_values", short_values).end_object();
}

}  // namespace squasher::cli
