#pragma once

// The tests that close a part of a goal's box, in doubles or in intervals of any precision.

#include <cmath>

#include "prover/domains/series.hpp"
#include "prover/numeric/contraction.hpp"
#include "prover/numeric/covering.hpp"
#include "prover/numeric/gradient.hpp"

namespace squasher::prover {

/// A goal, made ready for evaluation.
struct CompiledGoal {
  explicit CompiledGoal(const Goal& source);

  const Goal& goal;
  Tape claim;
  std::vector<Tape> conditions;
  /// Of each variable, in the claim: 0, 1, or 2 for more. A variable of a condition counts as 2.
  std::vector<int> occurrences;
  /// The steps of all tapes, by their cost.
  double arithmetic = 0;
  double functions = 0;
};

enum class Tests {
  /// Only those that Coq's `interval` repeats: plain enclosures, and the derivative in one variable.
  for_coq,
  first_order,
  with_taylor,
};

/// What a part's centre says.
enum class Centre { fine, fails, needs_precision };

template <class T>
class PartTester {
 public:
  static constexpr bool is_fast = std::same_as<T, FastInterval>;

  PartTester(const CompiledGoal& compiled, Tests tests, const T& like)
      : compiled_(compiled),
        goal_(compiled.goal),
        tests_(tests),
        like_(like),
        claim_(compiled.claim, like),
        gradient_(goal_.region.variables.size()) {
    for (const Tape& tape : compiled.conditions) conditions_.push_back({Evaluator<T>(tape, like), gradient_});
    if constexpr (!is_fast) cost_ = 8 * cost_ * (1 + like.precision().value / 256.0);
    cost_ += (is_fast ? 1500 : 25.0 * precision().value) * compiled.functions;
  }

  /// May shrink the part. Sets all of the report but a counterexample.
  Centre examine(Part& part, Report& report) {
    report_ = &report;
    x_.clear();
    for (const Interval& side : part.sides) x_.push_back(from(side));
    constexpr int max_passes = 6;
    for (int pass = 1;; ++pass) {
      if ((report.holds = is_outside() || goal_.claim.is_met_by(evaluate(claim_, x_)))) return Centre::fine;
      differentiate();
      if (tests_ == Tests::for_coq || pass == max_passes) break;
      const bool moved = move_to_faces(part);
      if (moved) continue;
      const std::optional<bool> shrunk = shrink(part);
      if ((report.holds = !shrunk)) return Centre::fine;
      if (!*shrunk) break;
    }
    score();
    centre_.clear();
    for (const T& side : x_) centre_.push_back(side.midpoint());
    const T value = evaluate(claim_, centre_);
    if (is_smooth_ && tests_ == Tests::for_coq) report.holds = holds_along_an_axis();
    if (is_smooth_ && tests_ != Tests::for_coq)
      report.holds = holds_by_mean_value(value) || holds_by_partial_mean_value();
    if (report.holds) return Centre::fine;
    if (!value.is_defined_everywhere() && !is_fast) return Centre::fine;
    if (goal_.claim.is_missed_by(value)) return is_centre_outside() ? Centre::fine : Centre::fails;
    if (!value.is_finite() || (value.contains_zero() && !value.is_point())) return Centre::needs_precision;
    if (is_smooth_ && tests_ == Tests::with_taylor) report.holds = holds_by_taylor();
    return Centre::fine;
  }

  /// The claim's value at a point, roughly; infinity outside the region.
  double approx_value(const std::vector<T>& point, Report& report) {
    report_ = &report;
    centre_ = point;
    const T value = evaluate(claim_, centre_);
    return value.is_finite() && !is_centre_outside() ? value.approx_double() : FastInterval::infinity;
  }

 private:
  struct Condition {
    Evaluator<T> evaluator;
    std::vector<T> gradient;
    /// It may fail somewhere on the part.
    bool is_active = true;
    bool is_smooth = false;
  };

  [[nodiscard]] Bits precision() const {
    if constexpr (is_fast) {
      return default_precision;
    } else {
      return like_.precision();
    }
  }

  [[nodiscard]] T from(const Interval& side) const {
    if constexpr (is_fast) {
      return T(side);
    } else {
      return side.with_precision(precision());
    }
  }

  const T& evaluate(Evaluator<T>& evaluator, const std::vector<T>& box) {
    report_->work += cost_;
    return evaluator(box);
  }

  /// The evaluator's values lose their domain errors here, as a part may reach beyond the region.
  bool gradient_of(const Evaluator<T>& evaluator, std::vector<T>& gradient) {
    report_->work += cost_;
    try {
      return enclose_gradient(evaluator, scratch_, gradient);
    } catch (const std::domain_error&) {
      return false;
    }
  }

  bool is_outside() {
    for (std::size_t j = 0; j < conditions_.size(); ++j) {
      const Positivity& condition = goal_.region.conditions[j];
      const T& values = evaluate(conditions_[j].evaluator, x_);
      if (condition.is_missed_by(values)) return (report_->outside = j).has_value();
      conditions_[j].is_active = !values.is_defined_everywhere() || !condition.is_met_by(values);
    }
    return false;
  }

  bool is_centre_outside() {
    for (std::size_t j = 0; j < conditions_.size(); ++j) {
      if (goal_.region.conditions[j].is_missed_by(evaluate(conditions_[j].evaluator, centre_))) return true;
    }
    return false;
  }

  void differentiate() {
    is_smooth_ = gradient_of(claim_, gradient_);
    for (Condition& c : conditions_) c.is_smooth = c.is_active && gradient_of(c.evaluator, c.gradient);
  }

  /// Whether the claim does not rise, and no condition falls, as the variable moves to this side.
  [[nodiscard]] bool is_worse_toward(std::size_t i, int side) const {
    const auto never_falls = [](const T& slope, int toward) {
      return toward > 0 ? slope.lower_double() >= 0 : slope.upper_double() <= 0;
    };
    return never_falls(gradient_[i], -side) && std::ranges::all_of(conditions_, [&](const Condition& c) {
             return !c.is_active || (c.is_smooth && never_falls(c.gradient[i], side));
           });
  }

  /// Where the claim is monotone, only its worse face matters.
  bool move_to_faces(Part& part) {
    bool moved = false;
    for (std::size_t i = 0; is_smooth_ && i < x_.size(); ++i) {
      Interval& side = part.sides[i];
      if (compiled_.occurrences[i] == 0 || side.is_point()) continue;
      for (const int toward : {-1, 1}) {
        if (!is_worse_toward(i, toward)) continue;
        Interval face = toward < 0 ? side.lower() : side.upper();
        if (!face.is_finite()) continue;
        side = std::move(face);
        x_[i] = from(side);
        moved = true;
        break;
      }
    }
    return moved;
  }

  /// Cuts away where a condition fails or the claim holds. Empty if that is all; true if a side lost a quarter.
  std::optional<bool> shrink(Part& part) {
    bool much = false;
    if constexpr (is_fast) {
      report_->work += cost_;
      centre_ = x_;
      for (const Condition& c : conditions_) {
        if (c.is_active && !contract(c.evaluator, {0, T::infinity}, centre_, scratch_)) return {};
      }
      if (!contract(claim_, {-T::infinity, 0}, centre_, scratch_)) return {};
      for (std::size_t i = 0; i < x_.size(); ++i) {
        const bool whole = goal_.region.variables[i].is_integer;
        const double low = whole ? std::ceil(centre_[i].lower_double()) : centre_[i].lower_double();
        const double high = whole ? std::floor(centre_[i].upper_double()) : centre_[i].upper_double();
        if (low == x_[i].lower_double() && high == x_[i].upper_double()) continue;
        const std::optional<Interval> side =
            low <= high ? intersect(part.sides[i], Interval(low, high, Bits{})) : std::nullopt;
        if (!side) return {};
        much = much || high - low < 0.75 * (x_[i].upper_double() - x_[i].lower_double());
        part.sides[i] = *side;
        x_[i] = from(*side);
      }
    }
    return much;
  }

  [[nodiscard]] double approx_width(std::size_t i) const { return (x_[i] - x_[i].midpoint()).upper_double(); }

  /// Each side's share in how much the claim and the active conditions vary. Cutting a variable that occurs once
  /// sharpens no plain enclosure, so it counts for little.
  void score() {
    std::vector<double>& scores = report_->scores;
    scores.assign(x_.size(), 0);
    const auto add = [&](bool is_smooth, const std::vector<T>& gradient) {
      const auto variation = [&](std::size_t i) {
        const double size = std::max(-gradient[i].lower_double(), gradient[i].upper_double());
        if (!is_smooth || !x_[i].is_finite()) return FastInterval::infinity;
        return size == 0 || x_[i].is_point() ? 0 : size * approx_width(i) / (compiled_.occurrences[i] == 1 ? 4096 : 1);
      };
      double total = 0;
      for (std::size_t i = 0; i < x_.size(); ++i) total += compiled_.occurrences[i] == 0 ? 0 : variation(i);
      for (std::size_t i = 0; i < x_.size(); ++i) {
        if (compiled_.occurrences[i] == 0) continue;
        scores[i] += std::isnormal(total) ? variation(i) / total + 1e-300 : FastInterval::infinity;
      }
    };
    add(is_smooth_, gradient_);
    for (const Condition& c : conditions_) {
      if (c.is_active) add(c.is_smooth, c.gradient);
    }
  }

  [[nodiscard]] T mean_value_form(T value, const std::vector<T>& gradient) const {
    for (std::size_t i = 0; i < x_.size(); ++i) value = value + gradient[i] * (x_[i] - centre_[i]);
    return value;
  }

  /// In the region, the claim is at least itself minus any multiple m >= 0 of a condition. The multiple that flattens
  /// it best is found in plain doubles.
  bool holds_by_mean_value(T value) {
    if (goal_.claim.is_met_by(mean_value_form(value, gradient_))) return true;
    std::vector<T> gradient;
    for (Condition& c : conditions_) {
      if (!c.is_smooth) continue;
      if (gradient.empty()) gradient = gradient_;
      double along = 0;
      double norm = 0;
      for (std::size_t i = 0; i < x_.size(); ++i) {
        const double scaled = x_[i].is_finite() ? c.gradient[i].approx_double() * approx_width(i) : 0;
        along += scaled == 0 ? 0 : scaled * gradient[i].approx_double() * approx_width(i);
        norm += scaled * scaled;
      }
      if (!std::isnormal(along / norm) || along < 0) continue;
      const T multiple = from(Interval(along / norm));
      value = value - multiple * evaluate(c.evaluator, centre_);
      for (std::size_t i = 0; i < x_.size(); ++i) gradient[i] = gradient[i] - multiple * c.gradient[i];
      if (goal_.claim.is_met_by(mean_value_form(value, gradient))) return true;
    }
    return false;
  }

  /// A variable that occurs once is better left as an interval.
  bool holds_by_partial_mean_value() {
    std::vector<T> slice = centre_;
    T change(0);
    bool differs = false;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      if (compiled_.occurrences[i] == 1 && !x_[i].is_point()) {
        slice[i] = x_[i];
        differs = true;
      } else {
        change = change + gradient_[i] * (x_[i] - centre_[i]);
      }
    }
    return differs && goal_.claim.is_met_by(evaluate(claim_, slice) + change);
  }

  /// The claim's series in one variable, from `start`, with the others left as intervals.
  Series<T> series_along(std::size_t axis, const T& start, std::size_t order) {
    report_->work += 3 * static_cast<double>(order) * cost_;
    std::vector<Series<T>> line;
    line.reserve(x_.size());
    for (const T& side : x_) line.emplace_back(std::vector{side});
    line[axis].coefficients = {start, T(1)};
    line[axis].coefficients.resize(order + 1);
    Series<T> series = prover::evaluate(compiled_.claim, line, Series<T>(std::vector{like_}));
    series.coefficients.resize(order + 1);
    return series;
  }

  /// The mean value form or the worse end in one variable. Like Coq, it differentiates forward; and since Coq rounds
  /// in its own way, it asks for a margin.
  bool holds_along_an_axis() try {
    for (std::size_t i = 0; i < x_.size(); ++i) {
      if (compiled_.occurrences[i] < 2 || !x_[i].is_finite()) continue;
      const T slope = series_along(i, x_[i], 1)[1];
      const double end = slope.upper_double() > 0 ? x_[i].lower_double() : x_[i].upper_double();
      if (!std::isfinite(end) || !slope.is_defined_everywhere()) continue;
      std::vector<T> slice = x_;
      slice[i] = slope.contains_zero() ? centre_[i] : from(Interval(end));
      if ((evaluate(claim_, slice) + slope * (x_[i] - slice[i])).lower_double() > 0)
        return (report_->axis = i).has_value();
    }
    return false;
  } catch (const std::domain_error&) {
    return false;
  }

  /// For one variable: the Taylor polynomial at the centre, whose last coefficient is taken over the whole side.
  bool holds_by_taylor() {
    constexpr std::size_t order = 8;
    constexpr int slices = 8;
    std::vector<std::size_t> axes;
    for (std::size_t i = 0; i < x_.size(); ++i) {
      if (compiled_.occurrences[i] > 0 && !x_[i].is_point()) axes.push_back(i);
    }
    if (axes.size() != 1 || !x_[axes[0]].is_finite()) return false;
    const std::size_t axis = axes[0];
    try {
      const T last = series_along(axis, x_[axis], order)[order];
      if (!last.is_finite() || !last.is_defined_everywhere()) return false;
      const Series<T> polynomial = series_along(axis, centre_[axis], order);
      const double reach = apply(Function{Operation::abs}, x_[axis] - centre_[axis]).upper_double();
      if (!std::isfinite(reach)) return false;
      for (int slice = -slices / 2; slice < slices / 2; ++slice) {
        const T t = from(Interval(reach)) * hull(T(slice), T(slice + 1)) / T(slices / 2);
        T value = last;
        for (std::size_t k = order; k-- > 0;) value = value * t + polynomial[k];
        if (!goal_.claim.is_met_by(value)) return false;
      }
      return true;
    } catch (const std::domain_error&) {
      return false;
    }
  }

  const CompiledGoal& compiled_;
  const Goal& goal_;
  Tests tests_;
  T like_;
  double cost_ = 15 * compiled_.arithmetic;
  Evaluator<T> claim_;
  std::vector<T> gradient_;
  bool is_smooth_ = false;
  std::vector<Condition> conditions_;
  std::vector<T> x_;
  std::vector<T> centre_;
  std::vector<T> scratch_;
  Report* report_ = nullptr;
};

}  // namespace squasher::prover
