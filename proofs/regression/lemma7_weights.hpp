#pragma once

// Lemma 7 for one subnet "c", one box "a", "b", "delta" and one point "x".

#include "regression/cases.hpp"

namespace squasher::regression {

inline constexpr const char* inside_is_one = "(44): 1 - f <= e^-n inside";
inline constexpr const char* outside_is_zero = "(45): f <= e^-n outside";
/// The part of (32) that the printed range j = 2, ..., d leaves out.
inline constexpr const char* upper_half_of_32 = "(32) for j = d+1, ..., 2d";

/// Assumes (31)-(43) and concludes (44) or (45), whichever speaks of x.
void check_indicator_at_point(Trial& trial, const Architecture& net, const Integer& n);

/// An admissible subnet with its slopes near their least and its other weights near their bounds, and a point that is
/// as near to a face as the lemma allows.
[[nodiscard]] Case draw_indicator_and_point(RandomStream& random);

}  // namespace squasher::regression
