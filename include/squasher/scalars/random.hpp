#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace squasher {

/// Random numbers that depend only on the seed, the stream and how many were drawn before: the words of
/// Philox4x64-10 with key (seed, stream) and counters 0, 1, 2, ...
///
/// No draw rounds, so each is the same on every machine and under every rounding mode. The distributions of
/// <random> promise neither.
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed, std::uint64_t stream = 0) : key_{seed, stream} {}

  /// 64 random bits.
  std::uint64_t bits();

  /// Uniform on the multiples of 2^-53 in [0, 1).
  double uniform();
  /// Uniform on the points of [low, high] that are multiples of the larger end's last place.
  /// Throws InputError unless both ends are finite and low <= high.
  double uniform(double low, double high);
  /// m * 2^e, with m uniform in [1, 2) and e uniform in [lowest, highest]: a positive number of any size.
  /// Throws InputError unless -1022 <= lowest <= highest <= 1023.
  double magnitude(int lowest, int highest);

  /// Uniform on low, ..., high. Throws InputError unless low <= high.
  std::int64_t integer(std::int64_t low, std::int64_t high);
  /// Uniform on 0, ..., count - 1. Throws InputError if count is 0.
  std::size_t index(std::size_t count);

  /// True with the given probability.
  bool chance(double probability) { return uniform() < probability; }
  /// -1 or 1.
  int sign() { return (bits() & 1U) != 0 ? 1 : -1; }

 private:
  /// Uniform on 0, ..., most.
  std::uint64_t up_to(std::uint64_t most);

  std::array<std::uint64_t, 2> key_;
  std::array<std::uint64_t, 4> block_{};
  std::uint64_t drawn_ = 0;
};

}  // namespace squasher
