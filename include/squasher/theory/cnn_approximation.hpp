#pragma once

// Lemmas 7 and 8 of the CNN paper with explicit constants: the size and the error of the multiscale network.
// These are formulas, for any number of levels. cnn_multiscale.hpp builds the network.

#include <algorithm>
#include <cstdint>

#include "squasher/scalars/interval.hpp"
#include "squasher/theory/cnn_setting.hpp"

namespace squasher::cnn {

/// What the construction is asked for.
struct MultiscalePlan {
  int inputs = 1;  ///< d
  int width = 2;   ///< at least 2 d
  Smoothness smoothness = {};
  Interval centre_value = {};  ///< F0 >= |f(1/2, ..., 1/2)|
  std::int64_t levels = 1;     ///< l
  Rational delta{1, 4};        ///< at most 2^-(l + 1)
  Interval log_n = {};         ///< brings the precision
  int s = 1;                   ///< each indicator is within eta = n^-s of 0 or 1
  Interval radius = {};        ///< by how much every inner weight may be off

  [[nodiscard]] Bits precision() const { return std::max(log_n.precision(), default_precision); }
};

/// The plan of Lemma 7, with delta = 2^-(l + 1), radius log n and F0 = 1.
[[nodiscard]] MultiscalePlan patch_plan(const Topology& topology, const Smoothness& smoothness, std::int64_t levels,
                                        const Integer& n, int s, Bits bits);

/// b_k = C d^(p/2) 2^(-kp), which bounds the coefficients of level k >= 1. b_0 is Lambda.
[[nodiscard]] Interval level_bound(int inputs, const Smoothness& smoothness, std::int64_t level, Bits bits);

/// J = 2^l floor(2^-(l + 1) / delta): the grid is shifted by a multiple of 1 / J.
[[nodiscard]] Integer shift_count(const MultiscalePlan& plan);

struct MultiscaleBounds {
  Interval slope;         ///< ((d + 1) radius + t0) / delta, with t0 = log(8d - 1)
  Interval gain;          ///< 4 ((width + 1) radius + max(s log n, t0))
  Interval eta;           ///< n^-s
  Interval terms;         ///< T, the number of distinct subnets
  Interval coefficients;  ///< W >= sum |a_A|
  Interval squares;       ///< V >= sum a_A^2; (A3) divides it by the number of copies
  Interval border_mass;   ///< d S / J >= sum_k 4^(-kp) mu(Border_k)
  Interval l2_error;      ///< E of (A1)
  Interval supremum;      ///< (A2)
};

/// Throws InputError for a plan outside the ranges above.
[[nodiscard]] MultiscaleBounds multiscale_bounds(const MultiscalePlan& plan);

/// R = (2^l + 1)^(3d): how often Lemma 7 repeats each subnet.
[[nodiscard]] Integer copies_per_term(const MultiscalePlan& plan);
/// (l (2^l + 1)^(2d) + 1)^3: the subnets that Lemmas 7 and 8 may use.
[[nodiscard]] Integer subnets_allowed(const MultiscalePlan& plan);

/// The constants of Lemma 7, which also serve as c24, c25 and c26 in Lemma 8.
struct ApproximationConstants {
  Interval c19;
  Interval c20;
  Interval c21;
};

/// `c18` is the upper constant of (33).
[[nodiscard]] ApproximationConstants approximation_constants(int inputs, const Smoothness& smoothness,
                                                             const Interval& centre_value, const Rational& c18,
                                                             Bits bits);

/// The right-hand sides of (38), (39) and (40), with the least c18 that the plan allows. With N = 1 they are those
/// of (34), (35) and (36), without the factor that counts the patches.
struct PrintedBounds {
  Interval l2_error;
  Interval supremum;
  Interval squares;
};

[[nodiscard]] PrintedBounds printed_bounds(const MultiscalePlan& plan, int N = 1);

}  // namespace squasher::cnn
