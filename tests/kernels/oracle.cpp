#include "kernels/oracle.hpp"

#include <vector>

namespace squasher::testing {
namespace {

int sign_of(const ExactBall& x) { return arf_sgn(&x.midpoint->mid) < 0 ? -1 : 1; }

void set_point(arb_ptr point, const ExactBall& x, int side, slong bits) {
  arb_set(point, x.midpoint);
  if (side > 0) arb_add(point, point, x.radius, bits);
  if (side < 0) arb_sub(point, point, x.radius, bits);
}

void set_ball(arb_ptr ball, const ExactBall& x) {
  arb_set(ball, x.midpoint);
  arb_add_error(ball, x.radius);
}

void sigmoid(arb_ptr value, arb_ptr slope, arb_srcptr z, slong bits) {
  const bool negative = arf_sgn(arb_midref(z)) < 0;
  RawArb e;
  arb_mul_si(e, z, negative ? 1 : -1, ARF_PREC_EXACT);
  arb_exp(e, e, bits);
  arb_add_ui(value, e, 1, bits);
  arb_inv(value, value, bits);
  arb_mul(e, e, value, bits);
  arb_mul(slope, e, value, bits);
  if (negative) arb_swap(value, e);
}

/// The operation on arb_ts. `read(to, operand, direction)` sets one; moving the operand in `direction` raises the
/// result.
void apply(const Operands& in, auto read, slong bits, arb_ptr value, arb_ptr slope) {
  RawArb a;
  RawArb b;
  if (is_activation(in.operation)) read(a, in.left[0], 1);
  switch (in.operation) {
    case Operation::sigmoid:
      return sigmoid(value, slope, a, bits);
    case Operation::tanh:
      arb_tanh(value, a, bits);
      arb_sech(slope, a, bits);
      return arb_sqr(slope, slope, bits);
    case Operation::relu:
      arb_max(value, a, b, bits);
      if (arb_is_positive(a) != 0 || arb_is_nonpositive(a) != 0) return arb_set_si(slope, arb_is_positive(a));
      return arb_unit_interval(slope);
    case Operation::divide:
      read(a, in.left[0], sign_of(in.right[0]));
      read(b, in.right[0], -sign_of(in.left[0]));
      // The quotient has no value at 0, so take another point of the divisor.
      if (arb_is_zero(b) != 0) arb_mul_si(b, in.right[0].radius, sign_of(in.right[0]), bits);
      return arb_div(value, a, b, bits);
    default:
      break;
  }
  arb_zero(value);
  if (in.start != nullptr) read(value, *in.start, 1);
  for (std::size_t j = 0; j < in.left.size(); ++j) {
    if (has_factors(in.operation)) {
      read(a, in.left[j], sign_of(in.right[j]));
      read(b, in.right[j], sign_of(in.left[j]));
      arb_addmul(value, a, b, bits);
    } else {
      const bool minus = in.operation == Operation::subtract;
      read(a, in.left[j], minus ? -1 : 1);
      arb_addmul_si(value, a, minus ? -1 : 1, bits);
    }
  }
}

/// The sum of the sizes of a sum's terms.
void add_term_sizes(arb_ptr total, const Operands& in) {
  RawArb term;
  if (in.start != nullptr) arb_add_error(total, in.start->midpoint);
  for (std::size_t j = 0; j < in.left.size(); ++j) {
    arb_set_round(term, in.left[j].midpoint, 30);
    if (has_factors(in.operation)) arb_mul(term, term, in.right[j].midpoint, 30);
    arb_add_error(total, term);
  }
}

double rough_ratio(arf_srcptr a, arf_srcptr b) {
  if (arf_is_zero(a) != 0) return 0;
  if (arf_is_zero(b) != 0) return 1e300;
  RawArb ratio;
  arf_div(&ratio->mid, a, b, 53, ARF_RND_UP);
  return arf_get_d(&ratio->mid, ARF_RND_UP);
}

}  // namespace

void ExactBall::set(bool is_finite, double middle, double spread, std::int64_t exponent) {
  finite = is_finite;
  arb_set_d(midpoint, finite ? middle : 0);
  arb_set_d(radius, finite ? spread : 0);
  arb_mul_2exp_si(midpoint, midpoint, exponent);
  arb_mul_2exp_si(radius, radius, exponent);
}

void ExactBall::set_limbs(std::span<const std::int64_t> limbs, bool negative, double spread, std::int64_t exponent) {
  const auto bits = static_cast<std::int64_t>(52 * limbs.size());
  set(true, 0, spread, exponent - bits / 2);
  thread_local Integer whole;
  mpz_import(whole.gmp(), limbs.size(), 1, sizeof limbs[0], 0, 64 - 52, limbs.data());
  arf_set_mpz(&midpoint->mid, whole.gmp());
  arb_mul_2exp_si(midpoint, midpoint, exponent - bits);
  if (negative) arb_neg(midpoint, midpoint);
}

std::string ExactBall::to_string() const {
  const auto dump = [](const RawArb& x) {
    char* text = arf_dump_str(&x->mid);
    std::string copy = text;
    flint_free(text);
    return copy;
  };
  return finite ? "(" + dump(midpoint) + " +- " + dump(radius) + ")" : "(whole line)";
}

void expect(const Operands& operands, int side, int precision, std::span<Expected, 2> results) {
  const bool is_sum = !is_activation(operands.operation) && operands.operation != Operation::divide;
  const slong bits = is_sum ? 2 * precision + 384 : precision + 160;
  const auto point = [&](arb_ptr to, const ExactBall& x, int direction) {
    set_point(to, x, side * direction, bits + 64);
  };
  apply(operands, point, bits, results[0].truth, results[1].truth);
  const auto ball = [](arb_ptr to, const ExactBall& x, int /*direction*/) { set_ball(to, x); };
  apply(operands, ball, precision, results[0].usual_radius, results[1].usual_radius);

  for (Expected& result : results.first(is_activation(operands.operation) ? 2 : 1)) {
    RawArb size;
    is_sum ? add_term_sizes(size, operands) : arb_add_error(size, result.truth);
    // A double's running error bound grows with the length of a sum.
    mag_mul_ui(&size->rad, &size->rad, 1 + operands.left.size() / 8);
    mag_mul_2exp_si(&size->rad, &size->rad, -precision);
    mag_add(&size->rad, &size->rad, &result.usual_radius->rad);
    arb_get_rad_arb(result.usual_radius, size);
  }
}

double distance_in_radii(const ExactBall& ball, const RawArb& truth) {
  if (!ball.finite) return 0;
  RawArb distance;
  arb_sub(distance, truth, ball.midpoint, 128);
  arb_get_abs_lbound_arf(&distance->mid, distance, 128);
  return rough_ratio(&distance->mid, &ball.radius->mid);
}

double width_ratio(const ExactBall& ball, const RawArb& usual, double floor) {
  if (!ball.finite) return 1e300;
  RawArb allowed;
  arb_set_d(allowed, floor);
  arb_add(allowed, allowed, usual, 53);
  return rough_ratio(&ball.radius->mid, &allowed->mid);
}

}  // namespace squasher::testing
