#pragma once

// From an arithmetic to its scalar type, and from that back to intervals.

#include <vector>

#include "evaluate/arithmetic.hpp"
#include "squasher/scalars/ball.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/wide_ball.hpp"

namespace squasher::detail {

/// Calls work(T()) for the arithmetic's scalar T.
auto with_scalar(Arithmetic arithmetic, auto work) {
  if (arithmetic.range == Range::narrow) return work(Ball());
  if (arithmetic.range == Range::wide) {
    if (arithmetic.bits <= 53) return work(WideBall());
    if (arithmetic.bits <= 128) return work(LongBall<128>());
    if (arithmetic.bits <= 256) return work(LongBall<256>());
    if (arithmetic.bits <= 512) return work(LongBall<512>());
    if (arithmetic.bits <= 1024) return work(LongBall<1024>());
  }
  return work(Interval());
}

/// Appends make(), built in its place. Copying a number that has just been written field by field stalls the processor.
template <class T>
void append_made(std::vector<T>& values, const std::invocable auto& make) {
  struct Maker {
    decltype(make) call;
    operator T() const { return call(); }
  };
  values.emplace_back(Maker{make});
}

template <FieldScalar T>
std::vector<Interval> to_intervals(std::vector<T> values) {
  if constexpr (std::same_as<T, Interval>) {
    return values;
  } else {
    std::vector<Interval> intervals;
    intervals.reserve(values.size());
    for (const T& value : values) append_made(intervals, [&] { return value.to_interval(); });
    return intervals;
  }
}

}  // namespace squasher::detail
