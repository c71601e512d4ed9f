#include <fmt/core.h>

#include "embedded/check/question.hpp"
#include "regions/splitting/splitter.hpp"
#include "search/branch_and_bound.hpp"

namespace squasher::embedded {
namespace {

using namespace regions;

/// Once so many parts have been given up, no more are tried in high precision.
constexpr int most_precise_failures = 4;
/// In multiply-adds: how long to look on for a counterexample that also fails in float32.
constexpr double work_for_float32 = 1e9;

struct Finding {
  std::optional<Counterexample> counterexample = {};
  /// Its share of the box, if a part stays undecided.
  std::optional<double> given_up = {};
};

class InputSplitting {
 public:
  InputSplitting(const Question& question, Budget& budget) : question_(question), budget_(budget) {}

  CheckResult run() {
    search_.add({.part = {question_.box, question_.all_goals}});
    const SearchEnd end = search_.run(
        {.examine = [this](Piece<Region>& piece, Turn turn) { return examine(piece.part, turn); },
         .record = [this](Finding& finding) { return record(finding); },
         .is_settled = [this](std::size_t, double) { return budget_.work_spent() > last_work_; },
         .status =
             [this] { return fmt::format("{} parts, {:.3g}% of the box left", search_.examined(), 100 * left()); }},
        budget_);
    if (counterexample_)
      return {.verdict = Verdict::refuted, .counterexample = counterexample_, .parts = search_.examined()};
    if (search_.is_empty() && failures_ == 0) return {.verdict = Verdict::proved, .parts = search_.examined()};
    return {.share_left = left(), .ran_out = end == SearchEnd::out_of_budget, .parts = search_.examined()};
  }

 private:
  using Result = Outcome<Region, Finding>;

  [[nodiscard]] double share_of(const Box& part) const {
    double share = 1;
    for (std::size_t j = 0; j < part.size(); ++j) {
      if (part[j] != question_.box[j]) share *= part[j].approx_width() / question_.box[j].approx_width();
    }
    return share;
  }

  [[nodiscard]] double left() const {
    double share = given_up_;
    search_.for_each_open([&](const Piece<Region>& piece) { share += share_of(piece.part.box); });
    return std::min(share, 1.0);
  }

  bool record(Finding& finding) {
    if (finding.given_up) ++failures_, given_up_ += *finding.given_up;
    if (!finding.counterexample) return true;
    const bool is_robust = finding.counterexample->fails_in_float32;
    if (!counterexample_) last_work_ = budget_.work_spent() + work_for_float32;
    if (!counterexample_ || is_robust) counterexample_ = std::move(finding.counterexample);
    return !is_robust;
  }

  Result examine(Region& region, Turn turn) {
    if (question_.program != nullptr) {
      CheckResult tried = decide_on_grid(question_, region.box);
      Result result{.work = 4 * static_cast<double>(tried.parts) * question_.rounded.work.back()};
      if (tried.counterexample && question_.seeks_counterexamples) {
        result.finding = Finding{std::move(tried.counterexample)};
      } else if (tried.counterexample) {
        result.finding = Finding{.given_up = share_of(region.box)};
      }
      if (tried.verdict != Verdict::undecided) return result;
    }
    Assessment assessment = splitter_.assess(region, levels_, turn.worker);
    Result result{.work = assessment.work};
    if (assessment.rest.open.empty()) return result;
    if (question_.seeks_counterexamples) seek(assessment, turn, result);
    if (result.finding && result.finding->counterexample->fails_in_float32) return result;

    // A side can be halved about 52 times, and a cut need not be a halving. Integers are halved until they are few.
    if (question_.program == nullptr && (assessment.is_exhausted || region.depth > 64 * (region.box.size() + 1))) {
      if (!result.finding) settle(assessment, result);
      std::erase(assessment.rest.open, assessment.goal);
      assessment.cut.reset();
    }
    // Shrinking adds up the errors of merged neurons by their sizes. On the graph, a program's errors can cancel.
    if (question_.program != nullptr && !assessment.has_slack && region.shrinks) {
      assessment.rest.shrinks = false;
      assessment.rest.knowledge.reset();
      assessment.cut.reset();
    }
    const double bound = *std::ranges::max_element(assessment.bounds);
    for (Region& part : std::move(assessment).parts()) {
      const std::size_t bytes = part.bytes();
      result.pieces.push_back({std::move(part), {bound}, 0, bytes});
    }
    return result;
  }

  /// About an eighth of the work goes into attacks, on the part or on the whole box.
  void seek(const Assessment& assessment, Turn turn, Result& result) const {
    std::optional<Counterexample> found;
    if (assessment.value >= 0) {
      found = question_.confirm({assessment.goal, assessment.point}, budget_);
      result.work += question_.attack_work();
    }
    RandomStream random(4, turn.serial);
    // A program can fail by its rounding alone, which the graph's values do not show.
    if (!found && question_.program != nullptr && !assessment.point.empty() && random.chance(0.25)) {
      found = replay(question_, assessment.point);
    }
    if (!found && random.chance(assessment.work / (8 * question_.attack_work()))) {
      Question::Attack attack =
          random.chance(0.5) ? question_.attack(assessment.rest.box, assessment.rest.open, 1 + turn.serial, budget_)
                             : question_.attack(question_.box, question_.all_goals, 1 + turn.serial, budget_);
      found = std::move(attack.counterexample);
      result.work += attack.work;
    }
    if (found) result.finding = Finding{std::move(found)};
  }

  /// Takes the goal that is left open by rounding alone to a finer arithmetic.
  void settle(const Assessment& assessment, Result& result) const {
    if (!assessment.rest.knowledge->keeps_graph) {
      const auto knowledge = std::make_shared<Knowledge>(Knowledge{.keeps_graph = true});
      result.pieces.push_back({.part = {assessment.rest.box, {assessment.goal}, knowledge}});
      return;
    }
    CheckResult precise;
    if (failures_ < most_precise_failures && !counterexample_) {
      precise = decide_precisely(question_, assessment.rest.box, assessment.goal, budget_);
    }
    if (precise.verdict == Verdict::refuted) result.finding = Finding{std::move(precise.counterexample)};
    if (precise.verdict == Verdict::undecided) result.finding = Finding{.given_up = share_of(assessment.rest.box)};
  }

  const Question& question_;
  Budget& budget_;
  std::vector<double> levels_ = std::vector<double>(question_.goals.goals.size(), 0);
  Splitter splitter_{question_.rounded, question_.goals, question_.threads, budget_};
  /// Little memory, since going depth first keeps the networks in the cache.
  BranchAndBound<Region, Finding> search_{
      1, {.threads = question_.threads, .bytes = 1 << 24, .work_for_threads = 2e6, .least_round = 64}};
  std::optional<Counterexample> counterexample_;
  double last_work_ = infinity;
  double given_up_ = 0;
  int failures_ = 0;
};

}  // namespace

CheckResult split_inputs(const Question& question, Budget& budget) { return InputSplitting(question, budget).run(); }

}  // namespace squasher::embedded
