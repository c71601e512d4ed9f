#include "scalars/ball/far/far_ball.hpp"

#define SQUASHER_ONE_LANE

#include "scalars/ball/far/far_loops-inl.hpp"
#include "scalars/ball/floating/conversions.hpp"
#include "scalars/interval/ends.hpp"

namespace squasher {
namespace {

using floating::limbs::limb_bits;
using floating::limbs::limb_mask;
using Steep = HWY_NAMESPACE::limbs::SteepLoops<HWY_NAMESPACE::UsualDiagonal, std::type_identity_t>;

template <class T>
struct LoopsOf : Steep {};
template <int Precision>
struct LoopsOf<FarBall<Precision>>
    : HWY_NAMESPACE::limbs::FarLoops<Precision, HWY_NAMESPACE::UsualDiagonal, std::type_identity_t> {};

template <int Precision>
std::int64_t first_limb(const FloatingBall<Precision>& x) {
  return floating::words_of(x).header.exponent();
}

template <int Precision>
FloatingBall<Precision> with_first_limb(const FloatingBall<Precision>& x, std::int64_t limb) {
  floating::Format<Precision> words = floating::words_of(x);
  words.header = floating::Header::with(limb, words.header.radius);
  return floating::from_words<Precision>(words);
}

}  // namespace

template <int Precision>
FarBall<Precision>::FarBall(const Base& value) : base(value) {
  if (value.is_zero() || !value.is_finite()) return;
  std::int64_t exponent = first_limb(value);
  for (auto limb = later_limbs.rbegin(); limb != later_limbs.rend(); ++limb, exponent >>= limb_bits) {
    *limb = exponent & limb_mask;
  }
  base = with_first_limb(value, exponent);
}

template <int Precision>
FarBall<Precision>::FarBall(const Exact& value) {
  // Only an exponent of many digits is beyond the base.
  const bool is_moderate = value.sign() == 0 || std::isnormal(value.to_double());
  *this = is_moderate ? FarBall(Base(value)) : FarBall(value.to_interval(Bits{Base::midpoint_bits + 2}));
}

template <int Precision>
FarBall<Precision>::FarBall(const Interval& value) : FarBall(Base(value)) {
  if (std::abs(value.binary_exponent()) < floating::max_converted_exponent || value.is_zero() || !value.is_finite() ||
      value.may_be_undefined()) {
    return;
  }
  Integer exponent = detail::exponent_of(detail::lower_end(value.magnitude()));
  const Base scaled(ldexp(value, -exponent));
  exponent += first_limb(scaled);
  const std::int64_t later_bits = (exponent_limbs - 1) * limb_bits;
  if (abs(exponent >> later_bits) > floating::max_converted_exponent) {
    // The base has made it the whole line, or 0 +- 2^-limit, which is now the limit of the first limb.
    if (is_finite()) base = with_first_limb(base, -floating::max_converted_exponent);
    return;
  }
  for (auto limb = later_limbs.rbegin(); limb != later_limbs.rend(); ++limb, exponent >>= limb_bits) {
    *limb = (exponent - (exponent >> limb_bits << limb_bits)).to_int64();
  }
  base = with_first_limb(scaled, exponent.to_int64());
}

template <int Precision>
Interval FarBall<Precision>::to_interval(Bits bits) const {
  if (base.is_zero() || !base.is_finite()) return base.to_interval().with_precision(bits);
  std::int64_t small = first_limb(base);
  std::size_t done = 0;
  for (; done < later_limbs.size() && std::abs(small) < 32; ++done) small = small * (limb_mask + 1) + later_limbs[done];
  if (done == later_limbs.size()) return floating::to_interval(floating::words_of(with_first_limb(base, small)), bits);
  Integer exponent = small;
  for (; done < later_limbs.size(); ++done) {
    exponent <<= limb_bits;
    mpz_add_ui(exponent.gmp(), exponent.gmp(), later_limbs[done]);
  }
  return ldexp(floating::to_interval(floating::words_of(with_first_limb(base, 0)), bits), exponent);
}

Interval ends_of(const SteepBall& x) {
  const Interval coarse = x.coarse.to_interval();
  return x.fine.is_finite() ? intersect(coarse, x.fine.to_interval()).value_or(coarse) : coarse;
}

// Single SteepBalls serve both passes and the scaling of inputs, so they keep the fine half where it seems to be known.
template <class T>
void FarOps<T>::multiply_add(const MatrixProduct<T>& product) {
  const StandardFloatEnvironment environment;
  if constexpr (std::same_as<T, SteepBall>) {
    if (product.left.data->fine.is_finite() && product.right.data->fine.is_finite()) {
      Steep::Fine::multiply_add(product);
      return Steep::Coarse::multiply_add(product);
    }
  }
  LoopsOf<T>::multiply_add(product);
}

template <class T>
void FarOps<T>::add_rows(const RowSums<T>& sums) {
  const StandardFloatEnvironment environment;
  if constexpr (std::same_as<T, SteepBall>) {
    if (sums.rows > 0 && sums.terms > 0 && sums.values.data->fine.is_finite()) {
      Steep::Fine::add_rows(sums);
      return Steep::Coarse::add_rows(sums);
    }
  }
  LoopsOf<T>::add_rows(sums);
}

template <class T>
void FarOps<T>::multiply_each(T* values, const T* factors, std::size_t count) {
  const StandardFloatEnvironment environment;
  LoopsOf<T>::multiply_each(values, factors, count);
}

template <class T>
void FarOps<T>::activate(Activation activation, T* values, T* slopes, std::size_t count) {
  const StandardFloatEnvironment environment;
  if (activation == Activation::sigmoid) return LoopsOf<T>::sigmoid_each(values, slopes, count);
  ElementwiseOps<T>::activate(activation, values, slopes, count);
}

template struct FarBall<53>;
template struct FarBall<128>;
template struct FarBall<256>;
template struct FarBall<1024>;
template struct FarOps<FarBall<128>>;
template struct FarOps<FarBall<256>>;
template struct FarOps<FarBall<1024>>;
template struct FarOps<SteepBall>;

}  // namespace squasher
