#include "squasher/embedded/range.hpp"

#include <fmt/core.h>

#include <chrono>

#include "embedded/extreme.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/evaluate/enclose.hpp"

namespace squasher {
namespace {

using namespace embedded;

// In multiply-adds, at effort 1.
constexpr double splitting_work = 2e9;
constexpr double climbing_work = 2e8;

template <Scalar T>
T activated(Activation activation, T z) {
  activate<T>({1, 1, activation}, 1, &z, nullptr);
  return z;
}

/// What is left to spend, shared evenly among the searches that remain.
class Budget {
 public:
  Budget(const RangeOptions& options, std::size_t searches)
      : options_(options), work_(splitting_work * options.effort), searches_(static_cast<double>(searches)) {}

  [[nodiscard]] SplittingJob next() const {
    SplittingJob job{.assess = {}, .is_settled = {}, .work = work_ / searches_, .threads = options_.threads};
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    if (options_.seconds) job.seconds = (*options_.seconds - elapsed.count()) / searches_;
    return job;
  }
  void spend(const SplittingResult& result) {
    work_ -= result.work;
    searches_ -= 1;
  }

 private:
  const RangeOptions& options_;
  double work_;
  double searches_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The box is mapped onto [-1, 1] along each side that has a width.
class RangeFinder {
 public:
  RangeFinder(const Model& model, const InputBox& box, const RangeOptions& options)
      : model_(model), options_(options), budget_(options, 2 * model.outputs()) {
    std::vector<Interval> sides;
    for (const Range& range : box) {
      maps_.push_back({(*range.low + *range.high) / 2, (*range.high - *range.low) / 2});
      const double reach = *range.low == *range.high ? 0 : 1;
      box_.push_back({-reach, reach});
      sides.emplace_back(-reach, reach);
    }
    chain_ = make_chain(model, maps_);
    balls_ = convert_chain<Ball>(chain_);
    by_intervals_ = evaluate(chain_, sides);
  }

  /// The last activation is monotone, so the searches are for its argument.
  OutputRange range_of(std::size_t output) {
    const double work = climbing_work * options_.effort / static_cast<double>(2 * by_intervals_.size());
    ExtremeSearch down(chain_, balls_, output, -1, box_, work);
    ExtremeSearch up(chain_, balls_, output, 1, box_, work);
    const double gap = options_.gap.value_or(options_.seconds ? 1e-12 : 1e-4 / options_.effort);
    const double lower = -bound(down, -1, up.peak().value, gap);
    const double upper = bound(up, 1, down.peak().value, gap);

    const Interval by_search = activated(last_activation(), Interval(lower, upper));
    OutputRange range{intersect(by_search, by_intervals_[output]).value().with_precision(default_precision),
                      witness(down, output, up.peak().value, gap), witness(up, output, down.peak().value, gap)};
    range.least.value = intersect(range.least.value, range.enclosure).value();
    range.greatest.value = intersect(range.greatest.value, range.enclosure).value();
    return range;
  }

 private:
  [[nodiscard]] Activation last_activation() const { return chain_.back().shape.activation; }

  /// `opposite` is the peak of the search in the other direction.
  double bound(ExtremeSearch& search, int sign, double opposite, double gap) {
    const auto shown = [&](double z) { return sign * activated(last_activation(), sign * z); };
    SplittingJob job = budget_.next();
    job.is_settled = [&](std::size_t /*goal*/, const Progress& progress) {
      const double reached = shown(progress.reached);
      const double rounding = 1e-13 * std::abs(reached) + 1e-280;
      return shown(progress.bound) - reached <= gap * (reached - shown(-opposite)) + rounding;
    };
    const SplittingResult result = search.bound(job);
    budget_.spend(result);
    return result.bounds.front();
  }

  /// The peak with as few digits as keep its value, in raw units.
  [[nodiscard]] AttainedValue witness(const ExtremeSearch& search, std::size_t output, double opposite,
                                      double gap) const {
    const Peak& peak = search.peak();
    std::vector<Exact> shortened;
    for (const int digits : {3, 6, 10, 17}) {
      shortened.clear();
      for (const double t : peak.point) shortened.push_back(Exact::parse(fmt::format("{:.{}g}", t, digits)));
      if (peak.value - search.value_at(convert_all<double>(shortened)) <= gap / 100 * (peak.value + opposite)) break;
    }
    Samples<Exact> sample;
    for (std::size_t j = 0; j < maps_.size(); ++j) {
      sample.inputs.push_back(
          Exact::parse(exact_decimal(maps_[j].offset + maps_[j].unit * shortened[j].to_rational())));
    }
    const Enclosures values = enclose(model_, sample, {.accuracy = Accuracy::digits(10), .threads = options_.threads});
    return {std::move(sample.inputs), values.outputs[output]};
  }

  const Model& model_;
  const RangeOptions& options_;
  Budget budget_;
  std::vector<InputMap> maps_;
  Box box_;
  Chain<Interval> chain_;
  Chain<Ball> balls_;
  std::vector<Interval> by_intervals_;
};

}  // namespace

std::vector<OutputRange> output_ranges(const Model& model, const InputBox& box, const RangeOptions& options) {
  const StandardFloatEnvironment environment;
  check_box(box, chain_inputs(model));
  if (!(options.effort > 0)) throw InputError("the effort must be above 0");
  if (!(options.seconds.value_or(0) >= 0 && options.gap.value_or(0) >= 0)) {
    throw InputError("the seconds and the gap must not be negative");
  }
  RangeFinder finder(model, box, options);
  std::vector<OutputRange> ranges;
  for (std::size_t output = 0; output < model.outputs(); ++output) ranges.push_back(finder.range_of(output));
  return ranges;
}

}  // namespace squasher
