#pragma once

#include <cfenv>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace squasher::testing {

/// One of the four rounding modes, with or without subnormals, for as long as it lives.
class CallersEnvironment {
 public:
  static constexpr int count = 8;

  explicit CallersEnvironment(int index) {
    constexpr int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    std::fegetenv(&saved_);
    std::fesetround(modes[index % 4]);
#if defined(__x86_64__)
    if (index >= 4) _mm_setcsr(_mm_getcsr() | 0x8040);  // Flush to zero, and denormals are zero.
#endif
    controls_ = controls();
  }
  CallersEnvironment(const CallersEnvironment&) = delete;
  CallersEnvironment& operator=(const CallersEnvironment&) = delete;
  ~CallersEnvironment() { std::fesetenv(&saved_); }

  [[nodiscard]] bool is_unchanged() const { return controls() == controls_; }

 private:
#if defined(__x86_64__)
  static unsigned controls() { return _mm_getcsr() & ~0x3FU; }
#else
  static unsigned controls() { return std::fegetround(); }
#endif

  std::fenv_t saved_;
  unsigned controls_;
};

}  // namespace squasher::testing
