#include "squasher/theory/indicator.hpp"

#include <algorithm>

namespace squasher {

Interval ell(std::size_t d, Bits bits) { return log(Interval(8 * d - 1, bits)); }

std::vector<Rational> box_indicator(std::span<const Layer> layers, std::span<const Rational> low,
                                    std::span<const Rational> high, const IndicatorSlopes& slopes) {
  const std::size_t d = low.size();
  if (layers.size() < 2 || high.size() != d || layers.front().inputs != d || layers.back().neurons != 1 ||
      std::any_of(layers.begin(), layers.end() - 1, [&](const Layer& layer) { return layer.neurons < 2 * d; })) {
    throw InputError("an indicator in d dimensions needs d inputs, hidden layers of 2d neurons and a last one of 1");
  }
  std::vector<Rational> weights(weight_count(layers));
  Rational* layer = weights.data();
  const std::size_t first_row = layers.front().row_size();
  for (std::size_t k = 0; k < d; ++k) {
    Rational* below = layer + k * first_row;
    Rational* above = layer + (d + k) * first_row;
    below[0] = slopes.first * low[k];
    below[1 + k] = -slopes.first;
    above[0] = -slopes.first * high[k];
    above[1 + k] = slopes.first;
  }
  layer += layers.front().weight_count();
  for (const Layer& middle : layers.subspan(1, layers.size() - 2)) {
    for (std::size_t k = 0; k < 2 * d; ++k) {
      layer[k * middle.row_size()] = -slopes.middle / 2;
      layer[k * middle.row_size() + 1 + k] = slopes.middle;
    }
    layer += middle.weight_count();
  }
  layer[0] = slopes.last / 2;
  std::fill_n(layer + 1, 2 * d, -slopes.last);
  return weights;
}

}  // namespace squasher
