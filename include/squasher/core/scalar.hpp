#pragma once

#include <cmath>
#include <concepts>

namespace squasher {

/// An activation function's value and its derivative at one argument.
template <class T>
struct Activated {
  T value;
  T slope;
};

/// Copyable, made from small integers, and closed under +, - and *.
template <class T>
concept Ring = std::semiregular<T> && std::constructible_from<T, int> && requires(const T& a, const T& b) {
  { a + b } -> std::convertible_to<T>;
  { a - b } -> std::convertible_to<T>;
  { a* b } -> std::convertible_to<T>;
  { -a } -> std::convertible_to<T>;
};

/// A ring whose values are single numbers, so that `<` has an answer. Enclosures are not ordered.
template <class T>
concept Ordered = Ring<T> && requires(const T& a, const T& b) {
  { a < b } -> std::convertible_to<bool>;
};

/// An ordered type with division and an exponential: `float`, `double`, `Real`, or a type of your own.
template <class T>
concept RoundedReal = Ordered<T> &&(std::floating_point<T> || requires(const T& a, const T& b) {
  { a / b } -> std::convertible_to<T>;
  { exp(a) } -> std::convertible_to<T>;
});

/// sigma(z) = 1 / (1 + exp(-z)) and sigma'(z), both with relative accuracy in both tails.
template <RoundedReal T>
[[nodiscard]] Activated<T> sigmoid_with_slope(const T& z) {
  using std::exp;
  // e <= 1 cannot overflow. The usual slope s * (1 - s) is 0 in double from z = 37 on.
  const bool negative = z < T(0);
  const T e = exp(negative ? z : T(-z));
  const T large = T(1) / (T(1) + e);
  const T small = e * large;
  return {negative ? small : large, small * large};
}

/// max(z, 0), with slope 0 at the kink.
template <Ordered T>
[[nodiscard]] constexpr Activated<T> relu_with_slope(const T& z) {
  return T(0) < z ? Activated<T>{z, T(1)} : Activated<T>{T(0), T(0)};
}

/// What a network asks of its numbers. A type that is no `RoundedReal` brings its own `sigmoid_with_slope` and
/// `relu_with_slope`, found by argument lookup.
template <class T>
concept Scalar = Ring<T> && requires(const T& z) {
  { sigmoid_with_slope(z) } -> std::same_as<Activated<T>>;
  { relu_with_slope(z) } -> std::same_as<Activated<T>>;
};

/// A scalar with division, which a mean over samples needs.
template <class T>
concept FieldScalar = Scalar<T> && requires(const T& a, const T& b) {
  { a / b } -> std::convertible_to<T>;
};

/// sigma(z).
template <Scalar T>
[[nodiscard]] constexpr T sigmoid(const T& z) {
  return sigmoid_with_slope(z).value;
}

/// 1 - sigma(z), as sigma(-z), which does not cancel.
template <Scalar T>
[[nodiscard]] constexpr T sigmoid_complement(const T& z) {
  return sigmoid(T(-z));
}

/// sigma'(z).
template <Scalar T>
[[nodiscard]] constexpr T sigmoid_slope(const T& z) {
  return sigmoid_with_slope(z).slope;
}

/// tanh(z) = sigma(2z) - sigma(-2z) and its slope 4 sigma'(2z). Near 0 the value's error is absolute, not relative,
/// unless the type brings its own overload.
template <Scalar T>
[[nodiscard]] constexpr Activated<T> tanh_with_slope(const T& z) {
  const Activated<T> s = sigmoid_with_slope(T(z + z));
  return {T(T(2) * s.value) - T(1), T(4) * s.slope};
}

}  // namespace squasher
