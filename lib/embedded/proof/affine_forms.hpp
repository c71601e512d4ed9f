#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "regions/bounds.hpp"
#include "scalars/ball/bare_ball.hpp"
#include "squasher/networks/linear_maps.hpp"

namespace squasher::embedded {

using regions::ball_of, regions::Bounds, regions::bounds_of;

/// The same radius around 0.
[[nodiscard]] inline Ball spread_of(const Ball& a) { return a.is_finite() ? Ball(0, a.radius()) : a; }
[[nodiscard]] inline Ball middle_of(const Ball& a) { return Ball(a.is_finite() ? a.midpoint() : 0.0); }
[[nodiscard]] inline Ball up_to(double size) { return size < regions::infinity ? Ball(0, size) : Ball::whole_line(); }

/// totals[k] += sum over i of terms[i * step] * coefficients[i * totals.size() + k].
void add_weighted(std::vector<Ball>& totals, const std::vector<Ball>& coefficients, const Ball* terms,
                  std::size_t step = 1);

/// `apply` and `apply_transposed`. A dense node with a narrow block has its vectors run along the units instead.
[[nodiscard]] std::vector<Ball> pushed(const Affine& affine, const Ball* weights, const std::vector<Ball>& column);
[[nodiscard]] std::vector<Ball> pulled(const Affine& affine, const Ball* weights, const std::vector<Ball>& above);

/// Per unit of the node. `weights` are those of the whole graph.
[[nodiscard]] std::vector<Ball> biases_of(const Affine& affine, const Ball* weights);

/// Affine forms, centre + sum of coefficient * symbol, in shared symbols that range over [-1, 1]. A centre's radius is
/// what its form shares with no other. There is one form per unit of a node, or the same number for each.
class AffineForms {
 public:
  AffineForms() = default;
  /// All zero, with room for `symbols` symbols.
  explicit AffineForms(std::size_t forms, std::size_t symbols = 0)
      : columns_(1 + symbols), entries_(forms * columns_) {}
  /// With no symbols.
  explicit AffineForms(std::vector<Ball> centres) : entries_(std::move(centres)) {}

  [[nodiscard]] std::size_t size() const { return entries_.size() / columns_; }
  [[nodiscard]] std::size_t symbols() const { return columns_ - 1; }
  [[nodiscard]] Ball& centre(std::size_t form) { return entries_[form * columns_]; }
  [[nodiscard]] std::vector<Ball> ranges() const { return sums(Ball(1.0), 0); }

  /// With `count` symbols: more get the coefficient 0, and those that are cut off go into the radii.
  [[nodiscard]] AffineForms resized(std::size_t count) const;
  void add(const AffineForms& other);
  void scale(std::size_t form, double factor);
  /// Each form times its unit's in `factors`, whose symbols are the first of ours.
  [[nodiscard]] AffineForms times(const AffineForms& factors) const;

  /// A radius that becomes a symbol, so that it can cancel in later layers.
  struct Named {
    std::size_t unit;
    Ball radius;
  };
  /// Takes the `count` largest radii out of the forms.
  [[nodiscard]] std::vector<Named> take_largest_radii(std::size_t count);

  /// weights * forms. The `named` radii, which need a node without windows, become symbols after ours.
  [[nodiscard]] AffineForms mapped(const Affine& affine, const Ball* weights, Bias bias,
                                   std::span<const Named> named = {}) const;
  [[nodiscard]] static AffineForms rearranged(const Rearrangement& rearrangement,
                                              std::span<const AffineForms* const> operands);

  [[nodiscard]] AffineForms pulled_back(const Affine& affine, const Ball* weights) const;
  [[nodiscard]] AffineForms pulled_back(const Rearrangement& rearrangement, std::size_t operand,
                                        std::size_t units) const;
  /// For a node without windows, with a new symbol after ours for each unit's radius. The forms of one unit share it,
  /// which is sound because no operation here combines different forms of a unit.
  [[nodiscard]] AffineForms pulled_back_naming_radii(const Affine& affine, const Ball* weights) const;

 private:
  [[nodiscard]] AffineForms with_entries(std::vector<Ball> entries) const;
  /// Per form, centre * `centre_factor` plus the range of its symbols from `first_symbol` on.
  [[nodiscard]] std::vector<Ball> sums(const Ball& centre_factor, std::size_t first_symbol) const;

  std::size_t columns_ = 1;
  std::vector<Ball> entries_;
};

}  // namespace squasher::embedded
