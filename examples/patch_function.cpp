// Approximates an average-pooling model by the CNN of the paper's Lemma 7, without training. The error is enclosed
// for all networks whose inner weights are within log n of it.

#include <iostream>

#include "squasher/evaluate/enclose.hpp"
#include "squasher/networks/average_pooling.hpp"
#include "squasher/theory/cnn_multiscale.hpp"

int main() {
  using namespace squasher;
  constexpr Bits bits{64};

  // The contrast along the diagonal of a 2 x 2 patch. It is (p,C)-smooth with p = 1 and C = sqrt(2) < 3/2.
  const auto contrast = [](std::span<const Interval> z) { return abs(z[0] - z[3]); };
  const cnn::Smoothness smoothness{.p = 1, .C = Rational(3, 2)};
  const cnn::Topology topology{.kappa = 2, .depth = 2};

  Samples<Exact> picture{.inputs = {}, .image = {.rows = 3, .columns = 3}};
  std::vector<Interval> pixels;
  for (const int grey : {12, 200, 71, 250, 98, 33, 140, 5, 181}) {
    picture.inputs.emplace_back(Rational(grey, 255));
    pixels.emplace_back(Rational(grey, 255), bits);
  }
  const auto model = average_pool<Interval>(contrast, topology.kappa, pixels, picture.image);
  std::cout << "m(x) = " << to_short_string(model) << '\n';

  for (int levels = 1; levels <= 3; ++levels) {
    cnn::MultiscalePlan plan = cnn::patch_plan(topology, smoothness, levels, /*n=*/1000, /*s=*/3, bits);
    plan.delta /= 16;  // Narrow borders, which the grid can be shifted to keep clear of the patches.
    const cnn::Multiscale net = cnn::multiscale_network(Shape::patchwise(topology.kappa, topology.depth, 1), plan,
                                                        contrast, cnn::all_patches(picture, topology.kappa));
    const Interval output = enclose(net.perturbed(), picture).outputs.front();
    std::cout << "l = " << levels << ": " << net.cubes.size() << " distinct subnets, error at most "
              << to_decimal(abs(output - model), 3).hi << '\n';
  }
}
