#pragma once

#include "regions/splitting/probe.hpp"

namespace squasher::regions {

/// For a graph of any size, with any nodes.
class GraphProbe final : public Probe {
 public:
  GraphProbe(RelaxedGraph& relaxed, std::span<const Row> rows);

  [[nodiscard]] std::span<const std::uint32_t> inputs() const override { return inputs_; }
  [[nodiscard]] double ceiling(std::uint32_t row) const override;
  [[nodiscard]] LinearBounds bound_each(const RowList& rows) override;
  [[nodiscard]] LinearBounds bound_sum(const RowList& rows, std::span<const double> weights) override;
  void steer(std::span<const double> point, double step, const RowList& rows, std::span<double> values) override;
  bool blame(const LinearBounds& bound, std::span<double> shares) const override;
  void undo_steering() override { relaxed_.undo_steering(); }
  [[nodiscard]] double approximate(std::span<const double> point, const RowList& rows) override;

 private:
  /// Row k, times weights[k], goes into column k, or into the only one.
  [[nodiscard]] LinearBounds bound(const RowList& rows, std::span<const double> weights, std::size_t columns);

  RelaxedGraph& relaxed_;
  const RoundedGraph& rounded_ = relaxed_.rounded();
  std::span<const Row> rows_;
  std::vector<std::uint32_t> inputs_;
  RelaxedGraph::Multipliers multipliers_;
};

}  // namespace squasher::regions
