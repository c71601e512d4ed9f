#pragma once

// Theorem 1 of Kohler and Krzyzak, "Over-parametrized deep neural networks do not generalize well": its schedule, the
// constants of its lemmas, and the indicator subnets of its first step. Numbers in brackets are the paper's.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "squasher/networks/shape.hpp"
#include "squasher/scalars/exact.hpp"
#include "squasher/theory/indicator.hpp"

namespace squasher::regression {

/// One subnet: d inputs, L - 1 layers of k0 neurons, and a last layer of one.
struct Architecture {
  std::size_t d = 1;
  std::size_t k0 = 2;
  std::size_t L = 2;

  /// With d, k0 and L up to this, every exponent of the schedule fits 63 bits.
  static constexpr std::size_t max_size = 1'000'000;

  /// Throws InputError unless d >= 1, k0 >= 2d and L >= 2, as Theorem 1 asks, and none is above `max_size`.
  void require_valid() const;
  /// Remark 3: W = (L - 2)(k0^2 + k0) + k0 (d + 2) + 1.
  [[nodiscard]] std::int64_t weights_per_subnet() const;
  /// The radius in (49) and (50): 1 / (16 k0).
  [[nodiscard]] Rational rho() const { return {1, 16 * k0}; }
  [[nodiscard]] Shape shape(std::size_t subnets) const { return Shape::parallel(d, k0, L, subnets); }
};

/// k_n = n^subnets, lambda_n = n^step, t_n = 2 n^steps and eta_n = n^hit.
struct Exponents {
  std::int64_t subnets = 0;
  std::int64_t step = 0;
  std::int64_t steps = 0;
  std::int64_t hit = 0;
};

[[nodiscard]] Exponents exponents(const Architecture& net);

/// k_n, lambda_n and t_n, exactly. An InputError if the number would pass `max_exact_bits`.
[[nodiscard]] Integer subnet_count(const Architecture& net, const Integer& n);
[[nodiscard]] Rational step_size(const Architecture& net, const Integer& n);
[[nodiscard]] Integer step_count(const Architecture& net, const Integer& n);

/// delta_n = (n + 1)^-3, the least distance between distinct inputs that Theorem 1 allows.
[[nodiscard]] Rational separation(const Integer& n);
// In these, B bounds the weights and the data, and is the paper's c3 n^c4. They hold for any d, k0 and L that the
// lemma allows, not only for those of Theorem 1.

/// Lemma 5a: ((2 k0 + 1) B)^L.
[[nodiscard]] Interval subnet_lipschitz(const Architecture& net, const Interval& B);
/// Lemma 5b: (2 k_n + 1) B times that.
[[nodiscard]] Interval network_lipschitz(const Architecture& net, const Interval& subnets, const Interval& B);
/// (25): k0^L B^(L+1), which bounds every partial derivative of the network.
[[nodiscard]] Interval derivative_bound(const Architecture& net, const Interval& B);
/// (26): 4 L 3^L k0^(2L-2) B^(4L), a Lipschitz constant of each such derivative if d <= 2 k0.
[[nodiscard]] Interval derivative_lipschitz(const Architecture& net, const Interval& B);
/// Lemma 6: L_n = 45 L 3^L max(k0, L, d)^(3/2) k0^(2L) k_n^(3/2) B^(4L+1).
[[nodiscard]] Interval gradient_lipschitz(const Architecture& net, const Interval& subnets, const Interval& B);
/// Lemma 8: 2 k0^L B^(L+1) e^-n, the factor of sqrt(F_n).
[[nodiscard]] Interval saturated_gradient_factor(const Architecture& net, const Interval& n, const Interval& B);

/// The centre of step 1 for the sample point u, in a subnet's flat order: the indicator of the cube with side delta_n
/// around u, with slopes 8 ell / delta_n + 2 rho, 16 ell (both rounded up to 64 bits) and 8 (n + 1). For u in [-1,1]^d,
/// every subnet within 2 rho of it is at least 1 - e^-n at u, and at most e^-n from distance delta_n on.
[[nodiscard]] std::vector<Exact> planted_subnet(const Architecture& net, const Integer& n, std::span<const Exact> u);

}  // namespace squasher::regression
