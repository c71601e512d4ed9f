#include "theory/fast_forward/random_start/cholesky.hpp"

#include <cmath>
#include <utility>

#include "simd/matrix_product.hpp"

namespace squasher::forwarding {

Cholesky::Cholesky(std::vector<double> matrix, std::size_t order) : entries_(std::move(matrix)), order_(order) {
  factor({0, order});
}

void Cholesky::solve(std::vector<double>& sides) const {
  const std::size_t columns = sides.size() / order_;
  substitute(Triangle::lower, {0, order_}, {sides.data(), columns, columns});
  substitute(Triangle::transposed, {0, order_}, {sides.data(), columns, columns});
}

// L21^T = L11^-1 A12, and L22 is the factor of A22 - L21 L21^T.
void Cholesky::factor(Stretch rows) {
  const auto entry = [&](std::size_t row, std::size_t column) { return &entries_[row * order_ + column]; };
  if (rows.size == 1) {
    *entry(rows.first, rows.first) = std::sqrt(*entry(rows.first, rows.first));
    return;
  }
  const Stretch top = rows.front();
  const Stretch bottom = rows.back();
  factor(top);
  substitute(Triangle::lower, top, {entry(0, bottom.first), order_, bottom.size});
  for (std::size_t i = bottom.first; i < bottom.first + bottom.size; ++i) {
    for (std::size_t j = top.first; j < bottom.first; ++j) *entry(i, j) = -*entry(j, i);
  }
  simd::multiply_add({.out = {entry(bottom.first, bottom.first), order_, 1},
                      .start = {entry(bottom.first, bottom.first), order_, 1},
                      .left = {entry(bottom.first, top.first), order_, 1},
                      .right = {entry(top.first, bottom.first), order_, 1},
                      .rows = bottom.size,
                      .columns = bottom.size,
                      .terms = top.size});
  factor(bottom);
}

void Cholesky::substitute(Triangle triangle, Stretch rows, const Sides& sides) const {
  const auto row = [&](std::size_t index) { return sides.data + index * sides.row_step; };
  if (rows.size == 1) {
    const double factor = 1 / entries_[rows.first * (order_ + 1)];
    for (std::size_t column = 0; column < sides.columns; ++column) row(rows.first)[column] *= factor;
    return;
  }
  const bool downward = triangle == Triangle::lower;
  const Stretch known = downward ? rows.front() : rows.back();
  const Stretch next = downward ? rows.back() : rows.front();
  substitute(triangle, known, sides);
  simd::multiply_add(
      {.out = {row(next.first), sides.row_step, 1},
       .start = {row(next.first), sides.row_step, 1},
       .left = {&entries_[rows.back().first * order_ + rows.first], downward ? order_ : 1, downward ? 1 : order_},
       .right = {row(known.first), sides.row_step, 1},
       .rows = next.size,
       .columns = sides.columns,
       .terms = known.size});
  substitute(triangle, next, sides);
}

}  // namespace squasher::forwarding
