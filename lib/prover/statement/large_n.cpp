// The least threshold. Probes find the last n at which the statement seems to fail, and one proof covers all beyond it.
// A counterexample to that proof moves the threshold on.

#include <fmt/format.h>

#include <algorithm>

#include "prover/formula/calculus.hpp"
#include "prover/numeric/search.hpp"
#include "prover/statement/decision.hpp"
#include "prover/statement/summary.hpp"

namespace squasher::prover {
namespace {

constexpr std::int64_t max_threshold_bits = 1024;

Verdict verdict_at(const Predicate& predicate, const Interval& n) {
  if (predicate.kind == Predicate::Kind::inequality) {
    const Positivity claim = Positivity::of(predicate.inequality);
    const Interval value = claim.value.enclose({&n, 1}, n.precision());
    if (!value.is_defined_everywhere()) return Verdict::undecided;
    return claim.is_met_by(value) ? Verdict::proved : claim.is_missed_by(value) ? Verdict::refuted : Verdict::undecided;
  }
  const bool needs_all = predicate.kind == Predicate::Kind::all;
  Verdict verdict = verdict_of(needs_all);
  for (const Predicate& part : predicate.parts)
    verdict = needs_all ? verdict && verdict_at(part, n) : verdict || verdict_at(part, n);
  return verdict;
}

/// It also fails where it is undefined.
bool fails_at(const Statement& statement, const Interval& n) {
  try {
    return verdict_at(statement.condition, n) == Verdict::proved &&
           verdict_at(statement.conclusion, n) == Verdict::refuted;
  } catch (const std::domain_error&) {
    return true;
  }
}

bool fails_at(const Statement& statement, const Integer& n) {
  return fails_at(statement, Interval(n, Bits{64 + 2 * n.bit_length()}));
}

/// The first few integers from the start, and then ever fewer.
std::vector<Integer> probes_from(const Integer& start) {
  std::vector<Integer> probes{start};
  while (probes.size() < 16) probes.push_back(probes.back() + 1);
  for (std::int64_t bits = 4; bits < max_threshold_bits; bits += 1 + bits / 8)
    probes.push_back(start + (Integer(1) << bits));
  probes.push_back(start + (Integer(1) << max_threshold_bits));
  return probes;
}

Predicate at_exponential(Predicate predicate) {
  for (Predicate& part : predicate.parts) part = at_exponential(part);
  for (Formula* side : {&predicate.inequality.left, &predicate.inequality.right}) {
    *side = substitute(*side, 0, exp(Formula::variable(0)));
  }
  return predicate;
}

/// That the condition holds and the conclusion fails.
Predicate failure_of(const Statement& statement) {
  Predicate both;
  both.parts.push_back(statement.condition);
  both.parts.push_back(statement.conclusion.negated());
  return both;
}

/// Tries to show that it fails from `start` on.
Answer refute_from(const Statement& statement, const Integer& start, Budget& budget, unsigned threads) {
  Statement opposite = from_start(statement, start);
  opposite.conclusion = failure_of(statement);
  opposite.condition = Predicate();
  const std::string& name = statement.variables[0].name;
  Answer shown = decide(opposite, budget, threads).answer;
  Answer answer{.point = {start}, .is_undefined = shown.is_undefined, .parts = shown.parts};
  if (shown.is_undefined) return shown;
  if (shown.verdict != Verdict::proved) {
    answer.explanation = {
        fmt::format("It still fails at {} near 2^1024, the greatest threshold that is sought.", name)};
    return answer;
  }
  answer.verdict = Verdict::refuted;
  answer.explanation = {fmt::format("It fails for every {} >= {}.", name, start.to_string())};
  if (statement.conclusion.kind == Predicate::Kind::inequality)
    show_sides(statement.conclusion.inequality, statement.names(), answer);
  return answer;
}

/// Looks at n = exp(u) for u up to 10^12. Empty if it holds at all of these.
std::optional<Answer> failure_far_out(const Statement& statement, Budget& budget, unsigned threads) {
  const std::string& name = statement.variables[0].name;
  // At u = 10^4, an exponential of n would need log 2 to 14,000 bits.
  for (const int digits : {3, 5, 6, 8, 10, 12}) {
    const Integer u = pow(Integer(10), digits);
    if (!fails_at(statement, exp(Interval(u, Bits{128})))) continue;
    Statement opposite;
    opposite.variables.push_back({.name = "u", .low = {Formula(u)}});
    opposite.conclusion = at_exponential(failure_of(statement));
    const bool for_ever = decide(opposite, budget, threads).answer.verdict == Verdict::proved;
    return Answer{
        .verdict = for_ever ? Verdict::refuted : Verdict::undecided,
        .explanation = {
            for_ever ? fmt::format("It fails for every {} >= exp(1e{}).", name, digits)
                     : fmt::format("It fails at {} = exp(1e{}), beyond any threshold that is sought.", name, digits)}};
  }
  return {};
}

}  // namespace

Statement from_start(Statement statement, const Integer& start) {
  statement.for_large = false;
  statement.variables[0].low = {Formula(start)};
  return statement;
}

Answer decide_for_large(const Statement& statement, Budget& budget, unsigned threads) {
  const Integer lowest = plan_for(statement).variables[0].low.value.value().number()->numerator();
  for (Integer start = lowest;;) {
    const std::vector<Integer> probes = probes_from(start);
    const auto fails = [&](const Integer& n) { return !budget.is_cut_short() && fails_at(statement, n); };
    const auto last_failure = std::find_if(probes.rbegin(), probes.rend(), fails);
    if (last_failure == probes.rbegin()) {
      return refute_from(statement, *std::find_if_not(probes.rbegin(), probes.rend(), fails).base(), budget, threads);
    }
    if (last_failure != probes.rend()) {
      start = *last_failure.base();
      for (Integer failure = *last_failure; start - failure > 1;) {
        const Integer middle = (failure + start) >> 1;
        (fails(middle) ? failure : start) = middle;
      }
    }
    if (std::optional<Answer> answer = failure_far_out(statement, budget, threads)) return *std::move(answer);

    Answer answer = decide(from_start(statement, start), budget, threads).answer;
    const std::string& name = statement.variables[0].name;
    if (answer.verdict == Verdict::proved) {
      answer.from = start;
      const std::string before = start == lowest ? "" : fmt::format(", and not at {}", (start - 1).to_string());
      answer.explanation.insert(answer.explanation.begin(),
                                fmt::format("It holds from {} = {} on{}.", name, start.to_string(), before));
      return answer;
    }
    if (answer.verdict == Verdict::undecided && !answer.is_undefined) return answer;
    start = floor(answer.point[0]) + 1;
    if (budget.is_over() || start.bit_length() > max_threshold_bits) {
      return {.point = answer.point, .explanation = {"No threshold was found. " + answer.explanation.front()}};
    }
  }
}

}  // namespace squasher::prover
