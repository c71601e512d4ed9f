// Lemma 5: the covering number of the convolutional networks. Averaging over patches increases no distance, so it is
// enough to cover the networks on one patch.

#include <numeric>

#include "cnn/cover_steps.hpp"
#include "cnn/images.hpp"
#include "cnn/statements.hpp"

namespace squasher::cnn {
namespace {

void check(Trial& trial) {
  const Case& given = trial.given();
  const Shape shape = patchwise_shape(given);
  const NetworkClass networks = class_of(trial, shape);
  Summand patch{{shape, given.list("w", shape.weight_count())}, std::vector<std::size_t>(networks.inputs)};
  std::iota(patch.axes.begin(), patch.axes.end(), 0);
  trial.assume("(24)", leq(outer_sum(patch.network), given.number("C")));
  trial.assume("(25)", leq(largest(patch.network, {Role::later_bias, Role::later_filter}), given.number("B")));
  trial.assume("(26)", leq(largest(patch.network, {Role::first_bias, Role::first_filter}), given.number("A")));
  conclude_cover(trial, networks, {patch}, patch.axes.size(), 0);
  if (given.has("images")) conclude_cover_on_images(trial, networks, patch, images_of(trial, topology_of(given).kappa));
}

Case example(Case cover, const PerRole& values, int subnets = 1) {
  cover.set("kappa", 1).set("L", 2).set("K", subnets);
  return cover.set("w", aligned_weights(patchwise_shape(cover), values));
}

Case draw(RandomStream& random) {
  const int kappa = draw_kappa(random);
  Case drawn = draw_cover(random, kappa * kappa);
  drawn.set("kappa", kappa).set("L", random.integer(2, 5 - kappa));
  drawn.set("K", kappa == 1 ? draw_subnet_count(random) : 1);
  if (random.chance(0.2)) {
    drawn.set("rows", kappa).set("columns", kappa + 2).set("images", draw_pixels(random, kappa * (kappa + 2)));
  }
  const Shape shape = patchwise_shape(drawn);
  return drawn.set("w", draw_weights(random, shape, cover_limits(drawn, shape, 1), doubles_of(drawn, "where")[0]));
}

Case nudge(const Case& given, RandomStream& random) {
  Case moved = nudging({"w"})(given, random);
  const Shape shape = patchwise_shape(moved);
  return moved.set("w", kept_inside(doubles_of(moved, "w"), shape, cover_limits(moved, shape, 1)));
}

}  // namespace

Claim lemma5() {
  return {
      .id = "cnn.lemma5",
      .title = "covering number of the networks",
      .statement =
          "Under (24)-(26), N_p(epsilon) <= (c11 beta^p / epsilon^p)^(c12 A^d B^((L-1) d) (C / epsilon)^(d/k) + c13) "
          "with d = kappa^2. The steps: (C1) bounds a subnet's Taylor coefficients, (C2) the error of its polynomials, "
          "(C3) their rounding, and (C4) turns their dimension into the printed form.",
      .coverage =
          "The steps along one line in one cell, and (C2) on images of three patches, for networks with kappa <= 2, "
          "L <= 4 and K <= 32, and k <= 6. The covering "
          "number itself is not counted.",
      .assumptions = {"The activation is the logistic function."},
      .cited = {cited_for_covers()},
      .rests_on = {"cnn.lemma6"},
      .check = check,
      .own_conclusions = {"(C4) gives the printed form"},
      .mutants = cover_mutants(),
      // The first has one cell, every pre-activation 0 at its centre, and so meets (C1) with equality.
      .examples = {example(plain_cover(1, 1, 1, Rational(1, 10), 3),
                           {.first_bias = -0.5, .first_filter = 1, .later_filter = 1, .outer = 1}),
                   example(plain_cover(1, 4, 64, Rational(1, 999), 1),
                           {.first_bias = -2, .first_filter = 4, .later_filter = 63.9375, .outer = 1}),
                   example(plain_cover(1, 4, 64, Rational(1, 999), 3),
                           {.first_bias = -2, .first_filter = 4, .later_filter = 63.9375, .outer = 1}),
                   example(plain_cover(1, 4, 64, Rational(1, 999), 1),
                           {.first_bias = -2, .first_filter = 4, .later_filter = 63.9375, .outer = 0x1p-5}, 32)
                       .set("rows", 1)
                       .set("columns", 3)
                       .set("images", std::vector{0.5, 0.4999, 0.5001}),
                   example(plain_cover(1, 1, 8, Rational(1, 10), 2), {.later_bias = 8, .outer = 1})},
      .draw = draw,
      .random_cases = 200,
      .nudge = nudge,
      .search_steps = 60,
      .precisions = {.limit = Bits{1024}}};
}

}  // namespace squasher::cnn
