#include "squasher/scalars/floating_ball.hpp"

#define SQUASHER_ONE_LANE

#include "scalars/ball/floating/conversions.hpp"
#include "scalars/ball/floating/loops-inl.hpp"
#include "scalars/float_environment.hpp"

namespace squasher {
namespace {

using floating::Format;
using floating::from_words;
using floating::SplitDouble;
using floating::words_of;

template <int Precision>
using Loops = HWY_NAMESPACE::FloatingLoops<HWY_NAMESPACE::RulesFor<Precision>, FloatingBall<Precision>>;

/// By default with all the midpoint's bits, since a tail is only as accurate as its argument.
template <int Precision>
Interval ends_of(const FloatingBall<Precision>& x, Bits bits = Bits{FloatingBall<Precision>::midpoint_bits}) {
  if (x.is_zero()) return Interval().with_precision(bits);
  return x.is_finite() ? floating::to_interval(words_of(x), bits) : Interval::whole_line(bits);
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

}  // namespace

template <int Precision>
FloatingBall<Precision>::FloatingBall(double value) {
  if (!std::isfinite(value)) throw InputError("a ball needs a finite number, not NaN or an infinity");
  if (std::bit_cast<std::uint64_t>(value) << 1U == 0) return;
  *this = from_words<Precision>(Format<Precision>::from(SplitDouble(value)));
}

template <int Precision>
FloatingBall<Precision>::FloatingBall(const Exact& value) {
  *this = value.is_double() ? FloatingBall(value.to_double()) : floating::from_exact<Precision>(value);
}

template <int Precision>
FloatingBall<Precision>::FloatingBall(const Interval& value) {
  *this = floating::from_interval<Precision>(value);
}

template <int Precision>
Interval FloatingBall<Precision>::to_interval() const {
  return ends_of(*this, Bits{Precision});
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
  if (!sum.is_finite()) return FloatingBall(ends_of(*this) + ends_of(other));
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
  if (!product.is_finite()) return FloatingBall(ends_of(*this) * ends_of(other));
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
    Loops<Precision>::invert(&inverse);
  }
  return inverse.is_finite() ? *this * inverse : FloatingBall(ends_of(*this) / ends_of(other));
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
  Interval value = ends_of(*this);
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
