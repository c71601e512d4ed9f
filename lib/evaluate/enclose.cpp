#include "squasher/evaluate/enclose.hpp"

#include <fmt/core.h>

#include <map>

#include "evaluate/backend.hpp"
#include "evaluate/escalation.hpp"
#include "evaluate/graph/networks.hpp"
#include "squasher/evaluate/evaluator.hpp"

namespace squasher::detail {
namespace {

using Groups = std::map<Arithmetic, Indices>;

Groups group(const Indices& indices, const std::vector<Arithmetic>& arithmetics) {
  Groups groups;
  for (const std::size_t index : indices) groups[arithmetics[index]].push_back(index);
  return groups;
}

bool is_uniform(const std::vector<Arithmetic>& arithmetics) {
  return std::ranges::adjacent_find(arithmetics, std::not_equal_to()) == arithmetics.end();
}

Interval in_raw_units(const Interval& output, const AffineScale& label) {
  return label.offset.to_interval(output.precision()) + label.scale.to_interval(output.precision()) * output;
}

/// Evaluates, then computes again whatever fell short, in a better arithmetic.
class Refinement {
 public:
  Refinement(const Problem& problem, const EncloseOptions& options, std::size_t samples)
      : problem_(problem),
        shape_(problem.shape),
        backend_{problem, options.threads},
        samples_(samples),
        estimate_(estimate(problem, options.accuracy, samples)),
        escalation_(options.accuracy, estimate_.useful_bits, !problem.scaling.label.empty()),
        wants_gradient_(options.gradient),
        per_output_(estimate_.samples),
        per_gradient_(estimate_.subnets) {}

  Enclosures run() {
    first_pass();
    while (refine_outputs() || refine_risk() || refine_gradient()) {
    }
    result_.bits = bits_;
    return std::move(result_);
  }

 private:
  void first_pass() {
    // An output does not mind saturated sigmoids, and Ball takes them at any size, so it is always worth a try.
    const bool all_in_balls = estimate_.base.range == Range::narrow && !estimate_.has_boxes();
    const auto cheapest = [&](Arithmetic guess) {
      return all_in_balls || guess.range < Range::far ? estimate_.base : guess;
    };
    std::vector<Arithmetic> subnets = estimate_.subnets;
    if (!wants_gradient_) {
      std::ranges::transform(subnets, subnets.begin(), cheapest);
      std::ranges::transform(per_output_, per_output_.begin(), cheapest);
    }
    if (is_uniform(subnets) && is_uniform(per_output_)) {
      const Arithmetic arithmetic = use(join(subnets[0], per_output_[0]));
      result_ = backend_.whole(arithmetic, samples_, wants_gradient_);
      std::ranges::fill(per_output_, arithmetic);
      std::ranges::fill(per_gradient_, arithmetic);
      return;
    }
    result_.outputs.resize(samples_ * shape_.outputs());
    compute_outputs(all_indices(samples_), subnets);
    if (!wants_gradient_) return;
    result_.gradient.resize(shape_.weight_count());
    compute_gradient(all_indices(shape_.subnets()));
  }

  bool refine_outputs() {
    const std::size_t width = shape_.outputs();
    const std::vector<AffineScale>& scale = problem_.scaling.label;
    return raise_outputs([&](std::size_t sample) {
      Arithmetic next = per_output_[sample];
      for (std::size_t i = sample * width; i < (sample + 1) * width; ++i) {
        const Interval& output = result_.outputs[i];
        next = join(next, scale.empty() ? escalation_.after(output, per_output_[sample])
                                        : escalation_.after(in_raw_units(output, scale[0]), per_output_[sample]));
      }
      return next;
    });
  }

  // The risk and the output bias's derivative depend on all outputs alike.
  bool refine_risk() {
    if (size_of(problem_.labels) == 0) return false;
    if (!result_.risk) compute_risk();
    const Arithmetic least = *std::ranges::min_element(per_output_);
    Arithmetic next = escalation_.after(*result_.risk, least);
    if (wants_gradient_ && shape_.has_output_bias()) {
      next = join(next, escalation_.after(result_.gradient[shape_.output_bias_index()], least));
    }
    return next != least && raise_outputs([&](std::size_t /*sample*/) { return next; });
  }

  // First a subnet's own arithmetic goes up. If that does not help, the residuals are to blame, and follow.
  bool refine_gradient() {
    if (!wants_gradient_) return false;
    const Arithmetic residuals = *std::ranges::min_element(per_output_);
    Arithmetic for_residuals = residuals;
    Indices short_subnets;
    for (std::size_t subnet = 0; subnet < shape_.subnets(); ++subnet) {
      const Arithmetic used = per_gradient_[subnet];
      Arithmetic next = used;
      for_each_entry(subnet, [&](const Interval& entry) { next = join(next, escalation_.after(entry, used)); });
      if (next == used) continue;
      const Arithmetic matching = Arithmetic::with(used.bits, std::min(used.range, Range::wide));
      if (was_raised_[subnet] && join(residuals, matching) != residuals && residuals != tried_residuals_[subnet]) {
        for_residuals = join(for_residuals, matching);
        tried_residuals_[subnet] = residuals;
      } else if (escalation_.affords(next, work(short_subnets.size() + 1, samples_))) {
        per_gradient_[subnet] = next;
        was_raised_[subnet] = true;
      } else {
        continue;
      }
      short_subnets.push_back(subnet);
    }
    if (short_subnets.empty()) return false;
    raise_outputs([&](std::size_t /*sample*/) { return for_residuals; });
    compute_gradient(short_subnets);
    return true;
  }

  bool raise_outputs(auto wanted_for) {
    Indices raised;
    for (std::size_t sample = 0; sample < samples_; ++sample) {
      const Arithmetic next = join(per_output_[sample], wanted_for(sample));
      if (next == per_output_[sample] || !escalation_.affords(next, work(shape_.subnets(), raised.size() + 1)))
        continue;
      per_output_[sample] = next;
      raised.push_back(sample);
    }
    if (!raised.empty()) compute_outputs(raised, estimate_.subnets);
    return !raised.empty();
  }

  void compute_outputs(const Indices& samples, const std::vector<Arithmetic>& per_subnet) {
    const std::size_t width = shape_.outputs();
    Indices contributing = all_indices(shape_.subnets());
    std::erase_if(contributing, [&](std::size_t subnet) {
      return shape_.outer_count() > 0 && interval_at(problem_.weights, shape_.outer_index(subnet), bits_).is_zero();
    });
    const Groups subnet_groups = group(contributing, per_subnet);
    for (const auto& [for_samples, part] : group(samples, per_output_)) {
      const Bits bits(use(subnet_groups.empty() ? for_samples : join(for_samples, subnet_groups.rbegin()->first)).bits);
      const Interval bias =
          shape_.has_output_bias() ? interval_at(problem_.weights, shape_.output_bias_index(), bits) : Interval();
      std::vector<Interval> sums(part.size() * width, bias);
      for (const auto& [for_subnets, subnets] : subnet_groups) {
        add_each(sums.data(), backend_.outputs(use(join(for_samples, for_subnets)), subnets, part).data(), sums.size());
      }
      for (std::size_t i = 0; i < sums.size(); ++i) result_.outputs[part[i / width] * width + i % width] = sums[i];
    }
    result_.risk.reset();
    output_weights_.clear();
  }

  void compute_risk() {
    const Bits bits(bits_.value + 32);
    const std::vector<Interval> labels = backend_.labels(bits);
    ridge_ = interval_at(problem_.ridge, 0, bits);
    ridged_.clear();
    for (std::size_t subnet = 0; shape_.kind() == NetworkKind::convolutional && subnet < shape_.subnets(); ++subnet) {
      ridged_.push_back(interval_at(problem_.weights, shape_.outer_index(subnet), bits));
    }
    SquaredLoss<Interval> loss;
    loss.set_sample_count(samples_, {&ridge_, 1});
    result_.risk = loss.risk(result_.outputs, labels, ridge_, ridged_).with_precision(bits_);
    if (!wants_gradient_) return;
    const std::span<const Interval> weights = loss.output_weights();
    output_weights_.assign(weights.begin(), weights.end());
    if (!shape_.has_output_bias()) return;
    result_.gradient[shape_.output_bias_index()] = loss.output_bias_derivative().with_precision(bits_);
  }

  void compute_gradient(const Indices& all_subnets) {
    if (output_weights_.empty()) compute_risk();
    const Groups sample_groups = group(all_indices(samples_), estimate_.samples);
    for (const auto& [for_subnets, subnets] : group(all_subnets, per_gradient_)) {
      const Shape part = shape_.with_subnets(subnets.size());
      std::vector<Interval> sums(part.weight_count());
      for (const auto& [for_samples, samples] : sample_groups) {
        const Arithmetic arithmetic = use(join(for_samples, for_subnets));
        add_each(sums.data(), backend_.gradient(arithmetic, subnets, samples, output_weights_).data(), sums.size());
      }
      const std::size_t weights = shape_.weights_per_subnet();
      for (std::size_t i = 0; i < subnets.size(); ++i) {
        std::copy_n(&sums[i * weights], weights, &result_.gradient[subnets[i] * weights]);
        if (shape_.outer_count() == 0) continue;
        Interval& outer = result_.gradient[shape_.outer_index(subnets[i])] = sums[part.outer_index(i)];
        if (!ridged_.empty()) SquaredLoss<Interval>::add_ridge_gradient(ridge_, {&ridged_[subnets[i]], 1}, &outer);
      }
    }
  }

  void for_each_entry(std::size_t subnet, auto visit) const {
    const std::size_t weights = shape_.weights_per_subnet();
    std::for_each_n(&result_.gradient[subnet * weights], weights, visit);
    if (shape_.outer_count() > 0) visit(result_.gradient[shape_.outer_index(subnet)]);
  }

  [[nodiscard]] double work(std::size_t subnets, std::size_t samples) const {
    const std::size_t positions = std::max<std::size_t>(problem_.image.pixels(), 1);
    return static_cast<double>(subnets * shape_.weights_per_subnet()) * static_cast<double>(samples * positions);
  }

  Arithmetic use(Arithmetic arithmetic) {
    bits_ = std::max(bits_, Bits(arithmetic.working_bits()));
    return arithmetic;
  }

  const Problem& problem_;
  const Shape& shape_;
  Backend backend_;
  std::size_t samples_;
  Estimate estimate_;
  Escalation escalation_;
  bool wants_gradient_;
  /// The least arithmetic that went into each sample's outputs, and into each subnet's gradient.
  std::vector<Arithmetic> per_output_, per_gradient_;
  std::vector<bool> was_raised_ = std::vector<bool>(shape_.subnets());
  /// The residuals' arithmetic when a subnet last asked for a better one, which the limit may have refused.
  std::vector<std::optional<Arithmetic>> tried_residuals_ = std::vector<std::optional<Arithmetic>>(shape_.subnets());

  Enclosures result_;
  Bits bits_ = default_precision;
  /// Empty while they do not match the outputs.
  std::vector<Interval> output_weights_;
  Interval ridge_;
  std::vector<Interval> ridged_;
};

void check_scaling(const Problem& problem) {
  const Scaling& scaling = problem.scaling;
  if (scaling.inputs.empty() && scaling.label.empty()) return;
  if (problem.shape.kind() != NetworkKind::parallel) throw InputError("only a parallel network can have a scaling");
  if (!scaling.inputs.empty()) check_size("input scales", scaling.inputs.size(), problem.shape.inputs());
  if (!scaling.label.empty()) check_size("label scales", scaling.label.size(), 1);
  for (const auto* scales : {&scaling.inputs, &scaling.label}) {
    for (const AffineScale& scale : *scales) {
      if (scale.scale.sign() <= 0)
        throw InputError(fmt::format("a scale is {}; it must be positive", scale.scale.to_string()));
    }
  }
}

}  // namespace

Enclosures enclose(const Problem& problem, const EncloseOptions& options) {
  check_scaling(problem);
  if (needs_graph(problem, options)) return enclose_through_graph(problem, options);
  const std::size_t samples =
      checked_sample_count(problem.shape, problem.image, size_of(problem.weights), size_of(problem.inputs));
  if (size_of(problem.labels) > 0) check_size("labels", size_of(problem.labels), samples * problem.shape.outputs());
  if (options.gradient && size_of(problem.labels) == 0) throw InputError("the gradient of the risk needs labels");

  Enclosures result = Refinement(problem, options, samples).run();
  for (const AffineScale& label : problem.scaling.label) {
    const Interval factor = square(label.scale.to_interval(result.bits));
    for (Interval& output : result.outputs) output = in_raw_units(output, label);
    if (result.risk) *result.risk *= factor;
    for (Interval& entry : result.gradient) entry *= factor;
  }
  // A ball around a tiny sum of squares reaches below 0.
  const bool sum_of_squares = at_least(interval_at(problem.ridge, 0, default_precision), 0) == Verdict::proved;
  if (result.risk && sum_of_squares) result.risk = max(*result.risk, 0);

  round_to_fixed_precision(result, options.accuracy);
  return result;
}

}  // namespace squasher::detail
