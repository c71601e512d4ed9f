#include <fmt/core.h>

#include "squasher/embedded/box.hpp"
#include "squasher/io/vnnlib.hpp"

namespace squasher {

std::string vnnlib_result(const CheckResult& result, bool softmax) {
  if (result.verdict == Verdict::proved) return "unsat\n";
  if (!result.counterexample) return result.ran_out ? "timeout\n" : "unknown\n";

  std::string pairs;
  const auto add = [&](char letter, std::size_t index, const std::string& value) {
    pairs += fmt::format("{}({}_{} {})", pairs.empty() ? "" : "\n ", letter, index, value);
  };
  const std::vector<Exact>& input = result.counterexample->input;
  for (std::size_t j = 0; j < input.size(); ++j) {
    const std::string digits = exact_decimal(input[j].to_rational());
    add('X', j, digits.find('/') == std::string::npos ? digits : fmt::format("{}", input[j].to_double()));
  }
  std::vector<Interval> outputs = result.counterexample->outputs;
  if (softmax) {
    Interval total;
    for (Interval& output : outputs) total += output = exp(output);
    for (Interval& output : outputs) output /= total;
  }
  for (std::size_t k = 0; k < outputs.size(); ++k) add('Y', k, fmt::format("{}", outputs[k].approx_double()));
  return "sat\n(" + pairs + ")\n";
}

}  // namespace squasher
