#include "io/onnx/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace squasher::onnx_import {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t free_work = 4 * max_numbers;
/// The numbers that the windows of one group read, which an evaluation holds at once.
constexpr std::size_t max_patch_size = 4 * max_numbers;

void check_patch_size(std::size_t channels, const Windows& windows) {
  auto size = static_cast<double>(channels);
  for (const WindowAxis& axis : windows.axes) size *= static_cast<double>(axis.taps * axis.outputs);
  if (size > max_patch_size)
    throw InputError(fmt::format("its windows read more than {} numbers in all", max_patch_size));
}

bool is_one_whole_window(const WindowAxis& axis) {
  return axis.outputs == 1 && axis.taps == axis.inputs && axis.padding == 0 && (axis.dilation == 1 || axis.taps == 1);
}

}  // namespace

Terms units_of(Id step, std::size_t size) {
  Terms terms(size);
  for (Id unit = 0; unit < size; ++unit) terms[unit] = {step, unit};
  return terms;
}

Builder::Builder(std::size_t inputs, std::size_t number_count)
    : steps_{{Input{}, {}, inputs}},
      numbers_{0.0, infinity, -infinity},
      lines_(1),
      work_left_(free_work + 4 * long_number_work * number_count) {}

void Builder::charge(std::size_t numbers) {
  if (numbers > work_left_) throw InputError("the graph computes with far more numbers than the file holds");
  work_left_ -= numbers;
}

Term Builder::constant(const Coefficient& number) {
  if (number.is(0)) return {};
  if (number.is(infinity) || number.is(-infinity)) return {.unit = number.is(infinity) ? 1U : 2U};
  charge(number.is_double() ? 2 : long_number_work);
  numbers_.push_back(number);
  return {.unit = static_cast<Id>(numbers_.size() - 1)};
}

Tensor Builder::constants(const Dims& dims, std::span<const double> numbers) {
  charge(2 * numbers.size());
  Tensor tensor{dims, Terms(numbers.size())};
  auto next = static_cast<Id>(numbers_.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0 && numbers[i] == numbers[i - 1]) {
      tensor.terms[i] = tensor.terms[i - 1];
    } else if (std::isnormal(numbers[i])) {  // Nearly all weights, without a copy on the way.
      tensor.terms[i].unit = next++;
      numbers_.emplace_back(numbers[i]);
    } else {
      tensor.terms[i] = constant(numbers[i]);
      next = static_cast<Id>(numbers_.size());
    }
  }
  return tensor;
}

Line Builder::line_of(Term term) const {
  return term.is_constant() ? Line{0.0, number(term)} : lines_[term.line].whole;
}

Id Builder::common_line(Id a, Id b) {
  while (a != b && std::min(a, b) != 0) {
    charge(1);
    Id& later = a > b ? a : b;
    later = lines_[later].parent;
  }
  return std::min(a, b);
}

Line Builder::line_from(Id ancestor, Id line) {
  if (ancestor == 0) return lines_[line].whole;
  Line path;
  for (; line != ancestor; line = lines_[line].parent) {
    charge(long_number_work);
    path = path.after(lines_[line].from_parent);
  }
  return path;
}

Term Builder::mapped(Term term, const Line& line) {
  if (line.is_identity()) return term;
  if (term.is_constant()) return constant(line(number(term)));
  if (line.scale.is(0)) return constant(line.shift);
  charge(long_number_work);
  Line whole = line.after(lines_[term.line].whole);
  if (whole.is_identity()) return {term.step, term.unit};
  lines_.push_back({term.line, line, std::move(whole)});
  return {term.step, term.unit, static_cast<Id>(lines_.size() - 1)};
}

/// Elements of the same forms are combined once, so those of one channel go on sharing their line.
template <std::invocable<Term, Term> Combine>
Tensor Builder::combined(Tensor a, const Tensor& b, const Combine& combine) {
  charge(a.size());
  std::unordered_map<std::uint64_t, Term> known;
  auto last = known.end();
  for (std::size_t i = 0; i < a.size(); ++i) {
    Term& term = a.terms[i];
    const std::uint64_t forms = std::uint64_t{term.form()} << 32U | b.terms[i].form();
    if (last == known.end() || last->first != forms) last = known.find(forms);
    if (last == known.end()) last = known.emplace(forms, combine(term, b.terms[i])).first;
    if (term.is_constant()) term = b.terms[i];
    term = last->second.is_constant() ? last->second : Term{term.step, term.unit, last->second.line};
  }
  return a;
}

Tensor Builder::mapped(Tensor tensor, const Line& line) {
  if (line.is_identity()) return tensor;
  return combined(tensor, tensor, [&](Term term, Term /*same*/) { return mapped(term, line); });
}

Tensor Builder::add(const Tensor& a, const Tensor& b) {
  const Dims dims = common_dims(a.dims, b.dims);
  Tensor left = broadcast(a, dims);
  Tensor right = broadcast(b, dims);
  const auto is_line = [](Term x, Term y) { return x.is_constant() || y.is_constant() || x.shares_unit(y); };
  if (!std::ranges::equal(left.terms, right.terms, is_line)) {
    return {dims, add_elementwise(Sum{}, {std::move(left.terms), std::move(right.terms)})};
  }
  return combined(std::move(left), right, [&](Term x, Term y) {
    if (y.is_constant()) return mapped(x, {1.0, number(y)});
    if (x.is_constant()) return mapped(y, {1.0, number(x)});
    const Id common = common_line(x.line, y.line);
    const Line first = line_from(common, x.line);
    const Line second = line_from(common, y.line);
    return mapped(Term{x.step, x.unit, common}, {first.scale + second.scale, first.shift + second.shift});
  });
}

Tensor Builder::multiply(const Tensor& a, const Tensor& b) {
  const Dims dims = common_dims(a.dims, b.dims);
  Tensor left = broadcast(a, dims);
  Tensor right = broadcast(b, dims);
  if (std::ranges::equal(left.terms, right.terms, [](Term x, Term y) { return x.is_constant() || y.is_constant(); })) {
    return combined(std::move(left), right,
                    [&](Term x, Term y) { return y.is_constant() ? mapped(x, {number(y)}) : mapped(y, {number(x)}); });
  }
  if (left.terms == right.terms) return activate(std::move(left), "square");
  return {dims, add_elementwise(Product{}, {std::move(left.terms), std::move(right.terms)})};
}

Tensor Builder::activate(Tensor tensor, const Activate& activation) {
  if (tensor.is_constant()) {
    return combined(tensor, tensor, [&](Term term, Term /*same*/) {
      charge(16 * long_number_work);
      return constant(Coefficient(activation.enclose(number(term).enclosure()).value));
    });
  }
  return {tensor.dims, add_elementwise(activation, {std::move(tensor.terms)})};
}

Terms Builder::affine(Affine affine, const Terms& kernel, Terms operand) {
  check_patch_size(affine.inputs, affine.windows);
  if (std::ranges::all_of(affine.windows.axes, is_one_whole_window)) {
    affine = {affine.terms(), affine.neurons, affine.groups};
  }
  charge(2 * affine.weight_count());
  std::vector<Coefficient> weights;
  weights.reserve(affine.weight_count());
  const std::size_t terms = affine.terms();
  for (std::size_t row = 0; row < affine.rows(); ++row) {
    weights.emplace_back();
    for (const Term weight : std::span(kernel).subspan(row * terms, terms)) weights.push_back(number(weight));
  }
  return add_step({affine, {std::move(operand)}, affine.output_size(), std::move(weights)});
}

Terms Builder::maximum(const Maximum& maximum, Terms operand) {
  check_patch_size(1, maximum.windows);
  return add_step({maximum, {std::move(operand)}, maximum.channels * maximum.windows.outputs()});
}

/// If the first operand is a step in another order, the new step keeps that step's order. So a transposition passes
/// through to meet its inverse.
Terms Builder::add_elementwise(Operation operation, std::vector<Terms> operands) {
  const Terms first = operands[0];
  bool is_permutation = !first[0].is_constant() && first.size() == steps_[first[0].step].size;
  std::vector<bool> seen(first.size(), false);
  for (std::size_t i = 0; is_permutation && i < first.size(); ++i) {
    is_permutation = first[i].step == first[0].step && !seen[first[i].unit];
    if (is_permutation) seen[first[i].unit] = true;
  }
  if (!is_permutation) return add_step({std::move(operation), std::move(operands), first.size()});
  for (Terms& operand : operands) {
    const Terms given = operand;
    for (std::size_t i = 0; i < first.size(); ++i) operand[first[i].unit] = given[i];
  }
  Terms result = add_step({std::move(operation), std::move(operands), first.size()});
  for (std::size_t i = 0; i < first.size(); ++i) result[i].unit = first[i].unit;
  return result;
}

Terms Builder::add_step(Step step) {
  const std::size_t size = element_count(std::span(&step.size, 1));
  if (size == 0 || step.operands[0].empty()) throw InputError("a layer has no elements");
  charge(size);
  for (const Terms& operand : step.operands) charge(operand.size());
  steps_.push_back(std::move(step));
  return units_of(static_cast<Id>(steps_.size() - 1), size);
}

std::optional<Builder::Application> Builder::application_of(Term term) const {
  const auto* activation = term.is_constant() ? nullptr : std::get_if<Activate>(&steps_[term.step].operation);
  if (activation == nullptr) return std::nullopt;
  return Application{*activation, steps_[term.step].operands[0][term.unit]};
}

}  // namespace squasher::onnx_import
