#pragma once

#include <iosfwd>

namespace squasher {

/// What is known about a statement. `undecided` asks for more precision or a smaller box.
enum class Verdict { proved, refuted, undecided };

/// The verdict of a test that was made in exact arithmetic.
[[nodiscard]] constexpr Verdict verdict_of(bool holds) { return holds ? Verdict::proved : Verdict::refuted; }

/// Kleene's three-valued not, and, or. Both operands are always evaluated.
[[nodiscard]] constexpr Verdict operator!(Verdict a) {
  return a == Verdict::undecided ? a : verdict_of(a == Verdict::refuted);
}

[[nodiscard]] constexpr Verdict operator&&(Verdict a, Verdict b) {
  if (a == Verdict::refuted || b == Verdict::refuted) return Verdict::refuted;
  return a == Verdict::proved ? b : Verdict::undecided;
}

[[nodiscard]] constexpr Verdict operator||(Verdict a, Verdict b) { return !(!a && !b); }

[[nodiscard]] constexpr const char* to_string(Verdict a) {
  return a == Verdict::proved ? "proved" : a == Verdict::refuted ? "refuted" : "undecided";
}

std::ostream& operator<<(std::ostream& stream, Verdict a);

}  // namespace squasher
