// The mean value theorem in long intervals, on exact boxes.

#include "embedded/check/question.hpp"
#include "regions/exact_box.hpp"
#include "search/branch_and_bound.hpp"
#include "squasher/evaluate/points.hpp"

namespace squasher::embedded {
namespace {

constexpr Bits bits{256};

class PreciseSearch {
 public:
  PreciseSearch(const Question& question, std::uint32_t goal)
      : question_(question), conjunction_(question.unsafe.conjunctions[goal]) {}

  Outcome<InputBox, Counterexample> examine(InputBox box) const {
    const std::vector<Interval> sides = regions::intervals_around(box, bits);
    std::vector<Rational> middle;
    for (const Range& side : box) middle.push_back((*side.low + *side.high) / 2);
    const std::vector<Interval> centre = convert_all<Interval>(middle, bits);
    const std::vector<Interval> at_centre = graph_outputs(graph_, weights_, centre, bits);
    Points<Interval> points{weights_, true, bits};
    const std::vector<PointValue<Interval>> forward = sweep_forward(graph_, points, {sides});

    double lowest = regions::infinity;
    std::vector<Interval> steepness(box.size());
    for (const std::uint32_t place : conjunction_) {
      const LinearInequality& inequality = question_.unsafe.inequalities[place];
      std::vector<Interval> slopes = gradient(inequality, forward);
      Interval value = value_of(inequality, centre, at_centre, bits);
      for (std::size_t j = 0; j < box.size(); ++j) value += slopes[j] * (sides[j] - centre[j]);
      value = intersect(value, value_of(inequality, sides, forward.back().values, bits)).value();
      if (is_met(inequality, value) == Verdict::refuted) return {};
      if (value.upper_double() > lowest) continue;
      lowest = value.upper_double();
      steepness = std::move(slopes);
    }

    Outcome<InputBox, Counterexample> outcome;
    std::vector<Exact> corner;
    corner.reserve(box.size());
    for (std::size_t j = 0; j < box.size(); ++j) {
      corner.emplace_back(steepness[j].approx_double() > 0 ? *box[j].high : *box[j].low);
    }
    if (question_.seeks_counterexamples) outcome.finding = question_.confirm(std::move(corner));
    if (conjunction_.size() == 1 && move_to_faces(box, steepness)) {
      outcome.pieces.push_back({std::move(box), {lowest}});
      return outcome;
    }
    std::vector<double> merits;
    merits.reserve(box.size());
    for (std::size_t j = 0; j < box.size(); ++j) {
      merits.push_back(box[j].is_point() ? -1
                                         : ((abs(steepness[j]) + Interval(1e-30)) * sides[j].width()).upper_double());
    }
    const auto cut = static_cast<std::size_t>(std::ranges::max_element(merits) - merits.begin());
    outcome.pieces.assign(2, {.part = box, .bounds = {lowest}, .is_final = merits[cut] < 0});
    outcome.pieces[0].part[cut].high = outcome.pieces[1].part[cut].low = middle[cut];
    return outcome;
  }

 private:
  [[nodiscard]] std::vector<Interval> gradient(const LinearInequality& inequality,
                                               const std::vector<PointValue<Interval>>& forward) const {
    std::vector<Interval> seed(graph_.outputs());
    for (const auto& [index, weight] : inequality.outputs) seed[index] += Interval(weight, bits);
    Derivatives<Interval> derivatives{weights_, forward};
    std::vector<Interval> slopes = sweep_backward(graph_, derivatives, graph_.output_node(), std::move(seed));
    for (const auto& [index, weight] : inequality.inputs) slopes[index] += Interval(weight, bits);
    return slopes;
  }

  /// Where a function is monotone along a side, its maximum lies on one face. Returns whether the box shrank.
  static bool move_to_faces(InputBox& box, const std::vector<Interval>& slopes) {
    bool shrank = false;
    for (std::size_t j = 0; j < box.size(); ++j) {
      const bool rises = at_least(slopes[j], 0) == Verdict::proved;
      if (box[j].is_point() || (!rises && at_most(slopes[j], 0) != Verdict::proved)) continue;
      (rises ? box[j].low : box[j].high) = rises ? box[j].high : box[j].low;
      shrank = true;
    }
    return shrank;
  }

  const Question& question_;
  const std::vector<std::uint32_t>& conjunction_;
  const Graph& graph_ = question_.rounded.graph;
  std::vector<Interval> weights_ = graph_.weights_as<Interval>(bits);
};

}  // namespace

CheckResult decide_precisely(const Question& question, const regions::Box& part, std::uint32_t goal,
                             const Budget& budget) {
  InputBox box = question.unsafe.box;
  for (std::size_t j = 0; j < box.size(); ++j) {
    box[j] = {std::max(*box[j].low, Rational(part[j].lower)), std::min(*box[j].high, Rational(part[j].upper))};
    if (box[j].is_empty()) return {Verdict::proved};
  }
  const PreciseSearch precise(question, goal);
  BranchAndBound<InputBox, Counterexample> search(1, {.threads = 1});
  search.add({std::move(box)});
  CheckResult result;
  const auto record = [&](Counterexample& found) {
    result = {Verdict::refuted, std::move(found)};
    return false;
  };
  Budget own = budget.with_work(std::clamp(2e6 / question.rounded.work.back(), 8.0, 600.0));
  search.run({.examine = [&](Piece<InputBox>& piece, Turn) { return precise.examine(std::move(piece.part)); },
              .record = record},
             own);
  if (search.is_empty() && !result.counterexample) result.verdict = Verdict::proved;
  return result;
}

}  // namespace squasher::embedded
