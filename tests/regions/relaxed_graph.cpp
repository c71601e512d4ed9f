#include "regions/relaxed_graph.hpp"

#include "regions/graphs.hpp"
#include "regions/slopes.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

using namespace regions;

constexpr Tightening intervals_only{.work = 0};
constexpr Tightening linear_bounds{.every_unit = true};

/// What the first output takes at the corners. For a linear graph, that is its exact range.
Interval range_at_corners(const Graph& graph, const Box& box) {
  std::optional<Interval> range;
  for (std::size_t corner = 0; corner < std::size_t{1} << box.size(); ++corner) {
    std::vector<double> point(box.size());
    for (std::size_t j = 0; j < box.size(); ++j) point[j] = (corner >> j & 1U) != 0 ? box[j].upper : box[j].lower;
    const Interval value = reference_values(graph, point).back().values[0];
    range = range ? hull(*range, value) : value;
  }
  return *range;
}

TEST_CASE("intervals and linear bounds give the exact range of a linear graph, but only with their rounding terms") {
  const bool is_deep = GENERATE(false, true);
  int misses_without_rounding = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Graph graph = is_deep ? dense_graph({3, 5, 4, 1}, "", seed) : dense_graph({3, 1}, "", seed);
    graph.set_weights(convert_all<Exact>(graph.weights_as<double>()));
    RandomStream random(seed);
    const Box box = random_box(3, seed % 2 == 0 ? 0.7 : 1e-3, random);
    const Interval truth = range_at_corners(graph, box);
    RoundedGraph rounded(graph);
    const auto range = [&] {
      return interval_of(RelaxedGraph(rounded, box, is_deep ? linear_bounds : intervals_only).bounds().back()[0]);
    };
    CHECK(range().contains(truth));
    CHECK((range().width() - truth.width()).approx_double() < 1e-11);
    rounded.rounding.relative = 0;
    misses_without_rounding += range().contains(truth) ? 0 : 1;
  }
  CHECK(misses_without_rounding > 0);
}

TEST_CASE("a weight that is only known to lie in an interval counts with all of it") {
  Graph graph = dense_graph({1, 1, 1}, "");
  graph.set_weights(std::vector{Interval(0), Interval(1.0, 2.0), Interval(-0.5, 0.5), Interval(3)});
  RoundedGraph rounded(graph);
  const auto range = [&] { return RelaxedGraph(rounded, {{1, 1}}, linear_bounds).bounds(); };
  CHECK(interval_of(range().back()[0]).contains(Interval(2.5, 6.5)));
  CHECK(interval_of(sensitivities(rounded, range(), {{1, 1}})[0][0]).contains(Interval(3.0, 6.0)));
  rounded.radii.clear();
  CHECK(!interval_of(range().back()[0]).contains(Interval(2.5, 6.5)));
}

TEST_CASE("bounds hold on every node of every kind, and linear ones close in faster than intervals") {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Graph graph = mixed_graph(seed, activation_table()[seed % activation_table().size()].name);
    const RoundedGraph rounded(graph);
    RandomStream random(seed);
    const Box box = random_box(4, seed % 2 == 0 ? 1 : 1e-4, random);
    const NodeBounds loose = RelaxedGraph(rounded, box, intervals_only).bounds();
    RelaxedGraph relaxed(rounded, box, linear_bounds);

    RelaxedGraph::Multipliers multipliers;
    static_cast<void>(relaxed.substitute(graph.output_node(), {1, -1}, &multipliers));
    relaxed.steer(multipliers, random_point(box, random), 0.6);
    const LinearBounds steered = relaxed.substitute(graph.output_node(), {1, -1});

    for (int trial = 0; trial < 60; ++trial) {
      const std::vector<double> point = random_point(box, random);
      const auto values = reference_values(graph, point);
      for (NodeId id = 0; id < values.size(); ++id) {
        for (std::size_t i = 0; i < graph[id].size; ++i) {
          if (holds(intersect(loose[id][i], relaxed.bounds()[id][i]), values[id].values[i])) continue;
          FAIL("seed " << seed << ", node " << id << ", unit " << i);
        }
      }
      Box at;
      at.reserve(point.size());
      for (const double x : point) at.push_back(Bounds::point(x));
      REQUIRE(holds({-infinity, steered.maximum(0, at)}, values.back().values[0] - values.back().values[1]));
    }
    const double attained = range_at_corners(graph, box).width().approx_double();
    if (seed % 2 == 1) CHECK(relaxed.bounds().back()[0].approx_width() <= 1.02 * attained + 1e-10);
  }
}

TEST_CASE("tightening in steps ends where tightening at once does") {
  const Graph graph = dense_graph({3, 12, 12, 12, 1}, "relu");
  const RoundedGraph rounded(graph);
  const Box box(3, {-1, 1});
  NodeBounds known = RelaxedGraph(rounded, box, intervals_only).bounds();
  const double by_intervals = known.back()[0].approx_width();
  int steps = 0;
  for (std::optional<std::size_t> next = 0; next; ++steps) {
    RelaxedGraph relaxed(rounded, box, {.known = &known, .work = 1e4, .first_unit = *next, .every_unit = true});
    next = relaxed.untightened();
    known = std::move(relaxed).bounds();
  }
  CHECK(steps > 2);
  CHECK(known.back()[0].approx_width() < by_intervals / 1.5);
  CHECK(known.back()[0].upper == Approx(RelaxedGraph(rounded, box, linear_bounds).bounds().back()[0].upper));
}

TEST_CASE("sensitivities hold every derivative, and on a narrow box little more") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Graph graph = mixed_graph(seed);
    const RoundedGraph rounded(graph);
    RandomStream random(seed);
    const Box box = random_box(4, seed % 2 == 0 ? 0.5 : 1e-9, random);
    const Box slopes = sensitivities(rounded, RelaxedGraph(rounded, box).bounds(), {{1, 1}, {0, 0}})[0];
    const std::vector<Interval> weights = graph.weights_as<Interval>(reference_bits);
    for (int trial = 0; trial < 10; ++trial) {
      const auto values = reference_values(graph, random_point(box, random));
      Derivatives<Interval> derivatives{weights, values};
      const auto exact = sweep_backward(graph, derivatives, graph.output_node(), {Interval(1), Interval(0)});
      for (std::size_t j = 0; j < 4; ++j) REQUIRE(holds(slopes[j], exact[j]));
    }
    for (std::size_t j = 0; j < 4 && seed % 2 == 1; ++j) CHECK(slopes[j].approx_width() < 1e-6);
  }
}

TEST_CASE("overflow gives infinite bounds, never wrong ones") {
  const Graph graph = with_weights(dense_graph({1, 2, 1}, "relu"), {"0", "1e300", "0", "-1e400", "0", "1e300", "-1"});
  const RoundedGraph rounded(graph);
  const RelaxedGraph relaxed(rounded, {{-1, 1}}, linear_bounds);
  CHECK(relaxed.bounds().back()[0] == Bounds{});
  CHECK(relaxed.substitute(graph.output_node(), {1}).maximum(0, relaxed.bounds()[0]) == infinity);
}

}  // namespace
}  // namespace squasher::testing
