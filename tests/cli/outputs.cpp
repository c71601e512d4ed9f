// Where results go, and what happens at the limits of the process.

#include "cli/program.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace squasher {
namespace {

namespace fs = std::filesystem;

/// Runs a shell line in the folder, with the program as $0.
ProgramRun run_line(const ScratchFolder& folder, const std::string& line) {
  const ScratchFolder streams;
  const Words shell = {"/bin/sh", "-c", "cd \"$1\" && " + line, SQUASHER_PROGRAM, folder.path()};
  return {run_process(shell, streams.path("out"), streams.path("err")).status, streams.read("out"),
          streams.read("err")};
}

const std::string plot = "\"$0\" bounds regression --n 100 --d 1 --k0 2 --L 2 --plot ";

TEST_CASE("a plot to standard output is appended to the log that it leads to") {
  const ScratchFolder folder;
  folder.write("log.txt", "earlier\n");
  REQUIRE(run_line(folder, plot + GENERATE("/dev/stdout", "/dev/fd/1") + " >> log.txt").status == 0);
  CHECK(folder.read("log.txt").starts_with("earlier\n"));
  CHECK_THAT(folder.read("log.txt"), ContainsSubstring("</svg>") && ContainsSubstring("at this n"));
}

TEST_CASE("a file is not written in another format than its name says") {
  const ScratchFolder folder;
  check_refused(run_line(folder, plot + "x.csv"), {"SVG", "x.csv"});
  check_refused(run_line(folder, "\"$0\" verify --report x.pdf"), {"HTML", "x.pdf"});
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("past ulimit -f the old file stays, and no temporary one") {
  const ScratchFolder folder;
  folder.write("x.svg", "old");
  check_refused(run_line(folder, "ulimit -f 1 && " + plot + "x.svg"), {"cannot write x.svg", "too large"});
  CHECK(folder.read("x.svg") == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("running out of memory inside GMP is bad input") {
  const ScratchFolder folder;
  if (run_line(folder, "ulimit -v 100000 && \"$0\" --version").status != 0) {
    WARN("SKIPPED: under a sanitizer the program does not start with so little address space");
    return;
  }
  // Pooling needs each 0x1p-30000000 as a fraction, which takes 4 MB.
  std::string images;
  for (int i = 0; i < 400; ++i) images += "0x1p-30000000,0,0,0,1\n";
  folder.write("d.csv", images);
  check_refused(
      run_line(folder, "ulimit -v 100000 && \"$0\" train cnn d.csv --image 2x2 --pool 2 -o n.json --threads 1"),
      {"out of memory"});
}

}  // namespace
}  // namespace squasher
