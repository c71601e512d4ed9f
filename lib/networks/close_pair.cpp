#include "squasher/networks/close_pair.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace squasher {
namespace {

using Cluster = std::vector<std::size_t>;

/// Cuts each cluster wherever one coordinate leaves a gap of `within`, and drops single points. Parts come out sorted.
std::vector<Cluster> split(std::vector<Cluster> clusters, std::span<const RationalPoint> points, std::size_t axis,
                           const Rational& within) {
  std::vector<Cluster> parts;
  for (Cluster& cluster : clusters) {
    std::sort(cluster.begin(), cluster.end(), [&](auto a, auto b) { return points[a][axis] < points[b][axis]; });
    const auto is_gap = [&](auto a, auto b) { return points[b][axis] - points[a][axis] >= within; };
    for (auto first = cluster.begin(); first != cluster.end();) {
      auto end = std::adjacent_find(first, cluster.end(), is_gap);
      if (end != cluster.end()) ++end;
      if (end - first > 1) parts.emplace_back(first, end);
      first = end;
    }
  }
  return parts;
}

Rational distance(const RationalPoint& a, const RationalPoint& b) {
  Rational largest;
  for (std::size_t axis = 0; axis < a.size(); ++axis) largest = std::max(largest, abs(a[axis] - b[axis]));
  return largest;
}

}  // namespace

std::optional<ClosePair> close_pair(std::span<const RationalPoint> points, const Rational& within) {
  if (points.empty()) return std::nullopt;
  std::vector<Cluster> clusters = {Cluster(points.size())};
  std::iota(clusters[0].begin(), clusters[0].end(), 0);
  for (std::size_t axis = 0; axis < points[0].size(); ++axis) {
    clusters = split(std::move(clusters), points, axis, within);
  }
  std::optional<ClosePair> closest;
  for (const Cluster& cluster : clusters) {
    for (auto a = cluster.begin(); a != cluster.end(); ++a) {
      for (auto b = a + 1; b != cluster.end() && points[*b].back() - points[*a].back() < within; ++b) {
        const Rational apart = distance(points[*a], points[*b]);
        if (apart < (closest ? closest->distance : within)) closest = {std::min(*a, *b), std::max(*a, *b), apart};
        if (apart * 2 <= within) return closest;
      }
    }
  }
  return closest;
}

}  // namespace squasher
