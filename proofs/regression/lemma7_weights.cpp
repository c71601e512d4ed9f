#include "regression/lemma7_weights.hpp"

#include <algorithm>

#include "squasher/theory/indicator.hpp"

namespace squasher::regression {
namespace {

/// The paper's c_{1,k,j}^(r), with its indices.
class Weights {
 public:
  explicit Weights(const Network<Exact>& network) : network_(network) {}
  Rational operator()(std::size_t r, std::size_t k, std::size_t j) const {
    return network_.weight(0, r, k - 1, j).to_rational();
  }

 private:
  const Network<Exact>& network_;
};

void assume_last_layer(Trial& trial, const Architecture& net, const Integer& n, const Weights& c) {
  const std::size_t r = net.L - 1;
  const Rational small(1, 2 * net.k0);
  trial.assume("(31)", leq(c(r, 1, 1), -4 * (n + 1)));
  for (std::size_t j = 2; j <= 2 * net.d; ++j) {
    trial.assume(j <= net.d ? "(32)" : upper_half_of_32, leq(abs(c(r, 1, j) - c(r, 1, 1)), small));
  }
  for (std::size_t j = 2 * net.d + 1; j <= net.k0; ++j) trial.assume("(33)", leq(abs(c(r, 1, j)), small));
  trial.assume("(34)", leq(abs(c(r, 1, 0) + c(r, 1, 1) / 2), Rational(1, 2)));
}

void assume_middle_layers(Trial& trial, const Architecture& net, const Weights& c) {
  const Interval l = ell(net.d, trial.bits());
  const Interval small = l / net.k0;
  for (std::size_t r = 1; r + 1 < net.L; ++r) {
    for (std::size_t k = 1; k <= 2 * net.d; ++k) {
      trial.assume("(35)", leq(8 * l, c(r, k, k)));
      trial.assume("(36)", leq(abs(c(r, k, 0) + c(r, k, k) / 2), small));
      for (std::size_t j = 1; j <= net.k0; ++j) {
        if (j != k) trial.assume("(37)", leq(abs(c(r, k, j)), small));
      }
    }
  }
}

void assume_first_layer(Trial& trial, std::size_t d, const Weights& c) {
  const Case& given = trial.given();
  const Interval l = ell(d, trial.bits());
  const Interval steep = 2 * l / given.rational("delta");
  const Interval small = l / d;
  for (std::size_t k = 1; k <= d; ++k) {
    trial.assume("(38)", leq(c(0, k, k), -steep));
    trial.assume("(39)", leq(abs(c(0, k, 0) + given.list("a")[k - 1].to_rational() * c(0, k, k)), small));
    trial.assume("(41)", leq(steep, c(0, d + k, k)));
    trial.assume("(42)", leq(abs(c(0, d + k, 0) + given.list("b")[k - 1].to_rational() * c(0, d + k, k)), small));
    for (std::size_t j = 1; j <= d; ++j) {
      if (j == k) continue;
      trial.assume("(40)", leq(abs(c(0, k, j)), small));
      trial.assume("(43)", leq(abs(c(0, d + k, j)), small));
    }
  }
}

/// Moves each weight that the hypotheses leave free, or tie only loosely to a slope, by up to all that they allow.
void use_up_slack(Network<double>& c, const Architecture& net, double l, RandomStream& random) {
  const auto up_to = [&](double bound) {
    return bound * (1 - 0x1p-10) * (random.chance(0.7) ? random.sign() : random.uniform(-1, 1));
  };
  const auto d = static_cast<double>(net.d);
  const auto k0 = static_cast<double>(net.k0);
  for (std::size_t r = 0; r + 1 < net.L; ++r) {
    for (std::size_t k = 0; k < net.k0; ++k) {
      for (std::size_t j = 0; j <= (r == 0 ? net.d : net.k0); ++j) {
        const bool is_slope = k < 2 * net.d && j == 1 + (r == 0 ? k % net.d : k);
        if (!is_slope) c.weight(0, r, k, j) += up_to(k >= 2 * net.d ? 1000 : l / (r == 0 ? d : k0));
      }
    }
  }
  c.weight(0, net.L - 1, 0, 0) += up_to(0.5);
  for (std::size_t j = 2; j <= net.k0; ++j) c.weight(0, net.L - 1, 0, j) += up_to(0.5 / k0);
}

}  // namespace

void check_indicator_at_point(Trial& trial, const Architecture& net, const Integer& n) {
  const Case& given = trial.given();
  std::vector<Exact> weights = given.list("c", net.shape(1).weights_per_subnet());
  weights.resize(net.shape(1).weight_count());
  const Network<Exact> subnet(net.shape(1), weights);
  const std::vector<Exact>& x = given.list("x", net.d);
  const Rational delta = given.rational("delta");
  trial.assume("delta > 0", lt(0, delta));
  trial.assume("x in [-1, 1]^d", leq(proofs::sup_norm(x), 1));

  bool inside = true;
  bool outside = false;
  for (std::size_t k = 0; k < net.d; ++k) {
    const Rational a = given.list("a", net.d)[k].to_rational();
    const Rational b = given.list("b", net.d)[k].to_rational();
    trial.assume("b - a >= 2 delta", leq(2 * delta, b - a));
    const Rational depth = std::min(x[k].to_rational() - a, b - x[k].to_rational());
    inside = inside && depth >= delta;
    outside = outside || depth < -delta;
  }
  trial.assume("x is inside or outside the box by delta", verdict_of(inside || outside));
  assume_last_layer(trial, net, n, Weights(subnet));
  assume_middle_layers(trial, net, Weights(subnet));
  assume_first_layer(trial, net.d, Weights(subnet));

  const Interval z = pre_activations_at(trial, subnet, 0, x).back();
  trial.conclude(inside ? inside_is_one : outside_is_zero,
                 leq(sigmoid(inside ? -z : z), exp(-Interval(n, trial.bits()))));
}

Case draw_indicator_and_point(RandomStream& random) {
  const Architecture net = draw_wide_architecture(random);
  const auto n = static_cast<std::int64_t>(random.magnitude(0, 30));
  const Rational delta = ldexp(Rational(1), -random.integer(3, 20));
  std::vector<Rational> a;
  std::vector<Rational> b;
  std::vector<Rational> x;
  for (std::size_t k = 0; k < net.d; ++k) {
    a.emplace_back(random.integer(-32, 0), 64);
    b.push_back(a.back() + 2 * delta + Rational(random.chance(0.5) ? 0 : random.integer(0, 32), 64));
    x.push_back(random.chance(0.5) ? a.back() + delta : b.back() - delta);
  }
  if (random.chance(0.5)) {
    const std::size_t k = random.index(net.d);
    const Rational beyond = delta * Rational(1025, 1024);
    x[k] = random.chance(0.5) ? a[k] - beyond : b[k] + beyond;
  }

  const double l = ell(net.d, Bits{24}).upper_double();
  const IndicatorSlopes least{2 * Rational(l) / delta, 8 * Rational(l), 4 * (n + 1)};
  Network<double> c(net.shape(1));
  const std::vector<Rational> plain = box_indicator(c.shape.layers(), a, b, least);
  std::ranges::transform(plain, c.weights.begin(), &Rational::to_double);
  use_up_slack(c, net, l, random);
  c.weights.resize(plain.size());
  return sizes(net).set("n", n).set("a", a).set("b", b).set("delta", delta).set("c", c.weights).set("x", x);
}

}  // namespace squasher::regression
