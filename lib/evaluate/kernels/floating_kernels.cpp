// The array operations on packs of WideBall and LongBall, compiled once per target.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/kernels/floating_kernels.cpp"
#include <hwy/foreach_target.h>

#include "evaluate/kernels/pack.hpp"
#include "scalars/ball/floating/loops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

using FloatingKernels =
    KernelTable<FloatingBall<53>, FloatingBall<128>, FloatingBall<256>, FloatingBall<512>, FloatingBall<1024>>;

#if SQUASHER_HAS_KERNELS
namespace {

template <class Diagonal, int... Precisions>
constexpr FloatingKernels kernels_with = {
    kernels_of<FloatingBall<Precisions>,
               FloatingLoops<RulesFor<Precisions, Diagonal>, Pack<FloatingBall<Precisions>>>>...};

const FloatingKernels& floating_kernels() {
  // NOLINTBEGIN(misc-redundant-expression): both are the same on a target without IFMA.
  return has_ifma() ? kernels_with<FastDiagonal, 53, 128, 256, 512, 1024>
                    : kernels_with<UsualDiagonal, 53, 128, 256, 512, 1024>;
  // NOLINTEND(misc-redundant-expression)
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(FloatingKernels, floating_kernels)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(floating_kernels)
SQUASHER_PACK_KERNELS(FloatingBall<53>, floating_kernels)
SQUASHER_PACK_KERNELS(FloatingBall<128>, floating_kernels)
SQUASHER_PACK_KERNELS(FloatingBall<256>, floating_kernels)
SQUASHER_PACK_KERNELS(FloatingBall<512>, floating_kernels)
SQUASHER_PACK_KERNELS(FloatingBall<1024>, floating_kernels)

}  // namespace squasher
#endif
