#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/scalars/exact.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

ProgramRun bounds(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"bounds", "cnn"});
  return run_squasher(arguments);
}

nlohmann::json condition(const nlohmann::json& result, const std::string& id) {
  for (const nlohmann::json& entry : result.at("conditions")) {
    if (entry.at("id") == id) return entry;
  }
  return {};
}

bool says(const ProgramRun& run, const std::string& phrase) {
  std::string line = run.out;
  std::replace(line.begin(), line.end(), '\n', ' ');
  return run.status == 0 && line.find(phrase) != std::string::npos;
}

}  // namespace

TEST_CASE("bounds cnn prints an exact schedule for other constants", "[bounds][cnn]") {
  const nlohmann::json result =
      bounds({"--n", "500", "--kappa", "2", "--L", "2", "--c4", "0.01", "--c5", "50", "--json"}).json();
  const Interval steps = enclosure_of(result.at("quantities").at("t_n"));
  CHECK(steps.is_point());
  CHECK(steps.contains(
      Rational::parse("2373866589337550977175350090544509210019951916319159298505030170352998845046218")));
  CHECK(condition(result, "S3").at("verdict") == "refuted");
  CHECK(result.at("valid") == "refuted");
}

TEST_CASE("bounds cnn is below 1/2 at 1e2673 and above at 1e2672", "[bounds][cnn]") {
  const nlohmann::json result = bounds({"--n", "1e2673", "--kappa", "3", "--L", "3", "--json"}).json();
  const Interval bound = enclosure_of(result.at("quantities").at("excess_risk_bound"));
  CHECK(less(bound, Rational(1, 2)) == Verdict::proved);
  CHECK(bound.relative_accuracy_bits() > 150);
  CHECK(enclosure_of(result.at("quantities").at("K_n")).contains(Rational::parse("1e69498")));
  CHECK(result.at("below_half").at("verdict") == "proved");
  CHECK(result.at("below_half").at("from").get<std::string>().size() == 2673);
  CHECK(result.at("from_power_of_ten").at("S5") == "245");
  CHECK(condition(result, "P1").at("verdict") == "refuted");
  CHECK(condition(result, "P2").at("from") == "237");

  const ProgramRun before = bounds({"--n", "1e2672", "--kappa", "3", "--L", "3"});
  CHECK(says(before, "That is above 1/2"));
  CHECK(says(before, "from 1e2673 on"));
}

TEST_CASE("bounds cnn claims no bound where a condition fails", "[bounds][cnn]") {
  const ProgramRun run = bounds({"--n", "1e40", "--kappa", "1", "--L", "2", "--c2", "0.1"});
  CHECK(says(run, "No bound is proved at this n (not met: S3)."));
  CHECK_FALSE(says(run, "The excess risk is at most"));
}

TEST_CASE("bounds cnn with --K proves nothing about larger n", "[bounds][cnn]") {
  const std::vector<std::string> arguments{"--n", "1e30", "--kappa", "1", "--L", "2", "--K", "1e200"};
  const ProgramRun run = bounds(arguments);
  CHECK(says(run, "The excess risk is at most"));
  CHECK(says(run, "nothing is proved about the bound at larger n"));
  const nlohmann::json result = bounds({"--n", "1e30", "--kappa", "1", "--L", "2", "--K", "64", "--json"}).json();
  CHECK(enclosure_of(result.at("quantities").at("K_n")).has_same_ends(Interval(64)));
  CHECK(condition(result, "S5").at("verdict") == "refuted");
  CHECK(condition(result, "S5").at("from").is_null());
  CHECK(result.at("below_half").at("from").is_null());
}

TEST_CASE("bounds cnn gives a threshold that no integer can hold", "[bounds][cnn]") {
  const nlohmann::json result = bounds({"--n", "2", "--kappa", "3", "--L", "10", "--json"}).json();
  CHECK(Exact::parse(condition(result, "P3").at("from").get<std::string>()) > Exact::parse("1e100000000000"));
}

TEST_CASE("bounds cnn plots the margins", "[bounds][cnn]") {
  const ScratchFolder folder;
  REQUIRE(bounds({"--n", "1e20", "--kappa", "1", "--L", "2", "--plot", folder.path("margins.svg")}).status == 0);
  const std::string svg = folder.read("margins.svg");
  CHECK(svg.find("S5") != std::string::npos);
  CHECK(svg.find("bound &lt; 1/2") != std::string::npos);
}

TEST_CASE("bounds cnn names a threshold that its plot does not reach", "[bounds][cnn]") {
  const ScratchFolder folder;
  REQUIRE(bounds({"--n", "10", "--kappa", "8", "--L", "3", "--plot", folder.path("margins.svg")}).status == 0);
  CHECK(folder.read("margins.svg").find("beyond the plot: bound &lt; 1/2") != std::string::npos);
}

TEST_CASE("bounds cnn refuses what the theorem excludes", "[bounds][cnn]") {
  const auto with = [](const char* name, const char* value) {
    return bounds({"--n", "1000", "--kappa", "2", "--L", "2", name, value});
  };
  check_refused(with("--c4", "0.01"), {"c5", "at least 50"});
  check_refused(with("--p", "2"), {"p must lie between 1/2 and 1"});
  check_refused(with("--c2", "0"), {"c2 must be positive"});
  check_refused(with("--C", "nan"), {"--C"});
  check_refused(with("--K", "0"), {"K must be at least 1"});
  check_refused(bounds({"--n", "1", "--kappa", "2", "--L", "2"}), {"n must be at least 2"});
  check_refused(bounds({"--n", "10", "--kappa", "2", "--L", "1"}), {"--L"});
}
