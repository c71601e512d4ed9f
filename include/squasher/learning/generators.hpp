#pragma once

// Random samples from distributions whose best predictor is known.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher {

/// n samples from the distribution of the regression paper's Theorem 2: X is uniform on the points (k/n, 0, ..., 0)
/// for k = 1, ..., n, and Y is -1 or 1 whatever X is. The regression function is 0.
[[nodiscard]] Samples<Exact> draw_theorem2_samples(std::size_t n, std::size_t inputs, RandomStream& random);

/// Definition 1 of the CNN paper with a law for the images: P(Y = 1 | X) is the mean of a function over X's patches.
struct PoolingDistribution {
  ImageSize image;
  std::size_t kappa = 0;
  /// Maps the kappa^2 pixels of a patch, row by row, into [0, 1].
  std::function<double(std::span<const double>)> patch_function;
  /// Fills one image with pixels in [0, 1].
  std::function<void(RandomStream&, std::span<double>)> draw_image;
};

/// Noise of a random contrast. Pixels are 1/2 +- a U / 2, with independent signs, U uniform on [0.7, 1] and one a per
/// image, uniform on [0, 1]. The patch function is min(1, |z11 - z22| + |z21 - z12|). At 6 x 6 the Bayes risk is 0.30.
[[nodiscard]] PoolingDistribution contrast_distribution(ImageSize image = {6, 6});

struct LabelledImages {
  Samples<double> samples;
  /// P(Y = 1 | X) for each image.
  std::vector<double> posterior;

  /// The chance that the best classifier is wrong, averaged over these images. Rounded, like the next.
  [[nodiscard]] double approx_bayes_risk() const;
  /// The same for the plug-in classifier of `outputs`, one per image. It is never below the Bayes risk, and varies
  /// less than a count of wrong labels.
  [[nodiscard]] double approx_risk_of(std::span<const double> outputs) const;
};

[[nodiscard]] LabelledImages draw_images(const PoolingDistribution& distribution, std::size_t count,
                                         RandomStream& random);

}  // namespace squasher
