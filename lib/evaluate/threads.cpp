#include "squasher/evaluate/threads.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace squasher {
namespace {

unsigned workers_for(std::size_t tasks, unsigned threads) {
  return tasks <= 1 ? 1 : static_cast<unsigned>(std::min<std::size_t>(thread_count(threads), tasks));
}

}  // namespace

unsigned thread_count(unsigned threads) {
  if (threads == 1) return 1;
  const auto offered = static_cast<unsigned>(tbb::info::default_concurrency());
  return threads == 0 ? offered : std::min(threads, offered);
}

// Both loops are isolated: a thread that waits in one must not pick up a task of an enclosing loop.
void parallel_for(std::size_t tasks, unsigned threads, const std::function<void(std::size_t, unsigned)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&](unsigned worker) {
    for (std::size_t task = next++; task < tasks; task = next++) work(task, worker);
  };
  const unsigned workers = workers_for(tasks, threads);
  if (workers == 1) return drain(0);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0U, workers, drain); });
}

void parallel_for_in_order(std::size_t tasks, unsigned threads, const std::function<void(std::size_t, unsigned)>& work,
                           const std::function<void(std::size_t, unsigned)>& merge) {
  const unsigned slots = workers_for(tasks, threads);
  if (slots == 1) {
    for (std::size_t task = 0; task < tasks; ++task) {
      work(task, 0);
      merge(task, 0);
    }
    return;
  }
  // Tasks enter and leave in order and at most `slots` are under way, so task mod slots is free.
  std::size_t next = 0;
  const tbb::filter<void, std::size_t> enter(tbb::filter_mode::serial_in_order, [&](tbb::flow_control& flow) {
    if (next == tasks) flow.stop();
    return next == tasks ? tasks : next++;
  });
  const tbb::filter<std::size_t, std::size_t> compute(tbb::filter_mode::parallel, [&](std::size_t task) {
    work(task, task % slots);
    return task;
  });
  const tbb::filter<std::size_t, void> leave(tbb::filter_mode::serial_in_order,
                                             [&](std::size_t task) { merge(task, task % slots); });
  tbb::this_task_arena::isolate([&] { tbb::parallel_pipeline(slots, enter & compute & leave); });
}

}  // namespace squasher
