#pragma once

// Boost makes this header slow to compile, so no other one includes it.

#include <boost/multiprecision/mpfr.hpp>
#include <type_traits>

#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// A rounded number with this many decimal digits. It proves nothing, and it is Boost's type as it comes, so MPFR's
/// exponent range applies. Expression templates are off: `auto c = a + b` is a number.
template <unsigned Digits>
using Real =
    boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<Digits>, boost::multiprecision::et_off>;

namespace detail {

/// The midpoint, rounded to nearest; 0 or an infinity outside MPFR's exponent range.
void assign_midpoint(mpfr_ptr target, const Interval& value);
/// The same for an exact number.
void assign_nearest(mpfr_ptr target, const Exact& value);
/// An exact point. NaN is an InputError.
Interval exact_point(mpfr_srcptr value);

}  // namespace detail

/// The number nearest to `value`, or to an interval's midpoint.
template <unsigned Digits>
[[nodiscard]] Real<Digits> to_real(const Exact& value) {
  Real<Digits> result;
  detail::assign_nearest(result.backend().data(), value);
  return result;
}

template <unsigned Digits>
[[nodiscard]] Real<Digits> to_real(const Interval& value) {
  Real<Digits> result;
  detail::assign_midpoint(result.backend().data(), value);
  return result;
}

/// The binary value, as an exact point.
template <unsigned Digits>
[[nodiscard]] Interval to_interval(const Real<Digits>& value) {
  return detail::exact_point(value.backend().data());
}

// The hooks of scalars/convert.hpp.

template <unsigned Digits, class From>
requires std::same_as<From, Exact> || std::same_as<From, Interval>
[[nodiscard]] Real<Digits> scalar_from(std::type_identity<Real<Digits>> /*to*/, const From& value) {
  return to_real<Digits>(value);
}

template <class To, unsigned Digits>
requires std::constructible_from<To, const Interval&> && std::is_class_v<To>
[[nodiscard]] To scalar_from(std::type_identity<To> /*to*/, const Real<Digits>& value) {
  return To(to_interval(value));
}

template <unsigned Digits>
[[nodiscard]] Exact scalar_from(std::type_identity<Exact> /*to*/, const Real<Digits>& value) {
  return Exact(to_interval(value).lower_rational());
}

}  // namespace squasher
