#include "squasher/prover/runner.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

/// Bernoulli's inequality, which fails for x = -5 and n = 3.
Claim bernoulli() {
  return {.id = "bernoulli",
          .check =
              [](Trial& trial) {
                const Rational x = trial.given().rational("x");
                trial.assume("x >= -1", leq(-1, x));
                trial.conclude("cube", leq(1 + 3 * x, pow(1 + x, 3)));
              },
          .mutants = {Mutant::drop("x >= -1"), Mutant::tighten("cube", {99, 100})},
          .draw =
              [](RandomStream& random) {
                return Case{{"x", random.uniform(-9, 9)}};
              },
          .nudge = nudging({"x"}),
          .search_steps = 300};
}

}  // namespace

TEST_CASE("a true claim is proved, pushed toward equality, and loses its mutants", "[claim]") {
  const ClaimResult result = verify(bernoulli());
  CHECK(result.verdict == Verdict::proved);
  CHECK(result.as_expected());
  CHECK(result.skipped > 0);
  CHECK(result.sharpness > 0.9999);
  CHECK(result.sharpness <= 1);
  CHECK(result.mutants.at(0).counterexample.value().given.rational("x") < -3);
}

TEST_CASE("an example that is skipped must refute a mutant", "[claim]") {
  Claim claim = bernoulli();
  claim.examples = {{{"x", 1}}, {{"x", -4}}};
  CHECK(verify(claim).as_expected());
  claim.examples.push_back({{"x", -2}});
  CHECK(verify(claim).idle_examples == std::vector<std::size_t>{3});
  CHECK_FALSE(verify(claim).as_expected());
}

TEST_CASE("the result depends on the seed and the effort but not on the threads", "[claim]") {
  const ClaimResult alone = verify(bernoulli(), {.seed = 7, .effort = 8, .threads = 1});
  const ClaimResult shared = verify(bernoulli(), {.seed = 7, .effort = 8, .threads = 4});
  CHECK(alone.cases == shared.cases);
  CHECK(alone.witness->given == shared.witness->given);
  CHECK(alone.witness->given != verify(bernoulli(), {.seed = 8, .effort = 8}).witness->given);
  CHECK(alone.cases > 4 * verify(bernoulli(), {.seed = 7}).cases);
  CHECK_THROWS_AS(verify(bernoulli(), {.effort = 0}), InputError);
}

TEST_CASE("nothing passes by default", "[claim]") {
  Claim claim = bernoulli();
  SECTION("a mutant that is true survives") {
    claim.mutants.push_back(Mutant::drop("no such hypothesis"));
    const ClaimResult result = verify(claim);
    CHECK(result.verdict == Verdict::proved);
    CHECK_FALSE(result.as_expected());
  }
  SECTION("no admissible case is no proof") {
    claim.draw = [](RandomStream&) { return Case{{"x", -2}}; };
    CHECK(verify(claim).verdict == Verdict::undecided);
  }
  SECTION("nor is a check that concludes nothing") {
    claim.check = [](Trial&) {};
    CHECK(verify(claim).verdict == Verdict::undecided);
  }
  SECTION("nor one with an undefined side") {
    claim.check = [](Trial& trial) { trial.conclude("root", leq(sqrt(trial.real("x")), 1000)); };
    claim.nudge = {};
    CHECK(verify(claim).verdict == Verdict::undecided);
  }
  SECTION("nor one whose sides never part") {
    claim.check = [](Trial& trial) { trial.conclude("same", leq(exp(trial.real("x")), exp(trial.real("x")))); };
    claim.precisions.limit = Bits{128};
    CHECK(verify(claim).verdict == Verdict::undecided);
  }
}

TEST_CASE("the search finds a counterexample that random cases miss", "[claim]") {
  Claim claim = bernoulli();
  claim.check = [](Trial& trial) {
    const Rational x = trial.given().rational("x");
    trial.conclude("peak", leq(1 / (1 + square(x - 20)), Rational(999, 1000)));
  };
  const ClaimResult result = verify(claim);
  REQUIRE(result.verdict == Verdict::refuted);
  CHECK(abs(result.witness->given.rational("x") - 20) < Rational(1, 30));
}

TEST_CASE("an erratum must fail as printed and hold as repaired", "[claim]") {
  Claim claim = bernoulli();
  claim.erratum = Erratum{ErratumKind::misprint, "Assume x >= -1."};
  CHECK_THROWS_AS(verify(claim), InputError);
  claim.mutants.pop_back();
  CHECK(verify(claim).verdict == Verdict::refuted);
  CHECK(verify(claim).as_expected());

  claim.check = [](Trial& trial) { trial.conclude("false", leq(1, 0)); };
  CHECK_FALSE(verify(claim).repair_holds);
  CHECK_FALSE(verify(claim).as_expected());
}

TEST_CASE("a single case names the hypothesis that it fails or the value that it lacks", "[claim][case]") {
  const Outcome outcome = try_case(bernoulli(), {{"x", -5}});
  CHECK(outcome.verdict() == Verdict::undecided);
  CHECK(outcome.failed_hypothesis.value().name == "x >= -1");
  CHECK(try_case(bernoulli(), {{"x", 0}}).verdict() == Verdict::proved);
  CHECK_THROWS_WITH(try_case(bernoulli(), {{"y", 0}}), "the case has no value \"x\"; add it");

  const Case given{{"n", Rational(5, 2)}, {"x", std::vector{0.5, -1.0}}};
  CHECK(to_string(given) == "n = 2.5, x = (0.5, -1)");
  CHECK(to_string(Case{{"x", std::vector{0.1, 2.0}}}, 1) == "x = (~0.1, ... 2 in all)");
  CHECK_THROWS_AS(given.count("n", 1, 9), InputError);
  CHECK_THROWS_AS(given.number("x"), InputError);
  CHECK_THROWS_AS(given.list("x", 3), InputError);
}

TEST_CASE("a repair that no case meets does not hold", "[claim]") {
  Claim claim = bernoulli();
  claim.erratum = Erratum{ErratumKind::misprint, "Assume the impossible."};
  claim.mutants = {Mutant::drop("1 <= 0")};
  claim.check = [](Trial& trial) {
    trial.assume("1 <= 0", leq(1, 0));
    trial.conclude("2 <= 0", leq(2, 0));
  };
  const ClaimResult result = verify(claim);
  CHECK(result.verdict == Verdict::refuted);
  CHECK_FALSE(result.repair_holds);
}

TEST_CASE("a check that breaks off before its last hypothesis refutes nothing", "[claim]") {
  Claim claim = bernoulli();
  claim.check = [](Trial& trial) {
    trial.conclude("x >= 1", leq(1, trial.real("x")));
    trial.assume("log x >= 0", leq(0, log(trial.real("x"))));
  };
  CHECK(try_case(claim, {{"x", -1}}).verdict() == Verdict::undecided);
}
