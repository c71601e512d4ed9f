#include "prover/statement/decision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "prover/formula/calculus.hpp"
#include "prover/numeric/search.hpp"
#include "prover/statement/summary.hpp"
#include "prover/symbolic/prover.hpp"
#include "scalars/float_environment.hpp"

namespace squasher::prover {
namespace {

class Decider {
 public:
  Decider(const Statement& statement, Budget& budget, unsigned threads, bool for_coq)
      : statement_(statement),
        names_(statement.names()),
        plan_(plan_for(statement, for_coq)),
        budget_(budget),
        prover_(budget, threads, for_coq) {
    decision_.proofs.resize(plan_.goals.size());
    decision_.definedness.resize(plan_.obligations.size());
  }

  Decision run() && {
    constexpr int max_rounds = 16;
    for (int round = 0; round < (prover_.for_coq() ? 5 : max_rounds); ++round) {
      prover_.start_round(round);
      has_hope_ = false;
      trouble_.reset();
      work_on_obligations();
      if (!work_on_goals() || answer().is_undefined || !trouble_ || !has_hope_ || budget_.is_over()) break;
    }
    if (answer().verdict != Verdict::refuted && !answer().is_undefined) trouble_ ? explain_trouble() : explain_proof();
    answer().parts = prover_.parts();
    return std::move(decision_);
  }

 private:
  struct Trouble {
    Goal goal;
    Point point;
    /// The step that was not shown to be defined.
    std::optional<Formula> step;
  };

  Answer& answer() { return decision_.answer; }
  [[nodiscard]] std::string text_of(const Formula& formula) const { return to_string(formula, names_, 100); }

  /// A point of contact, or else the point of an open part where the claim is nearest to 0.
  Point place_of(const Goal& goal, const Knowledge& known) {
    if (known.counterexample) return *known.counterexample;
    const std::vector<Variable>& variables = goal.region.variables;
    Point best = point_in(enclosure_of(variables), variables, Choice::simple);
    double least = Budget::unlimited;
    for (const Box& part : known.covering.open) {
      Point point = point_in(part, variables, Choice::simple);
      const std::optional<Interval> value = value_at(goal.claim.value, point);
      const double size = value ? value->approx_log2() : -Budget::unlimited;
      if (size < least) std::tie(least, best) = std::pair(size, std::move(point));
    }
    return best;
  }

  void note_trouble(const Goal& goal, const Knowledge& known, const std::optional<Formula>& step) {
    if (!trouble_) trouble_ = {goal, place_of(goal, known), step};
  }

  void work_on_obligations() {
    for (std::size_t k = 0; k < plan_.obligations.size() && !answer().is_undefined; ++k) {
      const Obligation& obligation = plan_.obligations[k];
      Proof& proof = decision_.definedness[k];
      std::vector<const Knowledge*> results;
      for (const Positivity& alternative : obligation.alternatives) {
        if (proof) break;
        results.push_back(&prover_.settle({alternative, obligation.region}));
        proof = results.back()->proof;
        has_hope_ = has_hope_ || !(proof || results.back()->counterexample || results.back()->is_hopeless);
      }
      if (proof) continue;
      const bool is_first = !trouble_;
      const Goal goal{obligation.alternatives.back(), obligation.region};
      note_trouble(goal, *results.back(), obligation.step);
      if (results.back()->counterexample && !value_at(obligation.step, *results.back()->counterexample)) {
        undefined(obligation.step, *results.back()->counterexample, "at");
      } else if (is_first && results.size() == 3 && results[0]->counterexample && results[1]->counterexample &&
                 is_connected(obligation)) {
        undefined(obligation.step, trouble_->point, "near");
      }
    }
  }

  /// Whether a denominator that takes both signs must be 0 in between.
  static bool is_connected(const Obligation& obligation) {
    const Tape tape(obligation.alternatives[0].value);
    const auto may_jump = [](const Tape::Step& step) {
      return step.function.operation == Operation::atan2 || step.function.operation == Operation::general_power;
    };
    return obligation.region.conditions.empty() &&
           std::ranges::none_of(obligation.region.variables, &Variable::is_integer) &&
           std::ranges::none_of(tape.steps(), may_jump);
  }

  void undefined(const Formula& step, const Point& point, std::string_view nearness) {
    answer().is_undefined = true;
    answer().point = point;
    const std::string place = point.empty() ? "" : fmt::format(" {} {}", nearness, describe(point, names_));
    answer().explanation = {fmt::format("{} is undefined{}.", text_of(step), place)};
  }

  /// False once there is a counterexample.
  bool work_on_goals() {
    for (std::size_t k = 0; k < plan_.goals.size(); ++k) {
      if (decision_.proofs[k]) continue;
      const Knowledge& known = answer().is_undefined ? prover_.examine(plan_.goals[k]) : prover_.settle(plan_.goals[k]);
      if ((decision_.proofs[k] = known.proof)) continue;
      if (known.counterexample) {
        refute_at(simplified(plan_.goals[k], *known.counterexample));
        return false;
      }
      has_hope_ = has_hope_ || !known.is_hopeless;
      note_trouble(plan_.goals[k], known, {});
    }
    return true;
  }

  void refute_at(const Point& point) {
    answer() = {.verdict = Verdict::refuted, .point = point};
    answer().explanation = {point.empty() ? "It fails." : fmt::format("It fails at {}.", describe(point, names_))};
    for (const Relation& relation : relations_in(statement_.conclusion)) {
      const Formula gap = at_point(relation.right - relation.left, point);
      if (prover_.decide({gap, relation.strict}) == Verdict::refuted) return show_sides(relation, names_, answer());
    }
  }

  void explain_trouble() {
    const auto& [goal, point, step] = trouble_.value();
    answer().point = point;
    const std::string place = point.empty() ? "" : " near " + describe(point, names_);
    if (step) {
      answer().explanation = {fmt::format("{} was not shown to be defined{}.", text_of(*step), place)};
    } else {
      const std::optional<Interval> margin = value_at(goal.claim.value, point);
      answer().explanation = {fmt::format("The trouble is{}{}.", place.empty() ? " that the sides seem equal" : place,
                                          margin ? ", where the margin is " + to_short_string(*margin, 3) : "")};
    }
    answer().explanation.emplace_back(has_hope_ ? "No counterexample was found. More time may decide it."
                                                : "No counterexample was found, and more time is unlikely to help.");
  }

  void explain_proof() {
    answer().verdict = Verdict::proved;
    const auto is_empty = [&](const std::vector<Relation>& conditions) {
      Region region{plan_.variables};
      for (const Relation& condition : conditions) region = region.with(Positivity::of(condition));
      return !region.conditions.empty() && prover_.examine({{Formula(-1)}, region}).proof != nullptr;
    };
    answer().explanation =
        std::ranges::all_of(statement_.condition.cases(), is_empty)
            ? std::vector<std::string>{"No point of the box meets the condition, so nothing is claimed."}
            : summarise(decision_.proofs, plan_.variables);
  }

  const Statement& statement_;
  std::vector<std::string> names_;
  Plan plan_;
  Budget& budget_;
  Prover prover_;
  Decision decision_;
  std::optional<Trouble> trouble_;
  bool has_hope_ = true;
};

}  // namespace

Decision decide(const Statement& statement, Budget& budget, unsigned threads, bool for_coq) {
  const StandardFloatEnvironment environment;
  return Decider(statement, budget, threads, for_coq).run();
}

Budget budget_for(const ProveOptions& options) {
  constexpr double work_per_effort = 2e9;
  return Budget(options.seconds ? Budget::unlimited : options.effort * work_per_effort, options.seconds, options.watch);
}

}  // namespace squasher::prover

namespace squasher {

void check_statement(const Statement& statement) {
  if (statement.for_large) {
    const auto is_counter = [](const Variable& n) { return n.is_integer && n.low.value && !n.high.value; };
    if (statement.variables.size() != 1 || !is_counter(statement.variables[0])) {
      throw InputError("a statement for large n has one variable: an integer with a start and no end");
    }
  }
  static_cast<void>(prover::plan_for(statement));
}

Answer prove(const Statement& statement, const ProveOptions& options) {
  Budget budget = prover::budget_for(options);
  if (!statement.for_large) return prover::decide(statement, budget, options.threads).answer;
  check_statement(statement);
  return prover::decide_for_large(statement, budget, options.threads);
}

}  // namespace squasher
