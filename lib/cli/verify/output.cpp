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
  std::string text = to_string(checked.result.verdict);
  if (!checked.result.as_expected()) return text + ", NOT AS EXPECTED";
  return checked.claim.erratum ? text + ": " + to_string(checked.claim.erratum->kind) : text;
}

void print_premises(const Claim& claim) {
  for (const std::string& assumption : claim.assumptions) print_labelled("assumes", assumption);
  for (const std::string& theorem : claim.cited) print_labelled("cites", theorem);
}

void print_failure(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  if (result.witness && result.verdict != Verdict::proved)
    print_labelled("found", failure_text(result.witness->outcome));
  if (claim.erratum) print_labelled("repair", claim.erratum->repair);
}

void print_conclusions(const ClaimResult& result) {
  std::vector<Row> rows{{"verdict", "sharpness", "conclusion"}};
  for (const ConclusionResult& part : result.conclusions) {
    rows.push_back({to_string(part.verdict), sharpness_text(part.sharpness), part.name});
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
  json.field("skipped", result.skipped).field("ties", result.ties);
  json.field("title", claim.title).field("statement", claim.statement).field("coverage", claim.coverage);
  json.field("assumptions", claim.assumptions).field("cited", claim.cited);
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
  print_labelled("scope", fmt::format("{}. {}", to_string(claim.scope), claim.coverage));
  print_labelled("verdict", fmt::format("{} (cases: {}; skipped for an unproved hypothesis: {})", verdict_text(checked),
                                        result.cases, result.skipped));
  if (result.verdict == Verdict::proved) print_labelled("", fmt::format("That is: {}.", meaning_of(claim.scope)));
  print_conclusions(result);
  if (result.witness && result.verdict != Verdict::proved) print_labelled("case", to_string(result.witness->given));
  print_failure(checked);
  if (!result.repair_holds) print_labelled("", "The repaired statement is NOT proved on these cases.");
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
    } else if (claim.erratum || !claim.assumptions.empty() || !claim.cited.empty()) {
      std::cout << claim.id << ": " << claim.title << '\n';
      print_premises(claim);
      print_failure(checked);
    }
  }
  std::vector<Row> rows{{"claim", "verdict", "scope", "cases", "sharpness", "mutants", ""}};
  for (const CheckedClaim& checked : claims) {
    const auto& [claim, result] = checked;
    rows.push_back({claim.id, verdict_text(checked),
                    to_string(claim.scope) + std::string(claim.cited.empty() ? "" : "*"), std::to_string(result.cases),
                    sharpness_text(result.sharpness), mutants_text(checked), claim.title});
  }
  std::cout << '\n';
  print_columns(rows);

  std::vector<Row> legend;
  for (const Scope scope : {Scope::cases, Scope::box, Scope::all_n})
    legend.push_back({to_string(scope), meaning_of(scope)});
  if (std::ranges::any_of(claims, [](const CheckedClaim& c) { return !c.claim.cited.empty(); })) {
    legend.push_back({"*", "rests on a cited theorem that is not checked"});
  }
  std::cout << '\n';
  print_columns(legend);
  const auto expected = std::ranges::count_if(claims, [](const CheckedClaim& c) { return c.result.as_expected(); });
  std::cout << fmt::format(
      "\n{} of {} claims as expected. Errata are expected to be refuted. Name a claim for details.\n", expected,
      claims.size());
}

void print_case(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  const Outcome& outcome = result.witness.value().outcome;
  std::cout << claim.id << ": " << claim.title << '\n';
  print_labelled("case", to_string(result.witness->given));
  print_labelled("verdict", outcome.failed_hypothesis
                                ? "undecided, as a hypothesis is not proved for this case"
                                : fmt::format("{} on this case (expected: {})", to_string(result.verdict),
                                              to_string(result.expected)));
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
