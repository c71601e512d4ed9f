#include "embedded/enclosure.hpp"

namespace squasher::embedded {
namespace {

std::vector<Ball> identity_matrix(std::size_t size) {
  std::vector<Ball> matrix(size * size);
  for (std::size_t k = 0; k < size; ++k) matrix[k * size + k] = Ball(1.0);
  return matrix;
}

/// A product by its ends, as the ball product of two wide factors is up to half as wide again.
Ball times_slopes(const Ball& factor, Bounds slopes) {
  if (slopes.lower == slopes.upper) return slopes.lower == 1 ? factor : bare::product(factor, Ball(slopes.lower));
  const Bounds ends = bounds_of(factor);
  if (!ends.is_finite()) return Ball::whole_line();
  const auto times = [](double a, double b) { return bounds_of(bare::product(Ball(a), Ball(b))); };
  return ball_of({times(ends.lower, ends.lower < 0 ? slopes.upper : slopes.lower).lower,
                  times(ends.upper, ends.upper < 0 ? slopes.lower : slopes.upper).upper});
}

}  // namespace

void substitute_back(const Chain<Ball>& chain, const Box& box, ChainEnclosure& enclosure) {
  const std::size_t outputs = chain.back().neurons();
  std::vector<Ball> totals(outputs);
  std::vector<Ball> coefficients = identity_matrix(outputs);
  std::vector<Ball> terms;
  for (std::size_t layer = chain.size(); layer-- > 0;) {
    add_weighted(totals, coefficients, chain[layer].row(0), chain[layer].shape.row_size());
    coefficients = pull_back(chain[layer], coefficients, outputs);
    if (layer == 0) break;
    std::vector<Ball> slopes;
    terms.clear();
    for (const Relaxation& relaxation : enclosure.relaxations[layer - 1]) {
      terms.push_back(relaxation.offset);
      slopes.insert(slopes.end(), outputs, Ball(relaxation.slope));
    }
    add_weighted(totals, coefficients, terms.data());
    ArrayOps<Ball>::multiply_each(coefficients.data(), slopes.data(), slopes.size());
  }
  terms.resize(box.size());
  std::transform(box.begin(), box.end(), terms.begin(), ball_of);
  add_weighted(totals, coefficients, terms.data());
  std::vector<Bounds>& last = enclosure.pre_activations.back();
  for (std::size_t k = 0; k < outputs; ++k) last[k] = intersect(last[k], bounds_of(totals[k]));
  enclosure.trend = std::move(coefficients);
}

ChainEnclosure enclose_chain(const Chain<Ball>& chain, const Box& box) {
  ChainEnclosure enclosure;
  Zonotope values = Zonotope::of_box(box);
  for (std::size_t layer = 0; layer < chain.size(); ++layer) {
    values.forms.name_largest_radii(symbols_to_name(chain, layer));
    values = values.mapped(chain[layer]);
    const std::vector<Bounds>& z = enclosure.pre_activations.emplace_back(values.bounds());
    if (layer + 1 == chain.size()) substitute_back(chain, box, enclosure);

    const Activation activation = chain[layer].shape.activation;
    std::vector<Relaxation>& relaxations = enclosure.relaxations.emplace_back(z.size());
    for (std::size_t i = 0; i < z.size(); ++i) {
      relaxations[i] = relax(activation, z[i], natural_clamp(activation));
      values.activate(i, relaxations[i]);
    }
  }
  return enclosure;
}

Sensitivities sensitivities(const Chain<Ball>& chain, const std::vector<std::vector<Relaxation>>& relaxations) {
  const std::size_t outputs = chain.back().neurons();
  Sensitivities result;
  result.to_values.resize(chain.size());
  result.to_pre_activations.resize(chain.size());
  std::vector<Ball> current = identity_matrix(outputs);
  for (std::size_t layer = chain.size(); layer-- > 0;) {
    result.to_values[layer] = current;
    for (std::size_t at = 0; at < current.size(); ++at) {
      current[at] = times_slopes(current[at], relaxations[layer][at / outputs].slopes);
    }
    result.to_pre_activations[layer] = std::move(current);
    current = pull_back(chain[layer], result.to_pre_activations[layer], outputs);
  }
  result.to_inputs = std::move(current);
  return result;
}

void add_weighted(std::vector<Ball>& totals, const std::vector<Ball>& coefficients, const Ball* terms,
                  std::size_t step) {
  ArrayOps<Ball>::multiply_add({.out = {totals.data(), 0, 1},
                                .start = {totals.data(), 0, 1},
                                .left = {terms, 0, step},
                                .right = {coefficients.data(), totals.size(), 1},
                                .rows = 1,
                                .columns = totals.size(),
                                .terms = coefficients.size() / totals.size()});
}

std::vector<double> cut_merits(const Box& box, const std::vector<Ball>& gradient) {
  const std::size_t outputs = gradient.size() / box.size();
  std::vector<double> merits(box.size());
  for (std::size_t j = 0; j < box.size(); ++j) {
    double spread = 0;
    for (std::size_t k = 0; k < outputs; ++k) spread += gradient[j * outputs + k].radius();
    merits[j] = box[j].approx_width() * std::clamp(spread, 1e-280, 1e280);
  }
  return merits;
}

}  // namespace squasher::embedded
