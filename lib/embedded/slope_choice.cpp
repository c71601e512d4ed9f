#include "embedded/slope_choice.hpp"

#include <array>

namespace squasher::embedded {
namespace {

struct Line {
  double slope = 0;
  double offset = 0;
};

/// The slope of the steepest chord of the sigmoid from the left end of `z`.
double steepest_chord(Bounds z) {
  if (z.lower >= 0) return sigmoid_slope(z.lower);
  // A fitted guess at where it touches the sigmoid. The slope is stationary there, so it is within 0.3%.
  const double touch = std::min(z.upper, std::log1p(-0.5 * z.lower + 0.1 * z.lower * z.lower / (1 - z.lower / 4)));
  return (sigmoid(touch) - sigmoid(z.lower)) / (touch - z.lower);
}

/// One neuron in the search.
class Envelope {
 public:
  Envelope(Activation activation, Bounds z, const Relaxation& chord)
      : activation_(activation),
        z_(z),
        chord_{chord.slope, chord.offset.midpoint()},
        spread_(chord.offset.radius()),
        is_fixed_(!(chord.slopes.approx_width() > 1e-6 && z.approx_width() < 1e100)),
        aim_(z.approx_middle()),
        active_share_(chord.slope) {}

  [[nodiscard]] bool is_fixed() const { return is_fixed_; }

  /// A line above the activation if `side` is 1, and below it if that is -1.
  [[nodiscard]] Line line(int side) {
    if (is_fixed_ || (activation_ == Activation::relu && side > 0))
      return {chord_.slope, chord_.offset + side * spread_};
    if (activation_ == Activation::relu) return {active_share_, 0};
    // tanh(z) = 2 sigma(2z) - 1, and sigma(z) = 1 - sigma(-z).
    const double k = activation_ == Activation::tanh ? 2 : 1;
    const Bounds z = side > 0 ? Bounds{k * z_.lower, k * z_.upper} : Bounds{-k * z_.upper, -k * z_.lower};
    double& steepest = steepest_.at(side > 0 ? 1 : 0);
    if (steepest < 0) steepest = steepest_chord(z);
    const double aim = side * k * aim_;
    const Activated<double> at = sigmoid_with_slope(aim);
    const Line above = aim > 0 && at.slope < steepest ? Line{at.slope, at.value - at.slope * aim}
                                                      : Line{steepest, sigmoid(z.lower) - steepest * z.lower};
    return {k * k * above.slope, k * (side > 0 ? above.offset : 1 - above.offset) - (k - 1)};
  }

  /// Moves toward the pre-activation at the relaxed network's maximum.
  void follow(double z, double step) {
    aim_ += step * (z_.clamp(z) - aim_);
    active_share_ = std::clamp(active_share_ + step * (z > 0 ? 1 : -1), 0.0, 1.0);
  }

 private:
  Activation activation_;
  Bounds z_;
  Line chord_;
  double spread_;
  bool is_fixed_;
  double aim_;
  double active_share_;
  std::array<double, 2> steepest_ = {-1, -1};
};

using Envelopes = std::vector<std::vector<Envelope>>;
using Lines = std::vector<std::vector<Line>>;

/// Fills `lines` from the top down, and returns the corner at which the network of those lines is greatest.
std::vector<double> best_corner(const Chain<double>& chain, const Box& box, Envelopes& envelopes, Lines& lines) {
  std::vector<double> coefficients = pull_back(chain.back(), {1.0}, 1);
  for (std::size_t layer = envelopes.size(); layer-- > 0;) {
    lines[layer].resize(coefficients.size());
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      lines[layer][i] = envelopes[layer][i].line(coefficients[i] > 0 ? 1 : -1);
      coefficients[i] *= lines[layer][i].slope;
    }
    coefficients = pull_back(chain[layer], coefficients, 1);
  }
  for (std::size_t j = 0; j < box.size(); ++j) coefficients[j] = coefficients[j] > 0 ? box[j].upper : box[j].lower;
  return coefficients;
}

}  // namespace

void choose_slopes(const Chain<double>& chain, const Box& box, ChainEnclosure& enclosure) {
  constexpr int rounds = 8;
  Envelopes envelopes(chain.size() - 1);
  for (std::size_t layer = 0; layer < envelopes.size(); ++layer) {
    for (std::size_t i = 0; i < chain[layer].neurons(); ++i) {
      envelopes[layer].emplace_back(chain[layer].shape.activation, enclosure.pre_activations[layer][i],
                                    enclosure.relaxations[layer][i]);
    }
  }
  Lines lines(envelopes.size());
  Lines best;
  double least = infinity;
  for (int round = 0; round < rounds; ++round) {
    std::vector<double> values = best_corner(chain, box, envelopes, lines);
    for (std::size_t layer = 0; layer < envelopes.size(); ++layer) {
      values = pre_activate(chain[layer], values);
      for (std::size_t i = 0; i < values.size(); ++i) {
        envelopes[layer][i].follow(values[i], 1.0 / (round + 2));
        values[i] = lines[layer][i].slope * values[i] + lines[layer][i].offset;
      }
    }
    const double bound = pre_activate(chain.back(), values).front();
    if (!(bound < least)) continue;
    least = bound;
    best = lines;
  }
  for (std::size_t layer = 0; layer < best.size(); ++layer) {
    const Activation activation = chain[layer].shape.activation;
    for (std::size_t i = 0; i < best[layer].size(); ++i) {
      if (envelopes[layer][i].is_fixed()) continue;
      enclosure.relaxations[layer][i] =
          relax(activation, enclosure.pre_activations[layer][i], natural_clamp(activation), best[layer][i].slope);
    }
  }
}

}  // namespace squasher::embedded
