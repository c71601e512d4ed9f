#pragma once

#include <cstddef>
#include <functional>

namespace squasher {

/// How many threads a request for `threads` gives: 0 means all that the machine offers.
[[nodiscard]] unsigned thread_count(unsigned threads);

/// Calls work(task, worker) for each task below `tasks`, on at most thread_count(threads) threads. Calls that run at
/// the same time have different workers, all below thread_count(threads). An exception reaches the caller.
void parallel_for(std::size_t tasks, unsigned threads, const std::function<void(std::size_t, unsigned)>& work);

/// The same, followed for each task by merge(task, slot), one at a time and in the order of the tasks. A slot, which
/// is below both `tasks` and thread_count(threads), is not used again before its merge.
void parallel_for_in_order(std::size_t tasks, unsigned threads, const std::function<void(std::size_t, unsigned)>& work,
                           const std::function<void(std::size_t, unsigned)>& merge);

}  // namespace squasher
