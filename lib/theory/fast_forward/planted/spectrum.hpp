#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "squasher/scalars/interval.hpp"

namespace squasher {

/// G = Q diag(eigenvalues) Q^T + E for a symmetric matrix G, where Q is exactly orthogonal.
struct Spectrum {
  std::vector<Interval> eigenvalues;
  /// Encloses a column of Q.
  std::function<std::vector<Interval>(std::size_t)> eigenvector;
  /// Encloses the Frobenius norm of E.
  Interval remainder;
};

/// For any matrix with order^2 entries, in cubic time. Q is a product of Jacobi rotations, made until the entries off
/// the diagonal are below `negligible`. Their tangents are chosen without any rigour, but are exact numbers, so a poor
/// choice only makes E larger.
[[nodiscard]] Spectrum jacobi_spectrum(std::vector<Interval> matrix, std::size_t order, const Interval& negligible);

/// An entry d of a diagonal matrix, and the square of an entry v > 0 of a vector.
struct RankOneEntry {
  std::size_t diagonal = 0;
  std::size_t square = 0;
};

/// For (diag(d) + v v^T) / divisor with strictly rising d, in quadratic time and with E = 0.
[[nodiscard]] Spectrum rank_one_spectrum(const std::vector<RankOneEntry>& entries, std::size_t divisor, Bits bits);

}  // namespace squasher
