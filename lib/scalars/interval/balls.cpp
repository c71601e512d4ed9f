// Intervals to and from a midpoint and a radius. Every result of the fast scalars comes through here.

#include <array>
#include <cstdlib>

#include "scalars/interval/ends.hpp"

namespace squasher {

using namespace detail;

namespace {

Endpoint scaled(Endpoint x, std::int64_t shift) {
  scale(x, shift);
  return x;
}

Interval around(const Endpoint& centre, const Endpoint& radius, const Heritage& heritage) {
  Rounder rounder(heritage.bits.value);
  return heritage.interval(rounder, rounder.subtract(centre, radius, Round::down),
                           rounder.add(centre, radius, Round::up));
}

bool has_small_exponent(const Interval& a) {
  return a.is_zero() || std::abs(a.binary_exponent()) < small_exponent_limit;
}

/// Exponents this small can be added a few times and stay small.
bool is_modest(std::int64_t exponent) {
  return exponent > -small_exponent_limit / 4 && exponent < small_exponent_limit / 4;
}

/// word / 2^drop, rounded up, for a word below 2^63 and drop >= 0.
std::uint64_t shift_up(std::uint64_t word, std::int64_t drop) {
  const auto count = static_cast<int>(std::min<std::int64_t>(drop, 63));
  return (word + (std::uint64_t{1} << count) - 1) >> count;
}

/// Sets the zero `end` to sign * word * 2^exponent, whose word has at most 53 significant bits and is not 0.
void set_word(Endpoint& end, std::uint64_t word, int sign, std::int64_t exponent) {
  const int zeros = std::countl_zero(word);
  end.fields.limbs[0] = word << zeros;
  end.fields.exponent = exponent + 64 - zeros;
  end.fields.bits = default_precision.value;
  end.fields.sign = static_cast<std::int8_t>(sign);
}

/// Sets the zero `end` to sign * words * 2^exponent, rounded away from 0 or toward it. The words are spoilt.
void set_limbs(Endpoint& end, std::span<std::uint64_t> words, int sign, std::int64_t exponent, int bits, bool away) {
  while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  if (words.empty()) return;
  const int zeros = std::countl_zero(words.back());
  const auto size = static_cast<int>(words.size());
  if (zeros != 0) mpn_lshift(words.data(), words.data(), size, zeros);
  end.fields.bits = std::min(bits, 64 * size);
  end.fields.exponent = exponent + 64 * size - zeros;
  end.fields.sign = static_cast<std::int8_t>(sign);

  const int count = limb_count(end.fields.bits);
  const std::span<std::uint64_t> kept = words.last(count);
  const std::uint64_t unit = std::uint64_t{1} << (64 * count - end.fields.bits);
  std::uint64_t lost = kept[0] & (unit - 1);
  kept[0] -= lost;
  for (const std::uint64_t word : words.first(size - count)) lost |= word;
  if (away && mpn_add_1(kept.data(), kept.data(), count, lost != 0 ? unit : 0) != 0) {
    kept.back() = std::uint64_t{1} << 63;
    ++end.fields.exponent;
  }
  if (count > Endpoint::inline_limbs) {
    end.fields.heap = new std::uint64_t[count];
    end.fields.on_heap = true;
  }
  for (int i = 0; i < count; ++i) limbs(end)[i] = kept[i];
}

/// Sets two zero ends from the usual long ball: a short one, clear of 0. False, with nothing set, for any other.
bool set_from_limbs(const std::array<Endpoint*, 2>& ends, std::span<const std::uint64_t> words, const LimbScale& scale,
                    int bits) {
  // One more limb at each end holds the radius's fraction and a carry.
  constexpr std::size_t most_limbs = 24;
  const std::size_t size = words.size() + 2;
  if (size > most_limbs || !is_modest(scale.exponent) || !is_modest(scale.radius_exponent)) return false;
  const std::int64_t exponent = scale.exponent - 64;
  const ScaledWord error = split(scale.radius);
  const std::int64_t place = error.word == 0 ? 0 : error.exponent + scale.radius_exponent - exponent;
  const std::int64_t first = std::max<std::int64_t>(place / 64, 0);
  const auto rest = static_cast<mp_size_t>(size) - first;
  if (rest < 2) return false;
  const DoubleWord units = place < 0 ? shift_up(error.word, -place) : DoubleWord{error.word} << place % 64;
  const std::array addend{static_cast<std::uint64_t>(units), static_cast<std::uint64_t>(units >> 64)};

  std::array<std::uint64_t, most_limbs> near;
  std::array<std::uint64_t, most_limbs> far;
  near[0] = far[0] = near[size - 1] = far[size - 1] = 0;
  for (std::size_t i = 0; i < words.size(); ++i) near[i + 1] = far[i + 1] = words[i];
  if (mpn_sub(&near[first], &near[first], rest, addend.data(), 2) != 0) return false;
  mpn_add(&far[first], &far[first], rest, addend.data(), 2);
  const std::size_t negative = scale.negative ? 1 : 0;
  const int sign = 1 - 2 * static_cast<int>(negative);
  set_limbs(*ends[negative], {near.data(), size}, sign, exponent, bits, false);
  set_limbs(*ends[1 - negative], {far.data(), size}, sign, exponent, bits, true);
  return true;
}

}  // namespace

Interval Interval::from_ball(double midpoint, double radius, std::int64_t exponent) {
  Interval result;
  const ScaledWord centre = split(midpoint);
  const ScaledWord error = split(radius);
  if (!detail::is_finite(midpoint) || !detail::is_finite(radius)) {
    result = whole_line(default_precision);
  } else if (centre.exponent - error.exponent < 2 || !is_modest(exponent)) {
    result = ldexp(around(from_double(midpoint), absolute(from_double(radius)), Heritage(default_precision)), exponent);
  } else {
    // The radius is under half the midpoint. In units ten bits below the midpoint's last, both ends fit a word.
    const std::uint64_t units = shift_up(error.word << 10, centre.exponent - error.exponent);
    const std::uint64_t near = (centre.word << 10) - units;
    const std::uint64_t far = (centre.word << 10) + units;
    const std::uint64_t below_far = (std::uint64_t{1} << (11 - std::countl_zero(far))) - 1;
    const std::uint64_t below_near = (std::uint64_t{1} << (11 - std::countl_zero(near))) - 1;
    // Signs are as good as random, so they index rather than branch.
    const std::size_t negative = std::bit_cast<std::uint64_t>(midpoint) >> 63;
    const std::array ends{&result.lower_, &result.upper_};
    const int sign = 1 - 2 * static_cast<int>(negative);
    set_word(*ends[negative], near & ~below_near, sign, exponent + centre.exponent - 10);
    set_word(*ends[1 - negative], (far + below_far) & ~below_far, sign, exponent + centre.exponent - 10);
    result.precision_ = default_precision;
  }
  return result;
}

Interval Interval::from_limbs(std::span<const std::uint64_t> limbs, const LimbScale& scale, Bits bits) {
  Interval result;
  result.precision_ = Heritage(bits).bits;
  if (!detail::is_finite(scale.radius)) {
    result = whole_line(bits);
  } else if (bits.value == 0 || !set_from_limbs({&result.lower_, &result.upper_}, limbs, scale, bits.value)) {
    result = around(scaled(detail::from_limbs(limbs, scale.negative ? -1 : 1), scale.exponent),
                    scaled(absolute(from_double(scale.radius)), scale.radius_exponent), Heritage(bits));
  }
  return result;
}

std::optional<ScaledBall> Interval::to_scaled_ball() const {
  if (!has_small_exponent(*this)) return std::nullopt;
  if (is_zero()) return ScaledBall{};
  const std::int64_t exponent = binary_exponent();
  const double centre = to_double(scaled(middle(*this, max_word_bits), -exponent), Round::nearest);
  const Endpoint distance = reach(*this, scaled(from_double(centre), exponent), max_word_bits);
  return ScaledBall{centre, to_double(scaled(distance, -exponent), Round::up), exponent};
}

std::optional<LimbScale> Interval::to_limbs(std::span<std::uint64_t> limbs) const {
  if (!has_small_exponent(*this) || limbs.empty()) return std::nullopt;
  const int bits = 64 * static_cast<int>(limbs.size());
  const Endpoint centre = middle(*this, bits);
  const Endpoint distance = reach(*this, centre, 53);
  if (centre.fields.big_exponent || distance.fields.big_exponent) return std::nullopt;
  const int count = limb_count(centre.fields.bits);
  std::fill(limbs.begin(), limbs.end() - count, 0);
  std::copy_n(detail::limbs(centre), count, limbs.end() - count);
  return LimbScale{sign(centre) < 0, count == 0 ? 0 : centre.fields.exponent - bits,
                   to_double(scaled(distance, -distance.fields.exponent), Round::up), distance.fields.exponent};
}

}  // namespace squasher
