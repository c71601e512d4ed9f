#pragma once

// FarBall and SteepBall as scalars of the evaluator.

#include "evaluate/kernels/pack.hpp"
#include "scalars/ball/far/far_ball.hpp"
#include "squasher/evaluate/evaluator.hpp"

namespace squasher {

template <FarScalar T>
inline constexpr bool detail::has_simd_packs<T> = true;

template <>
struct detail::ForwardOps<Pack<SteepBall>> : ArrayOps<Pack<SteepBall>> {
  /// Of the fine halves, which the sigmoid reads.
  static void multiply_add(const MatrixProduct<Pack<SteepBall>>& product);
};

extern template class Evaluator<SteepBall>;
extern template class Evaluator<FarBall<128>>;
extern template class Evaluator<FarBall<256>>;
extern template class Evaluator<FarBall<1024>>;

}  // namespace squasher
