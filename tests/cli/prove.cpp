#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/io/files.hpp"
#include "support/catch.hpp"

using namespace squasher;

TEST_CASE("prove gives a verdict, a threshold or a counterexample") {
  const ProgramRun large = run_squasher({"prove", "for large n: n^2 <= 2^n", "--json"});
  CHECK(large.status == 0);
  CHECK(large.json()["from"] == "4");

  const ProgramRun refuted = run_squasher({"prove", "for x in [0, 1]: x*(2 - 3*x) < 1/3", "--json"});
  CHECK(refuted.status == 1);
  CHECK(refuted.json()["verdict"] == "refuted");
  CHECK(refuted.json()["counterexample"]["x"] == "1/3");
  CHECK(enclosure_of(refuted.json()["smaller_side"]).contains(Rational(1, 3)));

  check_refused(run_squasher({"prove", "for x in [0, 1]: y <= 1"}), {"column 18", "unknown name 'y'"});
  check_refused(run_squasher({"prove"}), {"one statement"});
}

TEST_CASE("prove checks a file, and writes a Coq file only if it has every proof") {
  const ScratchFolder folder;
  const std::string list = folder.path("list.txt");
  const std::string coq = folder.path("proof.v");
  write_file(list, "\xEF\xBB\xBF# Mine\r\npi < 4\r\n\r\nerf(1) < 1  # remark\r\n");
  const ProgramRun run = run_squasher({"prove", "--file", list, "--json"});
  CHECK(run.status == 0);
  CHECK(run.json()["statements"][1]["line"] == 4);

  const ProgramRun lacking = run_squasher({"prove", "--file", list, "--coq", coq});
  CHECK(lacking.status == 1);
  CHECK_THAT(lacking.err, Catch::Contains("has no erf"));
  CHECK_FALSE(std::filesystem::exists(coq));

  write_file(list, "pi < 4\npi <\n");
  check_refused(run_squasher({"prove", "--file", list}), {"line 2", "column 5"});
}
