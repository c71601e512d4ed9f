#pragma once

#include <mpfr.h>

#include "scalars/interval/endpoint_access.hpp"

namespace squasher::detail {

/// While any of these lives on a thread, MPFR has at least its default exponent range, +-(2^30 - 1), which is all
/// that we ask of it. When the last one ends, in whatever order, the caller's range and flags are back.
class MpfrScope {
 public:
  MpfrScope() {
    if (caller.scopes++ != 0) return;
    caller = {1, mpfr_get_emin(), mpfr_get_emax(), mpfr_flags_save()};
    if (narrowed()) {
      mpfr_set_emin(MPFR_EMIN_DEFAULT);
      mpfr_set_emax(MPFR_EMAX_DEFAULT);
    }
  }
  MpfrScope(const MpfrScope&) = delete;
  MpfrScope& operator=(const MpfrScope&) = delete;
  ~MpfrScope() {
    if (--caller.scopes != 0) return;
    if (narrowed()) {
      mpfr_set_emin(caller.least);
      mpfr_set_emax(caller.greatest);
    }
    mpfr_flags_restore(caller.flags, MPFR_FLAGS_ALL);
  }

 private:
  struct CallerState {
    int scopes;
    mpfr_exp_t least;
    mpfr_exp_t greatest;
    mpfr_flags_t flags;
  };

  static bool narrowed() { return caller.least > MPFR_EMIN_DEFAULT || caller.greatest < MPFR_EMAX_DEFAULT; }

  static constinit inline thread_local CallerState caller{};
};

/// The mantissa of a regular endpoint, with an exponent of our choosing, as MPFR's operand.
class MpfrView {
 public:
  MpfrView(const Endpoint& x, std::int64_t exponent, int sign) {
    mpfr_custom_init_set(value_, sign * MPFR_REGULAR_KIND, exponent, x.fields.bits,
                         const_cast<std::uint64_t*>(limbs(x)));
  }
  MpfrView(const Endpoint& x, std::int64_t exponent) : MpfrView(x, exponent, sign(x)) {}

  operator mpfr_srcptr() const { return value_; }

 private:
  mpfr_t value_;
};

constexpr mpfr_rnd_t to_mpfr(Round round) {
  return round == Round::down ? MPFR_RNDD : round == Round::up ? MPFR_RNDU : MPFR_RNDN;
}

/// Lets operation(result) write into a new endpoint, and notes whether it rounded. The result must not be NaN.
template <class Operation>
Endpoint call_mpfr(int bits, bool& inexact, const Operation& operation) {
  Endpoint x = allocate(bits);
  mpfr_t result;
  mpfr_custom_init_set(result, MPFR_ZERO_KIND, 0, bits, limbs(x));
  if (operation(result) != 0) inexact = true;
  if (mpfr_regular_p(result)) {
    x.fields.sign = static_cast<std::int8_t>(mpfr_signbit(result) ? -1 : 1);
    x.fields.exponent = mpfr_custom_get_exp(result);
  } else {
    x = mpfr_inf_p(result) ? infinite(mpfr_signbit(result) ? -1 : 1) : Endpoint();
  }
  return x;
}

}  // namespace squasher::detail
