#pragma once

// Proves goals by enclosures and, where the sides touch, by rules that lead to simpler goals.
//
// A false goal is soon refuted by enclosures, so the search mostly follows true ones. Each rule has a cost, which is 0
// if it is plainly the right one, and the allowance for a chain of rules grows until the round's work is spent.

#include <map>

#include "prover/formula/tape.hpp"
#include "prover/symbolic/proof.hpp"
#include "prover/symbolic/sum.hpp"

namespace squasher::prover {

/// A formula's normal form on a region.
struct Normal {
  Sum sum;
  Formula formula;
  std::vector<Proof> facts;
};

/// What is known about a goal.
struct Knowledge {
  Proof proof;
  std::optional<Point> counterexample;
  /// From the last search by enclosures, in this round.
  Covering covering;
  int round = -1;
  /// Points of the closed box at which the claim is exactly 0.
  std::optional<std::vector<Point>> contacts;
  /// The rules failed with this allowance in this round.
  int failed_with = -1;
  bool is_in_progress = false;
  /// Neither more enclosures nor more rules will help.
  bool is_hopeless = false;
};

class Prover {
 public:
  /// `for_coq` keeps to steps that can be exported.
  Prover(Budget& budget, unsigned threads, bool for_coq) : budget_(budget), threads_(threads), atoms_(for_coq) {}

  /// Each round may work several times as long as the one before.
  void start_round(int round);
  /// Works on a goal for one round.
  const Knowledge& settle(const Goal& goal);
  /// Decides a formula without variables.
  [[nodiscard]] Verdict decide(const Positivity& constant);
  [[nodiscard]] std::size_t parts() const { return parts_; }

  // For the rules.

  [[nodiscard]] Atoms& atoms() { return atoms_; }
  [[nodiscard]] bool for_coq() const { return atoms_.is_plain(); }
  [[nodiscard]] bool is_out_of_work() const { return budget_.work_spent() >= work_limit_ || budget_.is_over(); }
  /// Searches by enclosures, once in a round.
  Knowledge& examine(const Goal& goal);
  /// Null if it was not proved. A negative allowance leaves only enclosures.
  Proof prove(const Goal& goal, int allowance, const Normal* normal = nullptr);
  /// The same with the allowance for a side condition.
  Proof show(const Positivity& claim, const Region& region);
  /// Null unless the formula is shown to be defined on the region. It lives until the next round.
  const Normal* normal(const Formula& formula, const Region& region);
  const std::vector<Point>& contacts(const Goal& goal);

 private:
  using Key = std::vector<std::size_t>;
  Key key_of(const Positivity& claim, const Region& region);
  Knowledge& examine(const Goal& goal, const CoverLimits& limits, bool thorough);
  Proof argue(const Goal& goal, int allowance, const Normal* form);

  Budget& budget_;
  unsigned threads_;
  Atoms atoms_;
  Tape formulas_;
  std::map<Key, Knowledge> goals_;
  std::map<Key, std::optional<Normal>> normals_;
  int round_ = 0;
  int nesting_ = 0;
  double work_limit_ = 0;
  std::size_t parts_ = 0;
};

/// Tries each rule on a goal whose claim is in normal form. Null stands for none, and leaves only splitting.
[[nodiscard]] Proof apply_rules(Prover& prover, const Goal& goal, const Normal* normal, int allowance);

/// The formula's finite limit as the variable goes to an end, from above for direction 1 and from below for -1. The
/// region has no condition on that variable.
[[nodiscard]] std::optional<Formula> limit_at(Prover& prover, const Formula& formula, const Region& region,
                                              std::size_t variable, const End& end, int direction);

}  // namespace squasher::prover
