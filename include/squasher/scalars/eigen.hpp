#pragma once

// Opt-in: Eigen matrices of Interval, Rational, Real and the balls. It needs Eigen 3.4 on the include path.
// Sums, products and whatever else does not compare work for all of them. Pivoting decompositions compare, so they
// work for Rational and Real, and do not compile for enclosures.

#include <Eigen/Core>

#include "squasher/scalars/convert.hpp"
#include "squasher/scalars/real_concept.hpp"

namespace squasher::detail {

template <class T>
struct EigenTraits : Eigen::GenericNumTraits<T> {
  enum {
    IsInteger = 0,
    IsSigned = 1,
    IsComplex = 0,
    RequireInitialization = 1,
    ReadCost = 4,
    AddCost = 20,
    MulCost = 20
  };

  static T dummy_precision() { return T(1000) * std::numeric_limits<T>::epsilon(); }
  static int digits10() { return std::max(std::numeric_limits<T>::digits10, std::numeric_limits<double>::digits10); }
};

}  // namespace squasher::detail

template <class T>
requires squasher::BallScalar<T> || std::same_as<T, squasher::Interval> || std::same_as<T, squasher::Rational> ||
    squasher::detail::LooksLikeReal<T>
struct Eigen::NumTraits<T> : squasher::detail::EigenTraits<T> {
};
