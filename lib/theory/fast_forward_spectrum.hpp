#pragma once

#include <cstddef>
#include <vector>

#include "squasher/scalars/interval.hpp"

namespace squasher {

/// G = Q diag(eigenvalues) Q^T + E for a symmetric matrix G that is known through enclosures of its entries.
///
/// Q is a product of Jacobi rotations. Their tangents are chosen without any rigour, but are exact numbers, so Q is
/// exactly orthogonal; a poor choice only makes E larger.
class Spectrum {
 public:
  /// `matrix` has order^2 entries. Rotates until those off the diagonal are below `negligible`.
  Spectrum(std::vector<Interval> matrix, std::size_t order, const Interval& negligible);

  [[nodiscard]] const Interval& eigenvalue(std::size_t index) const { return matrix_[index * order_ + index]; }
  /// Encloses the Frobenius norm of E.
  [[nodiscard]] Interval remainder() const;
  /// Q^T v and Q v.
  [[nodiscard]] std::vector<Interval> to_modes(std::vector<Interval> vector) const;
  [[nodiscard]] std::vector<Interval> from_modes(std::vector<Interval> modes) const;

 private:
  struct Rotation {
    std::size_t p;
    std::size_t q;
    Interval cosine;
    Interval sine;
  };

  Interval& at(std::size_t row, std::size_t column) { return matrix_[row * order_ + column]; }
  /// Makes entry (p, q) nearly 0.
  void rotate(std::size_t p, std::size_t q);

  std::vector<Interval> matrix_;
  std::size_t order_;
  std::vector<Rotation> rotations_;
};

}  // namespace squasher
