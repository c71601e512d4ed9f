// `eval` against the independent 40-digit values.

#include "cli/program.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "support/catch.hpp"
#include "support/reference.hpp"

namespace {

using namespace squasher;
using nlohmann::json;

/// Each enclosure in `printed` meets the reference at the same place, and has so many digits.
void check_tree(const json& printed, const json& reference, int digits) {
  if (reference.is_string()) {
    CAPTURE(printed.dump(), reference.dump());
    CHECK(enclosure_of(printed).overlaps(rounded_reference(reference)));
    CHECK(has_digits(enclosure_of(printed), digits));
    return;
  }
  REQUIRE(printed.size() == reference.size());
  for (const auto& entry : reference.items()) {
    check_tree(reference.is_array() ? printed.at(std::stoul(entry.key())) : printed.at(entry.key()), entry.value(),
               digits);
  }
}

std::string cells(const json& tree) {
  if (!tree.is_array()) return exact_of(tree).to_string() + ",";
  std::string text;
  for (const json& branch : tree) text += cells(branch);
  return text;
}

std::string table_of(const json& inputs, const json& labels) {
  std::string text;
  for (std::size_t i = 0; i < inputs.size(); ++i) text += cells(inputs[i]) + exact_of(labels[i]).to_string() + "\n";
  return text;
}

std::string network_of(const std::string& kind, json fields) {
  fields.update({{"format", "squasher-network"}, {"version", 1}, {"kind", kind}});
  return fields.dump();
}

/// f(x) = sigmoid(x) - 1/2.
const std::string centred = network_of("parallel", json::parse(R"({"subnets": [[[[0, 1]]]], "outer": [-0.5, 1]})"));
/// On a 2x2 image, 1.5 sigmoid(8 x_00 - 4).
const std::string corner = network_of("convolutional", json::parse(R"({"windows": [2, 2], "ridge": 0, "outer": [1.5],
    "subnets": [[{"filter": [[[[8]], [[0]]], [[[0]], [[0]]]], "bias": [-4]}]]})"));

}  // namespace

TEST_CASE("eval reproduces the parallel reference networks, tails included") {
  const ScratchFolder folder;
  const json networks = reference_file("regression.json")["networks"];
  for (const json& entry : networks) {
    const std::string network = folder.write("n.json", network_of("parallel", entry));
    const std::string data = folder.write("d.csv", table_of(entry["X"], entry["Y"]));
    for (const int digits : {6, 30}) {
      const json printed =
          run_squasher({"eval", network, data, "--gradient", "--json", "--digits", std::to_string(digits)}).json();
      CHECK(printed["outputs"].size() == entry["X"].size());
      check_tree(printed["risk"], entry["F_n"], digits);
      check_tree(printed["gradient"], entry["gradient"], digits);
    }
    std::string points;
    json outputs;
    for (const json& point : entry["evaluations"]) {
      points += cells(point["x"]) + "\n";
      outputs.push_back(point["f"]);
    }
    const json printed =
        run_squasher({"eval", network, folder.write("x.csv", points), "--json", "--bits", "200"}).json();
    check_tree(printed["outputs"], outputs, 40);
    CHECK_FALSE(printed.contains("risk"));
  }
}

TEST_CASE("eval reproduces the convolutional reference networks") {
  const ScratchFolder folder;
  const json networks = reference_file("cnn.json")["networks"];
  for (const json& entry : networks) {
    const json& input = entry["input"];
    json fields = input["weights"];
    fields.update({{"windows", input["M"]}, {"ridge", input["c4"]}});
    const json printed =
        run_squasher({"eval", folder.write("n.json", network_of("convolutional", fields)),
                      folder.write("d.csv", table_of(input["images"], input["labels"])), "--image",
                      input["d1"].dump() + "x" + input["d2"].dump(), "--gradient", "--json", "--digits", "25"})
            .json();
    check_tree(printed["outputs"], entry["expected"]["f_w"], 25);
    check_tree(printed["risk"], entry["expected"]["F_n"], 25);
    check_tree(printed["gradient"], entry["expected"]["gradient"], 25);
  }
}

TEST_CASE("eval gives the plug-in class, and names a bad window, pixel or label") {
  const ScratchFolder folder;
  const std::string network = folder.write("n.json", corner);
  const auto eval = [&](const std::string& data, const std::string& image) {
    return run_squasher({"eval", network, folder.write("d.csv", data), "--image", image, "--json"});
  };
  const json printed = eval("0,1,1,1,0\n1,0,0,0,1\n1,0,0,0,0\n", "2x2").json();
  CHECK(printed["classes"] == json{0, 1, 1});
  CHECK(printed["misclassified"] == 1);
  check_refused(eval("0,1,1,1,0\n", "1x4"), {"window", "1x4"});
  check_refused(eval("0,1,1,1,0\n0,0,255,0,1\n", "2x2"), {"d.csv", "line 2, column 3", "[0, 1]"});
  check_refused(eval("0,1,1,1,-1\n", "2x2"), {"line 1, column 5", "neither 0 nor 1"});
  check_refused(eval("0,1,1,1,0\n", "3x3"), {"5 columns", "9 pixels"});
}

TEST_CASE("eval prints certain digits, and marks a value that stays short of them") {
  const ScratchFolder folder;
  const ProgramRun run = run_squasher({"eval", folder.write("n.json", centred), folder.write("d.csv", "1,0\n1e-30,0")});
  CHECK(run.status == 0);
  for (const char* value : {"0.231059", "e-31", "risk  0.026694"}) CHECK_THAT(run.out, ContainsSubstring(value));
  CHECK_THAT(run.out, !ContainsSubstring("*"));

  // Two equal subnets cancel, which no precision shows.
  const json twins = json::parse(R"({"subnets": [[[[0, 1]]], [[[0, 1]]]], "outer": [0, 1, -1]})");
  const std::string network = folder.write("twins.json", network_of("parallel", twins));
  const std::string data = folder.write("x.csv", "1");
  CHECK_THAT(run_squasher({"eval", network, data}).out, ContainsSubstring("Fewer than 6 digits"));
  const json printed = run_squasher({"eval", network, data, "--json"}).json();
  CHECK(printed["outputs"][0]["short"] == true);
  CHECK(enclosure_of(printed["outputs"][0]).contains_zero());
}

TEST_CASE("eval takes 0.1 as a tenth, or as a double when told") {
  const ScratchFolder folder;
  const json constant = json::parse(R"({"subnets": [[[[0, 1]]]], "outer": [0.1, 0]})");
  std::vector<std::string> arguments{"eval",
                                     folder.write("n.json", network_of("parallel", constant)),
                                     folder.write("d.csv", "1"),
                                     "--json",
                                     "--digits",
                                     "30"};
  const Interval exact = enclosure_of(run_squasher(arguments).json()["outputs"][0]);
  arguments.insert(arguments.end(), {"--numbers", "binary64"});
  const Interval binary = enclosure_of(run_squasher(arguments).json()["outputs"][0]);
  CHECK(exact.contains(Rational(1, 10)));
  CHECK(binary.contains(Rational(0.1)));
  CHECK_FALSE(exact.overlaps(binary));
}

TEST_CASE("eval takes an ONNX model with several outputs, and gives its gradient") {
  const ScratchFolder folder;
  const std::string data = folder.write("d.csv", "0,0,0,0,1,0,0\n0.5,0.5,0.5,0.5,0,0,1\n");
  const json printed = run_squasher({"eval", "tests/data/onnx/iris.onnx", data, "--gradient", "--json"}).json();
  CHECK(printed["outputs"].size() == 6);
  CHECK(printed["gradient"]["subnets"][0][1].size() == 3);
  CHECK(printed["gradient"]["subnets"][0][1][0].size() == 9);
  check_refused(run_squasher({"eval", folder.write("cut.onnx", "\x08\x07\x3A\x50"), data}), {"cut.onnx", "cut off"});
  check_refused(run_squasher({"eval", data, data}), {"neither a network file"});
}

TEST_CASE("eval and --test find the columns that a network was trained on") {
  const ScratchFolder folder;
  const std::string data = folder.write("d.csv", "y,a,b\n1,0.5,3\n2,0.25,1\n0,1,7\n");
  const std::string shuffled = folder.write("s.csv", "B;id;y;a\n3;p;1;0,5\n1;q;2;0,25\n7;r;0;1\n");
  const std::string network = folder.path("n.json");
  const json trained = run_squasher({"train", "regression", data, "--label", "y", "--test", shuffled, "--steps", "5",
                                     "-o", network, "--json"})
                           .json();
  CHECK(trained["test_risk"] == trained["risk"]);
  for (const std::string& table : {data, shuffled}) {
    CHECK(run_squasher({"eval", network, table, "--json"}).json()["risk"] == trained["risk"]);
  }
}

TEST_CASE("eval takes a classifier's class labels, and names its risk truthfully") {
  const ScratchFolder folder;
  const std::string model = "tests/data/onnx/torch_batch_norm.onnx";
  const std::string classes = folder.write("c.csv", "0.5,1,-1,2\n0.5,1,-1,1\n0.5,1,-1,0\n");
  const json printed = run_squasher({"eval", model, classes, "--jacobian", "--json"}).json();
  Interval total;
  Interval logits;
  for (int k = 0; k < 3; ++k) {
    total += exp(enclosure_of(printed["outputs"][k]));
    logits += enclosure_of(printed["outputs"][k]);
  }
  CHECK(printed["loss"] == "cross-entropy");
  CHECK(enclosure_of(printed["risk"]).overlaps(log(total) - logits / 3));
  CHECK(has_digits(enclosure_of(printed["risk"]), 6));
  CHECK(printed["misclassified"] == 2);
  CHECK(printed["jacobian"].size() == 3 * 3 * 3);

  const std::string one_hot = folder.write("h.csv", "0.5,1,-1,0,0,1\n");
  CHECK_THAT(run_squasher({"eval", model, one_hot}).out, ContainsSubstring("mean squared error of the logits"));
  CHECK_THAT(run_squasher({"eval", model, one_hot, "--loss", "cross-entropy"}).out,
             ContainsSubstring("\ncross-entropy"));
  check_refused(run_squasher({"eval", model, folder.write("b.csv", "0.5,1,-1,3\n")}), {"label 3", "classes 0 to 2"});
}

TEST_CASE("eval takes a network file whose subnets end in several channels") {
  const ScratchFolder folder;
  const std::string network = folder.write("n.json", R"({"format": "squasher-network", "version": 1,
    "kind": "convolutional", "windows": [1, 1], "ridge": 0.5,
    "subnets": [[{"filter": [[[[1, -2]]]], "bias": [0, 1]}]], "outer": [3, 4]})");
  const json printed =
      run_squasher({"eval", network, folder.write("d.csv", "1,0\n"), "--image", "1x1", "--gradient", "--json"}).json();
  const Interval one(1, Bits{200});
  const Interval output = 3 * sigmoid(one) + 4 * sigmoid(-one);
  CHECK(enclosure_of(printed["outputs"][0]).contains(output));
  CHECK(enclosure_of(printed["risk"]).contains(square(output) + Rational(25, 2)));
  CHECK(enclosure_of(printed["gradient"]["outer"][1]).contains(2 * output * sigmoid(-one) + 4));
  CHECK(enclosure_of(printed["gradient"]["subnets"][0][0]["bias"][1]).contains(8 * output * sigmoid_slope(one)));
}
