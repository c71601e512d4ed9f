#pragma once

#include <concepts>
#include <string>

namespace squasher::detail {

/// A `Real`, recognised without including Boost.
template <class T>
concept LooksLikeReal = requires(const T& a) {
  typename T::backend_type;
  a.backend().data()->_mpfr_prec;
  { a.str(6) } -> std::same_as<std::string>;
};

}  // namespace squasher::detail
