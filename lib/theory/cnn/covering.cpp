#include "squasher/theory/cnn_covering.hpp"

#include <algorithm>

#include "theory/cnn/formulas.hpp"

namespace squasher::cnn {
namespace {

Bits precision_of(const NetworkClass& networks) {
  return std::max({networks.A.precision(), networks.B.precision(), networks.C.precision(), default_precision});
}

void require(bool holds, const char* message) {
  if (!holds) throw InputError(message);
}

void validate(const TruncatedCover& cover) {
  require(cover.k >= 1, "the Taylor order k must be at least 1");
  require(cover.p >= 1, "the p of an L_p cover must be at least 1");
  require((greater(cover.epsilon, 0) && less(cover.epsilon, cover.beta)) == Verdict::proved,
          "a cover of truncated functions needs 0 < epsilon < beta");
}

}  // namespace

NetworkClass patch_class(const Topology& topology, const Interval& A, const Interval& B, const Interval& C) {
  validate(topology);
  return {.inputs = topology.inputs(), .width = topology.width(), .depth = topology.depth, .A = A, .B = B, .C = C};
}

TaylorMajorant taylor_majorant(const NetworkClass& networks) {
  require(networks.inputs >= 1 && networks.width >= 1 && networks.depth >= 2,
          "a class of networks needs at least 1 input, a width of at least 1 and at least 2 layers");
  const Bits bits = precision_of(networks);
  const auto [alpha, rho] = majorant(networks.inputs, networks.width, networks.depth,
                                     networks.A.with_precision(bits) * networks.side, networks.B.with_precision(bits));
  return {.alpha = alpha, .rho = rho};
}

Cover polynomial_cover(const NetworkClass& networks, const Interval& epsilon, const Integer& k) {
  require(k >= 1, "the Taylor order k must be at least 1");
  require(greater(epsilon, 0) == Verdict::proved, "the radius epsilon of a cover must be positive");
  const Bits bits = precision_of(networks);
  const auto [alpha, rho] = taylor_majorant(networks);
  const Interval C = networks.C.with_precision(bits) * networks.subsets;
  const Interval cells = rho / 2 * pow(max(1, Interval::pi(bits) * C / (2 * epsilon)), Rational(1, k));
  // For k = 1 pi cancels, and `cells` can be whole. A larger m does no harm, so take the upper end.
  const Interval m = enclose_ceil(cells.binary_exponent() < bits.value / 2 ? cells.upper() : cells);
  const Interval monomials = monomial_count(networks.inputs, Interval(k, bits));
  const Interval dimension = pow(m, networks.inputs) * monomials * networks.subsets;
  return {.cells_per_axis = m,
          .monomials = monomials,
          .dimension = dimension,
          .remainder = C * alpha / rho * pow(rho / (2 * m), k),
          .log_size = log_cover_size(dimension, monomials, C / epsilon)};
}

Interval log_size_by_dimension(const Interval& dimension, const TruncatedCover& cover) {
  validate(cover);
  const Bits bits = std::max(dimension.precision(), default_precision);
  const Interval eu = exp(Interval(1, bits)) * pow(Interval(4, bits) * cover.beta / cover.epsilon, cover.p);
  return log(Interval(3, bits)) + (dimension + 1) * log(2 * eu * log(3 * eu));
}

CoveringConstants covering_constants(const NetworkClass& networks, const TruncatedCover& cover) {
  validate(cover);
  const Bits bits = precision_of(networks);
  const int d = networks.inputs;
  NetworkClass unit = networks;
  unit.A = unit.B = Interval(1, bits);
  const Integer monomials = binomial(cover.k - 1 + d, d) * networks.subsets;
  return {.c11 = sqrt(6 * exp(Interval(1, bits))) * pow(Interval(4, bits), cover.p),
          .c12 = monomials * pow(taylor_majorant(unit).rho, d) *
                 pow(Interval::pi(bits) * networks.subsets / 2, Rational(d, cover.k)),
          .c13 = (monomials << d) + 3};
}

Interval log_size_as_printed(const NetworkClass& networks, const TruncatedCover& cover) {
  require((at_least(networks.A, 1) && at_least(networks.B, 1) && at_least(networks.C, 1)) == Verdict::proved,
          "Lemmas 5 and 6 need A, B and C of at least 1");
  const CoveringConstants constants = covering_constants(networks, cover);
  const Interval epsilon = cover.epsilon.with_precision(precision_of(networks));
  const int d = networks.inputs;
  const Interval power = constants.c12 * pow(networks.A * pow(networks.B, networks.depth - 1), d) *
                             pow(networks.C / epsilon, Rational(d, cover.k)) +
                         constants.c13;
  return power * log(constants.c11 * pow(cover.beta / epsilon, cover.p));
}

}  // namespace squasher::cnn
