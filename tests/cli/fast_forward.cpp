#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

TEST_CASE("fast-forward prints its enclosures, or its reason", "[fast-forward]") {
  const ScratchFolder folder;
  const Words command = {"fast-forward", folder.write("a.csv", "x,y\n0,1\n1/4,-1\n0.25,1\n0.5,-1\n1,1\n"), "--json"};
  const ProgramRun run = run_squasher(command + Words{"--k0", "2", "--L", "2"});
  CHECK(run.status == 0);
  CHECK(run.json()["verdict"] == "proved");
  CHECK(run.json()["steps"] == (2 * pow(Integer(5), 97)).to_string());
  CHECK(Interval(2.26578895015e-18, 2.26578895016e-18).contains(enclosure_of(run.json()["excess_risk"])));
  CHECK(Interval(-1e-8, 1e-8).contains(enclosure_of(run.json()["fitted"].at(2))));

  const ProgramRun too_long = run_squasher(command + Words{"--step", "1"});
  CHECK(too_long.status == 1);
  CHECK(too_long.json()["verdict"] == "undecided");
  CHECK(too_long.json().contains("reason"));
  check_refused(run_squasher(command + Words{"--k0", "1"}), {"k0"});
  check_refused(run_squasher(command + Words{"--steps", "1.5"}), {"--steps"});
}

TEST_CASE("fast-forward predicts with the paper's start, at typed points or those of a file", "[fast-forward]") {
  const ScratchFolder folder;
  std::string rows = "a,b,y\n";
  for (int i = 0; i < 100; ++i) rows += "0,1/2,3\n1,0,-1\n";
  const Words command = {"fast-forward", folder.write("a.csv", rows), "--json", "--start", "paper", "--at"};
  const ProgramRun typed = run_squasher(command + Words{"1,0,-0.5,1/4"});
  CHECK(typed.status == 0);
  CHECK(typed.json()["subnets"] == pow(Integer(200), 87).to_string());
  CHECK(Interval(-1.00001, -0.99999).contains(enclosure_of(typed.json()["predictions"].at(0))));
  CHECK(enclosure_of(typed.json()["failure_probability"]).overlaps(exp(Interval(-200, Bits{128}))));

  const ProgramRun from_file = run_squasher(command + Words{folder.write("at.csv", "b,a\n0,1\n0.25,-0.5\n")});
  CHECK(from_file.json()["predictions"] == typed.json()["predictions"]);
  check_refused(run_squasher(command + Words{"1,2,3"}), {"3 coordinates"});
  check_refused(run_squasher({"fast-forward", command[1], "--at", "1,2"}), {"--start paper"});
}

}  // namespace
}  // namespace squasher
