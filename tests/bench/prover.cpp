// Five standard box problems: CPU time of `prove` on one thread, parsing included, beside that of CoqInterval's tactic.
// Coq gets hints: it bisects the variables that occur more than once, and the best of three methods counts. Its time
// is its own measure of the tactic, without loading the libraries and without Qed.

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "squasher/io/files.hpp"
#include "squasher/prover/prove.hpp"
#include "support/cpu_time.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

using namespace squasher;

namespace {

struct Problem {
  const char* name;
  const char* text;
  /// The variables that occur more than once, the most frequent first.
  std::string repeated;
};

const std::vector<Problem> problems{
    {"reaction diffusion",
     "for a in [-5, 5], b in [-5, 5], c in [-5, 5]: -a + 2*b - c - 0.835634534*b*(1 + b) >= -36.7126907", "b"},
    {"adaptive Lotka-Volterra",
     "for a in [-2, 2], b in [-2, 2], c in [-2, 2], d in [-2, 2]: a*b^2 + a*c^2 + a*d^2 - 1.1*a + 1 >= -20.801", "a"},
    {"Butcher",
     "for a in [-1, 0], b in [-0.1, 0.9], c in [-0.1, 0.5], d in [-1, -0.1], f in [-0.1, -0.05], g in [-0.1, -0.03]: "
     "g*b^2 + f*c^2 - a*d^2 + d^3 + d^2 - a/3 + 4*d/3 >= -1.44",
     "da"},
    {"magnetism",
     "for a in [-1, 1], b in [-1, 1], c in [-1, 1], d in [-1, 1], f in [-1, 1], g in [-1, 1], h in [-1, 1]: a^2 + "
     "2*b^2 + 2*c^2 + 2*d^2 + 2*f^2 + 2*g^2 + 2*h^2 - a >= -0.25001",
     "a"},
    {"heart dipole",
     "for a in [-0.1, 0.4], b in [0.4, 1], c in [-0.7, -0.4], d in [-0.7, 0.4], f in [0.1, 0.2], g in [-0.1, 0.2], h "
     "in [-0.3, 1.1], k in [-1.1, -0.3]: -a*g^3 + 3*a*g*h^2 - c*h^3 + 3*c*h*g^2 - b*f^3 + 3*b*f*k^2 - d*k^3 + "
     "3*d*k*f^2 - 0.9563453 >= -1.7435",
     "ghfkacbd"},
};

double our_seconds(const Problem& problem) {
  double best = 1e300;
  for (int pass = 0; pass < 20; ++pass) {
    best = std::min(best, cpu_seconds_of([&] {
                      if (prove(parse_statement(problem.text), {.threads = 1}).verdict != Verdict::proved)
                        throw std::logic_error("not proved");
                    }));
  }
  return best;
}

/// Empty if no method succeeds within 5 s.
std::optional<double> coq_seconds(const Problem& problem) {
  const Statement statement = parse_statement(problem.text);
  const std::vector<std::string> names = statement.names();
  std::string goal = fmt::format("Goal forall {},", fmt::join(names, " "));
  for (const Variable& x : statement.variables) {
    goal += fmt::format(" {} <= {} <= {} ->", to_string(x.low.value.value(), names), x.name,
                        to_string(x.high.value.value(), names));
  }
  goal += " " + to_string(statement.conclusion.inequality, names) + ".\n";
  std::string hints = "i_depth 40";
  for (const char x : problem.repeated) hints += fmt::format(", i_bisect {}", x);
  std::string script =
      "From Coq Require Import Reals.\nFrom Interval Require Import Tactic.\nOpen Scope R_scope.\n"
      "Goal forall x, 0 <= x <= 1 -> x * x <= 2. intros; interval. Qed.\n";
  for (const std::string method : {"", ", i_autodiff ", ", i_taylor "}) {
    script += fmt::format("{}intros. try (timeout 5 (time (interval with ({}{}{})))). Abort.\n", goal, hints, method,
                          method.empty() ? "" : problem.repeated.substr(0, 1));
  }
  const ScratchFolder folder;
  write_file(folder.path("Bench.v"), script);
  if (run_process({"/usr/bin/env", "coqc", folder.path("Bench.v")}, folder.path("out")).status != 0)
    throw std::runtime_error("coqc failed");
  const std::string out = read_file(folder.path("out"));
  const std::regex success(R"(\(([0-9.]+)u,([0-9.]+)s\) \(success\))");
  std::optional<double> best;
  for (std::sregex_iterator match(out.begin(), out.end(), success); match != std::sregex_iterator(); ++match) {
    best = std::min(best.value_or(1e300), std::stod((*match)[1]) + std::stod((*match)[2]));
  }
  return best;
}

}  // namespace

int main() {
  fmt::print("| Problem | Variables | `prove`, ms | CoqInterval, ms | Ratio |\n|---|--:|--:|--:|--:|\n");
  for (const Problem& problem : problems) {
    const double ours = our_seconds(problem);
    const std::optional<double> coq = coq_seconds(problem);
    fmt::print("| {} | {} | {:.3f} | {} | {} |\n", problem.name, parse_statement(problem.text).variables.size(),
               1e3 * ours, coq ? fmt::format("{:.0f}", 1e3 * *coq) : "not in 5 s",
               coq ? fmt::format("{:.0f}", *coq / ours) : "");
  }
}
