#pragma once

#include "squasher/scalars/floating_ball.hpp"

namespace squasher {

/// A ball of 53 bits with its own exponent, so that sigmoid(-10^9) keeps its digits. About half as fast as `Ball`.
using WideBall = FloatingBall<53>;

}  // namespace squasher
