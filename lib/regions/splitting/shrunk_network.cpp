#include "regions/splitting/shrunk_network.hpp"

#include "regions/splitting/kernels.hpp"
#include "squasher/networks/linear_maps.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::regions {
namespace {

using Layer = ShrunkNetwork::Layer;

/// A value lies within `radius` of slope * z + offset.
struct Strip {
  double slope;
  double offset;
  double radius;

  Strip(double tilt, Bounds offsets)
      : slope(tilt), offset(offsets.approx_middle()), radius(reach_from(offset, offsets)) {}

  /// Its distance from the rounded line of a weighted sum whose error, with room for rounding, is `error`.
  [[nodiscard]] double error_with(double error, Rounding rounding) const {
    return std::abs(slope) * error + radius + rounding.error(std::abs(offset));
  }
};

/// Whether a neuron's two lines are as good as one, given the error that its argument has anyway.
bool is_line(const Relaxation& relaxation, Bounds z, double error) {
  const double tilt = relaxation.upper.slope - relaxation.lower.slope;
  const double height = relaxation.upper.offset - relaxation.lower.offset + std::max(tilt * z.lower, tilt * z.upper);
  return height <= 4 * error;
}

Strip strip_of(const Curve& curve, const Relaxation& relaxation, Bounds z) {
  const Line lower = relaxation.lower;
  if (lower.slope == relaxation.upper.slope) return {lower.slope, {lower.offset, relaxation.upper.offset}};
  return {lower.slope, curve.offsets(z, lower.slope)};
}

/// An input whose ends are neighbours in double, as those of one decimal are.
bool is_fixed(Bounds side) { return side.upper <= above(side.lower); }

/// Appends a layer, whose weight from unit v to its unit k is weight(v, k).
template <std::invocable<std::size_t, std::size_t> Weight>
void add_layer(ShrunkNetwork& network, const Curve* curve, std::size_t first, std::size_t count, const Weight& weight) {
  const std::size_t start = network.weights.size();
  network.weights.resize(start + first * count);
  double* out = network.weights.data() + start;
  for (std::size_t v = 0; v < first; ++v) {
    for (std::size_t k = 0; k < count; ++k) out[v * count + k] = weight(v, k);
  }
  const double* used = std::find_if(out + count, out + first * count, [](double w) { return w != 0; });
  network.layers.push_back(
      {curve, first, count, count == 0 ? first : static_cast<std::size_t>(used - out) / count, start});
}

/// The forward domain that writes each unit of a graph as a weighted sum of the shrunk network's units.
class Flattening {
 public:
  struct Value {
    /// A block, with a column per unit of the shrunk network.
    std::vector<double> sums;
    std::vector<double> errors;
  };
  using Step = ForwardStep<Value>;

  explicit Flattening(const RelaxedGraph& relaxed) : relaxed_(relaxed), kept_(rounded_.curves.size()) {
    for (std::uint32_t j = 0; j < bounds_[0].size(); ++j) {
      if (!is_fixed(bounds_[0][j])) network_.inputs.push_back(j);
    }
    columns_ = network_.first_neuron();
    for (NodeId id = 1; id < kept_.size(); ++id) choose_neurons(id);
  }

  std::optional<ShrunkRegion> run(std::span<const Row> rows, const RowList& wanted) {
    constexpr std::size_t most_weights = std::size_t{1} << 23;
    if (!is_possible_ || columns_ * std::max(rounded_.widest, columns_ + wanted.size()) > most_weights) return {};
    network_.rounding = Rounding::of_sums(columns_ + wanted.size());
    rounding_ = {network_.rounding.relative + rounded_.rounding.relative};
    const Value inputs = start();
    const std::vector<Value> values = sweep_forward(rounded_.graph, *this, inputs, Keep::output);
    add_rows(rows, wanted, inputs, values.back());
    if (!is_possible_) return {};
    return ShrunkRegion{std::make_shared<ShrunkNetwork>(std::move(network_)), std::move(arguments_),
                        static_cast<double>(columns_) * rounded_.work.back()};
  }

  Value push(const Affine& affine, const Step& step) {
    Value result{apply(affine, rounded_.weights.data(), step[0].sums, Bias::left_out),
                 apply(affine, rounded_.magnitudes.data(), step[0].errors, Bias::left_out)};
    for (std::size_t i = 0; i < step.node.size; ++i) add_strip(result, i, offsets_of(step.id, i));
    return finished(std::move(result));
  }

  Value push(const Rearrangement& rearrangement, const Step& step) const {
    const auto sums = [&](std::size_t place) { return step[place].sums.data(); };
    const auto errors = [&](std::size_t place) { return step[place].errors.data(); };
    return {apply(rearrangement, sums, columns_, 0.0), apply(rearrangement, errors, 1, 0.0)};
  }

  Value push(const Sum& /*sum*/, const Step& step) {
    Value result = step[0];
    for (std::size_t i = 0; i < step.node.size; ++i) add_multiple(result, i, 1, step[1], i);
    return finished(std::move(result));
  }

  Value push(const Product& /*product*/, const Step& step) {
    Value result = zeros(step.node.size);
    for (std::size_t i = 0; i < step.node.size; ++i) {
      add_multiple(result, i, relaxed_.lines(step.id)[i].lower.slope, step[0], i);
      add_multiple(result, i, relaxed_.lines(step.id)[i].upper.slope, step[1], i);
      add_strip(result, i, offsets_of(step.id, i));
    }
    return finished(std::move(result));
  }

  Value push(const Maximum& /*maximum*/, const Step& step) {
    Value result = zeros(step.node.size);
    for (std::size_t i = 0; i < step.node.size; ++i) {
      add_multiple(result, i, 1, step[0], relaxed_.lines(step.id)[i].source);
      add_strip(result, i, offsets_of(step.id, i));
    }
    return finished(std::move(result));
  }

  Value push(const Activate& /*activate*/, const Step& step) {
    const Curve& curve = *rounded_.curves[step.id];
    const Box& z = bounds_[step.node.operands[0]];
    const std::vector<std::size_t>& kept = kept_[step.id];
    if (!kept.empty()) {
      add_layer(network_, &curve, sizes_.size(), kept.size(),
                [&](std::size_t v, std::size_t k) { return step[0].sums[kept[k] * columns_ + v]; });
    }
    Value result = zeros(step.node.size);
    for (std::size_t i = 0, next = 0; i < step.node.size; ++i) {
      if (next < kept.size() && kept[next] == i) {
        ++next;
        result.sums[i * columns_ + sizes_.size()] = 1;
        add_unit(z[i], bounds_[step.id][i], step[0].errors[i]);
      } else {
        const Strip strip = strip_of(curve, relaxed_.relaxations(step.id)[i], z[i]);
        add_multiple(result, i, strip.slope, step[0], i);
        add_strip(result, i, strip);
      }
    }
    return finished(std::move(result));
  }

 private:
  void choose_neurons(NodeId id) {
    const Node& node = rounded_.graph[id];
    for (std::size_t i = 0; i < node.size; ++i) {
      const RelaxedGraph::Lines& lines = relaxed_.lines(id)[i];
      const double error = rounded_.rounding.error(bounds_[id][i].magnitude());
      const bool is_thin = lines.upper.offset - lines.lower.offset <= 16 * error;
      if (rounded_.curves[id]) {
        const Bounds z = bounds_[node.operands[0]][i];
        if (!is_line(relaxed_.relaxations(id)[i], z, rounded_.rounding.error(z.magnitude()))) kept_[id].push_back(i);
      } else if (std::holds_alternative<Maximum>(node.operation)) {
        is_possible_ = is_possible_ && is_thin && lines.upper.slope == 1;
      } else if (std::holds_alternative<Product>(node.operation)) {
        is_possible_ = is_possible_ && is_thin;
      }
      is_possible_ = is_possible_ && bounds_[id][i].magnitude() <= Rounding::largest;
    }
    columns_ += kept_[id].size();
  }

  [[nodiscard]] Strip offsets_of(NodeId id, std::size_t i) const {
    return {0, {relaxed_.lines(id)[i].lower.offset, relaxed_.lines(id)[i].upper.offset}};
  }
  [[nodiscard]] Value zeros(std::size_t units) const {
    return {std::vector<double>(units * columns_), std::vector<double>(units)};
  }

  void add_unit(Bounds argument, Bounds value, double error) {
    arguments_.push_back(argument);
    sizes_.push_back(value.magnitude());
    network_.errors.push_back(error);
    is_possible_ = is_possible_ && value.magnitude() <= Rounding::largest;
  }
  void add_multiple(Value& to, std::size_t i, double factor, const Value& from, std::size_t j) const {
    if (factor == 0) return;
    for (std::size_t v = 0; v < sizes_.size(); ++v) to.sums[i * columns_ + v] += factor * from.sums[j * columns_ + v];
    to.errors[i] += std::abs(factor) * from.errors[j];
  }
  void add_strip(Value& to, std::size_t i, const Strip& strip) const {
    to.sums[i * columns_] += strip.offset;
    to.errors[i] += strip.error_with(0, rounding_);
  }

  /// Adds the room for rounding.
  Value finished(Value value) {
    for (std::size_t i = 0; i < value.errors.size(); ++i) {
      double size = value.errors[i];
      for (std::size_t v = 0; v < sizes_.size(); ++v) size += std::abs(value.sums[i * columns_ + v]) * sizes_[v];
      value.errors[i] += rounding_.error(size);
      is_possible_ = is_possible_ && size <= Rounding::largest;
    }
    return value;
  }

  Value start() {
    add_unit({1, 1}, {1, 1}, 0);
    Value inputs = zeros(bounds_[0].size());
    for (std::size_t j = 0; j < bounds_[0].size(); ++j) {
      if (is_fixed(bounds_[0][j])) {
        add_strip(inputs, j, {0, bounds_[0][j]});
      } else {
        inputs.sums[j * columns_ + sizes_.size()] = 1;
        add_unit(bounds_[0][j], bounds_[0][j], 0);
      }
    }
    return finished(std::move(inputs));
  }

  void add_rows(std::span<const Row> rows, const RowList& wanted, const Value& inputs, const Value& outputs) {
    Value sums = zeros(wanted.size());
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const Row& row = rows[wanted[k]];
      for (const auto [unit, weight] : row.outputs) add_multiple(sums, k, weight, outputs, unit);
      for (const auto [unit, weight] : row.inputs) add_multiple(sums, k, weight, inputs, unit);
      add_strip(sums, k, {0, Bounds::point(row.constant)});
    }
    sums = finished(std::move(sums));
    add_layer(network_, nullptr, columns_, wanted.size(),
              [&](std::size_t v, std::size_t k) { return sums.sums[k * columns_ + v]; });
    network_.errors.insert(network_.errors.end(), sums.errors.begin(), sums.errors.end());
    network_.weights.resize(network_.weights.size() + ShrunkNetwork::overread);
    network_.rows = wanted;
  }

  const RelaxedGraph& relaxed_;
  const RoundedGraph& rounded_ = relaxed_.rounded();
  const NodeBounds& bounds_ = relaxed_.bounds();
  /// By node, the units that stay neurons.
  std::vector<std::vector<std::size_t>> kept_;
  std::size_t columns_ = 0;
  bool is_possible_ = true;
  Rounding rounding_;
  ShrunkNetwork network_;
  Box arguments_;
  /// By unit of the shrunk network so far, a bound on its value's size.
  std::vector<double> sizes_;
};

/// Substitutes the units that go into the sums of those that stay, layer by layer.
class Elimination {
 public:
  Elimination(const ShrunkRegion& region, std::span<const Relaxation> relaxations)
      : old_(*region.network), z_(region.arguments), relaxations_(relaxations), goes_(old_.first_row()) {
    for (std::size_t v = 1; v < goes_.size(); ++v) {
      goes_[v] = v < old_.first_neuron() ? is_fixed(z_[v]) : is_line(relaxations[v], z_[v], old_.errors[v]);
      going_ += goes_[v];
    }
  }

  [[nodiscard]] bool is_needed(const RowList& wanted) const {
    return going_ > 0 || wanted.size() + 8 <= old_.rows.size();
  }

  std::optional<ShrunkRegion> run(const RowList& wanted) {
    reserve(wanted.size());
    keep(0, {1, 1}, 0);
    for (std::size_t v = 1; v < old_.first_neuron(); ++v) {
      if (goes_[v] != 0) {
        replace(v, {0, z_[v]}, 0, 0);
      } else {
        network_.inputs.push_back(old_.inputs[v - 1]);
        keep(v, z_[v], 0);
      }
    }
    for (const Layer& layer : old_.layers) layer.curve != nullptr ? add_neurons(layer) : add_rows(layer, wanted);
    if (!is_possible_) return {};
    return ShrunkRegion{std::make_shared<ShrunkNetwork>(std::move(network_)), std::move(arguments_), work_};
  }

 private:
  void reserve(std::size_t rows) {
    width_ = goes_.size() - going_;
    std::size_t weights = width_ * rows + ShrunkNetwork::overread;
    for (std::size_t v = 0, staying = 0, next = 0; next + 1 < old_.layers.size(); ++next) {
      const Layer& layer = old_.layers[next];
      for (; v < layer.first; ++v) staying += 1 - goes_[v];
      weights += staying * static_cast<std::size_t>(std::count(&goes_[v], &goes_[v] + layer.count, 0));
    }
    network_.rounding = Rounding::of_sums(width_ + rows);
    network_.weights.reserve(weights);
    network_.layers.reserve(old_.layers.size());
    network_.errors.reserve(width_ + rows);
    network_.inputs.reserve(old_.inputs.size());
    arguments_.reserve(width_);
    for (auto* list : {&stays_, &picked_, &gone_}) list->reserve(old_.units());
    sizes_.reserve(width_);
    gone_errors_.reserve(going_);
  }

  void keep(std::size_t v, Bounds values, double error) {
    stays_.push_back(v);
    sizes_.push_back(values.magnitude());
    arguments_.push_back(z_[v]);
    network_.errors.push_back(error);
  }

  /// Unit v becomes `strip` of column k of `sums_`, which has `known` rows.
  void replace(std::size_t v, const Strip& strip, std::size_t k, std::size_t known) {
    if (strip.slope == 0 && strip.offset == 0 && strip.radius == 0) return;
    gone_.push_back(v);
    gone_errors_.push_back(strip.error_with(strip.slope == 0 ? 0 : errors_[k], old_.rounding));
    gone_sums_.resize(gone_.size() * width_);
    double* sum = &gone_sums_[(gone_.size() - 1) * width_];
    for (std::size_t u = 0; u < known && strip.slope != 0; ++u) sum[u] = strip.slope * sums_[u * picked_.size() + k];
    sum[0] += strip.offset;
  }

  /// Fills `sums_` and `errors_` for the units `picked_` of a layer, over the units that stay.
  void substitute(const Layer& layer) {
    const std::size_t count = picked_.size();
    const auto gather = [&](const std::vector<std::size_t>& sources, std::vector<double>& block) {
      block.resize(std::max(block.size(), sources.size() * count + ShrunkNetwork::overread));
      double* out = block.data();
      for (const std::size_t source : sources) {
        const double* weights = &old_.weights[layer.start + source * layer.count];
        for (const std::size_t k : picked_) *out++ = weights[k];
      }
    };
    gather(stays_, sums_);
    gather(gone_, factors_);
    kernels_.add_products(gone_sums_.data(), width_, factors_.data(), gone_.size(), stays_.size(), count, sums_.data());
    for (auto* list : {&errors_, &totals_}) list->resize(std::max(list->size(), count + ShrunkNetwork::overread));
    kernels_.add_up_sizes(factors_.data(), count, gone_errors_.data(), gone_.size(), errors_.data());
    kernels_.add_up_sizes(sums_.data(), count, sizes_.data(), stays_.size(), totals_.data());
    for (std::size_t k = 0; k < count; ++k) {
      errors_[k] += old_.errors[layer.first + picked_[k]];
      errors_[k] += old_.rounding.error(totals_[k] + errors_[k]);
      is_possible_ = is_possible_ && totals_[k] + errors_[k] <= Rounding::largest;
    }
    work_ += static_cast<double>(count * (stays_.size() * (24 + gone_.size()) + 16 * gone_.size()));
  }

  void add_neurons(const Layer& layer) {
    picked_.clear();
    for (std::size_t k = 0; k < layer.count; ++k) {
      if (goes_[layer.first + k] == 0) picked_.push_back(k);
    }
    const std::size_t staying = picked_.size();
    for (std::size_t k = 0; k < layer.count; ++k) {
      if (goes_[layer.first + k] != 0 && relaxations_[layer.first + k].lower.slope != 0) picked_.push_back(k);
    }
    substitute(layer);

    const std::size_t known = stays_.size();
    if (staying > 0) add_sums(layer.curve, staying);
    for (std::size_t k = 0, kept = 0, merged = staying; k < layer.count; ++k) {
      const std::size_t v = layer.first + k;
      if (goes_[v] == 0) {
        keep(v, relaxations_[v].values, errors_[kept++]);
      } else {
        const Strip strip = strip_of(*layer.curve, relaxations_[v], z_[v]);
        replace(v, strip, strip.slope != 0 ? merged++ : 0, known);
      }
    }
  }

  void add_rows(const Layer& layer, const RowList& wanted) {
    picked_.clear();
    for (const std::uint32_t row : wanted) picked_.push_back(old_.unit_of_row(row) - layer.first);
    substitute(layer);
    add_sums(nullptr, wanted.size());
    network_.errors.insert(network_.errors.end(), errors_.data(), errors_.data() + wanted.size());
    network_.weights.resize(network_.weights.size() + ShrunkNetwork::overread);
    network_.rows = wanted;
  }

  void add_sums(const Curve* curve, std::size_t count) {
    add_layer(
        network_, curve, stays_.size(), count,
        [sums = sums_.data(), step = picked_.size()](std::size_t v, std::size_t k) { return sums[v * step + k]; });
  }

  const Kernels& kernels_ = present_kernels();
  const ShrunkNetwork& old_;
  const Box& z_;
  std::span<const Relaxation> relaxations_;
  std::vector<std::uint8_t> goes_;
  std::size_t going_ = 0;
  std::size_t width_ = 0;
  bool is_possible_ = true;
  double work_ = 0;
  ShrunkNetwork network_;
  Box arguments_;
  /// The old numbers of the units that stay, and the sizes of their values.
  std::vector<std::size_t> stays_;
  std::vector<double> sizes_;
  /// The same for those that went and are not 0, with `width_` weights for each.
  std::vector<std::size_t> gone_;
  std::vector<double> gone_sums_;
  std::vector<double> gone_errors_;
  /// For the present layer.
  std::vector<std::size_t> picked_;
  std::vector<double> sums_, factors_, errors_, totals_;
};

}  // namespace

std::optional<ShrunkRegion> shrink(const RelaxedGraph& relaxed, std::span<const Row> rows, const RowList& wanted) {
  return Flattening(relaxed).run(rows, wanted);
}

ShrunkRegion shrink(ShrunkRegion region, std::span<const Relaxation> relaxations, const RowList& wanted) {
  Elimination elimination(region, relaxations);
  std::optional<ShrunkRegion> smaller = elimination.is_needed(wanted) ? elimination.run(wanted) : std::nullopt;
  region.work = 0;
  return smaller ? std::move(*smaller) : std::move(region);
}

}  // namespace squasher::regions
