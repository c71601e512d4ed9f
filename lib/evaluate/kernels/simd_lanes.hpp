// `Vector`, the twin of OneLane for Highway's present target, and `kernels_of`, which compiles an arithmetic's rules
// for it. Highway includes this file once per target, hence the toggling guard.
#if defined(SQUASHER_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_SIMD_LANES
#undef SQUASHER_SIMD_LANES
#else
#define SQUASHER_SIMD_LANES
#endif

#include <hwy/highway.h>

#include "evaluate/kernels/pack.hpp"
#include "scalars/ball/array_loops.hpp"
#include "simd/interleaved.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

// Only on these targets is MulAdd sure to be fused; the others get std::fma.
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL || \
    (HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64)
namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;

struct Vector {
  static constexpr std::size_t width = hn::MaxLanes(Tag());
  static constexpr std::size_t registers = HWY_TARGET == HWY_AVX2 ? 16 : 32;
  hn::Vec<Tag> raw;

  static Vector all(double x) { return {hn::Set(Tag(), x)}; }
  static Vector load(const std::byte* from) { return {hn::Load(Tag(), reinterpret_cast<const double*>(from))}; }
  void store(std::byte* to) const { hn::Store(raw, Tag(), reinterpret_cast<double*>(to)); }
};

inline Vector operator+(Vector a, Vector b) { return {hn::Add(a.raw, b.raw)}; }
inline Vector operator-(Vector a, Vector b) { return {hn::Sub(a.raw, b.raw)}; }
inline Vector operator*(Vector a, Vector b) { return {hn::Mul(a.raw, b.raw)}; }
inline Vector operator/(Vector a, Vector b) { return {hn::Div(a.raw, b.raw)}; }
inline Vector fused(Vector a, Vector b, Vector c) { return {hn::MulAdd(a.raw, b.raw, c.raw)}; }
inline Vector magnitude(Vector a) { return {hn::Abs(a.raw)}; }
inline Vector larger(Vector a, Vector b) { return {hn::Max(a.raw, b.raw)}; }
inline Vector if_less(Vector a, Vector b, Vector yes, Vector no) {
  return {hn::IfThenElse(hn::Lt(a.raw, b.raw), yes.raw, no.raw)};
}
inline Vector low_bits_as_exponent(Vector a) {
  return {hn::BitCast(Tag(), hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Tag>(), a.raw)))};
}
#else
using Vector = OneLane;
#endif

/// Four vectors at a time, or a whole pack, for the sigmoid.
inline constexpr std::size_t interleaved_packs = std::max<std::size_t>(4 * Vector::width / pack_lanes, 1);
template <Packable T>
using InterleavedVector = Interleaved<Vector, pack_lanes, interleaved_packs, sizeof(Pack<T>)>;

/// `InterleavedRules` are the same rules over InterleavedVector<T>, or `Rules` again.
template <Packable T, ArithmeticRules Rules, ArithmeticRules InterleavedRules>
struct CompiledLoops {
  using Loops = ArrayLoops<Rules, Pack<T>>;

  [[gnu::flatten]] static void multiply_add(const MatrixProduct<Pack<T>>& product) { Loops::multiply_add(product); }
  [[gnu::flatten]] static void add_rows(const RowSums<Pack<T>>& sums) { Loops::add_rows(sums); }
  [[gnu::flatten]] static void multiply_each(Pack<T>* values, const Pack<T>* factors, std::size_t count) {
    Loops::multiply_each(values, factors, count);
  }
  [[gnu::flatten]] static void sigmoid_each(Pack<T>* values, Pack<T>* slopes, std::size_t count) {
    std::size_t done = 0;
    for (; !std::same_as<Rules, InterleavedRules> && done + interleaved_packs <= count; done += interleaved_packs) {
      ArrayLoops<InterleavedRules, Pack<T>>::sigmoid_each(values + done, slopes == nullptr ? nullptr : slopes + done,
                                                          1);
    }
    Loops::sigmoid_each(values + done, slopes == nullptr ? nullptr : slopes + done, count - done);
  }
};

template <Packable T, ArithmeticRules Rules, ArithmeticRules InterleavedRules = Rules>
const PackKernels<T>* kernels_of() {
  using Compiled = CompiledLoops<T, Rules, InterleavedRules>;
  static constexpr PackKernels<T> kernels = {Compiled::multiply_add, Compiled::add_rows, Compiled::multiply_each,
                                             Compiled::sigmoid_each};
  return &kernels;
}

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
