#pragma once

#include "squasher/networks/network.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher {

/// The same network over another scalar.
template <std::copyable To, std::copyable From>
[[nodiscard]] Network<To> convert(const Network<From>& network, Bits bits = default_precision) {
  return {network.shape, convert_all<To>(network.weights, bits), convert<To>(network.ridge, bits)};
}

template <std::copyable To, std::copyable From>
[[nodiscard]] Samples<To> convert(const Samples<From>& samples, Bits bits = default_precision) {
  return {convert_all<To>(samples.inputs, bits), convert_all<To>(samples.labels, bits), samples.image};
}

}  // namespace squasher
