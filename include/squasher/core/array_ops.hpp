#pragma once

#include <cstddef>

#include "squasher/core/scalar.hpp"

namespace squasher {

enum class Activation { sigmoid, tanh, relu, identity };

/// A matrix that lies in somebody else's array. A step of 0 repeats a row or a column.
template <class T>
struct Strided {
  T* data = nullptr;
  std::size_t row_step = 0;
  std::size_t column_step = 0;

  constexpr T& operator()(std::size_t row, std::size_t column) const {
    return data[row * row_step + column * column_step];
  }
};

/// out(i, k) = start(i, k) + sum over j < terms of left(i, j) right(j, k), for i < rows and k < columns.
/// `start` may be `out`, or empty for zero. The factors do not overlap `out`, and there is at least one term.
template <class T>
struct MatrixProduct {
  Strided<T> out;
  Strided<const T> start;
  Strided<const T> left;
  Strided<const T> right;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t terms = 0;
  /// A hint: the entries of `right` are of like size, so an enclosure loses little if it bounds them all at once.
  bool right_alike = false;
};

/// totals[i * total_step] += sum over j < terms of values(i, j), for i < rows.
template <class T>
struct RowSums {
  T* totals = nullptr;
  std::size_t total_step = 0;
  Strided<const T> values;
  std::size_t rows = 0;
  std::size_t terms = 0;
};

/// The four array operations that the passes are made of, one element at a time.
template <Scalar T>
struct ElementwiseOps {
  static constexpr void multiply_add(const MatrixProduct<T>& product) {
    for (std::size_t i = 0; i < product.rows; ++i) {
      for (std::size_t k = 0; k < product.columns; ++k) {
        T sum = product.left(i, 0) * product.right(0, k);
        if (product.start.data != nullptr) sum = product.start(i, k) + sum;
        for (std::size_t j = 1; j < product.terms; ++j) sum = sum + T(product.left(i, j) * product.right(j, k));
        product.out(i, k) = static_cast<T&&>(sum);
      }
    }
  }

  static constexpr void add_rows(const RowSums<T>& sums) {
    for (std::size_t i = 0; i < sums.rows; ++i) {
      T& total = sums.totals[i * sums.total_step];
      for (std::size_t j = 0; j < sums.terms; ++j) total = total + sums.values(i, j);
    }
  }

  /// values[i] *= factors[i].
  static constexpr void multiply_each(T* values, const T* factors, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) values[i] = values[i] * factors[i];
  }

  /// Replaces each pre-activation by the activation's value, and writes its slope unless `slopes` is null.
  /// The identity is never asked for.
  static constexpr void activate(Activation activation, T* values, T* slopes, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      Activated<T> result = activation == Activation::sigmoid ? sigmoid_with_slope(values[i])
                            : activation == Activation::tanh  ? tanh_with_slope(values[i])
                                                              : relu_with_slope(values[i]);
      values[i] = static_cast<T&&>(result.value);
      if (slopes != nullptr) slopes[i] = static_cast<T&&>(result.slope);
    }
  }
};

/// How a type does the four operations. Specialise it, deriving from `ElementwiseOps`, where a whole sum can be
/// done faster or with one rounding. The library's SIMD packs are such a specialisation.
template <class T>
struct ArrayOps;

template <Scalar T>
struct ArrayOps<T> : ElementwiseOps<T> {};

/// A scalar, or a pack of scalars, that the passes can run on.
template <class T>
concept ArrayScalar = std::constructible_from<T, int> && requires(const MatrixProduct<T>& product) {
  ArrayOps<T>::multiply_add(product);
};

}  // namespace squasher
