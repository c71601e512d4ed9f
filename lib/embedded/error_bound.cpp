// Let e be the program's pre-activations less the target's, and h the same for the values. With the deviation
// delta = d + D a of deviation.hpp, and a diagonal Q of difference quotients of the activations,
//   e = W h(below) + delta,   h = Q e + noise.
// So an output's error is exactly the sum over all neurons of delta and noise, each times a sensitivity. One zonotope
// holds both executions, and so gives ranges for delta and Q. That is the first bound.
//
// It forgets that the deltas are known, nearly linear functions that largely cancel. So predict e by the affine forms
//   p = W M p(below) + (the affine part of delta),   M = the middle of Q.
// Then e - p obeys the same recursion, with only the rest of delta, and with noise + (Q - M) p. The second bound is
// the range of the last M p plus those terms times the same sensitivities.

#include "embedded/error_bound.hpp"

#include "embedded/deviation.hpp"
#include "embedded/enclosure.hpp"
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
  std::vector<std::vector<Relaxation>> relaxations = {};
  std::vector<LocalErrors> whole = {};
  std::vector<LocalErrors> unpredicted = {};

  void advance(const ChainLayer<Ball>& layer, const LayerDeviation& deviation) {
    const std::size_t neurons = layer.neurons();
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
    std::vector<Relaxation>& relaxed = relaxations.emplace_back(neurons);
    for (std::size_t i = 0; i < neurons; ++i) {
      relaxed[i] = relax(layer.shape.activation, z[i], deviation.clamps[i]);
      values.activate(i, relaxed[i]);
      values.add(i, deviation.noise);
      const Ball quotient = ball_of(relaxed[i].slopes);
      prediction.scale(i, quotient.midpoint());
      rest.after[i] += embedded::deviation(quotient) * predicted[i];
    }
  }
};

std::vector<Ball> plus_effects(std::vector<Ball> totals, const std::vector<LocalErrors>& errors,
                               const Sensitivities& sensitivity) {
  for (std::size_t layer = 0; layer < errors.size(); ++layer) {
    add_weighted(totals, sensitivity.to_pre_activations[layer], errors[layer].before.data());
    add_weighted(totals, sensitivity.to_values[layer], errors[layer].after.data());
  }
  return totals;
}

/// The goals are each output's bound on the grid, and then each output's bound anywhere.
Assessment assess(const Target& target, const std::vector<LayerDeviation>& deviations, const Box& box) {
  const Chain<Ball>& chain = target.chain;
  JointPass pass{Zonotope::of_box(target.with_rounding(box)), AffineForms(0)};
  for (std::size_t layer = 0; layer < chain.size(); ++layer) {
    pass.values.forms.name_largest_radii(symbols_to_name(chain, layer));
    pass.advance(chain[layer], deviations[layer]);
  }
  const Sensitivities sensitivity = sensitivities(chain, pass.relaxations);
  const std::size_t outputs = chain.back().neurons();
  const std::vector<Ball> first = plus_effects(std::vector<Ball>(outputs), pass.whole, sensitivity);
  const std::vector<Ball> second = plus_effects(pass.prediction.ranges(), pass.unpredicted, sensitivity);

  std::vector<Ball> rounding(box.size());
  for (std::size_t j = 0; j < box.size(); ++j) rounding[j] = Ball(0, target.rounding[j]);
  std::vector<Ball> by_rounding(outputs);
  add_weighted(by_rounding, sensitivity.to_inputs, rounding.data());

  Assessment assessment{.bounds = std::vector<double>(2 * outputs), .merits = cut_merits(box, sensitivity.to_inputs)};
  for (std::size_t k = 0; k < outputs; ++k) {
    Bounds error = intersect(bounds_of(first[k]), bounds_of(second[k]));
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
  const auto is_settled = [&](std::size_t goal, const Progress& progress) {
    if (wanted) return goal < outputs || progress.bound <= *wanted || progress.reached > *wanted;
    return progress.bound <= 1.05 * progress.reached || progress.earlier_bound <= 1.02 * progress.bound;
  };
  const double backward_work = 2 * static_cast<double>(outputs * weight_count(target.chain));
  const SplittingResult found =
      split_and_bound(target.grid, {.assess = assess_and_probe,
                                    .is_settled = is_settled,
                                    .work_per_box = 3 * zonotope_work(target.chain) + backward_work,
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
