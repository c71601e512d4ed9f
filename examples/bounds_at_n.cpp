// What the regression paper's Theorem 1 asks for and promises as n grows, for the smallest architecture.

#include <fmt/core.h>

#include <squasher/theory/regression_bounds.hpp>

using namespace squasher;

int main() {
  const regression::Architecture net{.d = 1, .k0 = 2, .L = 2};
  fmt::print("{:>8}  {:>14}  {:>14}  {:>12}  conditions that fail\n", "n", "subnets", "steps", "excess risk");
  for (const int n : {10, 100, 339, 340, 1'000'000}) {
    const regression::Bounds bounds = regression::bounds(net, n);
    std::string failing;
    for (const ConditionAtN& condition : bounds.conditions) {
      if (condition.verdict != Verdict::proved) {
        failing += fmt::format("{} (from {})  ", condition.id, condition.from->to_string());
      }
    }
    fmt::print("{:>8}  {:>14}  {:>14}  {:>12}  {}\n", n, to_short_string(bounds["k_n"], 4),
               to_short_string(bounds["t_n"], 4), to_short_string(bounds["tolerance"], 4),
               failing.empty() ? "none" : failing);
  }
}
