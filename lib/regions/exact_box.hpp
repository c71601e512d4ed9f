#pragma once

// Between a user's exact box and the doubles that the searches work with.

#include <span>

#include "regions/rounded_graph.hpp"
#include "squasher/search/box.hpp"

namespace squasher::regions {

/// Both round outward. The box's ends are finite, though those in double need not be.
[[nodiscard]] std::vector<Interval> intervals_around(const InputBox& box, Bits bits);
[[nodiscard]] Box box_around(const InputBox& box);

/// Encloses the outputs for a block of exact inputs, in `Ball` arithmetic.
[[nodiscard]] std::vector<Ball> enclose_outputs(const RoundedGraph& rounded, std::vector<Ball> inputs);

}  // namespace squasher::regions
