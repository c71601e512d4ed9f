#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "squasher/prover/statement.hpp"
#include "squasher/search/watch.hpp"

namespace squasher {

struct ProveOptions {
  /// 1 is some seconds of work. The answer depends on this, but not on the machine or the threads.
  double effort = 1;
  /// Work for up to this long instead.
  std::optional<double> seconds = {};
  unsigned threads = 0;
  Watch watch = {};
};

struct Answer {
  Verdict verdict = Verdict::undecided;
  /// If refuted, a counterexample, unless the statement is for large n and fails only beyond 2^1024. If undecided, a
  /// point near the trouble.
  std::vector<Rational> point = {};
  /// Both sides of an inequality that fails at the counterexample, as left <= right or left < right.
  std::optional<Interval> left = {};
  std::optional<Interval> right = {};
  /// A side was shown to be undefined in the region: at the point, or near it. The verdict is then `undecided`.
  bool is_undefined = false;
  /// For a statement for large n that is proved: the least integer from which it always holds.
  std::optional<Integer> from = {};
  /// A few lines for people.
  std::vector<std::string> explanation = {};
  /// How many parts of boxes were examined.
  std::size_t parts = 0;
};

/// `proved` means that both sides are defined throughout the region, and that the conclusion holds there. An empty
/// range, or an end that is undefined, is an InputError.
[[nodiscard]] Answer prove(const Statement& statement, const ProveOptions& options = {});

/// Throws the InputError that `prove` would.
void check_statement(const Statement& statement);

/// One of the two is empty.
struct CoqFile {
  std::string text;
  /// What Coq's libraries lack, or why there is no proof.
  std::string obstacle;
};

/// A file with each statement as a theorem, proved from Coq's real numbers with Coquelicot and Interval. This proves
/// the statements afresh, by the steps that Coq can follow. It does not run Coq.
[[nodiscard]] CoqFile coq_file(std::span<const Statement> statements, const ProveOptions& options = {});

}  // namespace squasher
