#include "cnn/weights.hpp"

#include <algorithm>
#include <array>

#include "common/networks.hpp"

namespace squasher::cnn {
namespace {

/// Calls visit(role, neuron, input) for each weight, in the flat order.
void for_each_weight(const Shape& shape, const std::function<void(Role, std::size_t, std::size_t)>& visit) {
  for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) {
    bool first = true;
    for (const Layer& layer : shape.layers()) {
      for (std::size_t neuron = 0; neuron < layer.neurons; ++neuron) {
        visit(first ? Role::first_bias : Role::later_bias, neuron, 0);
        for (std::size_t input = 0; input < layer.inputs; ++input) {
          visit(first ? Role::first_filter : Role::later_filter, neuron, input);
        }
      }
      first = false;
    }
  }
  if (shape.has_output_bias()) visit(Role::output_bias, 0, 0);
  for (std::size_t subnet = 0; subnet < shape.subnets(); ++subnet) visit(Role::outer, 0, 0);
}

}  // namespace

std::vector<Role> roles_of(const Shape& shape) {
  std::vector<Role> roles;
  for_each_weight(shape, [&](Role role, std::size_t /*neuron*/, std::size_t /*input*/) { roles.push_back(role); });
  return roles;
}

Exact largest(const Network<Exact>& network, std::initializer_list<Role> roles) {
  const std::vector<Role> role_at = roles_of(network.shape);
  Exact size;
  for (std::size_t i = 0; i < role_at.size(); ++i) {
    if (std::ranges::count(roles, role_at[i]) > 0) size = std::max({size, network.weights[i], -network.weights[i]});
  }
  return size;
}

double PerRole::operator[](Role role) const {
  return std::array{first_bias, first_filter, later_bias, later_filter, outer, 0.0}.at(static_cast<std::size_t>(role));
}

std::vector<double> aligned_weights(const Shape& shape, const PerRole& values) {
  std::vector<double> weights;
  for_each_weight(shape, [&](Role role, std::size_t neuron, std::size_t input) {
    const bool odd = (neuron + (role == Role::later_filter ? input : 0)) % 2 == 1;
    weights.push_back(odd ? -values[role] : values[role]);
  });
  return weights;
}

std::vector<double> draw_weights(RandomStream& random, const Shape& shape, const PerRole& limits, double x) {
  if (random.chance(0.5)) {
    // sigma' peaks at 0, and |sigma''| near 1.3.
    const auto offset = [&] { return random.chance(0.5) ? 0 : random.uniform(-2, 2); };
    PerRole values = limits;
    values.first_bias = offset() - limits.first_filter * x * static_cast<double>(shape.layers().front().inputs);
    values.later_bias = offset();
    values.outer *= random.sign();
    return kept_inside(aligned_weights(shape, values), shape, limits);
  }
  std::vector<double> weights = proofs::draw_bounded(random, shape.weight_count(), 1);
  const std::vector<Role> roles = roles_of(shape);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= limits[roles[i]];
  return kept_inside(weights, shape, limits);
}

std::vector<double> kept_inside(std::vector<double> weights, const Shape& shape, const PerRole& limits) {
  const std::vector<Role> roles = roles_of(shape);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double limit = limits[roles[i]] * (1 - 0x1p-10);
    weights[i] = std::clamp(weights[i], -limit, limit);
  }
  return weights;
}

std::vector<double> doubles_of(const Case& given, std::string_view name) {
  std::vector<double> values;
  for (const Exact& value : given.list(name)) values.push_back(value.to_double());
  return values;
}

Topology topology_of(const Case& given) {
  return {static_cast<int>(given.count("kappa", 1, 8)), static_cast<int>(given.count("L", 2, 12))};
}

Shape patchwise_shape(const Case& given) {
  const Topology topology = topology_of(given);
  return Shape::patchwise(topology.kappa, topology.depth, given.count("K", 1, 1024));
}

int draw_kappa(RandomStream& random) { return random.chance(0.8) ? 1 : 2; }

}  // namespace squasher::cnn
