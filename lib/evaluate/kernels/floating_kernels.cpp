// Picks the kernels of WideBall and LongBall that go with Highway's present target.

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)  // They have no fused multiply-add.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/kernels/floating_kernels.cpp"
#include "evaluate/kernels/floating_kernels.hpp"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace squasher::floating::HWY_NAMESPACE {

const Kernels* target_kernels() {
#if defined(__x86_64__) && (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL)
  return __builtin_cpu_supports("avx512ifma") ? &avx512_kernels : &avx2_kernels;
#elif defined(__x86_64__) && HWY_TARGET == HWY_AVX2
  return &avx2_kernels;
#else
  return &portable_kernels;
#endif
}

}  // namespace squasher::floating::HWY_NAMESPACE

#if HWY_ONCE
namespace squasher {
namespace floating {

HWY_EXPORT(target_kernels);

static const Kernels& present_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

}  // namespace floating

#define SQUASHER_PACK_KERNELS(Precision)                                                    \
  template <>                                                                               \
  const PackKernels<FloatingBall<(Precision)>>& pack_kernels<FloatingBall<(Precision)>>() { \
    return std::get<PackKernels<FloatingBall<(Precision)>>>(floating::present_kernels());   \
  }
SQUASHER_PACK_KERNELS(53)
SQUASHER_PACK_KERNELS(128)
SQUASHER_PACK_KERNELS(256)
SQUASHER_PACK_KERNELS(512)
SQUASHER_PACK_KERNELS(1024)

}  // namespace squasher
#endif
