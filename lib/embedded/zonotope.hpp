#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "embedded/bounds.hpp"
#include "embedded/chain.hpp"
#include "embedded/relaxation.hpp"

namespace squasher::embedded {

/// One affine form per neuron, centre + sum of coefficient * symbol, in shared symbols that range over [-1, 1].
/// The centre's radius is what a form shares with no other.
class AffineForms {
 public:
  /// All zero, with room for `symbols` symbols.
  explicit AffineForms(std::size_t neurons, std::size_t symbols = 0)
      : columns_(1 + symbols), entries_(neurons * columns_) {}

  [[nodiscard]] std::size_t neurons() const { return entries_.size() / columns_; }
  [[nodiscard]] std::size_t symbols() const { return columns_ - 1; }
  [[nodiscard]] Ball& centre(std::size_t neuron) { return entries_[neuron * columns_]; }

  /// Turns the `count` largest radii into symbols, so that they can cancel in later layers. Only `mapped` may follow.
  void name_largest_radii(std::size_t count);

  /// bias + weights * forms.
  [[nodiscard]] AffineForms mapped(const ChainLayer<Ball>& layer) const;
  /// Adds weights * below, for forms whose symbols are the first of ours.
  void add_product(const ChainLayer<Ball>& layer, const AffineForms& below);
  void scale(std::size_t neuron, double factor);

  /// The transposed weights times these forms, of which there may be several per neuron.
  [[nodiscard]] AffineForms pulled_back(const ChainLayer<Ball>& layer) const;
  /// The same, with a new symbol for each neuron's radius. A neuron's several forms share it, so they must never meet.
  [[nodiscard]] AffineForms pulled_back_naming_radii(const ChainLayer<Ball>& layer) const;
  /// Each form times its neuron's in `factors`, whose symbols are the first of ours.
  [[nodiscard]] AffineForms times(const AffineForms& factors) const;
  /// With only the first `count` symbols; the others go into the radii.
  [[nodiscard]] AffineForms truncated(std::size_t count) const;

  [[nodiscard]] std::vector<Ball> ranges() const { return sums(Ball(1.0), 0); }

 private:
  /// A symbol that only one form has so far.
  struct NewSymbol {
    std::size_t neuron;
    Ball coefficient;
  };

  /// Per form, centre * `centre_factor` plus the range of its symbols from `first_symbol` on.
  [[nodiscard]] std::vector<Ball> sums(const Ball& centre_factor, std::size_t first_symbol) const;

  std::size_t columns_;
  std::vector<Ball> entries_;
  std::vector<NewSymbol> new_symbols_;
};

/// The values of one layer over a box: affine forms, and plain intervals, each of which is the tighter at times.
struct Zonotope {
  AffineForms forms;
  std::vector<Ball> intervals;

  [[nodiscard]] static Zonotope of_box(const Box& box);

  [[nodiscard]] Zonotope mapped(const ChainLayer<Ball>& layer) const {
    return {forms.mapped(layer), pre_activate(layer, intervals)};
  }
  [[nodiscard]] std::vector<Bounds> bounds() const;
  void add(std::size_t neuron, const Ball& term);
  /// Takes a neuron from its pre-activation to its value.
  void activate(std::size_t neuron, const Relaxation& relaxation);
};

/// How many radii to name among the values that `chain[layer]` reads.
[[nodiscard]] std::size_t symbols_to_name(const Chain<Ball>& chain, std::size_t layer);

/// The work of taking a zonotope through the chain, in multiply-adds.
[[nodiscard]] double zonotope_work(const Chain<Ball>& chain);

}  // namespace squasher::embedded
