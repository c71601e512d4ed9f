// Lemma 7: a convolutional network that approximates an average-pooling model, even after its inner weights move.

#include "cnn/images.hpp"
#include "cnn/multiscale_steps.hpp"
#include "cnn/statements.hpp"
#include "squasher/evaluate/enclose.hpp"

namespace squasher::cnn {
namespace {

constexpr EquationNumbers numbers{"(34)", "(35)", "(36)"};

void check(Trial& trial) {
  const Topology topology = topology_of(trial.given());
  const Samples<Exact> images = images_of(trial, topology.kappa);
  conclude_approximation(trial, Shape::patchwise(topology.kappa, topology.depth, 1),
                         {images, all_patches(images, topology.kappa)}, numbers);
}

Case with_images(Case given, int kappa, int depth, int rows, int columns, const std::vector<double>& pixels) {
  return given.set("kappa", kappa).set("L", depth).set("rows", rows).set("columns", columns).set("images", pixels);
}

Case draw(RandomStream& random) {
  const int kappa = random.chance(0.9) ? 1 : 2;
  const int depth = kappa == 1 ? static_cast<int>(random.integer(2, 4)) : 2;
  const int columns = kappa + static_cast<int>(random.index(2));
  const Case drawn = draw_approximation(random, kappa * kappa, kappa == 1 ? 5 : 1);
  return with_images(drawn, kappa, depth, kappa, columns, draw_pixels(random, (kappa == 1 ? 3 : 1) * kappa * columns));
}

std::vector<Figure> figures() {
  const auto f = [](std::span<const Interval> z) { return 1 - sqrt(abs(z[0] - Rational(2, 5))); };
  Samples<double> line{{}, {}, {1, 1}};
  for (int i = 0; i <= 500; ++i) line.inputs.push_back(i / 500.0);
  const auto f_at = [&](double z) { return f(std::vector{Interval(z, default_precision)}); };

  Figure values{"The multiscale network for f(z) = 1 - sqrt|z - 0.4|, with kappa = 1", "pixel z", "value", {{"f"}}};
  Figure errors{"Its error with 4 levels, and the bound (A0)", "pixel z", "error", {{"|network - f|"}, {"e(z)"}}};
  for (const double z : line.inputs) values.curves[0].points.emplace_back(z, f_at(z).approx_double());
  for (const int levels : {2, 4}) {
    MultiscalePlan plan = patch_plan({1, 2}, {}, levels, 1000, 2, default_precision);
    plan.delta /= 8;
    const Multiscale net = multiscale_network(Shape::patchwise(1, 2, 1), plan, f);
    const std::vector<Interval> outputs = enclose(net.network, line, {Accuracy::bits(default_precision)}).outputs;
    values.curves.push_back({std::to_string(levels) + " levels"});
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const double z = line.inputs[i];
      values.curves.back().points.emplace_back(z, outputs[i].approx_double());
      if (levels != 4) continue;
      errors.curves[0].points.emplace_back(z, abs(outputs[i] - f_at(z)).approx_double());
      errors.curves[1].points.emplace_back(z, net.envelope(std::vector{Rational(z)}).approx_double());
    }
  }
  return {values, errors};
}

}  // namespace

Claim lemma7() {
  return {
      .id = "cnn.lemma7",
      .title = "approximation by a CNN",
      .statement =
          "For a (p,C)-smooth patch function there is a network within the stated ranges that satisfies (34)-(36) for "
          "all inner weights within log n of its own, and (34) even without the number of patches. Sharper: (A0) "
          "bounds the error at each point, (A1) its mean square, (A2) the output and (A3) the outer weights.",
      .scope = Scope::box,
      .coverage =
          "In each case, all inner weights within log n at once. The functions (kappa = 1 with l <= 5, kappa = 2 with "
          "l = 1) and the images are samples. Up to 10 indicators per case are checked at all patches, and so are (A2) "
          "and (35) if kappa = 1. So few levels leave (34) slack enough for a constant, so (A0) is what excludes one.",
      .assumptions = {"c17 = 2 in (33).", "c19, c20 and c21 depend on |f(1/2, ..., 1/2)| (N9)."},
      .rests_on = {"cnn.lemma8"},
      .check = check,
      .own_conclusions = {numbers.l2_error},
      .mutants = approximation_mutants(numbers),
      .examples = {with_images(plain_approximation(1, 1, Rational(1, 4), Rational(1, 2), 100), 1, 2, 1, 1, {0}),
                   with_images(plain_approximation(1, 1, Rational(1, 128), 1, 0), 1, 3, 1, 1, {0x1p-7}),
                   with_images(plain_approximation(4, 1, Rational(1, 4), 1, 1), 2, 2, 2, 3,
                               {0.25, 0.75, 0.5, 0.75, 0.25, 1}),
                   with_images(plain_approximation(1, 5, Rational(1, 512), 1, 0), 1, 2, 1, 1, {0.2, 0.9})},
      .draw = draw,
      .random_cases = 36,
      .nudge = nudging({"images", "peaks", "offset"}),
      .search_steps = 5,
      .precisions = {.limit = Bits{512}},
      .figures = figures};
}

}  // namespace squasher::cnn
