#pragma once

#include "embedded/enclosure.hpp"

namespace squasher::embedded {

/// Replaces the hidden relaxations by ones whose slopes suit an upper bound on the chain's one output: each line is to
/// touch its activation's envelope where the relaxed network is greatest. Every slope is sound, so the search for
/// good ones runs in plain doubles.
void choose_slopes(const Chain<double>& chain, const Box& box, ChainEnclosure& enclosure);

}  // namespace squasher::embedded
