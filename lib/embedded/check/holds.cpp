#include <fmt/core.h>

#include "squasher/embedded/property.hpp"
#include "squasher/prover/formula.hpp"

namespace squasher {
namespace {

LinearCondition linear_condition(const Predicate& predicate, std::span<const std::string> names, std::size_t inputs) {
  using Kind = LinearCondition::Kind;
  if (predicate.kind != Predicate::Kind::inequality) {
    LinearCondition joined{predicate.kind == Predicate::Kind::all ? Kind::all : Kind::any};
    for (const Predicate& part : predicate.parts) joined.parts.push_back(linear_condition(part, names, inputs));
    return joined;
  }
  const Relation& relation = predicate.inequality;
  const std::optional<LinearForm> form = linear_form(relation.right - relation.left);
  if (!form) {
    throw InputError(to_string(relation, names) + " is not linear; use only sums of inputs and outputs times numbers");
  }
  LinearInequality inequality{.constant = form->constant, .is_strict = relation.strict};
  for (std::size_t i = 0; i < form->coefficients.size(); ++i) {
    if (form->coefficients[i].sign() == 0) continue;
    (i < inputs ? inequality.inputs : inequality.outputs)
        .push_back({i < inputs ? i : i - inputs, form->coefficients[i]});
  }
  return {Kind::inequality, std::move(inequality)};
}

}  // namespace

Property holds_on(std::string_view condition, InputBox box, std::size_t outputs) {
  const std::size_t inputs = box.size();
  check_box(box, inputs);
  std::vector<std::string> names;
  for (std::size_t j = 1; j <= inputs; ++j) names.push_back(fmt::format("x{}", j));
  for (std::size_t k = 1; k <= outputs; ++k) names.push_back(fmt::format("y{}", k));
  return never(!linear_condition(parse_condition(condition, names), names, inputs), std::move(box), outputs);
}

}  // namespace squasher
