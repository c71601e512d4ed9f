#pragma once

// A graph at points, in any scalar: values forward, and derivatives backward. Blocks are as in linear_maps.hpp.

#include <algorithm>
#include <span>
#include <vector>

#include "squasher/networks/linear_maps.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher {

template <Scalar T>
struct PointValue {
  std::vector<T> values;
  /// Of an activation, if derivatives are wanted.
  std::vector<T> slopes = {};
};

template <Scalar T>
[[nodiscard]] T larger_of(const T& a, const T& b) {
  if constexpr (requires { max(a, b); }) {
    return max(a, b);
  } else if constexpr (Ordered<T>) {
    return std::max(a, b);
  } else {
    return a + relu_with_slope(T(b - a)).value;
  }
}

/// The larger number, and its derivative in `b`. A tie goes to `a`.
template <Scalar T>
[[nodiscard]] Activated<T> max_with_slope(const T& a, const T& b) {
  return {larger_of(a, b), relu_with_slope(T(b - a)).slope};
}

/// The forward domain. A column is a sample.
template <Scalar T>
struct Points {
  using Value = PointValue<T>;
  using Step = ForwardStep<Value>;

  std::span<const T> weights;
  bool keeps_slopes = false;
  /// For an activation without a kernel, which a ball computes through `Interval`.
  Bits bits = default_precision;

  [[nodiscard]] Value push(const Affine& affine, const Step& step) const {
    return {apply(affine, weights.data(), step[0].values)};
  }

  [[nodiscard]] Value push(const Rearrangement& rearrangement, const Step& step) const {
    const auto operand = [&](std::size_t place) { return step[place].values.data(); };
    return {apply(rearrangement, operand, step[0].values.size() / step.operand_size(0), T(0))};
  }

  [[nodiscard]] Value push(const Sum& /*sum*/, const Step& step) const {
    Value sum = {step[0].values};
    add_each(sum.values.data(), step[1].values.data(), sum.values.size());
    return sum;
  }

  [[nodiscard]] Value push(const Product& /*product*/, const Step& step) const {
    Value product = {step[0].values};
    ArrayOps<T>::multiply_each(product.values.data(), step[1].values.data(), product.values.size());
    return product;
  }

  [[nodiscard]] Value push(const Maximum& maximum, const Step& step) const {
    const std::vector<T>& below = step[0].values;
    const std::size_t columns = below.size() / step.operand_size(0);
    Value largest;
    largest.values.reserve(step.node.size * columns);
    for_each_window(maximum, [&](std::size_t /*unit*/, std::span<const std::size_t> sources) {
      for (std::size_t column = 0; column < columns; ++column) {
        T best = below[sources[0] * columns + column];
        for (const std::size_t source : sources.subspan(1)) {
          best = larger_of(best, below[source * columns + column]);
        }
        largest.values.push_back(std::move(best));
      }
    });
    return largest;
  }

  [[nodiscard]] Value push(const Activate& activate, const Step& step) const {
    Value result = {step[0].values, std::vector<T>(keeps_slopes ? step[0].values.size() : 0, T(0))};
    if (const std::optional<Activation> kernel = activate.rule->kernel) {
      BlockOps<T>::activate(*kernel, result.values.data(), keeps_slopes ? result.slopes.data() : nullptr,
                            result.values.size());
      return result;
    }
    for (std::size_t i = 0; i < result.values.size(); ++i) {
      Activated<T> at = from_table(activate, result.values[i]);
      result.values[i] = std::move(at.value);
      if (keeps_slopes) result.slopes[i] = std::move(at.slope);
    }
    return result;
  }

 private:
  [[nodiscard]] Activated<T> from_table(const Activate& activate, const T& z) const {
    if constexpr (std::floating_point<T>) {
      const Activated<double> at = activate.approximate(z);
      return {static_cast<T>(at.value), static_cast<T>(at.slope)};
    } else if constexpr (std::same_as<T, Ball>) {
      return activate.rule->enclose_ball(z, activate.parameters);
    } else {
      const Activated<Interval> at = activate.enclose(convert<Interval>(z, bits));
      return {convert<T>(at.value, bits), convert<T>(at.slope, bits)};
    }
  }
};

/// The backward domain, given all values and slopes of `Points`. An adjoint holds derivatives in a node's units.
template <Scalar T>
struct Derivatives {
  using Adjoint = std::vector<T>;

  std::span<const T> weights;
  std::span<const PointValue<T>> forward;
  /// Unless it is empty, the derivatives in the weights are added to it.
  std::span<T> gradient = {};
  /// If not, the adjoint of the input is meaningless, and the first layer's product is saved.
  bool wants_inputs = true;

  static void add(Adjoint& total, const Adjoint& share) { add_each(total.data(), share.data(), total.size()); }

  [[nodiscard]] Adjoint pull(const Affine& affine, const BackwardStep& step, const Adjoint& above) const {
    if (!gradient.empty()) add_weight_gradient(affine, forward[step.target()].values, above, gradient.data());
    if (step.target() == 0 && !wants_inputs) return Adjoint(forward[0].values.size(), T(0));
    return apply_transposed(affine, weights.data(), above);
  }

  [[nodiscard]] Adjoint pull(const Rearrangement& rearrangement, const BackwardStep& step, const Adjoint& above) const {
    return apply_transposed(rearrangement, step.operand, step.target_size(), above);
  }

  [[nodiscard]] Adjoint pull(const Sum& /*sum*/, const BackwardStep& /*step*/, const Adjoint& above) const {
    return above;
  }

  [[nodiscard]] Adjoint pull(const Product& /*product*/, const BackwardStep& step, const Adjoint& above) const {
    return scaled(above, forward[step.node.operands[1 - step.operand]].values);
  }

  [[nodiscard]] Adjoint pull(const Activate& /*activate*/, const BackwardStep& step, const Adjoint& above) const {
    return scaled(above, forward[step.id].slopes);
  }

  // The chain rule through max(max(x_0, x_1), x_2) and so on.
  [[nodiscard]] Adjoint pull(const Maximum& maximum, const BackwardStep& step, const Adjoint& above) const {
    const std::vector<T>& values = forward[step.target()].values;
    const std::size_t columns = above.size() / step.node.size;
    Adjoint below(values.size(), T(0));
    std::vector<T> shares;
    for_each_window(maximum, [&](std::size_t unit, std::span<const std::size_t> sources) {
      for (std::size_t column = 0; column < columns; ++column) {
        shares.assign(1, T(1));
        T best = values[sources[0] * columns + column];
        for (const std::size_t source : sources.subspan(1)) {
          Activated<T> next = max_with_slope(best, values[source * columns + column]);
          best = std::move(next.value);
          shares.push_back(std::move(next.slope));
        }
        T rest = above[unit * columns + column];
        for (std::size_t tap = sources.size(); tap-- > 0;) {
          T& total = below[sources[tap] * columns + column];
          total = total + T(rest * shares[tap]);
          rest = rest * T(T(1) - shares[tap]);
        }
      }
    });
    return below;
  }

 private:
  [[nodiscard]] static Adjoint scaled(Adjoint adjoint, const std::vector<T>& factors) {
    ArrayOps<T>::multiply_each(adjoint.data(), factors.data(), adjoint.size());
    return adjoint;
  }
};

/// The outputs for a block of inputs. For one sample, a block is just its inputs.
template <Scalar T>
[[nodiscard]] std::vector<T> graph_outputs(const Graph& graph, const std::vector<T>& weights, std::vector<T> inputs,
                                           Bits bits = default_precision) {
  Points<T> points{.weights = weights, .bits = bits};
  return std::move(sweep_forward(graph, points, {std::move(inputs)}, Keep::output).back().values);
}

}  // namespace squasher
