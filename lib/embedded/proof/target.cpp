#include "embedded/proof/target.hpp"

#include <fmt/core.h>

#include "embedded/program/kernels.hpp"
#include "regions/relaxed_graph.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::embedded {
namespace {

// In multiply-adds, at effort 1.
constexpr double tightening_work = 2e10;
constexpr double halving_work = 1e9;

/// The goals are each unit's value and its negative. Only those that set a format need tight ones.
class ValueSearch {
 public:
  ValueSearch(const Target& target, const NodeBounds& known) : target_(target), known_(known) {
    const Graph& graph = target.graph;
    for (NodeId id = 0; id < graph.nodes().size(); ++id) {
      const auto* own = std::get_if<Activate>(&graph[id].operation);
      const auto* next = std::get_if<Activate>(&graph[graph.last_reader(id)].operation);
      const bool feeds_table = own == nullptr && next != nullptr && !next->rule->kernel && !is_identity(*next);
      const bool below = feeds_table || (own != nullptr && !own->rule->kernel);
      for (std::size_t unit = 0; unit < graph[id].size; ++unit) {
        matters_.insert(matters_.end(), {below || (own != nullptr && is_relu(*own)), below});
      }
    }
    // How much each input moves the first layer.
    const auto first = std::ranges::find(graph.nodes(), true, [](const Node& node) {
      return std::holds_alternative<Affine>(node.operation) && node.operands[0] == 0;
    });
    influence_ = first == graph.nodes().end()
                     ? std::vector(graph.inputs(), 1.0)
                     : apply_transposed(std::get<Affine>(first->operation), target.rounded.magnitudes.data(),
                                        std::vector(first->size, 1.0));
  }

  [[nodiscard]] Assessment assess(const Box& part, std::size_t serial) const {
    const Box reals = target_.reals(part);
    const regions::RelaxedGraph relaxed(target_.rounded, reals, {.known = &known_, .every_unit = true});
    Assessment assessment{.work = relaxed.work() + overhead()};
    for (const Box& node : relaxed.bounds()) {
      for (const Bounds& unit : node) assessment.bounds.insert(assessment.bounds.end(), {unit.upper, -unit.lower});
    }
    RandomStream random(serial);
    std::vector<double> corner;
    for (std::size_t j = 0; j < reals.size(); ++j) {
      assessment.merits.push_back(reals[j].approx_width() * influence_[j]);
      corner.push_back(random.chance(0.5) ? reals[j].lower : reals[j].upper);
    }
    const Points<double> points{target_.rounded.weights};
    for (const PointValue<double>& node : sweep_forward(target_.graph, points, {std::move(corner)})) {
      for (const double value : node.values) assessment.reached.insert(assessment.reached.end(), {value, -value});
    }
    return assessment;
  }

  [[nodiscard]] bool is_settled(std::size_t goal, const Progress& progress) const {
    const double enough = 0.015 * std::abs(progress.bound);
    return !matters_[goal] || progress.bound - progress.reached <= enough ||
           progress.earlier_bound - progress.bound <= enough;
  }

  /// Keeping a goal's bounds in order takes about as long as this many multiply-adds.
  [[nodiscard]] double overhead() const { return 400 * static_cast<double>(matters_.size()); }

 private:
  const Target& target_;
  const NodeBounds& known_;
  std::vector<double> influence_;
  std::vector<bool> matters_;
};

NodeBounds enclose_values(const Target& target, const QuantizeOptions& options) {
  const Budget budget(Budget::unlimited, {}, options.watch);
  const regions::RelaxedGraph whole(
      target.rounded, target.reals(target.grid),
      {.work = tightening_work * options.effort, .every_unit = true, .threads = options.threads, .budget = &budget});
  NodeBounds values = whole.bounds();
  const double work = halving_work * options.effort;
  const ValueSearch search(target, whole.bounds());
  // A few cuts gain nothing where there are many sides.
  if (whole.untightened() || (whole.work() + search.overhead()) * static_cast<double>(target.grid.size()) > work)
    return values;

  const std::vector<double> bounds = halve_and_bound(
      target.grid,
      {.assess = [&](const Box& part, std::size_t serial) { return search.assess(part, serial); },
       .is_settled = [&](std::size_t goal, const Progress& progress) { return search.is_settled(goal, progress); },
       .work = work,
       .threads = options.threads,
       .watch = options.watch,
       .status = "bounding the values"});
  const double* bound = bounds.data();
  for (Box& node : values) {
    for (Bounds& unit : node) {
      unit = intersect(unit, {-bound[1], bound[0]});
      bound += 2;
    }
  }
  return values;
}

/// Keeps every later product within the range of `Ball`.
void check_sizes(const Target& target) {
  const double most = std::ldexp(1.0, max_exponent);
  std::size_t layer = 0;
  for (NodeId id = 1; id < target.values.size(); ++id) {
    const Node& node = target.graph[id];
    std::vector<double> sizes;
    if (const auto* affine = std::get_if<Affine>(&node.operation)) {
      ++layer;
      for (const Bounds& below : target.values[node.operands[0]]) sizes.push_back(std::max(below.magnitude(), 1.0));
      sizes = apply(*affine, target.rounded.magnitudes.data(), sizes);
    }
    for (std::size_t unit = 0; unit < node.size; ++unit) {
      if (target.values[id][unit].magnitude() < most && (sizes.empty() || sizes[unit] < most)) continue;
      throw InputError(fmt::format(
          "neuron {} of layer {} has terms beyond 1e240, the limit for integer code; scale the model or narrow the box",
          unit + 1, layer));
    }
  }
}

}  // namespace

std::pair<Integer, Integer> rounded_ends(const Range& range, const Meaning& meaning) {
  const Rational half(1, 2);
  return {-floor((meaning.offset - *range.low) / meaning.unit + half),
          floor((*range.high - meaning.offset) / meaning.unit + half)};
}

Target::Target(const Graph& layers, const std::vector<PortFormat>& ports, const InputBox& box,
               const QuantizeOptions& options)
    : graph(layers), weights(layers.weights_as<Ball>()), rounded(layers) {
  for (std::size_t j = 0; j < ports.size(); ++j) {
    const PortFormat& port = ports[j];
    const Rational unit = port.unit();
    const Rational least = port.value(port.range.lower);
    const Rational greatest = port.value(port.range.upper);
    require(unit > 0 && least - unit / 2 <= *box[j].low && *box[j].high <= greatest + unit / 2, 0,
            "an input's range does not cover the box");
    offsets_.push_back(enclosure_of(port.offset));
    units_.push_back(enclosure_of(unit));
    grid.push_back({static_cast<double>(port.range.lower), static_cast<double>(port.range.upper)});
    rounding.push_back(enclosure_of(std::min(std::max(*box[j].high - least, greatest - *box[j].low), unit / 2)).upper);
  }
  values = enclose_values(*this, options);
  check_sizes(*this);
}

Box Target::reals(const Box& part) const {
  Box box(part.size());
  for (std::size_t j = 0; j < box.size(); ++j) {
    box[j] = offsets_[j] + (units_[j] * part[j] + Bounds{-rounding[j], rounding[j]});
  }
  return box;
}

}  // namespace squasher::embedded
