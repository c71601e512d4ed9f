// The rules that move along one variable, or cut its range.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "prover/formula/calculus.hpp"
#include "prover/symbolic/attempt.hpp"

namespace squasher::prover {
namespace {

End& end_of(Variable& variable, int direction) { return direction > 0 ? variable.low : variable.high; }

/// All reals between its ends.
Region with_interior_of(Region region, std::size_t v) {
  Variable& variable = region.variables[v];
  variable.low.open = variable.high.open = true;
  variable.is_integer = false;
  return region;
}

bool is_inside(const Formula& place, const Variable& variable) {
  const Interval x = place.enclose({}, Bits{256});
  const Interval side = enclosure_of(variable);
  const Interval margin = ldexp(x.magnitude(), -200);
  return less(side.lower(), x - margin) == Verdict::proved && less(x + margin, side.upper()) == Verdict::proved;
}

}  // namespace

Region Attempt::without_conditions_on(std::size_t v) const {
  Region region = region_;
  std::erase_if(region.conditions, [&](const Positivity& c) { return depends_on(c.value, v); });
  return region;
}

/// From the conditions B v + A >= 0 in which B has one sign.
std::vector<Attempt::Anchor> Attempt::bounds_from_conditions(std::size_t v) {
  const Region free = without_conditions_on(v);
  const std::size_t atom = atoms_.find({Operation::variable, static_cast<std::int64_t>(v)});
  std::vector<Anchor> bounds;
  for (const Positivity& condition : region_.conditions) {
    const Normal* form = depends_on(condition.value, v) ? prover_.normal(condition.value, free) : nullptr;
    if (form == nullptr) continue;
    std::map<Rational, Sum> by_power = collect(form->sum, atom);
    const Formula a = atoms_.formula_of(by_power[0]);
    const Formula b = atoms_.formula_of(by_power[1]);
    if (by_power.size() != 2 || depends_on(a, v) || depends_on(b, v)) continue;
    const int sign = prover_.show({b, true}, free) ? 1 : prover_.show({-b, true}, free) ? -1 : 0;
    if (const Normal* bound = sign != 0 ? prover_.normal(-a / b, free) : nullptr) {
      bounds.push_back({{bound->formula, condition.strict}, sign, true});
    }
  }
  return bounds;
}

/// g at the anchor, or its limit there.
std::optional<Formula> Attempt::value_at_end(Step& step, const Region& region, const Anchor& anchor) {
  const std::optional<Formula>& place = anchor.end.value;
  if (const Normal* face =
          place ? prover_.normal(substitute(normal_.formula, step.variable, *place), region) : nullptr) {
    step.facts.insert(step.facts.end(), face->facts.begin(), face->facts.end());
    return face->formula;
  }
  if (allowance_ == 0 || prover_.for_coq() || (place && place->variable_count() > 0)) return {};
  step.is_limit = true;
  return limit_at(prover_, normal_.formula, region, step.variable, anchor.end, anchor.direction);
}

/// Each point of the region is joined to the anchor by a segment along v. `inside` holds the segments' interiors, where
/// g must be differentiable, and `face` their starts. g is continuous wherever it is defined.
Proof Attempt::from_anchor(std::size_t v, const Anchor& anchor, const std::vector<Anchor>& bounds) {
  const Formula x = Formula::variable(v);
  const int direction = anchor.direction;
  const std::optional<Formula>& place = anchor.end.value;
  Region face = without_conditions_on(v);
  Region inside = face;
  if (anchor.is_condition) {
    End& near = end_of(inside.variables[v], direction);
    if (near.value && !prover_.show({direction * (*place - *near.value), near.open && prover_.for_coq()}, face))
      near = {};
    const End& far = end_of(inside.variables[v], -direction);
    if (far.value && !prover_.for_coq()) face = face.with({direction * (*far.value - *place), far.open});
    inside.conditions.push_back({direction > 0 ? x - *place : *place - x, !prover_.for_coq()});
  }
  for (const Anchor& bound : bounds) {
    if (bound.direction == direction || prover_.for_coq()) continue;
    inside.conditions.push_back({direction > 0 ? *bound.end.value - x : x - *bound.end.value, true});
    if (place) face = face.with({direction * (*bound.end.value - *place), bound.end.open});
  }
  Step monotone = step(Rule::monotone, place ? std::vector{*place} : std::vector<Formula>(), v);
  monotone.direction = direction;
  const std::optional<Formula> raw_slope = derivative(normal_.formula, v);
  if (!raw_slope) return {};
  if (prover_.for_coq()) {
    // Coq's mean value theorem wants the derivative at the anchor too.
    if (!place) return {};
    if (!anchor.is_condition) end_of(inside.variables[v], direction).open = false;
    for (const Formula& formula : {normal_.formula, *raw_slope}) {
      const Normal* form = prover_.normal(formula, inside);
      if (form == nullptr) return {};
      monotone.facts.insert(monotone.facts.end(), form->facts.begin(), form->facts.end());
    }
  }
  inside = with_interior_of(inside, v);
  const Normal* slope =
      prover_.normal(normal_.formula, inside) != nullptr ? prover_.normal(direction * *raw_slope, inside) : nullptr;
  if (slope == nullptr || prover_.examine({{slope->formula}, inside}).counterexample) return {};

  const std::optional<Formula> start = value_at_end(monotone, face, anchor);
  if (!start) return {};
  const bool touches = start->number() != nullptr && *start->number() == 0;
  // Along an edge, every derivative may vanish, and only grow longer.
  const bool gains = variables().size() == 1 || slope->sum.size() <= g_.size() || anchor.is_condition;
  const int cost = touches && gains && !monotone.is_limit ? 0 : 1;
  if (cost > allowance_) return {};
  const bool strict = goal_.claim.strict;
  if (Proof proof = conclude(monotone, {goal_on(face, *start, strict), goal_on(inside, slope->formula)}, cost))
    return proof;
  if (!strict || !(anchor.end.open || !place)) return {};
  return conclude(monotone, {goal_on(face, *start), goal_on(inside, slope->formula, true)}, cost);
}

Proof Attempt::by_monotonicity() {
  for (const std::size_t v : variables()) {
    const std::vector<Anchor> bounds = bounds_from_conditions(v);
    std::vector<Anchor> anchors = bounds;
    anchors.push_back({region_.variables[v].low, 1});
    anchors.push_back({region_.variables[v].high, -1});
    for (const Anchor& anchor : anchors) {
      if (!anchor.end.value && allowance_ == 0) continue;
      if (Proof proof = from_anchor(v, anchor, bounds)) return proof;
    }
  }
  return {};
}

Proof Attempt::by_concavity() {
  for (const std::size_t v : variables()) {
    const Variable& variable = region_.variables[v];
    if (!variable.low.value || !variable.high.value) continue;
    const Region face = without_conditions_on(v);
    const Region inside = with_interior_of(face, v);
    const Normal* form = prover_.normal(normal_.formula, inside);
    for (int order = 1; order <= 2 && form != nullptr; ++order) {
      const std::optional<Formula> next = derivative(form->formula, v);
      form = next ? prover_.normal(*next, inside) : nullptr;
    }
    if (form == nullptr || prover_.examine({{-form->formula}, inside}).counterexample) continue;
    Step concave = step(Rule::concave, {}, v);
    const std::optional<Formula> low = value_at_end(concave, face, {variable.low, 1});
    const std::optional<Formula> high = low ? value_at_end(concave, face, {variable.high, -1}) : std::nullopt;
    if (!high) continue;
    // Between open ends, a strictly concave g is above its chord.
    const bool bends = goal_.claim.strict && variable.low.open && variable.high.open;
    for (const bool strict_bend : {false, true}) {
      if (strict_bend && !bends) continue;
      const bool strict = goal_.claim.strict && !strict_bend;
      const std::vector<Goal> premises{goal_on(face, *low, strict), goal_on(face, *high, strict),
                                       goal_on(inside, -form->formula, strict_bend)};
      if (Proof proof = conclude(concave, premises, 1)) return proof;
    }
  }
  return {};
}

/// Zeros of the derivative, where its numerator is linear or quadratic in a power of v, exp(v) or log(v). They are only
/// guesses, so nothing rests on them.
std::vector<Formula> Attempt::critical_points(std::size_t v) {
  const std::optional<Formula> raw_slope = derivative(normal_.formula, v);
  const Normal* slope = raw_slope ? prover_.normal(*raw_slope, with_interior_of(region_, v)) : nullptr;
  if (slope == nullptr) return {};
  const Sum numerator = atoms_.factor(slope->sum).rest;
  std::vector<std::size_t> atoms = atoms_in(numerator);
  std::erase_if(atoms, [&](std::size_t atom) { return !atoms_[atom].depends_on(v); });
  if (atoms.size() != 1) return {};
  const Atom& atom = atoms_[atoms[0]];
  const bool is_of_v =
      atom.argument == atoms_.term({{atoms_.find({Operation::variable, static_cast<std::int64_t>(v)}), 1}});
  if (!atom.is(Operation::variable) && !(is_of_v && (atom.is(Operation::exp) || atom.is(Operation::log)))) return {};

  std::map<Rational, Sum> by_power = collect(numerator, atoms[0]);
  if (by_power.size() < 2) return {};
  const Rational exponent = std::next(by_power.begin())->first;
  const Formula a = atoms_.formula_of(by_power[2 * exponent]);
  const Formula b = atoms_.formula_of(by_power[exponent]);
  const Formula c = atoms_.formula_of(by_power[0]);
  if (by_power.size() != 3) return {};
  const Formula reach = sqrt(square(b) - 4 * a * c);
  std::vector<Formula> points;
  for (const Formula& zero : by_power[2 * exponent].empty()
                                 ? std::vector{-c / b}
                                 : std::vector{(reach - b) / (2 * a), (-reach - b) / (2 * a)}) {
    const Formula value = pow(zero, 1 / exponent);
    points.push_back(atom.is(Operation::exp) ? log(value) : atom.is(Operation::log) ? exp(value) : value);
    if (exponent != 1 && atom.is(Operation::variable)) points.push_back(-pow(abs(zero), 1 / exponent));
  }
  return points;
}

Proof Attempt::split_at(std::size_t v, const Formula& place, bool is_contact) {
  const int cost = is_contact ? 0 : 1;
  if (cost > allowance_) return {};
  const Variable& variable = region_.variables[v];
  std::vector<Goal> parts(2, goal_);
  if (place.variable_count() > 0) {
    parts[0].region.conditions.push_back({place - Formula::variable(v)});
    parts[1].region.conditions.push_back({Formula::variable(v) - place});
  } else if (variable.is_integer) {
    // An integer at which the sides touch gets a part of its own.
    if (place.number() == nullptr || !contains(variable, floor(*place.number()))) return {};
    const Integer n = floor(*place.number());
    parts.clear();
    const auto add = [&](const End& low, const End& high) {
      parts.push_back(goal_);
      parts.back().region.variables[v] = {variable.name, low, high, true};
    };
    if (is_contact && contains(variable, n - 1)) add(variable.low, {Formula(n - 1)});
    add(is_contact ? End{Formula(n)} : variable.low, {Formula(n)});
    if (contains(variable, n + 1)) add({Formula(n + 1)}, variable.high);
    if (parts.size() == 1) return {};
  } else {
    if (!is_inside(place, variable)) return {};
    parts[0].region.variables[v].high = parts[1].region.variables[v].low = {place};
  }
  return conclude(step(Rule::split, {place}, v), parts, cost);
}

Proof Attempt::by_splitting_at_contacts() {
  const std::vector<std::size_t> used = variables();
  const std::vector<Point> contacts = prover_.contacts(goal_);
  const std::vector<Box> open = prover_.examine(goal_).covering.open;
  const bool has_waves = std::ranges::any_of(atoms_in(g_), [&](std::size_t atom) {
    return atoms_[atom].is(Operation::sin) || atoms_[atom].is(Operation::cos);
  });
  for (const std::size_t v : used) {
    std::vector<Formula> guesses;
    for (const std::size_t other : used) {
      if (other != v) guesses.push_back(Formula::variable(other));
    }
    for (const Point& point : contacts) guesses.emplace_back(point[v]);
    for (const Box& part : has_waves ? open : std::vector<Box>()) {
      const double twelfths = std::round(part[v].approx_double() * 12 / std::numbers::pi);
      if (std::abs(twelfths) < 1000) guesses.push_back(Rational(twelfths) / 12 * Formula::pi());
    }
    const std::size_t first_critical = guesses.size();
    for (const Formula& point : critical_points(v)) guesses.push_back(point);

    for (std::size_t k = 0; k < guesses.size() && !prover_.is_out_of_work(); ++k) {
      const Normal* place = prover_.normal(guesses[k], without_conditions_on(v));
      if (place == nullptr) continue;
      const bool varies = place->formula.variable_count() > 0;
      if (varies && is_constrained(v)) continue;
      const Normal* there = prover_.normal(substitute(normal_.formula, v, place->formula), without_conditions_on(v));
      const bool vanishes = there != nullptr && there->sum.empty();
      const bool is_lone_contact =
          place->formula.number() != nullptr &&
          std::ranges::any_of(contacts, [&](const Point& point) { return point[v] == *place->formula.number(); });
      const bool is_contact = vanishes || (is_lone_contact && used.size() == 1);
      if (!is_contact && !is_lone_contact && k < first_critical) continue;
      if (Proof proof = split_at(v, place->formula, is_contact)) return proof;
    }
  }
  return {};
}

Proof Attempt::by_inversion() {
  for (const std::size_t v : variables()) {
    const Variable& variable = region_.variables[v];
    const int direction = variable.low.value ? 1 : -1;
    const End& start = direction > 0 ? variable.low : variable.high;
    if (variable.low.value.has_value() == variable.high.value.has_value() || is_constrained(v) ||
        less(0, direction * enclosure_of(variable)) != Verdict::proved) {
      continue;
    }
    Region region = region_;
    region.variables[v].is_integer = false;
    end_of(region.variables[v], direction) = {Formula(), true};
    end_of(region.variables[v], -direction) = {1 / *start.value, start.open};
    const Formula inverted = substitute(normal_.formula, v, 1 / Formula::variable(v));
    if (Proof proof = conclude(step(Rule::inversion, {}, v), {goal_on(region, inverted, goal_.claim.strict)}, 1))
      return proof;
  }
  return {};
}

/// For a variable that occurs only as whole multiples in sines and cosines.
Proof Attempt::by_one_period() {
  for (const std::size_t v : variables()) {
    const std::size_t x = atoms_.find({Operation::variable, static_cast<std::int64_t>(v)});
    const std::function<bool(std::size_t)> repeats = [&](std::size_t id) {
      const Atom& atom = atoms_[id];
      if (!atom.depends_on(v) || id == x) return id != x;
      Sum rest = atom.argument;
      const auto multiple = rest.find({{x, 1}});
      const bool is_wave = atom.is(Operation::sin) || atom.is(Operation::cos);
      if (is_wave && multiple != rest.end() && multiple->second.is_integer()) rest.erase(multiple);
      return std::ranges::all_of(atoms_in(rest), repeats);
    };
    const bool is_long = enclosure_of(region_.variables[v]).width().lower_double() > 7;
    if (!is_long || is_constrained(v) || !std::ranges::all_of(atoms_in(g_), repeats)) continue;
    Region region = region_;
    region.variables[v] = {region.variables[v].name, {Formula()}, {2 * Formula::pi()}};
    if (Proof proof = conclude(step(Rule::period, {}, v), {goal_on(region, normal_.formula, goal_.claim.strict)}, 0))
      return proof;
  }
  return {};
}

/// Parts two troubles, or brings a range close enough to one. An unbounded range goes first.
Proof Attempt::by_halving() {
  std::vector<std::size_t> axes = variables();
  std::erase_if(axes, [&](std::size_t v) { return enclosure_of(region_.variables[v]).is_finite(); });
  const std::optional<std::size_t> best = prover_.examine(goal_).covering.first_axis;
  if (best && std::ranges::find(axes, *best) == axes.end()) axes.push_back(*best);
  for (const std::size_t v : axes) {
    const Interval cut = cut_of(enclosure_of(region_.variables[v]));
    if (Proof proof = split_at(v, Formula(cut.lower_rational()), false)) return proof;
  }
  return {};
}

}  // namespace squasher::prover
