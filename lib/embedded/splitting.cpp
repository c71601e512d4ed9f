#include "embedded/splitting.hpp"

#include <array>
#include <chrono>
#include <queue>
#include <utility>

#include "scalars/float_environment.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::embedded {
namespace {

constexpr double max_bytes = 1 << 30;
constexpr double least_work_for_threads = 1e5;
constexpr std::size_t first_checkpoint = 64;

struct Leaf {
  Box box;
  std::vector<double> bounds;
  /// Empty if no side can be halved.
  std::optional<std::size_t> cut;

  [[nodiscard]] bool is_gone() const { return box.empty(); }
};

struct Goal {
  /// Bound and leaf. Leaves that are gone are dropped when they come to the top.
  std::priority_queue<std::pair<double, std::size_t>> worst;
  Progress progress;
  /// The bound at the last two checkpoints, each at twice the boxes of the one before.
  std::array<double, 2> checkpoints = {infinity, infinity};
};

std::optional<std::size_t> best_cut(const Box& box, const std::vector<double>& merits) {
  std::optional<std::size_t> cut;
  for (std::size_t j = 0; j < box.size(); ++j) {
    const double middle = box[j].approx_middle();
    if (box[j].lower < middle && middle < box[j].upper && (!cut || merits[j] > merits[*cut])) cut = j;
  }
  return cut;
}

/// The leaves that are not gone always cover a point at which each goal is greatest.
class Splitter {
 public:
  Splitter(Box box, const SplittingJob& job) : job_(job), bytes_per_box_(sizeof(Bounds) * box.size() + 128) {
    leaves_.push_back({std::move(box), {}, {}});
    assess_from(0);
    bytes_per_box_ += 24 * goals_.size();
  }

  SplittingResult run() {
    const auto start = std::chrono::steady_clock::now();
    while (static_cast<double>(leaves_.size() * bytes_per_box_) < max_bytes) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      if (job_.seconds ? elapsed.count() >= *job_.seconds : work_ + 2 * job_.work_per_box > job_.work) break;
      const std::size_t first_child = leaves_.size();
      split_round();
      if (leaves_.size() == first_child) break;
      assess_from(first_child);
    }
    SplittingResult result{{}, std::move(point_), work_};
    for (const Goal& goal : goals_) result.bounds.push_back(goal.progress.bound);
    return result;
  }

 private:
  void drop_gone(Goal& goal) const {
    while (!goal.worst.empty() && leaves_[goal.worst.top().second].is_gone()) goal.worst.pop();
  }

  /// The goals take turns to have their worst leaf halved.
  void split_round() {
    const std::size_t most = leaves_.size() + 2 * std::clamp<std::size_t>(leaves_.size() / 32, 1, 128);
    for (std::size_t idle = 0; idle < goals_.size() && leaves_.size() < most; turn_ = (turn_ + 1) % goals_.size()) {
      idle = split_worst(turn_) ? 0 : idle + 1;
    }
  }

  bool split_worst(std::size_t index) {
    Goal& goal = goals_[index];
    drop_gone(goal);
    if (goal.worst.empty()) return false;
    Progress progress = goal.progress;
    progress.bound = goal.worst.top().first;
    progress.spent = work_ / job_.work;
    Leaf& worst = leaves_[goal.worst.top().second];
    if (!worst.cut || progress.bound <= progress.reached || job_.is_settled(index, progress)) return false;

    Leaf left = std::exchange(worst, {});
    Leaf right = left;
    left.box[*left.cut].upper = right.box[*left.cut].lower = left.box[*left.cut].approx_middle();
    leaves_.push_back(std::move(left));
    leaves_.push_back(std::move(right));
    return true;
  }

  void assess_from(std::size_t first) {
    std::vector<Assessment> assessments(leaves_.size() - first);
    const bool small = static_cast<double>(assessments.size()) * job_.work_per_box < least_work_for_threads;
    parallel_for(assessments.size(), small ? 1 : job_.threads, [&](std::size_t task, unsigned /*worker*/) {
      const StandardFloatEnvironment environment;
      assessments[task] = job_.assess(leaves_[first + task].box, first + task);
    });
    for (std::size_t task = 0; task < assessments.size(); ++task) record(first + task, assessments[task]);

    const bool at_checkpoint = leaves_.size() >= next_checkpoint_;
    if (at_checkpoint) next_checkpoint_ *= 2;
    for (Goal& goal : goals_) {
      drop_gone(goal);
      goal.progress.bound = goal.worst.top().first;
      if (!at_checkpoint) continue;
      goal.progress.earlier_bound = goal.checkpoints[0];
      goal.checkpoints = {goal.checkpoints[1], goal.progress.bound};
    }
  }

  void record(std::size_t index, Assessment& assessment) {
    Leaf& leaf = leaves_[index];
    work_ += assessment.passes * job_.work_per_box;
    goals_.resize(assessment.bounds.size());
    // A half keeps its parent's bound where that is better, or where its own is NaN.
    leaf.bounds.resize(goals_.size(), infinity);
    leaf.cut = best_cut(leaf.box, assessment.merits);
    for (std::size_t g = 0; g < goals_.size(); ++g) {
      if (assessment.bounds[g] < leaf.bounds[g]) leaf.bounds[g] = assessment.bounds[g];
      goals_[g].worst.emplace(leaf.bounds[g], index);
      if (assessment.reached.empty() || !(assessment.reached[g] > goals_[g].progress.reached)) continue;
      goals_[g].progress.reached = assessment.reached[g];
      if (g == 0) point_ = std::move(assessment.point);
    }
  }

  const SplittingJob& job_;
  std::size_t bytes_per_box_;
  std::vector<Leaf> leaves_;
  std::vector<Goal> goals_;
  std::vector<double> point_;
  double work_ = 0;
  std::size_t turn_ = 0;
  std::size_t next_checkpoint_ = first_checkpoint;
};

}  // namespace

SplittingResult split_and_bound(Box box, const SplittingJob& job) { return Splitter(std::move(box), job).run(); }

}  // namespace squasher::embedded
