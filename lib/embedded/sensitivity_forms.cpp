#include "embedded/sensitivity_forms.hpp"

namespace squasher::embedded {
namespace {

void narrow(std::vector<Ball>& enclosures, const AffineForms& forms) {
  const std::vector<Ball> ranges = forms.ranges();
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    enclosures[at] = ball_of(intersect(bounds_of(enclosures[at]), bounds_of(ranges[at])));
  }
}

/// Whether this layer's radii become symbols: from the top hidden layer down, while they are few and two layers lie
/// below to cancel them.
bool names_radii(const Chain<Ball>& chain, std::size_t layer) {
  constexpr std::size_t most_forms = 1024;
  std::size_t symbols = 0;
  for (std::size_t above = layer; above + 1 < chain.size(); ++above) symbols += chain[above].neurons();
  return layer >= 2 && symbols > 0 && symbols * chain.back().neurons() <= most_forms;
}

}  // namespace

bool wants_sensitivity_forms(const Chain<Ball>& chain) {
  return chain.size() >= 4 && (chain.front().inputs() <= most_slope_symbols || names_radii(chain, chain.size() - 2));
}

double sensitivity_forms_work(const Chain<Ball>& chain) {
  std::size_t columns = 3 + std::min(chain.front().inputs(), most_slope_symbols);
  std::size_t work = 0;
  for (std::size_t layer = chain.size(); layer-- > 0;) {
    work +=
        chain.back().neurons() * (columns * chain[layer].weights.size() + (8 * columns + 200) * chain[layer].neurons());
    if (names_radii(chain, layer)) columns += chain[layer].neurons();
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
    current =
        names_radii(chain, layer) ? current.pulled_back_naming_radii(chain[layer]) : current.pulled_back(chain[layer]);
    narrow(layer > 0 ? enclosures.to_values[layer - 1] : enclosures.to_inputs, current);
  }
}

}  // namespace squasher::embedded
