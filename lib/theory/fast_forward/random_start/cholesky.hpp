#pragma once

// It only steers: what it returns is checked afterwards. It is written on our matrix product, because templates of a
// linear-algebra library in here would collide with a caller's own copy, compiled for another vector width.

#include <cstddef>
#include <vector>

namespace squasher::forwarding {

class Cholesky {
 public:
  /// For a symmetric matrix, row by row. If it is not positive definite, the solutions are not finite.
  Cholesky(std::vector<double> matrix, std::size_t order);

  /// Replaces each column of `sides`, which is stored row by row, by its approximate solution.
  void solve(std::vector<double>& sides) const;

 private:
  struct Stretch {
    std::size_t first;
    std::size_t size;

    [[nodiscard]] Stretch front() const { return {first, size / 2}; }
    [[nodiscard]] Stretch back() const { return {first + size / 2, size - size / 2}; }
  };
  struct Sides {
    double* data;
    std::size_t row_step;
    std::size_t columns;
  };
  enum class Triangle { lower, transposed };

  void factor(Stretch rows);
  void substitute(Triangle triangle, Stretch rows, const Sides& sides) const;

  /// L's diagonal, and below it -L. Above it is scratch.
  std::vector<double> entries_;
  std::size_t order_;
};

}  // namespace squasher::forwarding
