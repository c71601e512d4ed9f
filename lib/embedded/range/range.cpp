#include "squasher/embedded/range.hpp"

#include <fmt/core.h>

#include <numeric>

#include "embedded/range/options.hpp"
#include "embedded/range/witnesses.hpp"
#include "regions/exact_box.hpp"
#include "regions/splitting/splitter.hpp"
#include "search/branch_and_bound.hpp"
#include "squasher/evaluate/points.hpp"

namespace squasher {
namespace {

using namespace regions;

/// In multiply-adds, whatever the effort.
constexpr double work_of_first_climbs = 4e8;
constexpr int steps_per_climb = 24;
constexpr std::size_t most_goals_together = 16;

/// Goal 2k is the negative of output k, and goal 2k + 1 is that output.
Goals both_ends(std::size_t outputs) {
  Goals ends;
  for (std::uint32_t goal = 0; goal < 2 * outputs; ++goal) {
    ends.rows.push_back({.outputs = {{goal / 2, goal % 2 == 0 ? -1.0 : 1.0}}});
    ends.goals.push_back({goal});
  }
  return ends;
}

/// `bounds` are those of the open goals.
Piece<Region> piece_of(Region region, std::span<const double> bounds) {
  const std::uint32_t first = region.open.front();
  std::vector<double> by_goal(region.open.back() - first + 1, -infinity);
  for (std::size_t k = 0; k < region.open.size(); ++k) by_goal[region.open[k] - first] = bounds[k];
  const std::size_t bytes = region.bytes();
  return {std::move(region), std::move(by_goal), first, bytes};
}

/// A search goes through all wider gaps first, so that more effort only continues it.
std::vector<double> gaps_of(const RangeOptions& options) {
  if (options.gap) return {*options.gap};
  std::vector<double> gaps = {embedded::default_gap};
  for (double effort = 10; gaps.size() < 9 && (options.seconds || effort <= options.effort); effort *= 10) {
    gaps.push_back(gaps.back() / 10);
  }
  return gaps;
}

/// A goal's maximum is at most the larger of its level and its pieces' bounds, whatever the level is. The level is
/// the highest value found.
class RangeSearch {
 public:
  RangeSearch(const Graph& graph, const InputBox& box, const RangeOptions& options, Budget& budget)
      : exact_box_(box), options_(options), budget_(budget), rounded_(graph) {
    std::iota(all_goals_.begin(), all_goals_.end(), 0);
    for (Bounds& side : finite_box_)
      side = {std::clamp(side.lower, -1e308, 1e308), std::clamp(side.upper, -1e308, 1e308)};
  }

  std::vector<OutputRange> run() {
    const Box by_intervals = RelaxedGraph(rounded_, box_, {.work = 0}).bounds().back();
    std::vector<double> bounds;
    for (const Bounds& output : by_intervals) bounds.insert(bounds.end(), {-output.lower, output.upper});
    find_first_peaks(bounds);
    search_.add({.part = {box_, all_goals_}, .bounds = bounds});
    const std::vector<double> gaps = gaps_of(options_);
    for (const double gap : gaps) {
      gap_ = gap;
      if (search_.run(rules(), budget_) == SearchEnd::out_of_budget) break;
    }
    gap_ = gaps.back();
    return ranges(beyond_double(by_intervals));
  }

 private:
  using Search = BranchAndBound<Region, Peak>;

  void find_first_peaks(const std::vector<double>& bounds) {
    const double sweeps = work_of_first_climbs / rounded_.work.back();
    const double steps = sweeps / (2 * static_cast<double>(all_goals_.size()));
    Climber climber(rounded_, goals_, finite_box_, budget_);
    std::vector<Peak> starts;
    for (int round = 0; round < std::clamp(steps / steps_per_climb, 1.0, 8.0); ++round) {
      RandomStream random(0, static_cast<std::uint64_t>(round));
      for (Peak& peak : climber.sample(all_goals_, sweeps > 1000 ? 32 : 4, random)) starts.push_back(std::move(peak));
    }
    climber.climb(starts, static_cast<int>(std::clamp<double>(steps, 2, steps_per_climb)), 0.5);
    peaks_.assign(starts.begin(), starts.begin() + std::ssize(all_goals_));
    for (Peak& peak : starts) {
      peak.value = std::min(peak.value, bounds[peak.goal]);
      record(peak);
    }
  }

  void record(Peak& peak) {
    if (!(peak.value > levels_[peak.goal] && peak.value < infinity)) return;
    levels_[peak.goal] = peak.value;
    peaks_[peak.goal] = std::move(peak);
  }

  [[nodiscard]] double width_found(std::size_t goal) const { return std::max(0.0, levels_[goal] + levels_[goal ^ 1U]); }
  [[nodiscard]] double bound(std::size_t goal) { return std::max(levels_[goal], search_.bound(goal)); }
  [[nodiscard]] bool is_settled(std::size_t goal, double bound) const {
    const double rounding = 16 * rounded_.rounding.error(std::abs(levels_[goal]));
    return bound == -infinity ||
           (levels_[goal] > -infinity && bound - levels_[goal] <= gap_ * width_found(goal) + rounding);
  }

  Search::Rules rules() {
    return {.examine =
                [this](Piece<Region>& piece, Turn turn) {
                  const Knowledge* known = piece.part.knowledge.get();
                  return known == nullptr || known->untightened ? tighten(piece, turn) : split(piece, turn);
                },
            .record =
                [this](Peak& peak) {
                  record(peak);
                  return true;
                },
            .is_settled = [this](std::size_t goal, double bound) { return is_settled(goal, bound); },
            .status =
                [this] {
                  double ratio = 1;
                  for (std::size_t goal = 0; goal < levels_.size(); goal += 2) {
                    ratio = std::max(ratio, (bound(goal) + bound(goal + 1)) / width_found(goal));
                  }
                  return fmt::format("{} parts, at most {:.5g} times as wide as found", search_.examined(), ratio);
                }};
  }

  /// All goals share the work on the whole box.
  Outcome<Region, Peak> tighten(const Piece<Region>& piece, Turn turn) {
    const std::vector<double> no_levels(levels_.size(), -infinity);
    Assessment whole = splitter_.assess(piece.part, no_levels, turn.worker, {.is_wanted = false});
    Outcome<Region, Peak> outcome{.work = whole.work};
    const std::size_t group = whole.rest.knowledge->untightened ? all_goals_.size() : most_goals_together;
    for (std::size_t first = 0; first < all_goals_.size(); first += group) {
      const std::size_t count = std::min(group, all_goals_.size() - first);
      Region own{box_, {&all_goals_[first], &all_goals_[first] + count}, whole.rest.knowledge};
      outcome.pieces.push_back(piece_of(std::move(own), std::span(whole.bounds).subspan(first, count)));
    }
    return outcome;
  }

  // Halving tightens the neurons' bounds for all goals alike, so they stay together. The one whose turn it is steers.
  Outcome<Region, Peak> split(const Piece<Region>& piece, Turn turn) {
    Assessment assessment =
        splitter_.assess(piece.part, levels_, turn.worker, {.focus = static_cast<std::uint32_t>(turn.goal)});
    Outcome<Region, Peak> outcome{.work = assessment.work};
    if (assessment.rest.open.empty()) return outcome;

    // About an eighth of the work goes into climbing.
    Peak peak{assessment.goal, assessment.point, assessment.value};
    const double work_of_climb = 18 * steps_per_climb * rounded_.work.back();
    if (RandomStream(1, turn.serial).chance(assessment.work / (8 * work_of_climb))) {
      Climber climber(rounded_, goals_, finite_box_, budget_);
      climber.climb({&peak, 1}, steps_per_climb, 0.05);
      outcome.work += climber.work();
    }
    // A level above the piece's bound could be a rounding error that widens the result.
    peak.value = std::min(peak.value, piece.bounds[peak.goal - piece.first_goal]);
    if (peak.value > levels_[peak.goal]) outcome.finding = std::move(peak);

    // Far beyond the range of double, no amount of splitting gives a bound.
    const bool is_hopeless = assessment.bounds.front() == infinity && piece.part.depth > 8;
    if (assessment.is_exhausted || is_hopeless) {
      const auto place = std::ranges::find(assessment.rest.open, assessment.goal) - assessment.rest.open.begin();
      outcome.pieces.push_back({{}, {assessment.bounds[static_cast<std::size_t>(place)]}, assessment.goal, 0, true});
      assessment.rest.open.erase(assessment.rest.open.begin() + place);
      assessment.bounds.erase(assessment.bounds.begin() + place);
    }
    const std::vector<double> bounds = std::move(assessment.bounds);
    for (Region& part : std::move(assessment).parts()) outcome.pieces.push_back(piece_of(std::move(part), bounds));
    return outcome;
  }

  /// `Interval` has no limit on the exponent, but is slow.
  [[nodiscard]] std::vector<Interval> beyond_double(const Box& outputs) const {
    const auto is_extreme = [&](Bounds output) {
      const double least = std::min(std::abs(output.lower), std::abs(output.upper));
      return !output.is_finite() || (rounded_.work.back() < 1e5 && least < 1e-150);
    };
    if (budget_.is_cut_short() || std::ranges::none_of(outputs, is_extreme)) {
      return {outputs.size(), Interval::whole_line()};
    }
    const Graph& graph = rounded_.graph;
    return graph_outputs(graph, graph.weights_as<Interval>(), intervals_around(exact_box_, default_precision));
  }

  std::vector<OutputRange> ranges(const std::vector<Interval>& by_intervals) {
    std::vector<double> losses;
    losses.reserve(all_goals_.size());
    for (const std::uint32_t goal : all_goals_) losses.push_back(gap_ / 100 * width_found(goal));
    std::vector<AttainedValue> found =
        embedded::witnesses(rounded_, goals_, exact_box_, peaks_, losses, options_.threads);
    std::vector<OutputRange> ranges;
    for (std::size_t goal = 0; goal < found.size(); goal += 2) {
      const Interval by_search(-bound(goal), bound(goal + 1));
      OutputRange& range = ranges.emplace_back(
          OutputRange{intersect(by_search, by_intervals[goal / 2]).value().with_precision(default_precision),
                      std::move(found[goal]), std::move(found[goal + 1]),
                      budget_.is_over() && !(is_settled(goal, bound(goal)) && is_settled(goal + 1, bound(goal + 1)))});
      if (less(range.greatest.value, range.least.value) == Verdict::proved) std::swap(range.least, range.greatest);
      range.least.value = intersect(range.least.value, range.enclosure).value();
      range.greatest.value = intersect(range.greatest.value, range.enclosure).value();
    }
    return ranges;
  }

  const InputBox& exact_box_;
  const RangeOptions& options_;
  Budget& budget_;
  RoundedGraph rounded_;
  Box box_ = box_around(exact_box_);
  Box finite_box_ = box_;
  Goals goals_ = both_ends(rounded_.graph.outputs());
  std::vector<std::uint32_t> all_goals_ = std::vector<std::uint32_t>(goals_.goals.size());
  std::vector<double> levels_ = std::vector<double>(goals_.goals.size(), -infinity);
  std::vector<Peak> peaks_;
  double gap_ = 0;
  Splitter splitter_{rounded_, goals_, options_.threads, budget_};
  Search search_{goals_.goals.size(), {.threads = options_.threads, .work_for_threads = 1e6}};
};

}  // namespace

std::vector<OutputRange> output_ranges(const Model& model, const InputBox& box, const RangeOptions& options) {
  const StandardFloatEnvironment environment;
  Budget budget = embedded::budget_of(options);
  const Graph graph = graph_of(model, options.image);
  check_box(box, graph.inputs());
  return RangeSearch(graph, box, options, budget).run();
}

}  // namespace squasher
