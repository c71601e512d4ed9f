#pragma once

#include "squasher/scalars/interval.hpp"

namespace squasher {

/// The plug-in classifier (10) of the CNN paper: whether the class is 1, that is, whether the output is at least 1/2.
[[nodiscard]] inline Verdict classify(const Interval& output) { return at_least(output, Interval(0.5)); }
[[nodiscard]] inline Verdict classify(double output) { return verdict_of(output >= 0.5); }

}  // namespace squasher
