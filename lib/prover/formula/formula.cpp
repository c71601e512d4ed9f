#include "squasher/prover/formula.hpp"

#include <algorithm>
#include <cstdlib>

#include "prover/formula/tape.hpp"

namespace squasher {

using detail::FormulaNode;
using prover::Function;
using prover::Operation;

namespace {

/// Arithmetic that would give a longer number is left to the evaluator.
constexpr std::int64_t max_folded_bits = 1 << 17;
/// An exponent with a longer numerator or denominator is an operand and no parameter.
constexpr std::int64_t max_parameter_bits = 31;

std::int64_t bit_length(const Rational& x) {
  return std::max(x.numerator().bit_length(), x.denominator().bit_length());
}

std::optional<Rational> folded(Operation operation, const Rational& a, const Rational& b) {
  if (bit_length(a) + bit_length(b) > max_folded_bits) return {};
  switch (operation) {
    case Operation::add:
      return a + b;
    case Operation::subtract:
      return a - b;
    case Operation::multiply:
      return a * b;
    case Operation::divide:
      return b.sign() == 0 ? std::nullopt : std::optional(a / b);
    case Operation::min:
      return std::min(a, b);
    case Operation::max:
      return std::max(a, b);
    default:
      return {};
  }
}

std::optional<Rational> folded(Function function, const Rational& a) {
  if (function.operation == Operation::negate) return -a;
  if (function.operation == Operation::abs) return abs(a);
  const bool whole_power = function.operation == Operation::power && function.denominator == 1;
  if (!whole_power || (a.sign() == 0 && function.numerator < 0)) return {};
  if (bit_length(a) * std::abs(function.numerator) > max_folded_bits) return {};
  return pow(a, function.numerator);
}

Formula of_interval(const Interval& x) {
  if (x.is_point() && x.is_defined_everywhere() && (x.is_zero() || std::abs(x.binary_exponent()) < max_folded_bits)) {
    return Formula(x.lower_rational());
  }
  return Formula(FormulaNode{.function = {Operation::enclosure}, .constant = x});
}

}  // namespace

Formula prover::apply(Function function, const Formula& a) {
  if (a.number() != nullptr) {
    if (const std::optional<Rational> number = folded(function, *a.number())) return Formula(*number);
  }
  return Formula(FormulaNode{.function = function, .operands = {a}});
}

Formula prover::apply(Operation operation, const Formula& a, const Formula& b) {
  const Rational* number = b.number();
  if (operation == Operation::general_power && number != nullptr && bit_length(*number) <= max_parameter_bits) {
    if (*number == 1) return a;
    return apply({Operation::power, number->numerator().to_int64(), number->denominator().to_int64()}, a);
  }
  if (a.number() != nullptr && number != nullptr) {
    if (const std::optional<Rational> result = folded(operation, *a.number(), *number)) return Formula(*result);
  }
  return Formula(FormulaNode{.function = {operation}, .operands = {a, b}});
}

Formula::Formula(FormulaNode node) {
  for (const Formula& operand : node.operands) {
    node.variable_count = std::max(node.variable_count, operand.variable_count());
    node.depth = std::max(node.depth, operand.node().depth + 1);
  }
  if (node.depth > max_depth) throw InputError("a formula may chain at most 5000 operations");
  node_ = std::make_shared<const FormulaNode>(std::move(node));
}

Formula::Formula(const Rational& number) : Formula(FormulaNode{.constant = number}) {}
Formula::Formula(const Interval& enclosure) : Formula(of_interval(enclosure)) {}

Formula Formula::variable(std::size_t index) {
  return Formula(
      FormulaNode{.function = {Operation::variable, static_cast<std::int64_t>(index)}, .variable_count = index + 1});
}

Formula Formula::pi() { return Formula(FormulaNode{.function = {Operation::pi}}); }

const Rational* Formula::number() const { return std::get_if<Rational>(&node_->constant); }
std::size_t Formula::variable_count() const { return node_->variable_count; }

Interval Formula::enclose(std::span<const Interval> box, Bits bits) const {
  if (box.size() < variable_count()) throw InputError("the formula has more variables than the box has sides");
  bits = bits.value == 0 ? default_precision : bits;
  std::vector<Interval> sides;
  for (const Interval& side : box) sides.push_back(side.with_precision(std::max(bits, side.precision())));
  return prover::evaluate(prover::Tape(*this), sides, Interval(0, bits));
}

Formula operator-(const Formula& a) { return prover::apply({Operation::negate}, a); }
Formula operator+(const Formula& a, const Formula& b) { return prover::apply(Operation::add, a, b); }
Formula operator-(const Formula& a, const Formula& b) { return prover::apply(Operation::subtract, a, b); }
Formula operator*(const Formula& a, const Formula& b) { return prover::apply(Operation::multiply, a, b); }
Formula operator/(const Formula& a, const Formula& b) { return prover::apply(Operation::divide, a, b); }
Formula min(const Formula& a, const Formula& b) { return prover::apply(Operation::min, a, b); }
Formula max(const Formula& a, const Formula& b) { return prover::apply(Operation::max, a, b); }
Formula atan2(const Formula& y, const Formula& x) { return prover::apply(Operation::atan2, y, x); }
Formula pow(const Formula& base, const Formula& exponent) {
  return prover::apply(Operation::general_power, base, exponent);
}

Formula root(const Formula& a, int degree) {
  if (degree < 1 || degree > 1 << 20) throw InputError("the degree of a root must be 1 to 2^20");
  return degree % 2 == 0 || degree == 1 ? pow(a, Rational(1, degree)) : prover::apply({Operation::odd_root, degree}, a);
}

Formula square(const Formula& a) { return pow(a, 2); }
Formula sqrt(const Formula& a) { return root(a, 2); }
Formula cbrt(const Formula& a) { return root(a, 3); }
Formula log2(const Formula& a) { return log(a) / log(Formula(2)); }
Formula log10(const Formula& a) { return log(a) / log(Formula(10)); }
Formula log_sigmoid(const Formula& a) { return -log1p(exp(-a)); }
Formula sigmoid_complement(const Formula& a) { return sigmoid(-a); }
Formula sigmoid_slope(const Formula& a) { return sigmoid(a) * sigmoid(-a); }
Formula abs(const Formula& a) { return prover::apply({Operation::abs}, a); }
Formula exp(const Formula& a) { return prover::apply({Operation::exp}, a); }
Formula expm1(const Formula& a) { return prover::apply({Operation::expm1}, a); }
Formula log(const Formula& a) { return prover::apply({Operation::log}, a); }
Formula log1p(const Formula& a) { return prover::apply({Operation::log1p}, a); }
Formula sin(const Formula& a) { return prover::apply({Operation::sin}, a); }
Formula cos(const Formula& a) { return prover::apply({Operation::cos}, a); }
Formula tan(const Formula& a) { return prover::apply({Operation::tan}, a); }
Formula asin(const Formula& a) { return prover::apply({Operation::asin}, a); }
Formula acos(const Formula& a) { return prover::apply({Operation::acos}, a); }
Formula atan(const Formula& a) { return prover::apply({Operation::atan}, a); }
Formula sinh(const Formula& a) { return prover::apply({Operation::sinh}, a); }
Formula cosh(const Formula& a) { return prover::apply({Operation::cosh}, a); }
Formula tanh(const Formula& a) { return prover::apply({Operation::tanh}, a); }
Formula asinh(const Formula& a) { return prover::apply({Operation::asinh}, a); }
Formula acosh(const Formula& a) { return prover::apply({Operation::acosh}, a); }
Formula atanh(const Formula& a) { return prover::apply({Operation::atanh}, a); }
Formula erf(const Formula& a) { return prover::apply({Operation::erf}, a); }
Formula erfc(const Formula& a) { return prover::apply({Operation::erfc}, a); }
Formula lgamma(const Formula& a) { return prover::apply({Operation::lgamma}, a); }
Formula sigmoid(const Formula& a) { return prover::apply({Operation::sigmoid}, a); }

Predicate Predicate::negated() const {
  if (kind == Kind::inequality) return of(inequality.negated());
  Predicate result{kind == Kind::all ? Kind::any : Kind::all};
  for (const Predicate& part : parts) result.parts.push_back(part.negated());
  return result;
}

std::vector<std::vector<Relation>> Predicate::cases() const {
  if (kind == Kind::inequality) return {{inequality}};
  std::vector<std::vector<Relation>> result(kind == Kind::all ? 1 : 0);
  for (const Predicate& part : parts) {
    const std::vector<std::vector<Relation>> more = part.cases();
    if ((kind == Kind::all ? result.size() * more.size() : result.size() + more.size()) > max_cases) {
      throw InputError("the condition falls into more than 4096 cases; use fewer 'or' inside 'and'");
    }
    if (kind == Kind::any) {
      result.insert(result.end(), more.begin(), more.end());
      continue;
    }
    if (more.size() != 1) {
      std::vector<std::vector<Relation>> copies;
      for (const std::vector<Relation>& first : result) copies.insert(copies.end(), more.size(), first);
      result = std::move(copies);
    }
    for (std::size_t k = 0; k < result.size(); ++k) {
      const std::vector<Relation>& second = more[k % more.size()];
      result[k].insert(result[k].end(), second.begin(), second.end());
    }
  }
  return result;
}

std::optional<LinearForm> linear_form(const Formula& formula, std::size_t variables) {
  const prover::Tape tape(formula);
  const std::vector<prover::Tape::Step>& steps = tape.steps();
  LinearForm form{0, std::vector<Rational>(std::max(variables, formula.variable_count()))};
  // Each step hands its weight in the whole down to its operands.
  std::vector<Rational> weights(steps.size());
  weights.back() = 1;
  for (std::size_t i = steps.size(); i-- > 0;) {
    const auto& [function, a, b, varies, part] = steps[i];
    const Rational& weight = weights[i];
    const Rational* left = steps[a].formula.number();
    const Rational* right = steps[b].formula.number();
    if (function.operation == Operation::number) {
      form.constant += weight * *part.number();
    } else if (function.operation == Operation::variable) {
      form.coefficients[function.numerator] = weight;
    } else if (function.operation == Operation::add || function.operation == Operation::subtract) {
      weights[a] += weight;
      weights[b] += function.operation == Operation::add ? weight : -weight;
    } else if (function.operation == Operation::negate) {
      weights[a] -= weight;
    } else if (function.operation == Operation::multiply && (left != nullptr || right != nullptr)) {
      weights[left != nullptr ? b : a] += weight * (left != nullptr ? *left : *right);
    } else if (function.operation == Operation::divide && right != nullptr && right->sign() != 0) {
      weights[a] += weight / *right;
    } else {
      return {};
    }
  }
  return form;
}

}  // namespace squasher
