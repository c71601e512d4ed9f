// `Float`, the twin of OneLane for Highway's present target, and the choice of a target at run time.
//
// A file of kernels has Highway include it once per target, hence the toggling guard of every *-inl.hpp. It wraps its
// kernels in `#if SQUASHER_HAS_KERNELS`, lists them in a table, and names that in SQUASHER_TARGET_TABLE.
#if defined(SQUASHER_SIMD_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_SIMD_VECTORS
#undef SQUASHER_SIMD_VECTORS
#else
#define SQUASHER_SIMD_VECTORS
#endif

#include <hwy/highway.h>

#include "simd/one_lane.hpp"

// The error bounds need a multiply-add that rounds once, and a vector has to be a member of a struct. Highway counts
// SVE with a known length as not scalable, but its vectors have no size either.
#undef SQUASHER_HAS_VECTORS
#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64 && !HWY_HAVE_SCALABLE && !HWY_TARGET_IS_SVE && !defined(SQUASHER_ONE_LANE)
#define SQUASHER_HAS_VECTORS 1
#else
#define SQUASHER_HAS_VECTORS 0
#endif

// Any other target leaves the work to the baseline target, which has kernels in any case, on one lane if need be.
#undef SQUASHER_HAS_KERNELS
#undef SQUASHER_TARGET_TABLE
#if SQUASHER_HAS_VECTORS || HWY_TARGET == HWY_STATIC_TARGET
#define SQUASHER_HAS_KERNELS 1
#define SQUASHER_TARGET_TABLE(Table, name) \
  const Table* find_##name() { return &(name); }
#else
#define SQUASHER_HAS_KERNELS 0
#define SQUASHER_TARGET_TABLE(Table, name) \
  const Table* find_##name() { return nullptr; }
#endif

/// Defines `present_NAME()`, the table for this processor, or for the target that a test has set.
#define SQUASHER_DISPATCH(Table, name)                                      \
  HWY_EXPORT(find_##name);                                                  \
  static const Table& present_##name() {                                    \
    const Table* table = HWY_DYNAMIC_DISPATCH(find_##name)();               \
    return table != nullptr ? *table : *HWY_STATIC_DISPATCH(find_##name)(); \
  }

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

#if SQUASHER_HAS_VECTORS
namespace hn = hwy::HWY_NAMESPACE;
/// No wider than a pack.
using FloatTag = hn::CappedTag<double, 8>;
using IntTag = hn::RebindToSigned<FloatTag>;
using UnsignedTag = hn::RebindToUnsigned<FloatTag>;

struct Float {
  static constexpr std::size_t width = hn::MaxLanes(FloatTag());
  static constexpr std::size_t registers = HWY_ARCH_X86 && HWY_MAX_BYTES < 64 ? 16 : 32;
  hn::Vec<FloatTag> raw;

  Float() = default;
  Float(hn::Vec<FloatTag> lanes) : raw(lanes) {}
  Float(double x) : raw(hn::Set(FloatTag(), x)) {}
  static Float all(double x) { return x; }
  static Float load(const void* from) { return hn::LoadU(FloatTag(), static_cast<const double*>(from)); }
  void store(void* to) const { hn::StoreU(raw, FloatTag(), static_cast<double*>(to)); }
};

/// A `bool` for each lane.
struct Mask {
  hn::Mask<IntTag> raw;
};

inline Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
inline Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
inline Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
inline Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
inline Float fused(Float a, Float b, Float c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
inline Float mul_add(Float a, Float b, Float c) { return fused(a, b, c); }
inline Float square_root(Float a) { return hn::Sqrt(a.raw); }
inline Float magnitude(Float a) { return hn::Abs(a.raw); }
inline Float larger(Float a, Float b) { return hn::Max(a.raw, b.raw); }
inline Float smaller(Float a, Float b) { return hn::Min(a.raw, b.raw); }
inline Mask operator<(Float a, Float b) { return {hn::RebindMask(IntTag(), hn::Lt(a.raw, b.raw))}; }
inline Mask operator>(Float a, Float b) { return b < a; }
inline Float if_less(Float a, Float b, Float yes, Float no) {
  return hn::IfThenElse(hn::Lt(a.raw, b.raw), yes.raw, no.raw);
}
inline Float low_bits_as_exponent(Float a) {
  return hn::BitCast(FloatTag(), hn::ShiftLeft<52>(hn::BitCast(UnsignedTag(), a.raw)));
}

inline void load_pairs(const void* from, Float& first, Float& second) {
  hn::LoadInterleaved2(FloatTag(), static_cast<const double*>(from), first.raw, second.raw);
}
inline void store_pairs(Float first, Float second, void* to) {
  hn::StoreInterleaved2(first.raw, second.raw, FloatTag(), static_cast<double*>(to));
}
#else
using Float = OneLane;
using Mask = bool;
#endif

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
