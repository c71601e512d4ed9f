#pragma once

// Both papers' estimators at sizes that can be run. The defaults come from trials; no theorem covers them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "squasher/learning/start.hpp"
#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"

namespace squasher {

/// A start with more weights is an InputError.
inline constexpr std::size_t max_trained_weights = std::size_t{1} << 24;

struct RegressionSettings {
  static constexpr std::uint64_t default_steps = 4000;

  std::size_t subnets = 64;
  /// k0 and L.
  std::size_t width = 4;
  std::size_t depth = 2;
  /// If empty, a range at which the neurons bend on the data but do not saturate.
  std::optional<StartRange> range = {};
  std::uint64_t seed = 0;
};

/// The start for samples from `scale_samples`. An input that is 0 in all samples gets weights of 0, which descent
/// keeps, so that predictions do not depend on it.
[[nodiscard]] Network<double> regression_start(const Samples<double>& samples, const RegressionSettings& settings = {});

struct CnnSettings {
  static constexpr std::uint64_t default_steps = 1000;

  std::size_t subnets = 64;
  /// If empty, 3 or the image's shorter side.
  std::optional<std::size_t> kappa = {};
  std::size_t depth = 2;
  /// The factors of the start's range, and the ridge constant.
  Rational c2 = 1;
  Rational c3 = 1;
  Rational c4{1, 100};
  std::uint64_t seed = 0;

  /// Throws InputError unless the patch fits the image.
  [[nodiscard]] std::size_t kappa_for(ImageSize image) const;
};

/// The start in topology (13) for these images. Fewer than three count as three, as log 1 = 0 would leave no range.
[[nodiscard]] Network<double> cnn_start(const Samples<double>& samples, const CnnSettings& settings = {});

struct Mistakes {
  std::size_t samples = 0;
  std::size_t wrong = 0;
  /// Outputs whose enclosure holds 1/2 and numbers below it.
  std::size_t undecided = 0;

  /// The share of samples that are not proved to be classified right.
  [[nodiscard]] double rate() const { return static_cast<double>(wrong + undecided) / static_cast<double>(samples); }
};

/// How the plug-in classifier (10) does on labels 0 and 1.
[[nodiscard]] Mistakes count_mistakes(std::span<const Interval> outputs, std::span<const Exact> labels);

}  // namespace squasher
