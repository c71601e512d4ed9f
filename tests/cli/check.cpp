#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/io/files.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace squasher {
namespace {

constexpr const char* iris = "examples/data/iris.onnx";
constexpr const char* property = "examples/data/iris.vnnlib";

TEST_CASE("check gives a counterexample that eval bears out") {
  const ScratchFolder folder;
  const ProgramRun run = run_squasher(
      {"check", iris, "--box", "-1:1", "--holds", "y1 >= y2", "--json", "--result", folder.path("result")});
  CHECK(run.status == 1);
  CHECK(folder.read("result").starts_with("sat\n((X_0 "));
  const nlohmann::json found = run.json()["counterexample"];
  std::string row;
  for (const std::string x : found["input"]) row += (row.empty() ? "" : ",") + x;
  const nlohmann::json outputs =
      run_squasher({"eval", iris, folder.write("row.csv", row + "\n"), "--json"}).json()["outputs"];
  CHECK(less(enclosure_of(outputs[0]), enclosure_of(outputs[1])) == Verdict::proved);
  CHECK(enclosure_of(outputs[1]).overlaps(enclosure_of(found["outputs"][1])));
}

TEST_CASE("check counts the samples that are robust") {
  const Words robust = {"check", iris, "--robust", "examples/data/iris.csv", "--json", "--radius"};
  const ProgramRun near = run_squasher(robust + Words{"0.01"});
  CHECK((near.status == 0 && near.json()["proved"] == 2));
  const ProgramRun far = run_squasher(robust + Words{"2", "--box", "-1:1"});
  CHECK((far.status == 1 && far.json()["refuted"] == 2 && far.json()["samples"][1]["verdict"] == "refuted"));
}

TEST_CASE("check --code decides for the files that quantize wrote, and for no others") {
  const ScratchFolder folder;
  REQUIRE(run_squasher({"quantize", iris, "--box", "-1:1", "--name", "net", "-o", folder.path(), "--effort", "0.02"})
              .status == 0);
  const Words code = {"--code", folder.path("net.json")};
  CHECK(run_squasher(Words{"check", iris, property} + code).status == 0);
  const ProgramRun run = run_squasher(Words{"check", iris, "--box", "-1:1", "--holds", "y1 >= y2", "--json"} + code);
  CHECK((run.status == 1 && run.json()["counterexample"]["input_integers"].size() == 4));
  check_refused(run_squasher(Words{"check", "tests/data/onnx/diabetes.onnx", property} + code), {"is not the model"});
  check_refused(run_squasher(Words{"check", iris, property, "--result", code[1]} + code), {"net.json"});
  check_refused(run_squasher(Words{"check", iris, "--robust", "x.csv", "--radius", "1"} + code), {"--code"});
  folder.write("net.c", folder.read("net.c") + "\n");
  check_refused(run_squasher(Words{"check", iris, property} + code), {"net.c", "SHA-256"});
}

TEST_CASE("check refuses what it cannot mean") {
  const ScratchFolder folder;
  check_refused(run_squasher({"check", iris}), {"give one property"});
  check_refused(run_squasher({"check", iris, property, "--holds", "y1 >= 0"}), {"give one property"});
  check_refused(run_squasher({"check", iris, property, "--box", "0:1"}), {"its own box"});
  check_refused(run_squasher({"check", iris, property, "--radius", "1"}), {"--radius needs --robust"});
  check_refused(run_squasher({"check", iris, "--holds", "y1 >= 0"}), {"--box"});
  check_refused(run_squasher({"check", iris, "--box", "0:1", "--holds", "y0 >= 0"}), {"--holds", "y0"});
  check_refused(run_squasher({"check", "tests/data/onnx/diabetes.onnx", property}),
                {"iris.vnnlib: line 7", "1 output"});
  const std::string copy = folder.write("own.vnnlib", read_file(property));
  check_refused(run_squasher({"check", iris, copy, "--result", copy}), {"own.vnnlib"});
  const std::string threshold = folder.write("sure.vnnlib", read_file(property) + "(assert (>= Y_0 0.9))");
  check_refused(run_squasher({"check", "tests/data/onnx/sklearn_classifier.onnx", threshold}), {"softmax"});
}

TEST_CASE("the competition's script writes a result, also for a faulty property") {
  const ScratchFolder folder;
  const auto result_for = [&](const std::string& file) {
    CHECK(run_process({"/usr/bin/env", std::string("SQUASHER=") + SQUASHER_PROGRAM, "examples/vnncomp/run_instance.sh",
                       "v1", "iris", iris, file, folder.path("result"), "20.0"})
              .status == 0);
    return folder.read("result");
  };
  CHECK(result_for(property) == "unsat\n");
  CHECK(result_for(folder.write("bad.vnnlib", "(")) == "error\n");
}

TEST_CASE("range takes the CNN paper's networks, and gives Lipschitz constants") {
  const Words range = {"range", "examples/data/cnn.json", "--box", "0:1", "--effort", "0.01"};
  check_refused(run_squasher(range), {"--image"});
  const nlohmann::json result = run_squasher(range + Words{"--image", "3x3", "--lipschitz", "--json"}).json();
  const nlohmann::json values =
      run_squasher({"eval", "examples/data/cnn.json", "examples/data/images.csv", "--image", "3x3", "--json"}).json();
  for (const nlohmann::json& value : values["outputs"])
    CHECK(enclosure_of(result["outputs"][0]).overlaps(enclosure_of(value)));
  // No two points of the box are more than 1 apart.
  const Interval rise = enclosure_of(result["greatest"][0]["value"]) - enclosure_of(result["least"][0]["value"]);
  CHECK(at_most(rise, enclosure_of(result["lipschitz"][0]).upper()) == Verdict::proved);
}

}  // namespace
}  // namespace squasher
