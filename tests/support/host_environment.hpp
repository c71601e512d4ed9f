#pragma once

#include <mpfr.h>

#include <array>
#include <cfenv>
#include <ostream>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace squasher::testing {

/// A state in which a host program may call the library.
struct Host {
  const char* name;
  int rounding;
  bool flushes_subnormals;
  bool narrows_mpfr;

  friend std::ostream& operator<<(std::ostream& stream, const Host& host) { return stream << host.name; }
};

inline constexpr std::array<Host, 5> hosts{{{"standard", FE_TONEAREST, false, false},
                                            {"upward", FE_UPWARD, false, false},
                                            {"downward, narrow MPFR", FE_DOWNWARD, false, true},
                                            {"toward zero, flushing", FE_TOWARDZERO, true, false},
                                            {"flushing", FE_TONEAREST, true, false}}};

/// Puts this thread into a host's state while it lives.
class HostScope {
 public:
  explicit HostScope(const Host& host) {
    std::fegetenv(&saved_);
    std::fesetround(host.rounding);
#if defined(__x86_64__)
    if (host.flushes_subnormals) _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    if (host.narrows_mpfr) {
      mpfr_set_emin(-3);
      mpfr_set_emax(3);
    }
    mpfr_flags_restore(MPFR_FLAGS_ERANGE, MPFR_FLAGS_ALL);
    entered_ = state();
  }
  HostScope(const HostScope&) = delete;
  HostScope& operator=(const HostScope&) = delete;
  ~HostScope() {
    std::fesetenv(&saved_);
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
  }

  /// Whether the rounding mode, the flushing, and MPFR's range and flags are still the host's.
  [[nodiscard]] bool unchanged() const { return state() == entered_; }

 private:
  static std::array<long, 5> state() {
    long control = 0;
#if defined(__x86_64__)
    control = _mm_getcsr() & ~0x3FU;
#endif
    return {std::fegetround(), control, mpfr_get_emin(), mpfr_get_emax(), mpfr_flags_save()};
  }

  std::fenv_t saved_{};
  std::array<long, 5> entered_{};
};

}  // namespace squasher::testing
