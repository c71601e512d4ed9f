#include "regions/graphs.hpp"
#include "regions/splitting/shrunk_probe.hpp"
#include "support/catch.hpp"
#include "support/targets.hpp"

namespace squasher::testing {
namespace {

using namespace regions;

/// y1, and x1 / 2 - y1 + 1/4.
const std::vector<Row> rows = {{.outputs = {{0, 1}}}, {{{0, -1}}, {{0, 0.5}}, 0.25}};

std::array<Interval, 2> rows_at(const Graph& graph, const std::vector<double>& point) {
  const Interval y = reference_values(graph, point).back().values[0];
  return {y, Interval(point[0]) / 2 - y + Interval(0.25)};
}

Box sides_of(const ShrunkProbe& probe, const Box& box) {
  Box sides;
  for (const std::uint32_t j : probe.inputs()) sides.push_back(box[j]);
  return sides;
}

Box spot(const std::vector<double>& point) {
  Box box;
  box.reserve(point.size());
  for (const double x : point) box.push_back(Bounds::point(x));
  return box;
}

TEST_CASE("a network shrinks with its box, and its bounds hold all the way down") {
  const ForcedTarget target(GENERATE(from_range(simd_targets())));
  const std::string activation = GENERATE("relu", "clip", "tanh");
  const Graph graph = dense_graph({3, 9, 7, 6, 1}, activation, 5);
  const RoundedGraph rounded(graph);
  RandomStream random(1);
  Box box(3, {-1, 1});
  ShrunkRegion region = shrink(RelaxedGraph(rounded, box), rows, {0, 1}).value();
  REQUIRE(region.network->layers.size() == 4);
  ShrunkProbe probe;
  for (std::size_t depth = 0; depth < 90; ++depth) {
    Bounds& side = box[depth % 3];
    (random.chance(0.5) ? side.lower : side.upper) = side.approx_middle();
    if (depth == 40) box[2].lower = box[2].upper;
    probe.load(region, box);
    const LinearBounds each = probe.bound_each({0, 1});
    const std::vector<double> weights = {0.75, 0.25};
    static_cast<void>(probe.bound_sum({0, 1}, weights));
    std::array<double, 2> ignored{};
    probe.steer(random_point(sides_of(probe, box), random), 0.7, {0, 1}, ignored);
    const LinearBounds sum = probe.bound_sum({0, 1}, weights);

    for (int trial = 0; trial < 4; ++trial) {
      const std::vector<double> point = random_point(box, random);
      const std::array<Interval, 2> values = rows_at(graph, point);
      const Box at = sides_of(probe, spot(point));
      const Interval mean = (3 * values[0] + values[1]) / 4;
      CAPTURE(activation, depth);
      REQUIRE((holds({-infinity, each.maximum(0, at)}, values[0]) &&
               holds({-infinity, each.maximum(1, at)}, values[1]) && holds({-infinity, sum.maximum(0, at)}, mean) &&
               holds({-infinity, probe.ceiling(1)}, values[1])));
      if (depth > 80) REQUIRE(sum.maximum(0, at) - mean.approx_double() < 1e-9);
    }
    region = probe.shrunk({0, 1});
  }
  CHECK(region.network->layers.size() == 1);
  CHECK(region.network->inputs == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("a shrunk network's bounds miss without its errors") {
  int misses = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Graph graph = dense_graph({2, 8, 8, 1}, "relu", seed);
    const RoundedGraph rounded(graph);
    RandomStream random(seed);
    const Box box = random_box(2, 1e-6, random);
    const std::vector<double> point = random_point(box, random);
    ShrunkRegion region = shrink(RelaxedGraph(rounded, box), rows, {0}).value();
    const auto is_bounded = [&] {
      ShrunkProbe probe;
      probe.load(region, box);
      return holds({-infinity, probe.bound_each({0}).maximum(0, spot(point))}, rows_at(graph, point)[0]);
    };
    CHECK(is_bounded());
    ShrunkNetwork careless = *region.network;
    std::ranges::fill(careless.errors, 0.0);
    region.network = std::make_shared<ShrunkNetwork>(careless);
    misses += is_bounded() ? 0 : 1;
  }
  CHECK(misses > 0);
}

TEST_CASE("products and maxima shrink only once they are linear") {
  const Graph graph = mixed_graph(3, "relu");
  const RoundedGraph rounded(graph);
  RandomStream random(2);
  CHECK(!shrink(RelaxedGraph(rounded, random_box(4, 1, random)), rows, {0}));
  const Box box = random_box(4, 1e-9, random);
  ShrunkProbe probe;
  probe.load(shrink(RelaxedGraph(rounded, box), rows, {0}).value(), box);
  const std::vector<double> point = random_point(box, random);
  const double bound = probe.bound_each({0}).maximum(0, spot(point));
  CHECK(holds({bound - 1e-9, bound}, rows_at(graph, point)[0]));
}

}  // namespace
}  // namespace squasher::testing
