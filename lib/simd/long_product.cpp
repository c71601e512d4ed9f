#include "simd/long_product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/long_product.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>

#include "simd/limb_products-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

#if SQUASHER_HAS_VECTORS
namespace {

using Words = std::span<const std::uint64_t>;
constexpr int limb_bits = 52;
constexpr std::uint64_t limb_mask = (std::uint64_t{1} << limb_bits) - 1;
constexpr int max_limbs = simd::max_factor_words * 64 / limb_bits + 2;
constexpr int vectors = 2;
constexpr int columns_at_once = vectors * Float::width;

/// Returns the number of limbs. Two limbs are 13 bytes.
template <class Limb>
SQUASHER_RULE int split_into_limbs(Words words, Limb* limbs) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t padded[simd::max_factor_words + 2];
  std::fill_n(std::copy(words.begin(), words.end(), padded), 2, 0);
  const auto count = static_cast<int>((words.size() * 64 + limb_bits - 1) / limb_bits);
  const auto* bytes = reinterpret_cast<const std::byte*>(padded);
  for (int i = 0; i < count; i += 2, bytes += 13) {
    std::uint64_t even = 0, odd = 0;
    std::memcpy(&even, bytes, sizeof even);
    std::memcpy(&odd, bytes + 6, sizeof odd);
    limbs[i] = static_cast<Limb>(static_cast<std::int64_t>(even & limb_mask));
    limbs[i + 1] = static_cast<Limb>(static_cast<std::int64_t>(odd >> 4U & limb_mask));
  }
  return count;
}

SQUASHER_RULE Float load_limbs(const double* from) { return Float::load(from); }
SQUASHER_RULE Int load_limbs(const std::int64_t* from) { return load_integers(from); }

template <class Diagonal>
void leading_words(Words a, Words b, std::span<std::uint64_t> out) {
  using Limb = std::conditional_t<Diagonal::rounds_toward_zero, double, std::int64_t>;
  Limb x[max_limbs], padded_y[max_limbs + 2 * columns_at_once];
  Limb* y = std::fill_n(padded_y, columns_at_once, 0);
  const int x_size = split_into_limbs(a, x), y_size = split_into_limbs(b, y);
  std::fill_n(y + y_size, columns_at_once, 0);

  // The diagonals before `first` add up to far less than the last word that is kept.
  const auto dropped_bits = static_cast<int>(64 * (a.size() + b.size() - out.size()));
  const int first = std::max(dropped_bits / limb_bits - 2, 0), count = x_size + y_size - first;
  std::int64_t lows[2 * max_limbs + columns_at_once], highs[2 * max_limbs + columns_at_once];
  for (int done = 0; done < count; done += columns_at_once) {
    const int column = first + done;
    const int begin = std::max(column - y_size + 1, 0), end = std::min(column + columns_at_once, x_size);
    Diagonal sums[vectors];
    SQUASHER_UNROLL
    for (Diagonal& sum : sums) sum = Diagonal::expecting(end - begin);
    for (int i = begin; i < end; ++i) {
      SQUASHER_UNROLL
      for (int v = 0; v < vectors; ++v) sums[v].add(x[i], load_limbs(y + column - i + v * Float::width));
    }
    SQUASHER_UNROLL
    for (int v = 0; v < vectors; ++v) {
      store_integers(sums[v].low(), lows + done + v * Float::width);
      store_integers(sums[v].high(), highs + done + v * Float::width);
    }
  }

  // Carried limbs go back into bytes, in pairs.
  std::uint64_t packed[2 * simd::max_factor_words + 8];
  auto* bytes = reinterpret_cast<std::byte*>(packed);
  std::uint64_t carry = 0;
  for (int i = 0; i < count; i += 2, bytes += 13) {
    const std::uint64_t even = carry + lows[i];
    const std::uint64_t odd = (even >> limb_bits) + highs[i] + lows[i + 1];
    carry = (odd >> limb_bits) + highs[i + 1];
    const std::uint64_t pair[] = {(even & limb_mask) | odd << limb_bits, (odd & limb_mask) >> (64 - limb_bits)};
    std::memcpy(bytes, &pair[0], sizeof pair[0]);
    std::memcpy(bytes + 8, &pair[1], sizeof pair[1]);
  }
  std::memset(bytes, 0, 16);
  const int skipped = dropped_bits - first * limb_bits;
  const std::uint64_t* kept = packed + skipped / 64;
  const int shift = skipped % 64;
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = kept[i] >> shift | kept[i + 1] << 1U << (63 - shift);
}

template <class Diagonal>
constexpr simd::LongProduct product_with = {Diagonal::rounds_toward_zero, leading_words<Diagonal>};

const simd::LongProduct& long_product_kernel() {
  return has_ifma() ? product_with<FastDiagonal> : product_with<UsualDiagonal>;
}

}  // namespace
#elif SQUASHER_HAS_KERNELS
const simd::LongProduct& long_product_kernel() {
  static constexpr simd::LongProduct none = {false, nullptr};
  return none;
}
#endif

SQUASHER_TARGET_TABLE(simd::LongProduct, long_product_kernel)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(long_product_kernel)

const simd::LongProduct& simd::long_product() { return present_long_product_kernel(); }

}  // namespace squasher
#endif
