#pragma once

// Between limbs of 52 bits, most significant first, and GMP's words of 64 bits, least significant first.

#include <array>
#include <cstdint>
#include <span>

#include "scalars/ball/floating/constants.hpp"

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

/// The words of the limbs, with fewer than 64 bits to spare.
template <std::size_t Size>
std::array<std::uint64_t, Size * limb_bits / 64 + 1> pack(const std::array<std::int64_t, Size>& limbs) {
  std::array<std::uint64_t, Size* limb_bits / 64 + 1> words = {};
#pragma GCC unroll 20
  for (std::size_t i = 0; i < Size; ++i) {
    const auto limb = static_cast<std::uint64_t>(limbs[Size - 1 - i]);
    const std::size_t bit = i * limb_bits;
    words[bit / 64] |= limb << (bit % 64);
    if (bit % 64 + limb_bits > 64) words[bit / 64 + 1] |= limb >> (64 - bit % 64);
  }
  return words;
}

}  // namespace squasher::floating::limbs
