// The loops, inside a program that uses oneTBB itself.

#include "squasher/evaluate/threads.hpp"

#include <oneapi/tbb/task.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <stdexcept>

#include "squasher/evaluate/enclose.hpp"
#include "support/catch.hpp"
#include "support/workload.hpp"

namespace squasher {
namespace {

void in_cancelled_task(const std::function<void()>& call) {
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    call();
  });
}

TEST_CASE("a loop in a cancelled task of the caller does all its work", "[threads]") {
  std::atomic<int> worked = 0;
  int merged = 0;
  const auto work = [&](std::size_t, unsigned) { ++worked; };
  in_cancelled_task([&] {
    parallel_for(100, 0, work);
    parallel_for_in_order(100, 0, work, [&](std::size_t, unsigned) { ++merged; });
  });
  CHECK(worked == 200);
  CHECK(merged == 100);
}

TEST_CASE("a cancelled caller gets the same enclosures", "[threads]") {
  const Workload load = random_workload(Shape::parallel(2, 4, 2, 64), 4000, 1);
  const auto results = [&] {
    const Enclosures found = enclose(load.network, load.samples, {.gradient = true});
    return std::vector{to_string(found.outputs.back()), to_string(*found.risk), to_string(found.gradient.back())};
  };
  std::vector<std::string> inside;
  in_cancelled_task([&] { inside = results(); });
  CHECK(inside == results());
}

TEST_CASE("a loop that one of its own tasks cancels throws", "[threads]") {
  if (thread_count(0) == 1) {
    WARN("SKIPPED: one thread needs no oneTBB");
    return;
  }
  const auto cancel = [](std::size_t, unsigned) { tbb::task::current_context()->cancel_group_execution(); };
  CHECK_THROWS_AS(parallel_for(100, 0, cancel), std::runtime_error);
  CHECK_THROWS_AS(parallel_for_in_order(100, 0, cancel, cancel), std::runtime_error);
}

}  // namespace
}  // namespace squasher
