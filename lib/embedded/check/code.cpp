// A program's run is that of its noisy graph, with each unit moved a little. Such a move is a change of the unit's
// bias, and the engines' bounds hold for any weights within given intervals, chosen anew for each point and unit.

#include <fmt/core.h>

#include "embedded/check/question.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/embedded/check_code.hpp"

namespace squasher {
namespace {

using Integers = std::vector<std::int32_t>;

/// A part with no more integer points than this is decided by running them.
constexpr double most_points_to_run = 64;

Graph enclosing_graph(const Program& program) {
  constexpr Bits bits{128};
  NoisyGraph noisy = noisy_graph_of(program);
  std::vector<Interval> weights = noisy.graph.weights_as<Interval>(bits);
  for (NodeId id = 1; id < noisy.noise.size(); ++id) {
    if (noisy.noise[id] == 0) continue;
    const auto& affine = std::get<Affine>(noisy.graph[id].operation);
    for (std::size_t row = 0; row < affine.rows(); ++row) {
      weights[affine.first_weight + row * affine.row_size()] += Interval(-noisy.noise[id], noisy.noise[id]);
    }
  }
  noisy.graph.set_weights(std::move(weights));
  return std::move(noisy.graph);
}

/// The integers, within the input's range, that are at most `slack` units from the side.
Range integers_near(const Range& side, const PortFormat& port, const Rational& slack) {
  const auto clamped = [&](const Integer& n) { return std::clamp<Integer>(n, port.range.lower, port.range.upper); };
  return {clamped(ceil((*side.low - port.offset) / port.unit() - slack)),
          clamped(floor((*side.high - port.offset) / port.unit() + slack))};
}

UnsafeSet in_integers(UnsafeSet set, const Program& program) {
  check_box(set.box, program.inputs.size());
  for (std::size_t j = 0; j < set.box.size(); ++j)
    set.box[j] = integers_near(set.box[j], program.inputs[j], Rational(1, 2));
  for (LinearInequality& inequality : set.inequalities) {
    const auto convert = [&](std::vector<LinearInequality::Term>& terms, const std::vector<PortFormat>& ports) {
      for (auto& [index, weight] : terms) {
        if (index >= ports.size())
          throw InputError("the property names an input or an output that the code does not have");
        inequality.constant += weight * ports[index].offset;
        weight *= ports[index].unit();
      }
    };
    convert(inequality.inputs, program.inputs);
    convert(inequality.outputs, program.outputs);
  }
  return set;
}

bool is_unsafe(const UnsafeSet& set, const Integers& inputs, const Integers& outputs) {
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    if (!set.box[j].contains(inputs[j])) return false;
  }
  std::vector<bool> is_met;
  for (const LinearInequality& inequality : set.inequalities) {
    Rational sum = inequality.constant;
    for (const auto& [index, weight] : inequality.inputs) sum += weight * inputs[index];
    for (const auto& [index, weight] : inequality.outputs) sum += weight * outputs[index];
    is_met.push_back(sum.sign() >= (inequality.is_strict ? 1 : 0));
  }
  return std::ranges::any_of(set.conjunctions, [&](const std::vector<std::uint32_t>& conjunction) {
    return std::ranges::all_of(conjunction, [&](std::uint32_t place) { return is_met[place]; });
  });
}

Integers nearest_integers(std::span<const double> point) {
  Integers integers;
  for (const double x : point) integers.push_back(static_cast<std::int32_t>(std::lround(x)));
  return integers;
}

/// Puts a counterexample in the property's terms. Integers whose values lie in the box itself are preferred.
void translate(CodeCheckResult& found, const Program& program, const Property& property, const Property& integral) {
  Counterexample& counterexample = found.result.counterexample.value();
  Integers& inputs = found.input_integers = nearest_integers(convert_all<double>(counterexample.input));
  const Integers outputs = run(program, inputs);
  std::size_t set = 0;
  while (!is_unsafe(integral.unsafe.at(set), inputs, outputs)) ++set;
  const InputBox& box = property.unsafe[set].box;
  Integers inner = inputs;
  for (std::size_t j = 0; j < inner.size(); ++j) {
    const Range side = integers_near(box[j], program.inputs[j], 0);
    if (!side.is_empty())
      inner[j] = static_cast<std::int32_t>(std::clamp<Rational>(inner[j], *side.low, *side.high).to_double());
  }
  if (is_unsafe(integral.unsafe[set], inner, run(program, inner))) inputs = inner;

  found.output_integers = run(program, inputs);
  counterexample = {};
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    counterexample.input.emplace_back(std::clamp(program.inputs[j].value(inputs[j]), *box[j].low, *box[j].high));
  }
  for (std::size_t k = 0; k < program.outputs.size(); ++k) {
    counterexample.outputs.emplace_back(program.outputs[k].value(found.output_integers[k]), Bits{128});
  }
}

}  // namespace

// There is no other arithmetic in which the point might not fail, so the engines need not look on.
std::optional<Counterexample> embedded::replay(const Question& question, std::span<const double> point) {
  const Integers inputs = nearest_integers(point);
  if (!is_unsafe(question.unsafe, inputs, run(*question.program, inputs))) return {};
  return Counterexample{.input = {inputs.begin(), inputs.end()}, .outputs = {}, .fails_in_float32 = true};
}

CheckResult embedded::decide_on_grid(const Question& question, regions::Box& part) {
  double count = 1;
  std::vector<double> point;
  for (regions::Bounds& side : part) {
    side = {std::ceil(side.lower), std::floor(side.upper)};
    if (side.lower > side.upper) return {Verdict::proved};
    count *= side.approx_width() + 1;
    point.push_back(side.lower);
  }
  if (count > most_points_to_run) return {};
  for (CheckResult result{.verdict = Verdict::proved, .parts = 1};; ++result.parts) {
    result.counterexample = replay(question, point);
    if (result.counterexample) result.verdict = Verdict::refuted;
    std::size_t j = 0;
    for (; j < part.size() && ++point[j] > part[j].upper; ++j) point[j] = part[j].lower;
    if (result.counterexample || j == part.size()) return result;
  }
}

CodeCheckResult check_code(const Program& program, const Property& property, const CheckOptions& options) {
  const StandardFloatEnvironment environment;
  if (!(options.seconds >= 0)) throw InputError("the seconds must not be negative");
  Budget budget(Budget::unlimited, options.seconds, options.watch);
  if (property.inputs != program.inputs.size() || property.outputs != program.outputs.size()) {
    throw InputError(fmt::format("the property has {} inputs and {} outputs, but the code has {} and {}",
                                 property.inputs, property.outputs, program.inputs.size(), program.outputs.size()));
  }
  CodeCheckResult found;
  Property integral{property.inputs, property.outputs};
  for (const UnsafeSet& set : property.unsafe) {
    integral.unsafe.push_back(in_integers(set, program));
    for (std::size_t j = 0; j < set.box.size(); ++j) {
      const PortFormat& port = program.inputs[j];
      found.clamps_inputs = found.clamps_inputs || *set.box[j].low < port.value(port.range.lower) - port.unit() / 2 ||
                            *set.box[j].high > port.value(port.range.upper) + port.unit() / 2;
    }
  }
  const Graph graph = enclosing_graph(program);
  const regions::RoundedGraph rounded(graph);
  found.result = embedded::decide(rounded, integral, options.threads, options.seeks_counterexamples, budget, &program);
  if (found.result.counterexample) translate(found, program, property, integral);
  return found;
}

}  // namespace squasher
