#include "squasher/prover/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "prover/rising_precision.hpp"
#include "prover/tally.hpp"
#include "scalars/exact/stable_hash.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher {
namespace {

/// Whether more precision cannot change what the case shows.
bool is_settled(const Outcome& outcome) {
  if (outcome.failed_hypothesis) return outcome.failed_hypothesis->verdict == Verdict::refuted;
  return outcome.conclusions.empty() || outcome.verdict() != Verdict::undecided;
}

Outcome settle(const Claim& claim, const Case& given, const Mutant* mutant, Precisions precisions) {
  Outcome outcome;
  raise_precision(precisions, [&](Bits bits) {
    outcome = Trial::run(claim.check, given, bits, mutant);
    return is_settled(outcome);
  });
  return outcome;
}

/// The mutant that gives the form on which the claim's verdict is reported.
const Mutant* reported_form(const Claim& claim) {
  if (!claim.check) throw InputError("claim " + claim.id + " has no check");
  if (!claim.erratum) return nullptr;
  if (claim.mutants.size() != 1) throw InputError("erratum " + claim.id + " needs one mutant: its printed form");
  return &claim.mutants.front();
}

/// Runs one form of a claim. Each case and each search has its own random stream, and tallies are joined in a fixed
/// order, so the threads leave no trace.
class Campaign {
 public:
  Campaign(const Claim& claim, const Mutant* mutant, const RunOptions& options)
      : claim_(claim), mutant_(mutant), options_(options) {}

  /// The examples, the random cases, and the search from the sharpest of them.
  Tally run_all() {
    constexpr std::size_t batch = 256;
    for (std::size_t first = 0; first < case_count(); first += batch) {
      std::vector<Witness> tried(std::min(batch, case_count() - first));
      parallel_for(tried.size(), options_.threads, [&](std::size_t i, unsigned) { tried[i] = attempt(at(first + i)); });
      if (first == 0 && !claim_.examples.empty()) notes_ = tried.front().outcome.notes;
      for (std::size_t i = 0; i < tried.size(); ++i) {
        if (first + i < claim_.examples.size() && tried[i].outcome.failed_hypothesis) skipped_.push_back(first + i);
        tally_.add(std::move(tried[i]));
      }
    }
    search();
    return tally_;
  }

  /// The same, beginning with the sharpest cases of `hints` and ending at the first counterexample.
  std::optional<Witness> find_counterexample(const Tally& hints) {
    for (const Tally::Record& record : hints.records) {
      if (!tally_.first_refuted) tally_.add(attempt(record.sharpest->given));
    }
    for (std::size_t i = 0; i < case_count() && !tally_.first_refuted; ++i) tally_.add(attempt(at(i)));
    search();
    return tally_.first_refuted ? std::optional(*tally_.first_refuted) : std::nullopt;
  }

  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }

  /// The examples that `run_all` skipped and that refute no mutant, counted from 1.
  [[nodiscard]] std::vector<std::size_t> idle_examples() const {
    std::vector<std::size_t> idle;
    for (const std::size_t index : skipped_) {
      const auto is_refuted = [&](const Mutant& mutant) {
        return settle(claim_, claim_.examples[index], &mutant, claim_.precisions).verdict() == Verdict::refuted;
      };
      if (std::ranges::none_of(claim_.mutants, is_refuted)) idle.push_back(index + 1);
    }
    return idle;
  }

 private:
  [[nodiscard]] std::size_t case_count() const {
    return claim_.examples.size() + (claim_.draw ? claim_.random_cases * options_.effort : 0);
  }

  [[nodiscard]] Case at(std::size_t index) const {
    if (index < claim_.examples.size()) return claim_.examples[index];
    RandomStream random(options_.seed, stable_hash(claim_.id) + index);
    return claim_.draw(random);
  }

  [[nodiscard]] Witness attempt(Case given) const {
    Outcome outcome = settle(claim_, given, mutant_, claim_.precisions);
    return {std::move(given), std::move(outcome)};
  }

  void search() {
    if (!claim_.nudge || tally_.first_refuted) return;
    std::vector<Tally> climbs(tally_.records.size());
    parallel_for(climbs.size(), options_.threads,
                 [&](std::size_t i, unsigned) { climbs[i] = climb(tally_.records[i]); });
    for (const Tally& found : climbs) tally_.add(found);
  }

  /// Hill climbing on one conclusion's ratio.
  [[nodiscard]] Tally climb(const Tally::Record& start) const {
    Tally tally;
    if (std::isinf(start.log2_ratio)) return tally;
    RandomStream random(options_.seed, stable_hash(claim_.id + '/' + start.name));
    const Precisions precisions{claim_.precisions.first,
                                std::min(Bits{8 * claim_.precisions.first.value}, claim_.precisions.limit)};
    Case best = start.sharpest->given;
    double best_ratio = start.log2_ratio;
    for (std::size_t step = 0; step < claim_.search_steps * options_.effort && !tally.first_refuted; ++step) {
      Case next = claim_.nudge(best, random);
      if (next == best) continue;
      Outcome outcome;
      try {
        outcome = settle(claim_, next, mutant_, precisions);
      } catch (const InputError&) {
        continue;  // The step left the sizes that the check takes.
      }
      if (!outcome.failed_hypothesis && outcome.verdict() == Verdict::undecided) {
        ++tally.ties;
        continue;
      }
      for (const Finding& finding : outcome.conclusions) {
        if (finding.name != start.name || finding.log2_ratio < best_ratio) continue;
        best = next;
        best_ratio = finding.log2_ratio;
      }
      tally.add(Witness{std::move(next), std::move(outcome)});
    }
    return tally;
  }

  const Claim& claim_;
  const Mutant* mutant_;
  const RunOptions& options_;
  Tally tally_;
  std::vector<Note> notes_;
  std::vector<std::size_t> skipped_;
};

}  // namespace

bool ClaimResult::mutants_refuted() const {
  return !mutants.empty() && std::all_of(mutants.begin(), mutants.end(),
                                         [](const MutantResult& m) { return m.counterexample.has_value(); });
}

bool ClaimResult::as_expected() const {
  return verdict == expected && repair_holds && idle_examples.empty() && (mutants.empty() || mutants_refuted());
}

ClaimResult verify(const Claim& claim, const RunOptions& options) {
  if (options.effort < 1 || options.effort > RunOptions::max_effort) {
    throw InputError("the effort must be from 1 to " + std::to_string(RunOptions::max_effort));
  }
  Campaign campaign(claim, reported_form(claim), options);
  const Tally tally = campaign.run_all();
  ClaimResult result = tally.result(claim);
  result.expected = claim.expected();
  result.notes = campaign.notes();
  result.idle_examples = campaign.idle_examples();

  if (claim.erratum) {
    result.mutants.push_back({claim.mutants.front().description, tally.first_refuted ? result.witness : std::nullopt});
    Tally repaired = Campaign(claim, nullptr, options).run_all();
    if (result.witness) {
      const Case& given = result.witness->given;
      repaired.add(Witness{given, settle(claim, given, nullptr, claim.precisions)});
    }
    result.repair_holds = repaired.verdict() == Verdict::proved;
    return result;
  }
  result.mutants.resize(claim.mutants.size());
  parallel_for(claim.mutants.size(), options.threads, [&](std::size_t i, unsigned) {
    const Mutant& mutant = claim.mutants[i];
    result.mutants[i] = {mutant.description, Campaign(claim, &mutant, options).find_counterexample(tally)};
  });
  return result;
}

Outcome try_case(const Claim& claim, const Case& given, const Mutant* mutant) {
  const Mutant* form = reported_form(claim);
  return settle(claim, given, mutant != nullptr ? mutant : form, claim.precisions);
}

ClaimResult verify_case(const Claim& claim, const Case& given, const Mutant* mutant) {
  std::set<std::string> read;
  const Witness witness{given, try_case(claim, given.watched(read), mutant)};
  // A verdict that passed over a misspelt name would seem to speak of its values.
  for (const Case::Entry& entry : given.entries()) {
    if (witness.outcome.verdict() != Verdict::proved || read.contains(entry.name)) continue;
    throw InputError(
        fmt::format("{} does not read \"{}\" in this case; correct that name or remove it", claim.id, entry.name));
  }
  Tally tally;
  tally.add(witness);
  ClaimResult result = tally.result(claim);
  result.expected = mutant != nullptr ? Verdict::refuted : claim.expected();
  result.witness = witness;
  result.notes = witness.outcome.notes;
  return result;
}

}  // namespace squasher
