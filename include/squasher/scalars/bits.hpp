#pragma once

#include <compare>
#include <concepts>
#include <utility>

namespace squasher {

/// A working precision, in binary digits. `Bits{0}` means "exact": no precision has been chosen yet.
struct Bits {
  int value = 0;

  constexpr Bits() = default;
  /// A count that no int holds becomes -1, which every user of a precision refuses.
  template <std::integral I>
  constexpr explicit Bits(I count) : value(std::in_range<int>(count) ? static_cast<int>(count) : -1) {}

  friend constexpr auto operator<=>(const Bits&, const Bits&) = default;  // NOLINT(modernize-use-nullptr): misfires.
};

/// The precision of a result that has to be rounded although all its operands were exact.
inline constexpr Bits default_precision{53};

/// A higher precision than this is an `InputError`.
inline constexpr Bits max_precision{1 << 24};

}  // namespace squasher
