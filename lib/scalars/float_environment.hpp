#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace squasher {

/// While it lives, this thread's doubles round to nearest, keep subnormals and do not trap.
///
/// Compilers move arithmetic on values in registers across a change of mode. So do the work in a function that is
/// not inlined, or read its operands from memory and write its results there while the guard lives.
class StandardFloatEnvironment {
 public:
  StandardFloatEnvironment(const StandardFloatEnvironment&) = delete;
  StandardFloatEnvironment& operator=(const StandardFloatEnvironment&) = delete;

#if defined(__x86_64__)
  StandardFloatEnvironment() : saved_(_mm_getcsr()) {
    if (differs()) _mm_setcsr(standard);
    barrier();
  }
  ~StandardFloatEnvironment() {
    barrier();
    if (differs()) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned standard = 0x1F80;
  static constexpr unsigned status_flags = 0x3F;
  [[nodiscard]] bool differs() const { return (saved_ & ~status_flags) != standard; }
  unsigned saved_;
#else
  StandardFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
    barrier();
  }
  ~StandardFloatEnvironment() {
    barrier();
    std::fesetenv(&saved_);
  }

 private:
  std::fenv_t saved_;
#endif

  static void barrier() { asm volatile("" ::: "memory"); }
};

/// While it lives, this thread's doubles round toward zero. It needs the same care, within a StandardFloatEnvironment.
class RoundingTowardZero {
 public:
  RoundingTowardZero(const RoundingTowardZero&) = delete;
  RoundingTowardZero& operator=(const RoundingTowardZero&) = delete;

#if defined(__x86_64__)
  RoundingTowardZero() : saved_(_mm_getcsr()) { _mm_setcsr(saved_ | _MM_ROUND_TOWARD_ZERO); }
  ~RoundingTowardZero() { _mm_setcsr(saved_); }

 private:
  unsigned saved_;
#else
  RoundingTowardZero() { std::fesetround(FE_TOWARDZERO); }
  ~RoundingTowardZero() { std::fesetround(FE_TONEAREST); }
#endif
};

}  // namespace squasher
