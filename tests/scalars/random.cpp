#include "squasher/scalars/random.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "squasher/learning/start.hpp"
#include "squasher/scalars/error.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

namespace squasher {
namespace {

TEST_CASE("a stream has the words of Philox4x64-10", "[random]") {
  // From NumPy's Philox with the same key and counters.
  RandomStream random(12345, 7);
  for (const std::uint64_t word : {0x18dd2bb7de3d0fccUL, 0x90b41cf52f2edaccUL, 0x6d0946443df56f31UL,
                                   0xa2e48c492d5cf5faUL, 0x0a6effe13fb51d09UL, 0x550d7ff1e9b79c89UL}) {
    CHECK(random.bits() == word);
  }
  CHECK(RandomStream(0).uniform() == std::ldexp(static_cast<double>(0x16554d9eca36314cUL >> 11), -53));
}

TEST_CASE("draws stay in range and do not depend on the host's floating-point state", "[random]") {
  constexpr double most = std::numeric_limits<double>::max();
  const std::vector<std::pair<double, double>> ranges = {
      {0.1, 0.7}, {-1e300, -1e-300}, {1e-300, 1e300}, {-most, most}, {0, 1e-320}, {3, 3}, {1, 1 + 0x1p-52}};
  const auto draw = [&](const testing::Host& host) {
    const testing::HostScope scope(host);
    RandomStream random(3);
    std::vector<double> values;
    values.reserve(700);
    for (std::size_t i = 0; i < 700; ++i) values.push_back(random.uniform(ranges[i % 7].first, ranges[i % 7].second));
    values.push_back(random.magnitude(-1022, 1023));
    values.push_back(cnn_start_range(500, 3).first_layer);
    return values;
  };
  const std::vector<double> values = draw(testing::hosts.front());
  for (std::size_t i = 0; i < 700; ++i)
    REQUIRE((ranges[i % 7].first <= values[i] && values[i] <= ranges[i % 7].second));
  for (const testing::Host& host : testing::hosts) {
    CAPTURE(host);
    CHECK(draw(host) == values);
  }
}

TEST_CASE("integers are equally likely", "[random]") {
  RandomStream random(5);
  std::array<int, 5> counts{};
  for (int i = 0; i < 50'000; ++i) ++counts.at(random.integer(-2, 2) + 2);
  for (const int count : counts) CHECK(std::abs(count - 10'000) < 400);
  CHECK_THROWS_AS(random.integer(1, 0), InputError);
  CHECK_THROWS_AS(random.index(0), InputError);
  CHECK_THROWS_AS(random.uniform(0, INFINITY), InputError);
}

}  // namespace
}  // namespace squasher
