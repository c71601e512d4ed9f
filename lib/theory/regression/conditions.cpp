#include "squasher/theory/regression_conditions.hpp"

#include <algorithm>

namespace squasher::regression {

InequalityInN box_fits(const Architecture& net, FirstSlope slope) {
  return [net, slope](const Growth& n) {
    const Interval l = ell(net.d, n.precision());
    const Growth cube = pow(n + 1, 3);
    const Growth s = slope == FirstSlope::printed ? 4 * l * cube : 8 * l * cube + 2 * net.rho();
    return leq(s * (1 + 1 / (2 * cube)) + net.rho(), pow(n, 4));
  };
}

InequalityInN step_is_short(const Architecture& net, int c3) {
  return [net, c3](const Growth& n) {
    // Of 1 / lambda_n = n^(8W + 16L + 7), the factors k_n^(3/2) and (n^4)^(4L+1) of L_n leave n^(W/2).
    const Interval one(1, n.precision());
    return leq(gradient_lipschitz(net, one, c3 * one), pow(n, Rational(net.weights_per_subnet(), 2)));
  };
}

InequalityInN drift_is_small(const Architecture& net, int c3) {
  return [net, c3](const Growth& n) {
    return leq(4 * derivative_bound(net, Interval(c3, n.precision())) * pow(n, 4 * net.L + 9), exp(n));
  };
}

std::vector<SideCondition> side_conditions(const Architecture& net) {
  net.require_valid();
  return {
      {"S1", "24 n^2 <= n^4 + 8", "Lemmas 2 and 3", [](const Growth& n) { return leq(24 * square(n), pow(n, 4) + 8); }},
      {"S2", "s (1 + delta_n/2) + rho <= n^4", "steps 1, 2: a slope s fits the start's range", box_fits(net)},
      {"S3", "16 k0 <= n", "steps 2, 5: 1/n is within rho", [net](const Growth& n) { return leq(16 * net.k0, n); }},
      {"S4", "L_n(3 n^4) <= 1/lambda_n", "step 3: (13) and (14)", step_is_short(net)},
      {"S5", "2 n^3 <= n^4", "step 3: (16)", [](const Growth& n) { return leq(2 * pow(n, 3), pow(n, 4)); }},
      {"S6", "2^(L+3) k0^L n^(4L+9) <= e^n", "step 5: the indicators stay put", drift_is_small(net)},
      {"S7", "n^2 <= e^n", "steps 2, 5: n e^-n <= 1/n, and (12)",
       [](const Growth& n) { return leq(square(n), exp(n)); }},
      {"S8", "n^5 log n <= e^n", "step 6: the tolerance is met",
       [](const Growth& n) { return leq(pow(n, 5) * log(n), exp(n)); }},
  };
}

Integer n0(const Architecture& net) {
  Integer largest;
  for (const SideCondition& condition : side_conditions(net)) {
    largest = std::max(largest, least_n(condition.inequality).value().from);
  }
  return largest;
}

}  // namespace squasher::regression
