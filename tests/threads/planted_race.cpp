#include <atomic>
#include <chrono>
#include <thread>

#include "squasher/evaluate/threads.hpp"
#include "support/catch.hpp"

// It shows that the run under ThreadSanitizer has two workers, and that the library's hints hide no race.
TEST_CASE("two workers write one number", "[.race]") {
  std::atomic<int> arrived = 0;
  std::size_t shared = 0;
  squasher::parallel_for(2, 2, [&](std::size_t task, unsigned /*worker*/) {
    arrived.fetch_add(1, std::memory_order_relaxed);
    for (int wait = 0; wait < 10'000 && arrived.load(std::memory_order_relaxed) < 2; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    shared = task + 1;
  });
  CHECK(shared > 0);
}
