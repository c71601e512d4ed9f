#pragma once

#include <span>

#include "regions/relaxed_graph.hpp"
#include "regions/rows.hpp"

namespace squasher::regions {

/// Upper bounds on rows over one box, from a graph or from a shrunk network. Points and linear bounds have only the
/// sides of the box that `inputs` lists.
class Probe {
 public:
  Probe() = default;
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  virtual ~Probe() = default;

  [[nodiscard]] virtual std::span<const std::uint32_t> inputs() const = 0;

  /// By intervals alone.
  [[nodiscard]] virtual double ceiling(std::uint32_t row) const = 0;
  /// A column per row.
  [[nodiscard]] virtual LinearBounds bound_each(const RowList& rows) = 0;
  /// One column, for the sum of the rows times weights from 0 to 1. The next two calls refer to this bound.
  [[nodiscard]] virtual LinearBounds bound_sum(const RowList& rows, std::span<const double> weights) = 0;

  /// Runs a point through the lines that the bound used, to get `values` for the rows, and turns the lines by `step`
  /// toward the best ones for that point.
  virtual void steer(std::span<const double> point, double step, const RowList& rows, std::span<double> values) = 0;
  /// Shares the bound's slack among the inputs that cause it. False if all slack is from rounding.
  virtual bool blame(const LinearBounds& bound, std::span<double> shares) const = 0;
  virtual void undo_steering() = 0;

  /// The least of the rows at a point, in plain floating point.
  [[nodiscard]] virtual double approximate(std::span<const double> point, const RowList& rows) = 0;

  /// Multiply-adds so far.
  double work = 0;
};

}  // namespace squasher::regions
