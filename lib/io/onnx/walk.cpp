// Runs an ONNX graph on one symbolic sample, node by node, and keeps what leads to its outputs.

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "io/onnx/folding.hpp"
#include "io/onnx/operators/operators.hpp"
#include "io/text.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher {
namespace onnx_import {
namespace {

Operators all_operators() {
  Operators operators = arithmetic_operators();
  for (const auto more : {activation_operators, classifier_operators, constant_operators, layout_operators,
                          matrix_operators, reduction_operators, window_operators}) {
    operators.merge(more());
  }
  return operators;
}

/// `batch` is the stated size of the axis that counts samples, or 0 if that is left open.
bool is_batched(const FileInput& input, std::size_t batch) { return !input.dims.empty() && input.dims[0] == batch; }

Dims sample_dims(const FileInput& input, std::size_t batch) {
  Dims dims = input.dims;
  if (is_batched(input, batch)) dims[0] = 1;
  if (element_count(dims) == 0) {
    throw InputError(
        fmt::format("input {} has no fixed size; only the batch axis may be left open", quote(input.name)));
  }
  return dims;
}

std::size_t input_count(const File& file, std::size_t batch) {
  std::size_t count = 0;
  for (const FileInput& input : file.inputs) count += element_count(sample_dims(input, batch));
  return element_count(std::span(&count, 1));
}

class Walk {
 public:
  Walk(const File& file, std::size_t batch)
      : file_(file), batch_(batch), builder_(input_count(file, batch), file.number_count) {
    Id first = 0;
    for (const FileInput& input : file.inputs) {
      const Dims dims = sample_dims(input, batch);
      Value value({dims, units_of(0, element_count(dims))}, input.type);
      for (Term& term : value.terms) term.unit = first++;
      value.is_batched = is_batched(input, batch);
      define(input.name, std::move(value));
    }
    needed_.insert(file.outputs.begin(), file.outputs.end());
    for (auto node = file.nodes.rbegin(); node != file.nodes.rend(); ++node) {
      if (is_needed(*node)) needed_.insert(node->inputs.begin(), node->inputs.end());
      needed_.erase("");
    }
  }

  Model run() {
    for (std::size_t number = 0; number < file_.nodes.size(); ++number) {
      const FileNode& node = file_.nodes[number];
      const std::string name = node.name.empty() ? "" : " " + quote(node.name);
      const std::string place = fmt::format("node {}{}, operator {}", number + 1, name, quote(node.operation));
      if (is_needed(node)) naming(place, [&] { apply(node); });
    }
    return model();
  }

 private:
  [[nodiscard]] bool is_needed(const FileNode& node) const {
    return std::ranges::any_of(node.outputs, [&](const std::string& name) { return needed_.contains(name); });
  }

  void define(std::string_view name, Value value) {
    builder_.charge(value.size());
    if (file_.constants.contains(name) || !values_.emplace(name, std::move(value)).second) {
      throw InputError(fmt::format("the name {} is given to two tensors", quote(name)));
    }
  }

  const Value& find(std::string_view name) {
    auto found = values_.find(name);
    if (found == values_.end()) {
      const auto stored = file_.constants.find(name);
      if (stored == file_.constants.end()) throw InputError(fmt::format("no earlier node computes {}", quote(name)));
      found = values_.emplace(name, Value(builder_, stored->second)).first;
    }
    builder_.charge(found->second.size());
    return found->second;
  }

  void apply(const FileNode& node) {
    static const Operators operators = all_operators();
    const auto found = operators.find(node.operation);
    if (found == operators.end()) throw InputError("this operator is not supported");
    if (file_.opset < 1 && !node.operation.starts_with("ai.onnx.ml.")) throw InputError("it has no operator set");
    std::vector<const Value*> inputs;
    inputs.reserve(node.inputs.size());
    for (const std::string& name : node.inputs) inputs.push_back(name.empty() ? nullptr : &find(name));

    Call call(builder_, node, std::move(inputs), file_.opset, batch_);
    Value first = found->second(call);
    call.check_all_read();
    std::vector<Value>& results = call.more_results;
    results.insert(results.begin(), std::move(first));
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      if (!needed_.contains(node.outputs[i])) continue;
      if (i >= results.size()) throw InputError(fmt::format("its output {} is not supported", i + 1));
      if (results[i].dims.empty() || results[i].dims[0] != 1) call.move_batch_axis();
      results[i].is_batched = call.is_batched();
      define(node.outputs[i], std::move(results[i]));
    }
  }

  /// The numeric outputs, one after the other. A class stands for its scores, which must be all that is left out.
  Model model() {
    std::vector<const Value*> outputs;
    std::vector<std::pair<std::string_view, const Value*>> labels;
    for (const std::string& name : file_.outputs) {
      const Value& value = find(name);
      if (!value.defect.empty() || value.meaning == Meaning::condition ||
          std::ranges::any_of(value.terms, Builder::is_infinite)) {
        throw InputError(fmt::format("output {} is no tensor of finite numbers", quote(name)));
      }
      if (batch_ > 0 && !value.is_batched) throw InputError(fmt::format("output {} has no batch axis", quote(name)));
      if (value.meaning == Meaning::label) {
        labels.emplace_back(name, &value);
      } else {
        outputs.push_back(&value);
      }
    }
    if (outputs.empty() && !labels.empty()) outputs.push_back(labels[0].second);
    for (const auto& label : labels) {
      const Value& picked = *label.second;
      if (std::ranges::none_of(outputs, [&](const Value* scores) {
            builder_.charge(picked.size());
            return scores->terms == picked.terms || (picked.classifier && scores->classifier == picked.classifier);
          })) {
        throw InputError(fmt::format(
            "output {} is a class whose scores are no output; export the scores in its place, without ArgMax",
            quote(label.first)));
      }
    }
    const bool is_alone = outputs.size() == 1;
    Tensor all;
    for (const Value* output : outputs) {
      const Terms terms = is_alone ? output->terms : without_head(builder_, *output).terms;
      all.terms.insert(all.terms.end(), terms.begin(), terms.end());
    }
    if (all.is_constant()) throw InputError("no output of the graph depends on its input");
    return {.network = finish_graph(builder_, std::move(all.terms)),
            .softmax = is_alone && outputs[0]->head != Head::none,
            .arg_max = is_alone && !labels.empty()};
  }

  const File& file_;
  std::size_t batch_;
  Builder builder_;
  std::unordered_set<std::string_view> needed_;
  std::unordered_map<std::string_view, Value> values_;
};

[[gnu::noinline]] Model read(std::string_view bytes, const std::filesystem::path& folder) {
  const File file = parse_file(bytes, folder);
  if (file.inputs.empty()) throw InputError("the graph has no input");
  // Inputs of shape [m, ...] are a batch of m if every operator treats the m rows apart and alike. If not, they are one
  // sample.
  const std::size_t rows = file.inputs[0].dims.empty() ? 0 : file.inputs[0].dims[0];
  const auto has_rows = [&](const FileInput& input) { return input.dims.size() > 1 && input.dims[0] == rows; };
  if (rows < 2 || !std::ranges::all_of(file.inputs, has_rows)) return Walk(file, 0).run();
  try {
    return Walk(file, rows).run();
  } catch (const InputError&) {
    return Walk(file, 0).run();
  }
}

}  // namespace
}  // namespace onnx_import

Model parse_onnx(std::string_view bytes, const std::filesystem::path& folder) {
  const StandardFloatEnvironment environment;
  return onnx_import::read(bytes, folder);
}

}  // namespace squasher
