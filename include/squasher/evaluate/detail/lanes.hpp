#pragma once

#include <cstddef>

#include "squasher/core/array_ops.hpp"

namespace squasher::detail {

/// How scalars get into and out of what a pass computes with. A plain scalar is a pack of one lane.
template <ArrayScalar Packed>
struct Lanes {
  using Element = Packed;
  static constexpr std::size_t count = 1;

  static const Element& get(const Packed& pack, std::size_t /*lane*/) { return pack; }
  static void set(Packed& pack, std::size_t /*lane*/, const Element& value) { pack = value; }
  /// Lane l of the result is lane l xor `distance` of `pack`.
  static Packed exchange(const Packed& pack, std::size_t /*distance*/) { return pack; }
};

}  // namespace squasher::detail
