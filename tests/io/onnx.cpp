// Real exports against an independent evaluation, and small graphs against known folded weights.

#include <google/protobuf/text_format.h>
#include <onnx/onnx_pb.h>

#include <cmath>
#include <random>

#include "squasher/evaluate/enclose.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"
#include "support/reference.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace squasher;

const std::filesystem::path fixtures = "tests/data/onnx";

void check_models(const std::filesystem::path& folder, const std::string& group, std::size_t at_least) {
  const nlohmann::json models = reference_file("onnx/expected.json").at(group);
  REQUIRE(models.size() >= at_least);
  for (const auto& entry : models.items()) {
    CAPTURE(entry.key());
    const Model model = read_model(folder / entry.key());
    const auto expected = entry.value().at("outputs").get<std::vector<double>>();
    const Samples<double> samples{entry.value().at("inputs").get<std::vector<double>>()};
    const std::vector<Interval> outputs = enclose(model, samples, {Accuracy::digits(20)}).outputs;
    REQUIRE(outputs.size() == expected.size());
    const std::size_t width = model.shape().outputs();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      Interval total;
      for (const Interval& logit : std::span(outputs).subspan(i - i % width, width)) total += exp(logit);
      const Interval output = model.softmax ? exp(outputs[i]) / total : outputs[i];
      // The reference is computed in doubles. One weight rounded to a float would be off by 1e-8.
      const double slack = 1e-12 * (1 + std::abs(expected[i]));
      CAPTURE(output, expected[i]);
      CHECK(Interval(expected[i] - slack, expected[i] + slack).contains(output));
    }
  }
}

std::string tensor(const std::string& name, const std::string& dims, const std::string& values) {
  return "initializer { name: '" + name + "' data_type: 1 dims: [" + dims + "] float_data: [" + values + "] }";
}

/// `inputs` are single letters.
std::string node(const std::string& operation, const std::string& inputs, char output, const std::string& more = "") {
  std::string text = "node { op_type: '" + operation + "' output: '" + output + "' " + more;
  for (const char input : inputs) text += std::string(" input: '") + input + "'";
  return text + " }";
}

/// A model from x to y, given in the text format of protocol buffers.
std::string model_bytes(std::initializer_list<std::int64_t> input_dims, const std::string& graph, int opset = 13) {
  std::string text = "ir_version: 8 opset_import { version: " + std::to_string(opset) + " } graph { " + graph +
                     " output { name: 'y' } input { name: 'x' type { tensor_type { elem_type: 1 shape {";
  for (const std::int64_t size : input_dims) text += " dim { dim_value: " + std::to_string(size) + " }";
  onnx::ModelProto model;
  REQUIRE(google::protobuf::TextFormat::ParseFromString(text + " } } } } }", &model));
  return model.SerializeAsString();
}

std::vector<Exact> weights_of(const std::string& bytes, const std::filesystem::path& folder = {}) {
  return std::get<Network<Exact>>(parse_onnx(bytes, folder).network).weights;
}

const std::string matrix = tensor("W", "2, 2", "1, 2, 3, 4");
const std::string vector = tensor("v", "2", "3, 5");

}  // namespace

TEST_CASE("exports of PyTorch and scikit-learn match an independent evaluation") {
  check_models(fixtures, "fixtures", 11);
}

TEST_CASE("the public controllers match an independent evaluation") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  check_models(external_folder() / "models", "external", 12);
}

TEST_CASE("scalers and batch normalisation add no layer, and a softmax is left off") {
  const Model classifier = read_model(fixtures / "sklearn_classifier.onnx");
  CHECK(classifier.softmax);
  CHECK(classifier.shape() == Shape::multilayer({{4, 3, Activation::sigmoid}, {3, 3, Activation::identity}}));

  const Model normalised = read_model(fixtures / "torch_batch_norm.onnx");
  CHECK(normalised.shape() == Shape::multilayer({{3, 4, Activation::sigmoid}, {4, 3, Activation::identity}}));
  for (const Interval& weight : std::get<Network<Interval>>(normalised.network).weights) CHECK(has_digits(weight, 140));
}

TEST_CASE("affine steps are folded exactly") {
  // W^T (x - v) / v, then that times W^T again.
  const std::string scaled = matrix + vector + node("Sub", "xv", 'a') + node("Div", "av", 'b');
  CHECK(weights_of(model_bytes({1, 2}, scaled + node("MatMul", "bW", 'y'))) ==
        exact_list({"-4", "1/3", "3/5", "-6", "2/3", "4/5"}));
  CHECK(weights_of(model_bytes({1, 2}, scaled + node("MatMul", "bW", 'c') + node("MatMul", "cW", 'y'))) ==
        exact_list({"-22", "7/3", "3", "-32", "10/3", "22/5"}));
}

TEST_CASE("Gemm honours alpha, beta and both transpositions") {
  const std::string factors = "attribute { name: 'alpha' f: 2 } attribute { name: 'beta' f: -0.5 }";
  const auto gemm = [&](const std::string& inputs, const std::string& flag) {
    return matrix + vector + tensor("c", "2, 1", "3, 5") +
           node("Gemm", inputs, 'y', factors + "attribute { name: '" + flag + "' i: 1 }");
  };
  const std::vector<Exact> by_rows = exact_list({"-1.5", "2", "4", "-2.5", "6", "8"});
  const std::vector<Exact> by_columns = exact_list({"-1.5", "2", "6", "-2.5", "4", "8"});
  CHECK(weights_of(model_bytes({1, 2}, gemm("xWv", "transB"))) == by_rows);
  CHECK(weights_of(model_bytes({2, 1}, gemm("xWv", "transA"))) == by_columns);
  CHECK(weights_of(model_bytes({1, 2}, gemm("Wxc", "transB"))) == by_rows);
  CHECK(weights_of(model_bytes({2, 1}, gemm("Wxc", "transA"))) == by_columns);
}

TEST_CASE("a convolution is a dense layer only if its kernel covers the input") {
  const std::string kernel = tensor("K", "2, 1, 1, 2", "1, 2, 3, 4") + vector;
  CHECK(weights_of(model_bytes({1, 1, 1, 2}, kernel + node("Conv", "xKv", 'y'))) ==
        exact_list({"3", "1", "2", "5", "3", "4"}));
  CHECK_REFUSED(parse_onnx(model_bytes({1, 1, 1, 3}, kernel + node("Conv", "xK", 'y'))), "covers the input");
  const std::string padded = node("Conv", "xK", 'y', "attribute { name: 'pads' ints: [0, 1, 0, 1] }");
  CHECK_REFUSED(parse_onnx(model_bytes({1, 1, 1, 2}, kernel + padded)), "without padding");
}

TEST_CASE("half floats, casts and weights in a file of their own keep their binary values") {
  const std::string product = node("Mul", "xw", 'y');
  CHECK(weights_of(model_bytes({1}, "initializer { name: 'w' data_type: 10 int32_data: 0xB555 }" + product))[1] ==
        Exact(-0x1.554p-2));
  const std::string cast = "initializer { name: 'd' data_type: 11 double_data: 0.1 }" +
                           node("Cast", "d", 'w', "attribute { name: 'to' i: 1 }");
  CHECK(weights_of(model_bytes({1}, cast + product))[1] == Exact(double{0.1F}));

  const ScratchFolder folder;
  folder.write("w.data", std::string("skip\0\0\x20\x40", 8));
  const auto external = [&](const std::string& location) {
    return model_bytes({1},
                       "initializer { name: 'w' data_type: 1 data_location: EXTERNAL external_data { key: "
                       "'location' value: '" +
                           location + "' } external_data { key: 'offset' value: '4' } }" + product);
  };
  CHECK(weights_of(external("w.data"), folder.path())[1] == Exact(2.5));
  CHECK_REFUSED(weights_of(external("../w.data"), folder.path("sub")), "must lie beside the model");
}

TEST_CASE("what is not a multilayer perceptron is refused with its node") {
  CHECK_REFUSED(read_model(fixtures / "torch_leaky_relu.onnx"), "node 2 '/1/LeakyRelu', operator 'LeakyRelu'");
  const auto parse = [](const std::string& graph) { return parse_onnx(model_bytes({1, 2}, matrix + vector + graph)); };
  CHECK_REFUSED(parse(node("Relu", "x", 'a') + node("Add", "ax", 'y')), "skip connections");
  CHECK_REFUSED(parse(node("Softmax", "x", 'a') + node("MatMul", "aW", 'y')), "follows a softmax");
  CHECK_REFUSED(parse(node("Softmax", "x", 'y', "attribute { name: 'axis' i: 0 }")), "over all");
  CHECK_REFUSED(parse(node("Div", "vx", 'y')), "division by a constant");
  CHECK_REFUSED(parse(tensor("z", "", "0") + node("Div", "xz", 'y')), "divides by 0");
  CHECK_REFUSED(parse(tensor("n", "", "nan") + node("Add", "xn", 'y')), "'n' holds NaN");
  CHECK_REFUSED(parse(tensor("s", "2, 2", "1") + node("MatMul", "xs", 'y')), "the shape [2, 2] but 1 number");
  CHECK_REFUSED(parse(node("Relu", "y", 'y')), "no earlier node computes 'y'");
}

TEST_CASE("a small file cannot ask for much memory") {
  const std::string relu = node("Relu", "x", 'y');
  CHECK_REFUSED(parse_onnx(model_bytes({1, (1 << 24) + 1}, relu)), "more than 16777216 numbers");
  CHECK_REFUSED(parse_onnx(model_bytes({1, 100'000}, relu)), "far more numbers than the file holds");
  CHECK_REFUSED(parse_onnx(model_bytes({1, 2}, tensor("W", "4294967296, 4294967296", "1") + relu)), "more than");

  onnx::ModelProto model;
  REQUIRE(model.ParseFromString(model_bytes({1, 2}, relu)));
  for (int i = 0; i < 100'000; ++i) model.mutable_graph()->add_node();
  CHECK_REFUSED(parse_onnx(model.SerializeAsString()), "more than 100000 nodes");
  std::string empty_entries = model_bytes({1, 2}, relu);
  for (int i = 0; i < 4'000'000; ++i) empty_entries += std::string_view("\x42\0", 2);
  CHECK_REFUSED(parse_onnx(empty_entries), "too many parts");
}

TEST_CASE("a file that is cut off anywhere is refused, and a damaged one is read or refused") {
  const std::string bytes = read_file(fixtures / "torch_scaled.onnx");
  for (std::size_t size = 0; size < bytes.size(); ++size) CHECK_REFUSED(parse_onnx(bytes.substr(0, size)), "cut off");

  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = bytes;
    damaged[random() % bytes.size()] ^= static_cast<char>(1 << random() % 7);
    accepted += refusal([&] { return parse_onnx(damaged); }) == "(accepted)" ? 1 : 0;
  }
  CHECK((accepted > 0 && accepted < 2000));
}
