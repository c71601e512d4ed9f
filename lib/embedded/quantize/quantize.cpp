#include "squasher/embedded/quantize.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "embedded/program/kernels.hpp"
#include "embedded/proof/claims.hpp"
#include "embedded/proof/error_bound.hpp"
#include "embedded/quantize/design.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/embedded/error_search.hpp"
#include "squasher/evaluate/points.hpp"

namespace squasher {
namespace {

using namespace embedded;

/// In multiply-adds.
constexpr double search_work = 2e7;
/// A costlier or less certain program has to divide the error by this.
constexpr double worthwhile_gain = 1.5;

/// From the cheapest to the most accurate.
std::vector<Variant> allowed_variants(const QuantizeOptions& options) {
  if (options.weight_bits && ((*options.weight_bits != 8 && *options.weight_bits != 16) || options.word_bits == 32)) {
    throw InputError("weights have 8 or 16 bits with 16-bit words; 32-bit words come with 32-bit weights");
  }
  std::vector<Variant> variants;
  for (const auto& [word_bits, sum_bits] : {std::pair(16, 32), std::pair(16, 64), std::pair(32, 64)}) {
    if (options.word_bits.value_or(options.weight_bits ? 16 : word_bits) == word_bits &&
        options.sum_bits.value_or(sum_bits) == sum_bits) {
      variants.push_back({word_bits, sum_bits, options.small_table, options.weight_bits == 8});
    }
  }
  if (variants.empty()) throw InputError("words have 16 bits with sums of 32 or 64, or 32 bits with sums of 64");
  return variants;
}

/// One for all becomes one each.
template <class T>
void spread(std::vector<T>& list, std::size_t count, std::string_view what, std::string_view per) {
  if (list.size() == 1) list.resize(count, T(list.front()));
  if (list.empty() || list.size() == count) return;
  throw InputError(
      fmt::format("there are {} {} for {} {}; give one each, or one for all", list.size(), what, count, per));
}

QuantizeOptions checked(QuantizeOptions options, const Graph& graph, bool is_classifier) {
  spread(options.input_units, graph.inputs(), "input units", "inputs");
  spread(options.output_units, graph.outputs(), "output units", "outputs");
  spread(options.tolerances, graph.outputs(), "tolerances", "outputs");
  for (std::size_t k = 0; options.has_tolerance() && k < graph.outputs(); ++k) {
    if (options.tolerance_of(k).sign() <= 0) throw InputError("the tolerance must be above 0");
  }
  const Rational most = ldexp(Rational(1), max_exponent);
  for (const std::vector<Meaning>* units : {&options.input_units, &options.output_units}) {
    for (const Meaning& meaning : *units) {
      if (meaning.unit * most >= 1 && meaning.unit < most && abs(meaning.offset) < most) continue;
      throw InputError("a unit must lie between 1e-240 and 1e240, and an offset within 1e240 of 0");
    }
  }
  if (is_classifier &&
      std::ranges::adjacent_find(options.output_units, std::not_equal_to()) != options.output_units.end()) {
    throw InputError("the outputs of a classifier are compared, so they need one unit");
  }
  if (!(options.effort > 0)) throw InputError("the effort must be above 0");
  return options;
}

/// The program with the errors that a search finds, and no bounds yet.
Quantized searched(const Target& target, Program program) {
  const std::size_t outputs = program.outputs.size();
  Box seen(outputs, {infinity, -infinity});
  std::vector<std::pair<double, double>> meanings;
  meanings.reserve(outputs);
  for (const PortFormat& port : program.outputs)
    meanings.emplace_back(port.offset.to_double(), port.unit().to_double());
  const auto error_at = [&](std::span<const std::int32_t> input) {
    std::vector<double> reals(input.size());
    for (std::size_t j = 0; j < input.size(); ++j) reals[j] = target.approx_input(j, input[j]);
    std::vector<double> errors = graph_outputs(target.graph, target.rounded.weights, std::move(reals));
    const std::vector<std::int32_t> words = run(program, input);
    for (std::size_t k = 0; k < outputs; ++k) {
      seen[k] = hull(seen[k], Bounds::point(errors[k]));
      errors[k] = meanings[k].first - errors[k] + meanings[k].second * words[k];
    }
    return errors;
  };
  const double trials = std::max(search_work / (2 * target.work() + 3000), target.work() < 2e6 ? 64.0 : 24.0);
  const std::vector<double> found =
      search_errors(ranges_of(program.inputs), error_at, static_cast<std::size_t>(trials));
  Quantized result{std::move(program), {}};
  for (std::size_t k = 0; k < outputs; ++k) {
    result.errors.push_back(
        {0, 0, found[k], seen[k].approx_width() > 0 ? seen[k].approx_width() : seen[k].magnitude()});
  }
  return result;
}

double share_of_span(const Quantized& quantized) {
  double worst = 0;
  for (const OutputError& error : quantized.errors)
    worst = std::max(worst, error.found > 0 ? error.found / error.span : 0);
  return worst;
}

Plan first_plan(const Target& target, const Variant& variant) {
  return variant.byte_weights ? typical_plan(target) : proved_plan(target);
}

/// The greatest ratio of an output's bound on the whole box, before any halving, to its span.
double bound_over_span(const Target& target, const Quantized& quantized, const QuantizeOptions& options) {
  const std::vector<double> bounds =
      assess_errors(ErrorProblem(target, quantized.program), target.grid, options.watch.stop).bounds;
  double worst = 0;
  for (std::size_t k = 0; k < quantized.errors.size(); ++k) {
    worst = std::max(worst, bounds[quantized.errors.size() + k] / std::max(quantized.errors[k].span, 1e-300));
  }
  return worst;
}

/// With no tolerance: formats from the proof and narrow sums, unless either costs much accuracy.
Quantized balanced(const Designer& designer, const Variant& variant, const QuantizeOptions& options) {
  const Target& target = designer.target();
  const Plan plan = first_plan(target, variant);
  Program narrow = designer.design(variant.sum_bits, plan);
  const bool tries_wide = !options.sum_bits && variant.sum_bits == 32 && is_short_of_bits(narrow);
  Quantized best = searched(target, tries_wide ? designer.design(64, plan) : narrow);
  const double share = share_of_span(best);
  const double accurate = variant.word_bits == 16 ? 0x1p-9 : 0x1p-17;
  if (share <= accurate && !tries_wide) return best;

  // Saturation would spoil a bound that says something, so that is worth some accuracy.
  double bound = bound_over_span(target, best, options);
  if (share > accurate && (bound > 1 || share > 0.01)) {
    for (Plan& attained : attained_plans(target, options.watch.stop)) {
      if (share_of_span(best) <= accurate) break;
      if (variant.byte_weights) attained = evened_for_bytes(target, std::move(attained));
      Quantized tried = searched(target, designer.design(best.program.variant.sum_bits, attained));
      if (worthwhile_gain * share_of_span(tried) >= share_of_span(best)) continue;
      best = std::move(tried);
      bound = infinity;
      if (tries_wide) narrow = designer.design(32, attained);
    }
  }
  // Bytes are rounded for typical inputs, and plain rounding may have the smaller worst case.
  if (variant.byte_weights && share_of_span(best) > OutputError::useful_share) {
    Quantized plain = searched(target, designer.design(best.program.variant.sum_bits, proved_plan(target)));
    if (share_of_span(plain) < share_of_span(best)) return plain;
  }
  if (!tries_wide) return best;
  Quantized cheaper = searched(target, std::move(narrow));
  const bool suffices =
      share_of_span(cheaper) <= std::min(worthwhile_gain * share_of_span(best), OutputError::useful_share) &&
      (bound > 1 || bound_over_span(target, cheaper, options) <= worthwhile_gain * bound);
  return suffices ? std::move(cheaper) : std::move(best);
}

/// Makes room for a classifier's margin.
void mark_classes(Quantized& quantized, const std::optional<Rational>& threshold) {
  if (!threshold) return;
  quantized.class_margin = 0;
  const std::vector<PortFormat>& ports = quantized.program.outputs;
  if (ports.size() == 1)
    quantized.class_threshold = {*threshold, round((*threshold - ports[0].offset) / ports[0].unit())};
}

/// The greatest ratio of an output's figure to its tolerance.
template <std::invocable<const OutputError&> Figure>
Rational excess(const Quantized& quantized, const QuantizeOptions& options, Figure figure) {
  Rational worst;
  for (std::size_t k = 0; k < quantized.errors.size(); ++k) {
    worst = std::max(worst, Rational(std::invoke(figure, quantized.errors[k])) / options.tolerance_of(k));
  }
  return worst;
}

Quantized within_tolerance(const Graph& graph, const InputBox& box, const std::optional<Rational>& threshold,
                           const QuantizeOptions& options) {
  const std::vector<Variant> variants = allowed_variants(options);
  std::optional<Designer> designer;
  std::optional<Quantized> best;
  for (const Variant& variant : variants) {
    if (!designer || variant.word_bits != (&variant - 1)->word_bits)
      designer.emplace(graph, box, variant, threshold.has_value(), options);
    const Target& target = designer->target();
    Quantized tried = searched(target, designer->design(variant.sum_bits, first_plan(target, variant)));
    if (share_of_span(tried) > OutputError::useful_share) {
      // Formats from the proof may be why. A tolerance wide enough for those may also allow saturation.
      QuantizeOptions these_sums = options;
      these_sums.sum_bits = variant.sum_bits;
      Quantized other = balanced(*designer, variant, these_sums);
      const auto bound_of = [&](const Quantized& quantized) { return bound_over_span(target, quantized, options); };
      if (bound_of(other) <= worthwhile_gain * bound_of(tried)) tried = std::move(other);
    }
    const bool is_hopeless = excess(tried, options, &OutputError::found) > 1;
    const bool is_last = &variant == &variants.back() || options.watch.stop.stop_requested();
    if (is_hopeless && !is_last) continue;
    mark_classes(tried, threshold);
    prove_bounds(target, tried, options, !is_hopeless);
    tried.meets_tolerance = excess(tried, options, &OutputError::bound) <= 1;
    if (!best || excess(tried, options, &OutputError::bound) < excess(*best, options, &OutputError::bound))
      best = std::move(tried);
    if (is_last || best->meets_tolerance) break;
  }
  return std::move(best).value();
}

}  // namespace

Rational class_threshold_of(const Model& model, const Graph& graph) {
  const auto* last = std::get_if<Activate>(&graph.nodes().back().operation);
  return {model.takes_images() || (last != nullptr && last->rule->kernel == Activation::sigmoid) ? 1 : 0, 2};
}

Rational Quantized::worst_bound() const {
  Rational worst;
  for (const OutputError& error : errors) worst = std::max(worst, error.bound);
  return worst;
}

Quantized quantize(const Model& model, const InputBox& box, const QuantizeOptions& options) {
  const StandardFloatEnvironment environment;
  const Graph graph = graph_of(model, options.image);
  check_box(box, graph.inputs());
  std::optional<Rational> threshold;
  if (model.softmax || model.arg_max || model.takes_images()) threshold = class_threshold_of(model, graph);
  const QuantizeOptions valid = checked(options, graph, threshold.has_value());
  if (valid.has_tolerance()) return within_tolerance(graph, box, threshold, valid);

  const Variant variant = allowed_variants(valid).front();
  const Designer designer(graph, box, variant, threshold.has_value(), valid);
  Quantized result = balanced(designer, variant, valid);
  mark_classes(result, threshold);
  prove_bounds(designer.target(), result, valid, false);
  result.meets_tolerance = std::ranges::all_of(result.errors, &OutputError::is_useful);
  return result;
}

}  // namespace squasher
