// Lemma 6: the covering number of sums of dense networks, one for each subset of d* of the d inputs.

#include <bit>

#include "cnn/cover_steps.hpp"
#include "cnn/statements.hpp"

namespace squasher::cnn {
namespace {

constexpr std::size_t max_inputs = 8;

Shape shape_of(const Case& given) {
  return Shape::parallel(given.count("d*", 1, given.count("d", 1, max_inputs)), given.count("r", 1, 64),
                         given.count("L", 2, 12), given.count("K", 1, 1024));
}

/// In the order of their bit masks, which is that of the networks in "w".
std::vector<std::vector<std::size_t>> subsets_of(const Case& given) {
  const std::size_t d = given.count("d", 1, max_inputs);
  std::vector<std::vector<std::size_t>> subsets;
  for (unsigned mask = 0; mask < 1U << d; ++mask) {
    if (std::popcount(mask) != given.integer("d*")) continue;
    std::vector<std::size_t>& axes = subsets.emplace_back();
    for (std::size_t axis = 0; axis < d; ++axis) {
      if ((mask >> axis & 1U) != 0) axes.push_back(axis);
    }
  }
  return subsets;
}

void check(Trial& trial) {
  const Case& given = trial.given();
  const Shape shape = shape_of(given);
  const std::vector<std::vector<std::size_t>> subsets = subsets_of(given);
  const Rational alpha = given.rational("alpha");
  trial.assume("alpha >= 1", leq(1, alpha));
  NetworkClass networks = class_of(trial, shape);
  networks.side = 2 * alpha;
  networks.subsets = subsets.size();

  const auto size = static_cast<std::ptrdiff_t>(shape.weight_count());
  auto weights = given.list("w", subsets.size() * shape.weight_count()).begin();
  std::vector<Summand> summands;
  for (const std::vector<std::size_t>& axes : subsets) {
    const Network<Exact> network(shape, {weights, weights + size});
    weights += size;
    trial.assume("(27) has no output bias", leq(largest(network, {Role::output_bias}), 0));
    trial.assume("(30)", leq(outer_sum(network), given.number("C")));
    trial.assume("(31)", leq(largest(network, {Role::later_filter}), given.number("B")));
    trial.assume("(32)", leq(largest(network, {Role::first_filter}), given.number("A")));
    summands.push_back({network, axes});
  }
  conclude_cover(trial, networks, summands, given.count("d", 1, max_inputs), -alpha);
}

/// Gives each subset a network.
Case with_networks(Case given, const std::function<std::vector<double>(const Shape&)>& weights_for) {
  std::vector<double> all;
  for (std::size_t left = subsets_of(given).size(); left > 0; --left) {
    const std::vector<double> weights = weights_for(shape_of(given));
    all.insert(all.end(), weights.begin(), weights.end());
  }
  return given.set("w", all);
}

Case example(Case cover, const PerRole& values) {
  cover.set("d", 3).set("d*", 2).set("r", 4).set("L", 2).set("K", 1).set("alpha", 2);
  return with_networks(cover, [&](const Shape& shape) { return aligned_weights(shape, values); });
}

/// The lemma leaves the biases free.
constexpr double room_for_biases = 64;

Case draw(RandomStream& random) {
  const std::int64_t d = random.integer(1, 3);
  const double alpha = random.magnitude(0, 3);
  Case drawn = draw_cover(random, d);
  drawn.set("d", d).set("alpha", alpha).set("d*", random.integer(1, d));
  drawn.set("K", draw_subnet_count(random));
  drawn.set("r", random.integer(1, 4));
  drawn.set("L", random.integer(2, 3));
  const double x = alpha * (2 * doubles_of(drawn, "where")[0] - 1);
  return with_networks(drawn, [&](const Shape& shape) {
    return draw_weights(random, shape, cover_limits(drawn, shape, room_for_biases), x);
  });
}

Case nudge(const Case& given, RandomStream& random) {
  const std::vector<double> moved = doubles_of(nudging({"w"})(given, random), "w");
  auto next = moved.begin();
  return with_networks(given, [&](const Shape& shape) {
    const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(shape.weight_count()));
    return kept_inside({first, next}, shape, cover_limits(given, shape, room_for_biases));
  });
}

}  // namespace

Claim lemma6() {
  const PerRole steep{.first_filter = 4, .later_filter = 63.9375, .outer = 1};
  return {
      .id = "cnn.lemma6",
      .title = "covering number, any width",
      .statement =
          "Under (30)-(32), on [-alpha, alpha]^d, N_p(epsilon) <= (c14 beta^p / epsilon^p)^(c15 alpha^d* A^d* "
          "B^((L-1) d*) (C / epsilon)^(d*/k) + c16), by the steps (C1)-(C4) of Lemma 5.",
      .coverage =
          "The steps along one line in one cell, for d <= 3, r <= 4, L <= 3, K <= 32 and k <= 6. The covering number "
          "itself is not counted.",
      .assumptions = {"The activation is the logistic function."},
      .cited = {cited_for_covers()},
      .check = check,
      .own_conclusions = {"(C4) gives the printed form"},
      .mutants = cover_mutants(),
      .examples = {example(plain_cover(3, 4, 64, Rational(1, 999), 1), steep),
                   example(plain_cover(3, 4, 64, Rational(1, 999), 3), steep),
                   example(plain_cover(3, 1, 1, Rational(1, 10), 2), {.later_bias = 8, .outer = 1})},
      .draw = draw,
      .random_cases = 200,
      .nudge = nudge,
      .search_steps = 50,
      .precisions = {.limit = Bits{1024}}};
}

}  // namespace squasher::cnn
