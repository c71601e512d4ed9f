#include "prover/statement/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "prover/formula/calculus.hpp"
#include "prover/formula/text.hpp"
#include "prover/numeric/search.hpp"

namespace squasher::prover {
namespace {

constexpr std::size_t max_lines = 14;
constexpr std::size_t max_formula = 70;

class Summary {
 public:
  explicit Summary(const std::vector<Variable>& variables) : names_(Statement{variables}.names()) {}

  void add(const Step& step, const Region& outer, std::size_t depth) {
    const Step* body = &step;
    while (body->rule == Rule::rewrite) body = body->premises[0].get();
    if (depth > 0 && step.goal.claim.value.number() != nullptr) return;
    if (lines_.size() == max_lines) {
      ++left_out_;
    } else {
      lines_.push_back(fmt::format("{:{}}{} {} 0{}: {}", "", 2 * depth, text_of(step.goal.claim.value),
                                   step.goal.claim.strict ? ">" : ">=", changes(step.goal.region, outer),
                                   reason(*body)));
    }
    for (const Proof& premise : body->premises) add(*premise, step.goal.region, depth + 1);
  }

  std::vector<std::string> lines() && {
    if (left_out_ > 0)
      lines_.push_back(fmt::format("... and {} more {}.", left_out_, left_out_ == 1 ? "step" : "steps"));
    return std::move(lines_);
  }

 private:
  [[nodiscard]] std::string text_of(const Formula& formula) const { return to_string(formula, names_, max_formula); }

  [[nodiscard]] std::string range_of(const Variable& x) const {
    if (is_fixed(x)) return fmt::format("{} = {}", x.name, text_of(x.low.value.value()));
    return fmt::format("{} in {}{}, {}{}", x.name, x.low.open || !x.low.value ? '(' : '[',
                       x.low.value ? text_of(*x.low.value) : "-inf", x.high.value ? text_of(*x.high.value) : "inf",
                       x.high.open || !x.high.value ? ')' : ']');
  }

  /// What the region has that the one around it has not.
  [[nodiscard]] std::string changes(const Region& region, const Region& outer) const {
    std::string text;
    const auto add = [&](const std::string& item) { text += (text.empty() ? " for " : ", ") + item; };
    for (std::size_t i = 0; i < region.variables.size(); ++i) {
      if (range_of(region.variables[i]) != range_of(outer.variables[i])) add(range_of(region.variables[i]));
    }
    for (const Positivity& condition : region.conditions) {
      const auto is_same = [&](const Positivity& other) { return text_of(other.value) == text_of(condition.value); };
      if (std::ranges::none_of(outer.conditions, is_same))
        add(text_of(condition.value) + (condition.strict ? " > 0" : " >= 0"));
    }
    return text;
  }

  [[nodiscard]] std::string monotone(const Step& step) const {
    const std::string& x = names_[step.variable];
    const std::string place = step.terms.empty() ? (step.direction > 0 ? "-inf" : "inf") : text_of(step.terms[0]);
    return fmt::format("it {} {} {} {} {} {}, and {} in {}, since", step.is_limit ? "tends to" : "is",
                       text_of(step.premises[0]->goal.claim.value), step.is_limit ? "as" : "at", x,
                       step.is_limit ? "->" : "=", place, step.direction > 0 ? "increases" : "decreases", x);
  }

  [[nodiscard]] std::string reason(const Step& step) const {
    const std::string x = step.variable < names_.size() ? names_[step.variable] : "";
    const std::string term = step.terms.empty() ? "" : text_of(step.terms[0]);
    switch (step.rule) {
      case Rule::enclosures:
        return step.parts == 1 ? "by one enclosure." : fmt::format("by enclosures on {} parts.", (step.parts + 1) / 2);
      case Rule::split:
        return fmt::format("split at {} = {}.", x, term);
      case Rule::cases:
        return fmt::format("by the sign of {}.", term);
      case Rule::product:
        return fmt::format("take out the factor {}.", term);
      case Rule::monotone:
        return monotone(step);
      case Rule::concave:
        return fmt::format("it holds at both ends and is concave in {}, since", x);
      case Rule::quadratic:
        return fmt::format("it is A t^2 + B t + C in t = {}, with B^2 <= 4 A C and A, C >= 0.", term);
      case Rule::logarithms:
        return "compare the logarithms of its positive and negative terms.";
      case Rule::exponentials:
        return "isolate the logarithm and exponentiate.";
      case Rule::squares:
        return "isolate the root and square.";
      case Rule::stirling:
        return fmt::format("it holds with both of Stirling's bounds for {}.", term);
      case Rule::inversion:
        return fmt::format("write 1/{0} for {0}.", x);
      case Rule::period:
        return fmt::format("it has the period 2 pi in {}.", x);
      default:
        return "by exact arithmetic.";
    }
  }

  std::vector<std::string> names_;
  std::vector<std::string> lines_;
  std::size_t left_out_ = 0;
};

}  // namespace

std::string describe(const Point& point, std::span<const std::string> names) {
  constexpr std::size_t max_digits = 50;
  std::string text;
  for (std::size_t i = 0; i < point.size(); ++i) {
    std::string number = number_text(point[i]);
    if (number.size() > max_digits) number = "about " + to_short_string(Interval(point[i], Bits{128}), 20);
    text += fmt::format("{}{} = {}", i == 0 ? "" : ", ", names[i], number);
  }
  return text;
}

std::vector<std::string> summarise(const std::vector<Proof>& proofs, const std::vector<Variable>& variables) {
  Summary summary(variables);
  for (const Proof& proof : proofs) summary.add(*proof, {variables}, 0);
  return std::move(summary).lines();
}

void show_sides(const Relation& relation, std::span<const std::string> names, Answer& answer) {
  constexpr int max_digits = 60;
  answer.left = value_at(at_point(relation.left, answer.point), answer.point, 256);
  answer.right = value_at(at_point(relation.right, answer.point), answer.point, 256);
  if (!answer.left || !answer.right) return;
  int digits = 6;
  const bool differ = !answer.left->overlaps(*answer.right);
  while (differ && digits < max_digits &&
         to_short_string(*answer.left, digits) == to_short_string(*answer.right, digits))
    digits += 3;
  for (const auto& [side, value] : {std::pair{relation.left, *answer.left}, std::pair{relation.right, *answer.right}}) {
    const std::string text = to_string(side, names, max_formula);
    const std::string role = &side.node() == &relation.left.node() ? "should be smaller" : "should be larger ";
    answer.explanation.push_back(
        fmt::format("{}: {}{}", role, text, side.number() != nullptr ? "" : " = " + to_short_string(value, digits)));
  }
}

}  // namespace squasher::prover
