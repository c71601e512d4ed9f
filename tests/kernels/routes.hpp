#pragma once

// Every way in which an operation on balls can be run.

#include <algorithm>
#include <functional>
#include <string>

#include "evaluate/kernels/pack.hpp"
#include "kernels/batch.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/floating_ball.hpp"
#include "support/targets.hpp"

namespace squasher::testing {

template <class T>
struct Route {
  std::string name;
  /// Operators hand over to Interval; array operations may give the whole line instead.
  bool is_operator;
  std::function<void(const Batch<T>&, T*)> run;

  [[nodiscard]] bool offers(Operation operation) const {
    using enum Operation;
    if (operation == add || operation == multiply || operation == sigmoid) return true;
    return is_operator != (operation == dot || operation == row_sum);
  }
};

/// The batch on arrays of `rows` elements each, with the four functions of `ops`. `out` holds the start.
template <class Stored>
void run_arrays(const auto& ops, Operation operation, bool has_start, std::size_t rows, std::size_t terms,
                const Stored* left, const Stored* right, Stored* out) {
  if (operation == Operation::sigmoid || operation == Operation::multiply) std::copy_n(left, rows, out);
  if (operation == Operation::sigmoid) return ops.sigmoid_each(out, out + rows, rows);
  if (operation == Operation::multiply) return ops.multiply_each(out, right, rows);
  if (operation != Operation::dot) {
    return ops.add_rows({.totals = out, .total_step = 1, .values = {left, terms, 1}, .rows = rows, .terms = terms});
  }
  for (std::size_t i = 0; i < rows; ++i) {
    ops.multiply_add({.out = {out + i},
                      .start = {has_start ? out + i : nullptr},
                      .left = {left + i * terms, 0, 1},
                      .right = {right + i * terms, 1, 0},
                      .rows = 1,
                      .columns = 1,
                      .terms = terms});
  }
}

template <class T>
void run_one_lane(const Batch<T>& batch, T* results) {
  struct Ops : ArrayOps<T> {
    static void sigmoid_each(T* values, T* slopes, std::size_t count) {
      ArrayOps<T>::activate(Activation::sigmoid, values, slopes, count);
    }
  };
  std::copy(batch.start.begin(), batch.start.end(), results);
  run_arrays(Ops(), batch.operation, !batch.start.empty(), batch_lanes, batch.terms, batch.left.data(),
             batch.right.data(), results);
}

template <class T>
void run_packs(const PackKernels<T>& kernels, const Batch<T>& batch, T* results) {
  const auto packed = [](const std::vector<T>& numbers, std::size_t least) {
    const std::size_t count = numbers.size() / batch_lanes;
    std::vector<Pack<T>> packs(std::max(count, least));
    for (std::size_t i = 0; i < numbers.size(); ++i) packs[i % count].set(i / count, numbers[i]);
    return packs;
  };
  std::vector<Pack<T>> out = packed(batch.start, 2);
  const StandardFloatEnvironment environment;
  run_arrays(kernels, batch.operation, !batch.start.empty(), 1, batch.terms, packed(batch.left, 0).data(),
             packed(batch.right, 0).data(), out.data());
  for (std::size_t i = 0; i < 2 * batch_lanes; ++i) results[i] = out[i / batch_lanes].get(i % batch_lanes);
}

template <class T>
std::vector<Route<T>> all_routes() {
  std::vector<Route<T>> routes = {{"operators", true, run_operators<Route<T>, T>},
                                  {"operators under -ffast-math", true, run_operators_with_fast_math<T>},
                                  {"arrays of single numbers", false, run_one_lane<T>}};
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    routes.push_back(
        {std::string("packs on ") + hwy::TargetName(target), false,
         [&kernels = pack_kernels<T>()](const Batch<T>& batch, T* results) { run_packs(kernels, batch, results); }});
  }
  return routes;
}

}  // namespace squasher::testing
