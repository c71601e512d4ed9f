#include "theory/fast_forward_frozen.hpp"

#include <map>
#include <utility>

namespace squasher {

std::vector<InputGroup> group_by_count(std::span<const DistinctInput> points) {
  std::map<std::size_t, InputGroup> by_count;
  for (std::size_t j = 0; j < points.size(); ++j) by_count[points[j].count].push_back(j);
  std::vector<InputGroup> groups;
  groups.reserve(by_count.size());
  for (auto& [count, group] : by_count) groups.push_back(std::move(group));
  return groups;
}

Interval decay(const Interval& eigenvalue, const Interval& steps, const Interval& step) {
  return exp(steps * log1p(-2 * step * eigenvalue));
}

FrozenDescent::FrozenDescent(std::span<const DistinctInput> points, std::size_t n, std::vector<InputGroup> groups,
                             const Overlap& overlap, Bits bits)
    : points_(points), n_(n), groups_(std::move(groups)), bits_(bits), spectrum_(diagonalise(overlap)) {}

Interval FrozenDescent::share(std::size_t group) const {
  return {Rational(points_[groups_[group].front()].count, n_), bits_};
}

Spectrum FrozenDescent::diagonalise(const Overlap& overlap) const {
  const std::size_t order = groups_.size();
  std::vector<Interval> gram(order * order);
  for (std::size_t a = 0; a < order; ++a) {
    for (std::size_t b = a; b < order; ++b) {
      // The 1 is the output bias.
      gram[a * order + b] = gram[b * order + a] = weight(a) * weight(b) * (1 + overlap(a, b));
    }
  }
  return {std::move(gram), order, ldexp(Interval(1), 32 - bits_.value)};
}

Interval FrozenDescent::eigenvalues() const {
  Interval all = spectrum_.eigenvalue(0);
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    all = hull(all, spectrum_.eigenvalue(group));
    if (groups_[group].size() > 1) all = hull(all, share(group));
  }
  return all;
}

FrozenDescent::Outcome FrozenDescent::after(const Interval& steps, const Interval& step) const {
  std::vector<Interval> means;
  std::vector<Interval> coordinates;
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    Interval sum;
    for (const std::size_t j : groups_[group]) sum += Interval(points_[j].mean_label, bits_);
    means.push_back(sum / groups_[group].size());
    coordinates.push_back(-weight(group) * means.back());
  }

  Interval squared_norm;
  std::vector<Interval> modes = spectrum_.to_modes(std::move(coordinates));
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    modes[mode] *= decay(spectrum_.eigenvalue(mode), steps, step);
    squared_norm += square(modes[mode]);
  }
  coordinates = spectrum_.from_modes(std::move(modes));

  std::vector<Interval> errors(points_.size());
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const Interval common = coordinates[group] / weight(group);
    const Interval each_share = share(group);
    const Interval left = groups_[group].size() > 1 ? decay(each_share, steps, step) : Interval();
    for (const std::size_t j : groups_[group]) {
      const Interval mean_free = (means[group] - points_[j].mean_label) * left;
      errors[j] = common + mean_free;
      squared_norm += each_share * square(mean_free);
    }
  }
  return {sqrt(squared_norm), std::move(errors)};
}

}  // namespace squasher
