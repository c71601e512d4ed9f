// Section 3 of proofs/fast_forward/random_start.md.

#include <algorithm>
#include <numeric>

#include "squasher/scalars/rational.hpp"
#include "theory/fast_forward/random_start/kernel.hpp"

namespace squasher::forwarding {
namespace {

using Numbers = std::vector<Interval>;

/// The chances of 0 to `trials` successes.
Numbers binomial_law(std::size_t trials, const Interval& chance) {
  Numbers failures = {Interval(1)};
  for (std::size_t i = 0; i < trials; ++i) failures.push_back(failures.back() * (1 - chance));
  Numbers law;
  Interval successes = Interval(1, chance.precision());
  for (std::size_t j = 0; j <= trials; ++j) {
    law.push_back(successes * failures[trials - j]);
    successes *= chance * (trials - j) / (j + 1);
  }
  return law;
}

Interval dot(const Numbers& a, const Numbers& b) {
  const std::size_t terms = std::min(a.size(), b.size());
  return std::inner_product(a.data(), a.data() + terms, b.data(), Interval());
}

/// Weights w_i such that sum w_i p((i + 1/2) / nodes) is the integral of p over [0, 1], if p has degree below `nodes`.
Numbers quadrature_weights(std::size_t nodes, Bits bits) {
  Numbers weights;
  for (std::size_t i = 0; i < nodes; ++i) {
    // Lagrange's polynomial in the variable 2 * nodes * t, whose nodes are the odd numbers.
    std::vector<Integer> numerator = {1};
    Integer denominator = 1;
    for (std::size_t j = 0; j < nodes; ++j) {
      if (j == i) continue;
      numerator.insert(numerator.begin(), 0);
      for (std::size_t power = 0; power + 1 < numerator.size(); ++power) {
        numerator[power] -= numerator[power + 1] * (2 * j + 1);
      }
      denominator *= 2 * (Integer(i) - Integer(j));
    }
    Rational integral;
    for (std::size_t power = 0; power < numerator.size(); ++power) {
      integral += Rational(numerator[power] * pow(Integer(2 * nodes), power), power + 1);
    }
    weights.emplace_back(integral / denominator, bits);
  }
  return weights;
}

/// Sums of up to `most` numbers that are uniform on [-1, 1]. Between integers their laws are polynomials.
class UniformSums {
 public:
  UniformSums(std::size_t most, Bits bits) : nodes_(most), tails_(1), densities_(1), mean_tails_(most + 1) {
    const Numbers weights = quadrature_weights(nodes_, bits);
    for (std::size_t terms = 1; terms <= most; ++terms) {
      Numbers tail;
      Numbers density;
      for (std::size_t at = 0; at < terms * nodes_; ++at) {
        const Interval t = Interval(2 * at + 1, bits) / (2 * nodes_);
        const Interval above = at + nodes_ < tails_.back().size() ? tails_.back()[at + nodes_] : Interval();
        const Interval below = at >= nodes_ ? tails_.back()[at - nodes_] : 1 - last_tail(nodes_ - 1 - at);
        tail.push_back(((terms + t) * above + (terms - t) * below) / (2 * terms));
        density.push_back((below - above) / 2 * weights[at % nodes_]);
      }
      tails_.push_back(std::move(tail));
      densities_.push_back(std::move(density));
    }
    for (std::size_t shared = 1; shared <= most; ++shared) {
      for (std::size_t own = 0; shared + own <= most; ++own) {
        mean_tails_[shared].push_back(dot(densities_[shared], tails_[own]));
      }
    }
  }

  /// D(s; b, c) for c = b, b + 1, ...: the chance that S + A and S + B differ in sign, for sums of s, b and c terms.
  [[nodiscard]] Numbers signs_differ(std::size_t s, std::size_t b) const {
    Numbers weighted(std::min(s, b) * nodes_);
    for (std::size_t at = 0; at < weighted.size(); ++at) weighted[at] = densities_[s][at] * tails_[b][at];
    Numbers chances;
    for (std::size_t c = b; s + b + c <= nodes_; ++c) {
      chances.push_back(2 * (mean_tails_[s][b] + mean_tails_[s][c] - 2 * dot(weighted, tails_[c])));
    }
    return chances;
  }

 private:
  [[nodiscard]] Interval last_tail(std::size_t at) const { return tails_.size() == 1 ? Interval() : tails_.back()[at]; }

  std::size_t nodes_;
  /// By the number of terms, at t = (index + 1/2) / nodes: P(sum > t), and the density times the quadrature weight.
  std::vector<Numbers> tails_;
  std::vector<Numbers> densities_;
  /// At [s][b], the integral over t > 0 of the density of s terms times the tail of b.
  std::vector<Numbers> mean_tails_;
};

}  // namespace

std::vector<Interval> output_differs(std::size_t width, std::size_t depth) {
  // The quadrature weights alternate in sign and grow like 2^width.
  const Bits bits{128 + 2 * static_cast<std::int64_t>(width)};
  const UniformSums sums(width + 1, bits);
  std::vector<Numbers> coin_tosses;
  for (std::size_t count = 0; count <= width; ++count) coin_tosses.push_back(binomial_law(count, Interval(0.5, bits)));

  // By the number of neurons that differ in a layer: the chance that one above differs, and the law of how many do.
  Numbers differs(width + 1);
  std::vector<Numbers> transition(width + 1, Numbers(width + 1));
  for (std::size_t both = 0; both <= width; ++both) {
    for (std::size_t first = 0; both + 2 * first <= width; ++first) {
      std::size_t differing = 2 * first;
      for (const Interval& chance : sums.signs_differ(both + 1, first)) {
        const int mirrors = differing == 2 * first ? 1 : 2;
        const Interval share = mirrors * coin_tosses[width - differing][both] * coin_tosses[differing][first];
        differs[differing] += share * chance;
        const Numbers law = depth > 2 ? binomial_law(width, chance) : Numbers();
        for (std::size_t next = 0; next < law.size(); ++next) transition[differing][next] += share * law[next];
        ++differing;
      }
    }
  }
  for (std::size_t layer = 2; layer < depth; ++layer) {
    Numbers earlier;
    for (const Numbers& row : transition) earlier.push_back(dot(row, differs));
    differs = std::move(earlier);
  }
  return differs;
}

StepKernel::StepKernel(const std::vector<Interval>& bernstein_coefficients) {
  const std::size_t degree = bernstein_coefficients.size() - 1;
  const Numbers law = binomial_law(degree, Interval(0.5, Bits{128}));
  for (std::size_t j = 0; j <= degree; ++j) terms_.emplace_back(ldexp(law[j], degree) * bernstein_coefficients[j] / 2);
}

Ball StepKernel::operator()(std::span<const Ball> x, std::span<const Ball> y) const {
  const Ball q = first_layer_differs(x, y);
  const Ball same = Ball(1) - q;
  Ball half = terms_[0];
  Ball power(1);
  for (const Ball& term : std::span(terms_).subspan(1)) {
    power *= q;
    half = half * same + term * power;
  }
  return Ball(0.5) - half;
}

}  // namespace squasher::forwarding
