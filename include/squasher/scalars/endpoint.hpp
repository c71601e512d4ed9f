#pragma once

#include <cstdint>

namespace squasher::detail {

/// The storage of one end of an `Interval`: 0, an infinity, or sign * 0.limbs * 2^exponent with the top bit set.
/// Up to 256 bits with an exponent below 2^60 in size need no heap. Only the library looks inside.
struct Endpoint {
  static constexpr int inline_limbs = 4;

  struct Fields {
    union {
      std::uint64_t limbs[inline_limbs];  // Least significant first, as in GMP.
      std::uint64_t* heap;                // The limbs, then those of a big exponent.
    };
    std::int64_t exponent;  // With big_exponent: the signed number of the exponent's limbs.
    std::int32_t bits;      // 0 for zero and the infinities.
    std::int8_t sign;
    bool infinite;
    bool on_heap;
    bool big_exponent;
  } fields{};

  Endpoint() = default;
  Endpoint(const Endpoint& other) : fields(other.fields) {
    if (fields.on_heap) clone_heap();
  }
  Endpoint(Endpoint&& other) noexcept : fields(other.fields) {
    if (fields.on_heap) other.fields = {};
  }
  Endpoint& operator=(const Endpoint& other) { return *this = Endpoint(other); }
  Endpoint& operator=(Endpoint&& other) noexcept {
    if (this == &other) return *this;
    if (fields.on_heap) delete[] fields.heap;
    fields = other.fields;
    if (fields.on_heap) other.fields = {};
    return *this;
  }
  ~Endpoint() {
    if (fields.on_heap) delete[] fields.heap;
  }

 private:
  void clone_heap();
};

}  // namespace squasher::detail
