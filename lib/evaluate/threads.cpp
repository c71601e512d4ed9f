#include "squasher/evaluate/threads.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <vector>

// ThreadSanitizer's, and null without it.
extern "C" [[gnu::weak]] void __tsan_acquire(void* key);
extern "C" [[gnu::weak]] void __tsan_release(void* key);

namespace squasher {
namespace {

unsigned workers_for(std::size_t tasks, unsigned threads) {
  return tasks <= 1 ? 1 : static_cast<unsigned>(std::min<std::size_t>(thread_count(threads), tasks));
}

/// Tells ThreadSanitizer, which cannot see into oneTBB, that turns with the same key come one after the other.
class Turn {
 public:
  explicit Turn(char& key) : key_(key) { take(key_); }
  ~Turn() { give(key_); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  static void take(char& key) {
    if (__tsan_acquire != nullptr) __tsan_acquire(&key);
  }
  static void give(char& key) {
    if (__tsan_release != nullptr) __tsan_release(&key);
  }

 private:
  char& key_;
};

/// The keys of a loop's workers, which start after what the caller did and end before it goes on.
struct Keys {
  std::vector<char> keys;

  explicit Keys(unsigned count) : keys(count) { std::ranges::for_each(keys, Turn::give); }
  ~Keys() { std::ranges::for_each(keys, Turn::take); }
  Keys(const Keys&) = delete;
  Keys& operator=(const Keys&) = delete;

  [[nodiscard]] Turn turn(std::size_t index) { return Turn(keys[index]); }
};

/// Runs a loop to its end, or throws. A cancelled oneTBB loop returns as if it were done, so the loop gets a context
/// that no caller's cancellation reaches. And a thread that waits in it must not pick up a task of an enclosing loop.
void run_whole(const std::function<void(tbb::task_group_context&)>& loop) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { loop(context); });
  if (context.is_group_execution_cancelled()) throw std::runtime_error("a task cancelled the loop that it ran in");
}

}  // namespace

unsigned thread_count(unsigned threads) {
  if (threads == 1) return 1;
  const auto offered = static_cast<unsigned>(tbb::info::default_concurrency());
  return threads == 0 ? offered : std::min(threads, offered);
}

void parallel_for(std::size_t tasks, unsigned threads, const std::function<void(std::size_t, unsigned)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&](unsigned worker) {
    for (std::size_t task = next++; task < tasks; task = next++) work(task, worker);
  };
  const unsigned workers = workers_for(tasks, threads);
  if (workers == 1) return drain(0);
  Keys keys(workers);
  const auto drain_in_turn = [&](unsigned worker) {
    const Turn turn = keys.turn(worker);
    drain(worker);
  };
  run_whole([&](tbb::task_group_context& context) { tbb::parallel_for(0U, workers, drain_in_turn, context); });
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
  Keys keys(slots + 1);
  std::size_t next = 0;
  const tbb::filter<void, std::size_t> enter(tbb::filter_mode::serial_in_order, [&](tbb::flow_control& flow) {
    if (next == tasks) flow.stop();
    return next == tasks ? tasks : next++;
  });
  const tbb::filter<std::size_t, std::size_t> compute(tbb::filter_mode::parallel, [&](std::size_t task) {
    const Turn turn = keys.turn(task % slots);
    work(task, task % slots);
    return task;
  });
  const tbb::filter<std::size_t, void> leave(tbb::filter_mode::serial_in_order, [&](std::size_t task) {
    const Turn of_slot = keys.turn(task % slots);
    const Turn of_merges = keys.turn(slots);
    merge(task, task % slots);
  });
  run_whole([&](tbb::task_group_context& context) { tbb::parallel_pipeline(slots, enter & compute & leave, context); });
}

}  // namespace squasher
