#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/io/certificate.hpp"
#include "squasher/io/files.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

using nlohmann::json;

const std::string iris = "examples/data/iris.onnx";

ProgramRun quantize_into(const ScratchFolder& folder, const Words& words) {
  return run_squasher(Words{"quantize", "--name", "net", "-o", folder.path(), "--effort", "0.02", "--json"} + words);
}

std::string refusal(const std::string& certificate, const std::string& model) {
  const ProgramRun run = run_squasher({"recheck", certificate, model, "--json"});
  CHECK(run.status == 1);
  CHECK(run.json()["verdict"] != "proved");
  return run.json()["reason"];
}

TEST_CASE("recheck confirms what quantize wrote, whatever the options") {
  const ScratchFolder folder;
  const Words words =
      GENERATE(Words{iris, "--box", "-1:1", "--classifier", "--weights", "8", "--portable"},
               Words{"tests/data/onnx/sensor.onnx", "--box", "0:4095", "--input-unit", "1", "--output-unit", "10,0.01",
                     "--output-offset", "300000,0", "--tolerance", "5000,10"},
               Words{"tests/data/onnx/exports/gelu_pt210.onnx", "--box", "-1:1", "--word", "32"},
               Words{"tests/data/released/cnn.json", "--box", "0:1", "--image", "2x3", "--tolerance", "0.01"});
  CAPTURE(words);
  REQUIRE(quantize_into(folder, words).status == 0);
  const ProgramRun run = run_squasher({"recheck", folder.path("net.json"), words[0]});
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("proved"));
}

TEST_CASE("recheck refuses a changed weight, bound, header or model") {
  const ScratchFolder folder;
  const json certificate = quantize_into(folder, {iris, "--box", "-1:1", "--classifier"}).json();
  const auto with = [&](const char* pointer, const json& value) {
    json changed = certificate;
    changed[json::json_pointer(pointer)] = value;
    return folder.write("changed.json", changed.dump());
  };
  CHECK(run_squasher({"recheck", with("/name", "net"), iris}).status == 0);
  CHECK_THAT(refusal(with("/program/1/weights/0/0", 7), iris), ContainsSubstring("not the code"));
  CHECK_THAT(refusal(with("/error_bound/0", "1e-9"), iris), ContainsSubstring("not the code"));
  CHECK_THAT(refusal(with("/class_margin", 1), iris), ContainsSubstring("not the code"));
  CHECK_THAT(refusal(with("/box/hi/0", "2"), iris), ContainsSubstring("does not cover the box"));
  CHECK_THAT(refusal(with("/program/1/weights/0", json::array()), iris), ContainsSubstring("length"));
  CHECK_THAT(refusal(folder.path("net.json"), "tests/data/onnx/cancer.onnx"), ContainsSubstring("not the model"));
  check_refused(run_squasher({"recheck", with("/input/fraction_bits/0", 13), iris}), {"changed.json", "fraction bits"});

  for (const std::string name : {"net.h", "net.c", "net_selftest.c"}) {
    const std::string text = folder.read(name);
    folder.write(name, text + "\n");
    CHECK_THAT(refusal(folder.path("net.json"), iris), ContainsSubstring(name + " has not the SHA-256"));
    folder.write(name, text);
  }
}

TEST_CASE("a released certificate opens, and is told what it lacks", "[released]") {
  const std::string path = "tests/data/released/iris.certificate.json";
  CHECK_THAT(refusal(path, iris), ContainsSubstring("lacks the program's integers") && ContainsSubstring("SHA-256"));
  const json stored = json::parse(read_file("tests/data/released/regression.certificate.json"));
  const Certificate opened = parse_certificate(stored.dump());
  CHECK(opened.box == parse_box("0:5,10:50", 2));
  CHECK(opened.quantized.program.inputs[1].fraction_bits == stored["input"]["fraction_bits"][1]);
  CHECK(exact_decimal(opened.quantized.errors[0].bound) == stored["error_bound"][0].get<std::string>());
}

TEST_CASE("quantize --test counts the decisions that agree and that the margin certifies") {
  const ScratchFolder folder;
  const json test = quantize_into(folder, {"tests/data/onnx/iris.onnx", "--box", "-1:1", "--classifier", "--test",
                                           folder.write("x.csv", "-1,0.5,-1,-1\n1,0,1,1\n1,0,1,5\n")})
                        .json();
  CHECK(test["test"]["samples"] == 3);
  CHECK(test["test"]["outside_box"] == 1);
  CHECK(test["test"]["same_class"] == 1.0);
  CHECK(test["test"]["certified"] == 2.0 / 3);
  const json inside =
      quantize_into(folder, {iris, "--box", "-1:1", "--test", folder.write("x.csv", "0.1,0.5,-0.3,-1\n")}).json();
  CHECK(inside["test"]["largest_errors"][0] > 0);
  CHECK(inside["test"]["largest_errors"][0] <= std::stod(inside["error_bound"][0].get<std::string>()));
}

TEST_CASE("a CMake function generates and links a network") {
  const ScratchFolder folder;
  folder.write("main.c", "#include \"iris.h\"\nint main(void) { return iris_selftest(); }\n");
  folder.write("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.18)
project(firmware C)
include({0}/lib/cmake/squasher-network.cmake)
squasher_add_network(iris MODEL {0}/{1} BOX -1:1 OPTIONS --weights 8)
add_executable(firmware main.c)
target_link_libraries(firmware iris))",
                                             std::filesystem::current_path().string(), iris));
  const std::string command = fmt::format(
      "cd '{}' && (cmake -B b -G Ninja -DSQUASHER_EXECUTABLE='{}' && cmake --build b && b/firmware) > log 2>&1",
      folder.path(), SQUASHER_PROGRAM);
  const int status = std::system(command.c_str());
  CAPTURE(folder.read("log"));
  CHECK(status == 0);
}

}  // namespace
}  // namespace squasher
