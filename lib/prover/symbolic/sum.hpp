#pragma once

// Sums of products of powers of atoms, with exact coefficients and exponents. Formulas that are equal mostly have the
// same sum, and terms that cancel are gone.
//
// A sum stands for a function on a region. There an atom with a negative exponent is not 0, and one with a fractional
// exponent is not negative.

#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <vector>

#include "prover/formula/node.hpp"

namespace squasher::prover {

/// The algebra cannot follow: a formula is too large for it, or was not shown to be defined.
struct NoNormalForm : std::exception {};

struct Power {
  std::size_t atom;
  Rational exponent;

  friend bool operator==(const Power&, const Power&) = default;
};

/// The newest atom first, and no exponent 0.
using Monomial = std::vector<Power>;

/// Lexicographic in the exponents, so that multiplying two monomials by a third keeps their order.
struct MonomialOrder {
  bool operator()(const Monomial& a, const Monomial& b) const;
};

/// No coefficient is 0.
using Sum = std::map<Monomial, Rational, MonomialOrder>;

/// A variable, pi, a function of a sum, or a sum in brackets.
struct Atom {
  static constexpr Function brackets{Operation::add};

  Function function;
  Sum argument;
  Formula formula;
  /// Bit i is set if it depends on variable i.
  std::uint64_t variables = 0;

  [[nodiscard]] bool is(Operation operation) const { return function.operation == operation; }
  [[nodiscard]] bool depends_on(std::size_t variable) const { return (variables >> variable & 1) != 0; }
};

/// coefficient * common * rest. `rest` has no common factor and no denominator, and starts with the coefficient 1.
struct Factors {
  Rational coefficient;
  Monomial common;
  Sum rest;
};

[[nodiscard]] Sum sum_of(const Rational& number);
/// Empty unless the sum is a number.
[[nodiscard]] std::optional<Rational> number_of(const Sum& sum);
[[nodiscard]] Sum operator+(Sum a, const Sum& b);
[[nodiscard]] Sum operator*(const Rational& factor, Sum a);
[[nodiscard]] inline Sum operator-(Sum a) { return Rational(-1) * std::move(a); }
[[nodiscard]] inline Sum operator-(Sum a, const Sum& b) { return std::move(a) + -b; }
[[nodiscard]] Monomial operator*(const Monomial& a, const Monomial& b);
[[nodiscard]] Monomial raised(Monomial a, const Rational& exponent);
[[nodiscard]] Rational exponent_in(const Monomial& monomial, std::size_t atom);
/// The coefficient of each power of the atom.
[[nodiscard]] std::map<Rational, Sum> collect(const Sum& sum, std::size_t atom);
/// Those that appear in it directly, the newest first.
[[nodiscard]] std::vector<std::size_t> atoms_in(const Sum& sum);

/// The atoms, and the operations on sums that need to know them.
class Atoms {
 public:
  /// A plain algebra uses no identity between functions, so that Coq's `field` can follow it.
  explicit Atoms(bool is_plain) : is_plain_(is_plain) {}

  [[nodiscard]] bool is_plain() const { return is_plain_; }
  [[nodiscard]] const Atom& operator[](std::size_t atom) const { return atoms_[atom]; }
  [[nodiscard]] std::size_t find(Function function, const Sum& argument = {});
  [[nodiscard]] std::uint64_t variables_in(const Sum& sum) const;

  /// Whether it has terms, and all are products of positive numbers, exponentials and the like.
  [[nodiscard]] bool is_plainly_positive(const Sum& sum) const;

  [[nodiscard]] Sum term(const Monomial& monomial, const Rational& coefficient = 1);
  [[nodiscard]] Sum multiply(const Sum& a, const Sum& b);
  [[nodiscard]] Sum whole_power(const Sum& base, const Integer& exponent);
  /// A sum that is 0 gets the coefficient 0.
  [[nodiscard]] Factors factor(const Sum& sum);

  [[nodiscard]] Formula formula_of(const Sum& sum) const;
  [[nodiscard]] Formula formula_of(const Monomial& monomial, const Rational& coefficient = 1) const;

  /// Counts the terms made so far. Once it passes the limit, arithmetic throws NoNormalForm.
  double terms_made = 0;
  double term_limit = 0;

 private:
  void add_term(Sum& sum, Monomial monomial, const Rational& coefficient);
  [[nodiscard]] std::optional<Sum> rewritten(const Monomial& monomial, std::size_t index);

  bool is_plain_;
  std::deque<Atom> atoms_;
  std::map<Function, std::vector<std::size_t>> by_function_;
};

}  // namespace squasher::prover
