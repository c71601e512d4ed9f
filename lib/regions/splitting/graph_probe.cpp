#include "regions/splitting/graph_probe.hpp"

#include <numeric>

#include "squasher/evaluate/points.hpp"

namespace squasher::regions {
namespace {

/// A sweep with one column runs this many times slower per multiply-add than one with many.
constexpr double work_of_one_column = 8;

}  // namespace

GraphProbe::GraphProbe(RelaxedGraph& relaxed, std::span<const Row> rows)
    : relaxed_(relaxed), rows_(rows), inputs_(rounded_.graph.inputs()) {
  std::iota(inputs_.begin(), inputs_.end(), 0);
}

double GraphProbe::ceiling(std::uint32_t row) const {
  const auto exact = [](double weight) { return Bounds{below(weight), above(weight)}; };
  Bounds sum = exact(rows_[row].constant);
  for (const auto [unit, weight] : rows_[row].outputs) sum = sum + exact(weight) * relaxed_.bounds().back()[unit];
  for (const auto [unit, weight] : rows_[row].inputs) sum = sum + exact(weight) * relaxed_.bounds().front()[unit];
  return sum.upper;
}

LinearBounds GraphProbe::bound(const RowList& rows, std::span<const double> weights, std::size_t columns) {
  std::vector<double> seed(rounded_.graph.outputs() * columns);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    for (const auto [unit, weight] : rows_[rows[k]].outputs) seed[unit * columns + k % columns] += weights[k] * weight;
  }
  LinearBounds linear =
      relaxed_.substitute(rounded_.graph.output_node(), std::move(seed), columns == 1 ? &multipliers_ : nullptr);
  const Rounding rounding{2 * rounded_.rounding.relative + Rounding::of_sums(rows.size()).relative};
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows_[rows[k]];
    for (const auto [unit, weight] : row.inputs)
      linear.coefficients[unit * columns + k % columns] += weights[k] * weight;
    const double error = rounding.error(weights[k] * row.size(relaxed_.bounds().front(), relaxed_.bounds().back()));
    double& constant = linear.constants[k % columns];
    constant = above(constant + (weights[k] * row.constant + error));
  }
  // Adding to the coefficients rounds what the sweep had put there, too.
  for (std::size_t j = 0; j < linear.coefficients.size(); ++j) {
    const double size = std::abs(linear.coefficients[j]) * relaxed_.bounds().front()[j / columns].magnitude();
    linear.constants[j % columns] = above(linear.constants[j % columns] + rounding.relative * size);
  }
  work += (static_cast<double>(columns) + work_of_one_column) * rounded_.work.back();
  return linear;
}

LinearBounds GraphProbe::bound_each(const RowList& rows) {
  const std::size_t batch = std::clamp<std::size_t>((std::size_t{1} << 18) / rounded_.widest, 8, 128);
  LinearBounds all{std::vector<double>(inputs_.size() * rows.size()), {}};
  for (std::size_t first = 0; first < rows.size(); first += batch) {
    const std::size_t count = std::min(batch, rows.size() - first);
    const LinearBounds some =
        bound(RowList(&rows[first], &rows[first] + count), std::vector<double>(count, 1.0), count);
    all.constants.insert(all.constants.end(), some.constants.begin(), some.constants.end());
    for (std::size_t j = 0; j < inputs_.size(); ++j) {
      std::copy_n(&some.coefficients[j * count], count, &all.coefficients[j * rows.size() + first]);
    }
  }
  return all;
}

LinearBounds GraphProbe::bound_sum(const RowList& rows, std::span<const double> weights) {
  return bound(rows, weights, 1);
}

void GraphProbe::steer(std::span<const double> point, double step, const RowList& rows, std::span<double> values) {
  const std::vector<double> outputs = relaxed_.steer(multipliers_, {point.begin(), point.end()}, step);
  for (std::size_t k = 0; k < rows.size(); ++k) values[k] = rows_[rows[k]].approximate(point.data(), outputs.data());
  work += work_of_one_column * rounded_.work.back();
}

// An input that the bound does not lean on may still cause slack, so each gets a share of the mean coefficient.
bool GraphProbe::blame(const LinearBounds& bound, std::span<double> shares) const {
  double mean = 0;
  for (const double coefficient : bound.coefficients)
    mean += std::abs(coefficient) / static_cast<double>(shares.size());
  for (std::size_t j = 0; j < shares.size(); ++j) {
    const double weight = mean > 0 && mean < infinity ? std::abs(bound.coefficients[j]) / mean + 0.5 : 1;
    shares[j] = weight * relaxed_.bounds().front()[j].approx_width();
  }
  // The lines of a linear node differ only by the room for rounding.
  double slack = 0;
  double noise = 0;
  for (NodeId id = 1; id < multipliers_.size(); ++id) {
    const Node& node = rounded_.graph[id];
    const bool is_curved = rounded_.curves[id] || std::holds_alternative<Maximum>(node.operation);
    double& total = is_curved || std::holds_alternative<Product>(node.operation) ? slack : noise;
    for (std::size_t i = 0; i < multipliers_[id].size(); ++i) {
      const auto& [lower, upper, source] = relaxed_.lines(id)[i];
      const double z =
          is_curved ? relaxed_.bounds()[node.operands[0]][rounded_.curves[id] ? i : source].approx_middle() : 0;
      total += std::abs(multipliers_[id][i]) * ((upper.slope - lower.slope) * z + upper.offset - lower.offset);
    }
  }
  return !(slack <= 2 * noise) || noise == 0 || noise == infinity;
}

double GraphProbe::approximate(std::span<const double> point, const RowList& rows) {
  const std::vector<double> outputs = graph_outputs(rounded_.graph, rounded_.weights, {point.begin(), point.end()});
  double least = infinity;
  for (const std::uint32_t row : rows) least = std::min(rows_[row].approximate(point.data(), outputs.data()), least);
  work += work_of_one_column * rounded_.work.back();
  return least;
}

}  // namespace squasher::regions
