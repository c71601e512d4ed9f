#pragma once

#include "regions/splitting/kernels.hpp"
#include "regions/splitting/probe.hpp"

namespace squasher::regions {

/// One serves many boxes in turn, and keeps its memory.
class ShrunkProbe final : public Probe {
 public:
  /// Bounds every neuron on `box`, which has all the graph's inputs and lies within the box of `region`.
  void load(const ShrunkRegion& region, const Box& box);
  /// What is left of the network on that box. Call it last.
  [[nodiscard]] ShrunkRegion shrunk(const RowList& wanted);

  [[nodiscard]] std::span<const std::uint32_t> inputs() const override { return region_.network->inputs; }
  [[nodiscard]] double ceiling(std::uint32_t row) const override;
  [[nodiscard]] LinearBounds bound_each(const RowList& rows) override;
  [[nodiscard]] LinearBounds bound_sum(const RowList& rows, std::span<const double> weights) override;
  void steer(std::span<const double> point, double step, const RowList& rows, std::span<double> values) override;
  bool blame(const LinearBounds& bound, std::span<double> shares) const override;
  void undo_steering() override;
  [[nodiscard]] double approximate(std::span<const double> point, const RowList& rows) override;

 private:
  [[nodiscard]] const ShrunkNetwork& network() const { return *region_.network; }
  [[nodiscard]] Lanes lanes() { return {coefficients_.data(), constants_.data(), products_.data(), live_.data()}; }
  void set_line(const ShrunkNetwork::Layer& layer, std::size_t unit, bool is_upper, Line line);
  void clear_lanes();
  void add_row(std::size_t lane, std::uint32_t row, double weight);
  /// Leaves the rows' values in `sums_`.
  template <class Neuron>
  void run(std::span<const double> point, const Neuron& neuron);

  const Kernels* kernels_ = nullptr;
  ShrunkRegion region_;
  /// By unit.
  std::vector<Relaxation> relaxations_;
  std::vector<NeuronLines> lines_;
  /// The lower and the upper line in the argument, as steering leaves them.
  std::vector<std::array<Line, 2>> steered_;
  /// By unit and input: how much of the argument's width comes from that input.
  std::vector<float> influences_;
  std::vector<double> values_, sums_;
  std::vector<double> coefficients_, products_;
  std::array<double, Lanes::count> constants_{};
  std::vector<std::uint32_t> live_;
  double row_errors_ = 0;
  bool is_steered_ = false;
};

}  // namespace squasher::regions
