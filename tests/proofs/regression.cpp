#include <algorithm>

#include "proofs/expect_claims.hpp"

using namespace squasher;

#define CLAIM_TEST(id) \
  TEST_CASE("regression." #id " ends as expected", "[regression]") { check_claim("regression." #id); }

CLAIM_TEST(lemma1)
CLAIM_TEST(lemma2)
CLAIM_TEST(lemma3)
CLAIM_TEST(lemma4)
CLAIM_TEST(lemma5)
CLAIM_TEST(lemma6)
CLAIM_TEST(lemma7)
CLAIM_TEST(lemma8)
CLAIM_TEST(lemma9)
CLAIM_TEST(remark3)
CLAIM_TEST(theorem1)
CLAIM_TEST(theorem2)
CLAIM_TEST(corollary1)
CLAIM_TEST(E1)
CLAIM_TEST(E2)
CLAIM_TEST(E3)
CLAIM_TEST(E4)
CLAIM_TEST(E5)
CLAIM_TEST(E6)
CLAIM_TEST(E7)
CLAIM_TEST(E8)

TEST_CASE("the regression errata fail by the documented numbers", "[regression]") {
  const auto [id, left, right] = GENERATE(table<std::string, double, double>({{"E1", 0.999994, 0.00673795},
                                                                              {"E2", 0.0625, 0.0229925},
                                                                              {"E3", 0.19, 0.1115},
                                                                              {"E4", 0.2, 0.103388},
                                                                              {"E5", 125.06, 72},
                                                                              {"E6", 6.173e8, 3.086e8},
                                                                              {"E7", 0.997059, 0.0369122}}));
  const Outcome outcome = verify(claim_named("regression." + id)).witness.value().outcome;
  const auto failed = std::ranges::find(outcome.conclusions, Verdict::refuted, &Finding::verdict);
  REQUIRE(failed != outcome.conclusions.end());
  CHECK(failed->left->approx_double() == Approx(left).epsilon(1e-3));
  CHECK(failed->right->approx_double() == Approx(right).epsilon(1e-3));
}

TEST_CASE("Lemma 7's enclosure over all weights covers the worst subnet and little more", "[regression]") {
  const Claim claim = claim_named("regression.lemma7");
  const Case no_weights{{"d", 1}, {"k0", 2}, {"L", 2}, {"n", 5}};
  // The worst last pre-activation inside is 6 - 1/2 - 1/32, which makes 1 - f = 0.6231 e^-5.
  const double sharpness = verify_case(claim, no_weights).sharpness;
  CHECK(sharpness > 0.6231);
  CHECK(sharpness < 0.65);
  CHECK(try_case(claim, no_weights, &claim.mutants.front()).verdict() == Verdict::undecided);
}

TEST_CASE("Lemma 3 takes no step on which (11) is false", "[regression]") {
  const Claim claim = claim_named("regression.lemma3");
  Case given = claim.examples.front();
  // With equal labels the gradient is close to the top eigenvector, whose curvature is above 2.
  given.set("Y", std::vector(6, 1)).set("L_n", 2).set("t_n", 1);
  CHECK(try_case(claim, given).failed_hypothesis.value().name.starts_with("(11)"));
  CHECK(try_case(claim, given.set("L_n", 4)).verdict() == Verdict::proved);
}

TEST_CASE("Theorem 1 takes thousands of distinct inputs, and finds the two that are too close", "[regression]") {
  const Claim claim = claim_named("regression.theorem1");
  constexpr int n = 2000;
  std::vector<Rational> X;
  X.reserve(n);
  for (int i = 0; i < n; ++i) X.emplace_back(i * 7 % n, n);
  Case given = Case(claim.examples.front()).set("n", n).set("X", X).set("Y", std::vector(n, 1));
  CHECK(try_case(claim, given).verdict() == Verdict::proved);
  X.back() = X[5] + Rational(1, pow(Integer(n + 1), 3) + 1);
  CHECK(try_case(claim, given.set("X", X)).failed_hypothesis.value().name == "distinct inputs are delta_n apart");
}

TEST_CASE("claims are found by id or by paper", "[registry]") {
  const std::vector<std::string> names{"regression.E4", "regression", "regression.E4"};
  const std::vector<Claim> claims = find_claims(names);
  CHECK(claims.size() == 21);
  CHECK(claims.front().id == "regression.E4");
  CHECK_THROWS_AS(claim_named("regression.lemma10"), InputError);
}

TEST_CASE("weights under a misspelt name are not passed over", "[regression]") {
  const Case given{{"d", 1}, {"k0", 2}, {"L", 2}, {"n", 5}, {"C", std::vector(7, 0)}};
  CHECK_THROWS_WITH(verify_case(claim_named("regression.lemma7"), given), ContainsSubstring("does not read \"C\""));
}

TEST_CASE("every example can be replayed alone", "[registry]") {
  for (const Claim& claim : find_claims({})) {
    CAPTURE(claim.id);
    for (const Case& example : claim.examples) CHECK_NOTHROW(verify_case(claim, example));
  }
}

TEST_CASE("the sharpness is that of the statement, and not of a step of its proof", "[regression]") {
  const ClaimResult result = verify(claim_named("regression.lemma6"));
  CHECK(result.sharpness == Approx(0.002).margin(0.001));
  CHECK(std::ranges::max(result.conclusions, {}, &ConclusionResult::sharpness).sharpness == 1);
}

TEST_CASE("Lemma 4 has iterates beyond B, also on a network's risk", "[regression]") {
  const Claim claim = claim_named("regression.lemma4");
  CHECK(verify_case(claim, claim.examples.at(1)).sharpness > 0.75);
  REQUIRE(claim.examples.back().has("Y"));
  CHECK(verify_case(claim, claim.examples.back()).sharpness > 0.5);
}

TEST_CASE("every name that a claim lists exists", "[registry]") {
  for (Claim& claim : find_claims({})) {
    CAPTURE(claim.id);
    for (const std::string& premise : claim.rests_on) CHECK_NOTHROW(claim_named(premise));
    if (claim.own_conclusions.empty()) continue;
    const Outcome outcome = try_case(claim, claim.examples.front());
    for (const std::string& name : claim.own_conclusions) {
      CAPTURE(name);
      CHECK(std::ranges::count(outcome.conclusions, name, &Finding::name) == 1);
    }
  }
}

TEST_CASE("the papers list all errata, with the kinds of their claims", "[registry]") {
  const std::vector<Paper> both = papers();
  CHECK(both.at(0).errata.size() >= 13);
  CHECK(both.at(1).errata.size() >= 17);
  CHECK(both[1].errata[0].repair == "Bound max(|w1|, |w2|).");
  for (const Paper& paper : both) {
    for (const Claim& claim : find_claims({&paper.id, 1})) {
      if (!claim.erratum) continue;
      const auto row = std::ranges::find(paper.errata, claim.id.substr(paper.id.size() + 1), &Paper::Correction::id);
      REQUIRE(row != paper.errata.end());
      CHECK(row->kind == to_string(claim.erratum->kind));
    }
  }
}
