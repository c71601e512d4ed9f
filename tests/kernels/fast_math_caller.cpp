#include "kernels/batch.hpp"
#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/wide_ball.hpp"

#ifndef __FAST_MATH__
#error "extra.cmake has to give this file -ffast-math"
#endif

namespace squasher::testing {

template <class T>
void run_operators_with_fast_math(const Batch<T>& batch, T* results) {
  run_operators<struct FastMath>(batch, results);
}

template void run_operators_with_fast_math(const Batch<Ball>&, Ball*);
template void run_operators_with_fast_math(const Batch<WideBall>&, WideBall*);
template void run_operators_with_fast_math(const Batch<LongBall<128>>&, LongBall<128>*);
template void run_operators_with_fast_math(const Batch<LongBall<256>>&, LongBall<256>*);
template void run_operators_with_fast_math(const Batch<LongBall<512>>&, LongBall<512>*);
template void run_operators_with_fast_math(const Batch<LongBall<1024>>&, LongBall<1024>*);

}  // namespace squasher::testing
