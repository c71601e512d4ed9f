#pragma once

// Raw regression data in the units that gradient descent needs.

#include "squasher/networks/model.hpp"
#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {

/// The scaling that maps each input's range onto [-1, 1], and the labels to mean 0 and variance 1.
/// A constant column is mapped to 0. There is one label per sample; anything else is an InputError.
[[nodiscard]] Scaling fit_scaling(const Samples<Exact>& raw);

/// The samples as the network sees them. Digits that all values of a column share, as in time stamps, are taken off
/// before rounding.
[[nodiscard]] Samples<double> scale_samples(const Samples<Exact>& raw, const Scaling& scaling);

}  // namespace squasher
