#pragma once

#include "squasher/scalars/floating_ball.hpp"

namespace squasher {

/// A ball of at least 128, 256, 512 or 1024 bits with its own exponent. It never uses the heap.
template <int Precision>
using LongBall = FloatingBall<Precision>;

}  // namespace squasher
