#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "squasher/prover/claim.hpp"

namespace squasher {

struct RunOptions {
  std::uint64_t seed = 1;
  /// Multiplies the number of random cases and of search steps. From 1 to `max_effort`.
  std::size_t effort = 1;
  /// 0 means all. The result does not depend on it.
  unsigned threads = 0;

  static constexpr std::size_t max_effort = 10'000;
};

/// A case and what it gave.
struct Witness {
  Case given;
  Outcome outcome;
};

struct ConclusionResult {
  std::string name;
  Verdict verdict = Verdict::undecided;
  /// The largest ratio of the side that should be smaller to the other; above 1 if it was refuted.
  double sharpness = 0;
};

struct MutantResult {
  std::string description;
  /// Empty if the mutant survived.
  std::optional<Witness> counterexample;
};

struct ClaimResult {
  /// `proved` if there was a case and every conclusion was proved on every case. For an erratum, as printed.
  Verdict verdict = Verdict::undecided;
  Verdict expected = Verdict::proved;
  /// The cases whose hypotheses were proved, and those whose hypotheses were not.
  std::size_t cases = 0;
  std::size_t skipped = 0;
  /// Steps of the search that came too close to equality to decide. They count neither way.
  std::size_t ties = 0;
  /// The largest of the statement's own conclusions.
  double sharpness = 0;
  std::vector<ConclusionResult> conclusions;
  /// A counterexample if refuted, an undecided case if undecided, and otherwise the sharpest case.
  std::optional<Witness> witness;
  /// For an erratum, the printed statement is the one mutant.
  std::vector<MutantResult> mutants;
  /// False unless an erratum's repaired form had a case, and was proved on every one.
  bool repair_holds = true;
  /// The examples, counted from 1, that fail a hypothesis and refute no mutant, and so test nothing.
  std::vector<std::size_t> idle_examples;
  std::vector<Note> notes;

  /// False if there are no mutants.
  [[nodiscard]] bool mutants_refuted() const;
  /// The verdict is the expected one, no mutant survived, the repair holds and no example is idle.
  [[nodiscard]] bool as_expected() const;
};

/// Tries the claim on its examples, on random cases and on what the search finds, and then its mutants.
[[nodiscard]] ClaimResult verify(const Claim& claim, const RunOptions& options = {});

/// Tries one case, at rising precision, on the claim (an erratum as printed) or on one of its mutants.
/// Throws InputError if the case lacks a value that the check reads.
[[nodiscard]] Outcome try_case(const Claim& claim, const Case& given, const Mutant* mutant = nullptr);

/// A claim's result on that one case, with no search and no mutants.
/// Throws InputError instead of proving a case that has a value which the check did not read.
[[nodiscard]] ClaimResult verify_case(const Claim& claim, const Case& given, const Mutant* mutant = nullptr);

}  // namespace squasher
