// Let e be the program's affine nodes less the model's, and h the same for the activations. With the deviation
// delta = d + D a of deviation.hpp, and a diagonal Q of difference quotients of the activations,
//   e = W h(below) + delta,   h = Q e + noise.
// So an output's error is exactly the sum over all units of delta and noise, each times a sensitivity. The joint pass
// holds both runs, and so gives ranges for delta and Q. With delta_effect.hpp, that is the first bound.
//
// It forgets that the deltas of different layers are nearly linear in the same inputs, and largely cancel. So predict e
// by the affine forms
//   p = W M p(below) + (the affine part of delta),   M = the middle of Q.
// Then e - p obeys the same recursion, with only the rest of delta, and with noise + (Q - M) p. The second bound is
// the range of the last M p plus those terms times the same sensitivities.
//
// The third runs the recursion forward in intervals. It also carries the error through a maximum or a product.

#include "embedded/proof/error_bound.hpp"

#include "embedded/program/kernels.hpp"
#include "embedded/proof/delta_effect.hpp"

namespace squasher::embedded {
namespace {

constexpr std::size_t outputs_per_sweep = 64;
/// Past this many multiply-adds, outputs get only the third bound.
constexpr double most_backward_work = 2e10;

/// The backward domain. It takes some outputs' sensitivities down, and adds up what each node contributes to them.
class Sensitivities {
 public:
  /// A block with a column per output, as enclosures and perhaps as affine forms. It is empty for 0.
  struct Adjoint {
    std::vector<Ball> balls;
    std::optional<AffineForms> forms = {};
  };

  Sensitivities(const ErrorProblem& problem, const JointPass& pass, std::span<const JointPass::Value> values,
                std::size_t outputs)
      : first(outputs),
        second(outputs),
        by_rounding(outputs),
        problem_(problem),
        pass_(pass),
        values_(values),
        symbols_(pass.shared_symbols()) {}

  static void add(Adjoint& total, Adjoint share) {
    if (total.balls.empty()) std::swap(total, share);
    if (share.balls.empty()) return;
    add_each(total.balls.data(), share.balls.data(), share.balls.size());
    if (total.forms) total.forms->add(share.forms.value());
  }

  Adjoint pull(const Affine& affine, const BackwardStep& step, const Adjoint& above) {
    if (above.balls.empty()) return {};
    const LocalErrors& local = pass_.locals[step.id];
    // With many inputs there will be no halving, so one box may take long.
    const bool uses_gram = gram_work(affine) <= (step.graph.inputs() > 64 ? 3e7 : 1e5);
    const std::vector<Ball> effect =
        delta_effect(affine, problem_.deviation.weights.data(), values_[step.target()].intervals, local.whole,
                     above.balls, uses_gram);
    add_each(first.data(), effect.data(), first.size());
    add_weighted(second, above.balls, local.unpredicted.data());
    work += (uses_gram ? gram_work(affine) : 0) + columns() * (3 * multiply_adds(affine) + 50 * units(step));

    const Ball* weights = problem_.target.weights.data();
    Adjoint below{pulled(affine, weights, above.balls)};
    if (!above.forms) return below;
    work += columns() * static_cast<double>(above.forms->symbols() + 3) * (multiply_adds(affine) + 8 * units(step));
    if (problem_.names_going_down[step.id]) {
      below.forms = above.forms->resized(symbols_).pulled_back_naming_radii(affine, weights);
      symbols_ = below.forms->symbols();
    } else {
      below.forms = above.forms->pulled_back(affine, weights);
    }
    return narrowed(std::move(below));
  }

  Adjoint pull(const Activate& /*activate*/, const BackwardStep& step, const Adjoint& above) {
    if (above.balls.empty()) return {};
    collect(step, above);
    const LocalErrors& local = pass_.locals[step.id];
    Adjoint below{above.balls};
    for (std::size_t at = 0; at < below.balls.size(); ++at) {
      below.balls[at] = times_slopes(below.balls[at], local.slopes[at / first.size()]);
    }
    if (!above.forms) return below;
    work += 200 * columns() * units(step);
    below.forms = above.forms->times(local.slope_forms.value());
    return narrowed(std::move(below));
  }

  static Adjoint pull(const Rearrangement& rearrangement, const BackwardStep& step, const Adjoint& above) {
    if (above.balls.empty()) return {};
    Adjoint below{apply_transposed(rearrangement, step.operand, step.target_size(), above.balls)};
    if (above.forms) below.forms = above.forms->pulled_back(rearrangement, step.operand, step.target_size());
    return below;
  }

  /// A maximum or a product. Its local errors are its whole error.
  template <class Kind>
  Adjoint pull(const Kind& /*kind*/, const BackwardStep& step, const Adjoint& above) {
    if (step.operand == 0 && !above.balls.empty()) collect(step, above);
    return {};
  }

  /// Per output. The second lacks the prediction.
  std::vector<Ball> first;
  std::vector<Ball> second;
  std::vector<Ball> by_rounding;
  double work = 0;

 private:
  [[nodiscard]] double columns() const { return static_cast<double>(first.size()); }
  static double units(const BackwardStep& step) { return static_cast<double>(step.node.size); }

  void collect(const BackwardStep& step, const Adjoint& above) {
    const LocalErrors& local = pass_.locals[step.id];
    add_weighted(first, above.balls, local.whole.data());
    add_weighted(second, above.balls, local.unpredicted.data());
    if (!local.by_rounding.empty()) add_weighted(by_rounding, above.balls, local.by_rounding.data());
  }

  static Adjoint narrowed(Adjoint adjoint) {
    const std::vector<Ball> ranges = adjoint.forms.value().ranges();
    for (std::size_t at = 0; at < ranges.size(); ++at) {
      adjoint.balls[at] = ball_of(intersect(bounds_of(adjoint.balls[at]), bounds_of(ranges[at])));
    }
    return adjoint;
  }

  const ErrorProblem& problem_;
  const JointPass& pass_;
  std::span<const JointPass::Value> values_;
  std::size_t symbols_;
};

/// The joint pass over one box, and the backward sweeps that it serves.
class BoxErrors {
 public:
  BoxErrors(const ErrorProblem& problem, const Box& part)
      : spreads(part.size()),
        problem_(problem),
        pass_(problem),
        values_(sweep_forward(problem.target.graph, pass_, pass_.start(part))) {
    work = pass_.work;
  }

  /// The third bound: two per output, as in the joint pass.
  [[nodiscard]] const std::vector<Ball>& by_intervals() const { return values_.back().errors; }

  /// The same by the first two bounds, for each of `count` weighted sums of the outputs. `seed` is a block.
  std::vector<Bounds> along(std::vector<Ball> seed, std::size_t count) {
    const Graph& graph = problem_.target.graph;
    Sensitivities sums(problem_, pass_, values_, count);
    add_weighted(sums.second, seed, values_.back().prediction.ranges().data());
    Sensitivities::Adjoint top{std::move(seed)};
    if (problem_.keeps_slope_forms) top.forms = AffineForms(top.balls).resized(pass_.shared_symbols());
    const std::vector<Ball> to_inputs = sweep_backward(graph, sums, graph.output_node(), std::move(top)).balls;
    if (!to_inputs.empty()) add_weighted(sums.by_rounding, to_inputs, &values_.front().errors[1], 2);
    for (std::size_t at = 0; at < to_inputs.size(); ++at) spreads[at / count] += to_inputs[at].radius();
    work += sums.work;
    std::vector<Bounds> errors;
    for (std::size_t k = 0; k < count; ++k) {
      errors.insert(errors.end(),
                    {intersect(bounds_of(sums.first[k]), bounds_of(sums.second[k])), bounds_of(sums.by_rounding[k])});
    }
    return errors;
  }

  /// Per input, how uncertain the gradients along it were.
  std::vector<double> spreads;
  double work = 0;

 private:
  const ErrorProblem& problem_;
  JointPass pass_;
  std::vector<JointPass::Value> values_;
};

Box centre_of(Box box) {
  for (Bounds& side : box) side = Bounds::point(side.approx_middle());
  return box;
}

/// The error is never more than the distance between the two ranges' far ends.
double crude_bound(const PortFormat& format, Bounds values) {
  const Bounds words{enclosure_of(format.value(format.range.lower)).lower,
                     enclosure_of(format.value(format.range.upper)).upper};
  return (words - values).magnitude();
}

}  // namespace

Assessment assess_errors(const ErrorProblem& problem, const Box& part, const std::stop_token& stop) {
  const Target& target = problem.target;
  const std::size_t outputs = target.graph.outputs();
  BoxErrors box(problem, part);
  std::vector<Bounds> errors(2 * outputs);
  std::ranges::transform(box.by_intervals(), errors.begin(), [](const Ball& error) { return bounds_of(error); });
  for (std::size_t from = 0; from < outputs; from += outputs_per_sweep) {
    if (box.work > most_backward_work || stop.stop_requested()) break;
    const std::size_t count = std::min(outputs_per_sweep, outputs - from);
    std::vector<Ball> seed(outputs * count);
    for (std::size_t k = 0; k < count; ++k) seed[(from + k) * count + k] = Ball(1.0);
    const std::vector<Bounds> swept = box.along(std::move(seed), count);
    for (std::size_t at = 0; at < swept.size(); ++at)
      errors[2 * from + at] = intersect(errors[2 * from + at], swept[at]);
  }
  Assessment assessment{std::vector<double>(2 * outputs), {}, std::move(box.spreads), box.work};
  // Halving a side promises its width times the spread of the gradient along it.
  for (std::size_t j = 0; j < part.size(); ++j) {
    const double width = target.approx_input(j, part[j].upper) - target.approx_input(j, part[j].lower);
    assessment.merits[j] = width * std::clamp(assessment.merits[j], 1e-280, 1e280);
  }
  for (std::size_t k = 0; k < outputs; ++k) {
    assessment.bounds[k] = errors[2 * k].magnitude();
    assessment.bounds[outputs + k] = (errors[2 * k] + errors[2 * k + 1]).magnitude();
  }
  return assessment;
}

double bound_differences(const ErrorProblem& problem) {
  const std::size_t outputs = problem.program.outputs.size();
  const std::size_t pairs = outputs * (outputs - 1) / 2;
  if (pairs == 0 || pairs > 2 * outputs_per_sweep ||
      10 * static_cast<double>(pairs) * problem.target.work() > most_backward_work)
    return infinity;
  std::vector<Ball> seed(outputs * pairs);
  for (std::size_t i = 0, pair = 0; i < outputs; ++i) {
    for (std::size_t j = 0; j < i; ++j, ++pair) {
      seed[i * pairs + pair] = Ball(1.0);
      seed[j * pairs + pair] = Ball(-1.0);
    }
  }
  const std::vector<Bounds> errors = BoxErrors(problem, problem.target.grid).along(std::move(seed), pairs);
  double worst = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair)
    worst = std::max(worst, (errors[2 * pair] + errors[2 * pair + 1]).magnitude());
  return worst;
}

std::vector<double> bound_errors(const ErrorProblem& problem, double work, const QuantizeOptions& options,
                                 const std::vector<double>& wanted) {
  const Target& target = problem.target;
  const auto assess = [&](const Box& part, std::size_t serial) {
    Assessment assessment = assess_errors(problem, part, options.watch.stop);
    // Halving cannot get below the bound at a single point.
    if (serial % 16 == 0 && 5 * assessment.work <= work)
      assessment.reached = assess_errors(problem, centre_of(part)).bounds;
    return assessment;
  };
  // A tiny model should answer at once, so past this share of the work ever larger gains are asked for.
  const double patience = std::pow(static_cast<double>(target.weights.size()) / 400, 3);
  const auto is_settled = [&](std::size_t goal, const Progress& progress) {
    if (!wanted.empty()) return progress.bound <= wanted[goal] || progress.reached > wanted[goal];
    const double least_gain = 0.01 * std::max(1.0, std::pow(progress.spent / patience, 2));
    return progress.bound <= 1.1 * progress.reached || progress.earlier_bound <= (1 + least_gain) * progress.bound;
  };
  std::vector<double> bounds =
      halve_and_bound(target.grid, {assess, is_settled, work, options.threads, options.watch, "bounding the error"});
  const std::size_t outputs = bounds.size() / 2;
  for (std::size_t k = 0; k < outputs; ++k) {
    bounds[outputs + k] =
        std::min(crude_bound(problem.program.outputs[k], target.values.back()[k]), bounds[outputs + k]);
    bounds[k] = std::min(bounds[outputs + k], bounds[k]);
  }
  return bounds;
}

}  // namespace squasher::embedded
