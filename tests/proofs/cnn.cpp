#include <cmath>

#include "proofs/expect_claims.hpp"

using namespace squasher;

namespace {

/// The hypothesis that fails when one value of the claim's first example is changed.
template <class Value>
std::string failing_with(const std::string& id, const char* name, const Value& value) {
  const Claim claim = claim_named(id);
  const Outcome outcome = try_case(claim, Case(claim.examples.front()).set(name, value));
  return outcome.failed_hypothesis.value().name;
}

/// The gradient's difference quotient on one of an erratum's examples, from its ratio to c10.
double quotient(const std::string& id, std::size_t example, double c10) {
  const Claim claim = claim_named(id);
  const Finding finding = try_case(claim, claim.examples.at(example)).conclusions.at(0);
  return (finding.left.value() / finding.right.value()).approx_double() * c10;
}

}  // namespace

TEST_CASE("cnn.lemma1", "[cnn]") { CHECK(check_claim("cnn.lemma1").sharpness == 1); }
TEST_CASE("cnn.lemma2", "[cnn]") { CHECK(check_claim("cnn.lemma2").sharpness > 0.99); }
TEST_CASE("cnn.lemma3", "[cnn]") { CHECK(check_claim("cnn.lemma3").sharpness > 0.99); }
TEST_CASE("cnn.lemma4", "[cnn]") { CHECK(check_claim("cnn.lemma4").sharpness > 0.97); }
TEST_CASE("cnn.lemma5", "[cnn]") { CHECK(check_claim("cnn.lemma5").sharpness > 0.5); }
TEST_CASE("cnn.lemma6", "[cnn]") { CHECK(check_claim("cnn.lemma6").sharpness > 0.5); }
TEST_CASE("cnn.lemma7", "[cnn]") { CHECK(check_claim("cnn.lemma7").sharpness == Approx(0.02).margin(0.0199)); }
TEST_CASE("cnn.lemma8", "[cnn]") { CHECK(check_claim("cnn.lemma8").sharpness == Approx(0.02).margin(0.0199)); }
TEST_CASE("cnn.lemma9", "[cnn]") { CHECK(check_claim("cnn.lemma9").sharpness == 1); }
TEST_CASE("cnn.theorem1", "[cnn]") { CHECK(check_claim("cnn.theorem1").sharpness > 0.99); }

TEST_CASE("cnn.N1", "[cnn]") {
  check_claim("cnn.N1");
  // sqrt(6 T^4 / 64 + 6.25 T^2) / T.
  CHECK(std::round(quotient("cnn.N1", 0, 8.085670138545)) == 306);
  CHECK(std::round(quotient("cnn.N1", 1, 8.085670138545)) == 30619);
}

TEST_CASE("cnn.N2", "[cnn]") {
  check_claim("cnn.N2");
  CHECK(std::round(10 * quotient("cnn.N2", 0, 8.811911097709)) == 147);
  CHECK(std::round(quotient("cnn.N2", 1, 8.811911097709)) == 1473);
}

TEST_CASE("cnn.N3", "[cnn]") { CHECK(check_claim("cnn.N3").sharpness > 1.49); }

TEST_CASE("cnn: the fixed examples refute every mutant, so no seed can let one survive", "[cnn]") {
  for (Claim& claim : cnn_claims()) {
    claim.draw = nullptr;
    claim.nudge = nullptr;
    for (const MutantResult& mutant : verify(claim).mutants) {
      CAPTURE(claim.id, mutant.description);
      CHECK(mutant.counterexample);
    }
  }
}

TEST_CASE("cnn: Lemma 2 is decided at a critical point", "[cnn]") {
  const Claim claim = claim_named("cnn.lemma2");
  CHECK(try_case(claim, Case(claim.examples.front()).set("a", std::vector{0})).verdict() == Verdict::proved);
}

TEST_CASE("cnn: a case outside a hypothesis names it", "[cnn]") {
  CHECK(failing_with("cnn.lemma2", "L_n", 0.5) == "(15)");
  CHECK(failing_with("cnn.lemma2", "t", 4) == "(14)");
  CHECK(failing_with("cnn.lemma3", "images", std::vector{1.5}) == "images lie in [0, 1]");
  CHECK(failing_with("cnn.lemma3", "labels", std::vector{2}) == "labels are 0 or 1");
  CHECK(failing_with("cnn.lemma3", "v", std::vector{9, 0, 0, 0, 0, 0, 0, 0}) == "(19)");
  CHECK(failing_with("cnn.lemma4", "v", std::vector{9, 0, 0, 0, 0, 0, 0, 0}) == "(22)");
  CHECK(failing_with("cnn.lemma5", "w", std::vector{0, 0, 0, 0, 0, 0, 0, 2}) == "(24)");
  CHECK(failing_with("cnn.lemma7", "C", 0.5) == "f is (p,C)-smooth");
  CHECK(failing_with("cnn.lemma7", "c2", 1) == "n is large for c2");
  CHECK(failing_with("cnn.lemma8", "r", 1) == "r >= 2d");
  CHECK(failing_with("cnn.theorem1", "n0", 1000) == "(T4) passes at n0");
}

TEST_CASE("cnn: in the figure of Lemma 7 the error stays below its bound, and is not far below", "[cnn]") {
  const Figure figure = claim_named("cnn.lemma7").figures().at(1);
  double ratio = 0;
  for (std::size_t i = 0; i < figure.curves.at(0).points.size(); ++i) {
    ratio = std::max(ratio, figure.curves[0].points[i].second / figure.curves.at(1).points.at(i).second);
  }
  CHECK(ratio > 0.3);
  CHECK(ratio < 1);
}

TEST_CASE("cnn: a cover finer than a double's last place is not refuted", "[cnn]") {
  const Claim claim = claim_named("cnn.lemma5");
  for (const char* epsilon : {"1e-17", "1e-40", "1e-100"}) {
    CAPTURE(epsilon);
    const Case given = Case(claim.examples.front()).set("epsilon", Exact::parse(epsilon));
    CHECK(try_case(claim, given).verdict() == Verdict::proved);
  }
}

TEST_CASE("cnn: a case of Lemma 7 that asks for too much work is refused", "[cnn]") {
  const Claim claim = claim_named("cnn.lemma7");
  Case given = claim.examples.back();
  given.set("l", 10).set("delta", Rational(1, 2048)).set("images", std::vector(1000, 0.5));
  CHECK_THROWS_AS(try_case(claim, given), InputError);
}

TEST_CASE("cnn: with 13 levels the network meets a bound (34) that no constant meets", "[cnn]") {
  const Claim claim = claim_named("cnn.lemma7");
  Case given = claim.examples.back();
  given.set("l", 13).set("delta", Exact::parse("0x1p-17")).set("images", std::vector{0, 1}).set("c2", 256);
  const Outcome outcome = try_case(claim, given);
  CHECK(outcome.verdict() == Verdict::proved);
  // f = 0.999 z has this variance on the two images.
  const Interval bound = std::ranges::find(outcome.conclusions, "(34)", &Finding::name)->right.value();
  CHECK(less(bound, square(Rational(999, 2000))) == Verdict::proved);
}
