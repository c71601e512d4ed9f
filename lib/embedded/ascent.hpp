#pragma once

// Plain doubles look for the inputs that come nearest to a bound. Nothing here proves anything.

#include <cstddef>
#include <vector>

#include "embedded/bounds.hpp"
#include "embedded/chain.hpp"

namespace squasher::embedded {

struct Peak {
  std::vector<double> point;
  double value = -infinity;
};

/// Projected gradient ascent within the box, on a chain with one output.
[[nodiscard]] Peak climb(const Chain<double>& chain, const Box& box, std::vector<double> start);

/// The best of the climbs from the centre, and from seeded points and corners.
[[nodiscard]] Peak climb_from_many(const Chain<double>& chain, const Box& box, std::size_t starts);

}  // namespace squasher::embedded
