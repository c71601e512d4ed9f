// The array operations on packs of FarBall and SteepBall, compiled once per target.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/kernels/far_kernels.cpp"
#include <hwy/foreach_target.h>

#include "evaluate/kernels/far_packs.hpp"
#include "scalars/ball/far/far_loops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

using FarKernels = std::tuple<PackKernels<SteepBall>, PackKernels<FarBall<128>>, PackKernels<FarBall<256>>,
                              PackKernels<FarBall<1024>>, void (*)(const MatrixProduct<Pack<SteepBall>>&)>;

#if SQUASHER_HAS_KERNELS
namespace {

template <class Diagonal, int... Precisions>
constexpr FarKernels kernels_with = {kernels_of<SteepBall, limbs::SteepLoops<Diagonal, PackOf>>,
                                     kernels_of<FarBall<Precisions>, limbs::FarLoops<Precisions, Diagonal, PackOf>>...,
                                     limbs::SteepLoops<Diagonal, PackOf>::fine_multiply_add};

const FarKernels& far_kernels() {
  // NOLINTNEXTLINE(misc-redundant-expression): both are the same on a target without IFMA.
  return has_ifma() ? kernels_with<FastDiagonal, 128, 256, 1024> : kernels_with<UsualDiagonal, 128, 256, 1024>;
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(FarKernels, far_kernels)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(far_kernels)
SQUASHER_PACK_KERNELS(SteepBall, far_kernels)
SQUASHER_PACK_KERNELS(FarBall<128>, far_kernels)
SQUASHER_PACK_KERNELS(FarBall<256>, far_kernels)
SQUASHER_PACK_KERNELS(FarBall<1024>, far_kernels)

void detail::ForwardOps<Pack<SteepBall>>::multiply_add(const MatrixProduct<Pack<SteepBall>>& product) {
  std::get<4>(present_far_kernels())(product);
}

}  // namespace squasher
#endif
