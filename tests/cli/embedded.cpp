#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/io/files.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

constexpr const char* iris = "tests/data/onnx/iris.onnx";

ProgramRun quantize(const ScratchFolder& folder, const std::string& model, const std::string& box,
                    const std::string& name, const Words& more = {}) {
  return run_squasher(Words{"quantize", model, "--box", box, "--name", name, "-o", folder.path("out")} + more);
}

Words files_of(const ScratchFolder& folder) {
  Words files;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path("out"))) {
    files.push_back(entry.path().filename().string() + ":" + read_file(entry.path()));
  }
  std::sort(files.begin(), files.end());
  return files;
}

TEST_CASE("quantize prints the certificate that it saves, and the header has the same figures") {
  const ScratchFolder folder;
  const ProgramRun run =
      quantize(folder, iris, "-1:1,49.9:50.1,90000:110000,0:0", "net", {"--json", "--tolerance", "1"});
  REQUIRE(run.status == 0);
  CHECK(run.out == folder.read("out/net.json"));
  const nlohmann::json certificate = run.json();
  CHECK(certificate["input"]["c_type"] == "int16_t");
  CHECK(certificate["input"]["offset"] == Words{"0", "50", "98304", "0"});
  CHECK(certificate["input"]["fraction_bits"] == std::vector{14, 18, 1, 0});
  CHECK(certificate["output"]["fraction_bits"].size() == 3);

  const std::string header = folder.read("out/net.h");
  const std::string first_bound = certificate["error_bound"][0];
  CHECK(Rational::parse(certificate["error_bound_on_grid"][0].get<std::string>()) <= Rational::parse(first_bound));
  for (const std::string& text :
       Words{"void net_run(const int16_t *input, int16_t *output);", "NET_INPUT_OFFSET {0, 50, 98304, 0}",
             "NET_INPUT_FRACTION_BITS {14, 18, 1, 0}", "NET_ERROR_BOUND {" + first_bound,
             "NET_FINGERPRINT 0x" + certificate["fingerprint"].get<std::string>()}) {
    CHECK_THAT(header, ContainsSubstring(text));
  }
}

TEST_CASE("bad input or a missed tolerance leaves earlier output as it was") {
  const ScratchFolder folder;
  REQUIRE(quantize(folder, iris, "-1:1", "net").status == 0);
  const Words before = files_of(folder);
  CHECK(before.size() == 4);

  check_refused(quantize(folder, folder.write("cut.onnx", read_file(iris).substr(0, 400)), "0:1", "net"), {"cut.onnx"});
  check_refused(quantize(folder, iris, "0:1,0:1", "net"), {"--box", "2 ranges", "4 inputs"});
  check_refused(quantize(folder, iris, "1:0", "net"), {"--box", "range 1"});
  for (const char* name : {"2fast", "my-net", "../net", "n\xc3\xa9t", "int", "a*/b"}) {
    check_refused(quantize(folder, iris, "0:1", name), {"--name", "identifier"});
  }
  check_refused(quantize(folder, iris, "0:1", "net", {"--word", "8"}), {"--word"});
  check_refused(quantize(folder, iris, "0:1", "net", {"--word", "32", "--sums", "32"}), {"sums"});
  check_refused(quantize(folder, iris, "0:1", "net", {"--tolerance", "0"}), {"tolerance"});

  const ProgramRun missed = quantize(folder, iris, "0:1", "net", {"--tolerance", "1e-6", "--word", "16", "--json"});
  CHECK(missed.status == 1);
  CHECK(missed.json()["meets_tolerance"] == false);
  CHECK_THAT(missed.err, ContainsSubstring("the best bound is"));
  CHECK(files_of(folder) == before);
}

TEST_CASE("code that errs by a large share of an output's span is written only if a tolerance allows it") {
  const ScratchFolder folder;
  // On so narrow a box, the outputs move by less than a step of the sigmoid.
  const ProgramRun useless = quantize(folder, iris, "0.5:0.5001", "net");
  CHECK(useless.status == 1);
  CHECK_THAT(useless.err, ContainsSubstring("seen to span") && ContainsSubstring("--word 32"));
  CHECK_FALSE(std::filesystem::exists(folder.path("out")));
  CHECK(quantize(folder, iris, "0.5:0.5001", "net", {"--word", "32"}).status == 0);
  CHECK(quantize(folder, iris, "0.5:0.5001", "net", {"--tolerance", "0.01"}).status == 0);
  CHECK(quantize(folder, iris, "0.5:0.5", "net").status == 0);
}

TEST_CASE("a name may not hide a header of the C library") {
  const ScratchFolder folder;
  for (const char* name : {"time", "math", "String", "unistd"}) {
    check_refused(quantize(folder, iris, "0:1", name), {"--name", "hide"});
  }
}

TEST_CASE("no output replaces the file that it was made from") {
  const ScratchFolder folder;
  const std::string network = read_file("examples/data/network.json");
  const std::string model = folder.write("net.json", network);
  check_refused(run_squasher({"quantize", model, "--box", "0:1", "--name", "net", "-o", folder.path("new/..")}),
                {"MODEL", "same file"});
  CHECK(folder.read("net.json") == network);

  const std::string own_case = folder.write("case.html", read_file("examples/data/lemma9-case.json"));
  check_refused(run_squasher({"verify", "--case", own_case, "--report", own_case}), {"--case", "same file"});
}

TEST_CASE("range gives inputs at which eval comes as near as it says") {
  const nlohmann::json range = run_squasher({"range", iris, "--box", "-1:1", "--json"}).json();
  REQUIRE(range["outputs"].size() == 3);
  std::string row;
  for (const std::string x : range["greatest"][1]["input"]) row += (row.empty() ? "" : ",") + x;
  const ScratchFolder folder;
  const nlohmann::json values = run_squasher({"eval", iris, folder.write("x.csv", row + "\n"), "--json"}).json();
  const Interval value = enclosure_of(values["outputs"][1]);
  const Interval enclosure = enclosure_of(range["outputs"][1]);
  CHECK(value.overlaps(enclosure_of(range["greatest"][1]["value"])));
  CHECK(enclosure.overlaps(value));
  CHECK(less(enclosure.upper() - value, enclosure.width() / 5000) == Verdict::proved);

  check_refused(run_squasher({"range", iris, "--box", "0:1,0:1"}), {"--box"});
  check_refused(run_squasher({"range", iris, "--box", "0:1", "--effort", "0"}), {"--effort"});
}

}  // namespace
}  // namespace squasher
