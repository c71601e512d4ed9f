#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

ProgramRun bounds_at(const std::string& n, const std::vector<std::string>& more = {"--json"}) {
  std::vector<std::string> arguments{"bounds", "regression", "--n", n, "--d", "1", "--k0", "2", "--L", "2"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run_squasher(arguments);
}

}  // namespace

TEST_CASE("bounds regression gives conditions and thresholds", "[bounds]") {
  const ProgramRun run = bounds_at("339");
  CHECK(run.status == 0);
  const nlohmann::json result = run.json();
  CHECK(result["n0"] == "340");
  CHECK(result["corollary1"]["from"] == "10686474581975");
  REQUIRE(result["conditions"].size() == 8);
  for (const nlohmann::json& condition : result["conditions"]) {
    CHECK(condition["verdict"] == (condition["id"] == "S4" ? "refuted" : "proved"));
  }
  CHECK(enclosure_of(result["quantities"]["t_n"]).contains(Rational(2 * pow(Integer(339), 97))));
  CHECK(bounds_at("339", {}).out.find("does not apply yet") != std::string::npos);
}

TEST_CASE("bounds regression keeps its digits at n = 1e100", "[bounds]") {
  const nlohmann::json quantities = bounds_at("1e100").json()["quantities"];
  for (const nlohmann::json& quantity : quantities) CHECK(enclosure_of(quantity).relative_accuracy_bits() >= 40);
  const Interval exponent = log(enclosure_of(quantities["sigmoid_tail"], Bits{2048}));
  CHECK(less(abs(exponent + Integer::parse("1e400")), Rational::parse("1e-12")) == Verdict::proved);
}

TEST_CASE("bounds regression plots the margins", "[bounds]") {
  const ScratchFolder folder;
  CHECK(bounds_at("1000", {"--plot", folder.path("m.svg")}).status == 0);
  for (const char* phrase : {"<svg", "n0 = 340", "S1", "S8"})
    CHECK(folder.read("m.svg").find(phrase) != std::string::npos);
}

TEST_CASE("bounds regression refuses what Theorem 1 does not cover", "[bounds]") {
  check_refused(run_squasher({"bounds", "regression", "--n", "9", "--d", "3", "--k0", "5", "--L", "2"}),
                {"k0", "at least 6"});
  check_refused(bounds_at("1"), {"at least 2"});
  check_refused(bounds_at("2.5"), {"--n"});
  check_refused(bounds_at("nan"), {"--n"});
  check_refused(bounds_at("1e4001"), {"1e4000"});
  check_refused(bounds_at("9", {"--p", "0"}), {"above 0"});
}
