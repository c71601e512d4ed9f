#include "squasher/networks/least_risk.hpp"

#include <algorithm>
#include <map>

namespace squasher {

DistinctInputs distinct_inputs(const Samples<Exact>& samples) {
  const std::size_t count = samples.labels.size();
  const std::size_t width = inputs_per_sample(samples);
  const auto input_before = [&](std::size_t a, std::size_t b) {
    const std::span inputs(samples.inputs);
    return std::ranges::lexicographical_compare(inputs.subspan(a * width, width), inputs.subspan(b * width, width));
  };
  std::map<std::size_t, std::size_t, decltype(input_before)> point_of_input(input_before);

  DistinctInputs distinct;
  for (std::size_t sample = 0; sample < count; ++sample) {
    const auto [entry, is_new] = point_of_input.try_emplace(sample, distinct.points.size());
    if (is_new) distinct.points.push_back({sample, 0, 0});
    distinct.point_of_sample.push_back(entry->second);
    DistinctInput& point = distinct.points[entry->second];
    ++point.count;
    point.mean_label += samples.labels[sample].to_rational();
  }
  for (DistinctInput& point : distinct.points) point.mean_label /= point.count;
  return distinct;
}

Rational least_risk(const Samples<Exact>& samples) { return least_risk(samples, distinct_inputs(samples)); }

Rational least_risk(const Samples<Exact>& samples, const DistinctInputs& distinct) {
  Rational squares;
  for (std::size_t sample = 0; sample < samples.labels.size(); ++sample) {
    const DistinctInput& point = distinct.points[distinct.point_of_sample[sample]];
    if (point.count > 1) squares += square(samples.labels[sample].to_rational() - point.mean_label);
  }
  return squares / samples.labels.size();
}

}  // namespace squasher
