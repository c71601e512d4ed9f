#include <fmt/core.h>

#include "embedded/check/question.hpp"
#include "regions/neurons/steering.hpp"
#include "regions/splitting/graph_probe.hpp"
#include "search/branch_and_bound.hpp"

namespace squasher::embedded {
namespace {

using namespace regions;

/// The search ends once so many parts stay undecided although no split would help them.
constexpr std::size_t most_given_up = 64;
constexpr std::size_t most_splits = 2000;
constexpr int steps_per_climb = 16;

/// A neuron's range in a part, and the splits before.
struct Split {
  std::shared_ptr<const Split> before;
  std::size_t unit;
  Neuron neuron;
  bool is_above;
  std::size_t depth;
};

/// The inputs at which the split neurons are in their ranges, for one goal.
struct Part {
  std::uint32_t goal = 0;
  std::shared_ptr<const Split> split = {};
  /// The parent's.
  std::shared_ptr<const Steering> steering = {};
};

struct Finding {
  std::optional<Counterexample> counterexample = {};
  std::optional<Part> given_up = {};
};

class NeuronSplitting {
 public:
  NeuronSplitting(const Question& question, Budget& budget) : question_(question), budget_(budget) {}

  std::optional<CheckResult> run() {
    const bool has_network = flatten();
    if (has_network && lagrangian_->row_layer() > 1) {
      drop_easy_goals();
      if (!open_.empty()) tighten_neurons();
      drop_easy_goals();
    }
    if (open_.empty()) return CheckResult{.verdict = Verdict::proved, .parts = 1};
    if (budget_.is_over()) return CheckResult{.share_left = 1, .ran_out = true, .parts = 1};
    if (!has_network) return {};

    for (const std::uint32_t goal : open_) search_.add({.part = {goal}});
    const SearchEnd end =
        search_.run({.examine = [this](Piece<Part>& piece, Turn turn) { return examine(piece.part, turn); },
                     .record = [this](Finding& finding) { return record(finding); },
                     .status = [this] { return fmt::format("{} parts, split at neurons", search_.examined()); }},
                    budget_);
    CheckResult result{.counterexample = std::move(counterexample_), .parts = search_.examined()};
    if (result.counterexample) {
      result.verdict = Verdict::refuted;
    } else if (search_.is_empty() && given_up_.empty()) {
      result.verdict = Verdict::proved;
    } else {
      result.share_left = share_left();
      result.ran_out = end == SearchEnd::out_of_budget || budget_.is_cut_short();
    }
    return result;
  }

 private:
  using Result = Outcome<Part, Finding>;

  /// Bounds the goals on the graph. Returns whether some are left, and have a shrunk network.
  bool flatten() {
    RelaxedGraph relaxed(question_.rounded, question_.box, {.threads = question_.threads, .budget = &budget_});
    GraphProbe probe(relaxed, question_.goals.rows);
    const RowList rows = rows_of(question_.goals, open_);
    const LinearBounds each = probe.bound_each(rows);
    budget_.spend(relaxed.work() + probe.work);
    std::erase_if(open_, [&](std::uint32_t goal) {
      return std::ranges::any_of(question_.goals.goals[goal], [&](std::uint32_t row) {
        return each.maximum(static_cast<std::size_t>(std::ranges::lower_bound(rows, row) - rows.begin()),
                            question_.box) < 0;
      });
    });
    if (open_.empty() || budget_.is_over()) return false;
    std::optional<ShrunkRegion> region = shrink(relaxed, question_.goals.rows, rows_of(question_.goals, open_));
    if (region) load(std::move(*region));
    return region.has_value();
  }

  void load(ShrunkRegion region) {
    budget_.spend(region.work);
    network_ = region.network;
    lagrangian_.emplace(std::move(region));
    neurons_.assign(network_->first_row(), {});
    for (const ShrunkNetwork::Layer& layer : std::span(network_->layers).first(lagrangian_->row_layer())) {
      for (std::size_t v = layer.first; v < layer.first + layer.count; ++v) {
        neurons_[v] = Neuron(*layer.curve, lagrangian_->arguments()[v]);
      }
    }
  }

  [[nodiscard]] std::vector<const Neuron*> neurons_of(const Part& part) const {
    std::vector<const Neuron*> neurons(neurons_.size());
    for (std::size_t v = 0; v < neurons.size(); ++v) neurons[v] = &neurons_[v];
    for (const Split* split = part.split.get(); split != nullptr; split = split->before.get()) {
      if (!neurons[split->unit]->is_split) neurons[split->unit] = &split->neuron;
    }
    return neurons;
  }

  void drop_easy_goals() {
    const std::vector<const Neuron*> neurons = neurons_of({});
    std::vector<Steering::Result> results(question_.goals.goals.size());
    parallel_for(budget_.is_over() ? 0 : open_.size(), question_.threads, [&](std::size_t task, unsigned /*worker*/) {
      if (budget_.is_cut_short()) return;
      const StandardFloatEnvironment environment;
      Sweep sweep(1, network_->units());
      results[open_[task]] =
          descent(*lagrangian_, question_.goals.goals[open_[task]], neurons)->bound(neurons, sweep, budget_);
    });
    for (const std::uint32_t goal : open_) budget_.spend(results[goal].work);
    std::erase_if(open_, [&](std::uint32_t goal) { return results[goal].bound < 0; });
  }

  void tighten_neurons() {
    tighten(*lagrangian_, neurons_, question_.threads, budget_);
    ShrunkRegion region{network_, lagrangian_->arguments()};
    std::vector<Relaxation> relaxations(neurons_.size());
    for (std::size_t v = network_->first_neuron(); v < neurons_.size(); ++v) {
      region.arguments[v] = neurons_[v].z;
      relaxations[v] = neurons_[v].curve->relax(neurons_[v].z);
    }
    load(shrink(std::move(region), relaxations, rows_of(question_.goals, open_)));
  }

  bool record(Finding& finding) {
    if (finding.given_up) given_up_.push_back(std::move(*finding.given_up));
    counterexample_ = std::move(finding.counterexample);
    return !counterexample_ && given_up_.size() < most_given_up;
  }

  [[nodiscard]] Result examine(const Part& part, Turn turn) const {
    const std::vector<const Neuron*> neurons = neurons_of(part);
    const RowList& rows = question_.goals.goals[part.goal];
    std::shared_ptr<Steering> steering =
        part.split ? part.steering->split(part.split->unit, part.split->neuron, part.split->is_above)
                   : simplex(*lagrangian_, rows, neurons);
    if (!steering) steering = descent(*lagrangian_, rows, neurons);
    Sweep sweep(1, network_->units());
    const auto [bound, cut, work] = steering->bound(neurons, sweep, budget_);
    Result result{.work = work};
    if (bound < 0) return result;

    const std::size_t depth = part.split ? part.split->depth + 1 : 1;
    const bool is_last = !cut || depth > most_splits || !(neurons[cut->unit]->z.contains(cut->at));
    if (question_.seeks_counterexamples) seek(part, sweep, is_last, turn, result);
    if (is_last && !result.finding) result.finding = Finding{.given_up = Part{part.goal, part.split}};
    if (is_last) return result;
    const Neuron& whole = *neurons[cut->unit];
    for (const bool is_above : {false, true}) {
      Neuron half(*whole.curve, is_above ? Bounds{cut->at, whole.z.upper} : Bounds{whole.z.lower, cut->at});
      half.is_split = true;
      auto split = std::make_shared<Split>(Split{part.split, cut->unit, half, is_above, depth});
      result.pieces.push_back({{part.goal, std::move(split), steering}, {bound}, 0, steering->bytes() + sizeof(Split)});
    }
    return result;
  }

  /// Tries the sweep's inputs. About an eighth of the work goes into climbing from there.
  void seek(const Part& part, Sweep& sweep, bool is_last, Turn turn, Result& result) const {
    lagrangian_->follow(lagrangian_->row_layer(), sweep,
                        [&](std::size_t, std::size_t v, double z) { return neurons_[v].curve->approximate(z); });
    Peak peak{.goal = part.goal, .value = infinity};
    for (const std::uint32_t row : question_.goals.goals[part.goal]) {
      peak.value = std::min(peak.value, sweep.values[network_->unit_of_row(row)]);
    }
    const double climb_work = 18 * steps_per_climb * question_.rounded.work.back();
    const bool climbs = !part.split || RandomStream(5, turn.serial).chance(result.work / (8 * climb_work));
    if (peak.value < 0 && !climbs && !is_last) return;
    for (const Bounds& side : question_.box) peak.point.push_back(side.approx_middle());
    for (std::size_t j = 0; j < network_->inputs.size(); ++j) peak.point[network_->inputs[j]] = sweep.values[1 + j];
    result.work += climb_work;
    if (peak.value < 0)
      Climber(question_.rounded, question_.goals, question_.box, budget_).climb({&peak, 1}, steps_per_climb);
    if (peak.value < 0 && !is_last) return;
    if (std::optional<Counterexample> found = question_.confirm(peak, budget_))
      result.finding = Finding{std::move(found)};
  }

  /// Parts have no simple volume, so this counts random points that lie in one.
  [[nodiscard]] double share_left() const {
    constexpr std::size_t samples = 100;
    Sweep sweep(samples, network_->units());
    RandomStream random(6, 0);
    for (std::size_t at = 0; at < sweep.values.size(); at += sweep.units) {
      for (std::size_t u = 0; u < network_->first_neuron(); ++u) {
        const Bounds side = lagrangian_->arguments()[u];
        sweep.values[at + u] = side.lower + random.uniform() * side.approx_width();
      }
    }
    std::vector<double> arguments(sweep.values.size());
    lagrangian_->follow(lagrangian_->row_layer(), sweep, [&](std::size_t column, std::size_t v, double z) {
      arguments[column * sweep.units + v] = z;
      return neurons_[v].curve->approximate(z);
    });
    std::vector<bool> is_open(samples);
    const auto mark = [&](const Part& part) {
      for (std::size_t k = 0; k < samples; ++k) {
        const Split* split = is_open[k] ? nullptr : part.split.get();
        while (split != nullptr && split->neuron.z.contains(arguments[k * sweep.units + split->unit])) {
          split = split->before.get();
        }
        is_open[k] = split == nullptr;
      }
    };
    std::ranges::for_each(given_up_, mark);
    search_.for_each_open([&](const Piece<Part>& piece) { mark(piece.part); });
    return std::max(1.0, static_cast<double>(std::count(is_open.begin(), is_open.end(), true))) / samples;
  }

  const Question& question_;
  Budget& budget_;
  std::vector<std::uint32_t> open_ = question_.all_goals;
  std::shared_ptr<const ShrunkNetwork> network_;
  std::optional<Lagrangian> lagrangian_;
  /// By unit, on the whole box.
  std::vector<Neuron> neurons_;
  BranchAndBound<Part, Finding> search_{1, {.threads = question_.threads, .bytes = 1 << 25, .work_for_threads = 2e6}};
  std::optional<Counterexample> counterexample_;
  std::vector<Part> given_up_;
};

}  // namespace

std::optional<CheckResult> split_neurons(const Question& question, Budget& budget) {
  return NeuronSplitting(question, budget).run();
}

}  // namespace squasher::embedded
