#include "squasher/learning/generators.hpp"

#include <algorithm>
#include <cmath>

#include "squasher/networks/average_pooling.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

Samples<Exact> draw_theorem2_samples(std::size_t n, std::size_t inputs, RandomStream& random) {
  if (n == 0 || inputs == 0) throw InputError("Theorem 2's distribution needs at least one sample and one input");
  Samples<Exact> samples;
  for (std::size_t i = 0; i < n; ++i) {
    samples.inputs.emplace_back(Rational(random.index(n) + 1, n));
    samples.inputs.insert(samples.inputs.end(), inputs - 1, Exact(0));
    samples.labels.emplace_back(random.sign());
  }
  return samples;
}

PoolingDistribution contrast_distribution(ImageSize image) {
  const auto diagonal_contrast = [](std::span<const double> z) {
    return std::min(1.0, std::abs(z[0] - z[3]) + std::abs(z[2] - z[1]));
  };
  const auto draw_noise = [](RandomStream& random, std::span<double> pixels) {
    const double contrast = random.uniform();
    for (double& pixel : pixels) {
      const double distance = contrast * random.uniform(0.7, 1) / 2;
      pixel = 0.5 + random.sign() * distance;
    }
  };
  return {image, 2, diagonal_contrast, draw_noise};
}

LabelledImages draw_images(const PoolingDistribution& distribution, std::size_t count, RandomStream& random) {
  LabelledImages drawn;
  drawn.samples.image = distribution.image;
  std::vector<double> pixels(distribution.image.pixels());
  for (std::size_t i = 0; i < count; ++i) {
    distribution.draw_image(random, pixels);
    const auto chance =
        average_pool<double>(distribution.patch_function, distribution.kappa, pixels, distribution.image);
    if (!(chance >= 0 && chance <= 1)) throw InputError("a patch function must have its values in [0, 1]");
    drawn.samples.inputs.insert(drawn.samples.inputs.end(), pixels.begin(), pixels.end());
    drawn.samples.labels.push_back(random.chance(chance) ? 1 : 0);
    drawn.posterior.push_back(chance);
  }
  return drawn;
}

double LabelledImages::approx_bayes_risk() const { return approx_risk_of(posterior); }

double LabelledImages::approx_risk_of(std::span<const double> outputs) const {
  if (outputs.empty() || outputs.size() != posterior.size()) throw InputError("a risk needs one output per image");
  double sum = 0;
  for (std::size_t i = 0; i < outputs.size(); ++i) sum += outputs[i] >= 0.5 ? 1 - posterior[i] : posterior[i];
  return sum / static_cast<double>(outputs.size());
}

}  // namespace squasher
