#include "squasher/theory/regression.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "squasher/theory/indicator.hpp"

namespace squasher::regression {

void Architecture::require_valid() const {
  if (d < 1) throw InputError("d must be at least 1");
  if (L < 2) throw InputError(fmt::format("L is {}, and Theorem 1 needs L >= 2", L));
  if (std::max({d, k0, L}) > max_size) throw InputError(fmt::format("d, k0 and L must be at most {}", max_size));
  if (k0 < 2 * d) {
    throw InputError(fmt::format("k0 is {}, and Theorem 1 needs k0 >= 2d: make k0 at least {}", k0, 2 * d));
  }
}

std::int64_t Architecture::weights_per_subnet() const {
  return static_cast<std::int64_t>((L - 2) * (k0 * k0 + k0) + k0 * (d + 2) + 1);
}

Exponents exponents(const Architecture& net) {
  net.require_valid();
  const std::int64_t W = net.weights_per_subnet();
  const auto inverse_step = 8 * W + 16 * static_cast<std::int64_t>(net.L) + 7;
  return {.subnets = 5 * W + 2, .step = -inverse_step, .steps = inverse_step + 2, .hit = -5 * W};
}

Integer subnet_count(const Architecture& net, const Integer& n) { return pow(n, exponents(net).subnets); }

Rational step_size(const Architecture& net, const Integer& n) { return pow(Rational(n), exponents(net).step); }

Integer step_count(const Architecture& net, const Integer& n) { return 2 * pow(n, exponents(net).steps); }

Rational separation(const Integer& n) { return {1, pow(n + 1, 3)}; }

namespace {

/// base^exponent at B's precision.
Interval power(std::size_t base, std::size_t exponent, const Interval& B) {
  return pow(Interval(base, std::max(B.precision(), default_precision)), exponent);
}

}  // namespace

Interval subnet_lipschitz(const Architecture& net, const Interval& B) { return pow((2 * net.k0 + 1) * B, net.L); }

Interval network_lipschitz(const Architecture& net, const Interval& subnets, const Interval& B) {
  return (2 * subnets + 1) * B * subnet_lipschitz(net, B);
}

Interval derivative_bound(const Architecture& net, const Interval& B) { return pow(net.k0 * B, net.L) * B; }

Interval derivative_lipschitz(const Architecture& net, const Interval& B) {
  return 4 * net.L * power(3, net.L, B) * power(net.k0, 2 * net.L - 2, B) * pow(B, 4 * net.L);
}

Interval gradient_lipschitz(const Architecture& net, const Interval& subnets, const Interval& B) {
  const Interval sizes = power(std::max({net.k0, net.L, net.d}), 1, B) * subnets;
  return 45 * net.L * power(3, net.L, B) * sizes * sqrt(sizes) * power(net.k0, 2 * net.L, B) * pow(B, 4 * net.L + 1);
}

Interval saturated_gradient_factor(const Architecture& net, const Interval& n, const Interval& B) {
  return 2 * derivative_bound(net, B) * exp(-n);
}

std::vector<Exact> planted_subnet(const Architecture& net, const Integer& n, std::span<const Exact> u) {
  net.require_valid();
  if (n < 1) throw InputError("n must be at least 1");
  if (u.size() != net.d) throw InputError(fmt::format("the point has {} coordinates, but d is {}", u.size(), net.d));
  const Rational delta = separation(n);
  std::vector<Rational> low;
  std::vector<Rational> high;
  for (const Exact& coordinate : u) {
    low.push_back(coordinate.to_rational() - delta / 2);
    high.push_back(coordinate.to_rational() + delta / 2);
  }
  const Interval l = ell(net.d, Bits{64});
  const IndicatorSlopes slopes{.first = (8 * l / delta + 2 * net.rho()).upper_rational(),
                               .middle = (16 * l).upper_rational(),
                               .last = 8 * (n + 1)};
  const std::vector<Rational> weights = box_indicator(net.shape(1).layers(), low, high, slopes);
  return {weights.begin(), weights.end()};
}

}  // namespace squasher::regression
