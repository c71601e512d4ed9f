// The rules that change the claim and keep the region.

#include <algorithm>

#include "prover/symbolic/attempt.hpp"

namespace squasher::prover {
namespace {

/// The terms with this sign, made positive.
Sum terms_with_sign(const Sum& sum, int sign) {
  Sum part;
  for (const auto& [monomial, coefficient] : sum) {
    if (coefficient.sign() == sign) part.emplace(monomial, abs(coefficient));
  }
  return part;
}

/// A and B, if the sum is A + B t^exponent for the atom t.
std::optional<std::pair<Sum, Sum>> as_linear(const Sum& sum, std::size_t atom, const Rational& exponent = 1) {
  std::map<Rational, Sum> by_power = collect(sum, atom);
  std::pair parts{by_power[0], by_power[exponent]};
  return by_power.size() == 2 ? std::optional(std::move(parts)) : std::nullopt;
}

}  // namespace

/// g is plainly positive, or a positive multiple of a condition plus a number that is not negative.
Proof Attempt::by_inspection() {
  if (atoms_.is_plainly_positive(g_)) return conclude(step(Rule::exact), {}, 0);
  const auto lead = std::ranges::find_if(g_, [](const auto& term) { return !term.first.empty(); });
  if (lead == g_.end()) return {};
  Region earlier{region_.variables};
  for (const Positivity& condition : region_.conditions) {
    const Normal* form = prover_.normal(condition.value, earlier);
    earlier.conditions.push_back(condition);
    if (form == nullptr || !form->sum.contains(lead->first)) continue;
    const Rational multiple = lead->second / form->sum.at(lead->first);
    const std::optional<Rational> rest = number_of(g_ - multiple * form->sum);
    if (multiple > 0 && rest && (*rest > 0 || (*rest == 0 && (condition.strict || !goal_.claim.strict)))) {
      return conclude(step(Rule::exact), {}, 0);
    }
  }
  return {};
}

Proof Attempt::by_cases_of_abs() {
  std::vector<std::size_t> pending = atoms_in(g_);
  std::optional<std::size_t> innermost;
  for (std::size_t i = 0; i < pending.size(); ++i) {
    const Atom& atom = atoms_[pending[i]];
    if (atom.is(Operation::abs)) innermost = std::min(pending[i], innermost.value_or(pending[i]));
    for (const std::size_t inner : atoms_in(atom.argument)) {
      if (std::ranges::find(pending, inner) == pending.end()) pending.push_back(inner);
    }
  }
  constexpr std::size_t max_conditions = 8;
  if (!innermost || region_.conditions.size() > max_conditions) return {};
  const Formula u = atoms_.formula_of(atoms_[*innermost].argument);
  const auto where = [&](const Formula& value) {
    return goal_on(region_.with({value}), goal_.claim.value, goal_.claim.strict);
  };
  return conclude(step(Rule::cases, {u}), {where(u), where(-u)}, 0);
}

/// Divides by the factors of all terms whose signs are known, which also clears denominators.
Proof Attempt::by_common_factors() {
  if (g_.size() == 1 && g_.begin()->first.size() == 1 && g_.begin()->first[0].exponent == 1) return {};
  const Factors factors = atoms_.factor(g_);
  Step product = step(Rule::product);
  Formula factor(abs(factors.coefficient));
  Rational sign = factors.coefficient.sign();
  Monomial kept;
  for (const Power& power : factors.common) {
    const Atom& atom = atoms_[power.atom];
    const bool must_not_vanish =
        (goal_.claim.strict && power.exponent > 0) || (prover_.for_coq() && power.exponent < 0);
    const bool is_square = !power.exponent.is_integer() || !power.exponent.numerator().is_odd();
    const int own = atom.is(Operation::exp) || (is_square && !must_not_vanish)
                        ? 1
                        : sign_of(atom.formula, must_not_vanish, product);
    if (own == 0) {
      kept.push_back(power);
      continue;
    }
    const Formula size = pow(own > 0 ? atom.formula : -atom.formula, abs(power.exponent));
    factor = power.exponent < 0                                    ? factor / size
             : factor.number() != nullptr && *factor.number() == 1 ? size
                                                                   : factor * size;
    if (!is_square) sign *= own;
  }
  if (kept.size() == factors.common.size()) return {};
  product.terms = {factor};
  return conclude(product, {goal_for(atoms_.formula_of(atoms_.multiply(factors.rest, {{kept, sign}})))}, 0);
}

/// A t^2 + B t + C >= 0 for every t, if A, C and 4 A C - B^2 are not negative.
Proof Attempt::by_the_discriminant() {
  for (const std::size_t atom : atoms_in(g_)) {
    const std::map<Rational, Sum> by_power = collect(g_, atom);
    if (by_power.size() != 3 || by_power.begin()->first != 0 || atoms_[atom].variables == 0) continue;
    const auto& [exponent, b] = *std::next(by_power.begin());
    if (!by_power.contains(2 * exponent)) continue;
    const Sum& a = by_power.at(2 * exponent);
    const Sum& c = by_power.at(0);
    const Sum discriminant = Rational(4) * atoms_.multiply(a, c) - atoms_.multiply(b, b);
    const std::vector terms{pow(atoms_[atom].formula, exponent), atoms_.formula_of(a), atoms_.formula_of(b),
                            atoms_.formula_of(c)};
    const std::vector premises{goal_for(atoms_.formula_of(discriminant)), goal_for(terms[1]),
                               goal_on(region_, terms[3])};
    const int cost = discriminant.empty() ? 0 : 1;
    if (cost > allowance_) continue;
    if (Proof proof = conclude(step(Rule::quadratic, terms), premises, cost)) return proof;
  }
  return {};
}

/// A + B f becomes A / B + f, for an f that the next derivative removes.
Proof Attempt::by_isolating() {
  for (const std::size_t id : atoms_in(g_)) {
    const Atom& atom = atoms_[id];
    const bool is_integral = atom.is(Operation::log) || atom.is(Operation::atan) || atom.is(Operation::asin) ||
                             atom.is(Operation::asinh) || atom.is(Operation::erfc);
    const auto parts = is_integral && atom.variables != 0 ? as_linear(g_, id) : std::nullopt;
    if (!parts || atoms_.variables_in(parts->second) == 0) continue;
    const Formula b = atoms_.formula_of(parts->second);
    Step product = step(Rule::product);
    const int sign = sign_of(b, true, product);
    if (sign == 0) continue;
    product.terms = {sign > 0 ? b : atoms_.formula_of(-parts->second)};
    if (Proof proof = conclude(product, {goal_for(sign * (atoms_.formula_of(parts->first) / b + atom.formula))}, 1))
      return proof;
  }
  return {};
}

/// On an unbounded box, plain enclosures may do once g is divided by its largest term.
Proof Attempt::by_a_dominant_term() {
  constexpr std::size_t max_tries = 4;
  const Sum positive = terms_with_sign(g_, 1);
  const auto is_unbounded = [&](std::size_t v) {
    return !region_.variables[v].low.value || !region_.variables[v].high.value;
  };
  if (positive.size() > max_tries || std::ranges::none_of(variables(), is_unbounded)) return {};
  for (const auto& term : positive) {
    Step product = step(Rule::product, {atoms_.formula_of(term.first)});
    if (term.first.empty() || sign_of(product.terms[0], true, product) != 1) continue;
    if (Proof proof = conclude(product, {goal_for(normal_.formula / product.terms[0])}, allowance_ + 1)) return proof;
  }
  return {};
}

Proof Attempt::by_logarithms() {
  const Sum larger = terms_with_sign(g_, 1);
  const Sum smaller = terms_with_sign(g_, -1);
  const auto is_steep = [&](std::size_t atom) {
    const Rational degree = collect(g_, atom).rbegin()->first;
    return atoms_[atom].variables != 0 && (atoms_[atom].is(Operation::exp) || degree > 8);
  };
  if (larger.empty() || smaller.empty() || std::min(larger.size(), smaller.size()) > 1 ||
      std::ranges::none_of(atoms_in(g_), is_steep))
    return {};
  const auto log_of = [&](const Sum& side) {
    if (side.size() > 1) return log(atoms_.formula_of(side));
    Formula total = log(Formula(side.begin()->second));
    for (const Power& power : side.begin()->first) total += power.exponent * log(atoms_[power.atom].formula);
    return total;
  };
  return conclude(step(Rule::logarithms, {atoms_.formula_of(larger), atoms_.formula_of(smaller)}),
                  {goal_for(log_of(larger) - log_of(smaller))}, 1);
}

/// A + c log P has the sign of c (P - exp(-A / c)).
Proof Attempt::by_exponentials() {
  for (const std::size_t id : atoms_in(g_)) {
    const Atom& atom = atoms_[id];
    const auto parts = atom.is(Operation::log) && atom.variables != 0 ? as_linear(g_, id) : std::nullopt;
    const std::optional<Rational> c = parts ? number_of(parts->second) : std::nullopt;
    if (!c) continue;
    const Formula gap = atoms_.formula_of(atom.argument) - exp(-atoms_.formula_of(parts->first) / *c);
    return conclude(step(Rule::exponentials), {goal_for(c->sign() * gap)}, 1);
  }
  return {};
}

/// A + B sqrt(P) has the sign of the term with the larger square.
Proof Attempt::by_squares() {
  for (const std::size_t id : atoms_in(g_)) {
    const auto parts = atoms_[id].variables != 0 ? as_linear(g_, id, Rational(1, 2)) : std::nullopt;
    if (!parts) continue;
    const Formula a = atoms_.formula_of(parts->first);
    const Formula b = atoms_.formula_of(parts->second);
    const Formula gap = square(a) - square(b) * atoms_[id].formula;
    if (Proof proof = conclude(step(Rule::squares), {goal_for(gap), goal_on(region_, a)}, 1)) return proof;
    if (Proof proof = conclude(step(Rule::squares), {goal_for(-gap), goal_on(region_, b)}, 1)) return proof;
  }
  return {};
}

/// log Gamma(u) lies strictly between neighbouring partial sums of Stirling's series, and g is linear in it.
Proof Attempt::by_stirling() {
  for (const std::size_t id : atoms_in(g_)) {
    const Atom& atom = atoms_[id];
    const auto parts = atom.is(Operation::lgamma) && atom.variables != 0 ? as_linear(g_, id) : std::nullopt;
    if (!parts) continue;
    const auto with = [&](const Formula& value) {
      return goal_for(atoms_.formula_of(parts->first) + atoms_.formula_of(parts->second) * value);
    };
    // Gamma(u + 1) = u Gamma(u), and papers state their bounds in u.
    const Sum shifted = atom.argument - sum_of(1);
    for (const Sum* argument : {&shifted, &atom.argument}) {
      const Formula u = atoms_.formula_of(*argument);
      const Formula upper =
          (u + Rational(argument == &shifted ? 1 : -1, 2)) * log(u) - u + log(2 * Formula::pi()) / 2 + 1 / (12 * u);
      const std::vector premises{with(upper - 1 / (360 * pow(u, 3))), with(upper)};
      if (Proof proof = conclude(step(Rule::stirling, {atom.formula}), premises, 1)) return proof;
    }
  }
  return {};
}

}  // namespace squasher::prover
