#pragma once

// Between limbs of 52 bits, most significant first, and GMP's words of 64 bits, least significant first.

#include <cstdint>
#include <span>

#include "scalars/floating/constants.hpp"

namespace squasher::floating::limbs {

/// The limbs of floor(words / 2^dropped_bits), as many as fit.
inline void unpack(std::span<const std::uint64_t> words, std::size_t dropped_bits, std::span<std::int64_t> limbs) {
  const auto word = [&](std::size_t i) { return i < words.size() ? words[i] : 0; };
  std::size_t bit = dropped_bits;
  for (std::size_t i = limbs.size(); i-- > 0; bit += limb_bits) {
    const __uint128_t pair = (static_cast<__uint128_t>(word(bit / 64 + 1)) << 64) | word(bit / 64);
    limbs[i] = static_cast<std::int64_t>(pair >> (bit % 64)) & limb_mask;
  }
}

/// Adds the limbs to `words`, which are zero and have room for them.
inline void pack(std::span<const std::int64_t> limbs, std::span<std::uint64_t> words) {
  std::size_t bit = 0;
  for (std::size_t i = limbs.size(); i-- > 0; bit += limb_bits) {
    const auto limb = static_cast<std::uint64_t>(limbs[i]);
    words[bit / 64] |= limb << (bit % 64);
    if (bit % 64 + limb_bits > 64) words[bit / 64 + 1] |= limb >> (64 - bit % 64);
  }
}

}  // namespace squasher::floating::limbs
