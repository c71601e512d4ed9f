#include "squasher/embedded/quantize.hpp"

#include <algorithm>

#include "embedded/design.hpp"
#include "embedded/error_bound.hpp"
#include "embedded/kernels.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/embedded/error_search.hpp"

namespace squasher {
namespace {

using namespace embedded;

// In multiply-adds, at effort 1.
constexpr double format_work = 7e8;
constexpr double search_work = 2e7;
constexpr double bound_work = 2e9;
constexpr double tolerance_work = 8e9;

constexpr int bound_digits = 4;

/// From the cheapest to the most accurate.
std::vector<Variant> allowed_variants(const QuantizeOptions& options) {
  std::vector<Variant> variants;
  for (const auto& [word_bits, sum_bits] : {std::pair(16, 32), std::pair(16, 64), std::pair(32, 64)}) {
    if (options.word_bits.value_or(word_bits) == word_bits && options.sum_bits.value_or(sum_bits) == sum_bits) {
      variants.push_back({word_bits, sum_bits, options.small_table});
    }
  }
  if (variants.empty()) throw InputError("words have 16 bits with sums of 32 or 64, or 32 bits with sums of 64");
  if (!options.tolerance) variants.resize(1);
  return variants;
}

Rational rounded_up(double bound) { return Rational::parse(to_decimal(Interval(bound), bound_digits).hi); }

std::vector<double> search_program(const Target& target, const Program& program, std::vector<Bounds>& seen) {
  seen.assign(program.outputs.size(), {infinity, -infinity});
  const Chain<double> chain = convert_chain<double>(target.chain);
  const auto error_at = [&](std::span<const std::int32_t> input) {
    std::vector<double> errors = evaluate(chain, std::vector<double>(input.begin(), input.end()));
    const std::vector<std::int32_t> words = run(program, input);
    for (std::size_t k = 0; k < words.size(); ++k) {
      const Meaning& meaning = program.layers.back().rows[k].meaning;
      seen[k] = hull(seen[k], {errors[k], errors[k]});
      errors[k] = meaning.offset - errors[k] + meaning.unit * words[k];
    }
    return errors;
  };
  const double trials = std::max(search_work / static_cast<double>(2 * weight_count(chain) + 2000), 50.0);
  return search_errors(ranges_of(program.inputs), error_at, static_cast<std::size_t>(trials));
}

/// Two logits are each within their bound, so a lead of more than the two largest bounds is a true lead.
Integer class_margin(const Quantized& quantized) {
  std::vector<Rational> bounds(2);
  for (const OutputError& error : quantized.errors) bounds.push_back(error.bound);
  std::sort(bounds.rbegin(), bounds.rend());
  return floor(ldexp(bounds[0] + bounds[1], quantized.program.outputs.front().fraction_bits)) + 1;
}

void set_threshold(Quantized& quantized) {
  const PortFormat& port = quantized.program.outputs.front();
  const Rational value(quantized.program.layers.back().shape.activation == Activation::sigmoid ? 1 : 0, 2);
  const Integer nearest = round(ldexp(value - port.offset, port.fraction_bits));
  const Rational missed = abs(port.offset + ldexp(Rational(nearest), -port.fraction_bits) - value);
  quantized.class_threshold = {value, nearest};
  quantized.class_margin = floor(ldexp(quantized.worst_bound() + missed, port.fraction_bits)) + 1;
}

/// Empty if the search alone shows that the variant misses the tolerance, unless the bound is `needed` anyway.
std::optional<Quantized> try_variant(const Target& target, Program program, const QuantizeOptions& options,
                                     bool needed) {
  std::vector<Bounds> seen;
  const std::vector<double> found = search_program(target, program, seen);
  const double tolerance = options.tolerance ? options.tolerance->to_double() : infinity;
  const bool hopeless = *std::max_element(found.begin(), found.end()) > tolerance;
  if (hopeless && !needed) return {};

  ErrorBounds bounds = bound_errors(target, program, bound_work * options.effort, options.threads);
  // What is below this stays below the tolerance when it is rounded up to four digits.
  const double wanted = 0.998 * tolerance;
  if (!hopeless && *std::max_element(bounds.anywhere.begin(), bounds.anywhere.end()) > wanted) {
    const ErrorBounds harder = bound_errors(target, program, tolerance_work * options.effort, options.threads, wanted);
    for (std::size_t k = 0; k < found.size(); ++k) {
      bounds.anywhere[k] = std::min(bounds.anywhere[k], harder.anywhere[k]);
      bounds.on_grid[k] = std::min(bounds.on_grid[k], harder.on_grid[k]);
    }
  }
  Quantized result{std::move(program), {}};
  for (std::size_t k = 0; k < found.size(); ++k) {
    const double span = seen[k].approx_width() > 0 ? seen[k].approx_width() : seen[k].magnitude();
    result.errors.push_back({rounded_up(bounds.anywhere[k]), rounded_up(bounds.on_grid[k]), found[k], span});
  }
  result.meets_tolerance = options.tolerance ? result.worst_bound() <= *options.tolerance
                                             : std::ranges::all_of(result.errors, &OutputError::is_useful);
  return result;
}

}  // namespace

Rational Quantized::worst_bound() const {
  Rational worst;
  for (const OutputError& error : errors) worst = std::max(worst, error.bound);
  return worst;
}

Quantized quantize(const Model& model, const InputBox& box, const QuantizeOptions& options) {
  const StandardFloatEnvironment environment;
  check_box(box, chain_inputs(model));
  if (options.tolerance && options.tolerance->sign() <= 0) throw InputError("the tolerance must be above 0");
  if (!(options.effort > 0)) throw InputError("the effort must be above 0");

  const std::vector<Variant> variants = allowed_variants(options);
  std::optional<Quantized> best;
  Target target;
  for (const Variant& variant : variants) {
    if (&variant == &variants.front() || variant.word_bits != (&variant - 1)->word_bits) {
      target = make_target(model, box, variant.word_bits, format_work * options.effort, options.threads);
    }
    std::optional<Quantized> tried =
        try_variant(target, design_program(target, variant, model.softmax), options, &variant == &variants.back());
    if (tried && (!best || tried->worst_bound() < best->worst_bound())) best = std::move(tried);
    if (best && best->meets_tolerance) break;
  }
  if (model.softmax) best->class_margin = class_margin(*best);
  if (model.softmax && best->errors.size() == 1) set_threshold(*best);
  return std::move(*best);
}

}  // namespace squasher
