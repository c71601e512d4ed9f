#include "embedded/extreme.hpp"

#include "embedded/enclosure.hpp"
#include "embedded/slope_choice.hpp"

namespace squasher::embedded {
namespace {

/// A climb costs about this many multiply-adds per weight.
constexpr double climb_work = 150;

Chain<Ball> with_one_output(Chain<Ball> chain, std::size_t output, int sign) {
  ChainLayer<Ball>& last = chain.back();
  std::vector<Ball> row(last.row(output), last.row(output) + last.shape.row_size());
  for (Ball& weight : row) weight = sign > 0 ? weight : -weight;
  last = {{last.shape.inputs, 1, Activation::identity}, 1, std::move(row)};
  return chain;
}

/// Where the output is monotone along a side, its maximum lies on one face. Returns whether the box shrank.
bool shrink_to_faces(Box& box, const std::vector<Ball>& gradient) {
  bool shrank = false;
  for (std::size_t j = 0; j < box.size(); ++j) {
    const Bounds slope = bounds_of(gradient[j]);
    if (box[j].lower == box[j].upper || (slope.lower < 0 && slope.upper > 0)) continue;
    box[j].lower = box[j].upper = slope.lower >= 0 ? box[j].upper : box[j].lower;
    shrank = true;
  }
  return shrank;
}

}  // namespace

ExtremeSearch::ExtremeSearch(const Chain<Interval>& chain, const Chain<Ball>& balls, std::size_t output, int sign,
                             Box box, double work)
    : chain_(chain),
      output_(output),
      sign_(sign),
      box_(std::move(box)),
      balls_(with_one_output(balls, output, sign)),
      plain_(convert_chain<double>(balls_)) {
  const double starts = std::clamp(work / (climb_work * static_cast<double>(weight_count(plain_))), 1.0, 32.0);
  peak_ = climb_from_many(plain_, box_, static_cast<std::size_t>(starts));
}

/// `Interval` has no limit on the exponent.
double ExtremeSearch::bound_by_intervals(const Box& box) const {
  std::vector<Interval> values;
  for (const Bounds& side : box) values.emplace_back(side.lower, side.upper);
  for (const ChainLayer<Interval>& layer : chain_) {
    values = pre_activate(layer, values);
    if (&layer != &chain_.back()) activate<Interval>(layer.shape, layer.groups, values.data(), nullptr);
  }
  return (sign_ * values[output_]).upper_double();
}

Assessment ExtremeSearch::assess(Box& box, std::size_t serial) const {
  Assessment assessment{.bounds = {infinity}, .passes = 0};
  ChainEnclosure enclosure;
  std::vector<Ball> gradient;
  do {
    enclosure = enclose_chain(balls_, box);
    gradient = sensitivities(balls_, enclosure.relaxations).to_inputs;
    assessment.bounds[0] = std::min(assessment.bounds[0], enclosure.pre_activations.back().front().upper);
    assessment.passes += 1;
  } while (shrink_to_faces(box, gradient));
  if (peak_.value < assessment.bounds[0] && assessment.bounds[0] < infinity) {
    choose_slopes(plain_, box, enclosure);
    substitute_back(balls_, box, enclosure);
    assessment.bounds[0] = std::min(assessment.bounds[0], enclosure.pre_activations.back().front().upper);
    assessment.passes += 1;
  }
  if (assessment.bounds[0] == infinity) {
    assessment.bounds[0] = bound_by_intervals(box);
    assessment.passes += 10;
  }
  assessment.merits = cut_merits(box, gradient);

  std::vector<double> corner(box.size());
  for (std::size_t j = 0; j < box.size(); ++j)
    corner[j] = enclosure.trend[j].midpoint() > 0 ? box[j].upper : box[j].lower;
  Peak best = serial % 64 == 0 ? climb(plain_, box_, corner) : Peak{corner, value_at(corner)};
  if (!(best.value > peak_.value)) best = peak_;
  assessment.reached = {best.value};
  assessment.point = std::move(best.point);
  return assessment;
}

SplittingResult ExtremeSearch::bound(SplittingJob job) {
  job.assess = [this](Box& box, std::size_t serial) { return assess(box, serial); };
  job.work_per_box = zonotope_work(balls_) + 8 * static_cast<double>(weight_count(balls_));
  SplittingResult result = split_and_bound(box_, job);
  if (!result.point.empty()) peak_ = climb(plain_, box_, result.point);
  return result;
}

}  // namespace squasher::embedded
