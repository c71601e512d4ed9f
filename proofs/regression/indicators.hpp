#pragma once

// Networks with an indicator subnet for each input, which Lemmas 2 and 3 ask for.

#include "regression/cases.hpp"

namespace squasher::regression {

/// Assumes n >= 5 and (12): for each X_i some subnet is at least 1 - 2/n^2 there and at most 2/n^2 at the other inputs.
void assume_indicators(Trial& trial, const Network<Interval>& network, const Samples<Exact>& samples);

/// F_n less the least risk of any function: the mean of (f(X_i) - mean label at X_i)^2, which does not cancel.
[[nodiscard]] Interval excess_risk(const Trial& trial, const Network<Interval>& network, const Samples<Exact>& samples);

/// Data on a grid, with repeats, and a network "c" whose indicators range from barely good enough to saturated.
[[nodiscard]] Case draw_indicator_network(RandomStream& random);

/// Six distinct inputs with labels of alternating sign, and outer weights 0. The gradient is as short as it can be.
[[nodiscard]] Case alternating_labels();

}  // namespace squasher::regression
