#include "embedded/proof/joint_pass.hpp"

#include "embedded/program/kernels.hpp"

namespace squasher::embedded {
namespace {

using regions::Curve;

constexpr std::size_t input_symbols = 64;
constexpr std::size_t hidden_symbols = 24;
constexpr std::size_t most_slope_symbols = 16;
constexpr std::size_t most_sensitivity_symbols = 1024;
/// The symbols of one pass cost at most about this many multiply-adds.
constexpr double symbol_work = 3e8;
// Relaxing a unit takes about as long as this many.
constexpr double smooth_work = 800;
constexpr double clamp_work = 100;
/// Below this, the slope of a kernel is a normal double.
constexpr double far_tail = 300;

/// G(z) - slope * z lies in `offset`.
struct Strip {
  double slope = 0;
  Bounds offset;
  Bounds values;
  /// Holds every difference quotient.
  Bounds slopes;
};

/// For G(z) = g(z clamped), where g is the identity unless there is a curve.
Strip strip_of(const Curve* curve, Bounds z, Bounds clamp) {
  const Bounds inner{clamp.clamp(z.lower), clamp.clamp(z.upper)};
  const auto values_on = [&](Bounds t) { return curve != nullptr ? curve->values(t) : t; };
  const Bounds values = values_on(inner);
  if (inner != z && inner.lower == inner.upper) return {0, values, values, {0, 0}};
  if (inner == z && curve == nullptr) return {1, {0, 0}, values, {1, 1}};

  Bounds slopes = curve != nullptr ? curve->slopes(inner) : Bounds{1, 1};
  if (inner != z) slopes = hull(slopes, {0, 0});
  const double rise =
      curve != nullptr ? curve->approximate(inner.upper) - curve->approximate(inner.lower) : inner.approx_width();
  const double slope = slopes.clamp(rise / z.approx_width());
  if (!z.is_finite() || !std::isfinite(slope)) return {0, values, values, slopes};

  const auto gap = [&](double at) { return values_on(Bounds::point(clamp.clamp(at))) - slope * Bounds::point(at); };
  Bounds offset = curve != nullptr ? curve->offsets(inner, slope) : hull(gap(inner.lower), gap(inner.upper));
  // Beyond the clamp the gap is linear, so its extremes there are at the ends.
  if (z.lower < inner.lower) offset = hull(offset, gap(z.lower));
  if (z.upper > inner.upper) offset = hull(offset, gap(z.upper));
  return {slope, offset, values, slopes};
}

/// The same for the sigmoid, from at most four of its values. The search over boxes spends most of its time here.
Strip sigmoid_strip(Bounds z) {
  const auto at = [](double t) {
    const Activated<Ball> sigma = bare::sigmoid(Ball(t));
    return Activated<Bounds>{bounds_of(sigma.value), bounds_of(sigma.slope)};
  };
  const Activated<Bounds> left = at(z.lower);
  const Activated<Bounds> right = at(z.upper);
  const Bounds values{left.value.lower, right.value.upper};
  const Bounds at_ends = hull(left.slope, right.slope);
  const Bounds slopes{at_ends.lower, z.contains(0) ? 0.25 : at_ends.upper};
  const double slope = slopes.clamp(z.approx_width() > 1e-6 ? values.approx_width() / z.approx_width() : 0);

  // The gap is greatest at an end or where the sigmoid is concave, and there it is below any tangent. The best one
  // touches at log(s^2 / slope), where s is the larger root of s (1 - s) = slope. Likewise where it is convex.
  const double s = (1 + std::sqrt(std::max(1 - 4 * slope, 0.0))) / 2;
  const double touch = std::log(s * s / slope);
  const auto tangent_gap = [&](Bounds side, double guess) {
    const Bounds t = Bounds::point(side.clamp(guess));
    const Activated<Bounds> sigma = at(t.lower);
    return sigma.value - slope * t + (sigma.slope - Bounds::point(slope)) * (side - t);
  };
  Bounds offset = hull(left.value - slope * Bounds::point(z.lower), right.value - slope * Bounds::point(z.upper));
  if (z.upper > 0) offset.upper = std::max(offset.upper, tangent_gap({std::max(z.lower, 0.0), z.upper}, touch).upper);
  if (z.lower < 0) offset.lower = std::min(offset.lower, tangent_gap({z.lower, std::min(z.upper, 0.0)}, -touch).lower);
  return {slope, offset, values, slopes};
}

/// tanh(z) = 2 sigma(2z) - 1.
Strip kernel_strip(Activation kernel, Bounds z) {
  if (kernel == Activation::sigmoid) return sigmoid_strip(z);
  const Strip half = sigmoid_strip(2 * z);
  return {4 * half.slope, 2 * half.offset - Bounds::point(1), 2 * half.values - Bounds::point(1), 4 * half.slopes};
}

/// Turns the form of an argument z into one of g'(z), for g(z) = k sigma(k z) plus a constant.
void turn_into_slope(AffineForms& forms, std::size_t unit, std::optional<Activation> kernel, Bounds z, Bounds slopes) {
  const Ball flat = ball_of(slopes);
  const double width = z.approx_width();
  if (kernel && 1e-6 < width && width < 8 && z.magnitude() < far_tail) {
    const double k = kernel == Activation::tanh ? 2 : 1;
    const auto slope_at = [k](double t) { return (k * k) * bounds_of(bare::sigmoid(Ball(k * t)).slope); };
    const Bounds left = slope_at(z.lower);
    const Bounds right = slope_at(z.upper);
    const double chord = (right.lower - left.lower) / width;
    const Bounds at_ends = hull(left - chord * Bounds::point(z.lower), right - chord * Bounds::point(z.upper));
    // A function departs from its chord by its second derivative times -[0, width^2 / 8], and g''' = g' (k^2 - 6 g').
    const Bounds bend = hull(slopes * (Bounds::point(k * k) - 6 * slopes), {0, 0});
    const Bounds span = Bounds::point(z.upper) - Bounds::point(z.lower);
    const Ball offset = ball_of(at_ends - bend * (0.125 * (span * span)));
    if (offset.radius() + std::abs(chord) * forms.centre(unit).radius() < 0.8 * flat.radius()) {
      forms.scale(unit, chord);
      forms.centre(unit) = bare::sum(forms.centre(unit), offset);
      return;
    }
  }
  forms.scale(unit, 0);
  forms.centre(unit) = flat;
}

}  // namespace

ErrorProblem::ErrorProblem(const Target& model, const Program& integers)
    : target(model),
      program(integers),
      deviation(deviation_from(model, integers)),
      named_going_up(integers.nodes.size()),
      names_going_down(integers.nodes.size()) {
  const Graph& graph = target.graph;
  std::vector<NodeId> layers;
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (std::holds_alternative<Affine>(graph[id].operation)) layers.push_back(id);
  }
  double work = 0;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    const NodeId id = layers[layer];
    const auto& affine = std::get<Affine>(graph[id].operation);
    // A radius loses nothing in the layer that reads it, and the last layer is bounded from the top down.
    if (!affine.windows.axes.empty() || (layer > 0 && layer + 2 >= layers.size())) continue;
    const std::size_t radii = affine.input_size();
    const std::size_t count = layer == 0                    ? std::min(radii, input_symbols)
                              : radii <= 2 * hidden_symbols ? radii
                                                            : hidden_symbols;
    work += 3 * static_cast<double>(count) * (target.work() - target.rounded.work[id]);
    if (work < symbol_work) named_going_up[id] = count;
  }
  // From the top hidden layer down, while the symbols are few and two layers lie below to cancel them.
  std::size_t symbols = 0;
  for (std::size_t layer = layers.size(); layer-- > 2;) {
    if (layer + 1 == layers.size()) continue;
    const auto& affine = std::get<Affine>(graph[layers[layer]].operation);
    if (!affine.windows.axes.empty() || (symbols + affine.rows()) * graph.outputs() > most_sensitivity_symbols) break;
    symbols += affine.rows();
    names_going_down[layers[layer]] = true;
  }
  keeps_slope_forms =
      layers.size() >= 4 && (graph.inputs() <= most_slope_symbols || symbols > 0) &&
      static_cast<double>((symbols + most_slope_symbols) * graph.outputs()) * target.work() < symbol_work;
}

JointPass::Value JointPass::start(const Box& part) const {
  const Target& target = problem_.target;
  Value value{AffineForms(), {}, AffineForms(part.size()), {}};
  for (const Bounds& side : target.reals(part)) value.intervals.push_back(ball_of(side));
  for (const double rounding : target.rounding) value.errors.insert(value.errors.end(), {Ball(), up_to(rounding)});
  value.forms = AffineForms(value.intervals);
  return value;
}

JointPass::Value JointPass::push(const Affine& affine, const Step& step) {
  const Ball* weights = problem_.target.weights.data();
  const Ball* deviation = problem_.deviation.weights.data();
  const std::size_t count = problem_.named_going_up[step.id];
  AffineForms below = step[0].forms.resized(count > 0 ? symbols_ : step[0].forms.symbols());
  const std::vector<AffineForms::Named> named = below.take_largest_radii(count);
  if (symbols_ == 0 && step.node.operands[0] == 0) shared_symbols_ = std::min(named.size(), most_slope_symbols);
  symbols_ += named.size();

  Value value{below.mapped(affine, weights, Bias::added, named), biases_of(affine, weights),
              below.mapped(affine, deviation, Bias::added, named), std::vector<Ball>(2 * step.node.size)};
  // The intervals and the errors go through the weights together, as one block that fills a vector.
  std::vector<Ball> block(4 * step.operand_size(0));
  for (std::size_t j = 0; j < step.operand_size(0); ++j) {
    block[4 * j] = step[0].intervals[j];
    std::copy_n(&step[0].errors[2 * j], 2, &block[4 * j + 1]);
  }
  block = apply(affine, weights, block, Bias::left_out);
  for (std::size_t i = 0; i < step.node.size; ++i) {
    value.intervals[i] = bare::sum(value.intervals[i], block[4 * i]);
    std::copy_n(&block[4 * i + 1], 2, &value.errors[2 * i]);
  }
  const std::vector<Ball> delta_by_forms = value.prediction.ranges();
  const std::vector<Ball> by_forms = value.forms.ranges();
  LocalErrors& local = locals[step.id];
  local.whole = pushed(affine, deviation, step[0].intervals);
  local.unpredicted.resize(step.node.size);
  arguments_.resize(step.node.size);
  for (std::size_t i = 0; i < step.node.size; ++i) {
    const Bounds delta = intersect(bounds_of(local.whole[i]), bounds_of(delta_by_forms[i]));
    local.whole[i] = ball_of(delta);
    Ball& predicted = value.prediction.centre(i);
    local.unpredicted[i] = spread_of(predicted);
    predicted = middle_of(predicted);

    // The program's run has the delta and the model's has not. The program is also within its error of the model.
    const Bounds either = hull(delta, {0, 0});
    value.forms.centre(i) = bare::sum(value.forms.centre(i), ball_of(either));
    value.errors[2 * i] = bare::sum(value.errors[2 * i], local.whole[i]);
    arguments_[i] = intersect(intersect(bounds_of(by_forms[i]), bounds_of(value.intervals[i])) + either,
                              problem_.target.values[step.id][i] + hull(bounds_of(value.errors[2 * i]), {0, 0}));
  }
  if (step.node.operands[0] != 0) value.prediction.add(step[0].prediction.mapped(affine, weights, Bias::left_out));
  const auto columns = static_cast<double>(below.symbols() + 2);
  work += 3 * columns * multiply_adds(affine) + 18 * static_cast<double>((value.forms.symbols() + 2) * step.node.size);
  return value;
}

JointPass::Value JointPass::push(const Activate& activate, const Step& step) {
  const Form form = problem_.program.nodes[step.id].form;
  const Curve* curve = form == Form::clamp ? nullptr : &*problem_.target.rounded.curves[step.id];
  const std::optional<Activation> kernel = form == Form::kernel ? activate.rule->kernel : std::nullopt;
  Value value = step[0];
  const std::vector<Ball> predicted = value.prediction.ranges();
  LocalErrors& local = locals[step.id];
  local.slopes.resize(step.node.size);
  local.whole = local.unpredicted = std::vector<Ball>(step.node.size);
  if (problem_.keeps_slope_forms) local.slope_forms = value.forms.resized(shared_symbols_);
  for (std::size_t i = 0; i < step.node.size; ++i) {
    const UnitDeviation& unit = problem_.deviation.units[step.id][i];
    const Strip strip = kernel && arguments_[i].magnitude() < far_tail ? kernel_strip(*kernel, arguments_[i])
                                                                       : strip_of(curve, arguments_[i], unit.clamp);
    const double size = regions::sum_up(unit.noise, unit.saturation);
    const Bounds noise{-size, size};
    local.slopes[i] = strip.slopes;
    if (local.slope_forms) turn_into_slope(*local.slope_forms, i, kernel, arguments_[i], strip.slopes);
    // In a small box, most units of a ReLU pass everything on unchanged.
    if (curve == nullptr && size == 0 && strip.slopes == Bounds::point(1)) {
      value.intervals[i] = ball_of(strip.values);
      continue;
    }
    value.forms.scale(i, strip.slope);
    value.forms.centre(i) = bare::sum(value.forms.centre(i), ball_of(strip.offset + noise));
    value.intervals[i] = ball_of(strip.values + noise);

    const Ball quotient = ball_of(strip.slopes);
    value.prediction.scale(i, middle_of(quotient).midpoint());
    local.whole[i] = up_to(size);
    local.unpredicted[i] = bare::sum(local.whole[i], bare::product(spread_of(quotient), predicted[i]));
    value.errors[2 * i] = ball_of(bounds_of(value.errors[2 * i]) * strip.slopes + noise);
    value.errors[2 * i + 1] = times_slopes(value.errors[2 * i + 1], strip.slopes);
    if (unit.saturation > 0) {
      local.by_rounding.resize(step.node.size);
      local.by_rounding[i] = up_to(2 * unit.saturation);
      value.errors[2 * i + 1] = bare::sum(value.errors[2 * i + 1], local.by_rounding[i]);
    }
  }
  work += 3 * (curve != nullptr ? smooth_work : clamp_work) * static_cast<double>(step.node.size);
  return value;
}

JointPass::Value JointPass::push(const Rearrangement& rearrangement, const Step& step) const {
  const auto forms = [&](AffineForms Value::*member) {
    std::vector<const AffineForms*> operands;
    operands.reserve(step.node.operands.size());
    for (std::size_t k = 0; k < step.node.operands.size(); ++k) operands.push_back(&(step[k].*member));
    return AffineForms::rearranged(rearrangement, operands);
  };
  const auto balls = [&](std::vector<Ball> Value::*member, std::size_t columns) {
    return apply(
        rearrangement, [&](std::size_t k) { return (step[k].*member).data(); }, columns, Ball());
  };
  return {forms(&Value::forms), balls(&Value::intervals, 1), forms(&Value::prediction), balls(&Value::errors, 2)};
}

/// The node's whole error, as intervals have it, counts as its own. No sensitivity then passes through it.
JointPass::Value JointPass::start_afresh(NodeId id, std::vector<Ball> intervals, std::vector<Ball> errors) {
  LocalErrors& local = locals[id];
  for (std::size_t i = 0; i < intervals.size(); ++i) {
    local.whole.push_back(errors[2 * i]);
    local.by_rounding.push_back(errors[2 * i + 1]);
  }
  local.unpredicted = local.whole;
  work += clamp_work * static_cast<double>(intervals.size());
  AffineForms forms(intervals);
  AffineForms prediction(intervals.size());
  return {std::move(forms), std::move(intervals), std::move(prediction), std::move(errors)};
}

/// a' b' - a b = (a' - a) b' + a (b' - b).
JointPass::Value JointPass::push(const Product& /*product*/, const Step& step) {
  std::vector<Ball> intervals;
  std::vector<Ball> errors;
  for (std::size_t i = 0; i < step.node.size; ++i) {
    const Bounds a = bounds_of(step[0].intervals[i]);
    const Bounds b = bounds_of(step[1].intervals[i]);
    const Bounds noise = regions::around(0, problem_.deviation.units[step.id][i].noise);
    const auto error = [&](std::size_t at) {
      return bounds_of(step[0].errors[at]) * b + a * bounds_of(step[1].errors[at]);
    };
    intervals.push_back(ball_of(a * b + noise));
    errors.insert(errors.end(), {ball_of(error(2 * i) + noise), ball_of(error(2 * i + 1))});
  }
  return start_afresh(step.id, std::move(intervals), std::move(errors));
}

/// The error lies between those of the two runs' winners. Sensitivities would count every unit that could win.
JointPass::Value JointPass::push(const Maximum& maximum, const Step& step) {
  std::vector<Ball> intervals;
  std::vector<Ball> errors;
  for_each_window(maximum, [&](std::size_t /*unit*/, std::span<const std::size_t> sources) {
    Bounds largest{-infinity, -infinity};
    for (const std::size_t source : sources) {
      const Bounds value = bounds_of(step[0].intervals[source]);
      largest = {std::max(largest.lower, value.lower), std::max(largest.upper, value.upper)};
    }
    intervals.push_back(ball_of(largest));
    for (std::size_t column = 0; column < 2; ++column) {
      Bounds error{infinity, -infinity};
      for (const std::size_t source : sources) {
        if (bounds_of(step[0].intervals[source]).upper < largest.lower) continue;
        error = hull(error, bounds_of(step[0].errors[2 * source + column]));
      }
      errors.push_back(ball_of(error));
    }
  });
  return start_afresh(step.id, std::move(intervals), std::move(errors));
}

JointPass::Value JointPass::push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }

}  // namespace squasher::embedded
