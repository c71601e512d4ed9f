#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

namespace detail {
struct FormulaNode;
}

/// What mixes with a `Formula`. A double does not, as 0.1 is not 1/10.
template <class N>
concept FormulaOperand = IntervalOperand<N> || std::same_as<N, Exact>;

/// A real function of numbered variables, as an immutable value that is cheap to copy. Arithmetic among exact numbers
/// is done at once. Nothing else is simplified, so 0 * (1 / x) is still undefined at 0.
class Formula {
 public:
  /// A longer chain of operations is an InputError.
  static constexpr int max_depth = 5000;

  /// 0.
  Formula() : Formula(Rational()) {}
  explicit Formula(const Rational& number);
  explicit Formula(const Integer& number) : Formula(Rational(number)) {}
  template <std::integral I>
  explicit Formula(I number) : Formula(Rational(number)) {}
  explicit Formula(const Exact& number) : Formula(number.to_rational()) {}
  /// A constant of which only this enclosure is known.
  explicit Formula(const Interval& enclosure);
  explicit Formula(detail::FormulaNode node);

  [[nodiscard]] static Formula variable(std::size_t index);
  [[nodiscard]] static Formula pi();

  /// Null unless the formula is one exact number.
  [[nodiscard]] const Rational* number() const;
  /// One more than the highest index of a variable in it; 0 for a constant.
  [[nodiscard]] std::size_t variable_count() const;
  /// Encloses its values over a box, with the domains of `Interval`'s functions. Too few sides are an InputError.
  [[nodiscard]] Interval enclose(std::span<const Interval> box, Bits bits) const;

  [[nodiscard]] const detail::FormulaNode& node() const { return *node_; }

 private:
  std::shared_ptr<const detail::FormulaNode> node_;
};

[[nodiscard]] Formula operator-(const Formula& a);
[[nodiscard]] Formula operator+(const Formula& a, const Formula& b);
[[nodiscard]] Formula operator-(const Formula& a, const Formula& b);
[[nodiscard]] Formula operator*(const Formula& a, const Formula& b);
[[nodiscard]] Formula operator/(const Formula& a, const Formula& b);
[[nodiscard]] Formula pow(const Formula& base, const Formula& exponent);
[[nodiscard]] Formula min(const Formula& a, const Formula& b);
[[nodiscard]] Formula max(const Formula& a, const Formula& b);
[[nodiscard]] Formula atan2(const Formula& y, const Formula& x);
[[nodiscard]] Formula root(const Formula& a, int degree);
[[nodiscard]] Formula abs(const Formula& a);
[[nodiscard]] Formula exp(const Formula& a);
[[nodiscard]] Formula expm1(const Formula& a);
[[nodiscard]] Formula log(const Formula& a);
[[nodiscard]] Formula log1p(const Formula& a);
[[nodiscard]] Formula sin(const Formula& a);
[[nodiscard]] Formula cos(const Formula& a);
[[nodiscard]] Formula tan(const Formula& a);
[[nodiscard]] Formula asin(const Formula& a);
[[nodiscard]] Formula acos(const Formula& a);
[[nodiscard]] Formula atan(const Formula& a);
[[nodiscard]] Formula sinh(const Formula& a);
[[nodiscard]] Formula cosh(const Formula& a);
[[nodiscard]] Formula tanh(const Formula& a);
[[nodiscard]] Formula asinh(const Formula& a);
[[nodiscard]] Formula acosh(const Formula& a);
[[nodiscard]] Formula atanh(const Formula& a);
[[nodiscard]] Formula erf(const Formula& a);
[[nodiscard]] Formula erfc(const Formula& a);
[[nodiscard]] Formula lgamma(const Formula& a);
[[nodiscard]] Formula sigmoid(const Formula& a);
[[nodiscard]] Formula square(const Formula& a);
[[nodiscard]] Formula sqrt(const Formula& a);
[[nodiscard]] Formula cbrt(const Formula& a);
[[nodiscard]] Formula log2(const Formula& a);
[[nodiscard]] Formula log10(const Formula& a);
[[nodiscard]] Formula log_sigmoid(const Formula& a);
[[nodiscard]] Formula sigmoid_complement(const Formula& a);
[[nodiscard]] Formula sigmoid_slope(const Formula& a);

/// left <= right, or left < right.
struct Relation {
  Formula left;
  Formula right;
  bool strict = false;

  /// What holds where this fails.
  [[nodiscard]] Relation negated() const { return {right, left, !strict}; }
};

/// A function that gives a relation when it is called on formulas, as a generic lambda does.
template <class Function, class Argument>
concept RelationOf = std::same_as<std::invoke_result_t<const Function&, const Argument&>, Relation>;

[[nodiscard]] inline Relation leq(const Formula& left, const Formula& right) { return {left, right, false}; }
[[nodiscard]] inline Relation lt(const Formula& left, const Formula& right) { return {left, right, true}; }

namespace detail {

template <FormulaOperand N>
[[nodiscard]] Formula beside(const Formula& /*other*/, const N& number) {
  return Formula(number);
}

}  // namespace detail

SQUASHER_MIXED_ARITHMETIC(Formula, FormulaOperand)
SQUASHER_MIXED(Formula, FormulaOperand, pow)
SQUASHER_MIXED(Formula, FormulaOperand, atan2)
SQUASHER_MIXED(Formula, FormulaOperand, leq)
SQUASHER_MIXED(Formula, FormulaOperand, lt)

template <class N>
concept FormulaOrOperand = FormulaOperand<N> || std::same_as<N, Formula>;

template <FormulaOrOperand N>
Formula& operator+=(Formula& a, const N& b) {
  return a = a + b;
}
template <FormulaOrOperand N>
Formula& operator-=(Formula& a, const N& b) {
  return a = a - b;
}
template <FormulaOrOperand N>
Formula& operator*=(Formula& a, const N& b) {
  return a = a * b;
}
template <FormulaOrOperand N>
Formula& operator/=(Formula& a, const N& b) {
  return a = a / b;
}

/// Inequalities joined by "and" and "or". The default always holds.
struct Predicate {
  enum class Kind { inequality, all, any };

  Kind kind = Kind::all;
  /// For `all` and `any`.
  std::vector<Predicate> parts = {};
  /// For `inequality`.
  Relation inequality = {};

  [[nodiscard]] static Predicate of(const Relation& inequality) { return {Kind::inequality, {}, inequality}; }
  [[nodiscard]] Predicate negated() const;

  static constexpr std::size_t max_cases = 4096;
  /// The condition holds where all inequalities of some case do. More than `max_cases` are an InputError.
  [[nodiscard]] std::vector<std::vector<Relation>> cases() const;
};

/// constant + the sum of coefficients[i] * variable i.
struct LinearForm {
  Rational constant;
  std::vector<Rational> coefficients;
};

/// With this many coefficients, or more if the formula has more variables. Empty unless it is made of exact numbers,
/// variables, sums, and products with and quotients by exact numbers.
[[nodiscard]] std::optional<LinearForm> linear_form(const Formula& formula, std::size_t variables = 0);

/// Longer text is refused, and so are more brackets, signs and exponents inside each other.
inline constexpr std::size_t max_formula_length = 100'000;
inline constexpr int max_formula_nesting = 200;

/// Reads text such as "y1 - y2 >= 0.1 or not (0 < y3 <= 1)", in which names[i] is variable i. A mistake is an
/// InputError that points at its column.
[[nodiscard]] Predicate parse_condition(std::string_view text, std::span<const std::string> names);

/// Text in the parser's syntax, which ends in "..." where it would pass `max_length`.
[[nodiscard]] std::string to_string(const Formula& formula, std::span<const std::string> names,
                                    std::size_t max_length = max_formula_length);
[[nodiscard]] std::string to_string(const Relation& inequality, std::span<const std::string> names);

}  // namespace squasher
