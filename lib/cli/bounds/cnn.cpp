#include <fmt/core.h>

#include <iostream>
#include <map>

#include "cli/bounds/output.hpp"
#include "cli/bounds/sweep.hpp"
#include "cli/columns.hpp"
#include "squasher/theory/cnn_bounds.hpp"

namespace squasher::cli {
namespace {

using cnn::Bounds;
using cnn::Setting;

constexpr std::size_t needed_conditions = cnn::bound_conditions.size();

void print_json(const Bounds& bounds, const Setting& setting, const Integer& n) {
  JsonWriter json(std::cout);
  json.begin_object().field("n", n).field("kappa", setting.topology.kappa).field("L", setting.topology.depth);
  json.field("c2", setting.c2).field("c3", setting.c3).field("c4", setting.c4).field("c5", setting.c5);
  json.field("C", setting.smoothness.C).field("p", setting.smoothness.p);
  json.key("quantities").begin_object();
  for (const auto* group : {&bounds.schedule, &bounds.terms, &bounds.rates, &bounds.constants}) {
    write_quantities(json, *group);
  }
  write_conditions(json.end_object().key("conditions"), bounds.conditions);
  json.field("valid", bounds.risk.valid());

  const ConditionAtN& useful = bounds.below_half;
  json.key("below_half").begin_object().field("verdict", useful.verdict).key("from");
  if (useful.from) {
    json.value(*useful.from);
  } else if (bounds.onsets.back()) {
    json.value(useful.from_text);
  } else {
    json.null();
  }
  json.end_object().key("from_power_of_ten").begin_object();
  for (std::size_t i = 0; i < bounds.onsets.size(); ++i) {
    const std::string& id = i < bounds.conditions.size() ? bounds.conditions[i].id : useful.id;
    if (bounds.onsets[i]) json.field(id, bounds.onsets[i]->power_of_ten);
  }
  json.end_object().end_object();
}

std::string verdict_at_n(const Bounds& bounds) {
  std::string missing;
  for (const ConditionAtN& condition : std::span(bounds.conditions).first(needed_conditions)) {
    if (condition.verdict != Verdict::proved) missing += (missing.empty() ? "" : ", ") + condition.id;
  }
  const std::string value = to_decimal(bounds.risk.excess_risk, 6).hi;
  const bool is_above = at_least(bounds.risk.excess_risk, Rational(1, 2)) == Verdict::proved;
  if (!missing.empty()) {
    return fmt::format("No bound is proved at this n (not met: {}). Its formula gives {}{}.", missing, value,
                       is_above ? ", which is above 1/2 and would say nothing" : "");
  }
  if (!is_above) return fmt::format("The excess risk is at most {}.", value);
  return fmt::format(
      "The bound on the excess risk is {}. That is above 1/2, which tossing a coin achieves, so it says nothing.",
      value);
}

std::string verdict_for_larger_n(const Bounds& bounds) {
  if (const std::optional<cnn::Onset>& start = bounds.onsets.back()) {
    return fmt::format("The bound is valid and below 1/2 for all n from {} on, and so from 1e{} on.",
                       bounds.below_half.from_text, start->power_of_ten.to_string());
  }
  return "With --K, nothing is proved about the bound at larger n: a fixed K fails S5 in the end. The thresholds of S1 "
         "and S2 hold for this K and any larger one. Leave --K out to see from which n the bound is below 1/2.";
}

void print_text(const Bounds& bounds, const Setting& setting, const std::string& title, const Integer& n) {
  std::cout << fmt::format("{} at n = {}\n", title, size_text(n));
  print_wrapped("", fmt::format("c2 = {}, c3 = {}, c4 = {}, c5 = {}, C = {}, p = {}; d = kappa^2, h = 2d, tau = {}",
                                to_string(setting.c2), to_string(setting.c3), to_string(setting.c4),
                                to_string(setting.c5), to_string(setting.smoothness.C), to_string(setting.smoothness.p),
                                to_string(setting.topology.tau())));
  std::cout << '\n';
  print_wrapped("", verdict_at_n(bounds));
  print_wrapped("", verdict_for_larger_n(bounds));
  print_wrapped("", "The bound is ours, not the paper's. Coq proves it as Squasher.cnn.ExplicitBound.explicit_bound.");
  const std::span conditions(bounds.conditions);
  print_conditions("Conditions of the bound", conditions.first(needed_conditions));
  print_conditions("Conditions of the paper's own proof, which the bound does not need",
                   conditions.subspan(needed_conditions));
  print_quantities("Schedule", bounds.schedule);
  print_quantities(bounds.risk.valid() == Verdict::proved ? "The bound and its terms"
                                                          : "The bound's formula and its terms (not proved at this n)",
                   bounds.terms);
  print_quantities("Rates, without constants and factors n^epsilon", bounds.rates);
  print_quantities("Constants", bounds.constants);
}

/// The curves of (S1)-(S5) and of the bound itself, which share one evaluation per n.
void plot_margins(const Arguments& arguments, const Bounds& bounds, const Setting& setting, const std::string& title,
                  const Integer& n) {
  std::map<Integer, cnn::RiskBound> known;
  const auto at = [&](const Integer& size) -> const cnn::RiskBound& {
    const auto found = known.find(size);
    return found != known.end() ? found->second : known[size] = cnn::risk_bound(setting, size);
  };
  std::vector<ConditionAtN> curves;
  for (const cnn::Condition condition : cnn::bound_conditions) {
    curves.push_back(bounds.conditions[curves.size()]);
    curves.back().sides = [&at, condition](const Integer& size, Bits /*bits*/) {
      return leq(at(size).sides(condition).left, at(size).sides(condition).right);
    };
  }
  curves.push_back(bounds.below_half);
  curves.back().id = "bound < 1/2";
  curves.back().sides = [&](const Integer& size, Bits /*bits*/) { return lt(at(size).excess_risk, Rational(1, 2)); };
  save_plot(arguments, title, curves, n, bounds.below_half.from);
}

ExitStatus run(const Arguments& arguments) {
  Setting setting{.topology = {static_cast<int>(arguments.count("--kappa", 1, cnn::Topology::max_kappa)),
                               static_cast<int>(arguments.count("--L", 2, cnn::Topology::max_depth))},
                  .c2 = arguments.rational("--c2"),
                  .c3 = arguments.rational("--c3"),
                  .c4 = arguments.rational("--c4"),
                  .c5 = arguments.rational("--c5"),
                  .smoothness = {arguments.rational("--p"), arguments.rational("--C")}};
  if (arguments.has("--K")) setting.subnets = arguments.integer("--K");
  if (is_sweep(arguments)) {
    print_sweep(arguments, [&](const Integer& n) -> SweepRow {
      const Bounds at = cnn::bounds(setting, n);
      const ConditionAtN valid = {.id = "valid", .statement = "S1-S5", .purpose = {}, .verdict = at.risk.valid()};
      return {{at.terms, at.schedule, at.rates}, {{valid, at.below_half}, at.conditions}};
    });
    return ExitStatus::done;
  }
  const Integer n = arguments.integer("--n");
  const Bounds bounds = cnn::bounds(setting, n);

  const std::string title =
      fmt::format("Theorem 1 of the CNN paper for kappa = {}, L = {}", setting.topology.kappa, setting.topology.depth);
  plot_margins(arguments, bounds, setting, title, n);
  if (arguments.json()) {
    print_json(bounds, setting, n);
  } else {
    print_text(bounds, setting, title, n);
  }
  return ExitStatus::done;
}

const Registration registration(
    {.name = "bounds cnn",
     .summary = "Show what the CNN paper's theorem says at a given n",
     .options = {required("--n", "N", "Sample size, from 2 to 1e1000000, or a sweep FIRST:LAST[:ROWS]"),
                 required("--kappa", "K", "Side of a patch, from 1 to 64"),
                 required("--L", "L", "Layers of a subnet, from 2 to 100"),
                 option("--c2", "X", "The later layers start within c2 (log n)^2 of 0", "1"),
                 option("--c3", "X", "The first layer starts within c3 (log n)^2 n^tau of 0", "1"),
                 option("--c4", "X", "Weight of the ridge term", "1"),
                 option("--c5", "X", "Steps: t_n = ceil(c5 log(n) L_n). At least 1/(2 c4)", "1/2"),
                 option("--C", "X", "The patch function has |f(x) - f(z)| <= C |x - z|^p", "1"),
                 option("--p", "P", "Its smoothness, from 1/2 to 1", "1/2"),
                 option("--K", "N", "Number of subnets, if not n^(2 kappa^2 + 8)"), plot_option(), table_option()},
     .example = "squasher bounds cnn --n 1e30 --kappa 1 --L 2\nsquasher bounds cnn --n 1e3:1e30 --kappa 1 --L 2",
     .run = run});

}  // namespace
}  // namespace squasher::cli
