#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace squasher {

/// Along one axis, tap t of window p reads position p * stride + t * dilation - padding, if there is one.
struct WindowAxis {
  std::size_t inputs = 1;
  std::size_t outputs = 1;
  std::size_t taps = 1;
  std::size_t stride = 1;
  std::size_t dilation = 1;
  std::size_t padding = 0;

  friend bool operator==(const WindowAxis&, const WindowAxis&) = default;
};

/// Windows that slide over the positions of one channel. Positions and taps are counted with the last axis fastest.
/// With no axis, a channel is a single number.
struct Windows {
  /// A tap that falls on the padding.
  static constexpr std::uint32_t outside = std::numeric_limits<std::uint32_t>::max();

  std::vector<WindowAxis> axes = {};

  /// Each of so many positions is its own window.
  [[nodiscard]] static Windows pointwise(std::size_t positions) { return {{{positions, positions}}}; }

  [[nodiscard]] std::size_t inputs() const { return product(&WindowAxis::inputs); }
  [[nodiscard]] std::size_t outputs() const { return product(&WindowAxis::outputs); }
  [[nodiscard]] std::size_t taps() const { return product(&WindowAxis::taps); }
  [[nodiscard]] bool is_pointwise() const;

  /// At [tap * outputs() + window], the position that the tap reads, or `outside`.
  [[nodiscard]] std::vector<std::uint32_t> sources() const;

  friend bool operator==(const Windows&, const Windows&) = default;

 private:
  [[nodiscard]] std::size_t product(std::size_t WindowAxis::*extent) const {
    std::size_t total = 1;
    for (const WindowAxis& axis : axes) total *= axis.*extent;
    return total;
  }
};

}  // namespace squasher
