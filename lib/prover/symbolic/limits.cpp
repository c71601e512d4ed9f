// Limits as one variable t falls to 0: by continuity, factor by factor, by elasticities, and by l'Hopital's rule.

#include "prover/domains/growth.hpp"
#include "prover/formula/calculus.hpp"
#include "prover/symbolic/prover.hpp"

namespace squasher::prover {
namespace {

struct Limit {
  /// 1 or -1 for an infinite one.
  int infinite = 0;
  Formula value = {};

  [[nodiscard]] bool is_zero() const { return infinite == 0 && value.number() != nullptr && *value.number() == 0; }
};

class LimitFinder {
 public:
  LimitFinder(Prover& prover, Region near, std::size_t t) : prover_(prover), near_(std::move(near)), t_(t) {}

  std::optional<Limit> of(const Formula& formula, int steps_left) {
    const Normal* form = prover_.normal(formula, near_);
    if (form == nullptr) return {};
    // Every step of a normal form is continuous where it is defined.
    if (std::optional<Limit> limit = finite(substitute(form->formula, t_, Formula()))) return limit;
    if (steps_left == 0 || prover_.is_out_of_work()) return {};
    if (std::optional<Limit> limit = by_terms(form->sum, steps_left - 1)) return limit;
    return by_derivatives(form->sum, steps_left - 1);
  }

 private:
  std::optional<Limit> finite(const Formula& value) {
    const Normal* form = prover_.normal(value, near_);
    return form != nullptr ? std::optional(Limit{0, form->formula}) : std::nullopt;
  }

  int sign_of(const Formula& formula) {
    return prover_.show({formula, true}, near_) ? 1 : prover_.show({-formula, true}, near_) ? -1 : 0;
  }

  std::optional<Limit> of_atom(const Atom& atom, int steps_left) {
    if (!atom.depends_on(t_)) return Limit{0, atom.formula};
    if (atom.is(Operation::variable)) return Limit{};
    std::optional<Limit> inner = of(prover_.atoms().formula_of(atom.argument), steps_left);
    if (!inner || atom.function == Atom::brackets) return inner;
    if (inner->is_zero() && atom.is(Operation::log)) return Limit{-1};
    if (inner->infinite == 0) return finite(apply(atom.function, inner->value));
    switch (atom.function.operation) {
      case Operation::exp:
        return Limit{inner->infinite > 0 ? 1 : 0};
      case Operation::log:
      case Operation::abs:
        return Limit{1};
      case Operation::asinh:
        return inner;
      case Operation::atan:
        return Limit{0, inner->infinite * Formula::pi() / 2};
      case Operation::erfc:
        return Limit{0, Formula(1 - inner->infinite)};
      default:
        return {};
    }
  }

  /// 1 if the size of the product grows like a power of 1 / t or faster, -1 if it falls so, and otherwise 0.
  int trend_of(const Monomial& product) {
    try {
      const Growth n = Growth::variable(ldexp(Interval(1, Bits{128}), 64), Interval::infinity());
      std::vector<Growth> x;
      x.reserve(near_.variables.size());
      for (const Variable& variable : near_.variables) x.push_back(n.constant(enclosure_of(variable)));
      x[t_] = 1 / n;
      const Growth f = evaluate(Tape(prover_.atoms().formula_of(product)), x, n);
      return f.sign() == 0 || f.elasticity().contains_zero() ? 0 : f.elasticity().upper_double() > 0 ? 1 : -1;
    } catch (const std::domain_error&) {
      return 0;
    }
  }

  std::optional<Limit> of_term(const Monomial& monomial, const Rational& coefficient, int steps_left) {
    Formula settled(coefficient);
    Monomial extreme;
    bool vanishes = false;
    bool explodes = false;
    bool oscillates = false;
    for (const Power& power : monomial) {
      const Atom& atom = prover_.atoms()[power.atom];
      const std::optional<Limit> limit = of_atom(atom, steps_left);
      if (!limit) {
        if (power.exponent < 0 || !(atom.is(Operation::sin) || atom.is(Operation::cos))) return {};
        oscillates = true;
      } else if (limit->infinite == 0 && !limit->is_zero()) {
        settled *= pow(limit->value, power.exponent);
      } else {
        (limit->is_zero() == (power.exponent > 0) ? vanishes : explodes) = true;
        extreme.push_back(power);
      }
    }
    std::optional<Limit> rest = finite(settled);
    if (!rest || (extreme.empty() && !oscillates)) return rest;
    const int trend = vanishes && explodes ? trend_of(extreme) : vanishes ? -1 : explodes ? 1 : 0;
    if (trend < 0) return Limit{};
    const int sign = trend == 0 || oscillates ? 0 : sign_of(rest->value) * sign_of(prover_.atoms().formula_of(extreme));
    return sign != 0 ? std::optional(Limit{sign}) : std::nullopt;
  }

  std::optional<Limit> by_terms(const Sum& sum, int steps_left) {
    Limit total;
    for (const auto& [monomial, coefficient] : sum) {
      const std::optional<Limit> limit = of_term(monomial, coefficient, steps_left);
      if (!limit || limit->infinite * total.infinite < 0) return {};
      total = {total.infinite != 0 ? total.infinite : limit->infinite, total.value + limit->value};
    }
    return total.infinite != 0 ? total : finite(total.value);
  }

  std::optional<Limit> by_derivatives(const Sum& sum, int steps_left) {
    Atoms& atoms = prover_.atoms();
    Monomial below;
    for (const std::size_t atom : atoms_in(sum)) {
      const Rational least = collect(sum, atom).begin()->first;
      if (least >= 0) continue;
      const std::optional<Limit> limit = of_atom(atoms[atom], steps_left);
      if (limit && limit->is_zero()) below.push_back({atom, -least});
    }
    if (below.empty()) return {};
    const Formula numerator = atoms.formula_of(atoms.multiply(sum, {{below, Rational(1)}}));
    const std::optional<Limit> top = of(numerator, steps_left);
    if (!top || !top->is_zero()) return {};
    const std::optional<Formula> rise = derivative(numerator, t_);
    const std::optional<Formula> run = derivative(atoms.formula_of(below), t_);
    return rise && run ? of(*rise / *run, steps_left) : std::nullopt;
  }

  Prover& prover_;
  Region near_;
  std::size_t t_;
};

}  // namespace

std::optional<Formula> limit_at(Prover& prover, const Formula& formula, const Region& region, std::size_t variable,
                                const End& end, int direction) {
  constexpr int max_steps = 7;
  const Interval side = enclosure_of(region.variables[variable]);
  const std::int64_t scale = end.value ? -side.width().binary_exponent() : side.midpoint().binary_exponent();
  Region near = region;
  const Rational reach = ldexp(Rational(1), -4 - std::clamp<std::int64_t>(scale, 0, 4096));
  near.variables[variable] = {region.variables[variable].name, {Formula(), true}, {Formula(reach), true}};
  const Formula t = direction * Formula::variable(variable);
  const Formula moved = substitute(formula, variable, end.value ? *end.value + t : -1 / t);
  const std::optional<Limit> limit = LimitFinder(prover, near, variable).of(moved, max_steps);
  return limit && limit->infinite == 0 ? std::optional(limit->value) : std::nullopt;
}

}  // namespace squasher::prover
