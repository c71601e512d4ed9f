// The array operations on packs of double and of Ball, compiled once per target.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "evaluate/kernels/ball_kernels.cpp"
#include <hwy/foreach_target.h>

#include "evaluate/kernels/row_bounds.hpp"
#include "simd/interleaved.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

using BallKernels = KernelTable<double, Ball>;

#if SQUASHER_HAS_KERNELS
namespace {

template <Packable T, template <class, std::size_t> class Rules>
struct PackLoops {
  using Loops = ArrayLoops<Rules<Float, pack_lanes>, Pack<T>>;

  [[gnu::flatten]] static void multiply_add(const MatrixProduct<Pack<T>>& product) { Loops::multiply_add(product); }
  [[gnu::flatten]] static void add_rows(const RowSums<Pack<T>>& sums) { Loops::add_rows(sums); }
  [[gnu::flatten]] static void multiply_each(Pack<T>* values, const Pack<T>* factors, std::size_t count) {
    Loops::multiply_each(values, factors, count);
  }
  /// Four vectors at a time, or a whole pack.
  [[gnu::flatten]] static void sigmoid_each(Pack<T>* values, Pack<T>* slopes, std::size_t count) {
    constexpr std::size_t packs = std::max<std::size_t>(4 * Float::width / pack_lanes, 1);
    using Together = ArrayLoops<Rules<Interleaved<Float, pack_lanes, packs, sizeof(Pack<T>)>, pack_lanes>, Pack<T>>;
    std::size_t done = 0;
    for (; done + packs <= count; done += packs) {
      Together::sigmoid_each(values + done, slopes == nullptr ? nullptr : slopes + done, 1);
    }
    Loops::sigmoid_each(values + done, slopes == nullptr ? nullptr : slopes + done, count - done);
  }
};

struct BallLoops : PackLoops<Ball, BallRules> {
  [[gnu::flatten]] static void multiply_add_by_rows(const MatrixProduct<Pack<Ball>>& product) {
    RowBounds<Float>::multiply_add(product);
  }
  static void multiply_add(const MatrixProduct<Pack<Ball>>& product) {
    RowBounds<Float>::suits(product) ? multiply_add_by_rows(product) : PackLoops::multiply_add(product);
  }
};

const BallKernels& ball_kernels() {
  static constexpr BallKernels kernels = {kernels_of<double, PackLoops<double, DoubleRules>>,
                                          kernels_of<Ball, BallLoops>};
  return kernels;
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(BallKernels, ball_kernels)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(ball_kernels)
SQUASHER_PACK_KERNELS(double, ball_kernels)
SQUASHER_PACK_KERNELS(Ball, ball_kernels)

}  // namespace squasher
#endif
