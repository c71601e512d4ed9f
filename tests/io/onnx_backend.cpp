// The ONNX project's own test cases, from Debian's libonnx-testdata: each is refused, or gives its stored outputs.

#include <onnx/onnx_pb.h>

#include <cmath>
#include <cstring>

#include "squasher/evaluate/points.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"
#include "support/refusal.hpp"

namespace {

using namespace squasher;
using onnx::TensorProto;

const std::filesystem::path test_data = "/usr/share/libonnx-testdata/data";

template <std::copyable Element>
std::vector<double> raw_elements(const std::string& bytes) {
  std::vector<Element> elements(bytes.size() / sizeof(Element));
  if (!elements.empty()) std::memcpy(elements.data(), bytes.data(), bytes.size());
  return {elements.begin(), elements.end()};
}

/// Empty for a type that these tests do not read.
std::optional<std::vector<double>> numbers_of(const TensorProto& tensor) {
  // clang-format off
  switch (tensor.data_type()) {
    case TensorProto::FLOAT: return raw_elements<float>(tensor.raw_data());
    case TensorProto::DOUBLE: return raw_elements<double>(tensor.raw_data());
    case TensorProto::INT64: return raw_elements<std::int64_t>(tensor.raw_data());
    case TensorProto::INT32: return raw_elements<std::int32_t>(tensor.raw_data());
    case TensorProto::UINT8: return raw_elements<std::uint8_t>(tensor.raw_data());
    default: return std::nullopt;
  }
  // clang-format on
}

std::vector<TensorProto> tensors_in(const std::filesystem::path& folder, const std::string& kind) {
  std::vector<TensorProto> tensors;
  for (;;) {
    const auto path = folder / "test_data_set_0" / (kind + "_" + std::to_string(tensors.size()) + ".pb");
    if (!std::filesystem::exists(path)) return tensors;
    tensors.emplace_back().ParseFromString(read_file(path));
  }
}

/// One sample's share of each tensor, one after the other.
std::vector<double> share_of(const std::vector<std::vector<double>>& tensors, std::size_t sample, std::size_t samples) {
  std::vector<double> share;
  for (const std::vector<double>& tensor : tensors) {
    const auto part = std::span(tensor).subspan(tensor.size() / samples * sample, tensor.size() / samples);
    share.insert(share.end(), part.begin(), part.end());
  }
  return share;
}

/// What the file does after the model's end. A softmax's values are positive, and their logarithms are not.
void finish(const Model& model, std::vector<double>& values, const std::vector<double>& expected) {
  const auto top = std::ranges::max_element(values);
  if (model.arg_max) {
    values = {values.at(static_cast<std::size_t>(expected.at(0))) == *top ? expected[0] : -1};
  } else if (model.softmax) {
    double sum = 0;
    for (const double value : values) sum += std::exp(value - *top);
    const double log_sum = *top + std::log(sum);
    const bool is_logarithm = std::ranges::min(expected) < 0;
    for (double& value : values) value = is_logarithm ? value - log_sum : std::exp(value - log_sum);
  }
}

/// Whether the case was read. Only its first `variables` inputs stay inputs; the others become constants.
bool check_case(const std::filesystem::path& folder, std::size_t variables) {
  onnx::ModelProto file;
  REQUIRE(file.ParseFromString(read_file(folder / "model.onnx")));
  std::vector<TensorProto> given = tensors_in(folder, "input");
  for (std::size_t i = variables; i < given.size(); ++i) {
    given[i].set_name(file.graph().input(static_cast<int>(i)).name());
    *file.mutable_graph()->add_initializer() = given[i];
  }
  given.resize(std::min(variables, given.size()));
  std::optional<Model> model;
  if (refusal([&] { return model = parse_onnx(file.SerializeAsString()); }) != "(accepted)") return false;

  std::vector<std::vector<double>> inputs;
  std::vector<std::vector<double>> outputs;
  for (const auto& [tensors, lists] : {std::pair(given, &inputs), std::pair(tensors_in(folder, "output"), &outputs)}) {
    for (const TensorProto& tensor : tensors) {
      const auto numbers = numbers_of(tensor);
      if (!numbers) return false;
      lists->push_back(*numbers);
    }
  }
  const Graph graph = graph_of(*model);
  const std::size_t samples = share_of(inputs, 0, 1).size() / graph.inputs();
  CAPTURE(folder, variables, samples);
  REQUIRE(samples * graph.inputs() == share_of(inputs, 0, 1).size());
  double worst = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    std::vector<double> values = graph_outputs(graph, graph.weights_as<double>(), share_of(inputs, sample, samples));
    const std::vector<double> expected = share_of(outputs, sample, samples);
    finish(*model, values, expected);
    REQUIRE(values.size() == expected.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double error =
          values[i] == expected[i] ? 0 : std::abs(values[i] - expected[i]) / (1 + std::abs(expected[i]));
      if (!(error <= worst) && !std::isnan(worst)) worst = error;
    }
  }
  CHECK(worst < 1e-5);
  return true;
}

std::size_t cases_read(const std::string& group, std::size_t variables) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test_data / group)) {
    count += check_case(entry.path(), variables) ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("the ONNX project's PyTorch layers are read, all but the two embeddings, and none wrongly") {
  if (!std::filesystem::exists(test_data)) {
    WARN("SKIPPED: " << test_data << " is absent");
    return;
  }
  CHECK(cases_read("pytorch-converted", 9) >= 80);
}

TEST_CASE("none of the ONNX project's cases for single operators is read wrongly") {
  if (!std::filesystem::exists(test_data)) {
    WARN("SKIPPED: " << test_data << " is absent");
    return;
  }
  CHECK(cases_read("pytorch-operator", 9) >= 31);
  CHECK(cases_read("node", 1) >= 300);
  CHECK(cases_read("node", 9) >= 220);
}
