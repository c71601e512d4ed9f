#include "embedded/program/kernels.hpp"
#include "embedded/proof/deviation.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher {
namespace {

using namespace embedded;

/// The forward domain. A value is the node of the new graph that has the same integers.
class Unrounding {
 public:
  using Value = NodeId;
  using Step = ForwardStep<Value>;

  explicit Unrounding(const Program& program) : program_(program), result_{Graph(program.inputs.size()), {0}} {}

  /// A graph pads with 0, so the padding's words are subtracted first.
  Value push(const Affine& affine, const Step& step) {
    const ProgramNode& node = program_.nodes[step.id];
    const Value below = shifted(step[0], node.zeros, -1);
    bool rounds = false;
    for (std::size_t index = 0; index < node.rows.size(); ++index) {
      const ProgramRow& row = node.rows[index];
      const Rational scale = ldexp(Rational(row.multiplier), -std::max(row.shift, 2 - program_.variant.sum_bits));
      Integer bias = row.bias;
      for (std::size_t j = 0; j < row.weights.size() && !node.zeros.empty(); ++j) {
        bias += std::int64_t{row.weights[j]} *
                node.zeros[(index / affine.neurons * affine.terms() + j) / affine.windows.taps()];
      }
      // Rounding down loses a half, give or take a half.
      rounds = rounds || row.shift > 0;
      weights_.emplace_back(scale * bias - Rational(row.shift > 0 ? 1 : 0, 2));
      for (const std::int32_t weight : row.weights) weights_.emplace_back(scale * weight);
    }
    return add(affine, {below}, rounds ? 0.5 : 0);
  }

  Value push(const Activate& activate, const Step& step) {
    const ProgramNode& node = program_.nodes[step.id];
    const ProgramNode& affine = program_.nodes[step.node.operands[0]];
    Activate clamp = identity_activation();
    clamp.parameters = {static_cast<double>(affine.limits.lower), static_cast<double>(affine.limits.upper)};
    // A kernel's error holds beyond its limits too.
    const Value v = node.form == Form::kernel ? step[0] : add(clamp, {step[0]});
    if (node.form == Form::clamp) return v;

    const bool is_table = node.form == Form::table;
    const KernelUse kernel(program_.variant, activate);
    const Meaning& argument = is_table ? affine.meanings.at(0) : kernel.argument;
    const Meaning& word = is_table ? node.meanings.at(0) : kernel.result;
    const Bounds error = is_table ? table_error(regions::Curve(activate), node, argument) * enclosure_of(1 / word.unit)
                                  : enclosure_of(kernel.error);
    return scaled(add(activate, {scaled(v, argument)}), {-word.offset / word.unit, 1 / word.unit}, error.upper);
  }

  Value push(const Rearrangement& rearrangement, const Step& step) {
    std::vector<NodeId> operands;
    operands.reserve(step.node.operands.size());
    for (std::size_t k = 0; k < step.node.operands.size(); ++k) operands.push_back(step[k]);
    std::vector<std::int32_t> fills;
    fills.reserve(step.node.size);
    auto zero = program_.nodes[step.id].zeros.begin();
    for (const auto source : rearrangement.sources)
      fills.push_back(source.operand == Rearrangement::Source::zero ? *zero++ : 0);
    return shifted(add(rearrangement, operands), fills, 1);
  }

  Value push(const Product& product, const Step& step) {
    return scaled(add(product, {step[0], step[1]}), {0, ldexp(Rational(1), 1 - program_.variant.word_bits)}, 0.5);
  }

  Value push(const Maximum& maximum, const Step& step) { return add(maximum, {step[0]}); }
  static Value push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }

  NoisyGraph finish() && {
    result_.graph.set_weights(std::move(weights_));
    return std::move(result_);
  }

 private:
  Value add(Operation operation, std::vector<NodeId> operands, double noise = 0) {
    result_.noise.push_back(noise);
    return result_.graph.add(std::move(operation), std::move(operands));
  }

  Value scaled(Value operand, const Meaning& map, double noise = 0) {
    weights_.insert(weights_.end(), {Exact(map.offset), Exact(map.unit)});
    return add(Affine{.windows = Windows::pointwise(result_.graph[operand].size)}, {operand}, noise);
  }

  /// Adds sign * amount to each of equally long stretches.
  Value shifted(Value operand, const std::vector<std::int32_t>& amounts, std::int64_t sign) {
    if (std::ranges::count(amounts, 0) == std::ssize(amounts)) return operand;
    for (const std::int32_t amount : amounts) weights_.insert(weights_.end(), {Exact(sign * amount), Exact(1)});
    const Windows windows = Windows::pointwise(result_.graph[operand].size / amounts.size());
    return add(Affine{.groups = amounts.size(), .windows = windows}, {operand});
  }

  const Program& program_;
  NoisyGraph result_;
  std::vector<Exact> weights_;
};

}  // namespace

NoisyGraph noisy_graph_of(const Program& program) {
  const StandardFloatEnvironment environment;
  prove_no_overflow(program);
  Unrounding domain(program);
  static_cast<void>(sweep_forward(program.graph, domain, 0));
  return std::move(domain).finish();
}

}  // namespace squasher
