#pragma once

#include <concepts>
#include <span>
#include <vector>

#include "squasher/scalars/exact.hpp"
#include "squasher/scalars/interval.hpp"

namespace squasher {

/// A ball of any kind: it holds an unknown real, and converts outward to and from `Interval`.
template <class T>
concept BallScalar = std::constructible_from<T, const Interval&> && requires(const T& a) {
  { a.to_interval() } -> std::same_as<Interval>;
  { a.is_finite() } -> std::same_as<bool>;
};

/// The same number in another type: enclosed if `To` is an enclosure, and else rounded. `bits` is the precision of an
/// `Interval` result; other types have their own.
template <std::copyable To, std::copyable From>
[[nodiscard]] To convert(const From& number, Bits bits = default_precision) {
  if constexpr (std::same_as<To, Interval>) {
    if constexpr (std::same_as<From, Exact>) {
      return number.to_interval(bits);
    } else if constexpr (std::same_as<From, Interval>) {
      return number.with_precision(bits);
    } else if constexpr (BallScalar<From>) {
      return number.to_interval().with_precision(bits);
    } else if constexpr (requires { scalar_from(std::type_identity<To>(), number); }) {
      return scalar_from(std::type_identity<To>(), number).with_precision(bits);
    } else {
      return Interval(number, bits);
    }
  } else if constexpr (std::same_as<To, From>) {
    return number;
  } else if constexpr (BallScalar<From>) {
    return convert<To>(number.to_interval());
  } else if constexpr (requires { scalar_from(std::type_identity<To>(), number); }) {
    return scalar_from(std::type_identity<To>(), number);
  } else if constexpr (std::constructible_from<To, const From&>) {
    return To(number);
  } else if constexpr (std::same_as<From, Interval>) {
    static_assert(!std::same_as<To, Exact>, "An Interval is no exact number: take an end, or Exact(approx_double()).");
    return To(number.approx_double());
  } else if constexpr (BallScalar<To>) {
    return To(Exact(number));
  } else {
    return To(number.to_double());
  }
}

template <std::copyable To, std::copyable From>
[[nodiscard]] std::vector<To> convert_all(std::span<const From> numbers, Bits bits = default_precision) {
  std::vector<To> converted;
  converted.reserve(numbers.size());
  for (const From& number : numbers) converted.push_back(convert<To>(number, bits));
  return converted;
}

template <std::copyable To, std::copyable From>
[[nodiscard]] std::vector<To> convert_all(const std::vector<From>& numbers, Bits bits = default_precision) {
  return convert_all<To>(std::span<const From>(numbers), bits);
}

}  // namespace squasher
