#include "regions/graphs.hpp"
#include "squasher/embedded/range.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

TEST_CASE("a Lipschitz constant closes in on one that is known in closed form") {
  // sigma(3 x1 - x2 + 1/2) has the steepest slopes 3/4 and -1/4.
  const Model model{with_weights(dense_graph({2, 1, 1}, "sigmoid"), {"0.5", "3", "-1", "0", "1"})};
  const InputBox box = parse_box("-1:1", 2);
  const Interval constant = lipschitz_constants(model, box, {.effort = 0.01}).at(0);
  CHECK(constant.contains(Interval(1)));
  CHECK(constant.width().approx_double() < 2e-4);

  const std::vector<Interval> slopes = jacobian_over(model, box);
  const Interval flattest = sigmoid_slope(Interval(4.5, reference_bits));
  CHECK(slopes.at(0).contains(hull(3 * flattest, Interval(0.75))));
  CHECK(slopes.at(1).contains(hull(-flattest, Interval(-0.25))));
  CHECK(slopes[1].width().approx_double() < 0.25 - flattest.approx_double() + 1e-9);
}

TEST_CASE("slopes that meet only at a kink do not count as attained") {
  // relu(x) - relu(-x) - relu(x + 9) + 9 is 0.
  const Model zero{with_weights(dense_graph({1, 3, 1}, "relu"), {"0", "1", "0", "-1", "9", "1", "9", "1", "-1", "-1"})};
  for (const char* box : {"-1:1", "0:1", "0:0"}) {
    CHECK(lipschitz_constants(zero, parse_box(box, 1), {.effort = 1e-4}).at(0).contains(Interval(0)));
  }
}

TEST_CASE("more effort never widens a range, on a graph with every kind of node") {
  const Model model{mixed_graph(4, "tanh")};
  const InputBox box = parse_box("-1:1", 4);
  std::vector<OutputRange> before = output_ranges(model, box, {.effort = 1e-5});
  CHECK(before[0].ran_out);
  for (const double effort : {1e-4, 1.1e-4, 1e-3, 1e-2}) {
    const std::vector<OutputRange> after = output_ranges(model, box, {.effort = effort});
    for (std::size_t k = 0; k < 2; ++k) CHECK(before[k].enclosure.contains(after[k].enclosure));
    before = after;
  }
  CHECK(before[0].enclosure.width().approx_double() <
        1.1 * (before[0].greatest.value - before[0].least.value).approx_double());

  std::stop_source source;
  source.request_stop();
  const OutputRange cancelled = output_ranges(model, box, {.effort = 1e6, .watch = {.stop = source.get_token()}})[0];
  CHECK((cancelled.ran_out && cancelled.enclosure.is_finite() && cancelled.enclosure.contains(before[0].enclosure)));
}

}  // namespace
}  // namespace squasher::testing
