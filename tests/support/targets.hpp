#pragma once

#include <hwy/targets.h>

#include <cstdint>
#include <vector>

#include "simd/long_product.hpp"

/// Makes the library use one target while it lives.
class ForcedTarget {
 public:
  explicit ForcedTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ForcedTarget(const ForcedTarget&) = delete;
  ~ForcedTarget() { hwy::SetSupportedTargetsForTest(0); }
};

/// The targets that this machine runs and that have kernels of their own, best first. The others share the baseline's.
inline std::vector<std::int64_t> simd_targets() {
  const auto table_of = [](std::int64_t target) {
    const ForcedTarget forced(target);
    return &squasher::simd::long_product();
  };
  static const std::vector<std::int64_t> distinct = [&] {
    std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    std::erase_if(targets, [&](std::int64_t target) {
      return target != HWY_STATIC_TARGET && table_of(target) == table_of(HWY_STATIC_TARGET);
    });
    return targets;
  }();
  return distinct;
}
