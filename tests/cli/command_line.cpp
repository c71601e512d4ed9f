// What all commands share.

#include "cli/program.hpp"
#include "support/catch.hpp"

TEST_CASE("every command has help with an example, --json and --threads") {
  const auto command = GENERATE(values<Words>({{"eval"},
                                               {"verify"},
                                               {"bounds", "regression"},
                                               {"bounds", "cnn"},
                                               {"train", "regression"},
                                               {"train", "cnn"},
                                               {"fast-forward"},
                                               {"range"},
                                               {"check"},
                                               {"quantize"},
                                               {"recheck"}}));
  const ProgramRun run = run_squasher(command + Words{"--help"});
  CHECK(run.status == 0);
  for (const char* phrase : {"Example", "--json", "--threads"}) CHECK_THAT(run.out, ContainsSubstring(phrase));
}

TEST_CASE("a wrong command line exits 2 and says what to change") {
  check_refused(run_squasher({}), {"eval", "--help"});
  check_refused(run_squasher({"evaluate"}), {"evaluate", "eval,"});
  check_refused(run_squasher({"bounds"}), {"cnn, regression"});
  check_refused(run_squasher({"eval", "a"}), {"DATA", "squasher eval --help"});
  check_refused(run_squasher({"eval", "a", "b", "--digits", "0"}), {"--digits", "from 1 to"});
  check_refused(run_squasher({"eval", "a", "b", "--digits", "3", "--bits", "53"}), {"not both"});
  check_refused(run_squasher({"eval", "a", "b", "--threads", "many"}), {"--threads", "many"});
  check_refused(run_squasher({"eval", "examples/data/cnn.json", "b", "--image", "28"}), {"28x28"});
  check_refused(run_squasher({"eval", "absent.json", "b"}), {"absent.json", "No such file"});
}
