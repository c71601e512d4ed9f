#include "regions/relaxed_graph.hpp"

#include "scalars/float_environment.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::regions {
namespace {

using Lines = RelaxedGraph::Lines;

/// What the tightening of a node's units can gain.
struct Use {
  /// How many nodes that mix units lie on a path from the input. Intervals are exact up to 1.
  int mixings = 0;
  bool feeds_a_relaxation = false;
  /// Set if only this activation reads the node.
  const Curve* curve = nullptr;
};

std::vector<Use> uses_of(const RoundedGraph& rounded) {
  std::vector<Use> uses(rounded.graph.nodes().size());
  for (NodeId id = 1; id < uses.size(); ++id) {
    const Operation& operation = rounded.graph[id].operation;
    const auto* affine = std::get_if<Affine>(&operation);
    const bool is_sum = std::holds_alternative<Sum>(operation);
    const bool is_linear = affine != nullptr || is_sum || std::holds_alternative<Rearrangement>(operation);
    for (const NodeId operand : rounded.graph[id].operands) {
      Use& use = uses[operand];
      uses[id].mixings = std::max(uses[id].mixings, use.mixings);
      if (is_linear) continue;
      use.curve = rounded.curves[id] && !use.feeds_a_relaxation ? &*rounded.curves[id] : nullptr;
      use.feeds_a_relaxation = true;
    }
    if (affine != nullptr ? affine->terms() > 1 : is_sum || std::holds_alternative<Product>(operation)) {
      uses[id].mixings += is_sum ? 2 : 1;
    }
  }
  return uses;
}

}  // namespace

/// `size` bounds |z|, and `sign` is 1 for an upper line.
Line RelaxedGraph::padded(Line line, double size, double sign) const {
  return {line.slope, line.offset + sign * rounded_.rounding.error(std::abs(line.slope) * size + std::abs(line.offset)),
          line.touch};
}

/// The forward domain. Its values are kept in the `RelaxedGraph`, where the backward sweeps on the way find them.
struct RelaxedGraph::Enclosing {
  using Value = std::monostate;
  using Step = ForwardStep<Value>;

  RelaxedGraph& self;
  const Tightening& tightening;
  const RoundedGraph& rounded = self.rounded_;
  std::vector<Use> uses = uses_of(rounded);
  std::size_t units_before = 0;
  double work_left = tightening.work;

  template <class Kind>
  Value push(const Kind& kind, const Step& step) {
    self.lines_[step.id].resize(step.node.size);
    accept(step.id, enclose(kind, step, self.lines_[step.id]));
    return {};
  }

  void accept(NodeId id, Box values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (tightening.known != nullptr) values[i] = intersect(values[i], (*tightening.known)[id][i]);
      if (values[i].magnitude() > Rounding::largest) self.first_too_large_ = std::min(self.first_too_large_, id);
    }
    self.bounds_[id] = std::move(values);
    tighten(id);
    units_before += rounded.graph[id].size;
  }

 private:
  [[nodiscard]] const Box& operand(const Step& step, std::size_t place = 0) const {
    return self.bounds_[step.node.operands[place]];
  }
  [[nodiscard]] Lines exact_but_for_rounding(double size) const {
    return {{0, -rounded.rounding.error(size)}, {0, rounded.rounding.error(size)}};
  }

  Box enclose(const Affine& affine, const Step& step, std::vector<Lines>& lines) const {
    RoundedGraph::Image image = rounded.image(affine, operand(step));
    const std::size_t positions = affine.windows.outputs();
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const double bias = bias_of(affine, rounded.weights, i, positions);
      lines[i] = {{0, bias - image.errors[i]}, {0, bias + image.errors[i]}};
    }
    return std::move(image.values);
  }

  Box enclose(const Rearrangement& rearrangement, const Step& step, std::vector<Lines>& lines) const {
    Box values = apply(
        rearrangement, [&](std::size_t place) { return operand(step, place).data(); }, 1, Bounds::point(0));
    for (std::size_t i = 0; i < values.size(); ++i) lines[i] = exact_but_for_rounding(values[i].magnitude());
    return values;
  }

  Box enclose(const Sum& /*sum*/, const Step& step, std::vector<Lines>& lines) const {
    Box values = operand(step);
    for (std::size_t i = 0; i < values.size(); ++i) {
      lines[i] = exact_but_for_rounding(values[i].magnitude() + operand(step, 1)[i].magnitude());
      values[i] = values[i] + operand(step, 1)[i];
    }
    return values;
  }

  // a b = b0 a + a0 b - a0 b0 + (a - a0) (b - b0).
  Box enclose(const Product& /*product*/, const Step& step, std::vector<Lines>& lines) const {
    const bool is_square = step.node.operands[0] == step.node.operands[1];
    const auto times = [is_square](Bounds a, Bounds b) {
      return is_square ? Bounds{std::max(0.0, -product_up(-a.mignitude(), a.mignitude())), (a * a).upper} : a * b;
    };
    Box values(step.node.size);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Bounds a = operand(step)[i];
      const Bounds b = operand(step, 1)[i];
      const double a0 = a.approx_middle();
      const double b0 = b.approx_middle();
      const Bounds rest = times(a - Bounds::point(a0), b - Bounds::point(b0)) - a0 * Bounds::point(b0);
      const double error =
          rounded.rounding.error(std::abs(b0) * a.magnitude() + std::abs(a0) * b.magnitude() + rest.magnitude());
      lines[i] = {{b0, rest.lower - error}, {a0, rest.upper + error}};
      values[i] = times(a, b);
    }
    return values;
  }

  // With z the most promising unit of the window and `rival` above all the others, z <= maximum <= max(z, rival).
  Box enclose(const Maximum& maximum, const Step& step, std::vector<Lines>& lines) const {
    const Box& below = operand(step);
    Box values(step.node.size);
    for_each_window(maximum, [&](std::size_t i, std::span<const std::size_t> sources) {
      const std::size_t best =
          *std::ranges::max_element(sources, {}, [&](std::size_t j) { return below[j].approx_middle(); });
      const Bounds z = below[best];
      double rival = -infinity;
      values[i] = z;
      for (const std::size_t j : sources) {
        if (j != best) rival = std::max(rival, below[j].upper);
        values[i] = {std::max(values[i].lower, below[j].lower), std::max(values[i].upper, below[j].upper)};
      }
      Line upper{1, 0};
      if (rival > z.lower) {
        upper.slope = z.upper > rival && z.is_finite() ? (z.upper - rival) / z.approx_width() : 0;
        upper.offset = std::max(sum_up(rival, product_up(-upper.slope, z.lower)),
                                sum_up(values[i].upper, product_up(-upper.slope, z.upper)));
      }
      lines[i] = {self.padded({1, 0}, z.magnitude(), -1), self.padded(upper, z.magnitude(), 1),
                  static_cast<std::uint32_t>(best)};
    });
    return values;
  }

  Box enclose(const Activate& /*activate*/, const Step& step, std::vector<Lines>& lines) const {
    Box values(step.node.size);
    self.relaxations_[step.id].reserve(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Bounds z = operand(step)[i];
      const Relaxation& relaxation = self.relaxations_[step.id].emplace_back(rounded.curves[step.id]->relax(z));
      lines[i] = {self.padded(relaxation.lower, z.magnitude(), -1), self.padded(relaxation.upper, z.magnitude(), 1)};
      values[i] = relaxation.values;
    }
    self.work_ += rounded.curves[step.id]->work() * static_cast<double>(values.size());
    return values;
  }

  [[nodiscard]] std::vector<std::size_t> units_to_tighten(NodeId id) {
    const Use& use = uses[id];
    const bool is_wanted = use.feeds_a_relaxation || (tightening.every_unit && id == rounded.graph.output_node());
    std::vector<std::size_t> units;
    if (!is_wanted || use.mixings < 2 || id >= self.first_too_large_) return units;
    if (rounded.curves[id] && id != rounded.graph.output_node()) return units;
    for (std::size_t i = 0; i < rounded.graph[id].size && !self.untightened_; ++i) {
      if (units_before + i < tightening.first_unit) continue;
      if (!tightening.every_unit && use.curve != nullptr && use.curve->is_straight(self.bounds_[id][i])) continue;
      if (work_left <= 0) {
        self.untightened_ = units_before + i;
      } else {
        units.push_back(i);
        work_left -= 2 * rounded.work[id];
        self.work_ += 2 * rounded.work[id];
      }
    }
    return units;
  }

  void tighten(NodeId id) {
    const std::vector<std::size_t> units = units_to_tighten(id);
    const std::size_t batch = std::clamp<std::size_t>((std::size_t{1} << 16) / rounded.widest, 4, 64);
    Box& values = self.bounds_[id];
    parallel_for((units.size() + batch - 1) / batch, tightening.threads, [&](std::size_t task, unsigned /*worker*/) {
      if (tightening.budget != nullptr && tightening.budget->is_cut_short()) return;
      const StandardFloatEnvironment environment;
      const auto chosen = std::span(units).subspan(task * batch, std::min(batch, units.size() - task * batch));
      const std::size_t columns = 2 * chosen.size();
      std::vector<double> seed(values.size() * columns);
      for (std::size_t k = 0; k < chosen.size(); ++k) {
        seed[chosen[k] * columns + 2 * k] = -1;
        seed[chosen[k] * columns + 2 * k + 1] = 1;
      }
      const LinearBounds linear = self.substitute(id, std::move(seed));
      for (std::size_t k = 0; k < chosen.size(); ++k) {
        values[chosen[k]] = intersect(
            values[chosen[k]], {-linear.maximum(2 * k, self.bounds_[0]), linear.maximum(2 * k + 1, self.bounds_[0])});
      }
    });
  }
};

/// The backward domain. An adjoint is a block of coefficients.
struct RelaxedGraph::Substituting {
  using Adjoint = std::vector<double>;

  const RelaxedGraph& self;
  std::vector<double> constants;
  Multipliers* kept;
  std::size_t columns = constants.size();

  static void add(Adjoint& total, const Adjoint& share) { add_each(total.data(), share.data(), total.size()); }

  template <class Kind>
  Adjoint pull(const Kind& kind, const BackwardStep& step, const Adjoint& above) {
    const std::vector<Lines>& lines = self.lines_[step.id];
    for (std::size_t i = 0; i < lines.size() && step.operand == 0; ++i) {
      const double lower = lines[i].lower.offset;
      const double upper = lines[i].upper.offset;
      const double* coefficients = &above[i * columns];
      double* totals = constants.data();
#pragma omp simd
      for (std::size_t k = 0; k < columns; ++k) totals[k] += coefficients[k] * (coefficients[k] > 0 ? upper : lower);
    }
    if (kept != nullptr) (*kept)[step.id] = above;
    return share(kind, step, above);
  }

 private:
  [[nodiscard]] Adjoint share(const Affine& affine, const BackwardStep& /*step*/, const Adjoint& above) const {
    return apply_transposed(affine, self.rounded_.weights.data(), above);
  }
  static Adjoint share(const Rearrangement& rearrangement, const BackwardStep& step, const Adjoint& above) {
    return apply_transposed(rearrangement, step.operand, step.target_size(), above);
  }
  static Adjoint share(const Sum& /*sum*/, const BackwardStep& /*step*/, const Adjoint& above) { return above; }

  /// The other kinds take each unit from one unit of the operand.
  template <class Kind>
  [[nodiscard]] Adjoint share(const Kind& /*kind*/, const BackwardStep& step, const Adjoint& above) const {
    const std::vector<Lines>& lines = self.lines_[step.id];
    Adjoint below(step.target_size() * columns);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      double lower = lines[i].lower.slope;
      double upper = lines[i].upper.slope;
      if (std::same_as<Kind, Product>) lower = upper = step.operand == 0 ? lower : upper;
      const double* coefficients = &above[i * columns];
      double* totals = &below[(std::same_as<Kind, Maximum> ? lines[i].source : i) * columns];
#pragma omp simd
      for (std::size_t k = 0; k < columns; ++k) totals[k] += coefficients[k] * (coefficients[k] > 0 ? upper : lower);
    }
    return below;
  }
};

/// The forward domain of the network in which each unit is replaced by one of its lines.
struct RelaxedGraph::Steering : Points<double> {
  RelaxedGraph& self;
  const Multipliers& multipliers;
  double size_of_step;

  using Points<double>::push;

  template <class Kind>
  [[nodiscard]] Value follow(const Step& step) const {
    Value result{std::vector<double>(step.node.size)};
    for (std::size_t i = 0; i < multipliers[step.id].size(); ++i) {
      Lines& lines = self.lines_[step.id][i];
      const bool is_upper = multipliers[step.id][i] > 0;
      Line& line = is_upper ? lines.upper : lines.lower;
      const double z = step[0].values[std::same_as<Kind, Maximum> ? lines.source : i];
      result.values[i] = std::same_as<Kind, Product>
                             ? lines.lower.slope * z + lines.upper.slope * step[1].values[i] + line.offset
                             : line.slope * z + line.offset;
      if constexpr (std::same_as<Kind, Activate>) {
        const Bounds range = self.bounds_[step.node.operands[0]][i];
        if (self.rounded_.curves[step.id]->turn(line, is_upper, self.relaxations_[step.id][i], range, z,
                                                size_of_step)) {
          line = self.padded(line, range.magnitude(), is_upper ? 1 : -1);
        }
      }
    }
    return result;
  }
  [[nodiscard]] Value push(const Product& /*product*/, const Step& step) const { return follow<Product>(step); }
  [[nodiscard]] Value push(const Maximum& /*maximum*/, const Step& step) const { return follow<Maximum>(step); }
  [[nodiscard]] Value push(const Activate& /*activate*/, const Step& step) const { return follow<Activate>(step); }
};

RelaxedGraph::RelaxedGraph(const RoundedGraph& rounded, Box box, const Tightening& tightening)
    : rounded_(rounded),
      bounds_(rounded.curves.size()),
      lines_(rounded.curves.size()),
      relaxations_(rounded.curves.size()),
      first_too_large_(rounded.curves.size()) {
  const StandardFloatEnvironment environment;
  constexpr double columns_for_intervals = 12;
  work_ = columns_for_intervals * rounded.work.back();
  Enclosing enclosing{*this, tightening};
  enclosing.accept(0, std::move(box));
  static_cast<void>(sweep_forward(rounded.graph, enclosing, {}));
}

LinearBounds RelaxedGraph::substitute(NodeId node, std::vector<double> seed, Multipliers* kept) const {
  const std::size_t columns = seed.size() / rounded_.graph[node].size;
  if (kept != nullptr) kept->assign(lines_.size(), {});
  // If the seed is on the inputs themselves, no offset has room for its rounding.
  if (node >= first_too_large_ || node == 0) {
    return {std::vector<double>(rounded_.graph.inputs() * columns), std::vector<double>(columns, infinity)};
  }
  Substituting substituting{*this, std::vector<double>(columns, Rounding::underflow), kept};
  std::vector<double> coefficients = sweep_backward(rounded_.graph, substituting, node, std::move(seed));
  return {std::move(coefficients), std::move(substituting.constants)};
}

std::vector<double> RelaxedGraph::steer(const Multipliers& multipliers, std::vector<double> point, double step) {
  Steering steering{{.weights = rounded_.weights}, *this, multipliers, step};
  return std::move(sweep_forward(rounded_.graph, steering, {std::move(point)}, Keep::output).back().values);
}

void RelaxedGraph::undo_steering() {
  for (NodeId id = 1; id < lines_.size(); ++id) {
    for (std::size_t i = 0; i < relaxations_[id].size(); ++i) {
      const double size = bounds_[rounded_.graph[id].operands[0]][i].magnitude();
      lines_[id][i] = {padded(relaxations_[id][i].lower, size, -1), padded(relaxations_[id][i].upper, size, 1)};
    }
  }
}

}  // namespace squasher::regions
