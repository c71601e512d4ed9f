#pragma once

// What the proof of the explicit bound chooses at one n. The bound and the persistence tests share it.

#include "squasher/theory/cnn_approximation.hpp"
#include "squasher/theory/cnn_risk_bound.hpp"
#include "theory/cnn/formulas.hpp"

namespace squasher::cnn {

/// h (h + 1) (L - 1): the power of 2 c2 log n in (P1).
[[nodiscard]] inline Integer p1_later_power(const Topology& topology) {
  return Integer(topology.width()) * (topology.width() + 1) * (topology.depth - 1);
}

template <Enclosure T>
struct Route {
  const Setting& setting;
  T n;
  T log_n;
  T n_to_tau;
  T subnets;

  [[nodiscard]] static Route at(const Setting& setting, const T& n, const T& log_n) {
    return {setting, n, log_n, pow(n, setting.topology.tau()),
            setting.subnets ? like(n, Interval(*setting.subnets, n.precision()))
                            : pow(n, 2 * setting.topology.inputs() + 8)};
  }

  [[nodiscard]] Bits bits() const { return log_n.precision(); }
  [[nodiscard]] int inputs() const { return setting.topology.inputs(); }

  /// (log n)^(6L + 2) K^(3/2).
  [[nodiscard]] T least_lipschitz() const {
    return pow(log_n, 6 * setting.topology.depth + 2) * subnets * sqrt(subnets);
  }
  [[nodiscard]] T first_layer_range() const { return setting.c3 * square(log_n) * n_to_tau; }
  [[nodiscard]] T later_layer_range() const { return setting.c2 * square(log_n); }
  /// r = sqrt(2 (c5 log n + 1)): how far training can move the weights.
  [[nodiscard]] T drift() const { return sqrt(2 * (setting.c5 * log_n + 1)); }
  /// How far a trained subnet can be from its target: log n at the start, plus the drift.
  [[nodiscard]] T radius() const { return log_n + drift(); }
  /// r sqrt(K), which bounds the sum of the trained outer weights' sizes.
  [[nodiscard]] T outer_sum() const { return drift() * sqrt(subnets); }

  /// p0: the chance that a random subnet is within log n of a target, in every weight.
  [[nodiscard]] T hit_probability() const {
    return pow(setting.c3 * log_n * n_to_tau, -setting.topology.first_layer_weights()) *
           pow(setting.c2 * log_n, -setting.topology.later_weights());
  }

  /// log(pi C n / 2): from this Taylor order on, m <= e rho / 2 + 1.
  [[nodiscard]] T taylor_order(const T& C) const { return log(Interval::pi(bits()) * C * n / 2); }

  [[nodiscard]] RiskTerms<T> terms(const T& log_cover, const T& l2_error, const T& squares) const {
    return {.initialisation = 1 / n,
            .estimation = 4 * log_cover / n,
            .approximation = 4 * l2_error,
            .optimisation = 2 * pow(n, -2 * setting.c4 * setting.c5),
            .ridge = 2 * setting.c4 * squares / n,
            .rounding = (8 + 4 * sqrt(l2_error) + 2 / n) / n};
  }

  /// (G3) and (G4) on the ball of (16), whose radius is at most 2r. The outer weights start at 0.
  [[nodiscard]] std::pair<T, T> derivatives() const {
    const T reach = 2 * drift();
    return risk_derivatives(setting.topology, subnets, reach, later_layer_range() + reach, setting.c4);
  }

  [[nodiscard]] Inequality<T> s1(const T& lipschitz) const { return {derivatives().second, lipschitz}; }

  [[nodiscard]] Inequality<T> s2(const T& lipschitz) const {
    return {derivatives().first, lipschitz * sqrt(2 * setting.c5 * log_n)};
  }

  [[nodiscard]] Inequality<T> s3() const {
    return {gain(inputs(), setting.topology.width(), radius(), log_n) + log_n, later_layer_range()};
  }

  /// With delta = 2^-(l + 1), (1 + delta) slope is (2^(l + 1) + 1) rise.
  [[nodiscard]] Inequality<T> s4(const Integer& levels) const {
    return {(ldexp(Interval(1, bits()), levels + 1) + 1) * rise(inputs(), radius()) + log_n, first_layer_range()};
  }

  [[nodiscard]] Inequality<T> p1() const {
    return {pow(2 * setting.c2 * log_n, p1_later_power(setting.topology)) *
                pow(2 * setting.c3 * log_n, setting.topology.first_layer_weights()),
            sqrt(n)};
  }

  [[nodiscard]] Inequality<T> p2() const { return {8 * (setting.c5 * log_n + 1), square(log_n)}; }

  [[nodiscard]] Inequality<T> p3(const Interval& c10) const {
    return {c10 * pow(Interval(setting.c2 + 1, bits()), 3 * setting.topology.depth - 1) * sqrt(setting.c5 * log_n + 1),
            square(log_n)};
  }

  [[nodiscard]] Inequality<T> p4() const {
    return {pow(log2(n_to_tau) * pow(n_to_tau + 1, 2 * inputs()) + 1, 3), pow(n, 6)};
  }

  // What follows has nu = max(2, n^tau) in place of 2^l, which lies in (nu / 2, nu], and so it has no jumps.

  [[nodiscard]] T nu() const { return max(n_to_tau, 2); }
  [[nodiscard]] T finest_cubes() const { return pow(nu() + 1, inputs()); }

  /// (S5) without its floor, and with 3 (nu + 1)^d for T.
  [[nodiscard]] Inequality<T> smooth_s5() const {
    const T copies = 3 * finest_cubes() * n;
    const T hit = hit_probability();
    return {log(copies * n) + hit, hit * subnets / copies};
  }

  /// (1 + Lambda / (2^p - 1)) (nu + 1)^d >= W.
  [[nodiscard]] T smooth_coefficients() const {
    const Interval Lambda = level_bound(inputs(), setting.smoothness, 0, bits());
    return (1 + Lambda / (pow(Interval(2, bits()), setting.smoothness.p) - 1)) * finest_cubes();
  }

  /// At least 2 sqrt(U).
  [[nodiscard]] T smooth_excess_risk() const {
    const Topology& topology = setting.topology;
    const T C = max(outer_sum(), smooth_coefficients());
    const T rho = majorant(inputs(), topology.width(), topology.depth, first_layer_range() + drift(),
                           later_layer_range() + drift())
                      .second;
    const T m = exp(Interval(1, bits())) * rho / 2 + 1;
    const T monomials = monomial_count(inputs(), taylor_order(C) + 1);
    const T log_cover = log_cover_size(pow(m, inputs()) * monomials, monomials, C * n);

    const ApproximationConstants c = approximation_constants(inputs(), setting.smoothness, Interval(1), 2, bits());
    const T l2_error = c.c19 * (log(nu()) / log(Interval(2, bits())) / nu() + pow(nu(), -2 * setting.smoothness.p) +
                                square(finest_cubes() / n));
    return 2 * sqrt(terms(log_cover, l2_error, c.c21 * finest_cubes()).sum());
  }
};

[[nodiscard]] inline Route<Interval> route_at(const Setting& setting, const Integer& n, Bits bits) {
  const Interval enclosure(n, bits);
  return Route<Interval>::at(setting, enclosure, log(enclosure));
}

[[nodiscard]] inline Route<Interval> route_at_log(const Setting& setting, const Interval& log_n) {
  return Route<Interval>::at(setting, exp(log_n), log_n);
}

}  // namespace squasher::cnn
