#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "squasher/embedded/program.hpp"

namespace squasher {

/// The signed error of each output at an integer input.
using ErrorAt = std::function<std::vector<double>(std::span<const std::int32_t>)>;

/// The largest error of each output that corners, random points and hill climbing meet in about `trials` calls.
[[nodiscard]] std::vector<double> search_errors(std::span<const WordRange> box, const ErrorAt& error_at,
                                                std::size_t trials, std::uint64_t seed = 1);

}  // namespace squasher
