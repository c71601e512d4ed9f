#pragma once

// A matrix product of balls at nearly the price of one of doubles: the midpoints alone, and then one error bound for
// each row, from the largest of the right factors. proofs/coq/rounding/RowBounds.v proves it.

#include "evaluate/kernels/pack.hpp"
#include "scalars/ball/array_loops.hpp"
#include "scalars/ball/ball_rules.hpp"
#include "scalars/ball/double_rules.hpp"
#include "squasher/scalars/ball.hpp"

namespace squasher {

template <DoubleLanes Vector>
class RowBounds {
  using Rules = BallRules<Vector, pack_lanes>;
  using Product = MatrixProduct<Pack<Ball>>;

 public:
  /// The bound grows with the square of the terms, and pays only if rows and columns share it.
  static bool suits(const Product& product) {
    return product.right_alike && product.terms <= 64 && product.rows >= 4 && product.columns >= 4;
  }

  SQUASHER_RULE static void multiply_add(const Product& original) {
    const Product product = original;
    // This writes only the midpoints, so a start that is also the result keeps its radius for now.
    ArrayLoops<DoubleRules<Vector, pack_lanes>, Pack<Ball>>::multiply_add(product);
    for (std::size_t part = 0; part < Rules::parts; ++part) {
      const typename Rules::Value right = largest_right(product, part);
      for (std::size_t i = 0; i < product.rows; ++i) {
        const Vector row_error = error_of_row(product, i, part, right);
        for (std::size_t k = 0; k < product.columns; ++k) {
          const Vector midpoint = Rules::load(&product.out(i, k), part).midpoint;
          Vector error = row_error + magnitude(midpoint);
          if (product.start.data != nullptr) {
            error = fused(Rules::load(&product.start(i, k), part).radius, per_roundoff(), error);
          }
          Rules::Words::store(Rules::finish({midpoint, error}).radius, &product.out(i, k), 1, part);
        }
      }
    }
  }

 private:
  SQUASHER_RULE static Vector per_roundoff() { return Vector::all(1 / ball_constants::unit_roundoff); }

  /// M and R: the largest size of a midpoint, and the largest radius.
  SQUASHER_RULE static typename Rules::Value largest_right(const Product& product, std::size_t part) {
    const Vector zero = Vector::all(0);
    Vector size = zero, radius = zero, all_radii = zero;
    for (std::size_t j = 0; j < product.terms; ++j) {
      // Each term starts afresh, so that the processor can work on several at once.
      Vector term_size = zero, term_radius = zero, term_radii = zero;
      for (std::size_t k = 0; k < product.columns; ++k) {
        const typename Rules::Value b = Rules::load(&product.right(j, k), part);
        term_size = larger(term_size, magnitude(b.midpoint));
        term_radius = larger(term_radius, b.radius);
        term_radii = term_radii + b.radius;
      }
      size = larger(size, term_size);
      radius = larger(radius, term_radius);
      all_radii = all_radii + term_radii;
    }
    // A maximum can drop the NaN that marks an unknown factor.
    return {size, fused(all_radii, zero, radius)};
  }

  /// The sum over j of (ra / u) (M + R) + |a| (R / u + (n - j) M).
  SQUASHER_RULE static Vector error_of_row(const Product& product, std::size_t row, std::size_t part,
                                           const typename Rules::Value& right) {
    const Vector reach = (right.midpoint + right.radius) * per_roundoff();
    Vector from_left = Vector::all(0), from_right = Vector::all(0);
    Vector weight = right.radius * per_roundoff();
    for (std::size_t j = product.terms; j-- > 0;) {
      const typename Rules::Value a = Rules::load(&product.left(row, j), part);
      weight = weight + right.midpoint;
      from_left = fused(a.radius, reach, from_left);
      from_right = fused(magnitude(a.midpoint), weight, from_right);
    }
    return from_left + from_right;
  }
};

}  // namespace squasher
