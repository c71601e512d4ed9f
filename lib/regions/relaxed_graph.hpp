#pragma once

// A graph over a box. Every unit gets bounds, and linear bounds in its operands; substituting those back, node by
// node, bounds any linear function of a node by one of the inputs. proofs/rounding/linear_bounds.md has the proof.

#include <cstdint>
#include <span>
#include <vector>

#include "regions/rounded_graph.hpp"
#include "search/budget.hpp"

namespace squasher::regions {

/// Intervals bound every unit. This says which units also get linear bounds, which cost a backward sweep each.
struct Tightening {
  /// Bounds that hold on a box around this one.
  const NodeBounds* known = nullptr;
  /// Units are taken in the graph's order, from `first_unit` until this many multiply-adds are spent.
  double work = infinity;
  std::size_t first_unit = 0;
  /// Also the outputs, and units on which their activation is linear. No other bound depends much on those.
  bool every_unit = false;
  unsigned threads = 1;
  /// Tightening ends early if this is cut short.
  const Budget* budget = nullptr;
};

/// Each column is a function constant + coefficients . x of the inputs x, in exact arithmetic.
struct LinearBounds {
  /// A block, by input.
  std::vector<double> coefficients;
  std::vector<double> constants;

  /// An upper bound, over the box, of what a column bounds. The constants have room for the rounding of this sum.
  [[nodiscard]] double maximum(std::size_t column, std::span<const Bounds> box) const {
    double sum = constants[column];
    for (std::size_t j = 0; j < box.size(); ++j) {
      const double coefficient = coefficients[j * constants.size() + column];
      sum += coefficient * (coefficient > 0 ? box[j].upper : box[j].lower);
    }
    return std::isfinite(sum) ? sum : infinity;
  }
};

class RelaxedGraph {
 public:
  RelaxedGraph(const RoundedGraph& rounded, Box box, const Tightening& tightening = {});

  [[nodiscard]] const RoundedGraph& rounded() const { return rounded_; }
  [[nodiscard]] const NodeBounds& bounds() const& { return bounds_; }
  [[nodiscard]] NodeBounds bounds() && { return std::move(bounds_); }
  /// The `first_unit` with which to go on, if the work did not suffice.
  [[nodiscard]] std::optional<std::size_t> untightened() const { return untightened_; }
  /// In multiply-adds.
  [[nodiscard]] double work() const { return work_; }

  /// Per unit of a node that is not linear, its coefficient in a bound.
  using Multipliers = std::vector<std::vector<double>>;
  /// Upper bounds of seed . (units of `node`), for each column of the block `seed`.
  [[nodiscard]] LinearBounds substitute(NodeId node, std::vector<double> seed, Multipliers* kept = nullptr) const;

  /// Runs `point` through the lines that a bound with these multipliers used, and returns the outputs. On the way it
  /// turns each line by `step`, from 0 to 1, toward the best one for that point.
  std::vector<double> steer(const Multipliers& multipliers, std::vector<double> point, double step);
  void undo_steering();

  /// A unit lies between its lines. For an activation z is its argument, and for a maximum the unit `source` of its
  /// operand. A product a b lies in lower.slope * a + upper.slope * b + [lower.offset, upper.offset]. A linear node
  /// has only offsets, around its rounded weights times its operands. All offsets are widened for rounding.
  struct Lines {
    Line lower;
    Line upper;
    std::uint32_t source = 0;
  };
  [[nodiscard]] std::span<const Lines> lines(NodeId node) const { return lines_[node]; }
  /// Of an activation, without room for rounding.
  [[nodiscard]] std::span<const Relaxation> relaxations(NodeId node) const { return relaxations_[node]; }

 private:
  struct Enclosing;
  struct Substituting;
  struct Steering;

  [[nodiscard]] Line padded(Line line, double size, double sign) const;

  const RoundedGraph& rounded_;
  NodeBounds bounds_;
  std::vector<std::vector<Lines>> lines_;
  std::vector<std::vector<Relaxation>> relaxations_;
  /// The first node with values so large that underflow could matter.
  NodeId first_too_large_;
  std::optional<std::size_t> untightened_;
  double work_ = 0;
};

}  // namespace squasher::regions
