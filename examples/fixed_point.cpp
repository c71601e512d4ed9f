// The library's forward pass on 16-bit fixed point. It needs only squasher::fixed, and also builds for Cortex-M.

#include <array>
#include <cstdint>
#include <cstdio>

#include "squasher/core/dense.hpp"
#include "squasher/core/fixed_text.hpp"

using Q10 = squasher::Fixed<std::int16_t, 10>;

// Exclusive or: each neuron's bias, and then its incoming weights.
constexpr std::array<squasher::Layer, 2> layers = {{{2, 2}, {2, 1}}};
constexpr std::array weights = {Q10(-4.5), Q10(9), Q10(9), Q10(13.5), Q10(-9), Q10(-9), Q10(-13.5), Q10(9), Q10(9)};

int main() {
  for (int bits = 0; bits < 4; ++bits) {
    const std::array input = {Q10(bits / 2), Q10(bits % 2)};
    std::array<Q10, squasher::neuron_count(layers)> values;
    const Q10 output = squasher::forward<Q10>(layers, weights, input, values).front();
    std::puts(to_text(output).c_str());
  }
}
