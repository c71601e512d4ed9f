#pragma once

#include <memory>
#include <optional>

#include "regions/neurons/lagrangian.hpp"

namespace squasher::regions {

/// Where to split a neuron's range.
struct Cut {
  std::size_t unit = 0;
  double at = 0;
};

/// A way to find multipliers for one goal. A part goes on from a copy of its parent's.
class Steering {
 public:
  struct Result {
    /// Below 0, it proves that the part has no point where all the goal's rows are at least 0.
    double bound = infinity;
    /// Empty if no split will lower the bound.
    std::optional<Cut> cut = {};
    double work = 0;
  };

  Steering() = default;
  Steering& operator=(const Steering&) = delete;
  virtual ~Steering() = default;

  /// For the part in which `unit` has the range of `neuron`, which lies above the last cut or below it.
  [[nodiscard]] virtual std::unique_ptr<Steering> split(std::size_t unit, const Neuron& neuron,
                                                        bool is_above) const = 0;
  /// The sweep has one column. It is left with the inputs that look most like a counterexample.
  [[nodiscard]] virtual Result bound(Neurons neurons, Sweep& sweep, const Budget& budget) = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;

 protected:
  Steering(const Steering&) = default;
};

/// Gradient steps on the fans' positions, and on the pulls of split neurons. It suits any activation and size.
[[nodiscard]] std::unique_ptr<Steering> descent(const Lagrangian& lagrangian, const RowList& rows, Neurons neurons);

/// A dual simplex method, which finds the best multipliers. Null unless each neuron has one kink and is straight
/// otherwise, and the tableau is small enough.
[[nodiscard]] std::unique_ptr<Steering> simplex(const Lagrangian& lagrangian, const RowList& rows, Neurons neurons);

/// Narrows the ranges of all neurons, layer by layer, with gradient steps for each end. `neurons` is by unit.
void tighten(const Lagrangian& lagrangian, std::span<Neuron> neurons, unsigned threads, Budget& budget);

}  // namespace squasher::regions
