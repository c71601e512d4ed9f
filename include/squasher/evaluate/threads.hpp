#pragma once

#include <cstddef>
#include <functional>

namespace squasher {

/// How many threads a request for `threads` gives: 0 means all that the machine offers.
[[nodiscard]] unsigned thread_count(unsigned threads);

/// Calls work(task, worker) for each task below `tasks`, on at most thread_count(threads) threads. Calls that run at
/// the same time have different workers, all below thread_count(threads). An exception reaches the caller.
void parallel_for(std::size_t tasks, unsigned threads, const std::function<void(std::size_t, unsigned)>& work);

}  // namespace squasher
