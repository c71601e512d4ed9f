#include "squasher/scalars/floating_ball.hpp"

#include "scalars/float_environment.hpp"
#include "scalars/floating/formats.hpp"
#include "scalars/floating/loops.hpp"

namespace squasher {
namespace {

using floating::Format;
using floating::Header;
using floating::SplitDouble;

template <int Precision>
using Loops = floating::Loops<Precision, FloatingBall<Precision>>;

/// Conversions stay this far inside the exponent's limit, which leaves room for a product.
constexpr std::int64_t max_converted_exponent = floating::max_exponent / 2;

template <int Precision>
Format<Precision> words_of(const FloatingBall<Precision>& x) {
  return std::bit_cast<Format<Precision>>(x);
}

template <int Precision>
FloatingBall<Precision> from_words(const Format<Precision>& words) {
  return std::bit_cast<FloatingBall<Precision>>(words);
}

/// 0 +- radius 2^exponent, for a radius in [1/2, 1].
template <int Precision>
FloatingBall<Precision> around_zero(double radius, std::int64_t exponent) {
  return from_words<Precision>({.header = Header::with(exponent, radius * Format<Precision>::unit)});
}

FloatingBall<53> enclosing(std::type_identity<FloatingBall<53>> /*result*/, const Interval& value) {
  const ScaledBall ball = *value.to_scaled_ball();
  return from_words<53>({Header::with(ball.exponent, ball.radius), ball.midpoint});
}

template <int Precision>
FloatingBall<Precision> enclosing(std::type_identity<FloatingBall<Precision>> /*result*/, const Interval& value) {
  using Long = Format<Precision>;
  typename Long::GmpWords words;
  const LimbScale scale = *value.to_limbs(words);
  const auto spread = around_zero<Precision>(scale.radius, scale.radius_exponent);
  if (words.back() == 0) return spread;

  constexpr int word_bits = sizeof words * 8;
  constexpr int dropped = word_bits - Long::bits;
  const std::int64_t exponent = scale.exponent + word_bits;
  // The radius in whole units of the last limb, if that is a small number.
  const std::int64_t excess = scale.radius == 0 ? 0 : scale.radius_exponent - (exponent - Long::bits);
  const bool is_narrow = excess < 32;
  const bool is_cut = words[0] << (64 - dropped) != 0;
  const std::int64_t scaled = is_narrow ? static_cast<std::int64_t>(scale.radius * 0x1p40) : 0;
  const std::int64_t units = (scaled >> std::min<std::int64_t>(40 - std::min<std::int64_t>(excess, 32), 63)) +
                             (is_narrow && scale.radius != 0 ? 1 : 0) + (is_cut ? 1 : 0);
  Long midpoint = {.header = Header::with(exponent, static_cast<double>(units) / Long::unit),
                   .sign = scale.negative ? -1 : 0};
  floating::limbs::unpack(words, dropped, midpoint.digits);
  return is_narrow ? from_words<Precision>(midpoint) : from_words<Precision>(midpoint) + spread;
}

/// Removes the radius of a result of exact operands, if it is a multiple of 2^lowest_bit and was computed at a scale
/// of 2^exponent, and neither that scale nor its own drops such a bit.
template <int Precision>
FloatingBall<Precision> exact_if_it_fits(const FloatingBall<Precision>& result, std::int64_t lowest_bit,
                                         std::int64_t exponent) {
  Format<Precision> words = words_of(result);
  if (lowest_bit < std::max(exponent, words.header.exponent()) - FloatingBall<Precision>::midpoint_bits) return result;
  if (words.has_zero_midpoint()) return {};
  words.header.radius = 0;
  return from_words<Precision>(words);
}

template <int Precision>
[[gnu::noinline]] void invert(FloatingBall<Precision>* x) {
  floating::RulesFor<Precision>::reciprocal(reinterpret_cast<std::byte*>(x), reinterpret_cast<std::byte*>(x));
}

}  // namespace

template <int Precision>
FloatingBall<Precision>::FloatingBall(double value) {
  if (!std::isfinite(value)) throw InputError("a ball needs a finite number, not NaN or an infinity");
  if (std::bit_cast<std::uint64_t>(value) << 1U == 0) return;
  *this = from_words<Precision>(Format<Precision>::from(SplitDouble(value)));
}

template <int Precision>
FloatingBall<Precision>::FloatingBall(const Exact& value) {
  if (value.is_double()) {
    *this = FloatingBall(value.to_double());
  } else if (Precision == 53 && std::isnormal(value.to_double())) {
    Format<Precision> nearest = Format<Precision>::from(SplitDouble(value.to_double()));
    nearest.header.radius = floating::wide::rounding_error / 2;
    *this = from_words<Precision>(nearest);
  } else {
    *this = FloatingBall(value.to_interval(Bits{midpoint_bits + 2}));
  }
}

template <int Precision>
FloatingBall<Precision>::FloatingBall(const Interval& value) {
  const std::int64_t exponent = value.binary_exponent();
  if (value.may_be_undefined() || exponent > max_converted_exponent) {
    *this = around_zero<Precision>(1, floating::marked_exponent);
  } else if (exponent >= -max_converted_exponent) {
    *this = enclosing(std::type_identity<FloatingBall>(), value);
  } else if (!value.is_zero()) {
    *this = around_zero<Precision>(1, -max_converted_exponent);
  }
}

template <int Precision>
Interval FloatingBall<Precision>::to_interval() const {
  if (is_zero()) return Interval().with_precision(Bits{midpoint_bits});
  return is_finite() ? words_of(*this).to_interval() : Interval::whole_line(Bits{midpoint_bits});
}

template <int Precision>
bool FloatingBall<Precision>::is_finite() const {
  return words_of(*this).header.exponent() != floating::marked_exponent;
}

template <int Precision>
FloatingBall<Precision> FloatingBall<Precision>::operator-() const {
  Format<Precision> words = words_of(*this);
  words.negate();
  return from_words<Precision>(words);
}

template <int Precision>
FloatingBall<Precision> FloatingBall<Precision>::operator+(const FloatingBall& other) const {
  if (is_zero()) return other;
  if (other.is_zero()) return *this;
  FloatingBall sum = *this;
  ArrayOps<FloatingBall>::add_rows({.totals = &sum, .values = {&other}, .rows = 1, .terms = 1});
  if (!sum.is_finite()) return FloatingBall(to_interval() + other.to_interval());
  const Format<Precision> a = words_of(*this);
  const Format<Precision> b = words_of(other);
  if (!a.header.is_exact() || !b.header.is_exact()) return sum;
  return exact_if_it_fits(sum, std::min(a.lowest_bit(), b.lowest_bit()),
                          std::max(a.header.exponent(), b.header.exponent()));
}

template <int Precision>
FloatingBall<Precision> FloatingBall<Precision>::operator*(const FloatingBall& other) const {
  if (is_zero() || other.is_zero()) return {};
  FloatingBall product = *this;
  ArrayOps<FloatingBall>::multiply_each(&product, &other, 1);
  if (!product.is_finite()) return FloatingBall(to_interval() * other.to_interval());
  const Format<Precision> a = words_of(*this);
  const Format<Precision> b = words_of(other);
  if (!a.header.is_exact() || !b.header.is_exact()) return product;
  return exact_if_it_fits(product, a.lowest_bit() + b.lowest_bit(), a.header.exponent() + b.header.exponent());
}

template <int Precision>
FloatingBall<Precision> FloatingBall<Precision>::operator/(const FloatingBall& other) const {
  FloatingBall inverse = other;
  {
    const StandardFloatEnvironment environment;
    invert(&inverse);
  }
  return inverse.is_finite() ? *this * inverse : FloatingBall(to_interval() / other.to_interval());
}

template <int Precision>
Activated<FloatingBall<Precision>> FloatingBall<Precision>::activated(Activation activation) const {
  const Format<Precision> z = words_of(*this);
  // Endpoints do better on a wide ball.
  if (activation == Activation::sigmoid &&
      (z.header.is_exact() ||
       SplitDouble(z.header.radius).exponent + z.header.exponent() < SplitDouble(z.unit).exponent - 8)) {
    Activated<FloatingBall> result = {*this, {}};
    ArrayOps<FloatingBall>::activate(activation, &result.value, &result.slope, 1);
    if (result.value.is_finite()) return result;
  }
  if (activation == Activation::relu && is_zero()) return {};
  if (activation == Activation::relu && is_finite() && z.excludes_zero()) {
    return z.is_negative() ? Activated<FloatingBall>{} : Activated<FloatingBall>{*this, FloatingBall(1.0)};
  }
  Interval value = to_interval();
  Interval slope;
  ElementwiseOps<Interval>::activate(activation, &value, &slope, 1);
  return {FloatingBall(value), FloatingBall(slope)};
}

template <int Precision>
void ArrayOps<FloatingBall<Precision>>::multiply_add(const MatrixProduct<T>& product) {
  const StandardFloatEnvironment environment;
  Loops<Precision>::multiply_add(product);
}

template <int Precision>
void ArrayOps<FloatingBall<Precision>>::add_rows(const RowSums<T>& sums) {
  const StandardFloatEnvironment environment;
  Loops<Precision>::add_rows(sums);
}

template <int Precision>
void ArrayOps<FloatingBall<Precision>>::multiply_each(T* values, const T* factors, std::size_t count) {
  const StandardFloatEnvironment environment;
  Loops<Precision>::multiply_each(values, factors, count);
}

template <int Precision>
void ArrayOps<FloatingBall<Precision>>::activate(Activation activation, T* values, T* slopes, std::size_t count) {
  const StandardFloatEnvironment environment;
  if (activation == Activation::sigmoid) return Loops<Precision>::sigmoid_each(values, slopes, count);
  for (std::size_t i = 0; i < count; ++i) {
    T slope = values[i];
    if (values[i].is_finite()) ElementwiseOps<T>::activate(activation, &values[i], &slope, 1);
    if (slopes != nullptr) slopes[i] = slope;
  }
}

template class FloatingBall<53>;
template class FloatingBall<128>;
template class FloatingBall<256>;
template class FloatingBall<512>;
template class FloatingBall<1024>;
template struct ArrayOps<FloatingBall<53>>;
template struct ArrayOps<FloatingBall<128>>;
template struct ArrayOps<FloatingBall<256>>;
template struct ArrayOps<FloatingBall<512>>;
template struct ArrayOps<FloatingBall<1024>>;

}  // namespace squasher
