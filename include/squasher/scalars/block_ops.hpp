#pragma once

#include "squasher/core/array_ops.hpp"

namespace squasher {

/// `ArrayOps` for code that links the library. They differ only for `double`, whose own must work from headers alone.
template <class T>
struct BlockOps : ArrayOps<T> {};

template <>
struct BlockOps<double> : ElementwiseOps<double> {
  static void multiply_add(const MatrixProduct<double>& product);
  static void activate(Activation activation, double* values, double* slopes, std::size_t count);
};

}  // namespace squasher
