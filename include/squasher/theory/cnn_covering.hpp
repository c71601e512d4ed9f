#pragma once

// Lemmas 5 and 6 of the CNN paper with explicit constants: covers by piecewise polynomials.

#include "squasher/scalars/interval.hpp"
#include "squasher/theory/cnn_setting.hpp"

namespace squasher::cnn {

/// Sums of any number of dense logistic subnets, with (24)-(26) or (30)-(32). A, B and C bring the precision.
struct NetworkClass {
  int inputs = 1;  ///< d, or Lemma 6's d*
  int width = 2;
  int depth = 2;
  Interval A;  ///< bounds the filters of layer 1
  Interval B;  ///< bounds the later filters
  Interval C;  ///< bounds the sum of the outer weights' sizes
  /// Lemma 6: the side 2 alpha of the inputs' cube, and the number of subsets I, each with its own such sum.
  Rational side = 1;
  Integer subsets = 1;
};

/// The class of Lemma 5.
[[nodiscard]] NetworkClass patch_class(const Topology& topology, const Interval& A, const Interval& B,
                                       const Interval& C);

/// (C1): with the cube scaled to side 1, the k-th Taylor coefficient of a subnet along a direction in [-1, 1]^d is at
/// most alpha rho^(k - 1) in size.
struct TaylorMajorant {
  Interval alpha;
  Interval rho;

  [[nodiscard]] Interval coefficient(const Integer& k) const { return alpha * pow(rho, k - 1); }
};

[[nodiscard]] TaylorMajorant taylor_majorant(const NetworkClass& networks);

/// (C2), (C3): polynomials of degree below k on m^d equal cells, with rounded coefficients.
struct Cover {
  Interval cells_per_axis;  ///< m, or m + 1 where the precision leaves its ceiling open
  Interval monomials;       ///< M = binom(k - 1 + d, d)
  Interval dimension;       ///< D = subsets m^d M
  Interval remainder;       ///< the error before rounding, which is below epsilon / 2
  Interval log_size;        ///< log N, for a cover of radius epsilon in the supremum norm and so in every L_p
};

[[nodiscard]] Cover polynomial_cover(const NetworkClass& networks, const Interval& epsilon, const Integer& k);

/// The L_p cover of radius 0 < epsilon < beta of the functions truncated at beta, by Taylor polynomials of order k.
struct TruncatedCover {
  Interval epsilon;
  Interval beta;
  Rational p = 1;
  int k = 1;
};

/// (C4): log of 3 (2eu log(3eu))^(D + 1), with u = (4 beta / epsilon)^p. Rests on Theorems 9.4 and 9.5 of Györfi,
/// Kohler, Krzyżak and Walk (2002).
[[nodiscard]] Interval log_size_by_dimension(const Interval& dimension, const TruncatedCover& cover);

/// c11, c12 and c13 of Lemma 5, which serve as c14, c15 alpha^d* and c16 in Lemma 6. They ignore A, B and C.
struct CoveringConstants {
  Interval c11;
  Interval c12;
  Integer c13;
};

[[nodiscard]] CoveringConstants covering_constants(const NetworkClass& networks, const TruncatedCover& cover);

/// The logarithm of the right-hand side of Lemma 5 or 6, for A, B, C >= 1.
[[nodiscard]] Interval log_size_as_printed(const NetworkClass& networks, const TruncatedCover& cover);

}  // namespace squasher::cnn
