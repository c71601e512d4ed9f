#pragma once

#include <vector>

#include "embedded/proof/halving.hpp"
#include "regions/rounded_graph.hpp"
#include "squasher/embedded/quantize.hpp"

namespace squasher::embedded {

using regions::NodeBounds;

/// Values up to 2^this, about 10^240, can be quantised, and no unit is below its reciprocal.
inline constexpr int max_exponent = 800;

/// The real network that an integer program is to imitate, once the inputs have their formats.
class Target {
 public:
  /// The graph is `layered`, and must outlive this. Throws UnsoundProgram unless the formats cover the box.
  Target(const Graph& layers, const std::vector<PortFormat>& ports, const InputBox& box,
         const QuantizeOptions& options);

  const Graph& graph;
  std::vector<Ball> weights;
  regions::RoundedGraph rounded;
  /// The range of the integer inputs.
  Box grid;
  /// Per input, how far a real one in the box is from what its integer stands for.
  std::vector<double> rounding;
  /// Per node and unit, an enclosure of its value at every input that is this near to the grid.
  NodeBounds values;

  /// All real inputs that round into a part of the grid.
  [[nodiscard]] Box reals(const Box& part) const;
  /// Roughly what an integer of this input stands for.
  [[nodiscard]] double approx_input(std::size_t j, double integer) const {
    return offsets_[j].approx_middle() + units_[j].approx_middle() * integer;
  }
  /// The multiply-adds of one evaluation.
  [[nodiscard]] double work() const { return rounded.work.back(); }

 private:
  Box offsets_;
  Box units_;
};

/// A number between two doubles.
[[nodiscard]] inline Bounds enclosure_of(const Rational& x) { return regions::bounds_of(Interval(x, Bits{53})); }

/// The integers to which the reals of a range can round. A tie may be rounded either way.
[[nodiscard]] std::pair<Integer, Integer> rounded_ends(const Range& range, const Meaning& meaning);

}  // namespace squasher::embedded
