#include "embedded/sensitivity_forms.hpp"

#include <optional>

namespace squasher::embedded {
namespace {

void narrow(std::vector<Ball>& enclosures, const AffineForms& forms) {
  const std::vector<Ball> ranges = forms.ranges();
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    enclosures[at] = ball_of(intersect(bounds_of(enclosures[at]), bounds_of(ranges[at])));
  }
}

/// The slopes' radii in this layer become symbols. That pays in the top hidden layer if two more lie below it.
std::optional<std::size_t> naming_layer(const Chain<Ball>& chain) {
  constexpr std::size_t most_forms = 512;
  if (chain.size() < 4) return {};
  const std::size_t layer = chain.size() - 2;
  return chain[layer].neurons() * chain.back().neurons() <= most_forms ? std::optional(layer) : std::nullopt;
}

}  // namespace

bool wants_sensitivity_forms(const Chain<Ball>& chain) {
  constexpr std::size_t most_inputs = 16;
  return chain.size() >= 4 && chain.front().inputs() <= most_inputs;
}

double sensitivity_forms_work(const Chain<Ball>& chain) {
  std::size_t columns = 3 + chain.front().inputs();
  std::size_t work = 0;
  for (std::size_t layer = chain.size(); layer-- > 0;) {
    work +=
        chain.back().neurons() * (columns * chain[layer].weights.size() + (8 * columns + 200) * chain[layer].neurons());
    if (layer == naming_layer(chain)) columns += chain[layer].neurons();
  }
  return static_cast<double>(work);
}

AffineForms slope_forms(Activation activation, AffineForms forms, const std::vector<Bounds>& z,
                        const std::vector<Relaxation>& relaxations) {
  for (std::size_t i = 0; i < z.size(); ++i) {
    const Ball flat = ball_of(relaxations[i].slopes);
    const Relaxation line = relax_slope(activation, z[i], relaxations[i].slopes);
    const bool helps = line.offset.radius() + std::abs(line.slope) * forms.centre(i).radius() < 0.8 * flat.radius();
    forms.scale(i, helps ? line.slope : 0);
    forms.centre(i) += helps ? line.offset : flat;
  }
  return forms;
}

void narrow_sensitivities(const Chain<Ball>& chain, const std::vector<AffineForms>& slopes, Sensitivities& enclosures) {
  const std::size_t outputs = chain.back().neurons();
  AffineForms current(outputs * outputs, slopes.front().symbols());
  for (std::size_t k = 0; k < outputs; ++k) current.centre(k * outputs + k) = Ball(1.0);
  for (std::size_t layer = chain.size(); layer-- > 0;) {
    current = current.times(slopes[layer]);
    narrow(enclosures.to_pre_activations[layer], current);
    current = layer == naming_layer(chain) ? current.pulled_back_naming_radii(chain[layer])
                                           : current.pulled_back(chain[layer]);
    narrow(layer > 0 ? enclosures.to_values[layer - 1] : enclosures.to_inputs, current);
  }
}

}  // namespace squasher::embedded
