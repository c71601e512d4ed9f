#include "cli/verify/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "cli/columns.hpp"
#include "squasher/io/json_writer.hpp"

namespace squasher::cli {
namespace {

void print_labelled(std::string_view label, std::string_view text) {
  if (!text.empty()) print_wrapped(fmt::format("  {:<12}", label), text);
}

std::string verdict_text(const CheckedClaim& checked) {
  return finding_text(checked) + (checked.result.as_expected() ? "" : ", NOT AS EXPECTED");
}

void print_premises(const Claim& claim) {
  for (const std::string& assumption : claim.assumptions) print_labelled("assumes", assumption);
  for (const std::string& theorem : claim.cited) print_labelled("cites", theorem);
  for (const std::string& premise : claim.formal.assumes) print_labelled("Coq assumes", premise);
}

void print_failure(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  if (result.witness && result.verdict != Verdict::proved)
    print_labelled("found", failure_text(result.witness->outcome));
  if (claim.erratum) print_labelled("repair", claim.erratum->repair);
}

void print_conclusions(const ClaimResult& result) {
  std::vector<Row> rows{{"", "sharpness", "conclusion"}};
  for (const ConclusionResult& part : result.conclusions) {
    rows.push_back({finding_text(part.verdict), sharpness_text(part.sharpness), part.name});
  }
  if (!result.conclusions.empty()) print_columns(rows, std::string(14, ' '));
  for (const Note& note : result.notes) print_labelled("value", note.name + ": " + note.text);
}

void write_finding(JsonWriter& json, const Finding& finding) {
  json.begin_object().field("name", finding.name).field("verdict", finding.verdict);
  if (finding.left && finding.right) json.field("left", *finding.left).field("right", *finding.right);
  json.end_object();
}

void write_witness(JsonWriter& json, const ClaimResult& result) {
  if (!result.witness) return;
  const Outcome& outcome = result.witness->outcome;
  if (outcome.failed_hypothesis) write_finding(json.key("failed_hypothesis"), *outcome.failed_hypothesis);
  if (result.verdict != Verdict::refuted) return;
  json.key("counterexample").begin_object().field("case", to_string(result.witness->given)).key("fails").begin_array();
  for (const Finding& finding : outcome.conclusions) {
    if (finding.verdict == Verdict::refuted) write_finding(json, finding);
  }
  json.end_array().end_object();
}

void write_claim(JsonWriter& json, const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  constexpr auto one_line = JsonWriter::Layout::one_line;
  json.begin_object().field("id", claim.id).field("verdict", result.verdict).field("expected", result.expected);
  json.field("scope", to_string(claim.scope)).field("cases", result.cases).field("sharpness", result.sharpness);
  json.field("mutant_refuted", result.mutants_refuted()).field("as_expected", result.as_expected());
  json.field("skipped", result.skipped).field("ties", result.ties).field("idle_examples", result.idle_examples);
  json.field("title", claim.title).field("statement", claim.statement).field("coverage", claim.coverage);
  json.field("assumptions", claim.assumptions).field("cited", claim.cited).field("rests_on", claim.rests_on);
  json.key("formal").begin_object().field("status", to_string(claim.formal.status));
  json.field("theorem", claim.formal.theorem).field("assumes", claim.formal.assumes).end_object();
  if (claim.erratum) {
    json.field("kind", to_string(claim.erratum->kind)).field("repair", claim.erratum->repair);
    if (!result.mutants.empty()) json.field("repair_holds", result.repair_holds);
  }
  json.key("conclusions").begin_array();
  for (const ConclusionResult& part : result.conclusions) {
    json.begin_object(one_line).field("name", part.name).field("verdict", part.verdict);
    json.field("sharpness", part.sharpness).end_object();
  }
  json.end_array().key("mutants").begin_array();
  for (const MutantResult& mutant : result.mutants) {
    json.begin_object(one_line).field("description", mutant.description);
    json.field("refuted", mutant.counterexample.has_value()).end_object();
  }
  json.end_array().key("notes").begin_array();
  for (const Note& note : result.notes) {
    json.begin_object(one_line).field("name", note.name).field("text", note.text).end_object();
  }
  write_witness(json.end_array(), result);
  json.end_object();
}

}  // namespace

void print_details(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  std::cout << claim.id << ": " << claim.title << '\n';
  print_labelled(claim.erratum ? "as printed" : "statement", claim.statement);
  print_premises(claim);
  print_labelled("in general", claim.formal.status == FormalStatus::none
                                   ? formal_text(claim)
                                   : fmt::format("{}: {}", formal_text(claim), claim.formal.theorem));
  print_labelled("scope", fmt::format("{}. {}", to_string(claim.scope), claim.coverage));
  print_labelled("this check", fmt::format("{} (tried: {}; skipped for a hypothesis: {})", verdict_text(checked),
                                           result.cases, result.skipped));
  if (result.verdict == Verdict::proved) print_labelled("", fmt::format("That is: {}.", meaning_of(claim.scope)));
  print_conclusions(result);
  if (result.witness && result.verdict != Verdict::proved) print_labelled("case", to_string(result.witness->given));
  print_failure(checked);
  if (!result.repair_holds) print_labelled("", "The repaired statement does NOT hold on these cases.");
  for (const std::size_t example : result.idle_examples) {
    print_labelled("",
                   fmt::format("Example {} fails a hypothesis and refutes no mutant, so it tests NOTHING.", example));
  }
  if (claim.erratum) return;
  for (const MutantResult& mutant : result.mutants) {
    print_labelled("mutant", mutant.description + (mutant.counterexample ? ": refuted" : ": SURVIVED"));
  }
}

void print_summary(std::span<const CheckedClaim> claims) {
  for (const CheckedClaim& checked : claims) {
    const Claim& claim = checked.claim;
    if (!checked.result.as_expected()) {
      print_details(checked);
    } else if (claim.erratum || !claim.assumptions.empty() || !claim.cited.empty() || !claim.formal.assumes.empty()) {
      std::cout << claim.id << ": " << claim.title << '\n';
      print_premises(claim);
      print_failure(checked);
    }
  }
  std::vector<Row> rows{{"claim", "in general", "this check", "scope", "sharpness", "mutants", ""}};
  for (const CheckedClaim& checked : claims) {
    const auto& [claim, result] = checked;
    rows.push_back({claim.id, formal_text(claim), verdict_text(checked),
                    to_string(claim.scope) + std::string(claim.cited.empty() ? "" : "*"),
                    sharpness_text(result.sharpness), mutants_text(checked), claim.title});
  }
  std::cout << '\n';
  print_columns(rows);

  std::vector<Row> legend;
  for (const Scope scope : {Scope::cases, Scope::box, Scope::all_n})
    legend.push_back({to_string(scope), meaning_of(scope)});
  if (std::ranges::any_of(claims, [](const CheckedClaim& c) { return !c.claim.cited.empty(); })) {
    legend.push_back({"*", "the check leaves a step to a cited theorem"});
  }
  std::cout << '\n';
  print_columns(legend);
  const auto expected = std::ranges::count_if(claims, [](const CheckedClaim& c) { return c.result.as_expected(); });
  std::cout << fmt::format(
      "\n{} of {} claims as expected. An erratum's printed form is expected to fail. Name a claim for details.\n",
      expected, claims.size());
}

void print_case(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  const Outcome& outcome = result.witness.value().outcome;
  const auto said = [](Verdict verdict) { return verdict == Verdict::proved ? "holds" : to_string(verdict); };
  std::cout << claim.id << ": " << claim.title << '\n';
  print_labelled("case", to_string(result.witness->given));
  print_labelled("verdict", outcome.failed_hypothesis ? "undecided, as this case is not shown to meet a hypothesis"
                                                      : fmt::format("{} on this case (expected: {})",
                                                                    said(result.verdict), said(result.expected)));
  print_conclusions(result);
  print_failure(checked);
}

void print_json(std::span<const CheckedClaim> claims, const RunOptions& options) {
  JsonWriter json(std::cout);
  json.begin_object().field("seed", options.seed).field("effort", options.effort).key("claims").begin_array();
  for (const CheckedClaim& checked : claims) write_claim(json, checked);
  json.end_array().end_object();
}

}  // namespace squasher::cli
