#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "squasher/scalars/rational.hpp"

namespace squasher {

using RationalPoint = std::vector<Rational>;

struct ClosePair {
  std::size_t first = 0;
  std::size_t second = 0;
  Rational distance;
};

/// The closest two points in the sup norm, if they are less than `within` apart. The search ends at the first pair
/// that is at most within / 2 apart.
[[nodiscard]] std::optional<ClosePair> close_pair(std::span<const RationalPoint> points, const Rational& within);

}  // namespace squasher
