#include "squasher/theory/cnn_multiscale.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "squasher/networks/average_pooling.hpp"

namespace squasher::cnn {
namespace {

/// Larger slopes only widen the indicators' margins. Short ones keep the weights in doubles where delta is dyadic.
Rational rounded_up(const Interval& x) { return x.with_precision(Bits{30}).upper_rational(); }

void check_shape(const Shape& shape, const MultiscalePlan& plan) {
  const std::span<const Layer> layers = shape.layers();
  const auto d = static_cast<std::size_t>(plan.inputs);
  const auto width = static_cast<std::size_t>(plan.width);
  const bool fits = shape.kind() != NetworkKind::multilayer && layers.size() >= 2 && layers.front().inputs == d &&
                    std::all_of(layers.begin(), layers.end() - 1, [&](const Layer& it) { return it.neurons == width; });
  const bool patchwise = shape.kind() != NetworkKind::convolutional ||
                         shape == Shape::patchwise(shape.windows().front(), layers.size(), shape.subnets());
  if (!fits || !patchwise) {
    throw InputError(fmt::format(
        "the plan asks for subnets with {} inputs and hidden layers of {}; take Shape::patchwise or Shape::parallel", d,
        width));
  }
}

void check_points(std::span<const Rational> points, std::size_t d) {
  if (points.size() % d != 0) {
    throw InputError(fmt::format("{} coordinates do not make points of dimension {}", points.size(), d));
  }
  const auto outside = std::find_if(points.begin(), points.end(), [](const Rational& z) { return z < 0 || z > 1; });
  if (outside != points.end()) {
    throw InputError(fmt::format("point {} has the coordinate {}; scale the points into [0, 1]",
                                 static_cast<std::size_t>(outside - points.begin()) / d + 1, outside->to_string()));
  }
}

void check_size(const Shape& shape, const MultiscalePlan& plan, const MultiscaleBounds& bounds) {
  if (at_most(bounds.terms * shape.weights_per_subnet(), Multiscale::max_weights) != Verdict::proved) {
    throw InputError(
        fmt::format("{} levels need {} subnets of {} weights, and the limit is {} weights; take fewer levels",
                    plan.levels, to_short_string(bounds.terms), shape.weights_per_subnet(), Multiscale::max_weights));
  }
  if (shift_count(plan) > Multiscale::max_shifts) {
    throw InputError(fmt::format("delta must be at least 1/{}", 2 * Multiscale::max_shifts));
  }
}

/// The shift j / J that minimises sum_k 4^(-kp) mu(Border_k) on one axis.
Rational best_shift(const MultiscalePlan& plan, std::span<const Rational> points, std::size_t axis) {
  const Integer J = shift_count(plan);
  // As 1 / J >= 2 delta, a point is near at most one multiple of 1 / J.
  std::vector<std::size_t> near;
  for (std::size_t at = axis; at < points.size(); at += static_cast<std::size_t>(plan.inputs)) {
    const Integer j = round(points[at] * J);
    if (abs(points[at] - Rational(j, J)) < plan.delta) near.push_back(static_cast<std::size_t>(j.to_int64()));
  }
  // Doubles will do: they miss the least cost by a factor far below 1 + 2^(-lp), which (A1) has to spare because it
  // sums the levels to infinity.
  std::vector<double> cost(static_cast<std::size_t>(J.to_int64()) / 2);
  for (std::int64_t level = 1; level <= plan.levels; ++level) {
    const double weight = pow(Interval(4, default_precision), -level * plan.smoothness.p).approx_double();
    std::vector<std::size_t> hits(cost.size() >> (level - 1));
    for (const std::size_t j : near) ++hits[j % hits.size()];
    for (std::size_t j = 0; j < cost.size(); ++j) cost[j] += weight * static_cast<double>(hits[j % hits.size()]);
  }
  return {std::min_element(cost.begin(), cost.end()) - cost.begin(), J};
}

/// The cube of a level k >= 1 that holds z, or that of level 0.
Cube cube_around(const Multiscale& net, int level, std::span<const Rational> z) {
  Cube cube{level, {}, {}};
  for (std::size_t i = 0; i < z.size(); ++i) {
    const Rational low = net.shift[i] + ldexp(Rational(floor(ldexp(z[i] - net.shift[i], level))), -level);
    cube.low.push_back(level == 0 ? -net.plan.delta : low);
    cube.high.push_back(level == 0 ? 1 + net.plan.delta : low + ldexp(Rational(1), -level));
  }
  return cube;
}

/// Adds the (2^k + 1)^d cubes of level k that meet [0, 1]^d: each holds one point of the unshifted grid.
void add_level(Multiscale& net, int level) {
  const std::int64_t per_axis = (std::int64_t{1} << level) + 1;
  const std::int64_t count = pow(Integer(per_axis), net.plan.inputs).to_int64();
  std::vector<Rational> z(net.shift.size());
  for (std::int64_t index = 0; index < count; ++index) {
    std::int64_t rest = index;
    for (Rational& coordinate : z) {
      coordinate = ldexp(Rational(rest % per_axis), -level);
      rest /= per_axis;
    }
    net.cubes.push_back(cube_around(net, level, z));
  }
}

std::vector<Rational> clamped(std::vector<Rational> corner, const Rational& margin) {
  const Rational low = -margin;
  const Rational high = 1 + margin;
  for (Rational& coordinate : corner) coordinate = std::clamp(coordinate, low, high);
  return corner;
}

/// f at the centre of the cube's part of [0, 1]^d.
Interval value_at_centre(const EnclosedFunction& f, const Cube& cube, Bits bits) {
  const std::vector<Rational> low = clamped(cube.low, 0);
  const std::vector<Rational> high = clamped(cube.high, 0);
  std::vector<Interval> centre;
  centre.reserve(low.size());
  for (std::size_t i = 0; i < low.size(); ++i) centre.emplace_back((low[i] + high[i]) / 2, bits);
  return f(centre);
}

void set_weights(Multiscale& net, const EnclosedFunction& f) {
  const Bits bits = net.plan.precision();
  for (std::size_t subnet = 0; subnet < net.cubes.size(); ++subnet) {
    const Cube& cube = net.cubes[subnet];
    auto place = net.network.subnet(subnet).begin();
    for (const Rational& weight : box_indicator(net.network.shape.layers(), clamped(cube.low, net.plan.delta),
                                                clamped(cube.high, net.plan.delta), net.slopes)) {
      *place++ = Interval(weight, bits);
    }
    Interval& coefficient = net.network.outer(subnet) = value_at_centre(f, cube, bits);
    if (cube.level > 0) coefficient -= value_at_centre(f, cube_around(net, cube.level - 1, cube.low), bits);
  }
}

}  // namespace

bool Cube::contains(std::span<const Rational> z) const {
  for (std::size_t i = 0; i < low.size(); ++i) {
    if (z[i] < low[i] || z[i] >= high[i]) return false;
  }
  return true;
}

bool Multiscale::in_border(int level, std::span<const Rational> z) const {
  for (std::size_t i = 0; i < shift.size(); ++i) {
    const Rational position = ldexp(z[i] - shift[i], level);
    if (abs(position - round(position)) < ldexp(plan.delta, level)) return true;
  }
  return false;
}

Interval Multiscale::envelope(std::span<const Rational> z) const {
  const auto b = [&](std::int64_t level) { return level_bound(plan.inputs, plan.smoothness, level, plan.precision()); };
  Interval error = b(plan.levels + 1) + bounds.eta * bounds.coefficients;
  for (int level = 1; level <= plan.levels; ++level) {
    if (in_border(level, z)) error += ldexp(b(level), plan.inputs);
  }
  return error;
}

Network<Interval> Multiscale::perturbed() const {
  Network<Interval> box = network;
  const Interval change = hull(-plan.radius, plan.radius);
  for (std::size_t i = 0; i < box.shape.inner_count(); ++i) box.weights[i] += change;
  return box;
}

Multiscale multiscale_network(const Shape& shape, MultiscalePlan plan, const EnclosedFunction& f,
                              std::span<const Rational> points) {
  check_shape(shape, plan);
  const auto d = static_cast<std::size_t>(plan.inputs);
  check_points(points, d);
  plan.centre_value = abs(f(std::vector<Interval>(d, Interval(Rational(1, 2), plan.precision()))));
  const MultiscaleBounds bounds = multiscale_bounds(plan);
  check_size(shape, plan, bounds);

  const Rational gain = rounded_up(bounds.gain);
  const auto terms = static_cast<std::size_t>(bounds.terms.upper_double());
  Multiscale net{.plan = plan,
                 .bounds = bounds,
                 .shift = {},
                 .slopes = {.first = rounded_up(bounds.slope), .middle = gain, .last = gain},
                 .cubes = {},
                 .network = Network<Interval>(shape.with_subnets(terms)),
                 .copies = copies_per_term(plan)};
  for (std::size_t axis = 0; axis < d; ++axis) net.shift.push_back(best_shift(plan, points, axis));
  net.cubes.push_back(cube_around(net, 0, net.shift));
  for (int level = 1; level <= plan.levels; ++level) add_level(net, level);
  set_weights(net, f);
  return net;
}

std::vector<Rational> all_patches(const Samples<Exact>& images, std::size_t kappa) {
  const std::size_t per_image = patch_count(images.image, kappa) * kappa * kappa;
  const std::size_t pixels = images.image.pixels();
  std::vector<Rational> points;
  points.reserve(images.inputs.size() / pixels * per_image);
  for (std::size_t at = 0; at < images.inputs.size(); at += pixels) {
    const std::span image = std::span(images.inputs).subspan(at, std::min(pixels, images.inputs.size() - at));
    for_each_patch(image, images.image, kappa, [&](std::span<const Exact> patch) {
      for (const Exact& pixel : patch) points.push_back(pixel.to_rational());
    });
  }
  return points;
}

}  // namespace squasher::cnn
