#include "squasher/prover/box.hpp"
#include "squasher/prover/threshold.hpp"
#include "support/catch.hpp"

using namespace squasher;

TEST_CASE("a point is decided at the precision that it needs", "[point]") {
  // exp(pi sqrt 163) falls short of this integer by 7.5e-13, a part in 2^98.
  const auto ramanujan = [](Bits bits) {
    return lt(exp(Interval::pi(bits) * sqrt(Interval(163, bits))), Integer::parse("262537412640768744"));
  };
  const PointDecision decision = decide(ramanujan);
  CHECK(decision.verdict == Verdict::proved);
  CHECK(decision.bits == Bits{128});
  CHECK(decide(ramanujan, {Bits{32}, Bits{80}}).verdict == Verdict::undecided);
  CHECK_THROWS_AS(decide(ramanujan, {Bits{0}, Bits{80}}), InputError);
}

TEST_CASE("equal sides are decided only in exact arithmetic", "[point]") {
  CHECK(decide([](Bits) { return leq(Rational(1, 3), Exact::parse("2/6")); }).verdict == Verdict::proved);
  CHECK(decide([](Bits) { return lt(Rational(1, 3), Rational(1, 3)); }).verdict == Verdict::refuted);
  CHECK(decide([](Bits bits) { return leq(square(sqrt(Interval(2, bits))), 2); }).verdict == Verdict::undecided);
}

TEST_CASE("a box is proved, refuted at a true counterexample, or left open", "[box]") {
  const auto parabola_below = [](const Rational& bound) {
    return [bound](std::span<const Interval> x) { return leq(x[0] * (2 - 3 * x[0]), bound); };
  };
  const Rational peak(1, 3);
  CHECK(decide_on_box(parabola_below(peak + Rational(1, 10000)), {{0, 1}}).verdict == Verdict::proved);

  const Rational too_low = peak - Rational(1, 10000);
  const BoxDecision refuted = decide_on_box(parabola_below(too_low), {{0, 1}});
  REQUIRE(refuted.verdict == Verdict::refuted);
  CHECK(refuted.point.at(0) * (2 - 3 * refuted.point.at(0)) > too_low);

  const BoxDecision touching = decide_on_box(parabola_below(peak), {{0, 1}}, {.max_parts = 500});
  CHECK(touching.verdict == Verdict::undecided);
  CHECK(abs(touching.point.at(0) - peak) < Rational(1, 10));
}

TEST_CASE("boxes may be unbounded, flat or of several dimensions", "[box]") {
  const auto slope = [](std::span<const Interval> x) { return lt(sigmoid(x[0]) * sigmoid(-x[0]), x[1]); };
  CHECK(decide_on_box(slope, {{}, {Rational(26, 100), Rational(26, 100)}}).verdict == Verdict::proved);
  CHECK(decide_on_box(slope, {{}, {Rational(24, 100), 1}}).verdict == Verdict::refuted);

  const BoxDecision far = decide_on_box([](auto x) { return leq(log(x[0]), 100); }, {{1, {}}});
  REQUIRE(far.verdict == Verdict::refuted);
  CHECK(far.point.at(0) > Rational::parse("2.68e43"));

  const BoxDecision corner = decide_on_box([](auto x) { return lt(x[0] + x[1], 2); }, {{0, 1}, {0, 1}});
  CHECK(corner.point == std::vector<Rational>{1, 1});
  CHECK_THROWS_AS(decide_on_box(slope, {{1, 0}, {0, 1}}), InputError);
}

TEST_CASE("a box on part of which a side is undefined is not proved", "[box]") {
  const auto root = [](std::span<const Interval> x) { return leq(sqrt(x[0]), 2); };
  CHECK(decide_on_box(root, {{0, 1}}).verdict == Verdict::proved);
  CHECK(decide_on_box(root, {{-1, 1}}, {.max_parts = 200}).verdict == Verdict::undecided);
}

TEST_CASE("poles and removable singularities in a box prove nothing false", "[box]") {
  const auto on = [](const BoxInequality& inequality, const Range& side) {
    return decide_on_box(inequality, {side}, {.max_parts = 1000}).verdict;
  };
  CHECK(on([](auto x) { return leq(1, 1 / x[0]); }, {0, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(1, 1 / max(x[0], 0)); }, {-1, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(log(max(x[0], 0)), 0); }, {-1, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(sigmoid(1 / x[0]), 1); }, {-1, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(0, x[0] * (1 / x[0])); }, {-1, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(1, 1 / x[0]); }, {-1, 1}) == Verdict::refuted);
  CHECK(on([](auto x) { return leq(1 / square(3 * x[0] - 1), Integer::parse("1e30")); }, {0, 1}) == Verdict::refuted);
  CHECK(on([](auto x) { return leq(0 * (1 / (3 * x[0] - 1)), 1); }, {0, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(expm1(x[0]) / x[0], 2); }, {-1, 1}) == Verdict::undecided);
  CHECK(on([](auto x) { return leq(log(log(x[0])), 5); }, {2, {}}) == Verdict::refuted);
}

TEST_CASE("a threshold lies above every pole", "[threshold]") {
  const auto from = [](const InequalityInN& inequality) { return least_n(inequality).value().from; };
  CHECK(from([](const Growth& n) { return leq(0, 1 / square(n - 5)); }) == 6);
  CHECK(from([](const Growth& n) { return leq(0, pow(square(n - 5), -1)); }) == 6);
  CHECK(from([](const Growth& n) { return leq(log(min(square(n - 5), 1)), 1); }) == 6);
}

TEST_CASE("an inequality that holds for long and then fails is not proved", "[threshold]") {
  const std::vector<InequalityInN> late{
      [](const Growth& n) { return leq(log(log(n)), 5); },
      [](const Growth& n) { return leq(log(log(log(n))), 1000); },
      [](const Growth& n) { return leq(-1, -log(n) / Integer::parse("1e400")); },
      [](const Growth& n) { return leq(exp(pow(log(n), Rational(1001, 1000))), pow(n, 2)); },
      [](const Growth& n) { return leq(max(1 / n, n / Integer::parse("1e400")), 1); },
      [](const Growth& n) { return leq(n + pow(n, 2) / Integer::parse("1e400"), 2 * n); }};
  for (std::size_t i = 0; i < late.size(); ++i) {
    CAPTURE(i);
    CHECK(holds_from(late[i], Exact(100)) == Verdict::undecided);
    CHECK_FALSE(least_n(late[i]));
    CHECK_FALSE(least_n(late[i], {.candidates = Candidates::powers_of_ten}));
  }
}

TEST_CASE("a threshold is the least n from which the inequality keeps holding", "[threshold]") {
  const auto from = [](const InequalityInN& inequality) {
    const Threshold threshold = least_n(inequality).value();
    CHECK(threshold.least);
    return threshold.from;
  };
  // These hold at n = 1 and then fail for a while.
  CHECK(from([](const Growth& n) { return leq(pow(n, 5) * log(n), exp(n)); }) == 15);
  CHECK(from([](const Growth& n) { return leq(pow(n, 10), exp(n * log(Interval(2, n.precision())))); }) == 59);
  // This fails only from 1000 to 1002.
  CHECK(from([](const Growth& n) { return leq(2002 * n, square(n) + (999 * 1003)); }) == 1003);
  CHECK(from([](const Growth& n) { return leq(n * exp(-n), 1 / n); }) == 1);
  CHECK(from([](const Growth& n) { return leq(1000 * sqrt(n), n - 1); }) == 1'000'002);
  CHECK(from([](const Growth& n) { return leq(Integer::parse("1e60") + 1, n); }) == Integer::parse("1e60") + 1);
  CHECK(from([](const Growth& n) { return leq(1 / log(n), 10); }) == 2);
}

TEST_CASE("an inequality that fails only for huge n has no threshold", "[threshold]") {
  const auto late = [](const Growth& n) { return leq(pow(n, Rational(1, 1000)), 1000 * log(n)); };
  CHECK(decide_at(late, Exact::parse("1e1000")).verdict == Verdict::proved);
  CHECK(holds_from(late, Exact(1000)) == Verdict::undecided);
  CHECK(holds_from(late, Exact::parse("1e10000")) == Verdict::refuted);
  CHECK_FALSE(least_n(late));
}

TEST_CASE("a threshold with thousands of digits is found as a power of ten", "[threshold]") {
  // With n = 10^m this is log10(m log 10) <= m / 1000, which holds from m = 3959.9 on.
  const auto slow = [](const Growth& n) { return leq(pow(log(n), 1000), n); };
  const Threshold threshold = least_n(slow, {.candidates = Candidates::powers_of_ten}).value();
  CHECK(threshold.from == pow(Integer(10), 3960));
  CHECK(threshold.least);
}

namespace {

template <class T>
std::vector<T> formulas(const T& n) {
  return {n + 7,
          3 * square(n) - n,
          1 - 2 * n,
          (n + 1) / (square(n) + 3),
          log(n + 1) * exp(-sqrt(n)),
          log(1 / (n + 1)),
          n - 5,
          pow(n, Rational(-3, 2)) + log(n + 2),
          max(20 / n, sqrt(n)),
          min(n, 4 + 1 / n),
          exp(3 - n) - 2};
}

}  // namespace

TEST_CASE("ranges and elasticities hold every value on their stretch", "[growth]") {
  const Bits bits{64};
  const int start = GENERATE(1, 3, 40);
  const bool half_line = GENERATE(false, true);
  const Interval end = half_line ? Interval::infinity() : Interval(8 * start, bits);
  const std::vector<Growth> grown = formulas(Growth::variable(Interval(start, bits), end));
  for (int step = 0; step < 14; ++step) {
    const Interval n = Interval(start, Bits{256}) * (half_line ? pow(Integer(3), step) : Rational(2 + step, 2));
    const Interval next = n * Rational(1025, 1024);
    const std::vector<Interval> here = formulas(n);
    const std::vector<Interval> there = formulas(next);
    for (std::size_t i = 0; i < grown.size(); ++i) {
      CAPTURE(start, half_line, step, i);
      CHECK(grown[i].range().overlaps(here[i]));
      // By the mean value theorem, a secant of log |f| in log n is an elasticity.
      if (grown[i].sign() != 0) CHECK(grown[i].elasticity().overlaps(log(there[i] / here[i]) / log(next / n)));
    }
  }
  CHECK(Interval(0.0, 1.0).contains(grown[0].elasticity()));
  CHECK(grown[2].sign() == -1);
  CHECK(grown[6].sign() == (start == 40 ? 1 : 0));
}
