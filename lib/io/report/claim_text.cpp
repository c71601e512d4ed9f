#include <fmt/core.h>

#include <algorithm>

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

std::string finding_text(const Finding& finding) {
  return fmt::format("\"{}\" {}{}", finding.name, finding.verdict == Verdict::refuted ? "fails" : "is undecided",
                     sides_text(finding));
}

}  // namespace

const char* meaning_of(Scope scope) {
  if (scope == Scope::cases) return "shown on the cases tried, which does not prove it in general";
  if (scope == Scope::box) return "shown at every point of a stated region, for each case tried";
  return "its conditions on n are shown from a threshold on, for each case tried; the argument is not checked";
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
  if (outcome.failed_hypothesis) return "the hypothesis " + finding_text(*outcome.failed_hypothesis);
  if (outcome.conclusions.empty()) return "the check concluded nothing";
  std::string text;
  for (const Finding& finding : outcome.conclusions) {
    if (finding.verdict == outcome.verdict() && finding.verdict != Verdict::proved) {
      text += (text.empty() ? "" : "; ") + finding_text(finding);
    }
  }
  return text;
}

}  // namespace squasher
