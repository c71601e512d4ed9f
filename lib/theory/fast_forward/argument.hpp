#pragma once

// What the arguments for the two starts share. They are written out in proofs/fast_forward/.

#include <functional>
#include <string>

#include "squasher/networks/least_risk.hpp"
#include "squasher/theory/fast_forward.hpp"
#include "squasher/theory/regression.hpp"

namespace squasher::forwarding {

inline constexpr Bits result_precision{128};

struct Problem {
  const Samples<Exact>& samples;
  const FastForwardOptions& options;
  regression::Architecture net;
  DistinctInputs distinct;
};

/// Why an argument does not close.
struct NotClosed {
  std::string reason;
};

inline void require(Verdict verdict, const std::function<std::string()>& reason) {
  if (verdict != Verdict::proved) throw NotClosed{reason()};
}

[[nodiscard]] inline std::string brief(const Interval& bound) { return to_decimal(bound, 3).hi; }

[[nodiscard]] inline Interval plus_minus(const Interval& size) { return hull(-size, size); }

/// b, the root of the excess risk of the function 0.
[[nodiscard]] Interval first_residual(const Problem& problem, Bits bits);

/// Each reads the schedule in `result` and fills in the enclosures, or throws NotClosed.
void enclose_planted(const Problem& problem, FastForward& result);
void enclose_random_start(const Problem& problem, FastForward& result);

}  // namespace squasher::forwarding
