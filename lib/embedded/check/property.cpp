#include "squasher/embedded/property.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace squasher {
namespace {

using Kind = LinearCondition::Kind;
using Conjunction = std::vector<const LinearInequality*>;

constexpr std::size_t max_inequalities = 10'000'000;
constexpr std::size_t max_sides = 4'000'000;

void refuse_size() {
  throw InputError(
      fmt::format("multiplied out, the condition has more than {} alternatives, {} inequalities or {} sides of boxes",
                  Property::max_alternatives, max_inequalities, max_sides));
}

std::size_t inequalities_in(const std::vector<Conjunction>& alternatives) {
  std::size_t count = 0;
  for (const Conjunction& conjunction : alternatives) count += conjunction.size();
  return count;
}

std::vector<Conjunction> alternatives_of(const LinearCondition& condition);

std::vector<Conjunction> product_of(const std::vector<const LinearCondition*>& factors) {
  std::vector<Conjunction> product(1);
  std::size_t total = 0;
  for (const LinearCondition* factor : factors) {
    const std::vector<Conjunction> own = alternatives_of(*factor);
    total = total * own.size() + inequalities_in(own) * product.size();
    if (product.size() * own.size() > Property::max_alternatives || total > max_inequalities) refuse_size();
    std::vector<Conjunction> longer;
    for (Conjunction& start : product) {
      for (const Conjunction& end : own) {
        Conjunction& joined = longer.emplace_back(&end == &own.back() ? std::exchange(start, {}) : start);
        joined.insert(joined.end(), end.begin(), end.end());
      }
    }
    product = std::move(longer);
  }
  return product;
}

std::vector<Conjunction> alternatives_of(const LinearCondition& condition) {
  if (condition.kind == Kind::inequality) return {{&condition.inequality}};
  std::vector<const LinearCondition*> parts;
  parts.reserve(condition.parts.size());
  for (const LinearCondition& part : condition.parts) parts.push_back(&part);
  if (condition.kind == Kind::all) return product_of(parts);
  std::vector<Conjunction> alternatives;
  std::size_t total = 0;
  for (const LinearCondition* part : parts) {
    for (Conjunction& conjunction : alternatives_of(*part)) {
      total += conjunction.size();
      alternatives.push_back(std::move(conjunction));
    }
    if (alternatives.size() > Property::max_alternatives || total > max_inequalities) refuse_size();
  }
  return alternatives;
}

/// An input, whether the end is its upper one, and the end.
using End = std::tuple<std::size_t, bool, Rational>;

std::optional<End> end_of(const LinearInequality& inequality) {
  if (!inequality.outputs.empty() || inequality.inputs.size() != 1) return {};
  const auto& [index, weight] = inequality.inputs.front();
  if (weight.sign() == 0) return {};
  return End{index, weight.sign() < 0, -inequality.constant / weight};
}

void narrow(InputBox& box, const End& end) {
  const auto& [index, is_upper, value] = end;
  std::optional<Rational>& own = is_upper ? box.at(index).high : box.at(index).low;
  if (!own || (is_upper ? value < *own : value > *own)) own = value;
}

/// Takes the ends that all alternatives share into the box, and lists the rest.
void take_common_ends(const LinearCondition& condition, InputBox& box, std::vector<const LinearCondition*>& rest) {
  if (condition.kind == Kind::all || (condition.kind == Kind::any && condition.parts.size() == 1)) {
    for (const LinearCondition& part : condition.parts) take_common_ends(part, box, rest);
    return;
  }
  const std::optional<End> end = condition.kind == Kind::inequality ? end_of(condition.inequality) : std::nullopt;
  if (end) narrow(box, *end);
  if (!end || condition.inequality.is_strict) rest.push_back(&condition);
}

}  // namespace

LinearInequality LinearInequality::operator!() const {
  LinearInequality opposite{inputs, outputs, -constant, !is_strict};
  for (Term& term : opposite.inputs) term.weight = -term.weight;
  for (Term& term : opposite.outputs) term.weight = -term.weight;
  return opposite;
}

LinearCondition LinearCondition::operator!() const {
  if (kind == Kind::inequality) return {kind, !inequality};
  LinearCondition opposite{kind == Kind::all ? Kind::any : Kind::all};
  for (const LinearCondition& part : parts) opposite.parts.push_back(!part);
  return opposite;
}

bool Property::only_ranks_outputs() const {
  const auto ranks = [](const LinearInequality& inequality) {
    const std::vector<LinearInequality::Term>& terms = inequality.outputs;
    return terms.empty() || (terms.size() == 2 && terms[0].weight == -terms[1].weight && inequality.inputs.empty() &&
                             inequality.constant.sign() == 0);
  };
  return std::ranges::all_of(unsafe,
                             [&](const UnsafeSet& set) { return std::ranges::all_of(set.inequalities, ranks); });
}

Property never(const LinearCondition& unsafe, InputBox box, std::size_t outputs) {
  std::vector<const LinearCondition*> rest;
  take_common_ends(unsafe, box, rest);

  Property property{box.size(), outputs};
  std::map<std::vector<End>, std::size_t> sets;
  std::map<std::pair<std::size_t, const LinearInequality*>, std::uint32_t> places;
  for (const Conjunction& conjunction : product_of(rest)) {
    std::vector<End> ends;
    Conjunction others;
    for (const LinearInequality* inequality : conjunction) {
      const std::optional<End> end = end_of(*inequality);
      if (end) ends.push_back(*end);
      if (!end || inequality->is_strict) others.push_back(inequality);
    }
    const auto [found, is_new_set] = sets.try_emplace(std::move(ends), sets.size());
    if (is_new_set) {
      if (sets.size() > 1 && sets.size() * box.size() > max_sides) refuse_size();
      property.unsafe.push_back({box, {}, {}});
      for (const End& end : found->first) narrow(property.unsafe.back().box, end);
    }
    UnsafeSet& set = property.unsafe[found->second];
    std::vector<std::uint32_t>& own = set.conjunctions.emplace_back();
    for (const LinearInequality* inequality : others) {
      const auto [place, is_new] = places.try_emplace({found->second, inequality}, set.inequalities.size());
      if (is_new) set.inequalities.push_back(*inequality);
      own.push_back(place->second);
    }
  }
  std::erase_if(property.unsafe, [](const UnsafeSet& set) { return std::ranges::any_of(set.box, &Range::is_empty); });
  return property;
}

}  // namespace squasher
