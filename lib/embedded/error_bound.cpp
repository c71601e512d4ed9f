// Let e be the program's pre-activations less the target's, and h the same for the values. With the deviation
// delta = d + D a of deviation.hpp, and a diagonal Q of difference quotients of the activations,
//   e = W h(below) + delta,   h = Q e + noise.
// So an output's error is exactly the sum over all neurons of delta and noise, each times a sensitivity. One zonotope
// holds both executions, and so gives ranges for delta and Q. With delta_effect.hpp, that is the first bound.
//
// It forgets that the deltas of different layers are nearly linear in the same inputs, and largely cancel. So predict e
// by the affine forms
//   p = W M p(below) + (the affine part of delta),   M = the middle of Q.
// Then e - p obeys the same recursion, with only the rest of delta, and with noise + (Q - M) p. The second bound is
// the range of the last M p plus those terms times the same sensitivities.

#include "embedded/error_bound.hpp"

#include "embedded/delta_effect.hpp"
#include "embedded/deviation.hpp"
#include "embedded/enclosure.hpp"
#include "embedded/sensitivity_forms.hpp"
#include "embedded/splitting.hpp"

namespace squasher::embedded {
namespace {

/// What one layer adds, per neuron, to its pre-activations and to its values.
struct LocalErrors {
  std::vector<Ball> before;
  std::vector<Ball> after;
};

/// Both executions over one box, taken through the layers.
struct JointPass {
  Zonotope values;
  AffineForms prediction;
  bool keeps_slopes = false;
  // These have an entry per layer.
  std::vector<std::vector<Ball>> inputs = {};
  std::vector<std::vector<Relaxation>> relaxations = {};
  std::vector<AffineForms> slopes = {};
  std::vector<LocalErrors> whole = {};
  std::vector<LocalErrors> unpredicted = {};

  void advance(const ChainLayer<Ball>& layer, const LayerDeviation& deviation) {
    const std::size_t neurons = layer.neurons();
    inputs.push_back(values.intervals);
    Zonotope delta = values.mapped(deviation.weights);
    const std::vector<Bounds> delta_bounds = delta.bounds();
    values = values.mapped(layer);
    LocalErrors& all = whole.emplace_back(LocalErrors{std::vector<Ball>(neurons), {neurons, deviation.noise}});
    LocalErrors& rest = unpredicted.emplace_back(all);
    for (std::size_t i = 0; i < neurons; ++i) {
      all.before[i] = ball_of(delta_bounds[i]);
      values.add(i, ball_of(hull(delta_bounds[i], {0, 0})));
      Ball& centre = delta.forms.centre(i);
      rest.before[i] = embedded::deviation(centre);
      centre = Ball(centre.is_finite() ? centre.midpoint() : 0.0);
    }
    if (!relaxations.empty()) delta.forms.add_product(layer, prediction);
    prediction = std::move(delta.forms);

    const std::vector<Ball> predicted = prediction.ranges();
    const std::vector<Bounds> z = values.bounds();
    // The inputs' symbols are the only ones that the two executions share.
    std::optional<AffineForms> by_inputs;
    const std::size_t shared = (slopes.empty() ? values.forms : slopes.front()).symbols();
    if (keeps_slopes) by_inputs = values.forms.truncated(std::min(shared, most_slope_symbols));
    std::vector<Relaxation>& relaxed = relaxations.emplace_back(neurons);
    for (std::size_t i = 0; i < neurons; ++i) {
      relaxed[i] = relax(layer.shape.activation, z[i], deviation.clamps[i]);
      values.activate(i, relaxed[i]);
      values.add(i, deviation.noise);
      const Ball quotient = ball_of(relaxed[i].slopes);
      prediction.scale(i, quotient.midpoint());
      rest.after[i] = plus_product(rest.after[i], embedded::deviation(quotient), predicted[i]);
    }
    if (by_inputs) slopes.push_back(slope_forms(layer.shape.activation, std::move(*by_inputs), z, relaxed));
  }
};

std::vector<Ball> first_bound(const JointPass& pass, const std::vector<LayerDeviation>& deviations,
                              const Sensitivities& sensitivity) {
  std::vector<Ball> totals(pass.relaxations.back().size());
  for (std::size_t layer = 0; layer < deviations.size(); ++layer) {
    const std::vector<Ball> effect = delta_effect(deviations[layer].weights, pass.inputs[layer],
                                                  pass.whole[layer].before, sensitivity.to_pre_activations[layer]);
    for (std::size_t k = 0; k < totals.size(); ++k) totals[k] += effect[k];
    add_weighted(totals, sensitivity.to_values[layer], pass.whole[layer].after.data());
  }
  return totals;
}

std::vector<Ball> second_bound(const JointPass& pass, const Sensitivities& sensitivity) {
  std::vector<Ball> totals = pass.prediction.ranges();
  for (std::size_t layer = 0; layer < pass.unpredicted.size(); ++layer) {
    add_weighted(totals, sensitivity.to_pre_activations[layer], pass.unpredicted[layer].before.data());
    add_weighted(totals, sensitivity.to_values[layer], pass.unpredicted[layer].after.data());
  }
  return totals;
}

double work_per_box(const Chain<Ball>& chain) {
  const std::size_t outputs = chain.back().neurons();
  double work = 3 * zonotope_work(chain) + (wants_sensitivity_forms(chain) ? sensitivity_forms_work(chain) : 0);
  for (const ChainLayer<Ball>& layer : chain) {
    work += delta_effect_work(layer, outputs) +
            static_cast<double>(outputs * (layer.weights.size() + 50 * layer.neurons()));
  }
  return work;
}

/// The goals are each output's bound on the grid, and then each output's bound anywhere.
Assessment assess(const Target& target, const std::vector<LayerDeviation>& deviations, const Box& box) {
  const Chain<Ball>& chain = target.chain;
  JointPass pass{Zonotope::of_box(target.with_rounding(box)), AffineForms(0), wants_sensitivity_forms(chain)};
  for (std::size_t layer = 0; layer < chain.size(); ++layer) {
    pass.values.forms.name_largest_radii(symbols_to_name(chain, layer));
    pass.advance(chain[layer], deviations[layer]);
  }
  Sensitivities sensitivity = sensitivities(chain, pass.relaxations);
  if (pass.keeps_slopes) narrow_sensitivities(chain, pass.slopes, sensitivity);
  const std::size_t outputs = chain.back().neurons();
  const std::vector<Ball> first = first_bound(pass, deviations, sensitivity);
  const std::vector<Ball> second = second_bound(pass, sensitivity);

  std::vector<Ball> rounding(box.size());
  for (std::size_t j = 0; j < box.size(); ++j) rounding[j] = Ball(0, target.rounding[j]);
  std::vector<Ball> by_rounding(outputs);
  add_weighted(by_rounding, sensitivity.to_inputs, rounding.data());

  Assessment assessment{.bounds = std::vector<double>(2 * outputs), .merits = cut_merits(box, sensitivity.to_inputs)};
  for (std::size_t k = 0; k < outputs; ++k) {
    const Bounds error = intersect(bounds_of(first[k]), bounds_of(second[k]));
    assessment.bounds[k] = error.magnitude();
    assessment.bounds[outputs + k] = bounds_of(ball_of(error) + by_rounding[k]).magnitude();
  }
  return assessment;
}

Box centre_of(Box box) {
  for (Bounds& side : box) side.lower = side.upper = side.approx_middle();
  return box;
}

/// The error is never more than the distance between the two ranges' far ends.
double crude_bound(const PortFormat& format, Bounds values) {
  const Rational above = format.value(format.range.upper) - Rational(values.lower);
  const Rational below = Rational(values.upper) - format.value(format.range.lower);
  return Interval(std::max(above, below), Bits{53}).upper_double();
}

}  // namespace

ErrorBounds bound_errors(const Target& target, const Program& program, double work, unsigned threads,
                         std::optional<double> wanted) {
  const std::vector<LayerDeviation> deviations = deviation_from(target, program);
  const std::size_t outputs = program.outputs.size();
  const auto assess_and_probe = [&](Box& box, std::size_t serial) {
    Assessment assessment = assess(target, deviations, box);
    // Splitting cannot get below the bound at a single point.
    if (serial % 16 == 0) assessment.reached = assess(target, deviations, centre_of(box)).bounds;
    return assessment;
  };
  // A tiny model should answer at once, so past this share of the work ever larger gains are asked for.
  const double patience = std::pow(static_cast<double>(weight_count(target.chain)) / 400, 3);
  const auto is_settled = [&](std::size_t goal, const Progress& progress) {
    if (wanted) return goal < outputs || progress.bound <= *wanted || progress.reached > *wanted;
    const double least_gain = 0.01 * std::max(1.0, std::pow(progress.spent / patience, 2));
    return progress.bound <= 1.1 * progress.reached || progress.earlier_bound <= (1 + least_gain) * progress.bound;
  };
  const SplittingResult found = split_and_bound(target.grid, {.assess = assess_and_probe,
                                                              .is_settled = is_settled,
                                                              .work_per_box = work_per_box(target.chain),
                                                              .work = work,
                                                              .threads = threads});
  ErrorBounds bounds;
  for (std::size_t k = 0; k < outputs; ++k) {
    const double crude = crude_bound(program.outputs[k], target.values.back()[k]);
    bounds.anywhere.push_back(std::min(found.bounds[outputs + k], crude));
    bounds.on_grid.push_back(std::min(found.bounds[k], bounds.anywhere.back()));
  }
  return bounds;
}

}  // namespace squasher::embedded
