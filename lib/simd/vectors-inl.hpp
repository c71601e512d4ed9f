// `Float`, `Int` and `Mask` for Highway's present target, and the choice of a target at run time. one_lane.hpp
// describes their operations. A file that defines SQUASHER_ONE_LANE gets one lane on any target.
//
// A file of kernels has Highway include it once per target, hence the toggling guard of every *-inl.hpp. It wraps its
// kernels in `#if SQUASHER_HAS_KERNELS`, returns them from a function, and names that in SQUASHER_TARGET_TABLE.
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
  const Table* find_##name() { return &name(); }
#else
#define SQUASHER_HAS_KERNELS 0
#define SQUASHER_TARGET_TABLE(Table, name) \
  const Table* find_##name() { return nullptr; }
#endif

/// Defines `present_NAME()`, the table for this processor, or for the target that a test has set.
#define SQUASHER_DISPATCH(name)                                             \
  HWY_EXPORT(find_##name);                                                  \
  static const auto& present_##name() {                                     \
    const auto table = HWY_DYNAMIC_DISPATCH(find_##name)();                 \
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

struct Int {
  hn::Vec<IntTag> raw;

  Int() = default;
  Int(hn::Vec<IntTag> lanes) : raw(lanes) {}
  Int(std::int64_t x) : raw(hn::Set(IntTag(), x)) {}
};

/// A `bool` for each lane.
struct Mask {
  hn::Mask<IntTag> raw;

  // An implicit constructor would not be compiled for the target.
  Mask() = default;
  Mask(hn::Mask<IntTag> lanes) : raw(lanes) {}
};

inline Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
inline Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
inline Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
inline Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
inline Float fused(Float a, Float b, Float c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
inline Float mul_add(Float a, Float b, Float c) { return fused(a, b, c); }
inline double sum_of_lanes(Float a) { return hn::GetLane(hn::SumOfLanes(FloatTag(), a.raw)); }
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

inline Int operator+(Int a, Int b) { return hn::Add(a.raw, b.raw); }
inline Int operator-(Int a, Int b) { return hn::Sub(a.raw, b.raw); }
inline Int operator-(Int a) { return 0 - a; }
inline Int operator&(Int a, Int b) { return hn::And(a.raw, b.raw); }
inline Int operator|(Int a, Int b) { return hn::Or(a.raw, b.raw); }
inline Int operator^(Int a, Int b) { return hn::Xor(a.raw, b.raw); }
inline Int& operator+=(Int& a, Int b) { return a = a + b; }
inline Int& operator-=(Int& a, Int b) { return a = a - b; }
inline Int operator<<(Int x, int count) { return hn::ShiftLeftSame(x.raw, count); }
inline Int operator<<(Int x, Int count) { return hn::Shl(x.raw, count.raw); }
inline Int operator>>(Int x, int count) { return hn::ShiftRightSame(x.raw, count); }
inline Int shift_down(Int x, int count) {
  return hn::BitCast(IntTag(), hn::ShiftRightSame(hn::BitCast(UnsignedTag(), x.raw), count));
}
inline Int shift_down(Int x, Int count) {
  return hn::BitCast(IntTag(), hn::Shr(hn::BitCast(UnsignedTag(), x.raw), hn::BitCast(UnsignedTag(), count.raw)));
}
inline Int sign_word(Int x) { return hn::BroadcastSignBit(x.raw); }
inline Int bits_of(Float x) { return hn::BitCast(IntTag(), x.raw); }
inline Float from_bits(Int bits) { return hn::BitCast(FloatTag(), bits.raw); }
inline Int smaller(Int a, Int b) { return hn::Min(a.raw, b.raw); }
inline Int larger(Int a, Int b) { return hn::Max(a.raw, b.raw); }
// Not every processor has a minimum of integers, but these are ordered like the doubles with their bits.
inline Int smaller_count(Int a, Int b) { return bits_of(smaller(from_bits(a), from_bits(b))); }
inline Int larger_count(Int a, Int b) { return bits_of(larger(from_bits(a), from_bits(b))); }

inline Mask operator<(Int a, Int b) { return {hn::Lt(a.raw, b.raw)}; }
inline Mask operator>(Int a, Int b) { return b < a; }
inline Mask operator==(Int a, Int b) { return {hn::Eq(a.raw, b.raw)}; }
inline Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
inline Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
inline Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
inline bool any(Mask condition) { return !hn::AllFalse(FloatTag(), hn::RebindMask(FloatTag(), condition.raw)); }
inline Int choose(Mask condition, Int yes, Int no) { return hn::IfThenElse(condition.raw, yes.raw, no.raw); }
inline Float choose(Mask condition, Float yes, Float no) {
  return hn::IfThenElse(hn::RebindMask(FloatTag(), condition.raw), yes.raw, no.raw);
}

inline Int load_integers(const void* from) { return hn::LoadU(IntTag(), static_cast<const std::int64_t*>(from)); }
inline void store_integers(Int x, void* to) { hn::StoreU(x.raw, IntTag(), static_cast<std::int64_t*>(to)); }

/// Two words for every second lane.
template <class Tag>
inline hn::Vec<Tag> alternate_pairs(Tag tag, const std::int64_t* table, const std::int64_t* offsets) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return hn::LoadU(tag, table + offsets[0]);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, alternate_pairs(half, table, offsets + hn::MaxLanes(half)),
                       alternate_pairs(half, table, offsets));
  }
}
// Loading pairs and interleaving them beats the gather instructions.
inline void gather_pair(const std::int64_t* table, const std::int64_t* offsets, Int& first, Int& second) {
  const hn::Vec<IntTag> even = alternate_pairs(IntTag(), table, offsets);
  const hn::Vec<IntTag> odd = alternate_pairs(IntTag(), table, offsets + 1);
  first = hn::InterleaveLower(IntTag(), even, odd);
  second = hn::InterleaveUpper(IntTag(), even, odd);
}
#else
using Float = OneLane;
using Int = std::int64_t;
using Mask = bool;
#endif

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
