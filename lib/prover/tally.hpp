#pragma once

#include <memory>

#include "squasher/prover/runner.hpp"

namespace squasher {

/// What a run of cases has shown so far. It keeps a few witnesses and not the cases, so its size is bounded.
struct Tally {
  struct Record {
    std::string name;
    Verdict verdict = Verdict::proved;
    double log2_ratio = 0;
    std::shared_ptr<const Witness> sharpest;
  };

  std::size_t cases = 0;
  std::size_t skipped = 0;
  std::size_t ties = 0;
  /// One per conclusion.
  std::vector<Record> records;
  std::shared_ptr<const Witness> first_refuted;
  std::shared_ptr<const Witness> first_undecided;

  void add(Witness witness);
  /// As if the other's cases came after these.
  void add(const Tally& other);

  [[nodiscard]] Verdict verdict() const;
  /// Everything but the expected verdict, the mutants and the notes.
  [[nodiscard]] ClaimResult result(const Claim& claim) const;

 private:
  void add(const Record& record);
};

}  // namespace squasher
