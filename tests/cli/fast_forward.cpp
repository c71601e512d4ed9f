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

}  // namespace
}  // namespace squasher
