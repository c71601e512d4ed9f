#pragma once

// What the planted subnets do on the data. They are translates of one subnet, so two evaluations bound them all.

#include <cstddef>
#include <vector>

#include "squasher/networks/close_pair.hpp"
#include "squasher/scalars/interval.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher {

/// Bounds for every subnet within `radius` of a planted one, at its own point and at points far from it.
struct IndicatorBounds {
  Interval radius;
  /// Bounds 1 - f at the subnet's own point, and f at the far ones.
  Interval leak;
  /// Bounds every derivative of f in an inner weight.
  Interval slope;
};

class PlantedIndicator {
 public:
  PlantedIndicator(const regression::Architecture& net, std::size_t n, Bits bits);

  /// The value at `x` of the subnet that is planted on `centre`.
  [[nodiscard]] Interval value(const RationalPoint& centre, const RationalPoint& x) const;
  /// For points in [-reach, reach]^d with reach >= 1. Far means at least `gap` away in the sup norm.
  [[nodiscard]] IndicatorBounds bounds(const Rational& reach, const Rational& gap) const;

 private:
  regression::Architecture net_;
  Bits bits_;
  /// The subnet that is planted on 0, as a network of its own.
  Shape shape_;
  std::vector<Interval> weights_;
};

}  // namespace squasher
