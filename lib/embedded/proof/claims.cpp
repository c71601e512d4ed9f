#include "embedded/proof/claims.hpp"

#include <fmt/core.h>

#include "embedded/proof/error_bound.hpp"
#include "scalars/float_environment.hpp"

namespace squasher {
namespace embedded {
namespace {

// In multiply-adds, at effort 1.
constexpr double bound_work = 2e9;
constexpr double tolerance_work = 8e9;

constexpr int bound_digits = 4;

Rational rounded_up(double bound) { return Rational::parse(to_decimal(Interval(bound), bound_digits).hi); }

bool are_within(const std::vector<double>& bounds, const std::vector<double>& wanted) {
  return std::ranges::equal(bounds, wanted, std::less_equal());
}

/// The usual work, and then `more` if that leaves a bound above the one wanted.
std::vector<double> bounds_toward(const ErrorProblem& problem, const std::vector<double>& wanted, double more,
                                  const QuantizeOptions& options) {
  std::vector<double> bounds = bound_errors(problem, bound_work * options.effort, options);
  if (are_within(bounds, wanted)) return bounds;
  const std::vector<double> harder = bound_errors(problem, more * options.effort, options, wanted);
  std::ranges::transform(bounds, harder, bounds.begin(), std::ranges::min);
  return bounds;
}

/// For outputs in one format. Two scores are each within their bound, so a lead of more than the two largest bounds
/// is a true lead. So is one of more than the error of their difference, which is less where they err alike.
Integer class_margin(const ErrorProblem& problem, const Quantized& quantized) {
  const PortFormat& port = quantized.program.outputs.front();
  std::vector<Rational> bounds(2);
  if (const auto& threshold = quantized.class_threshold)
    bounds[0] = abs(port.offset + port.unit() * threshold->integer - threshold->value);
  for (const OutputError& error : quantized.errors) bounds.push_back(error.bound);
  std::sort(bounds.rbegin(), bounds.rend());
  Rational doubt = bounds[0] + bounds[1];
  const double difference = quantized.program.can_saturate() ? infinity : bound_differences(problem);
  if (difference < infinity) doubt = std::min(doubt, rounded_up(difference));
  return floor(doubt / port.unit()) + 1;
}

/// What is wrong with the class margin, the alarms or the tolerance, given the bounds. It is empty if nothing is.
std::string fault_beside_bounds(const ErrorProblem& problem, const Quantized& claimed, const QuantizeOptions& options) {
  const std::vector<PortFormat>& ports = claimed.program.outputs;
  if (claimed.class_margin) {
    const auto differs = [&](const PortFormat& port) { return port.meaning() != ports.front().meaning(); };
    if (std::ranges::any_of(ports, differs) || claimed.class_threshold.has_value() != (ports.size() == 1))
      return "the outputs cannot be compared as class scores";
    if (*claimed.class_margin < class_margin(problem, claimed)) return "the class margin is below what the bounds give";
  }
  for (NodeId id = 0; id < claimed.program.nodes.size(); ++id) {
    for (const std::int32_t word : problem.deviation.alarms[id]) {
      if (std::ranges::count(claimed.program.nodes[id].alarms, word) == 0)
        return fmt::format("node {} may saturate, and the code would not say so", id);
    }
  }
  for (std::size_t k = 0; options.has_tolerance() && claimed.meets_tolerance && k < ports.size(); ++k) {
    if (claimed.errors[k].bound > options.tolerance_of(k))
      return fmt::format("the bound of output {} is above its tolerance", k + 1);
  }
  return "";
}

}  // namespace

void prove_bounds(const Target& target, Quantized& quantized, const QuantizeOptions& options, bool aims_at_tolerance) {
  const ErrorProblem problem(target, quantized.program);
  const std::size_t outputs = quantized.errors.size();
  std::vector<double> wanted(2 * outputs, infinity);
  // What is below this stays below the tolerance when it is rounded up to four digits.
  for (std::size_t k = 0; aims_at_tolerance && k < outputs; ++k)
    wanted[outputs + k] = 0.998 * options.tolerance_of(k).to_double();
  const std::vector<double> bounds = bounds_toward(problem, wanted, tolerance_work, options);
  for (std::size_t k = 0; k < outputs; ++k) {
    quantized.errors[k].bound_on_grid = rounded_up(bounds[k]);
    quantized.errors[k].bound = rounded_up(bounds[outputs + k]);
  }
  for (NodeId id = 0; id < quantized.program.nodes.size(); ++id)
    quantized.program.nodes[id].alarms = problem.deviation.alarms[id];
  if (quantized.class_margin) quantized.class_margin = class_margin(problem, quantized);
}

}  // namespace embedded

Rechecked recheck(const Quantized& claimed, const InputBox& box, const QuantizeOptions& options) try {
  using namespace embedded;
  const StandardFloatEnvironment environment;
  const Program& program = claimed.program;
  prove_no_overflow(program);
  check_box(box, program.inputs.size());
  const std::size_t outputs = program.outputs.size();
  if (claimed.errors.size() != outputs) return {Verdict::refuted, "there is not one bound per output"};
  const Target target(program.graph, program.inputs, box, options);
  const ErrorProblem problem(target, program);
  if (std::string fault = fault_beside_bounds(problem, claimed, options); !fault.empty())
    return {Verdict::undecided, std::move(fault)};
  std::vector<double> wanted(2 * outputs);
  for (std::size_t k = 0; k < outputs; ++k) {
    wanted[k] = enclosure_of(claimed.errors[k].bound_on_grid).lower;
    wanted[outputs + k] = enclosure_of(claimed.errors[k].bound).lower;
  }
  const std::vector<double> bounds = bounds_toward(problem, wanted, 2 * tolerance_work, options);
  for (std::size_t goal = 0; goal < bounds.size(); ++goal) {
    if (bounds[goal] <= wanted[goal]) continue;
    return {Verdict::undecided,
            fmt::format("the bound {:.4g} of output {}{} was not derived again; the best is {:.4g}", wanted[goal],
                        goal % outputs + 1, goal < outputs ? " on the grid" : "", bounds[goal])};
  }
  return {Verdict::proved, "no operation can overflow, and every bound was derived again from the stored integers"};
} catch (const UnsoundProgram& fault) {
  return {Verdict::refuted, fault.what()};
}

}  // namespace squasher
