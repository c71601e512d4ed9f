#include "embedded/proof/deviation.hpp"

#include "embedded/program/kernels.hpp"
#include "squasher/networks/linear_maps.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::embedded {
namespace {

using regions::Curve, regions::sum_up;

Ball ball_around(const Rational& x) { return Ball(Interval(x, Bits{64})); }
bool are_same(const Meaning* a, const Meaning* b) { return a == b || *a == *b; }
double width_up(Bounds a) { return sum_up(a.upper, -a.lower); }

/// A word as a function of the value a that it stands for: (a - offset) * per_unit.
struct Reading {
  Ball offset;
  Ball per_unit;
};

/// v stands for offset + unit * (sum * multiplier / 2^shift - dropped), with 0 <= dropped <= 1 - 2^-shift.
/// That is an affine function of the values below; this subtracts the model's `weights` from it.
void turn_into_deviation(Ball* weights, const ProgramRow& row, const Meaning& v, std::span<const Reading> channels) {
  const Ball last_bit(ldexp(Interval(v.unit, Bits{64}), -std::int64_t{row.shift}));
  const Ball sum_unit = last_bit * Ball(row.multiplier);
  Ball constant = Ball(row.bias) * sum_unit;
  const std::size_t taps = row.weights.size() / channels.size();
  for (std::size_t j = 0; j < row.weights.size(); ++j) {
    const Reading& below = channels[j / taps];
    const Ball weight = Ball(static_cast<double>(row.weights[j])) * (sum_unit * below.per_unit);
    constant -= weight * below.offset;
    weights[1 + j] = weight - weights[1 + j];
  }
  weights[0] = ball_around(v.offset) - weights[0] + constant;
  if (row.shift > 0) weights[0] -= (ball_around(v.unit) - last_bit) * Ball(0.5, 0.5);
}

/// The forward domain. A value is the meaning of each unit.
class Deviating {
 public:
  using Value = std::vector<const Meaning*>;
  using Step = ForwardStep<Value>;

  Deviating(const Target& target, const Program& program)
      : target_(target), program_(program), ranges_(prove_no_overflow(program)) {
    result.weights = target.weights;
    result.units.resize(program.nodes.size());
    result.alarms.resize(program.nodes.size());
  }

  Value push(const Affine& affine, const Step& step) {
    const ProgramNode& node = program_.nodes[step.id];
    require(node.meanings.size() == affine.rows(), step.id, "a row has no meaning");
    const std::size_t positions = affine.windows.inputs();
    std::vector<Reading> channels;
    for (std::size_t unit = 0; unit < step[0].size(); ++unit) {
      const Meaning* meaning = step[0][unit - unit % positions];
      require(are_same(meaning, step[0][unit]), step.id, "the words of a channel differ in meaning");
      if (unit % positions != 0) continue;
      require(node.zeros.empty() || meaning->value(node.zeros[unit / positions]) == 0, step.id, "the padding is not 0");
      channels.push_back({ball_around(meaning->offset), ball_around(1 / meaning->unit)});
    }
    for (std::size_t row = 0; row < affine.rows(); ++row) {
      turn_into_deviation(&result.weights[affine.first_weight + row * affine.row_size()], node.rows[row],
                          node.meanings[row],
                          std::span(channels).subspan(row / affine.neurons * affine.inputs, affine.inputs));
    }
    return spread(node.meanings, step);
  }

  Value push(const Activate& activate, const Step& step) {
    const ProgramNode& node = program_.nodes[step.id];
    if (node.form == Form::clamp) {
      describe_clamp(activate, step);
      return step[0];
    }
    require(node.meanings.size() == 1, step.id, "the result has no meaning");
    for (const Meaning& meaning : program_.nodes[step.node.operands[0]].meanings) {
      require(meaning == *step[0][0], step.id, "the arguments differ in meaning");
    }
    if (node.form == Form::table) {
      describe_table(step);
    } else {
      const KernelUse kernel(program_.variant, activate);
      require(kernel.argument == *step[0][0] && kernel.result == node.meanings[0], step.id, "the kernel is misread");
      result.units[step.id].assign(step.node.size, {.noise = enclosure_of(kernel.error * kernel.result.unit).upper});
    }
    return spread(node.meanings, step);
  }

  [[nodiscard]] Value push(const Rearrangement& rearrangement, const Step& step) const {
    const ProgramNode& node = program_.nodes[step.id];
    return rearranged<const Meaning*>(rearrangement, step, [&](std::size_t k) {
      require(k < node.meanings.size() && node.meanings[k].value(node.zeros[k]) == 0, step.id, "a zero is not 0");
      return &node.meanings[k];
    });
  }

  Value push(const Product& /*product*/, const Step& step) {
    Value meanings = spread(program_.nodes[step.id].meanings, step);
    for (std::size_t i = 0; i < meanings.size(); ++i) {
      const Meaning& a = *step[0][i];
      const Meaning& b = *step[1][i];
      const Meaning expected{0, ldexp(a.unit * b.unit, program_.variant.word_bits - 1)};
      require(a.offset == 0 && b.offset == 0 && *meanings[i] == expected, step.id, "the product is misread");
      result.units[step.id].push_back({.noise = enclosure_of(expected.unit / 2).upper});
    }
    return meanings;
  }

  [[nodiscard]] static Value push(const Maximum& maximum, const Step& step) {
    Value meanings(step.node.size);
    for_each_window(maximum, [&](std::size_t unit, std::span<const std::size_t> sources) {
      meanings[unit] = step[0][sources[0]];
      for (const std::size_t source : sources) {
        require(are_same(meanings[unit], step[0][source]), step.id, "the words of a window differ in meaning");
      }
    });
    return meanings;
  }

  [[nodiscard]] static Value push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }

  Deviation result;

 private:
  static Value spread(const std::vector<Meaning>& meanings, const Step& step) {
    require(!meanings.empty() && step.node.size % meanings.size() == 0, step.id, "the meanings do not fit");
    Value units;
    for (const Meaning& meaning : meanings) units.insert(units.end(), step.node.size / meanings.size(), &meaning);
    return units;
  }

  void alarm(NodeId id, std::int64_t limit) {
    const std::int32_t word = activated(program_.variant, program_.nodes[id], limit);
    if (std::ranges::count(result.alarms[id], word) == 0) result.alarms[id].push_back(word);
  }

  /// Here G is the clamp itself. Ends that are no doubles are rounded outward, and the difference is noise.
  void describe_clamp(const Activate& activate, const Step& step) {
    require(is_identity(activate) || is_relu(activate), step.id, "a clamp stands for another function");
    const WordRange limits = program_.nodes[step.node.operands[0]].limits;
    Bounds low;
    Bounds high;
    for (std::size_t i = 0; i < step.node.size; ++i) {
      if (i == 0 || step[0][i] != step[0][i - 1]) {
        low = enclosure_of(step[0][i]->value(limits.lower));
        high = enclosure_of(step[0][i]->value(limits.upper));
        require(!is_relu(activate) || low == Bounds::point(0), step.id, "a ReLU does not start at 0");
      }
      const Bounds values = target_.values[step.id][i];
      const double below = std::max(sum_up(low.lower, -values.lower), 0.0);
      const double above = std::max(sum_up(values.upper, -high.upper), 0.0);
      if (below > 0) alarm(step.id, limits.lower);
      if (above > 0) alarm(step.id, limits.upper);
      UnitDeviation unit{{low.lower, high.upper}, std::max(width_up(low), width_up(high)), std::max(below, above)};
      // A ReLU that is dead in both networks is 0 in both, whatever its weights.
      if (is_relu(activate) && ranges_[step.id][i].upper == limits.lower && values.upper <= 0) unit = {{0, 0}};
      result.units[step.id].push_back(unit);
    }
  }

  void describe_table(const Step& step) {
    const ProgramNode& node = program_.nodes[step.id];
    const Curve& curve = *target_.rounded.curves[step.id];
    const WordRange limits = program_.nodes[step.node.operands[0]].limits;
    const Bounds low = enclosure_of(step[0][0]->value(limits.lower));
    const Bounds high = enclosure_of(step[0][0]->value(limits.upper));
    const double at_ends = std::max(width_up(curve.values(low)), width_up(curve.values(high)));
    const double noise = sum_up(table_error(curve, node, *step[0][0]), at_ends);

    const std::span<const Bounds> arguments = target_.values[step.node.operands[0]];
    Bounds z = arguments.front();
    for (const Bounds& argument : arguments) z = hull(z, argument);
    const double below = z.lower < low.lower ? width_up(curve.values({z.lower, low.lower})) : 0;
    const double above = z.upper > high.upper ? width_up(curve.values({high.upper, z.upper})) : 0;
    // Where the activation is flat, clamping its argument is no saturation.
    const double step_size = node.meanings[0].unit.to_double();
    if (below > step_size) alarm(step.id, limits.lower);
    if (above > step_size) alarm(step.id, limits.upper);
    for (const Bounds& argument : arguments) {
      const double saturation =
          std::max(argument.lower < low.lower ? below : 0, argument.upper > high.upper ? above : 0);
      result.units[step.id].push_back({{low.lower, high.upper}, noise, saturation});
    }
  }

  const Target& target_;
  const Program& program_;
  std::vector<std::vector<WordRange>> ranges_;
};

}  // namespace

double table_error(const Curve& curve, const ProgramNode& table, const Meaning& argument) {
  const Meaning& result = table.meanings.front();
  const Rational step = ldexp(argument.unit, table.position_bits);
  double worst = 0;
  for (std::size_t k = 0; k + 1 < table.knots.size(); ++k) {
    const Rational left = argument.offset + step * k;
    const Rational first = result.value(table.knots[k]);
    const Rational last = result.value(table.knots[k + 1]);
    const double slope = ((last - first) / step).to_double();
    if (!std::isfinite(slope)) return infinity;
    // Both the activation and the table's line, less slope * z. The line has its extremes at the ends.
    const Bounds curved = curve.offsets({enclosure_of(left).lower, enclosure_of(left + step).upper}, slope);
    const Bounds straight =
        hull(enclosure_of(first - Rational(slope) * left), enclosure_of(last - Rational(slope) * (left + step)));
    worst = std::max(worst, (curved - straight).magnitude());
  }
  return sum_up(worst, enclosure_of(result.unit / 2).upper);
}

Deviation deviation_from(const Target& target, const Program& program) {
  Deviating domain(target, program);
  std::vector<Meaning> inputs(program.inputs.size());
  Deviating::Value start;
  start.reserve(inputs.size());
  for (std::size_t j = 0; j < inputs.size(); ++j) start.push_back(&(inputs[j] = program.inputs[j].meaning()));
  const Deviating::Value outputs = sweep_forward(program.graph, domain, std::move(start), Keep::output).back();
  const NodeId last = program.graph.output_node();
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    require(program.outputs[k].meaning() == *outputs[k], last, "an output's format is not that of its word");
  }
  // Clamping a linear output to a range that holds the model's only brings it nearer, so the bound may leave it out.
  if (const auto* activate = std::get_if<Activate>(&program.graph[last].operation);
      activate != nullptr && is_identity(*activate) && program.nodes[last].form == Form::clamp) {
    if (domain.result.alarms[last].empty()) {
      for (UnitDeviation& unit : domain.result.units[last]) unit.clamp = {};
    }
  }
  return std::move(domain.result);
}

}  // namespace squasher::embedded
