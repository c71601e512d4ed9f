#include "io/onnx/spelled_out.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace squasher::onnx_import {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// One element, as outer(activation(inner(base))).
struct Match {
  Activate activation;
  Term base;
  Line inner;
  Line outer;
};

/// The tensor of all elements' matches, if each has one and they agree on the activation.
template <std::invocable<std::size_t> Find>
std::optional<Tensor> matched(Builder& builder, const Dims& dims, const Find& find) {
  Tensor arguments{dims, {}};
  Tensor scales{dims, {}};
  Tensor shifts{dims, {}};
  std::optional<Match> first;
  // Equal lines must get one number, or no channel would seem to have a single line.
  std::map<Id, Id> inner_lines;
  const auto constant = [&](Tensor& list, const Coefficient& number) {
    const bool repeats = !list.terms.empty() && builder.number(list.terms.back()).is(number);
    list.terms.push_back(repeats ? list.terms.back() : builder.constant(number));
  };
  for (std::size_t i = 0, count = element_count(dims); i < count; ++i) {
    builder.charge(16);
    const std::optional<Match> match = find(i);
    if (!match) return std::nullopt;
    if (!first) first = match;
    if (match->activation.rule != first->activation.rule ||
        match->activation.parameters != first->activation.parameters) {
      return std::nullopt;
    }
    Term argument = match->base;
    if (match->inner.scale.is(first->inner.scale) && match->inner.shift.is(first->inner.shift)) {
      const auto [line, is_new] = inner_lines.try_emplace(argument.line);
      if (is_new) line->second = builder.mapped(argument, match->inner).line;
      argument.line = line->second;
    } else {
      argument = builder.mapped(argument, match->inner);
    }
    arguments.terms.push_back(argument);
    constant(scales, match->outer.scale);
    constant(shifts, match->outer.shift);
  }
  if (!first) return std::nullopt;
  return builder.add(builder.multiply(builder.activate(std::move(arguments), first->activation), scales), shifts);
}

/// The line that takes `from` to `to`, if they are terms on one unit.
std::optional<Line> line_between(Builder& builder, Term from, Term to) {
  if (from.is_constant() || !from.shares_unit(to)) return std::nullopt;
  const Id common = builder.common_line(from.line, to.line);
  const Line back = builder.line_from(common, from.line);
  if (!back.scale.is_exact()) return std::nullopt;
  const Coefficient scale = back.scale.reciprocal();
  return builder.line_from(common, to.line).after({scale, 0.0 - scale * back.shift});
}

/// x * height * G(t) for an activation t G(t), where t = inner(argument), if t is a multiple of x.
std::optional<Match> times_x(Builder& builder, Term x, Term argument, std::string_view name, const Line& inner,
                             const Coefficient& height) {
  const std::optional<Line> line = line_between(builder, x, argument);
  if (!line) return std::nullopt;
  const Line t = inner.after(*line);
  if (!t.shift.is(0) || !t.scale.is_exact()) return std::nullopt;
  return Match{{&activation_rule(name)}, x, t, {height / t.scale}};
}

/// Coefficients by rising degree.
using Cubic = std::array<Coefficient, 4>;

std::optional<Cubic> product_of(const Cubic& a, const Cubic& b) {
  Cubic product;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (a[i].is(0) || b[j].is(0)) continue;
      if (i + j >= product.size()) return std::nullopt;
      product[i + j] = product[i + j] + a[i] * b[j];
    }
  }
  return product;
}

/// The term as a polynomial in x, through at most `depth` sums and products.
std::optional<Cubic> cubic_in(Builder& builder, Term x, Term term, int depth = 4) {
  if (const std::optional<Line> line = line_between(builder, x, term)) return Cubic{line->shift, line->scale};
  if (term.is_constant() || depth == 0) return std::nullopt;
  const Step& step = builder.steps()[term.step];
  const bool is_sum = std::holds_alternative<Sum>(step.operation);
  const auto applied = builder.application_of(term);
  if (!is_sum && !std::holds_alternative<Product>(step.operation) && !(applied && applied->is("square"))) {
    return std::nullopt;
  }
  const std::optional<Cubic> a = cubic_in(builder, x, step.operands.front()[term.unit], depth - 1);
  const std::optional<Cubic> b = cubic_in(builder, x, step.operands.back()[term.unit], depth - 1);
  if (!a || !b) return std::nullopt;
  std::optional<Cubic> result = is_sum ? a : product_of(*a, *b);
  if (!result) return std::nullopt;
  const Line line = builder.line_of(term);
  for (std::size_t i = 0; i < result->size(); ++i)
    (*result)[i] = line.scale * ((*result)[i] + (is_sum ? (*b)[i] : 0.0));
  (*result)[0] = (*result)[0] + line.shift;
  return result;
}

std::optional<Match> match_gate(Builder& builder, Term x, Term gate) {
  const auto applied = builder.application_of(gate);
  if (!applied) return std::nullopt;
  const Line outer = builder.line_of(gate);
  const auto [lower, upper] = applied->activation.parameters;
  if (applied->is("sigmoid") && outer.shift.is(0)) {
    return times_x(builder, x, applied->argument, "silu", {}, outer.scale);
  }
  if (applied->is("clip") && std::isfinite(lower) && std::isfinite(upper) && lower < upper && outer(lower).is(0)) {
    const Coefficient scale = 6.0 / (Coefficient(upper) - lower);
    return times_x(builder, x, applied->argument, "hard_swish", {scale, -3.0 - scale * lower}, outer(upper));
  }
  if (!outer(-1.0).is(0)) return std::nullopt;
  if (applied->is("erf")) return times_x(builder, x, applied->argument, "erf_gate", {}, outer(1.0));
  const std::optional<Cubic> cubic = applied->is("tanh") ? cubic_in(builder, x, applied->argument) : std::nullopt;
  if (!cubic) return std::nullopt;
  const auto& [c0, c1, c2, c3] = *cubic;
  if (!c0.is(0) || !c2.is(0) || !c1.is_double() || !c3.is_double() || !c1.is_positive() || !c3.is_positive()) {
    return std::nullopt;
  }
  return Match{{&activation_rule("tanh_gate"), {c1.to_double(), c3.to_double()}}, x, {}, {outer(1.0)}};
}

/// The ends of a clamp that gave this very term.
std::optional<ActivationParameters> clamp_ends(const Builder& builder, Term term) {
  const auto applied = term.line == 0 ? builder.application_of(term) : std::nullopt;
  if (applied && applied->is("relu")) return ActivationParameters{0, infinity};
  return applied && applied->is("clip") ? std::optional(applied->activation.parameters) : std::nullopt;
}

}  // namespace

std::optional<Tensor> gated(Builder& builder, const Tensor& x, const Tensor& gate) {
  return matched(builder, x.dims, [&](std::size_t i) { return match_gate(builder, x.terms[i], gate.terms[i]); });
}

std::optional<Tensor> saturating_quotient(Builder& builder, const Tensor& top, const Tensor& bottom) {
  const auto softsign = [&](std::size_t i) -> std::optional<Match> {
    const auto applied = builder.application_of(bottom.terms[i]);
    const Line outer = builder.line_of(bottom.terms[i]);
    if (!applied || !applied->is("leaky_relu") || applied->activation.parameters.a != -1) return std::nullopt;
    if (!outer.scale.is_positive() || !outer.shift.is_positive()) return std::nullopt;
    return times_x(builder, top.terms[i], applied->argument, "softsign", {outer.scale / outer.shift},
                   outer.shift.reciprocal());
  };
  const auto sigmoid = [&](std::size_t i) -> std::optional<Match> {
    const auto applied = builder.application_of(bottom.terms[i]);
    const Line outer = builder.line_of(bottom.terms[i]);
    if (!applied || !applied->is("exp") || applied->argument.is_constant() || !outer.scale.is(outer.shift)) {
      return std::nullopt;
    }
    return Match{{&activation_rule("sigmoid")}, applied->argument, {-1.0}, {outer.shift.reciprocal()}};
  };
  const std::optional<Tensor> gate = matched(builder, top.dims, sigmoid);
  if (!gate) return matched(builder, top.dims, softsign);
  const std::optional<Tensor> silu = gated(builder, top, *gate);
  return silu ? *silu : builder.multiply(top, *gate);
}

std::optional<Tensor> softplus_with_threshold(Builder& builder, const Tensor& excess, const Tensor& above,
                                              const Tensor& below) {
  return matched(builder, below.dims, [&](std::size_t i) -> std::optional<Match> {
    const auto applied = builder.application_of(below.terms[i]);
    if (!applied || !applied->is("softplus")) return std::nullopt;
    const Line outer = builder.line_of(below.terms[i]);
    const std::optional<Line> test = line_between(builder, applied->argument, excess.terms[i]);
    const std::optional<Line> straight = line_between(builder, applied->argument, above.terms[i]);
    if (!test || !test->scale.is_positive() || !straight) return std::nullopt;
    const Coefficient threshold = 0.0 - test->shift / test->scale;
    if (!threshold.is_double() || !straight->scale.is(outer.scale) || !straight->shift.is(outer.shift)) {
      return std::nullopt;
    }
    return Match{{&activation_rule("softplus_to_threshold"), {threshold.to_double()}}, applied->argument, {}, outer};
  });
}

Tensor clamped(Builder& builder, Tensor x, double lower, double upper) {
  if (lower == infinity || upper == -infinity) throw InputError("its result is infinite");
  const std::optional<ActivationParameters> inner = x.terms.empty() ? std::nullopt : clamp_ends(builder, x.terms[0]);
  if (inner && std::ranges::all_of(x.terms, [&](Term term) { return clamp_ends(builder, term) == inner; })) {
    for (Term& term : x.terms) term = builder.steps()[term.step].operands[0][term.unit];
    std::tie(lower, upper) = std::pair(std::clamp(inner->a, lower, upper), std::clamp(inner->b, lower, upper));
  }
  if (lower == upper) return builder.mapped(std::move(x), {0.0, lower});
  if (upper == infinity && lower == -infinity) return x;
  if (upper == infinity && lower == 0) return builder.activate(std::move(x), "relu");
  return builder.activate(std::move(x), "clip", {lower, upper});
}

}  // namespace squasher::onnx_import
