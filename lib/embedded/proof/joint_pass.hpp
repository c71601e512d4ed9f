#pragma once

// The forward half of the error bound: the model and the program, run side by side over one box of inputs.

#include <optional>
#include <vector>

#include "embedded/proof/affine_forms.hpp"
#include "embedded/proof/deviation.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::embedded {

/// What both halves work from, and where they spend symbols.
struct ErrorProblem {
  ErrorProblem(const Target& model, const Program& integers);

  const Target& target;
  const Program& program;
  Deviation deviation;
  /// By affine node: how many radii of its operand become symbols on the way up, and whether its own do on the way
  /// down.
  std::vector<std::size_t> named_going_up;
  std::vector<bool> names_going_down;
  /// Whether slopes and sensitivities are affine forms too.
  bool keeps_slope_forms = false;
};

/// What a node does to the error, per unit.
struct LocalErrors {
  /// What it adds: in all, and beyond the prediction.
  std::vector<Ball> whole;
  std::vector<Ball> unpredicted;
  /// What it adds between two runs of the model, at an input and at its rounding. It may be empty for none.
  std::vector<Ball> by_rounding;
  /// Of an activation: every difference quotient, and the same in the inputs' symbols.
  std::vector<Bounds> slopes;
  std::optional<AffineForms> slope_forms;
};

class JointPass {
 public:
  struct Value {
    /// Each of these two holds the values of both runs, and each is the tighter at times.
    AffineForms forms;
    std::vector<Ball> intervals;
    AffineForms prediction;
    /// Two per unit, by intervals: the program less the model, and what rounding the inputs does to the model.
    std::vector<Ball> errors;
  };
  using Step = ForwardStep<Value>;

  explicit JointPass(const ErrorProblem& problem) : locals(problem.program.nodes.size()), problem_(problem) {}

  [[nodiscard]] Value start(const Box& part) const;
  Value push(const Affine& affine, const Step& step);
  Value push(const Activate& activate, const Step& step);
  Value push(const Rearrangement& rearrangement, const Step& step) const;
  Value push(const Product& product, const Step& step);
  Value push(const Maximum& maximum, const Step& step);
  static Value push(const Sum& sum, const Step& step);

  /// The first symbols, which belong to the inputs. They are the only ones that the two runs share.
  [[nodiscard]] std::size_t shared_symbols() const { return shared_symbols_; }

  /// By node.
  std::vector<LocalErrors> locals;
  /// In multiply-adds.
  double work = 0;

 private:
  Value start_afresh(NodeId id, std::vector<Ball> intervals, std::vector<Ball> errors);

  const ErrorProblem& problem_;
  std::size_t symbols_ = 0;
  std::size_t shared_symbols_ = 0;
  /// Of the affine node that was pushed last.
  std::vector<Bounds> arguments_;
};

/// A product by its ends, as the ball product of two wide factors is up to half as wide again.
[[nodiscard]] inline Ball times_slopes(const Ball& factor, Bounds slopes) {
  if (slopes == Bounds::point(1)) return factor;
  if (slopes == Bounds::point(0)) return {};
  return ball_of(bounds_of(factor) * slopes);
}

/// The work of one column. A wide layer fills the vectors, and so does twice the multiply-adds in the same time.
[[nodiscard]] inline double multiply_adds(const Affine& affine) {
  const double count = static_cast<double>(affine.weight_count()) * static_cast<double>(affine.windows.outputs());
  return affine.neurons >= 32 && affine.terms() >= 32 ? count / 2 : count;
}

}  // namespace squasher::embedded
