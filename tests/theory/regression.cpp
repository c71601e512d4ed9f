#include "squasher/theory/indicator.hpp"
#include "squasher/theory/regression_bounds.hpp"
#include "squasher/theory/regression_conditions.hpp"
#include "squasher/theory/regression_lower_bound.hpp"
#include "support/catch.hpp"
#include "support/reference.hpp"

using namespace squasher;
using namespace squasher::regression;
using nlohmann::json;

namespace {

constexpr Bits bits{256};

Integer integer_of(const json& number) { return exact_of(number).to_rational().numerator(); }

Architecture architecture_of(const json& entry) { return {entry["d"], entry["k0"], entry["L"]}; }

void check_value(const Interval& value, const json& reference, int accuracy = 128) {
  CAPTURE(value, reference);
  CHECK(value.overlaps(rounded_reference(reference)));
  CHECK(value.relative_accuracy_bits() >= accuracy);
}

void check_threshold(const InequalityInN& inequality, const json& reference) {
  const Threshold threshold = least_n(inequality).value();
  CHECK(threshold.from == integer_of(reference));
  CHECK(threshold.least);
}

void check_schedule(const Architecture& net, const json& at) {
  const Integer n = integer_of(at["n"]);
  const Bounds found = bounds(net, n);
  const std::pair<const char*, Rational> schedule[] = {{"k_n", subnet_count(net, n)},
                                                       {"lambda_n", step_size(net, n)},
                                                       {"t_n", step_count(net, n)},
                                                       {"eta_n", pow(Rational(n), exponents(net).hit)}};
  for (const auto& [id, exact] : schedule) {
    CHECK(found[id].contains(exact));
    check_value(found[id], at[id]["value"], 67);
    check_value(Interval(exact, bits), at[id]["value"]);
    check_value(log10(Interval(exact, bits)), at[id]["log10"]);
    if (at[id].contains("exact")) CHECK(exact == exact_of(at[id]["exact"]).to_rational());
  }
  check_value(found["tolerance"], at["theorem1_tolerance"], 67);
  check_value(found["step6_bound"], at["step6_bound"], 67);
  check_value(found["failure_probability"], at["step2_failure_bound"], 67);
  for (const char* id : {"lemma5a", "lemma5b", "lemma6_L_n"}) check_value(found[id], at["by_c3"][2][id], 67);
  check_value(found["lemma8"], at["by_c3"][1]["lemma8"], 67);
}

void check_constants(const Architecture& net, const json& at) {
  const Interval n(integer_of(at["n"]), bits);
  const Interval subnets = pow(n, exponents(net).subnets);
  for (const json& entry : at["by_c3"]) {
    const Interval B = entry["c3"].get<int>() * pow(n, 4);
    check_value(subnet_lipschitz(net, B), entry["lemma5a"]);
    check_value(network_lipschitz(net, subnets, B), entry["lemma5b"]);
    check_value(gradient_lipschitz(net, subnets, B), entry["lemma6_L_n"]);
    check_value(log10(gradient_lipschitz(net, subnets, B)), entry["lemma6_L_n_log10"]);
    check_value(saturated_gradient_factor(net, n, B), entry["lemma8"]);
  }
}

}  // namespace

TEST_CASE("the regression schedule and constants match the reference", "[regression]") {
  const json reference = reference_file("regression.json");
  for (const json& entry : reference["architectures"]) {
    const Architecture net = architecture_of(entry);
    CAPTURE(net.d, net.k0, net.L);
    CHECK(net.weights_per_subnet() == entry["weights_per_subnet"]);
    CHECK(net.rho() == exact_of(entry["rho"]).to_rational());
    const Exponents e = exponents(net);
    CHECK(json{{"k_n", e.subnets}, {"lambda_n", e.step}, {"t_n", e.steps}, {"eta_n", e.hit}} == entry["exponents"]);
    for (const json& at : entry["at_n"]) {
      check_schedule(net, at);
      check_constants(net, at);
    }
  }
}

TEST_CASE("the regression thresholds match the reference", "[regression]") {
  const json reference = reference_file("regression.json");
  for (const json& entry : reference["architectures"]) {
    const Architecture net = architecture_of(entry);
    CAPTURE(net.d, net.k0, net.L);
    for (const SideCondition& side : side_conditions(net))
      check_threshold(side.inequality, entry["side_conditions"][side.id]);
    check_threshold(box_fits(net, FirstSlope::printed), entry["variants"]["S2_printed_slope"]);
    check_threshold(step_is_short(net, 1), entry["variants"]["S4_c3_1"]);
    check_threshold(drift_is_small(net, 1), entry["variants"]["S6_c3_1"]);
    CHECK(n0(net) == integer_of(entry["n0"]));
  }
  const json& corollary = reference["corollary1"];
  check_threshold(corollary_condition(CorollaryArgument::printed), corollary["printed"]);
  check_threshold(corollary_condition(CorollaryArgument::two_term_constant), corollary["two_term_constant"]);
  check_threshold(corollary_condition(CorollaryArgument::kappa_without_n), corollary["kappa_without_n"]);
}

TEST_CASE("Theorem 2's expectation and its bounds match the reference", "[regression]") {
  const json reference = reference_file("regression.json");
  for (const json& entry : reference["theorem2"]) {
    const int n = entry["n"];
    const Rational exact = exact_inverse_count(n, {1, n});
    if (entry.contains("expectation_exact")) CHECK(exact == exact_of(entry["expectation_exact"]).to_rational());
    CHECK(inverse_count(n, bits).contains(exact));
    check_value(inverse_count(n, bits), entry["expectation"]);
    check_value(Interval(exact / 2, bits), entry["half_expectation"]);
    check_value(two_term_bound(n, bits), entry["two_term_bound"]);
    const PrintedChain chain = printed_chain(n, bits);
    check_value(chain.first, entry["chain_first"]);
    check_value(chain.second, entry["chain_second"]);
    check_value(chain.last, entry["chain_last"]);
  }
  CHECK(inverse_count(1, bits).has_same_ends(Interval(1)));
  CHECK(inverse_count(2, bits).contains(Rational(5, 8)));
  // The Poisson limit, (Ei(1) - gamma) / e.
  CHECK(Interval::parse("[0.48482910, 0.48482911]", bits).contains(inverse_count(Integer::parse("1e100"), bits)));
}

TEST_CASE("sigma(-n^4) has its digits at every n", "[regression]") {
  const json reference = reference_file("regression.json");
  for (const json& entry : reference["sigma_tail"]) {
    const Interval tail = bounds({}, integer_of(entry["n"]))["sigmoid_tail"].with_precision(Bits{512});
    check_value(log10(tail), entry["log10"], 67);
    check_value(tail / pow(Interval(10, Bits{512}), integer_of(entry["decimal_exponent"])), entry["mantissa"], 67);
  }
  constexpr std::size_t most = Architecture::max_size;
  const Bounds largest = bounds({most / 2, most, most}, pow(Integer(10), max_digits_of_n));
  CHECK(largest.n0 == 87'664'956);
  for (const auto* group : {&largest.schedule, &largest.constants, &largest.lower_bounds}) {
    for (const Quantity& quantity : *group) CHECK(quantity.value.relative_accuracy_bits() >= 67);
  }
}

TEST_CASE("a condition is decided at n also below its threshold", "[regression]") {
  const auto verdicts = [](int n) {
    std::string text;
    for (const ConditionAtN& condition : bounds({}, n).conditions) text += to_string(condition.verdict)[0];
    return text;
  };
  CHECK(verdicts(2) == "rrrrprpr");
  CHECK(verdicts(32) == "ppprprpp");
  CHECK(verdicts(339) == "ppprpppp");
  CHECK(verdicts(340) == "pppppppp");
}

TEST_CASE("a box indicator has the stated weights", "[indicator]") {
  const std::vector low{Rational(1, 3)};
  const std::vector high{Rational(1, 2)};
  CHECK(box_indicator(Shape::parallel(1, 2, 3, 1).layers(), low, high, {6, 10, 14}) ==
        std::vector<Rational>{2, -6, -3, 6, -5, 10, 0, -5, 0, 10, 7, -14, -14});
  CHECK_THROWS_AS(box_indicator(Shape::parallel(1, 1, 2, 1).layers(), low, high, {1, 1, 1}), InputError);
}
