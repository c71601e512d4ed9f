#include "embedded/quantize/plan.hpp"

#include <numeric>

#include "embedded/program/kernels.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::embedded {
namespace {

/// Over how far a unit was seen to go, and over how far the farthest of its layer was.
constexpr double own_headroom = 1.3;
constexpr double shared_headroom = 2;
/// In multiply-adds.
constexpr double ascent_work = 6e9;
constexpr int ascent_steps = 6;
constexpr std::size_t aims_per_block = 64;
constexpr std::size_t most_starts = 4;

/// To take a unit up or down.
struct Aim {
  std::size_t unit;
  double sign;
};

/// Runs blocks of inputs, and remembers what each unit took.
class Survey {
 public:
  explicit Survey(const Target& target) : target_(target), box_(target.reals(target.grid)) {
    for (const Box& node : target.values) seen.emplace_back(node.size(), Bounds{infinity, -infinity});
    const std::size_t columns = static_cast<std::size_t>(std::clamp(ascent_work / 30 / target.work(), 8.0, 256.0));
    for (const PointValue<double>& node : visit(random_points(columns))) {
      samples.push_back(node.values);
      std::vector<double>& mean = means.emplace_back(node.values.size() / columns);
      for (std::size_t at = 0; at < node.values.size(); ++at)
        mean[at / columns] += node.values[at] / static_cast<double>(columns);
    }
  }

  /// How far a unit was seen to go from its mean, and how far it is proved to.
  [[nodiscard]] double reach(NodeId id, std::size_t unit) const {
    return regions::reach_from(means[id][unit], seen[id][unit]);
  }
  [[nodiscard]] double share(NodeId id, std::size_t unit) const {
    return reach(id, unit) / std::max(regions::reach_from(means[id][unit], target_.values[id][unit]), 1e-300);
  }

  /// The units that go farthest and those that come nearest to their bounds, each up and down.
  [[nodiscard]] std::vector<Aim> likely_aims(NodeId id, std::size_t count) const {
    std::vector<std::size_t> farthest(seen[id].size());
    std::iota(farthest.begin(), farthest.end(), 0);
    std::vector<std::size_t> nearest = farthest;
    std::ranges::stable_sort(farthest, std::greater(), [&](std::size_t unit) { return reach(id, unit); });
    std::ranges::stable_sort(nearest, std::greater(), [&](std::size_t unit) { return share(id, unit); });
    std::vector<Aim> aims;
    aims.reserve(count);
    for (std::size_t k = 0; k < count; ++k)
      aims.push_back({(k % 4 < 2 ? farthest : nearest)[k / 4 % nearest.size()], k % 2 == 0 ? 1.0 : -1.0});
    return aims;
  }

  /// By Frank-Wolfe steps.
  void climb(NodeId id, std::span<const Aim> aims) {
    const std::size_t columns = aims.size();
    std::vector<double> seed(seen[id].size() * columns);
    for (std::size_t column = 0; column < columns; ++column)
      seed[aims[column].unit * columns + column] = aims[column].sign;
    std::vector<double> points = random_points(columns);
    for (int step = 0; step < ascent_steps; ++step) {
      const std::vector<PointValue<double>> forward = visit(points);
      const Derivatives<double> derivatives{target_.rounded.weights, forward};
      const std::vector<double> slopes = sweep_backward(target_.graph, derivatives, id, seed);
      for (std::size_t at = 0; at < points.size(); ++at) {
        const Bounds side = box_[at / columns];
        if (slopes[at] != 0) points[at] += ((slopes[at] > 0 ? side.upper : side.lower) - points[at]) * 2 / (2 + step);
      }
    }
    visit(points);
  }

  /// Real data drive a ReLU much less than noise over the whole box does, so its centre is its least value.
  [[nodiscard]] std::vector<std::vector<double>> centres() const {
    std::vector<std::vector<double>> all = means;
    for (NodeId id = 0; id < all.size(); ++id) {
      const auto* activate = std::get_if<Activate>(&target_.graph[id].operation);
      if (activate != nullptr && is_relu(*activate)) std::ranges::transform(seen[id], all[id].begin(), &Bounds::lower);
    }
    return all;
  }

  NodeBounds seen;
  std::vector<std::vector<double>> means;
  std::vector<std::vector<double>> samples;

 private:
  /// Each has its own level, so that dark and bright images are among them.
  std::vector<double> random_points(std::size_t columns) {
    std::vector<double> points(box_.size() * columns);
    for (std::size_t column = 0; column < columns; ++column) {
      const double level = (static_cast<double>(column) + 0.5) / static_cast<double>(columns);
      for (std::size_t j = 0; j < box_.size(); ++j) {
        const double end = random_.chance(level) ? box_[j].upper : box_[j].lower;
        points[j * columns + column] = std::lerp(end, box_[j].approx_middle(), random_.uniform() * random_.uniform());
      }
    }
    return points;
  }

  std::vector<PointValue<double>> visit(const std::vector<double>& points) {
    const Points<double> domain{target_.rounded.weights, true};
    std::vector<PointValue<double>> forward = sweep_forward(target_.graph, domain, {points});
    const std::size_t columns = points.size() / box_.size();
    for (NodeId id = 0; id < seen.size(); ++id) {
      const double* value = forward[id].values.data();
      for (Bounds& unit : seen[id]) {
        for (std::size_t column = 0; column < columns; ++column) unit = hull(unit, Bounds::point(*value++));
      }
    }
    return forward;
  }

  const Target& target_;
  Box box_;
  RandomStream random_{1};
};

/// A row of bytes has one scale for all its terms, weight times unit, so a channel with a fine unit gets few levels.
/// The error is least with units in proportion to sqrt(size of the values / size of the weights). This widens the
/// ranges of the channels that `affine`, with one group, reads toward that.
void even_out(const Affine& affine, const std::vector<double>& weights, NodeId below, Plan& plan) {
  constexpr double most_widening = 32;
  const std::size_t positions = affine.windows.inputs();
  const std::size_t taps = affine.windows.taps();
  const std::size_t columns = plan.samples[below].size() / affine.input_size();
  const auto size_of = [](std::span<const double> numbers, double centre) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0,
                           [=](double sum, double x) { return sum + (x - centre) * (x - centre); });
  };
  // Per channel, the ideal width over the needed one, up to a common factor.
  std::vector<double> ratios;
  for (std::size_t c = 0; c < affine.inputs; ++c) {
    const double needed =
        std::ranges::max(std::span(plan.ranges[below]).subspan(c * positions, positions), {}, &Bounds::approx_width)
            .approx_width();
    const std::span values = std::span(plan.samples[below]).subspan(c * positions * columns, positions * columns);
    const double typical =
        std::sqrt(size_of(values, plan.centres[below][c * positions]) / static_cast<double>(values.size()));
    double column = 0;
    for (std::size_t row = 0; row < affine.neurons; ++row) {
      column +=
          size_of(std::span(weights).subspan(affine.first_weight + row * affine.row_size() + 1 + c * taps, taps), 0);
    }
    const double ratio = std::sqrt((typical + needed / 50) / std::sqrt(column)) / needed;
    ratios.push_back(ratio > 0 ? ratio : infinity);
  }
  const double least = std::ranges::min(ratios);
  for (std::size_t unit = 0; unit < affine.input_size() && least < infinity; ++unit) {
    Bounds& range = plan.ranges[below][unit];
    range.upper += (std::min(ratios[unit / positions] / least, most_widening) - 1) * range.approx_width();
  }
}

}  // namespace

Plan evened_for_bytes(const Target& target, Plan plan) {
  for (const Node& node : target.graph.nodes()) {
    const auto* affine = std::get_if<Affine>(&node.operation);
    if (affine == nullptr || affine->groups > 1) continue;
    const auto* below = std::get_if<Activate>(&target.graph[node.operands[0]].operation);
    if (below != nullptr && (is_relu(*below) || is_identity(*below)))
      even_out(*affine, target.rounded.weights, node.operands[0], plan);
  }
  return plan;
}

Plan proved_plan(const Target& target) {
  Plan plan{target.values, {}};
  for (const Box& node : target.values) {
    std::ranges::transform(node, std::back_inserter(plan.centres.emplace_back()), &Bounds::approx_middle);
  }
  return plan;
}

Plan typical_plan(const Target& target) {
  const Survey survey(target);
  return {target.values, survey.centres(), survey.samples};
}

std::array<Plan, 2> attained_plans(const Target& target, const std::stop_token& stop) {
  std::vector<NodeId> layers;
  for (NodeId id = 0; id < target.values.size(); ++id) {
    if (std::holds_alternative<Affine>(target.graph[id].operation)) layers.push_back(id);
  }
  Survey survey(target);
  // How many ascents each layer can afford. A step goes forward and back.
  const auto most =
      static_cast<std::size_t>(ascent_work / (2 * ascent_steps * static_cast<double>(layers.size()) * target.work()));
  std::vector<bool> is_climbed_whole(target.values.size());
  for (const NodeId id : layers) {
    std::vector<Aim> aims;
    for (std::size_t unit = 0; unit < target.graph[id].size; ++unit) {
      aims.push_back({unit, 1});
      if (!is_relu(std::get<Activate>(target.graph[id + 1].operation))) aims.push_back({unit, -1});
    }
    is_climbed_whole[id] = aims.size() <= most;
    // An ascent may end on a lesser peak.
    for (std::size_t k = 0, once = aims.size(); aims.size() < std::min(most, most_starts * once); ++k)
      aims.push_back(aims[k]);
    if (!is_climbed_whole[id]) aims = survey.likely_aims(id, std::clamp<std::size_t>(most, 2, 32));
    for (std::size_t from = 0; from < aims.size() && !stop.stop_requested(); from += aims_per_block) {
      survey.climb(id, std::span(aims).subspan(from, std::min(aims_per_block, aims.size() - from)));
    }
  }
  const auto with_headroom = [&](double more) {
    Plan plan{target.values, survey.centres(), survey.samples};
    for (const NodeId id : layers) {
      // Where only a few units were climbed, the others are taken to go no farther, and to have no less slack.
      double reach = 0;
      double share = 0;
      for (std::size_t unit = 0; unit < target.graph[id].size; ++unit) {
        reach = std::max(reach, survey.reach(id, unit));
        share = std::max(share, survey.share(id, unit));
      }
      for (std::size_t unit = 0; unit < target.graph[id].size; ++unit) {
        Bounds& range = plan.ranges[id][unit];
        const Bounds mean = Bounds::point(survey.means[id][unit]);
        const Bounds wanted =
            mean + more * (is_climbed_whole[id]
                               ? own_headroom * (survey.seen[id][unit] - mean)
                               : regions::around(0, shared_headroom * std::min(reach, share * regions::reach_from(
                                                                                                  mean.lower, range))));
        // A ReLU that was never seen to fire may still do so.
        const double least_upper =
            is_relu(std::get<Activate>(target.graph[id + 1].operation)) ? more * reach / 64 : -infinity;
        range = {range.clamp(wanted.lower), range.clamp(std::max(wanted.upper, least_upper))};
        Bounds& activated = plan.ranges[id + 1][unit];
        const Bounds values = target.rounded.curves[id + 1]->values(range);
        activated = {activated.clamp(values.lower), activated.clamp(values.upper)};
      }
    }
    return plan;
  };
  return {with_headroom(4), with_headroom(1)};
}

}  // namespace squasher::embedded
