#pragma once

// Descent on the outer weights alone, solved in the eigenvectors of the Gram matrix G.
//
// Distinct input j has weight w_j = sqrt(count / n) and residual r_j = w_j (f(u_j) - mean label). One step maps r to
// (I - 2 lambda G) r. For perfect indicators G = diag(w^2) + w w^T. Then a residual that sums to 0 over a group of
// equally frequent inputs is an eigenvector, and only one coordinate per group is left to diagonalise.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "squasher/networks/least_risk.hpp"
#include "theory/fast_forward_spectrum.hpp"

namespace squasher {

/// Indices of distinct inputs that occur equally often.
using InputGroup = std::vector<std::size_t>;

[[nodiscard]] std::vector<InputGroup> group_by_count(std::span<const DistinctInput> points);

class FrozenDescent {
 public:
  /// The inner product of the vectors (f_1, ..., f_m) at two inputs, averaged over one input from each of two groups.
  /// For perfect indicators it is 1 / size within a group, and 0 across groups.
  using Overlap = std::function<Interval(std::size_t, std::size_t)>;

  FrozenDescent(std::span<const DistinctInput> points, std::size_t n, std::vector<InputGroup> groups,
                const Overlap& overlap, Bits bits);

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
  /// The distance of that matrix from the one that `overlap` describes.
  [[nodiscard]] Interval remainder() const { return spectrum_.remainder(); }

 private:
  /// count / n for one input of the group.
  [[nodiscard]] Interval share(std::size_t group) const;
  /// The length of w over the group.
  [[nodiscard]] Interval weight(std::size_t group) const { return sqrt(share(group) * groups_[group].size()); }
  [[nodiscard]] Spectrum diagonalise(const Overlap& overlap) const;

  std::span<const DistinctInput> points_;
  std::size_t n_;
  std::vector<InputGroup> groups_;
  Bits bits_;
  Spectrum spectrum_;
};

/// (1 - 2 step eigenvalue)^steps.
[[nodiscard]] Interval decay(const Interval& eigenvalue, const Interval& steps, const Interval& step);

}  // namespace squasher
