#pragma once

// The CNN paper bounds each kind of weight separately. This reads, draws and limits weights by their kind.

#include <initializer_list>
#include <span>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/prover/claim.hpp"
#include "squasher/theory/cnn_setting.hpp"

namespace squasher::cnn {

enum class Role { first_bias, first_filter, later_bias, later_filter, outer, output_bias };

/// The role of each weight, in the flat order.
[[nodiscard]] std::vector<Role> roles_of(const Shape& shape);

/// The largest size among the weights with one of these roles.
[[nodiscard]] Exact largest(const Network<Exact>& network, std::initializer_list<Role> roles);

/// One number for each role. The output bias has 0.
struct PerRole {
  double first_bias = 0;
  double first_filter = 0;
  double later_bias = 0;
  double later_filter = 0;
  double outer = 0;

  [[nodiscard]] double operator[](Role role) const;
};

/// Equal subnets with these values, and signs that alternate from neuron to neuron. The values of a layer then cancel
/// in the next one while their derivatives add, which is where the bounds on derivatives are nearly attained.
[[nodiscard]] std::vector<double> aligned_weights(const Shape& shape, const PerRole& values);

/// Weights within `limits`: unrelated ones, or aligned ones with the first layer centred on the input (x, ..., x).
[[nodiscard]] std::vector<double> draw_weights(RandomStream& random, const Shape& shape, const PerRole& limits,
                                               double x);

/// Keeps each weight 2^-10 of its limit inside it, so that no case meets a bound with equality.
[[nodiscard]] std::vector<double> kept_inside(std::vector<double> weights, const Shape& shape, const PerRole& limits);

/// A list of the case, rounded.
[[nodiscard]] std::vector<double> doubles_of(const Case& given, std::string_view name);

/// From the case's "kappa" and "L".
[[nodiscard]] Topology topology_of(const Case& given);
/// The topology (13) with the case's "K" subnets.
[[nodiscard]] Shape patchwise_shape(const Case& given);

/// Mostly 1, which is cheap and comes closest to the bounds; otherwise 2.
[[nodiscard]] int draw_kappa(RandomStream& random);

}  // namespace squasher::cnn
