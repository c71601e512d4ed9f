#include <fstream>

#include "squasher/prover/box.hpp"
#include "squasher/prover/prove.hpp"
#include "squasher/prover/threshold.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

Answer answer_to(const std::string& text, const ProveOptions& options = {}) {
  return prove(parse_statement(text), options);
}

}  // namespace

TEST_CASE("each listed statement gets its verdict and threshold", "[prove]") {
  std::ifstream file("tests/data/inequalities.txt");
  std::string group;
  int count = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("# [")) group = line.substr(3, line.find(']') - 3);
    if (line.empty() || line.starts_with('#')) continue;
    CAPTURE(line);
    ++count;
    const Answer answer = answer_to(line, {.effort = group == "never proved" ? 0.05 : 1});
    CHECK((group == "never proved" ? answer.verdict != Verdict::proved : to_string(answer.verdict) == group));
    CHECK_FALSE(answer.explanation.empty());
    const std::size_t from = line.find("# from ");
    REQUIRE(answer.from.has_value() == (from != std::string::npos));
    if (answer.from) CHECK(answer.from->to_string() == line.substr(from + 7));
  }
  CHECK(count > 110);
}

TEST_CASE("a statement that misses by a hair is not proved", "[prove]") {
  const std::string text = GENERATE(
      "for x in (-inf, inf): 1 + x + 1e-40 <= exp(x)", "for x in (-inf, inf): 1 + x < exp(x)",
      "for x in [0, pi/2]: sin(x) >= (2 + 1e-30)*x/pi", "for x in (0, 1]: (exp(x) - 1)/x >= 1 + (0.5 + 1e-20)*x",
      "for x in (0, inf): erfc(x) <= (1 - 1e-12)*exp(-x^2)/(x*sqrt(pi))", "for x in (0, inf): x*log(x) >= -1/e + 1e-50",
      "for n >= 2: (1 - 1/n)^n <= 1/e - 1e-30", "for n >= 1: n/(n + 1) <= 1 - 1e-100", "for n >= 4: n^2 < 2^n",
      "for p in (0, 1), q in (0, 1): 2.001*(p - q)^2 <= p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))",
      "for x in [0, 1], y in [0, 1] if x + y <= 1: x*y < 1/4", "for x in [0, 1], y in [0, 1] if x > y: x - y >= 1e-9",
      "for x in [0, 1] if x >= pi - 4: x^3 + x > 0", "for x in [1, inf): lgamma(x + 1) >= x*log(x) - x + 1.0000001",
      "for x in (-inf, inf): sin(x) + sin(x/2) <= 1.7", "for x in [0.1, 1]: 3*x > 0.3");
  CAPTURE(text);
  const Answer answer = answer_to(text);
  REQUIRE(answer.verdict == Verdict::refuted);
  CHECK(less(answer.left.value(), answer.right.value()) != Verdict::proved);
}

TEST_CASE("an undefined side is named with its place", "[prove]") {
  const Answer answer = answer_to("for x in [0, 1], y in [2, 3]: sigmoid(y/(3*x - 1)) <= 1");
  CHECK(answer.verdict == Verdict::undecided);
  CHECK(answer.is_undefined);
  CHECK_THAT(answer.explanation.at(0), Catch::StartsWith("y/(3*x - 1) is undefined at x = 1/3"));
  CHECK(answer_to("for x in [-1, 1] if x != 0: sigmoid(1/x) <= 1").verdict == Verdict::proved);
  CHECK(answer_to("for large n: 0 <= 1/(n - 1000)^2").from == 1001);
  CHECK_THAT(answer_to("for x in [0, 1] if x > 2: 1 < 0").explanation.at(0), Catch::StartsWith("No point"));
  CHECK_THROWS_WITH(answer_to("for x in (1, 1]: x < 0"), "the range of x is empty");
  CHECK_THROWS_AS(answer_to("for x in [0, 1/0]: x < 0"), InputError);
}

TEST_CASE("an answer does not depend on the threads, and a stop ends the work", "[prove]") {
  const std::string text = "for p in [0, 1], h in [1, 8]: log(1 - p + p*exp(h)) - p*h <= h^2/8";
  const Answer one = answer_to(text, {.threads = 1});
  const Answer two = answer_to(text, {.threads = 2});
  CHECK(one.parts == two.parts);
  CHECK(one.explanation == two.explanation);
  std::stop_source source;
  source.request_stop();
  CHECK(answer_to(text, {.watch = {source.get_token()}}).verdict == Verdict::undecided);
}

TEST_CASE("generic functions get the strength of formulas", "[prove]") {
  CHECK(decide_on_box([](auto x) { return leq(1 + x[0], exp(x[0])); }, {{}}).verdict == Verdict::proved);
  const auto with_constant = [](const auto& x) { return leq(x[0] * Interval::pi(Bits{64}), 4); };
  CHECK(decide_on_box(with_constant, {{0, 1}}).verdict == Verdict::proved);
  CHECK(decide_on_box(with_constant, {{0, 2}}).verdict == Verdict::refuted);
  CHECK(least_n([](const auto& n) { return leq(0, pow(n, 4) - 24 * square(n) + 8); }).value().from == 5);
  CHECK(least_n([](const auto& n) { return leq(n, n + 1); }, {.lowest = 7}).value().from == 7);
  const auto slow = [](const auto& n) { return leq(pow(log(n), 1000), n); };
  CHECK(least_n(slow, {.candidates = Candidates::powers_of_ten}).value().from == pow(Integer(10), 3960));
}
