#pragma once

#include <optional>
#include <vector>

#include "embedded/proof/joint_pass.hpp"

namespace squasher::embedded {

/// Upper bounds on |program - model| over a part of the grid: for each output on the grid, and then for each output
/// with the rounding of real inputs.
[[nodiscard]] Assessment assess_errors(const ErrorProblem& problem, const Box& part, const std::stop_token& stop = {});

/// The same over the whole grid, which is halved until the bounds stop improving or `work` is spent. Given `wanted`,
/// it works only on the bounds that are above theirs, and does not give up on slow progress.
[[nodiscard]] std::vector<double> bound_errors(const ErrorProblem& problem, double work, const QuantizeOptions& options,
                                               const std::vector<double>& wanted = {});

/// An upper bound on the error of one output less that of another, for real inputs. It may be infinite. Where the
/// outputs are linear it is about them before their clamp, which can only shorten a lead.
[[nodiscard]] double bound_differences(const ErrorProblem& problem);

}  // namespace squasher::embedded
