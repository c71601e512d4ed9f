#pragma once

#include <tuple>

#include "evaluate/kernels/pack.hpp"
#include "squasher/scalars/floating_ball.hpp"

namespace squasher::floating {

/// The kernels of WideBall and of every LongBall, for one kind of CPU.
using Kernels =
    std::tuple<PackKernels<FloatingBall<53>>, PackKernels<FloatingBall<128>>, PackKernels<FloatingBall<256>>,
               PackKernels<FloatingBall<512>>, PackKernels<FloatingBall<1024>>>;

extern const Kernels portable_kernels;
#if defined(__x86_64__)
extern const Kernels avx2_kernels;
/// These need IFMA as well.
extern const Kernels avx512_kernels;
#endif

template <template <int, class> class Loops, int Precision>
constexpr PackKernels<FloatingBall<Precision>> kernels_at() {
  using Compiled = Loops<Precision, Pack<FloatingBall<Precision>>>;
  return {Compiled::multiply_add, Compiled::add_rows, Compiled::multiply_each, Compiled::sigmoid_each};
}

/// Compiles scalars/floating/loops.hpp for the including file's lanes.
template <template <int, class> class Loops>
constexpr Kernels kernels_of() {
  return {kernels_at<Loops, 53>(), kernels_at<Loops, 128>(), kernels_at<Loops, 256>(), kernels_at<Loops, 512>(),
          kernels_at<Loops, 1024>()};
}

}  // namespace squasher::floating
