#pragma once

// Descent on the outer weights alone, solved in the eigenvectors of the Gram matrix G.
//
// Distinct input j has weight w_j = sqrt(count / n) and residual r_j = w_j (f(u_j) - mean label). One step maps r to
// (I - 2 lambda G) r. For perfect indicators G = diag(w^2) + w w^T. Then a residual that sums to 0 over a group of
// equally frequent inputs is an eigenvector, and only one coordinate per group is left to diagonalise.

#include <cstddef>
#include <span>
#include <vector>

#include "squasher/networks/least_risk.hpp"
#include "theory/fast_forward/planted/spectrum.hpp"

namespace squasher {

class FrozenDescent {
 public:
  /// For perfect indicators.
  FrozenDescent(std::span<const DistinctInput> points, std::size_t n, Bits bits);
  /// For any subnets. The value of subnet k at input j is values[j * m + k], for m distinct inputs.
  FrozenDescent(std::span<const DistinctInput> points, std::size_t n, Bits bits, std::span<const Interval> values);

  struct Outcome {
    /// |r|.
    Interval norm;
    /// f(u_j) - mean label, for each distinct input.
    std::vector<Interval> errors;
  };
  /// Needs 2 step Lambda < 1 for every eigenvalue Lambda.
  [[nodiscard]] Outcome after(const Interval& steps, const Interval& step) const;

  /// Holds every eigenvalue of the matrix that is used for G.
  [[nodiscard]] Interval eigenvalues() const;
  /// The distance of that matrix from the true one.
  [[nodiscard]] Interval remainder() const { return spectrum_.remainder; }

 private:
  /// count / n for one input of the group.
  [[nodiscard]] Interval share(std::size_t group) const;
  /// The length of w over the group.
  [[nodiscard]] Interval weight(std::size_t group) const { return sqrt(share(group) * groups_[group].size()); }

  std::span<const DistinctInput> points_;
  std::size_t n_;
  Bits bits_;
  /// The indices of distinct inputs that share a coordinate, and so occur equally often.
  std::vector<std::vector<std::size_t>> groups_;
  Spectrum spectrum_;
};

/// (1 - 2 step eigenvalue)^steps.
[[nodiscard]] Interval decay(const Interval& eigenvalue, const Interval& steps, const Interval& step);

}  // namespace squasher
