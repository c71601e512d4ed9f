// Files that were once misread, and the account that each command gives of its data.

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

using nlohmann::json;

const std::string folder = "tests/data/csv/";

/// With the file's own network if it has one.
ProgramRun eval(const std::string& name, const std::string& ending = ".csv") {
  const std::string own = folder + name + ".json";
  return run_squasher(
      {"eval", std::filesystem::exists(own) ? own : "examples/data/network.json", folder + name + ending, "--json"});
}

TEST_CASE("rows of numbers are never taken for a title or a comment") {
  CHECK(eval("log20").json()["samples"] == 20);
  CHECK(eval("rephead").json()["samples"] == 3);
  CHECK(eval("hashid").json()["samples"] == 3);
  check_refused(eval("narow"), {"line 4", "NA"});
  check_refused(eval("missing"), {"line 2", "missing"});
  check_refused(eval("appended", ".csv.gz"), {"follow the gzip data"});
}

TEST_CASE("a model with names never falls back to position") {
  check_refused(eval("renamed"), {"'x1', 'x2'", "'x_2', 'x_1', 'y'"});
  check_refused(eval("renamed2"), {"'x1', 'x2'", "'x2 (mm)', 'x1 (mm)', 'y'"});
  check_refused(eval("windows1252"), {"not UTF-8"});
  check_refused(run_squasher({"train", "regression", folder + "windows1252.csv", "-o", "/dev/null"}), {"not UTF-8"});
  CHECK_FALSE(eval("idlast").json().contains("risk"));
  CHECK(enclosure_of(eval("savetxt").json()["risk"]).approx_double() == Approx(0.229928).margin(1e-6));
}

TEST_CASE("a typographic minus may stand in an exponent") {
  CHECK(enclosure_of(eval("minus").json()["risk"]).approx_double() == Approx(0.927908).margin(1e-6));
}

TEST_CASE("every command says what it read") {
  const ScratchFolder scratch;
  const std::string data = scratch.write("d.csv", "Trial\nid,x2,x1,y\nmm,mm,mm,g\n7,0.5,0.25,1\n# paused\n8,0,1,0\n");
  const Words command = GENERATE(Words{"eval", "examples/data/network.json"}, Words{"fast-forward", "--ignore", "id"},
                                 Words{"train", "regression", "--ignore", "id", "-o", "/dev/null", "--steps", "1"});
  const ProgramRun run = run_squasher(command + Words{data, "--json"});
  const bool by_name = command[0] == "eval";
  CHECK(run.err == "squasher: read 2 samples from " + data + ": inputs from columns " +
                       (by_name ? "3 'x1', 2 'x2'" : "2 'x2', 3 'x1'") +
                       "; labels from column 4 'y'; left out column 1 'id'; left out lines 1, 3, 5\n");
  const json read = run.json()["read"];
  CHECK(read["samples"] == 2);
  CHECK(read["header_line"] == 2);
  CHECK(read["inputs"][by_name ? 0 : 1] == json{{"column", 3}, {"name", "x1"}});
  CHECK(read["labels"][0]["name"] == "y");
  CHECK(read["columns_left_out"][0]["name"] == "id");
  CHECK(read["lines_left_out"] == json{1, 3, 5});
}

}  // namespace
}  // namespace squasher
