#include "regions/splitting/splitter.hpp"

#include "regions/splitting/graph_probe.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::regions {
namespace {

/// How often the lines of a shrunk network are steered for one goal.
constexpr int few_steps = 3;
/// If clipping leaves less than this share of a box, the rest is bounded again before it is halved.
constexpr double share_worth_another_pass = 0.2;
/// The work of tightening a part of a graph that does not shrink, and of the first step on the whole box.
constexpr double work_per_tightening = 3e8;

/// Cuts off where a column is below `level`, and returns its maximum on the box as it was.
double clip(const LinearBounds& linear, std::size_t column, double level, Box& box) {
  const double maximum = linear.maximum(column, box);
  if (!(maximum >= level)) return maximum;
  // From its corner, the bound falls by |coefficient| per unit along each side.
  const double room = above(maximum - level);
  for (std::size_t j = 0; j < box.size(); ++j) {
    const double coefficient = linear.coefficients[j * linear.constants.size() + column];
    if (!(room < std::abs(coefficient) * box[j].approx_width())) continue;
    const double reach = above(room / std::abs(coefficient));
    if (coefficient > 0) box[j].lower = std::max(box[j].lower, below(box[j].upper - reach));
    if (coefficient < 0) box[j].upper = std::min(box[j].upper, above(box[j].lower + reach));
  }
  return maximum;
}

/// Bounds one goal after another with one probe.
class Bounding {
 public:
  Bounding(Probe& probe, const Goals& goals, const Region& region, const Budget& budget, int steps)
      : probe_(probe), goals_(goals), region_(region), budget_(budget), steps_(steps) {
    whole_.reserve(sides_.size());
    for (const std::uint32_t j : sides_) whole_.push_back(region.box[j]);
  }

  Assessment run(std::span<const double> levels, std::optional<std::uint32_t> focus) {
    Assessment result{
        .rest = {region_.box, {}, {}, region_.depth + 1, region_.shrinks}, .bounds = {}, .point = {}, .cut = {}};
    const RowList rows = rows_of(goals_, region_.open);
    const LinearBounds each = rows.size() > 1 || steps_ < 0 ? probe_.bound_each(rows) : LinearBounds{};
    Box rest(sides_.size(), {infinity, -infinity});
    Attempt worst;
    double worst_excess = -infinity;
    for (const std::uint32_t goal : region_.open) {
      Attempt attempt = bound(goals_.goals[goal], levels[goal], rows, each, focus.value_or(goal) == goal);
      if (attempt.bound < levels[goal]) continue;
      result.rest.open.push_back(goal);
      result.bounds.push_back(attempt.bound);
      for (std::size_t j = 0; j < rest.size(); ++j) rest[j] = hull(rest[j], attempt.box[j]);
      const double excess = goal == focus ? infinity : attempt.bound - levels[goal];
      if (result.bounds.size() > 1 && goal != focus && excess <= worst_excess) continue;
      worst_excess = excess;
      worst = std::move(attempt);
      result.goal = goal;
    }
    if (!result.bounds.empty() && focus && result.goal != *focus) {
      // The focus is ruled out, and another goal has to choose the cut.
      worst = bound(goals_.goals[result.goal], -infinity, rows, each, true);
    }
    if (!result.bounds.empty()) conclude(worst, rest, result);
    result.work = probe_.work;
    return result;
  }

 private:
  struct Attempt {
    double bound = infinity;
    Box box = {};
    std::vector<double> corner = {};
    std::vector<double> shares = {};
    bool has_slack = true;
  };

  Attempt bound(const RowList& own, double level, const RowList& rows, const LinearBounds& each, bool steers) {
    Attempt attempt{.box = whole_};
    // The least of the rows is at most any of them, and at most any mean of them.
    weights_.assign(own.size(), 0);
    values_.resize(own.size());
    for (std::size_t k = 0; k < own.size() && attempt.bound >= level; ++k) {
      values_[k] = probe_.ceiling(own[k]);
      if (!each.constants.empty()) {
        const auto column = static_cast<std::size_t>(std::ranges::lower_bound(rows, own[k]) - rows.begin());
        values_[k] = std::min(values_[k], clip(each, column, level, attempt.box));
      }
      attempt.bound = std::min(attempt.bound, values_[k]);
    }
    if (attempt.bound < level || steps_ < 0 || !steers) return attempt;
    std::ranges::fill(weights_, 0.5 / static_cast<double>(own.size()));
    weights_[static_cast<std::size_t>(std::ranges::min_element(values_) - values_.begin())] += 0.5;

    probe_.undo_steering();
    std::vector<double> corner(sides_.size());
    double best = infinity;
    for (int step = 0;; ++step) {
      const LinearBounds sum = probe_.bound_sum(own, normalised_weights());
      const double maximum = clip(sum, 0, level, attempt.box);
      attempt.bound = std::min(attempt.bound, maximum);
      if (maximum < level) break;
      for (std::size_t j = 0; j < corner.size(); ++j) {
        corner[j] = sum.coefficients[j] > 0 ? attempt.box[j].upper : attempt.box[j].lower;
      }
      if (maximum < best || step == 0) {
        best = maximum;
        attempt.corner = corner;
        attempt.shares.resize(corner.size());
        attempt.has_slack = probe_.blame(sum, attempt.shares);
      }
      if (step == steps_ || maximum == infinity || (steps_ > few_steps && budget_.is_cut_short())) break;
      probe_.steer(corner, 0.7 / (1 + step * (steps_ > few_steps ? 0.5 : 1)), own, values_);
      favour_lowest_rows(2.5 / (1 + step));
    }
    return attempt;
  }

  /// Multiples of 2^-30 that add up to exactly 1.
  std::span<const double> normalised_weights() {
    double total = 0;
    for (const double weight : weights_) total += weight;
    double rest = 1;
    for (double& weight : weights_) {
      weight = total > 0 && total < infinity ? static_cast<int>(weight / total * 0x1p30) * 0x1p-30 : 0;
      rest -= weight;
    }
    *std::ranges::max_element(weights_) += rest;
    return weights_;
  }

  void favour_lowest_rows(double rate) {
    const auto [lowest, highest] = std::ranges::minmax(values_);
    if (!(highest - lowest > 0)) return;
    for (std::size_t k = 0; k < weights_.size(); ++k) {
      weights_[k] *= std::exp(rate * (lowest - values_[k]) / (highest - lowest));
    }
  }

  void conclude(const Attempt& worst, const Box& rest, Assessment& result) {
    for (std::size_t j = 0; j < rest.size(); ++j) result.rest.box[sides_[j]] = rest[j];
    if (steps_ < 0) return;
    result.point.reserve(region_.box.size());
    for (const Bounds& side : region_.box) result.point.push_back(side.approx_middle());
    for (std::size_t j = 0; j < rest.size(); ++j) result.point[sides_[j]] = worst.corner[j];
    result.value = probe_.approximate(worst.corner, goals_.goals[result.goal]);

    double share_left = 1;
    double best = -1;
    for (std::size_t j = 0; j < rest.size(); ++j) {
      const double left = rest[j] == whole_[j] ? 1 : rest[j].approx_width() / whole_[j].approx_width();
      const double middle = rest[j].approx_middle();
      const double merit = worst.has_slack && worst.shares[j] > 0 ? worst.shares[j] * left : 0;
      share_left *= left;
      if (!(rest[j].lower < middle && middle < rest[j].upper) || merit < best) continue;
      if (merit == best && rest[j].approx_width() <= result.rest.box[*result.cut].approx_width()) continue;
      best = merit;
      result.cut = sides_[j];
    }
    result.has_slack = worst.has_slack;
    result.is_exhausted = !result.cut || (!worst.has_slack && goals_.goals[result.goal].size() == 1);
    if (share_left < share_worth_another_pass) result.cut.reset();
  }

  Probe& probe_;
  const Goals& goals_;
  const Region& region_;
  const Budget& budget_;
  /// How often the lines are steered. Below 0, not even a sum is bounded.
  int steps_;
  std::span<const std::uint32_t> sides_ = probe_.inputs();
  Box whole_;
  std::vector<double> weights_;
  std::vector<double> values_;
};

}  // namespace

std::size_t Region::bytes() const {
  std::size_t shared = 0;
  if (knowledge) {
    for (const Box& node : knowledge->nodes) shared += node.size() * sizeof(Bounds);
    if (const std::optional<ShrunkRegion>& shrunk = knowledge->shrunk) {
      shared += 400 + 3 * shrunk->arguments.size() * sizeof(double);
      if (shrunk->work > 0) shared += shrunk->network->weights.size() * sizeof(double);
    }
  }
  return shared / 2 + box.size() * sizeof(Bounds) + open.size() * sizeof(std::uint32_t) + 64;
}

std::vector<Region> Assessment::parts() && {
  std::vector<Region> parts;
  if (rest.open.empty()) return parts;
  parts.reserve(2);
  if (cut) parts.push_back(rest);
  parts.push_back(std::move(rest));
  if (!cut) return parts;
  const double middle = parts[0].box[*cut].approx_middle();
  const bool upper_last = point[*cut] > middle;
  parts[upper_last ? 0 : 1].box[*cut].upper = middle;
  parts[upper_last ? 1 : 0].box[*cut].lower = middle;
  return parts;
}

Splitter::Splitter(const RoundedGraph& rounded, const Goals& goals, unsigned threads, const Budget& budget)
    : rounded_(rounded), goals_(goals), threads_(threads), budget_(budget), probes_(thread_count(threads)) {}

Assessment Splitter::assess(const Region& region, std::span<const double> levels, unsigned worker, Steering steering) {
  if (levels.size() != goals_.goals.size()) throw std::logic_error("every goal needs a level");
  const Knowledge* known = region.knowledge.get();
  Knowledge learnt;
  Assessment result;
  if (known != nullptr && known->shrunk) {
    ShrunkProbe& probe = probes_[worker];
    probe.load(*known->shrunk, region.box);
    result = Bounding(probe, goals_, region, budget_, steering.is_wanted ? few_steps : -1).run(levels, steering.focus);
    if (!result.rest.open.empty()) learnt.shrunk = probe.shrunk(rows_of(goals_, result.rest.open));
  } else {
    const bool is_whole = known == nullptr || known->untightened;
    learnt.work_of_step = known != nullptr && is_whole ? 1.25 * known->work_of_step : work_per_tightening;
    RelaxedGraph relaxed(rounded_, region.box,
                         {.known = known != nullptr && !known->nodes.empty() ? &known->nodes : nullptr,
                          .work = learnt.work_of_step,
                          .first_unit = known != nullptr ? known->untightened.value_or(0) : 0,
                          .threads = is_whole && rounded_.work.back() > 1e5 ? threads_ : 1,
                          .budget = &budget_});
    learnt.keeps_graph = known != nullptr && known->keeps_graph;
    if (is_whole) learnt.untightened = relaxed.untightened();
    GraphProbe probe(relaxed, goals_.rows);
    // Steering costs little beside the tightening of a large graph.
    const int steps =
        static_cast<int>(std::clamp<double>(relaxed.work() / (100 * rounded_.work.back()), few_steps, 20));
    result = Bounding(probe, goals_, region, budget_, steering.is_wanted && !learnt.untightened ? steps : -1)
                 .run(levels, steering.focus);
    result.work += relaxed.work();
    if (region.shrinks && !result.rest.open.empty() && !learnt.untightened && !budget_.is_cut_short()) {
      if (!learnt.keeps_graph) learnt.shrunk = shrink(relaxed, goals_.rows, rows_of(goals_, result.rest.open));
    }
    if (!learnt.shrunk) learnt.nodes = std::move(relaxed).bounds();
  }
  constexpr double work_of_bookkeeping = 2e4;
  result.work += work_of_bookkeeping + (learnt.shrunk ? learnt.shrunk->work : 0);
  if (!result.rest.open.empty()) result.rest.knowledge = std::make_shared<Knowledge>(std::move(learnt));
  return result;
}

}  // namespace squasher::regions
