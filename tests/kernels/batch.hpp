#pragma once

#include <cstddef>
#include <vector>

#include "squasher/core/scalar.hpp"

namespace squasher::testing {

enum class Operation { add, subtract, multiply, divide, dot, row_sum, sigmoid, tanh, relu };

constexpr bool is_activation(Operation operation) { return operation >= Operation::sigmoid; }
constexpr bool has_factors(Operation operation) {
  return operation >= Operation::multiply && operation <= Operation::dot;
}

inline constexpr std::size_t batch_lanes = 8;

/// One operation on eight sets of operands. `left` and `right` hold lane after lane, and `start` may be empty.
/// Results are eight values, followed by an activation's eight slopes.
template <class T>
struct Batch {
  Operation operation = Operation::add;
  std::size_t terms = 1;
  std::vector<T> start, left, right;
};

/// With the public operators. `Caller` keeps apart the copies that are compiled with different flags.
template <class Caller, class T>
[[gnu::flatten]] void run_operators(const Batch<T>& batch, T* results) {
  for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
    const T& x = batch.left[lane];
    if (batch.operation == Operation::add) results[lane] = batch.start[lane] + x;
    if (batch.operation == Operation::subtract) results[lane] = batch.start[lane] - x;
    if (batch.operation == Operation::multiply) results[lane] = x * batch.right[lane];
    if (batch.operation == Operation::divide) results[lane] = x / batch.right[lane];
    if (!is_activation(batch.operation)) continue;
    const Activated<T> result = batch.operation == Operation::sigmoid ? sigmoid_with_slope(x)
                                : batch.operation == Operation::tanh  ? tanh_with_slope(x)
                                                                      : relu_with_slope(x);
    results[lane] = result.value;
    results[batch_lanes + lane] = result.slope;
  }
}

/// The same from a file that is compiled with -ffast-math.
template <class T>
void run_operators_with_fast_math(const Batch<T>& batch, T* results);

}  // namespace squasher::testing
