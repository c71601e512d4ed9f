#include "embedded/proof/halving.hpp"

#include "search/branch_and_bound.hpp"

namespace squasher::embedded {
namespace {

constexpr std::size_t first_checkpoint = 32;

struct Part {
  Box box;
  std::size_t cut = 0;
};

Piece<Part> piece_of(Box box, Assessment& assessment) {
  std::optional<std::size_t> cut;
  for (std::size_t j = 0; j < box.size(); ++j) {
    const double middle = box[j].approx_middle();
    const bool is_better = !cut || assessment.merits[j] > assessment.merits[*cut];
    if (box[j].lower < middle && middle < box[j].upper && is_better) cut = j;
  }
  const std::size_t bytes = box.size() * sizeof(Bounds);
  return {{std::move(box), cut.value_or(0)}, std::move(assessment.bounds), 0, bytes, !cut};
}

}  // namespace

std::vector<double> halve_and_bound(const Box& box, const HalvingJob& job) {
  using Reached = std::vector<std::vector<double>>;
  Assessment whole = job.assess(box, 0);
  // A round halves up to two boxes.
  if (5 * whole.work > job.work) return whole.bounds;
  Budget budget(job.work - 2 * whole.work, {}, job.watch);
  budget.spend(whole.work);

  std::vector<Progress> goals(whole.bounds.size());
  // The bounds at the last two checkpoints, each at twice the boxes of the one before.
  std::vector<double> last_bounds(goals.size(), infinity);
  std::vector<double> bounds_before = last_bounds;
  BranchAndBound<Part, Reached> search(goals.size(), {.threads = job.threads});
  std::size_t checkpoint = first_checkpoint;
  const SearchRules<Part, Reached> rules{
      .examine =
          [&](Piece<Part>& piece, Turn turn) {
            Outcome<Part, Reached> outcome{.work = 0, .finding = Reached()};
            for (std::size_t half = 0; half < 2; ++half) {
              Box part = piece.part.box;
              Bounds& side = part[piece.part.cut];
              (half == 0 ? side.upper : side.lower) = side.approx_middle();
              Assessment assessment = job.assess(part, 1 + 2 * turn.serial + half);
              outcome.work += assessment.work;
              outcome.finding->push_back(std::move(assessment.reached));
              outcome.pieces.push_back(piece_of(std::move(part), assessment));
            }
            return outcome;
          },
      .record =
          [&](Reached& finding) {
            for (const std::vector<double>& reached : finding) {
              for (std::size_t g = 0; g < reached.size(); ++g)
                goals[g].reached = std::max(goals[g].reached, reached[g]);
            }
            return true;
          },
      .is_settled =
          [&](std::size_t goal, double bound) {
            const Progress progress{bound, goals[goal].reached, goals[goal].earlier_bound, budget.share_spent()};
            return search.examined() >= checkpoint || bound <= progress.reached || job.is_settled(goal, progress);
          },
      .status = [&] { return std::string(job.status); }};

  Reached first = {std::move(whole.reached)};
  rules.record(first);
  search.add(piece_of(box, whole));
  for (; search.run(rules, budget) == SearchEnd::settled && search.examined() >= checkpoint; checkpoint *= 2) {
    for (std::size_t g = 0; g < goals.size(); ++g) {
      goals[g].earlier_bound = std::exchange(bounds_before[g], std::exchange(last_bounds[g], search.bound(g)));
    }
  }
  for (std::size_t g = 0; g < goals.size(); ++g) last_bounds[g] = search.bound(g);
  return last_bounds;
}

}  // namespace squasher::embedded
