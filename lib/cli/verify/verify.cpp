#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/output_places.hpp"
#include "cli/progress.hpp"
#include "cli/verify/output.hpp"
#include "io/text.hpp"
#include "squasher/io/case_file.hpp"
#include "squasher/io/files.hpp"
#include "squasher/proofs/claims.hpp"

namespace squasher::cli {
namespace {

std::vector<CheckedClaim> run_claims(const std::vector<Claim>& claims, const RunOptions& options) {
  Progress progress;
  std::vector<CheckedClaim> checked;
  for (const Claim& claim : claims) {
    progress.show(claim.id, static_cast<double>(checked.size()) / static_cast<double>(claims.size()));
    checked.push_back({claim, verify(claim, options)});
  }
  return checked;
}

/// One claim on the command line goes before the file's, so that a case can be tried on another claim.
Claim claim_for(const CaseFile& file, const std::vector<std::string>& names) {
  const std::vector<Claim> named = find_claims(names);
  if (named.size() == 1) return named.front();
  if (file.claim.empty()) throw InputError("name one claim, on the command line or as \"claim\" in the file");
  const std::vector<Claim> own = find_claims({&file.claim, 1});
  if (own.size() != 1) throw InputError("\"claim\" must be one claim's id, such as " + own.front().id);
  if (std::ranges::none_of(named, [&](const Claim& claim) { return claim.id == file.claim; })) {
    throw InputError("the case is for " + file.claim + ", which is not among the claims named");
  }
  return own.front();
}

CheckedClaim run_case(const CaseFile& file, const std::vector<std::string>& names) {
  const Claim claim = claim_for(file, names);
  if (file.mutant.empty()) return {claim, verify_case(claim, file.values)};
  const auto mutant = std::ranges::find(claim.mutants, file.mutant, &Mutant::description);
  if (mutant == claim.mutants.end()) {
    throw InputError(
        fmt::format("{} has no mutant {}; remove \"mutant\" to try the claim itself", claim.id, quote(file.mutant)));
  }
  CheckedClaim checked{claim, verify_case(claim, file.values, &*mutant)};
  checked.claim.title = "MUTANT " + file.mutant;
  return checked;
}

/// Per claim its counterexample or sharpest case, and a counterexample to each mutant.
void add_case_files(std::vector<OutputFile>& files, const std::filesystem::path& folder, const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  if (result.witness) files.push_back({folder / (claim.id + ".json"), to_json({claim.id, "", result.witness->given})});
  for (std::size_t i = 0; i < result.mutants.size() && !claim.erratum; ++i) {
    const MutantResult& mutant = result.mutants[i];
    if (!mutant.counterexample) continue;
    files.push_back({folder / fmt::format("{}.mutant{}.json", claim.id, i + 1),
                     to_json({claim.id, mutant.description, mutant.counterexample->given})});
  }
}

void save(const Arguments& arguments, const std::vector<CheckedClaim>& checked, const RunOptions& options) {
  std::vector<OutputFile> files;
  if (arguments.has("--save-cases")) {
    for (const CheckedClaim& one : checked) add_case_files(files, arguments.text("--save-cases"), one);
  }
  if (arguments.has("--report")) {
    const std::string how = arguments.has("--case")
                                ? "on the case in " + arguments.text("--case")
                                : fmt::format("with seed {} and effort {}", options.seed, options.effort);
    files.push_back({arguments.text("--report"),
                     to_html(checked, "Checked by squasher " SQUASHER_VERSION " " + how + ".", papers())});
  }
  write_files(files);
}

ExitStatus run(const Arguments& arguments) {
  const std::vector<std::string>& names = arguments.texts("CLAIM");
  const RunOptions options{arguments.count("--seed"), arguments.count("--effort", 1, RunOptions::max_effort),
                           arguments.threads()};
  const bool one_case = arguments.has("--case");
  if (one_case && arguments.has("--save-cases")) throw InputError("--case is saved already; leave out --save-cases");
  check_ending(arguments, "--report", "HTML", {".html", ".htm"});
  if (arguments.has("--report")) check_output_place(arguments, arguments.text("--report"), {"--case"});
  if (arguments.has("--save-cases"))
    check_writable(std::filesystem::path(arguments.text("--save-cases")) / "case.json");

  std::vector<CheckedClaim> checked;
  if (one_case) {
    const CaseFile file = read_case(arguments.text("--case"));
    checked.push_back(naming(arguments.text("--case"), [&] { return run_case(file, names); }));
  } else {
    checked = run_claims(find_claims(names), options);
  }
  save(arguments, checked, options);

  if (arguments.json()) {
    print_json(checked, options);
  } else if (one_case) {
    print_case(checked.front());
  } else if (checked.size() <= names.size()) {
    for (const CheckedClaim& one : checked) print_details(one);
  } else {
    print_summary(checked);
  }
  const bool fine = std::ranges::all_of(checked, [](const CheckedClaim& one) { return one.result.as_expected(); });
  return fine ? ExitStatus::done : ExitStatus::not_shown;
}

const Registration registration(
    {.name = "verify",
     .summary = "Check the statements of the papers",
     .options = {positionals("CLAIM", "A paper (regression, cnn) or a claim (regression.lemma7); all if none is named"),
                 option("--seed", "S", "Seed of the random cases", "1"),
                 option("--effort", "N", "Try N times as many cases", "1"),
                 option("--case", "FILE", "Try only the case in this file"),
                 option("--save-cases", "DIR", "Save each claim's sharpest case and all counterexamples"),
                 option("--report", "FILE.html", "Write the results as one web page")},
     .example = "squasher verify regression --report regression.html\nsquasher verify regression.lemma7",
     .run = run});

}  // namespace
}  // namespace squasher::cli
