// The CNN paper's constants, bounds and thresholds, against values computed independently with mpmath.

#include <fstream>
#include <nlohmann/json.hpp>

#include "squasher/theory/cnn_approximation.hpp"
#include "squasher/theory/cnn_covering.hpp"
#include "squasher/theory/cnn_smoothness.hpp"
#include "squasher/theory/cnn_thresholds.hpp"
#include "support/catch.hpp"

using namespace squasher;
using namespace squasher::cnn;
using Json = nlohmann::json;

namespace {

constexpr Bits bits = bound_precision;

const Json& reference(const char* section) {
  static const Json all = Json::parse(std::ifstream("tests/data/cnn.json"));
  REQUIRE_FALSE(all.at(section).empty());
  return all.at(section);
}

std::string text(const Json& number) { return number.is_string() ? number.get<std::string>() : number.dump(); }
Rational rational(const Json& number) { return Rational::parse(text(number)); }
Interval real(const Json& number) { return Interval::parse(text(number), bits); }
Integer ten_to(std::int64_t exponent) { return pow(Integer(10), exponent); }

Topology topology_of(const Json& input) { return {input.at("kappa").get<int>(), input.value("L", 2)}; }

Smoothness smoothness_of(const Json& input) {
  return input.contains("p") ? Smoothness{rational(input.at("p")), rational(input.at("C"))} : Smoothness{};
}

Setting setting_of(const Json& input) {
  return {topology_of(input),       rational(input.at("c2")), rational(input.at("c3")),
          rational(input.at("c4")), rational(input.at("c5")), smoothness_of(input)};
}

/// The whole enclosure lies within the rounding of the reference's 40 digits, so it is both right and narrow.
void check_digits(const Json& expected, const char* key, const Interval& value) {
  const Interval wanted = real(expected.at(key));
  CAPTURE(key, to_string(value, 45), text(expected.at(key)));
  CHECK(at_most(abs(value - wanted), abs(wanted) / ten_to(39)) == Verdict::proved);
}

void check_digits(const Json& expected, const char* key, const Rational& value) {
  check_digits(expected, key, Interval(value, bits));
}

Verdict passes_at(const Setting& setting, Condition condition, const Interval& log_n) {
  return passes(persistence_test(setting, condition, log_n));
}

/// log10 of the real n from which a test passes, given a whole `above` with a pass at 10^above.
Interval log10_root(const Setting& setting, Condition condition, const Integer& above) {
  const Interval log_ten = log(Interval(10, bits));
  Interval low(above - 1, bits);
  Interval high(above, bits);
  for (int step = 0; step < 140; ++step) {
    const Interval middle = hull(low, high).midpoint();
    const Verdict at_middle = passes_at(setting, condition, middle * log_ten);
    REQUIRE(at_middle != Verdict::undecided);
    (at_middle == Verdict::proved ? high : low) = middle;
  }
  return hull(low, high);
}

Integer to_integer(const Onset& onset) { return onset.significand * ten_to(onset.exponent.to_int64()); }

}  // namespace

TEST_CASE("cnn: the schedule is exact", "[cnn]") {
  for (const Json& entry : reference("schedules")) {
    const Json& expected = entry.at("expected");
    const Setting setting = setting_of(entry.at("input"));
    const Integer n = entry.at("input").at("n").get<int>();
    const ExactSchedule exact = exact_schedule(setting, n);
    CHECK(exact.subnets.to_string() == expected.at("K_n").get<std::string>());
    CHECK(exact.lipschitz.to_string() == expected.at("L_n").get<std::string>());
    CHECK(exact.steps.to_string() == expected.at("t_n").get<std::string>());

    const Schedule enclosed = schedule(setting, n);
    CHECK(enclosed.steps.has_same_ends(Interval(exact.steps)));
    check_digits(expected, "lambda_n", enclosed.step_size);
    check_digits(expected, "first_layer_range", enclosed.first_layer_range);
    check_digits(expected, "later_layer_range", enclosed.later_layer_range);
    check_digits(expected, "contraction", contraction(setting, enclosed));
    check_digits(expected, "tau", setting.topology.tau());
    check_digits(expected, "excess_risk_exponent", rate_exponents(setting).excess_risk);
    check_digits(expected, "l2_exponent", rate_exponents(setting).l2_error);
    CHECK(exact.subnets / n == pow(n, expected.at("K_n_exponent_in_11").get<int>()));
    CHECK(setting.topology.first_layer_weights() == expected.at("weights_per_subnet").at(0).get<int>());
    CHECK(setting.topology.later_weights() == expected.at("weights_per_subnet").at(1).get<int>());
  }
}

TEST_CASE("cnn: a schedule too long to print encloses the exact one narrowly", "[cnn]") {
  const Setting setting{.topology = {3, 3}};
  const ExactSchedule exact = exact_schedule(setting, ten_to(100) + 1);
  const Schedule enclosed = schedule(setting, ten_to(100) + 1);
  CHECK(enclosed.subnets.contains(Rational(exact.subnets)));
  CHECK(enclosed.lipschitz.contains(Rational(exact.lipschitz)));
  CHECK(enclosed.steps.contains(Rational(exact.steps)));
  CHECK(enclosed.steps.relative_accuracy_bits() > 170);
  CHECK_THROWS_AS(exact_schedule(setting, ten_to(100'000)), InputError);
}

TEST_CASE("cnn: the constants of Lemmas 3 and 4", "[cnn]") {
  for (const Json& entry : reference("smoothness")) {
    const Json& input = entry.at("input");
    const Json& expected = entry.at("expected");
    const Topology topology = topology_of(input);
    const Rational c4 = rational(input.at("c4"));
    const WeightRange range{real(input.at("K")), real(input.at("gamma")), real(input.at("B"))};
    check_digits(expected, "G", subnet_bounds(topology, range.B, bits).gradient);
    check_digits(expected, "H", subnet_bounds(topology, range.B, bits).hessian);
    check_digits(expected, "g1", subnet_bounds(topology, Interval(1), bits).gradient);
    check_digits(expected, "h1", subnet_bounds(topology, Interval(1), bits).hessian);
    check_digits(expected, "c8", c8(topology, c4, bits));
    check_digits(expected, "c10", c10(topology, c4, bits));
    check_digits(expected, "gradient_bound", risk_bounds(topology, range, c4, bits).gradient);
    check_digits(expected, "lipschitz_bound", risk_bounds(topology, range, c4, bits).lipschitz);
  }
}

TEST_CASE("cnn: the covers of Lemma 5", "[cnn]") {
  for (const Json& entry : reference("covering")) {
    const Json& input = entry.at("input");
    const Json& expected = entry.at("expected");
    const NetworkClass networks =
        patch_class(topology_of(input), real(input.at("A")), real(input.at("B")), real(input.at("C")));
    const TruncatedCover truncated{real(input.at("eps")), real(input.at("beta")), rational(input.at("p_norm")),
                                   input.at("k").get<int>()};
    const TaylorMajorant majorant = taylor_majorant(networks);
    check_digits(expected, "alpha", majorant.alpha);
    check_digits(expected, "rho", majorant.rho);
    check_digits(expected, "derivative_bound", factorial(truncated.k) * majorant.coefficient(truncated.k));
    const Cover cover = polynomial_cover(networks, truncated.epsilon, truncated.k);
    check_digits(expected, "cells_per_axis", cover.cells_per_axis);
    check_digits(expected, "dimension", cover.dimension);
    check_digits(expected, "remainder", cover.remainder);
    check_digits(expected, "log_N_sup", cover.log_size);
    check_digits(expected, "log_N_vc", log_size_by_dimension(cover.dimension, truncated));
    const CoveringConstants constants = covering_constants(networks, truncated);
    check_digits(expected, "c11", constants.c11);
    check_digits(expected, "c12", constants.c12);
    CHECK(constants.c13 == expected.at("c13").get<int>());
    check_digits(expected, "log_N_paper_form", log_size_as_printed(networks, truncated));
  }
}

TEST_CASE("cnn: a number of cells that is whole before rounding is one number", "[cnn]") {
  // m = ceil(2 / epsilon) = 200.
  const NetworkClass networks = patch_class({1, 2}, Interval(4, bits), Interval(2, bits), Interval(1, bits));
  const Cover cover = polynomial_cover(networks, Interval(Rational(1, 100), bits), 1);
  CHECK(cover.cells_per_axis.is_point());
  CHECK(Interval(200.0, 201.0).contains(cover.cells_per_axis));
}

TEST_CASE("cnn: the constants of Lemma 7", "[cnn]") {
  for (const Json& entry : reference("approximation")) {
    const Json& input = entry.at("input");
    const Json& expected = entry.at("expected");
    MultiscalePlan plan = patch_plan(topology_of(input), smoothness_of(input), input.at("l").get<int>(),
                                     input.at("n").get<int>(), input.at("s").get<int>(), bits);
    plan.centre_value = real(input.at("F0"));
    const MultiscaleBounds bounds = multiscale_bounds(plan);
    check_digits(expected, "delta", plan.delta);
    CHECK(bounds.terms.has_same_ends(real(expected.at("terms"))));
    CHECK(copies_per_term(plan).to_string() == expected.at("copies").get<std::string>());
    CHECK(subnets_allowed(plan).to_string() == expected.at("paper_K_tilde").get<std::string>());
    check_digits(expected, "slope", bounds.slope);
    check_digits(expected, "gain", bounds.gain);
    check_digits(expected, "c2_needed", bounds.gain / square(plan.log_n));
    CHECK(at_most((1 + plan.delta) * bounds.slope, 8 * plan.inputs * square(plan.log_n) / plan.delta) ==
          verdict_of(expected.at("first_layer_fits").get<bool>()));
    check_digits(expected, "l2_sharp", bounds.l2_error);
    check_digits(expected, "sup_sharp", bounds.supremum);
    check_digits(expected, "squares_sharp", bounds.squares / copies_per_term(plan));
    const ApproximationConstants constants =
        approximation_constants(plan.inputs, plan.smoothness, plan.centre_value, 2, bits);
    check_digits(expected, "c19", constants.c19);
    check_digits(expected, "c20", constants.c20);
    check_digits(expected, "c21", constants.c21);
    const PrintedBounds printed = printed_bounds(plan);
    check_digits(expected, "rhs34", printed.l2_error);
    check_digits(expected, "rhs35", printed.supremum);
    check_digits(expected, "rhs36", printed.squares);
  }
}

TEST_CASE("cnn: the bound on the excess risk and its terms", "[cnn]") {
  for (const Json& entry : reference("risk_bounds")) {
    const Json& expected = entry.at("expected");
    CAPTURE(entry.at("input").dump());
    const RiskBound bound = risk_bound(setting_of(entry.at("input")), ten_to(entry.at("input").at("log10_n")));
    CHECK(bound.levels == expected.at("l"));
    CHECK(bound.taylor_order == expected.at("taylor_order").get<int>());
    check_digits(expected, "log_p_fail", bound.log_failure);
    check_digits(expected, "log_N", bound.log_cover);
    check_digits(expected, "l2_bound", bound.l2_error);
    check_digits(expected, "excess_risk_bound", bound.excess_risk);
    const Json& terms = expected.at("terms");
    check_digits(terms, "initialisation", bound.terms.initialisation);
    check_digits(terms, "estimation", bound.terms.estimation);
    check_digits(terms, "approximation", bound.terms.approximation);
    check_digits(terms, "optimisation", bound.terms.optimisation);
    check_digits(terms, "ridge", bound.terms.ridge);
    check_digits(terms, "rounding", bound.terms.rounding);
    for (const Condition condition : bound_conditions) {
      CHECK(verdict(bound.sides(condition)) == verdict_of(expected.at("conditions").at(std::string(id(condition)))));
    }
  }
}

TEST_CASE("cnn: from which n each condition holds", "[cnn]") {
  for (const Json& entry : reference("thresholds")) {
    const Json& expected = entry.at("expected");
    CAPTURE(entry.at("input").dump());
    const Setting setting = setting_of(entry.at("input"));
    for (const Condition condition : bound_conditions) {
      const std::string key = "repaired_" + std::string(id(condition));
      CHECK(onset(setting, condition).value().power_of_ten == expected.at(key).get<int>());
    }
    const Onset useful = below_half_onset(setting).value();
    CHECK(useful.power_of_ten == expected.at("repaired_below_half").get<int>());
    CHECK(risk_bound(setting, to_integer(useful)).below_half() == Verdict::proved);
    CHECK(stays_below_half(setting, useful.log(bits)) == Verdict::proved);
    CHECK(stays_below_half(setting, useful.log(bits) - 1) == Verdict::undecided);

    for (const Condition condition : paper_conditions) {
      const std::string key = "paper_" + std::string(id(condition));
      const Onset found = onset(setting, condition).value();
      if (condition == Condition::P4 && setting.topology.kappa == 1) {
        // The reference holds log10(e), which is no root: (P4) holds there, and from n = 2 on.
        check_digits(expected, key.c_str(), 1 / log(Interval(10, bits)));
        CHECK(passes_at(setting, condition, Interval(1, bits)) == Verdict::proved);
        CHECK(to_integer(found) == 2);
        continue;
      }
      check_digits(expected, key.c_str(), log10_root(setting, condition, found.power_of_ten));
      const Onset before{.significand = found.significand - 1, .exponent = found.exponent};
      CHECK(hull(before.log(bits), found.log(bits)).contains(real(expected.at(key)) * log(Interval(10, bits))));
    }
  }
}

TEST_CASE("cnn: (S4) can hold and then fail again, and its onset lies beyond that", "[cnn]") {
  const Setting setting{.topology = {3, 2}};
  const auto s4 = [&](const Integer& n) { return verdict(risk_bound(setting, n).sides(Condition::S4)); };
  CHECK(s4(ten_to(8)) == Verdict::proved);
  CHECK(s4(ten_to(9)) == Verdict::proved);
  CHECK(s4((Integer(1) << 30) - 1) == Verdict::proved);
  CHECK(s4(Integer(1) << 30) == Verdict::refuted);
  CHECK(to_integer(onset(setting, Condition::S4).value()) > Integer(1) << 30);
}

TEST_CASE("cnn: with other constants, every condition holds from its onset on", "[cnn]") {
  const Setting setting = GENERATE(Setting{{1, 2}, 8, Rational(1, 3), Rational(1, 100), 50, {1, 7}},
                                   Setting{{2, 4}, Rational(1, 5), 20, 30, Rational(1, 60), {Rational(3, 4), 1000}},
                                   Setting{{1, 5}, Rational(1, 100), Rational(1, 50), 1, 3, {Rational(2, 3), 1}});
  std::vector<Condition> conditions(bound_conditions.begin(), bound_conditions.end());
  conditions.insert(conditions.end(), {Condition::P1, Condition::P2, Condition::P4});
  for (const Condition condition : conditions) {
    const Integer from = to_integer(onset(setting, condition).value());
    std::vector<Integer> later{from, from + 1, from + 2, 3 * from, from * from};
    for (int shift = 0; shift < 12; ++shift) later.push_back(Integer(1) << (from.bit_length() + shift));
    for (const Integer& n : later) {
      CAPTURE(id(condition), n.bit_length());
      const RiskBound bound = risk_bound(setting, n);
      CHECK(verdict(bound.sides(condition)) == Verdict::proved);
      if (bound.valid() != Verdict::proved) continue;
      CHECK(at_most(bound.excess_risk, smooth_excess_risk(setting, log(Interval(n, bits)))) == Verdict::proved);
    }
  }
}

TEST_CASE("cnn: a fixed K meets (S5) from the stated count on, and gives no onset for it", "[cnn]") {
  Setting setting{.topology = {1, 2}};
  const Integer needed = floor(risk_bound(setting, 1000).subnets_needed).value();
  setting.subnets = needed;
  CHECK(verdict(risk_bound(setting, 1000).sides(Condition::S5)) == Verdict::proved);
  CHECK(verdict(risk_bound(setting, 2000).sides(Condition::S5)) == Verdict::refuted);
  setting.subnets = needed - 1;
  CHECK(verdict(risk_bound(setting, 1000).sides(Condition::S5)) == Verdict::refuted);
  CHECK_FALSE(onset(setting, Condition::S5));
  CHECK_FALSE(below_half_onset(setting));
  CHECK(onset(setting, Condition::S3).value().power_of_ten == 9);
}

TEST_CASE("cnn: an onset prints in full or with an exponent", "[cnn]") {
  CHECK(Onset{.significand = 237}.to_string(12) == "237");
  CHECK(Onset{.significand = 123450, .exponent = 3}.to_string(12) == "123450000");
  CHECK(Onset{.significand = 123450, .exponent = 30}.to_string(12) == "1.2345e35");
  CHECK(Onset{.significand = 1'000'000, .exponent = 30}.to_string(12) == "1e36");
}

TEST_CASE("cnn: values outside the theorem are refused", "[cnn]") {
  const Setting setting =
      GENERATE(Setting{.topology = {0, 2}}, Setting{.topology = {1, 1}}, Setting{.c2 = 0}, Setting{.c3 = -1},
               Setting{.c3 = ten_to(13)}, Setting{.c4 = Rational(1, 2)}, Setting{.smoothness = {Rational(49, 100), 1}},
               Setting{.smoothness = {2, 1}}, Setting{.smoothness = {1, 0}}, Setting{.subnets = 0});
  CHECK_THROWS_AS(risk_bound(setting, 100), InputError);
  CHECK_THROWS_AS(onset(setting, Condition::S1), InputError);
  CHECK_THROWS_AS(risk_bound({}, 1), InputError);
}

TEST_CASE("cnn: the sums over the cubes are right with fewer and with more levels than inputs", "[cnn]") {
  const Bits working{128};
  const std::int64_t levels = GENERATE(1, 9, 10, 40);
  const Smoothness smoothness{Rational(2, 3), 5};
  const MultiscaleBounds found = multiscale_bounds(patch_plan({3, 2}, smoothness, levels, 1000, 1, working));
  Integer terms = 1;
  Interval squares(1, working);
  for (std::int64_t k = 1; k <= levels; ++k) {
    const Integer cubes = pow((Integer(1) << k) + 1, 9);
    terms += cubes;
    squares += cubes * square(level_bound(9, smoothness, k, working));
  }
  CHECK(found.terms.contains(Rational(terms)));
  CHECK(found.terms.is_point() == (levels <= 10));
  CHECK(found.squares.overlaps(squares));
  CHECK(found.squares.relative_accuracy_bits() > 110);
}
