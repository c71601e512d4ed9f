#pragma once

#include <hwy/targets.h>

#include <cstdint>
#include <vector>

/// The SIMD targets that this machine runs and the library is compiled for, best first.
inline std::vector<std::int64_t> simd_targets() {
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::erase_if(targets, [](std::int64_t target) { return target == HWY_SSE4 || target == HWY_SSSE3; });
  return targets;
}

/// Makes the library use one target while it lives.
class ForcedTarget {
 public:
  explicit ForcedTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ForcedTarget(const ForcedTarget&) = delete;
  ~ForcedTarget() { hwy::SetSupportedTargetsForTest(0); }
};
