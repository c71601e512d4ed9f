#pragma once

// Branch and bound, for every search over a box: ranges, error bounds, properties and formulas.
//
// A search has one or more goals, each a quantity to bound from above. It keeps pieces that together cover all that
// is still open, and the goals take turns to have their worst piece examined. To decide a statement, use one goal and
// return no pieces for a part where it holds; `bounds` then only sets the order, which among equals is breadth first.
//
// Pieces are taken in rounds whose sizes depend only on what went before, and their outcomes are merged in order. So
// the course of a search depends neither on the threads nor on the budget, which only says where it stops.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "scalars/float_environment.hpp"
#include "search/budget.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher {

template <std::movable Part>
struct Piece {
  /// A sub-box, with whatever it keeps of its parent's work.
  Part part;
  /// Upper bounds over the part, for the goals from `first_goal` on. A piece says nothing of the other goals. Where
  /// its parent's bound is lower, or its own is NaN, it gets its parent's.
  std::vector<double> bounds = {std::numeric_limits<double>::infinity()};
  std::size_t first_goal = 0;
  /// What the part holds on the heap.
  std::size_t bytes = 0;
  /// It cannot be split: its bounds stand, and it is not examined.
  bool is_final = false;
};

template <std::movable Part, std::movable Finding = std::monostate>
struct Outcome {
  /// They cover all of the examined part that still matters: usually its two halves, or none.
  std::vector<Piece<Part>> pieces = {};
  double work = 1;
  /// Such as a counterexample or a greater value.
  std::optional<Finding> finding = {};
};

/// Which examination this is.
struct Turn {
  /// Counts from 0, in the same way in every run.
  std::size_t serial = 0;
  /// For scratch space: below thread_count(threads), and different for calls that run at the same time.
  unsigned worker = 0;
  /// The goal for whose sake the piece was taken.
  std::size_t goal = 0;
};

template <std::movable Part, std::movable Finding = std::monostate>
struct SearchRules {
  /// Runs on any thread, in the standard floating-point environment. It may read what `record` writes.
  std::function<Outcome<Part, Finding>(Piece<Part>&, Turn)> examine;
  /// Runs between examinations, in their order. False ends the search.
  std::function<bool(Finding&)> record = [](Finding&) { return true; };
  /// Whether a piece with this bound needs no more work for the goal.
  std::function<bool(std::size_t goal, double bound)> is_settled = [](std::size_t, double) { return false; };
  /// One line for the watch.
  std::function<std::string()> status = {};
};

struct SearchLimits {
  unsigned threads = 0;
  /// Once the pieces take this much the search goes depth first, which adds only a few of them per level.
  std::size_t bytes = std::size_t{1} << 29;
  /// Threads are used for rounds with at least this much work.
  double work_for_threads = 1e5;
  /// Raise it if every piece must be examined anyway: long rounds keep the threads busier.
  std::size_t least_round = 2;
};

enum class SearchEnd {
  /// Every piece that is left is settled or final.
  settled,
  ended_by_finding,
  out_of_budget,
};

template <std::movable Part, std::movable Finding = std::monostate>
class BranchAndBound {
 public:
  using Rules = SearchRules<Part, Finding>;
  static constexpr double nothing_left = -std::numeric_limits<double>::infinity();

  explicit BranchAndBound(std::size_t goals = 1, SearchLimits limits = {}) : limits_(limits), goals_(goals) {}

  void add(Piece<Part> piece) {
    if (piece.is_final) return retire(piece);
    bytes_ += bytes_of(piece);
    if (bytes_ > limits_.bytes) return dive_.push_back(std::move(piece));
    if (free_slots_.empty()) {
      free_slots_.push_back(slots_.size());
      slots_.emplace_back();
    }
    const std::size_t slot = free_slots_.back();
    free_slots_.pop_back();
    ++added_;
    for (std::size_t k = 0; k < piece.bounds.size(); ++k) {
      goals_[piece.first_goal + k].worst.push({piece.bounds[k], added_, slot});
    }
    slots_[slot] = {std::move(piece), added_};
  }

  /// A later call goes on where this one ends, perhaps with other rules.
  SearchEnd run(const Rules& rules, Budget& budget) {
    for (;;) {
      if (budget.is_over()) return SearchEnd::out_of_budget;
      std::vector<Task> round = take_round(rules);
      if (round.empty()) return SearchEnd::settled;
      if (!examine_round(round, rules, budget)) return SearchEnd::ended_by_finding;
      budget.report(rules.status);
    }
  }

  /// The greatest bound of any piece, open or final; `nothing_left` if there is none.
  [[nodiscard]] double bound(std::size_t goal = 0) {
    const Entry* top = worst_of(goals_[goal]);
    double bound = std::max(goals_[goal].retired, top != nullptr ? top->bound : nothing_left);
    for (const Piece<Part>& piece : dive_) bound = std::max(bound, bound_for(piece, goal).value_or(nothing_left));
    return bound;
  }

  /// Whether no piece is left, not even a final one. For a statement, that is its proof.
  [[nodiscard]] bool is_empty() const { return bytes_ == 0 && !has_retired_; }
  [[nodiscard]] std::size_t examined() const { return examined_; }

  template <std::invocable<const Piece<Part>&> Visit>
  void for_each_open(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.piece) visit(*slot.piece);
    }
    for (const Piece<Part>& piece : dive_) visit(piece);
  }

 private:
  struct Slot {
    std::optional<Piece<Part>> piece;
    std::size_t number = 0;
  };
  /// Stale once its slot holds another number.
  struct Entry {
    double bound;
    std::size_t number;
    std::size_t slot;
    bool operator<(const Entry& other) const {
      return bound != other.bound ? bound < other.bound : number > other.number;
    }
  };
  struct Task {
    Piece<Part> piece;
    std::size_t goal;
  };
  struct Goal {
    std::priority_queue<Entry> worst;
    double retired = nothing_left;
  };

  static std::size_t bytes_of(const Piece<Part>& piece) {
    return sizeof(Slot) + piece.bytes + piece.bounds.size() * (sizeof(double) + 2 * sizeof(Entry));
  }

  static std::optional<double> bound_for(const Piece<Part>& piece, std::size_t goal) {
    if (goal < piece.first_goal || goal - piece.first_goal >= piece.bounds.size()) return {};
    return piece.bounds[goal - piece.first_goal];
  }

  void retire(const Piece<Part>& piece) {
    has_retired_ = true;
    for (std::size_t k = 0; k < piece.bounds.size(); ++k) {
      double& retired = goals_[piece.first_goal + k].retired;
      retired = std::max(retired, piece.bounds[k]);
    }
  }

  const Entry* worst_of(Goal& goal) {
    while (!goal.worst.empty() && slots_[goal.worst.top().slot].number != goal.worst.top().number) goal.worst.pop();
    return goal.worst.empty() ? nullptr : &goal.worst.top();
  }

  std::optional<Task> take_deepest(const Rules& rules) {
    while (!dive_.empty()) {
      Piece<Part> piece = std::move(dive_.back());
      dive_.pop_back();
      bytes_ -= bytes_of(piece);
      const std::size_t first = piece.first_goal;
      for (std::size_t k = 0; k < piece.bounds.size(); ++k) {
        if (!rules.is_settled(first + k, piece.bounds[k])) return Task{std::move(piece), first + k};
      }
      retire(piece);
    }
    return {};
  }

  std::optional<Task> take_worst(const Rules& rules) {
    for (std::size_t tried = 0; tried < goals_.size(); ++tried) {
      const std::size_t goal = std::exchange(turn_, (turn_ + 1) % goals_.size());
      const Entry* top = worst_of(goals_[goal]);
      if (top == nullptr || rules.is_settled(goal, top->bound)) continue;
      free_slots_.push_back(top->slot);
      Slot slot = std::exchange(slots_[top->slot], {});
      bytes_ -= bytes_of(*slot.piece);
      return Task{std::move(*slot.piece), goal};
    }
    return {};
  }

  /// Rounds grow with the search, so that few pieces are taken before their time and a budget is hardly overrun.
  std::vector<Task> take_round(const Rules& rules) {
    const std::size_t most = std::max(limits_.least_round, 2 * std::min<std::size_t>(examined_ / 32, 128));
    std::vector<Task> round;
    for (std::size_t bytes = 0; round.size() < most && (round.size() < 2 || bytes < limits_.bytes / 16);) {
      std::optional<Task> task = take_deepest(rules);
      if (!task) task = take_worst(rules);
      if (!task) break;
      bytes += bytes_of(task->piece);
      round.push_back(std::move(*task));
    }
    return round;
  }

  bool examine_round(std::vector<Task>& round, const Rules& rules, Budget& budget) {
    std::vector<std::optional<Outcome<Part, Finding>>> outcomes(round.size());
    const auto count = static_cast<double>(round.size());
    const unsigned threads = count * work_per_piece_ < limits_.work_for_threads ? 1 : limits_.threads;
    parallel_for(round.size(), threads, [&](std::size_t task, unsigned worker) {
      if (budget.is_cut_short()) return;
      const StandardFloatEnvironment environment;
      // The part is freed here, in parallel; the bounds stay for its pieces.
      Piece<Part>& kept = round[task].piece;
      Piece<Part> piece{std::move(kept.part), kept.bounds, kept.first_goal, kept.bytes};
      outcomes[task] = rules.examine(piece, {examined_ + task, worker, round[task].goal});
    });

    bool goes_on = true;
    const double spent_before = budget.work_spent();
    for (std::size_t task = 0; task < round.size(); ++task) {
      if (!outcomes[task]) {
        add(std::move(round[task].piece));
        continue;
      }
      ++examined_;
      budget.spend(outcomes[task]->work);
      if (goes_on && outcomes[task]->finding) goes_on = rules.record(*outcomes[task]->finding);
      for (Piece<Part>& piece : outcomes[task]->pieces) {
        for (std::size_t k = 0; k < piece.bounds.size(); ++k) {
          const double parents = bound_for(round[task].piece, piece.first_goal + k).value_or(-nothing_left);
          if (!(piece.bounds[k] < parents)) piece.bounds[k] = parents;
        }
        add(std::move(piece));
      }
    }
    work_per_piece_ = (budget.work_spent() - spent_before) / count;
    return goes_on;
  }

  SearchLimits limits_;
  std::vector<Goal> goals_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> free_slots_;
  /// The pieces that came when memory was full. They go first, the newest first.
  std::vector<Piece<Part>> dive_;
  std::size_t bytes_ = 0;
  std::size_t added_ = 0;
  std::size_t examined_ = 0;
  std::size_t turn_ = 0;
  double work_per_piece_ = 0;
  bool has_retired_ = false;
};

}  // namespace squasher
