// Lemma 8: a dense network that approximates a (p,C)-smooth function under N laws at once, even after its inner
// weights move.

#include "cnn/images.hpp"
#include "cnn/multiscale_steps.hpp"
#include "cnn/statements.hpp"

namespace squasher::cnn {
namespace {

constexpr EquationNumbers numbers{"(38)", "(39)", "(40)"};

void check(Trial& trial) {
  const Case& given = trial.given();
  const std::size_t d = given.count("d", 1, 12);
  const std::size_t r = given.count("r", 1, 64);
  const std::size_t N = given.count("N", 1, 1000);
  trial.assume("r >= 2d", leq(2 * d, r));
  Laws laws{{unit_items(trial, "points", N * d)}, {}, static_cast<int>(N)};
  for (const Exact& coordinate : laws.samples.inputs) laws.points.push_back(coordinate.to_rational());
  conclude_approximation(trial, Shape::parallel(d, r, given.count("L", 2, 12), 1), laws, numbers);
}

Case with_laws(Case given, int d, int r, int depth, int N, const std::vector<double>& points) {
  return given.set("d", d).set("r", r).set("L", depth).set("N", N).set("points", points);
}

Case draw(RandomStream& random) {
  const auto whole = [&](int least, int most) { return static_cast<int>(random.integer(least, most)); };
  const int d = whole(1, 2);
  const int r = 2 * d + whole(0, 1);
  const int depth = whole(2, 3);
  const int N = whole(1, 2);
  const Case drawn = draw_approximation(random, d, d == 1 ? 5 : 2);
  return with_laws(drawn, d, r, depth, N, draw_pixels(random, 2 * N * d));
}

}  // namespace

Claim lemma8() {
  return {.id = "cnn.lemma8",
          .title = "approximation, any width",
          .statement =
              "For a (p,C)-smooth function and N laws on [0,1]^d there is a network of width r >= 2d within the stated "
              "ranges that satisfies (38)-(40) for all inner weights within log n of its own, by the steps (A0)-(A3).",
          .scope = Scope::box,
          .coverage =
              "In each case, all inner weights within log n at once. The functions (d <= 2, l <= 5) and the laws are "
              "samples. Up to 10 indicators per case are checked at all points, and so are (A2) and (39) if d = 1. So "
              "few levels leave (38) slack enough for a constant, so (A0) is what excludes one.",
          .assumptions = {"c22 = 2 in (37).", "c24, c25 and c26 depend on |f(1/2, ..., 1/2)| (N9)."},
          .check = check,
          .own_conclusions = {numbers.l2_error},
          .mutants = approximation_mutants(numbers),
          .examples = {with_laws(plain_approximation(1, 1, Rational(1, 4), Rational(1, 2), 100), 1, 2, 2, 2, {0, 1}),
                       with_laws(plain_approximation(1, 1, Rational(1, 128), 1, 0), 1, 3, 3, 1, {0x1p-7}),
                       with_laws(plain_approximation(2, 1, Rational(1, 4), 1, 1), 2, 5, 2, 2, {0.25, 0.75, 0.5, 1}),
                       with_laws(plain_approximation(1, 5, Rational(1, 512), 1, 0), 1, 2, 2, 1, {0.2, 0.9})},
          .draw = draw,
          .random_cases = 36,
          .nudge = nudging({"points", "peaks", "offset"}),
          .search_steps = 5,
          .precisions = {.limit = Bits{512}}};
}

}  // namespace squasher::cnn
