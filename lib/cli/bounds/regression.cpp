#include <fmt/core.h>

#include <iostream>

#include "cli/bounds/output.hpp"
#include "cli/bounds/sweep.hpp"
#include "squasher/theory/regression_bounds.hpp"

namespace squasher::cli {
namespace {

using regression::Architecture;
using regression::Bounds;

/// Corollary 1 by its printed argument.
Integer corollary_threshold(const Bounds& bounds) { return std::max(bounds.n0, bounds.corollary.front().from.value()); }

void print_json(const Bounds& bounds, const Architecture& net, const Integer& n) {
  JsonWriter json(std::cout);
  json.begin_object().field("n", n).field("d", net.d).field("k0", net.k0).field("L", net.L);
  json.key("quantities").begin_object();
  for (const auto* group : {&bounds.schedule, &bounds.constants, &bounds.lower_bounds}) write_quantities(json, *group);
  write_conditions(json.end_object().key("conditions"), bounds.conditions);
  json.field("n0", bounds.n0).key("corollary1").begin_object().field("from", corollary_threshold(bounds));
  write_conditions(json.key("conditions"), bounds.corollary);
  json.end_object().end_object();
}

void print_text(const Bounds& bounds, const std::string& title, const Integer& n) {
  std::cout << fmt::format("{} at n = {}\n", title, size_text(n));
  std::cout << fmt::format(n >= bounds.n0
                               ? fmt::runtime("Its repaired proof applies: all conditions hold from n0 = {} on.\n")
                               : fmt::runtime("Its repaired proof does not apply yet: it needs n >= n0 = {}.\n"),
                           size_text(bounds.n0));
  print_conditions("Conditions", bounds.conditions);
  print_quantities("Schedule, and what it guarantees once n >= n0", bounds.schedule);
  print_quantities("Constants of Lemmas 5, 6 and 8", bounds.constants);
  print_quantities("Theorem 2, for this estimate once n >= n0 (a negative bound says nothing)", bounds.lower_bounds);
  print_conditions(
      fmt::format("Corollary 1 (L2 error at least 1/6) needs n >= n0 and one of these; as printed, n >= {}",
                  size_text(corollary_threshold(bounds))),
      bounds.corollary);
}

ExitStatus run(const Arguments& arguments) {
  const auto size = [&](const char* name, std::uint64_t least) {
    return static_cast<std::size_t>(arguments.count(name, least, Architecture::max_size));
  };
  const Architecture net{size("--d", 1), size("--k0", 1), size("--L", 2)};
  if (is_sweep(arguments)) {
    print_sweep(arguments, [&](const Integer& n) -> SweepRow {
      const Bounds at = regression::bounds(net, n, arguments.rational("--p"));
      return {{at.schedule, at.constants, at.lower_bounds}, {at.conditions, at.corollary}};
    });
    return ExitStatus::done;
  }
  const Integer n = arguments.integer("--n");
  const Bounds bounds = regression::bounds(net, n, arguments.rational("--p"));
  const std::string title = fmt::format("Theorem 1 for d = {}, k0 = {}, L = {}", net.d, net.k0, net.L);
  save_plot(arguments, title, bounds.conditions, n, bounds.n0);
  if (arguments.json()) {
    print_json(bounds, net, n);
  } else {
    print_text(bounds, title, n);
  }
  return ExitStatus::done;
}

const Registration registration(
    {.name = "bounds regression",
     .summary = "Show what the regression paper's theorems say at a given n",
     .options = {required("--n", "N", "Sample size, from 2 to 1e4000, or a sweep FIRST:LAST[:ROWS]"),
                 required("--d", "D", "Dimension of the inputs"),
                 required("--k0", "K", "Neurons per layer of a subnet, at least 2d"),
                 required("--L", "L", "Layers of a subnet, at least 2"),
                 option("--p", "P", "Smoothness, for the minimax rate", "1"), plot_option(), table_option()},
     .example = "squasher bounds regression --n 1000 --d 1 --k0 2 --L 2\n"
                "squasher bounds regression --n 1e3:1e30 --d 1 --k0 2 --L 2 -o table.csv",
     .run = run});

}  // namespace
}  // namespace squasher::cli
