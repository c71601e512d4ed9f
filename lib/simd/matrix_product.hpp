#pragma once

// The blocked matrix product of doubles.

#include <cstddef>

#include "squasher/core/array_ops.hpp"

namespace squasher::simd {

/// out = start + left * right, with any strides; it is fastest if `out` has a column step of 1. The result is the same
/// on every processor. Unlike in other products, there may be no terms.
///
/// Under a StandardFloatEnvironment, an entry that comes out finite differs from the exact one by at most
///
///     product_error(terms) * (|start| + sum over j of |left(i, j)| |right(j, k)|) + terms * 2^-1074.
void multiply_add(const MatrixProduct<double>& product);

/// out = left * right for whole row-major matrices: `left` is rows x terms, and `right` is terms x columns.
inline void multiply(const double* left, const double* right, double* out, std::size_t rows, std::size_t terms,
                     std::size_t columns) {
  multiply_add({.out = {out, columns, 1},
                .start = {},
                .left = {left, terms, 1},
                .right = {right, columns, 1},
                .rows = rows,
                .columns = columns,
                .terms = terms});
}

/// A sum goes in runs of this many fused multiply-adds. Each starts from 0, and is then added to the total.
inline constexpr std::size_t product_run = 64;

/// At least (1 + u)^k - 1 with u = 2^-53, where k counts the roundings that one term passes through. It is exact as
/// a double, and holds for up to 2^32 terms. proofs/coq/rounding/Summation.v has the proof.
[[nodiscard]] constexpr double product_error(std::size_t terms) {
  const std::size_t roundings = (terms < product_run ? terms : product_run) + (terms + product_run - 1) / product_run;
  return static_cast<double>(roundings) * (0x1p-53 + 0x1p-73);
}

}  // namespace squasher::simd
