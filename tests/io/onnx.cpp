// Real exports against an independent evaluation, and small graphs against known folded weights.

#include <cmath>
#include <random>

#include "io/onnx_text.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"
#include "support/reference.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace squasher;

const std::filesystem::path fixtures = "tests/data/onnx";

void check_models(const std::filesystem::path& folder, const nlohmann::json& models, std::size_t at_least,
                  double tolerance) {
  REQUIRE(models.size() >= at_least);
  for (const auto& entry : models.items()) {
    CAPTURE(entry.key());
    const Model model = read_model(folder / entry.key());
    const auto expected = entry.value().at("outputs").get<std::vector<double>>();
    const Samples<double> samples{entry.value().at("inputs").get<std::vector<double>>()};
    const std::vector<Interval> outputs = enclose(model, samples, {Accuracy::digits(20)}).outputs;
    REQUIRE(outputs.size() == expected.size());
    const std::size_t width = model.outputs();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      Interval total;
      for (const Interval& logit : std::span(outputs).subspan(i - i % width, width)) total += exp(logit);
      const Interval output = model.softmax ? exp(outputs[i]) / total : outputs[i];
      const double slack = tolerance * (1 + std::abs(expected[i]));
      CAPTURE(output, expected[i]);
      CHECK(Interval(expected[i] - slack, expected[i] + slack).contains(output));
    }
  }
}

std::vector<Exact> weights_of(const std::string& bytes, const std::filesystem::path& folder = {}) {
  return std::get<std::vector<Exact>>(graph_of(parse_onnx(bytes, folder)).weights());
}

/// The outputs to six digits, with blanks between.
std::string outputs_of(const Model& model, const std::vector<double>& inputs) {
  std::string text;
  for (const Interval& output : enclose(model, Samples<double>{inputs}, {Accuracy::digits(12)}).outputs) {
    text += (text.empty() ? "" : " ") + to_short_string(output);
  }
  return text;
}

const std::string matrix = tensor("W", "2, 2", "1, 2, 3, 4");
const std::string vector = tensor("v", "2", "3, 5");

}  // namespace

TEST_CASE("exports of PyTorch and scikit-learn match an independent evaluation") {
  // The reference is computed in doubles. One weight rounded to a float would be off by 1e-8.
  check_models(fixtures, reference_file("onnx/expected.json").at("fixtures"), 11, 1e-12);
}

TEST_CASE("everyday exports match onnxruntime, which computes in floats") {
  check_models(fixtures, reference_file("onnx/onnxruntime.json").at("models"), 36, 1e-5);
}

TEST_CASE("the public controllers match an independent evaluation") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  check_models(external_folder() / "models", reference_file("onnx/expected.json").at("external"), 12, 1e-12);
}

TEST_CASE("scalers and batch normalisation add no layer, and a softmax is left off") {
  const Model classifier = read_model(fixtures / "sklearn_classifier.onnx");
  CHECK(classifier.softmax);
  CHECK(outline(classifier) == "affine sigmoid affine");

  const Model normalised = read_model(fixtures / "torch_batch_norm.onnx");
  CHECK(outline(normalised) == "affine sigmoid affine");
  CHECK(normalised.inputs() == 3);
  for (const Interval& weight : graph_of(normalised).weights_as<Interval>(Bits{512})) CHECK(has_digits(weight, 140));
}

TEST_CASE("exports become lean graphs") {
  const auto [name, nodes] = GENERATE(table<std::string, std::string>({
      {"exports/gelu_pt113", "affine erf_gate affine"},
      {"exports/silu_pt210", "affine silu affine"},
      {"exports/softplus_pt210", "affine softplus_to_threshold affine"},
      {"exports/hardsigmoid_pt113", "affine clip affine"},
      {"exports/slice_pt210", "affine relu affine tanh"},
      {"exports/residual_pt113", "affine relu affine sum"},
      {"exports/sb3_sac_docs_legacy_pt210", "affine relu affine relu affine tanh"},
      {"har_cnn", "affine relu maximum affine relu affine affine"},
  }));
  CHECK(outline(read_model(fixtures / (name + ".onnx"))) == nodes);
}

TEST_CASE("a spelled-out activation becomes one node, which is the same function as the spelling") {
  const std::string numbers = tensor("1", "", "1") + tensor("3", "", "3") + tensor("6", "", "6") +
                              tensor("0", "", "0") + tensor("h", "", "0.5") + tensor("k", "", "0.75") +
                              tensor("c", "", "0.046875");
  const double x = -1.25;
  const auto [graph, name, value] = GENERATE_COPY(table<std::string, std::string, double>({
      {node("Mul", "xk", 'a') + node("Sigmoid", "a", 'b') + node("Mul", "bx", 'y'), "affine silu affine",
       x / (1 + std::exp(-0.75 * x))},
      {node("Neg", "x", 'a') + node("Exp", "a", 'b') + node("Add", "b1", 'd') + node("Div", "xd", 'y'), "silu",
       x / (1 + std::exp(-x))},
      {node("Add", "x3", 'a') + node("Clip", "a06", 'b') + node("Mul", "xb", 'd') + node("Div", "d6", 'y'),
       "hard_swish", x * (x + 3) / 6},
      {node("HardSigmoid", "x", 'a', attribute("alpha", "f: 0.25")) + node("Mul", "xa", 'y'),
       "affine hard_swish affine", x * (x / 4 + 0.5)},
      {node("HardSigmoid", "x", 'a', attribute("beta", "f: 0.75") + attribute("alpha", "f: 0.25")) +
           node("Mul", "xa", 'y'),
       "affine clip product", x * (x / 4 + 0.75)},
      {node("Abs", "x", 'a') + node("Add", "a1", 'b') + node("Div", "xb", 'y'), "softsign", x / (1 - x)},
      {node("Max", "x0", 'a') + node("Min", "6a", 'y'), "clip", 0},
      {node("Pow", "x3", 'a') + node("Mul", "ac", 'b') + node("Add", "xb", 'd') + node("Mul", "kd", 'e') +
           node("Tanh", "e", 'f') + node("Add", "1f", 'g') + node("Mul", "xg", 'i') + node("Mul", "hi", 'y'),
       "tanh_gate", x * (1 + std::tanh(0.75 * (x + 0.046875 * x * x * x))) / 2},
  }));
  const Model model = parse_onnx(model_bytes({1, 1}, numbers + graph));
  CHECK(outline(model) == name);
  CHECK(enclose(model, Samples<double>{{x}}).outputs[0].approx_double() == Approx(value).epsilon(1e-13));
}

TEST_CASE("the threshold of PyTorch's softplus is kept") {
  const Model model = parse_onnx(model_bytes(
      {1}, tensor("t", "", "2") + node("Softplus", "x", 'a') + node("Greater", "xt", 'b') + node("Where", "bxa", 'y')));
  CHECK(outputs_of(model, {2, 2.5}) == "2.12693 2.5");
}

TEST_CASE("channels last, a Pad and a batch normalisation leave just the convolutions") {
  const std::string kernel = tensor("K", "2, 2, 2", "1, 2, 3, 4, 5, 6, 7, 8") + integers("p", "6", "0, 1, 0, 0, 0, 0");
  const std::string swap = attribute("perm", "ints: [0, 2, 1]");
  const std::string last_to_first = node("Pad", "cp", 'd') + node("Transpose", "d", 'e', swap);
  const Model model = parse_onnx(model_bytes({0, 2, 3}, vector + kernel + node("Conv", "xKv", 'a') +
                                                            node("BatchNormalization", "avvvv", 'n') +
                                                            node("Transpose", "n", 'b', swap) + node("Relu", "b", 'c') +
                                                            last_to_first + node("Conv", "eK", 'y')));
  CHECK(outline(model) == "affine relu affine");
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

TEST_CASE("a convolution whose kernel covers its input is a dense layer") {
  const std::string kernel = tensor("K", "2, 1, 1, 2", "1, 2, 3, 4") + vector;
  const std::string bytes = model_bytes({1, 1, 1, 2}, kernel + node("Conv", "xKv", 'y'));
  CHECK(weights_of(bytes) == exact_list({"3", "1", "2", "5", "3", "4"}));
  CHECK(perceptron_of(graph_of(parse_onnx(bytes))));
}

TEST_CASE("a shift before a padded convolution does not reach the padding") {
  const std::string graph = tensor("K", "1, 1, 2", "1, 10") + tensor("s", "", "1") + node("Add", "xs", 'a') +
                            node("Conv", "aK", 'y', attribute("pads", "ints: [1, 0]"));
  CHECK(outputs_of(parse_onnx(model_bytes({1, 1, 2}, graph)), {2, 4}) == "30 53");
}

TEST_CASE("weights that are stored as integers are scaled exactly") {
  const std::string graph =
      "initializer { name: 'q' data_type: 3 dims: [2, 2] int32_data: [-128, 2, 3, 127] }"
      "initializer { name: 'z' data_type: 3 dims: [2] int32_data: [1, -1] }" +
      vector + node("DequantizeLinear", "qvz", 'W') + node("MatMul", "xW", 'y');
  CHECK(weights_of(model_bytes({1, 2}, graph)) == exact_list({"0", "-387", "6", "0", "15", "640"}));
  CHECK_REFUSED(read_model(fixtures / "exports/qdq_int8.onnx"), "rounded activations");
}

TEST_CASE("scikit-learn's linear models are read with their transforms") {
  const std::string rows = "domain: 'ai.onnx.ml'" + attribute("coefficients", "floats: [1, 2, 3, 4]") +
                           attribute("intercepts", "floats: [-1, -6]");
  const Model regressor =
      parse_onnx(model_bytes({0, 2}, node("LinearRegressor", "x", 'y', rows + attribute("targets", "i: 2"))));
  CHECK(outputs_of(regressor, {1, 1}) == "2 1");

  const Model classifier = parse_onnx(
      model_bytes({0, 2}, node("LinearClassifier", "x", 'l',
                               "output: 'p' " + rows + attribute("classlabels_ints", "ints: [0, 1]") +
                                   attribute("post_transform", "s: 'LOGISTIC'")) +
                              node("Normalizer", "p", 'y', "domain: 'ai.onnx.ml'" + attribute("norm", "s: 'L1'")) +
                              "output { name: 'l' }"));
  CHECK(classifier.softmax);
  CHECK(outputs_of(classifier, {1, 1}) == "-0.126928 -0.313262");  // log sigma(2) and log sigma(1).
}

TEST_CASE("a softmax that is not the model's only end is computed") {
  const Model model = parse_onnx(model_bytes({1, 2}, matrix + node("Softmax", "x", 'a') + node("MatMul", "aW", 'y')));
  CHECK_FALSE(model.softmax);
  CHECK(outputs_of(model, {0, 1}) == "2.46212 3.46212");
}

TEST_CASE("a first axis is a batch only if its rows are treated apart and alike") {
  const auto inputs = [](const std::string& graph) {
    return parse_onnx(model_bytes({2, 2}, matrix + vector + graph)).inputs();
  };
  CHECK(inputs(node("MatMul", "xW", 'y')) == 2);
  CHECK(inputs(integers("s", "3", "2, 1, -1") + node("Reshape", "xs", 'y')) == 2);
  CHECK(inputs(node("MatMul", "Wx", 'y')) == 4);
  CHECK(inputs(node("Add", "xW", 'y')) == 4);
  CHECK(inputs(node("Transpose", "x", 'y')) == 4);
  CHECK(inputs(node("Softmax", "x", 'y', attribute("axis", "i: 0"))) == 4);
  CHECK(inputs(node("ReduceMean", "x", 'y')) == 4);
  CHECK(inputs(integers("s", "1", "-1") + integers("e", "1", "-9") + integers("a", "1", "0") +
               node("Slice", "xseas", 'y')) == 4);

  const std::string times_size = integers("i", "", "0") + node("Shape", "x", 's') + node("Gather", "si", 'n') +
                                 node("Cast", "n", 'f', attribute("to", "i: 1")) + node("Mul", "xf", 'y');
  CHECK(outputs_of(parse_onnx(model_bytes({3, 1}, times_size)), {1}) == "3");
  CHECK_REFUSED(parse_onnx(model_bytes({0, 2}, node("ReduceMean", "x", 'y'))), "counts the samples");
}

TEST_CASE("models that used to give another function give their own, or are refused") {
  const auto read = [](const std::string& name) { return read_model(fixtures / "faults" / (name + ".onnx")); };
  CHECK(outputs_of(read("rows_first_last"), {1, 0, 2, 0, 7, 0}) == "6");
  CHECK(outputs_of(read("ext_gzip_magic"), {1, 1}) == "3.00425");
  CHECK(outputs_of(read("ext_plain"), {1, 1}) == "103");
  CHECK(outputs_of(read("cast_const16"), {-0.625, -0.75, 0.375}) == "0.859375 0.65625 0.375");
  CHECK(outputs_of(read("scalar_input"), {-1.75}) == "-1.53125 -3.28125");
  CHECK(outputs_of(read("bn_emptyouts"), {-0.125, -0.125}) == "-0.558076 -0.50898");
  for (const char* name : {"argmax_then_net", "argmax_force", "torch_force"}) CHECK_REFUSED(read(name), "is a class");
  for (const char* name : {"actor_critic", "torch_ppo", "two_argmax"})
    CHECK_REFUSED(read(name), "scores are no output");
  CHECK_REFUSED(read("softmax_argmax_axis0"), "counts the samples");
  CHECK_REFUSED(read("int_div"), "holds integers");
  CHECK_REFUSED(read("dropout6_train"), "training mode");
  CHECK_REFUSED(read("ext_offset"), "no count of bytes");

  const ScratchFolder folder;
  std::filesystem::create_symlink(std::filesystem::absolute(fixtures / "faults/ext_plain.onnx.data"),
                                  folder.path("ext_plain.onnx.data"));
  CHECK_REFUSED(parse_onnx(read_file(fixtures / "faults/ext_plain.onnx"), folder.path()), "no link out of its folder");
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

TEST_CASE("what is not supported is refused with its node") {
  const auto parse = [](const std::string& graph) { return parse_onnx(model_bytes({1, 2}, matrix + vector + graph)); };
  CHECK_REFUSED(parse(node("Relu", "x", 'a') + node("LSTM", "aWW", 'y', "name: 'cell'")),
                "node 2 'cell', operator 'LSTM'");
  CHECK_REFUSED(parse(node("Relu", "x", 'y', attribute("max", "f: 6"))), "attribute 'max' is not supported");
  CHECK_REFUSED(parse(node("Relu", "xv", 'y')), "input 2 is not supported");
  CHECK_REFUSED(parse(node("Dropout", "x", 'a', "output: 'y'")), "output 2 is not supported");
  CHECK_REFUSED(parse(node("Relu", "x", 'y') + node("Tanh", "x", 'y')), "two tensors");
  CHECK_REFUSED(parse(node("Greater", "xv", 'a') + node("Where", "axv", 'y')), "threshold of a softplus");
  CHECK_REFUSED(parse(node("Div", "vx", 'y')), "division by a constant");
  CHECK_REFUSED(parse(tensor("z", "", "0") + node("Div", "xz", 'y')), "divides by 0");
  CHECK_REFUSED(parse(tensor("n", "", "nan") + node("Add", "xn", 'y')), "'n' holds NaN");
  CHECK_REFUSED(parse(tensor("s", "2, 2", "1") + node("MatMul", "xs", 'y')), "the shape [2, 2] but 1 number");
  CHECK_REFUSED(parse(node("Relu", "y", 'y')), "no earlier node computes 'y'");
}

TEST_CASE("a small file cannot ask for much memory") {
  const std::string relu = node("Relu", "x", 'y');
  CHECK_REFUSED(parse_onnx(model_bytes({1, (1 << 24) + 1}, relu)), "more than 16777216 numbers");
  CHECK_REFUSED(
      parse_onnx(model_bytes({1, 1, 1 << 14}, node("MaxPool", "x", 'y', attribute("kernel_shape", "ints: 8192")))),
      "more than 67108864");
  const std::string many_copies =
      integers("s", "1", "1048576") + node("Expand", "xs", 'a') + node("Concat", std::string(100, 'a'), 'y');
  CHECK_REFUSED(parse_onnx(model_bytes({1}, many_copies)), "far more numbers than the file holds");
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
