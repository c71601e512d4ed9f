// Sums as a domain of the evaluator: each function is reduced to a few kinds of atom, by identities that the signs on
// the region allow.

#include "prover/symbolic/normal_form.hpp"

#include <algorithm>
#include <memory>

#include "prover/formula/tape.hpp"

namespace squasher::prover {
namespace {

/// Small primes, and what is left, each with its exponent. The number is positive.
std::vector<std::pair<Integer, int>> factors_of(const Rational& number) {
  constexpr int max_prime = 50;
  std::vector<std::pair<Integer, int>> factors;
  for (const int side : {1, -1}) {
    Integer rest = side > 0 ? number.numerator() : number.denominator();
    for (int p = 2; p < max_prime && rest > 1; ++p) {
      const auto count = static_cast<int>(mpz_remove(rest.gmp(), rest.gmp(), Integer(p).gmp()));
      if (count > 0) factors.emplace_back(p, side * count);
    }
    const Integer root = floor_root(rest, 2);
    if (rest > 1) factors.emplace_back(root * root == rest ? root : rest, root * root == rest ? 2 * side : side);
  }
  return factors;
}

bool leads_with_minus(const Sum& u) { return !u.empty() && u.rbegin()->second.sign() < 0; }
bool is_even(const Rational& exponent) { return exponent.is_integer() && !exponent.numerator().is_odd(); }

class Rewriter {
 public:
  Rewriter(Atoms& atoms, const SignOracle& oracle) : atoms_(atoms), oracle_(oracle) {}

  Sum times(const Sum& a, const Sum& b) { return atoms_.multiply(a, b); }
  Sum over(const Sum& a, const Sum& b) { return times(a, power(b, -1)); }
  Sum atom(Function function, const Sum& argument = {}) { return alone(atoms_.find(function, argument)); }

  Sum apply(Operation operation, const Sum& a, const Sum& b) {
    if (operation == Operation::general_power) {
      const std::optional<Rational> exponent = number_of(b);
      return exponent ? power(a, *exponent) : exp(times(b, log(a)));
    }
    if (operation == Operation::atan2) return apply({Operation::atan}, over(a, positive(b)));
    return half * (a + b + Rational(operation == Operation::max ? 1 : -1) * abs(a - b));
  }

  Sum apply(Function f, const Sum& u) {
    const Sum one = sum_of(1);
    switch (f.operation) {
      case Operation::power:
        return power(u, Rational(f.numerator, f.denominator));
      case Operation::odd_root:
        return holds(u, false) ? power(u, Rational(1, f.numerator)) : -power(-u, Rational(1, f.numerator));
      case Operation::abs:
        return abs(u);
      case Operation::exp:
        return exp(u);
      case Operation::expm1:
        return exp(u) - one;
      case Operation::sinh:
        return half * (exp(u) - exp(-u));
      case Operation::cosh:
        return half * (exp(u) + exp(-u));
      case Operation::tanh:
        return over(exp(u) - exp(-u), exp(u) + exp(-u));
      case Operation::sigmoid:
        return over(one, one + exp(-u));
      case Operation::log:
        return log(u);
      case Operation::log1p:
        return log(one + u);
      case Operation::atanh:
        return half * (log(one + u) - log(one - u));
      case Operation::acosh:
        return log(u + times(power(u - one, half), power(u + one, half)));
      case Operation::sin:
      case Operation::cos:
        return wave(f, u);
      case Operation::tan:
        return over(wave({Operation::sin}, u), wave({Operation::cos}, u));
      case Operation::acos:
        return half * pi() - apply({Operation::asin}, u);
      case Operation::asin:
        if (!holds(one - u, false) || !holds(one + u, false)) throw NoNormalForm();
        return odd(f, u, half * pi());
      case Operation::atan:
        return odd(f, u, half * half * pi());
      case Operation::asinh:
        return odd(f, u, atom(f, one));
      case Operation::erf:
        return one - apply({Operation::erfc}, u);
      case Operation::erfc:
        if (u.empty()) return sum_of(1);
        return holds(u, false) || !(holds(-u, false) || leads_with_minus(u)) ? atom(f, u) : sum_of(2) - atom(f, -u);
      case Operation::lgamma:
        if (const std::optional<Rational> n = number_of(positive(u)); n && n->is_integer() && *n <= 200) {
          return log(sum_of(factorial(n->numerator().to_int64() - 1)));
        }
        return atom(f, u);
      case Operation::polygamma:
        return atom(f, positive(u));
      default:
        return -u;
    }
  }

  Sum power(const Sum& u, const Rational& q) {
    if (q.is_integer() && q >= 0) return atoms_.whole_power(u, q.numerator());
    const Factors factors = atoms_.factor(u);
    if (factors.coefficient == 0 && q > 0) return {};
    if (factors.coefficient == 0) throw NoNormalForm();
    if (!q.is_integer()) return root(u, factors, q);
    for (const auto& [id, exponent] : factors.common) {
      if (exponent > 0 && sign_of(alone(id)) == 0) throw NoNormalForm();
    }
    if (sign_of(factors.rest) == 0) throw NoNormalForm();
    const Sum inverse = {{raised(factors.common, -1), 1 / factors.coefficient}};
    return times(atoms_.whole_power(inverse, -q.numerator()), in_brackets(factors.rest, q));
  }

 private:
  Sum alone(std::size_t atom) { return atoms_.term({{atom, 1}}); }
  Sum pi() { return atom({Operation::pi}); }

  bool holds(const Sum& u, bool strict) {
    if (const std::optional<Rational> number = number_of(u)) return strict ? *number > 0 : *number >= 0;
    return atoms_.is_plainly_positive(u) || oracle_({atoms_.formula_of(u), strict});
  }

  /// 0 if it is not known.
  int sign_of(const Sum& u) { return holds(u, true) ? 1 : holds(-u, true) ? -1 : 0; }

  const Sum& positive(const Sum& u) {
    if (!holds(u, true)) throw NoNormalForm();
    return u;
  }

  Sum abs(const Sum& u) {
    if (holds(u, false)) return u;
    return holds(-u, false) ? -u : atom({Operation::abs}, leads_with_minus(u) ? -u : u);
  }

  Sum odd(Function f, const Sum& u, const Sum& at_one) {
    if (leads_with_minus(u)) return -odd(f, -u, at_one);
    return u.empty() ? u : number_of(u) == 1 ? at_one : atom(f, u);
  }

  Sum wave(Function f, const Sum& u) {
    const bool is_sine = f.operation == Operation::sin;
    if (leads_with_minus(u)) return Rational(is_sine ? -1 : 1) * wave(f, -u);
    const bool is_turn = u.empty() || (u.size() == 1 && u.begin()->first == pi().begin()->first);
    const Rational twelfths = u.empty() ? 0 : 12 * u.begin()->second;
    if (!is_turn || !twelfths.is_integer()) return atom(f, u);
    // sin(k pi / 12)^2 in quarters, where that is whole.
    constexpr std::array quarters{0, -1, 1, 2, 3, -1, 4};
    const std::int64_t k = ((twelfths.numerator() + (is_sine ? 0 : 6)) % 24).to_int64();
    const int square = quarters.at(std::min(k % 12, 12 - k % 12));
    if (square < 0 || (atoms_.is_plain() && square % 4 != 0)) return atom(f, u);
    return Rational(k < 12 ? 1 : -1) * (square == 4 ? sum_of(1) : power(sum_of(Rational(square, 4)), half));
  }

  /// The P for which this monomial is log P, or null.
  [[nodiscard]] const Sum* inside(Operation operation, const Monomial& monomial) const {
    const bool is_lone = monomial.size() == 1 && monomial[0].exponent == 1 && atoms_[monomial[0].atom].is(operation);
    return is_lone ? &atoms_[monomial[0].atom].argument : nullptr;
  }

  Sum exp(const Sum& u) {
    const Sum* base = u.size() == 1 ? inside(Operation::log, u.begin()->first) : nullptr;
    const bool is_small_power =
        base != nullptr && u.begin()->second.is_integer() && u.begin()->second > 0 && u.begin()->second <= 8;
    if (atoms_.is_plain() && !u.empty() && !is_small_power) {
      const bool inverted = leads_with_minus(u);
      return atoms_.term({{atoms_.find({Operation::exp}, inverted ? -u : u), inverted ? -1 : 1}});
    }
    Sum product = sum_of(1);
    for (const auto& [monomial, coefficient] : u) {
      const Sum* argument = inside(Operation::log, monomial);
      product =
          times(product, argument != nullptr
                             ? power(*argument, coefficient)
                             : atoms_.term({{atoms_.find({Operation::exp}, {{monomial, Rational(1)}}), coefficient}}));
    }
    return product;
  }

  Sum log(const Sum& u) {
    const Function f{Operation::log};
    const Factors factors = atoms_.factor(positive(u));
    if (factors.coefficient == 1 && factors.common.empty() && number_of(factors.rest) == 1) return {};
    if (atoms_.is_plain()) {
      const Sum* exponent =
          u.size() == 1 && u.begin()->second == 1 ? inside(Operation::exp, u.begin()->first) : nullptr;
      return exponent != nullptr ? *exponent : atom(f, u);
    }
    Sum total;
    Rational rest_sign = factors.coefficient.sign();
    for (const auto& [id, exponent] : factors.common) {
      const int sign = sign_of(alone(id));
      if (sign == 0) return atom(f, u);
      if (sign < 0 && !is_even(exponent)) rest_sign = -rest_sign;
      const Atom& factor = atoms_[id];
      const bool is_root = factor.function == Atom::brackets && number_of(factor.argument);
      total = std::move(total) + exponent * (factor.is(Operation::exp)
                                                 ? factor.argument
                                                 : atom(f, is_root ? factor.argument : Rational(sign) * alone(id)));
    }
    for (const auto& [prime, count] : factors_of(squasher::abs(factors.coefficient))) {
      total = std::move(total) + Rational(count) * atom(f, sum_of(prime));
    }
    return number_of(factors.rest) ? total : total + atom(f, rest_sign * factors.rest);
  }

  Sum in_brackets(const Sum& u, const Rational& exponent) {
    return number_of(u) == 1 ? u : atoms_.term({{atoms_.find(Atom::brackets, u), exponent}});
  }

  /// u^q for a fraction q.
  Sum root(const Sum& u, const Factors& factors, const Rational& q) {
    if (!holds(u, q < 0)) throw NoNormalForm();
    if (atoms_.is_plain()) {
      if (q.denominator() != 2) return exp(q * log(u));
      return atoms_.term({{atoms_.find({Operation::power, 1, 2}, u), q.numerator()}});
    }
    // Where a factor is 0, the sign of the rest is not known.
    const bool is_product = number_of(factors.rest) && factors.coefficient > 0;
    Sum product = in_brackets(sum_of(1), 1);
    for (const auto& [id, exponent] : factors.common) {
      if (holds(alone(id), !is_product)) {
        product = times(product, atoms_.term({{id, exponent * q}}));
      } else if (is_product && is_even(exponent) && (exponent * q).is_integer()) {
        product = times(product, power(abs(alone(id)), exponent * q));
      } else {
        return in_brackets(u, q);
      }
    }
    for (const auto& [prime, count] : factors_of(squasher::abs(factors.coefficient))) {
      product = times(product, in_brackets(sum_of(prime), count * q));
    }
    return times(product, in_brackets(Rational(factors.coefficient.sign()) * factors.rest, q));
  }

  const Rational half{1, 2};
  Atoms& atoms_;
  const SignOracle& oracle_;
};

struct Value {
  Sum sum;
  Rewriter* rewriter;
  /// If it was written as a product: each factor with its exponent, so that they stay apart in a denominator.
  std::vector<std::pair<std::shared_ptr<const Sum>, Rational>> factors = {};

  [[nodiscard]] auto as_product() const {
    return factors.empty() ? decltype(factors){{std::make_shared<Sum>(sum), 1}} : factors;
  }

  [[nodiscard]] Sum to_negative_power(const Rational& exponent) const {
    Sum product = sum_of(1);
    for (const auto& [factor, count] : as_product())
      product = rewriter->times(product, rewriter->power(*factor, count * exponent));
    return product;
  }
};

Value operator-(const Value& a) { return {-a.sum, a.rewriter}; }
Value operator+(const Value& a, const Value& b) { return {a.sum + b.sum, a.rewriter}; }
Value operator-(const Value& a, const Value& b) { return {a.sum - b.sum, a.rewriter}; }
Value operator*(const Value& a, const Value& b) {
  Value product{a.rewriter->times(a.sum, b.sum), a.rewriter, a.as_product()};
  for (auto& factor : b.as_product()) product.factors.push_back(std::move(factor));
  constexpr std::size_t max_factors = 16;
  if (product.factors.size() > max_factors) product.factors.clear();
  return product;
}
Value operator/(const Value& a, const Value& b) {
  return {a.rewriter->times(a.sum, b.to_negative_power(-1)), a.rewriter};
}
Value apply(Function function, const Value& a) {
  const bool is_whole_power = function.operation == Operation::power && function.denominator == 1;
  if (is_whole_power && function.numerator < 0) return {a.to_negative_power(function.numerator), a.rewriter};
  Value result{a.rewriter->apply(function, a.sum), a.rewriter};
  if (is_whole_power) result.factors = a.as_product();
  for (auto& factor : result.factors) factor.second *= function.numerator;
  return result;
}
Value apply(Operation operation, const Value& a, const Value& b) {
  return {a.rewriter->apply(operation, a.sum, b.sum), a.rewriter};
}

Value constant(const Formula& leaf, const Value& like) {
  if (leaf.node().function.operation == Operation::enclosure) throw NoNormalForm();
  return {leaf.number() != nullptr ? sum_of(*leaf.number()) : like.rewriter->atom({Operation::pi}), like.rewriter};
}

}  // namespace

Sum normal_form(const Formula& formula, const std::vector<Variable>& variables, Atoms& atoms,
                const SignOracle& oracle) {
  if (variables.size() > Statement::max_variables) throw NoNormalForm();
  Rewriter rewriter(atoms, oracle);
  const Value zero{{}, &rewriter};
  std::vector<Value> values;
  values.reserve(formula.variable_count());
  for (std::size_t i = 0; i < formula.variable_count(); ++i) {
    values.push_back(is_fixed(variables[i])
                         ? evaluate(Tape(variables[i].low.value.value()), {}, zero)
                         : Value{rewriter.atom({Operation::variable, static_cast<std::int64_t>(i)}), &rewriter});
  }
  const Sum sum = evaluate(Tape(formula), values, zero).sum;
  return atoms.factor(sum).coefficient == 0 ? Sum() : sum;
}

}  // namespace squasher::prover
