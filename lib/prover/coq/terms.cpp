#include "prover/coq/terms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "prover/formula/node.hpp"

namespace squasher::prover::coq {
namespace {

constexpr std::size_t max_term_length = 1'000'000;
/// Coq counts a whole exponent in unary.
constexpr std::int64_t max_exponent = 1000;

std::string number(const Rational& x) {
  if (x.is_integer()) return x.sign() < 0 ? "(" + x.to_string() + ")" : x.to_string();
  return fmt::format("({} / {})", x.numerator().to_string(), x.denominator().to_string());
}

std::string power(std::string base, Function f) {
  if (f.denominator > 2) return fmt::format("(Rpower {} {})", base, number(Rational(f.numerator, f.denominator)));
  const std::int64_t size = std::abs(f.numerator);
  if (size > max_exponent) throw Obstacle("Coq cannot compute with a whole exponent above 1000");
  if (f.denominator == 2) base = fmt::format("(sqrt {})", base);
  if (size != 1) base = fmt::format("({} ^ {})", base, size);
  return f.numerator < 0 ? fmt::format("(/ {})", base) : base;
}

}  // namespace

Names names_of(const std::vector<Variable>& variables) {
  Names names;
  for (const Variable& variable : variables) {
    const std::string& name = variable.name;
    const bool is_safe = !name.empty() && name[0] >= 'a' && name[0] <= 'z' &&
                         name.find_first_not_of("0123456789", 1) == std::string::npos;
    names.push_back(is_safe && std::ranges::count(names, name) == 0 ? name : fmt::format("x_{}", names.size() + 1));
  }
  return names;
}

std::string term(const Formula& formula, const Names& names) {
  const Function f = formula.node().function;
  Names x;
  for (const Formula& operand : formula.node().operands) {
    if (x.emplace_back(term(operand, names)).size() > max_term_length) throw Obstacle("a formula is too long for Coq");
  }
  switch (f.operation) {
    case Operation::number:
      return number(*formula.number());
    case Operation::pi:
      return "PI";
    case Operation::variable:
      return names[f.numerator];
    case Operation::add:
      return fmt::format("({} + {})", x[0], x[1]);
    case Operation::subtract:
      return fmt::format("({} - {})", x[0], x[1]);
    case Operation::multiply:
      return fmt::format("({} * {})", x[0], x[1]);
    case Operation::divide:
      return fmt::format("({} / {})", x[0], x[1]);
    case Operation::general_power:
      return fmt::format("(Rpower {} {})", x[0], x[1]);
    case Operation::min:
      return fmt::format("(Rmin {} {})", x[0], x[1]);
    case Operation::max:
      return fmt::format("(Rmax {} {})", x[0], x[1]);
    case Operation::negate:
      return fmt::format("(- {})", x[0]);
    case Operation::power:
      return power(x[0], f);
    case Operation::abs:
      return fmt::format("(Rabs {})", x[0]);
    case Operation::expm1:
      return fmt::format("(exp {} - 1)", x[0]);
    case Operation::log:
      return fmt::format("(ln {})", x[0]);
    case Operation::log1p:
      return fmt::format("(ln (1 + {}))", x[0]);
    case Operation::exp:
    case Operation::sin:
    case Operation::cos:
    case Operation::tan:
    case Operation::atan:
    case Operation::sinh:
    case Operation::cosh:
    case Operation::tanh:
    case Operation::sigmoid:
      return fmt::format("({} {})", name_of(f.operation), x[0]);
    case Operation::odd_root:
      throw Obstacle("Coq's Interval library has no odd root");
    case Operation::enclosure:
      throw Obstacle("a constant is known only by an enclosure");
    default:
      throw Obstacle(fmt::format("Coq's Interval library has no {}", name_of(f.operation)));
  }
}

std::string term(const Predicate& predicate, const Names& names) {
  const auto& [left, right, strict] = predicate.inequality;
  if (predicate.kind == Predicate::Kind::inequality)
    return fmt::format("({} {} {})", term(left, names), strict ? "<" : "<=", term(right, names));
  const bool needs_all = predicate.kind == Predicate::Kind::all;
  if (predicate.parts.empty()) return needs_all ? "True" : "False";
  Names parts;
  for (const Predicate& part : predicate.parts) parts.push_back(term(part, names));
  return parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, needs_all ? " /\\ " : " \\/ "));
}

std::string term(const Positivity& positivity, const Names& names) {
  return term(Predicate::of({Formula(), positivity.value, positivity.strict}), names);
}

std::string quantifiers(const std::vector<Variable>& variables) {
  const Names names = names_of(variables);
  std::string binders;
  std::string bounds;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto& [name, low, high, is_integer] = variables[i];
    binders += fmt::format(" ({} : {})", names[i], is_integer ? "Z" : "R");
    const Formula x = Formula::variable(i);
    const char* arrow = is_integer ? "%Z -> " : " -> ";
    if (low.value) bounds += term(Predicate::of({*low.value, x, low.open}), names) + arrow;
    if (high.value) bounds += term(Predicate::of({x, *high.value, high.open}), names) + arrow;
  }
  return names.empty() ? "" : fmt::format("forall{},\n  {}", binders, bounds);
}

}  // namespace squasher::prover::coq
