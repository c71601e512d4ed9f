#pragma once

// The table of activations. Relaxations and integer forms are derived from an entry, so they name no activation.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "squasher/core/array_ops.hpp"
#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// Binary values, such as the slope of a leaky ReLU or the ends of a clip. An entry says what they mean.
struct ActivationParameters {
  double a = 0;
  double b = 0;

  friend bool operator==(const ActivationParameters&, const ActivationParameters&) = default;
};

/// A function g of one real, defined everywhere. If it jumps within an argument, its slope there is the whole line and
/// it lists no bends, so whatever is derived from either still holds.
struct ActivationRule {
  std::string_view name;
  /// Encloses g and g' on z, with the precision of z. At a kink itself the slope is the left one, and an argument that
  /// reaches past a kink gets both. A wide argument may get much more than the range; cut it at the bends.
  Activated<Interval> (*enclose)(const Interval& z, ActivationParameters);
  /// The same, much faster.
  Activated<Ball> (*enclose_ball)(const Ball& z, ActivationParameters);
  /// The same in plain floating point. It bounds nothing.
  Activated<double> (*approximate)(double z, ActivationParameters);
  /// Narrow enclosures, in rising order, such that g is convex or concave on each stretch of [lower, upper] between
  /// them. A kink is a bend, and is exact. Bends outside may be listed too. Empty if there are too many to list.
  std::optional<std::vector<Interval>> (*bends)(double lower, double upper, ActivationParameters);
  /// g is linear between its bends.
  bool piecewise_linear = false;
  /// Set if every scalar has its own kernel for g.
  std::optional<Activation> kernel = {};
  /// The ONNX operator, without attributes, that is g.
  std::string_view onnx_operator = {};
};

[[nodiscard]] std::span<const ActivationRule> activation_table();

/// An unknown name is a std::invalid_argument.
[[nodiscard]] const ActivationRule& activation_rule(std::string_view name);
/// Not for the identity.
[[nodiscard]] const ActivationRule& activation_rule(Activation kernel);

}  // namespace squasher
