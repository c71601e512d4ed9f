#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"
#include "squasher/io/claim_report.hpp"

namespace squasher {
namespace {

/// With enough digits to tell the sides apart.
std::string sides_text(const Finding& finding) {
  if (!finding.left || !finding.right) return "";
  int digits = 6;
  while (digits < 24 && to_short_string(*finding.left, digits) == to_short_string(*finding.right, digits)) digits += 6;
  return fmt::format(": it needs {} {} {}", to_short_string(*finding.left, digits),
                     finding.strict ? "<" : "<=", to_short_string(*finding.right, digits));
}

std::string failed_text(const Finding& finding) {
  return fmt::format("\"{}\" {}{}", finding.name, finding.verdict == Verdict::refuted ? "fails" : "is undecided",
                     sides_text(finding));
}

}  // namespace

std::string finding_text(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  if (result.verdict == Verdict::undecided) return "undecided";
  if (result.verdict == Verdict::refuted) {
    if (!claim.erratum) return "refuted";
    if (claim.erratum->kind == ErratumKind::slip) return "slip; the result stands";
    return fmt::format("refuted: {}", to_string(claim.erratum->kind));
  }
  return claim.scope == Scope::all_n ? "conditions hold from n0" : "holds on " + counted(result.cases, "case");
}

const char* finding_text(Verdict verdict) {
  return verdict == Verdict::proved ? "holds" : verdict == Verdict::refuted ? "fails" : "undecided";
}

const char* formal_text(const Claim& claim) {
  if (claim.erratum) return "";
  if (claim.formal.status == FormalStatus::conditional) return "in Coq, from cited results";
  return claim.formal.status == FormalStatus::proved ? "proved in Coq" : "only sampled";
}

const char* meaning_of(Scope scope) {
  if (scope == Scope::cases) return "checked on the cases tried, which shows nothing about others";
  if (scope == Scope::box) return "checked at every point of a stated region, for each case tried";
  return "the conditions on n are checked from a threshold n0 on, for each case tried, but not the argument";
}

std::string sharpness_text(double sharpness) {
  if (sharpness == 0) return "-";
  if (sharpness < 1e-300) return "<1e-300";
  std::string text = fmt::format("{:.3g}", sharpness);
  if (text == "1" && sharpness != 1) return sharpness < 1 ? ">0.999" : "1.00+";
  return text;
}

std::string mutants_text(const CheckedClaim& checked) {
  const std::vector<MutantResult>& mutants = checked.result.mutants;
  if (mutants.empty()) return "none tried";
  if (checked.claim.erratum) return checked.result.repair_holds ? "repair holds" : "REPAIR FAILS";
  const auto refuted =
      std::ranges::count_if(mutants, [](const MutantResult& m) { return m.counterexample.has_value(); });
  return fmt::format("{} of {} refuted", refuted, mutants.size());
}

std::string failure_text(const Outcome& outcome) {
  if (outcome.failed_hypothesis) return "the hypothesis " + failed_text(*outcome.failed_hypothesis);
  if (outcome.conclusions.empty()) return "the check concluded nothing";
  std::string text;
  for (const Finding& finding : outcome.conclusions) {
    if (finding.verdict == outcome.verdict() && finding.verdict != Verdict::proved) {
      text += (text.empty() ? "" : "; ") + failed_text(finding);
    }
  }
  return text;
}

}  // namespace squasher
