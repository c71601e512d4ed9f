#include "cnn/taylor.hpp"

#include "squasher/prover/detail/series.hpp"

namespace squasher::cnn {

using proofs::Vector;
using Series = prover::Series<Interval>;

Vector taylor_coefficients(std::span<const Layer> layers, std::span<const Exact> weights, const Vector& centre,
                           const Vector& direction, std::size_t order, Bits bits) {
  std::vector<Series> constants;
  for (const Exact& weight : weights) constants.emplace_back(Vector{weight.to_interval(bits)});
  std::vector<Series> line;
  for (std::size_t i = 0; i < centre.size(); ++i) {
    line.emplace_back(Vector{centre[i], direction[i]}).coefficients.resize(order + 1);
  }
  std::vector<Series> values(neuron_count(layers));
  return forward<Series>(layers, constants, line, values).front().coefficients;
}

}  // namespace squasher::cnn
