#include "prover/tally.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace squasher {

void Tally::add(Witness witness) {
  if (witness.outcome.failed_hypothesis) {
    ++skipped;
    return;
  }
  ++cases;
  const auto kept = std::make_shared<const Witness>(std::move(witness));
  const Verdict found = kept->outcome.verdict();
  if (found == Verdict::refuted && !first_refuted) first_refuted = kept;
  if (found == Verdict::undecided && !first_undecided) first_undecided = kept;
  for (const Finding& finding : kept->outcome.conclusions) {
    add(Record{finding.name, finding.verdict, finding.log2_ratio, kept});
  }
}

void Tally::add(const Tally& other) {
  cases += other.cases;
  skipped += other.skipped;
  ties += other.ties;
  if (!first_refuted) first_refuted = other.first_refuted;
  if (!first_undecided) first_undecided = other.first_undecided;
  for (const Record& record : other.records) add(record);
}

void Tally::add(const Record& record) {
  const auto old = std::find_if(records.begin(), records.end(), [&](const Record& r) { return r.name == record.name; });
  if (old == records.end()) {
    records.push_back(record);
    return;
  }
  const Verdict together = old->verdict && record.verdict;
  if (record.log2_ratio > old->log2_ratio) *old = record;
  old->verdict = together;
}

Verdict Tally::verdict() const {
  if (first_refuted) return Verdict::refuted;
  return cases == 0 || first_undecided ? Verdict::undecided : Verdict::proved;
}

ClaimResult Tally::result(const Claim& claim) const {
  ClaimResult result;
  result.verdict = verdict();
  result.cases = cases;
  result.skipped = skipped;
  result.ties = ties;
  const Record* sharpest = nullptr;
  for (const Record& record : records) {
    // A ratio beyond the range of double is reported as the end of that range. 0 means that there is none.
    const bool has_ratio = record.log2_ratio > -std::numeric_limits<double>::infinity();
    const double ratio = has_ratio ? std::exp2(std::clamp(record.log2_ratio, -1022.0, 1023.0)) : 0;
    result.conclusions.push_back({record.name, record.verdict, ratio});
    const std::vector<std::string>& own = claim.own_conclusions;
    if (!own.empty() && std::ranges::find(own, record.name) == own.end()) continue;
    result.sharpness = std::max(result.sharpness, result.conclusions.back().sharpness);
    if (sharpest == nullptr || record.log2_ratio > sharpest->log2_ratio) sharpest = &record;
  }
  if (first_refuted || first_undecided) {
    result.witness = first_refuted ? *first_refuted : *first_undecided;
  } else if (sharpest != nullptr) {
    result.witness = *sharpest->sharpest;
  } else if (!records.empty()) {
    result.witness = *records.front().sharpest;
  }
  return result;
}

}  // namespace squasher
