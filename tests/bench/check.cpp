// bench_check [FAMILY [SECONDS [THREADS [PEER...]]]], from the project's root: runs `squasher check` on the
// competition's instances among the external files, and compares with their expected.csv. FAMILY is acasxu by default.
// After each instance it times the command PEER, if there is one, with the network, the property and the seconds as
// arguments.

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/external_files.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto argument = [&](std::size_t k, const char* fallback) {
    return k < arguments.size() ? arguments[k] : fallback;
  };
  const std::string family = argument(0, "acasxu");
  const std::string seconds = argument(1, "60");
  const std::filesystem::path root = external_folder() / "vnncomp";
  const ScratchFolder folder;

  std::vector<ProcessEnd> runs;
  double peer_seconds = 0;
  int decided = 0;
  int wrong = 0;
  std::ifstream table(root / "expected.csv");
  for (std::string line; std::getline(table, line);) {
    std::vector<std::string> cells;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
    if (cells.size() < 5 || cells[0] != family) continue;
    const std::string result = folder.write("result", "error\n");
    runs.push_back(run_process({SQUASHER_PROGRAM, "check", root / cells[1], root / cells[2], "--seconds", seconds,
                                "--threads", argument(2, "1"), "--result", result}));
    std::string answer;
    std::ifstream(result) >> answer;
    const bool is_decided = answer == "sat" || answer == "unsat";
    decided += is_decided ? 1 : 0;
    wrong += is_decided && cells[4] != "unknown" && answer != cells[4] ? 1 : 0;
    if (answer != cells[4]) fmt::print("{} {}: {}, expected {}\n", cells[1], cells[2], answer, cells[4]);
    if (arguments.size() <= 3) continue;
    std::vector<std::string> peer(arguments.begin() + 3, arguments.end());
    peer.insert(peer.end(), {root / cells[1], root / cells[2], seconds});
    peer_seconds += run_process(peer).cpu_seconds;
  }
  if (runs.empty()) {
    fmt::print("{} lists no instance of {}\n", (root / "expected.csv").string(), family);
    return 2;
  }

  std::ranges::sort(runs, {}, &ProcessEnd::cpu_seconds);
  ProcessEnd total;
  for (const ProcessEnd& run : runs) total.cpu_seconds += run.cpu_seconds, total.wall_seconds += run.wall_seconds;
  fmt::print("{}: {} of {} decided, {} wrong; processor seconds {:.2f} (median {:.3f}, most {:.3f}), wall {:.2f}\n",
             family, decided, runs.size(), wrong, total.cpu_seconds, runs[runs.size() / 2].cpu_seconds,
             runs.back().cpu_seconds, total.wall_seconds);
  if (arguments.size() > 3) fmt::print("the peer's processor seconds: {:.2f}\n", peer_seconds);
  return wrong == 0 ? 0 : 1;
}
