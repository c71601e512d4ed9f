#include "squasher/prover/statement.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

const std::vector<std::string> names{"x", "y", "z"};

Formula read(const std::string& text) { return parse_condition(text + " <= 0", names).inequality.left; }

}  // namespace

TEST_CASE("operators bind as in mathematics, and numbers are exact", "[formula]") {
  const auto value = [](const std::string& text) { return *read(text).number(); };
  CHECK(value("-2^2") == -4);
  CHECK(value("2^3^2") == 512);
  CHECK(value("2**-1") == Rational(1, 2));
  CHECK(value("1 - 2 - 3") == -4);
  CHECK(value("12/2/3*5") == 10);
  CHECK(value("0.1 + .2e0") == Rational(3, 10));
  CHECK(value("max(1, 7, |2 − 5|)") == 7);
  CHECK(read("1/0").number() == nullptr);
  CHECK(read("4! + log2(x)").enclose(std::vector{Interval(8)}, Bits{64}).contains(27));
}

TEST_CASE("a formula's text reads back as it was", "[formula]") {
  for (const std::string text : {"x - (y - z)", "-x^2*(y + 0.25)/(3*z)", "(-x)^(1/3) + (x^y)^z", "sqrt(x)*root(y, 3)",
                                 "atan2(x, -y) - erfc(pi)", "x*(-2) + 1e150*y^(-2)"}) {
    CHECK(to_string(read(text), names) == text);
  }
}

TEST_CASE("a linear form has exact coefficients", "[formula]") {
  const LinearForm form = linear_form(read("0.1*(x - 2*y) - -y/3 + x*2 + 5"), 3).value();
  CHECK(form.constant == 5);
  CHECK(form.coefficients == std::vector<Rational>{Rational(21, 10), Rational(2, 15), 0});
  for (const char* text : {"x*y", "1/x", "pi*x", "x/0", "0*log(x)"}) CHECK_FALSE(linear_form(read(text)));
}

TEST_CASE("a condition falls into its cases", "[formula]") {
  std::vector<std::string> cases;
  for (const auto& all : parse_condition("(x) - y >= 0.1 or z > 1 and not (0 < x <= 1)", names).cases()) {
    cases.emplace_back();
    for (const Relation& inequality : all) cases.back() += to_string(inequality, names) + ";";
  }
  CHECK(cases == std::vector<std::string>{"0.1 <= x - y;", "1 < z;x <= 0;", "1 < z;1 < x;"});
}

TEST_CASE("ranges may be open, infinite, whole or dependent", "[formula]") {
  const Statement statement = parse_statement("for a, b in (0, pi], c in (-inf, a), n >= 2 if a < b: c <= n  # remark");
  REQUIRE(statement.names() == std::vector<std::string>{"a", "b", "c", "n"});
  CHECK(statement.variables[1].low.open);
  CHECK_FALSE(statement.variables[1].high.open);
  CHECK_FALSE(statement.variables[2].low.value);
  CHECK(statement.variables[3].is_integer);
  CHECK(statement.condition.cases().at(0).size() == 2);
  CHECK(parse_statement("for large n: 1 <= n").for_large);
}

TEST_CASE("a mistake is shown at its column", "[formula]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"for x in [0, 1]: y <= 1", "column 18: unknown name 'y'"},
       {"for x in [0, 1]: 2x <= 1", "column 19: expected an operator or the end; a product needs its '*'"},
       {"for x in [0, 1] x <= 1", "column 17: expected ':'"},
       {"π ≤ foo(1)", "column 5: unknown function 'foo'"},
       {"sin(1, 2) < 1", "column 1: 'sin' takes one argument"},
       {"(1 < 2) + 1 < 3", "column 9: expected a number"},
       {"1 + 2", "expected a comparison"},
       {"", "column 1: expected a number"},
       {"1 < (2", "column 7: expected ')'"},
       {"1 < 1e99999", "column 5: a number must lie between"},
       {"for x >= 0: x <= x^2", "this form is for integers"},
       {"for n >= 1, n >= 2: 1 < n", "column 13: 'n' already has a range"},
       {std::string(50'000, '('), "column 202: more than 200 brackets"},
       {std::string(100'001, ' '), "longer than 100000 bytes"}}));
  CHECK_THROWS_WITH(parse_statement(text), Catch::Contains(message));
}
