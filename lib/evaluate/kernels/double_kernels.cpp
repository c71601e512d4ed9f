// The array operations on packs of double, compiled once per CPU target.

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // They have no fused multiply-add.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/kernels/double_kernels.cpp"
#include <hwy/foreach_target.h>

#include "evaluate/kernels/double_rules.hpp"
#include "evaluate/kernels/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
const PackKernels<double>* double_kernels() {
  return kernels_of<double, DoubleRules<Vector, pack_lanes>, DoubleRules<InterleavedVector<double>, pack_lanes>>();
}
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

HWY_EXPORT(double_kernels);

template <>
const PackKernels<double>& pack_kernels<double>() {
  return *HWY_DYNAMIC_DISPATCH(double_kernels)();
}

}  // namespace squasher
#endif
