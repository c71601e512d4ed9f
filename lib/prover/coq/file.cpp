// Each step of a proof becomes a lemma, and each statement a theorem.

#include <fmt/format.h>

#include "prover/coq/terms.hpp"
#include "prover/formula/tape.hpp"
#include "prover/statement/decision.hpp"

namespace squasher::prover::coq {
namespace {

class Writer {
 public:
  std::string text = prelude;

  /// The lemma, applied to these arguments.
  std::string instance(const Proof& proof, const Names& arguments) {
    if (!numbers_.contains(proof)) {
      const Step& step = *proof;
      const Names names = names_of(step.goal.region.variables);
      std::string claim = quantifiers(step.goal.region.variables);
      for (const Positivity& condition : step.goal.region.conditions) claim += term(condition, names) + " -> ";
      claim += "\n  " + term(step.goal.claim, names);
      if (step.rule != Rule::exact &&
          (claim.find("(Rmin ") != std::string::npos || claim.find("(Rmax ") != std::string::npos)) {
        throw Obstacle("Coq's Interval library has no min and max");
      }
      const std::string script = facts(step, names) + reasoning(step, names);
      const std::size_t number = numbers_.emplace(proof, numbers_.size() + 1).first->second;
      text += fmt::format("\nLemma step_{} : {}.\nProof.\n  intros.\n{}Qed.\n", number, claim, script);
    }
    return fmt::format("(step_{}{}{})", numbers_.at(proof), arguments.empty() ? "" : " ", fmt::join(arguments, " "));
  }

 private:
  /// Some belong to a premise's region, and do not apply at these arguments.
  std::string facts(const Step& step, const Names& arguments) {
    std::string script;
    for (const Proof& fact : step.facts) {
      const bool is_constant = fact->goal.region.variables.empty();
      const std::string line = fmt::format("  try use {}.\n", instance(fact, is_constant ? Names() : arguments));
      if (script.find(line) == std::string::npos) script += line;
    }
    return script;
  }

  std::string applied(const Proof& premise, const Names& arguments) {
    return fmt::format("apply {}; side", instance(premise, arguments));
  }

  /// Proves a goal that equals the premise.
  std::string through(const Proof& premise, const Names& arguments, std::string_view tactic = "write") {
    return fmt::format("{} {}; {}", tactic, term(premise->goal.claim.value, arguments), applied(premise, arguments));
  }

  static std::string covering(const Step& step, const std::string& path, const Names& names) {
    const Report& report = step.reports.at(path);
    const std::string indent(2 + std::min<std::size_t>(path.size(), 30), ' ');
    if (report.outside) {
      const Positivity& condition = step.goal.region.conditions[*report.outside];
      return fmt::format("{}assert ({} {} 0) by enclose; lra.\n", indent, term(condition.value, names),
                         condition.strict ? "<=" : "<");
    }
    if (report.holds)
      return indent + (report.axis ? fmt::format("enclose_along {}.\n", names[*report.axis]) : "enclose.\n");
    return fmt::format("{}destruct (Rle_lt_dec {} {}).\n", indent, names[report.axis.value()],
                       term(Formula(report.cut.value().lower_rational()), names)) +
           covering(step, path + '0', names) + covering(step, path + '1', names);
  }

  std::string monotone(const Step& step, const Names& names) {
    const Proof& start = step.premises[0];
    const Proof& slope = step.premises[1];
    const std::string& x = names[step.variable];
    Names moved = names;
    moved[step.variable] = "along";
    const char* kind = slope->goal.claim.strict ? "open" : step.goal.claim.strict ? "lt" : "le";
    std::string script =
        fmt::format("  apply (monotone_{} ({}) (fun {} => {})\n    (fun {} => {}) {} {}); [lra | | side | | ].\n", kind,
                    step.direction, x, term(step.goal.claim.value, names), x, term(slope->goal.claim.value, names),
                    term(step.terms.at(0), names), x);
    script += "  - intros along ? ?.\n" + facts(step, moved) + "    unfolded; auto_derive; [side | same].\n";
    script += fmt::format("  - intros along [? ?]; {}.\n", applied(slope, moved));
    return script + fmt::format("  - {}.\n", through(start, names));
  }

  std::string reasoning(const Step& step, const Names& names) {
    Names terms;
    for (const Formula& formula : step.terms) terms.push_back(term(formula, names));
    const std::vector<Proof>& premises = step.premises;
    const char* kind = step.goal.claim.strict ? "lt" : "le";
    switch (step.rule) {
      case Rule::enclosures:
        return covering(step, "", names);
      case Rule::exact:
        return "  side.\n";
      case Rule::rewrite:
        return fmt::format("  {}.\n", through(premises[0], names));
      case Rule::split:
        return fmt::format("  destruct (Rle_lt_dec {} {}); [{} | {}].\n", names[step.variable], terms[0],
                           applied(premises[0], names), applied(premises[1], names));
      case Rule::product:
        return fmt::format("  write ({} * {}).\n  apply {}; [positive | {}].\n", terms[0],
                           term(premises[0]->goal.claim.value, names),
                           step.goal.claim.strict ? "Rmult_lt_0_compat" : "Rmult_le_pos", applied(premises[0], names));
      case Rule::monotone:
        return monotone(step, names);
      case Rule::quadratic:
        return fmt::format(
            "  write ({1} * ({0} * {0}) + {2} * {0} + {3}).\n  apply quadratic_{4}; [{5} | {6} | {7}].\n", terms[0],
            terms[1], terms[2], terms[3], kind, through(premises[0], names), through(premises[1], names),
            through(premises[2], names));
      case Rule::logarithms:
        return fmt::format("  write ({} - {}).\n  apply logarithms_{}; [positive | positive | ].\n  {}.\n", terms[0],
                           terms[1], kind, through(premises[0], names, "write_by ltac:(idtac; same_logarithms)"));
      case Rule::inversion: {
        Names inverted = names;
        inverted[step.variable] = fmt::format("(/ {})", names[step.variable]);
        return fmt::format("  assert ({} * {} = 1) by algebra.\n", names[step.variable], inverted[step.variable]) +
               facts(step, inverted) + fmt::format("  {}.\n", through(premises[0], inverted));
      }
      default:
        throw Obstacle("the proof has a step that cannot be exported");
    }
  }

  std::map<Proof, std::size_t> numbers_;
};

/// Coq's Rpower is the power only of a positive base.
void check_powers(const Statement& statement, Budget& budget, unsigned threads) {
  Tape tape;
  for (const Predicate* predicate : {&statement.condition, &statement.conclusion}) {
    for (const Relation& relation : relations_in(*predicate)) {
      tape.add(relation.left);
      tape.add(relation.right);
    }
  }
  for (const Tape::Step& step : tape.steps()) {
    if (step.function.operation != Operation::general_power && step.function.denominator <= 2) continue;
    Statement base = statement;
    base.conclusion = Predicate::of(lt(Formula(), tape.steps()[step.a].formula));
    if (decide(base, budget, threads).answer.verdict != Verdict::proved)
      throw Obstacle("Coq's Rpower needs a positive base");
  }
}

void add_theorem(Writer& writer, Statement statement, std::size_t number, const ProveOptions& options) {
  if (statement.for_large) {
    const std::optional<Integer> from = prove(statement, options).from;
    if (!from) throw Obstacle("there is no proof");
    statement = from_start(statement, *from);
  }
  const std::vector<Variable> variables = plan_for(statement).variables;
  Names values = names_of(variables);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (variables[i].is_integer) values[i] = "(IZR " + values[i] + ")";
  }
  const std::string condition = term(statement.condition, values);
  const std::string claim = quantifiers(variables) + (condition == "True" ? "" : condition + " -> ") + "\n  " +
                            term(statement.conclusion, values);

  Budget budget = budget_for(options);
  check_powers(statement, budget, options.threads);
  const Decision decision = decide(statement, budget, options.threads, true);
  if (decision.answer.verdict != Verdict::proved) {
    throw Obstacle(
        "no proof was found among the steps that can be exported, which leave out limits, identities between functions "
        "and long coverings");
  }
  std::string script;
  for (const Proof& proof : decision.proofs)
    script += fmt::format("  pose proof {}.\n", writer.instance(proof, values));
  writer.text +=
      fmt::format("\nTheorem statement_{} : {}.\nProof.\n  intros.\n{}  conclude.\nQed.\n", number, claim, script);
}

}  // namespace
}  // namespace squasher::prover::coq

squasher::CoqFile squasher::coq_file(std::span<const Statement> statements, const ProveOptions& options) {
  prover::coq::Writer writer;
  for (std::size_t k = 0; k < statements.size(); ++k) {
    try {
      prover::coq::add_theorem(writer, statements[k], k + 1, options);
    } catch (const prover::coq::Obstacle& obstacle) {
      return {{}, statements.size() == 1 ? obstacle.what() : fmt::format("statement {}: {}", k + 1, obstacle.what())};
    }
  }
  return {std::move(writer.text), {}};
}
