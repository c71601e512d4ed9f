#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "squasher/prover/trial.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher {

/// How much one proved case shows.
enum class Scope {
  /// That input alone. No number of such cases proves a statement in general.
  cases,
  /// Every point of a region.
  box,
  /// Every n from a threshold on.
  all_n,
};

enum class ErratumKind {
  /// False if read literally, true as evidently meant.
  misprint,
  /// Only an unintended reading fails.
  wording,
  /// A step of a proof does not follow.
  gap,
  /// A step or a citation is off by something that a later constant, or "n large enough", absorbs.
  slip,
};

/// What a proof assistant has checked of a statement.
enum class FormalStatus {
  none,
  /// It follows from cited results, which are hypotheses of the theorem.
  conditional,
  proved,
};

[[nodiscard]] const char* to_string(FormalStatus status);
[[nodiscard]] const char* to_string(Scope scope);
[[nodiscard]] const char* to_string(ErratumKind kind);

struct Erratum {
  ErratumKind kind = ErratumKind::misprint;
  std::string repair;
};

struct Formal {
  FormalStatus status = FormalStatus::none;
  /// Its full name in Coq.
  std::string theorem = {};
  /// The cited results that it takes as hypotheses, and any narrowing of the statement.
  std::vector<std::string> assumes = {};
};

/// Curves that illustrate a claim in a report. They prove nothing.
struct Figure {
  struct Curve {
    std::string name;
    std::vector<std::pair<double, double>> points = {};
  };
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Curve> curves = {};
};

/// Makes a neighbour of a case, for the search toward equality.
using Nudge = std::function<Case(const Case&, RandomStream&)>;

/// Changes numbers under these names: scales, shifts, zeroes or negates them, or sets them to the largest of their
/// list. The neighbour need not satisfy the hypotheses; the runner drops it if it does not.
[[nodiscard]] Nudge nudging(std::vector<std::string> names);

/// One statement, and the cases that it is tried on. Its functions are called from several threads at once.
struct Claim {
  std::string id;
  /// A few words, for a table.
  std::string title = {};
  std::string statement = {};
  Scope scope = Scope::cases;
  /// Which cases, which region or which n, in words.
  std::string coverage = {};
  /// What the statement needs beyond its printed form.
  std::vector<std::string> assumptions = {};
  /// Theorems from elsewhere that it rests on and that are not checked.
  std::vector<std::string> cited = {};
  /// The ids of the claims that the paper's proof uses.
  std::vector<std::string> rests_on = {};
  /// The same statement for all inputs. No run of the check changes this.
  Formal formal = {};

  /// Marks a claim that is expected to be refuted. `check` is then the repaired statement, and the only mutant turns it
  /// into the printed one. The runner reports the verdict on the printed form, and requires that the repaired form is
  /// proved on all cases that meet its hypotheses, and that there is one.
  std::optional<Erratum> erratum = {};

  std::function<void(Trial&)> check = {};
  /// The names of the conclusions that are the statement's own, if the check also has steps of the proof.
  std::vector<std::string> own_conclusions = {};
  /// Each must be refuted.
  std::vector<Mutant> mutants = {};

  /// Cases that are always tried. Each meets the hypotheses or refutes a mutant. The notes of the first are reported.
  std::vector<Case> examples = {};
  /// Draws one of `random_cases` cases, a number that the runner's effort multiplies.
  std::function<Case(RandomStream&)> draw = {};
  std::size_t random_cases = 40;
  /// If set, the sharpest case of each conclusion is pushed toward equality for `search_steps` steps, times the effort.
  Nudge nudge = {};
  std::size_t search_steps = 60;
  Precisions precisions = {};

  std::function<std::vector<Figure>()> figures = {};

  [[nodiscard]] Verdict expected() const { return erratum ? Verdict::refuted : Verdict::proved; }
};

}  // namespace squasher
