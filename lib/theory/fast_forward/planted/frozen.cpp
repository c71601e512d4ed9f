#include "theory/fast_forward/planted/frozen.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace squasher {

Interval decay(const Interval& eigenvalue, const Interval& steps, const Interval& step) {
  return exp(steps * log1p(-2 * step * eigenvalue));
}

FrozenDescent::FrozenDescent(std::span<const DistinctInput> points, std::size_t n, Bits bits)
    : points_(points), n_(n), bits_(bits) {
  std::map<std::size_t, std::vector<std::size_t>> by_count;
  for (std::size_t j = 0; j < points.size(); ++j) by_count[points[j].count].push_back(j);
  std::vector<RankOneEntry> entries;
  for (auto& [count, group] : by_count) {
    entries.push_back({count, count * group.size()});
    groups_.push_back(std::move(group));
  }
  spectrum_ = rank_one_spectrum(entries, n, bits);
}

FrozenDescent::FrozenDescent(std::span<const DistinctInput> points, std::size_t n, Bits bits,
                             std::span<const Interval> values)
    : points_(points), n_(n), bits_(bits) {
  const std::size_t m = points.size();
  for (std::size_t j = 0; j < m; ++j) groups_.push_back({j});
  std::vector<Interval> gram(m * m);
  for (std::size_t a = 0; a < m; ++a) {
    for (std::size_t b = a; b < m; ++b) {
      Interval product(1);  // The output bias.
      for (std::size_t k = 0; k < m; ++k) product += values[a * m + k] * values[b * m + k];
      gram[a * m + b] = gram[b * m + a] = weight(a) * weight(b) * product;
    }
  }
  spectrum_ = jacobi_spectrum(std::move(gram), m, ldexp(Interval(1), 32 - bits.value));
}

Interval FrozenDescent::share(std::size_t group) const {
  return {Rational(points_[groups_[group].front()].count, n_), bits_};
}

Interval FrozenDescent::eigenvalues() const {
  Interval all = spectrum_.eigenvalues[0];
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    all = hull(all, spectrum_.eigenvalues[group]);
    if (groups_[group].size() > 1) all = hull(all, share(group));
  }
  return all;
}

FrozenDescent::Outcome FrozenDescent::after(const Interval& steps, const Interval& step) const {
  std::vector<Interval> means;
  std::vector<Interval> start;
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    Interval sum;
    for (const std::size_t j : groups_[group]) sum += Interval(points_[j].mean_label, bits_);
    means.push_back(sum / groups_[group].size());
    start.push_back(-weight(group) * means.back());
  }

  Interval squared_norm;
  std::vector<Interval> coordinates(groups_.size());
  for (std::size_t mode = 0; mode < groups_.size(); ++mode) {
    const std::vector<Interval> vector = spectrum_.eigenvector(mode);
    const Interval part = std::inner_product(vector.begin(), vector.end(), start.begin(), Interval()) *
                          decay(spectrum_.eigenvalues[mode], steps, step);
    squared_norm += square(part);
    for (std::size_t group = 0; group < groups_.size(); ++group) coordinates[group] += part * vector[group];
  }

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
