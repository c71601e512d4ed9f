#include "prover/symbolic/sum.hpp"

#include <algorithm>
#include <set>

namespace squasher::prover {
namespace {

constexpr std::size_t max_terms = 600;
/// Brackets to a higher power stay closed, and are not divided into a higher power of their leading term.
constexpr int max_expansion = 16;
constexpr std::int64_t max_coefficient_bits = 1 << 16;

void accumulate(Sum& sum, Monomial monomial, const Rational& coefficient) {
  const auto place = sum.try_emplace(std::move(monomial)).first;
  if ((place->second += coefficient).sign() == 0) sum.erase(place);
  if (sum.size() > max_terms) throw NoNormalForm();
}

Rational checked_power(const Rational& base, const Integer& exponent) {
  if (abs(base) == 1) return exponent.is_odd() ? base : 1;
  if (abs(exponent) * (base.numerator().bit_length() + base.denominator().bit_length()) > max_coefficient_bits) {
    throw NoNormalForm();
  }
  return pow(base, exponent.to_int64());
}

Formula times(const std::optional<Formula>& a, const Formula& b) { return a ? *a * b : b; }

}  // namespace

bool MonomialOrder::operator()(const Monomial& a, const Monomial& b) const {
  const auto [x, y] = std::ranges::mismatch(a, b);
  if (x != a.end() && (y == b.end() || x->atom > y->atom)) return x->exponent.sign() < 0;
  if (y != b.end() && (x == a.end() || y->atom > x->atom)) return y->exponent.sign() > 0;
  return x != a.end() && x->exponent < y->exponent;
}

Sum sum_of(const Rational& number) { return number.sign() == 0 ? Sum() : Sum{{Monomial(), number}}; }

std::optional<Rational> number_of(const Sum& sum) {
  if (sum.empty()) return Rational();
  return sum.size() == 1 && sum.begin()->first.empty() ? std::optional(sum.begin()->second) : std::nullopt;
}

Sum operator+(Sum a, const Sum& b) {
  for (const auto& [monomial, coefficient] : b) accumulate(a, monomial, coefficient);
  return a;
}

Sum operator*(const Rational& factor, Sum a) {
  if (factor.sign() == 0) return {};
  for (auto& [monomial, coefficient] : a) coefficient *= factor;
  return a;
}

Monomial operator*(const Monomial& a, const Monomial& b) {
  Monomial product;
  product.reserve(a.size() + b.size());
  auto x = a.begin();
  for (const Power& y : b) {
    while (x != a.end() && x->atom > y.atom) product.push_back(*x++);
    Rational exponent = x != a.end() && x->atom == y.atom ? (x++)->exponent + y.exponent : y.exponent;
    if (exponent.sign() != 0) product.push_back({y.atom, std::move(exponent)});
  }
  product.insert(product.end(), x, a.end());
  return product;
}

Monomial raised(Monomial a, const Rational& exponent) {
  if (exponent.sign() == 0) return {};
  for (Power& power : a) power.exponent *= exponent;
  return a;
}

Rational exponent_in(const Monomial& monomial, std::size_t atom) {
  const auto found = std::ranges::find(monomial, atom, &Power::atom);
  return found == monomial.end() ? Rational() : found->exponent;
}

std::map<Rational, Sum> collect(const Sum& sum, std::size_t atom) {
  std::map<Rational, Sum> by_power;
  for (const auto& [monomial, coefficient] : sum) {
    Monomial rest = monomial;
    std::erase_if(rest, [&](const Power& power) { return power.atom == atom; });
    by_power[exponent_in(monomial, atom)].emplace(std::move(rest), coefficient);
  }
  return by_power;
}

std::vector<std::size_t> atoms_in(const Sum& sum) {
  std::set<std::size_t> atoms;
  for (const auto& term : sum) {
    for (const Power& power : term.first) atoms.insert(power.atom);
  }
  return {atoms.rbegin(), atoms.rend()};
}

std::size_t Atoms::find(Function function, const Sum& argument) {
  std::vector<std::size_t>& alike = by_function_[function];
  for (const std::size_t atom : alike) {
    if (atoms_[atom].argument == argument) return atom;
  }
  Atom atom{function, argument, formula_of(argument), variables_in(argument)};
  if (atom.is(Operation::variable)) {
    atom.formula = Formula::variable(function.numerator);
    atom.variables = std::uint64_t{1} << function.numerator;
  } else if (atom.is(Operation::pi)) {
    atom.formula = Formula::pi();
  } else if (atom.is(Operation::log) && !is_plain_ && argument.size() > 1 && *argument.begin() == *sum_of(1).begin()) {
    atom.formula = log1p(formula_of(argument - sum_of(1)));
  } else if (function != Atom::brackets) {
    atom.formula = apply(function, atom.formula);
  }
  atoms_.push_back(std::move(atom));
  return alike.emplace_back(atoms_.size() - 1);
}

std::uint64_t Atoms::variables_in(const Sum& sum) const {
  std::uint64_t variables = 0;
  for (const std::size_t atom : atoms_in(sum)) variables |= atoms_[atom].variables;
  return variables;
}

bool Atoms::is_plainly_positive(const Sum& sum) const {
  const auto is_positive = [&](std::size_t id) {
    const Atom& atom = atoms_[id];
    return atom.is(Operation::exp) || atom.is(Operation::pi) || atom.is(Operation::erfc) ||
           (atom.function == Atom::brackets && number_of(atom.argument) > 0);
  };
  return !sum.empty() && std::ranges::all_of(sum, [](const auto& term) { return term.second > 0; }) &&
         std::ranges::all_of(atoms_in(sum), is_positive);
}

/// The monomial in a simpler form, if its factor at `index` allows one.
std::optional<Sum> Atoms::rewritten(const Monomial& monomial, std::size_t index) {
  const auto& [id, exponent] = monomial[index];
  const Atom& atom = atoms_[id];
  const auto lowered = [&, id = id](const Rational& by) { return Sum{{monomial * Monomial{{id, -by}}, Rational(1)}}; };
  if (exponent >= 2 && exponent <= max_expansion && !is_plain_) {
    if (atom.is(Operation::abs)) return multiply(lowered(2), whole_power(atom.argument, 2));
    if (atom.is(Operation::cos))
      return multiply(lowered(2), sum_of(1) - term({{find({Operation::sin}, atom.argument), 2}}));
  }
  if (atom.function != Atom::brackets) return {};
  const Integer whole = floor(exponent);
  if (whole == 0) return {};
  if (const std::optional<Rational> number = number_of(atom.argument)) {
    return multiply(lowered(whole), sum_of(checked_power(*number, whole)));
  }
  if (whole > 0)
    return whole > max_expansion ? std::nullopt
                                 : std::optional(multiply(lowered(whole), whole_power(atom.argument, whole)));

  // Partial fractions: with P = c L + R, L / P = (1 - R / P) / c.
  const auto& [lead, c] = *atom.argument.rbegin();
  const auto divides = [&](const Power& power) {
    const Rational times = exponent_in(monomial, power.atom) / power.exponent;
    return times >= 1 && times <= max_expansion;
  };
  const auto is_simple = [&](std::size_t inner) {
    return atoms_[inner].function != Atom::brackets && !atoms_[inner].is(Operation::cos) &&
           !atoms_[inner].is(Operation::abs) && collect(atom.argument, inner).begin()->first >= 0;
  };
  if (exponent > -1 || !std::ranges::all_of(lead, divides) || !std::ranges::all_of(atoms_in(atom.argument), is_simple))
    return {};
  Sum replacement = -(atom.argument - Sum{{lead, c}});
  replacement.emplace(Monomial{{id, 1}}, 1);
  return multiply({{monomial * raised(lead, -1), 1 / c}}, replacement);
}

void Atoms::add_term(Sum& sum, Monomial monomial, const Rational& coefficient) {
  if (++terms_made > term_limit) throw NoNormalForm();
  for (std::size_t index = 0; index < monomial.size(); ++index) {
    if (std::optional<Sum> simpler = rewritten(monomial, index)) {
      sum = std::move(sum) + coefficient * *std::move(simpler);
      return;
    }
  }
  accumulate(sum, std::move(monomial), coefficient);
}

Sum Atoms::term(const Monomial& monomial, const Rational& coefficient) {
  Sum sum;
  add_term(sum, monomial, coefficient);
  return sum;
}

Sum Atoms::multiply(const Sum& a, const Sum& b) {
  Sum product;
  for (const auto& [x, c] : a) {
    for (const auto& [y, d] : b) {
      if (mpz_size(mpq_numref(c.gmp())) + mpz_size(mpq_denref(c.gmp())) > max_coefficient_bits / 64)
        throw NoNormalForm();
      add_term(product, x * y, c * d);
    }
  }
  return product;
}

Sum Atoms::whole_power(const Sum& base, const Integer& exponent) {
  if (exponent == 0) return sum_of(1);
  if (base.empty()) return {};
  if (base.size() == 1)
    return term(raised(base.begin()->first, exponent), checked_power(base.begin()->second, exponent));
  if (exponent > max_expansion) return term({{find(Atom::brackets, base), exponent}});
  Sum power = base;
  for (int k = 1; k < exponent; ++k) power = multiply(power, base);
  return power;
}

Factors Atoms::factor(const Sum& sum) {
  Factors factors{0, {}, sum};
  // Clearing a denominator opens its brackets, which can bring another common factor.
  constexpr int max_passes = 4;
  for (int pass = 0; pass < max_passes; ++pass) {
    Monomial common;
    for (const std::size_t atom : atoms_in(factors.rest)) {
      Rational least = exponent_in(factors.rest.begin()->first, atom);
      for (const auto& term : factors.rest) least = std::min(least, exponent_in(term.first, atom));
      if (least.sign() != 0) common.push_back({atom, least});
    }
    if (common.empty()) break;
    factors.rest = multiply(factors.rest, {{raised(common, -1), Rational(1)}});
    factors.common = factors.common * common;
  }
  if (factors.rest.empty()) return {};
  factors.coefficient = factors.rest.begin()->second;
  factors.rest = 1 / factors.coefficient * std::move(factors.rest);
  return factors;
}

Formula Atoms::formula_of(const Monomial& monomial, const Rational& coefficient) const {
  std::optional<Formula> above;
  std::optional<Formula> below;
  Sum exponent;  // One exponential for all, so that a huge and a tiny one never meet in an enclosure.
  if (coefficient != 1) above = Formula(coefficient);
  for (auto power = monomial.rbegin(); power != monomial.rend(); ++power) {
    const Atom& atom = atoms_[power->atom];
    if (atom.is(Operation::exp) && !is_plain_) {
      exponent = std::move(exponent) + power->exponent * atom.argument;
    } else {
      std::optional<Formula>& side = power->exponent.sign() > 0 ? above : below;
      side = times(side, pow(atom.formula, abs(power->exponent)));
    }
  }
  if (!exponent.empty()) above = times(above, exp(formula_of(exponent)));
  return below ? above.value_or(Formula(1)) / *below : above.value_or(Formula(1));
}

Formula Atoms::formula_of(const Sum& sum) const {
  std::optional<Formula> total;
  for (const int sign : {1, -1}) {
    for (const auto& [monomial, coefficient] : sum) {
      if (coefficient.sign() != sign) continue;
      const Formula size = formula_of(monomial, abs(coefficient));
      total = !total ? (sign > 0 ? size : -size) : sign > 0 ? *total + size : *total - size;
    }
  }
  return total.value_or(Formula());
}

}  // namespace squasher::prover
