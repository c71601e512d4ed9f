// The array operations on packs of Ball, compiled once per CPU target.

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // They have no fused multiply-add.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/kernels/ball_kernels.cpp"
#include <hwy/foreach_target.h>

#include "evaluate/kernels/row_bounds.hpp"
#include "evaluate/kernels/simd_lanes.hpp"
#include "scalars/ball/ball_rules.hpp"
#include "squasher/scalars/ball.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

using Rules = BallRules<Vector, pack_lanes>;
using Loops = CompiledLoops<Ball, Rules, BallRules<InterleavedVector<Ball>, pack_lanes>>;

[[gnu::flatten]] void multiply_add_by_rows(const MatrixProduct<Pack<Ball>>& product) {
  RowBounds<Vector>::multiply_add(product);
}

void multiply_add(const MatrixProduct<Pack<Ball>>& product) {
  RowBounds<Vector>::suits(product) ? multiply_add_by_rows(product) : Loops::multiply_add(product);
}

const PackKernels<Ball>* ball_kernels() {
  static constexpr PackKernels<Ball> kernels = {multiply_add, Loops::add_rows, Loops::multiply_each,
                                                Loops::sigmoid_each};
  return &kernels;
}

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

HWY_EXPORT(ball_kernels);

template <>
const PackKernels<Ball>& pack_kernels<Ball>() {
  return *HWY_DYNAMIC_DISPATCH(ball_kernels)();
}

}  // namespace squasher
#endif
