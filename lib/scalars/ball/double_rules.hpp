#pragma once

// Plain rounded arithmetic, in the form that array_loops.hpp asks for.

#include <cstdint>

#include "scalars/ball/exp_rules.hpp"
#include "squasher/core/scalar.hpp"

namespace squasher {

template <DoubleLanes Vector, std::size_t Lanes>
struct DoubleRules {
  using Words = WordAccess<Vector, Lanes>;
  static constexpr std::size_t parts = Words::parts;
  static constexpr std::size_t sums_in_registers = Vector::registers / 2;
  static constexpr std::size_t max_terms = 512;

  using Value = Vector;
  using Factor = Vector;
  using Sum = Vector;

  SQUASHER_RULE static Vector load(const void* number, std::size_t part) { return Words::load(number, 0, part); }
  SQUASHER_RULE static void store(Vector value, void* number, std::size_t part) {
    Words::store(value, number, 0, part);
  }
  SQUASHER_RULE static Vector factor(Vector a) { return a; }
  SQUASHER_RULE static Vector product(Vector a, Vector b) { return a * b; }
  SQUASHER_RULE static Vector plus_product(Vector sum, Vector a, Vector b) { return fused(a, b, sum); }
  SQUASHER_RULE static Vector term(Vector a) { return a; }
  SQUASHER_RULE static Vector plus(Vector sum, Vector a) { return sum + a; }
  SQUASHER_RULE static Vector finish(Vector sum) { return sum; }

  SQUASHER_RULE static Activated<Vector> sigmoid(Vector z) {
    // exp(-750) rounds to 0. Scaling in two steps reaches the subnormals, and NaN stays NaN.
    const Vector limit = Vector::all(750);
    const Vector size = magnitude(z);
    const ReducedExp<Vector> e = reduced_exp(Vector::all(0) - if_less(limit, size, limit, size));
    const Vector scaled = e.mantissa * power_of_two(e.exponent + Vector::all(64));
    const SigmoidLanes<Vector> result = sigmoid_from_exp(z, scaled * Vector::all(0x1p-64));
    return {result.value, result.slope};
  }

  SQUASHER_RULE static Activated<Vector> relu(Vector z) {
    const Vector zero = Vector::all(0);
    return {if_less(zero, z, z, zero), if_less(zero, z, Vector::all(1), zero)};
  }
};

}  // namespace squasher
