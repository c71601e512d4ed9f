// The IEEE 1788 cases of ITF1788 for the operations that Interval and Ball offer.

#include <cstdlib>
#include <fstream>
#include <map>

#include "squasher/scalars/ball.hpp"
#include "support/catch.hpp"

using namespace squasher;

namespace {

struct Case {
  std::string line;
  std::string operation;
  std::vector<Interval> operands;
  long power = 0;
  /// Empty for the empty interval.
  std::optional<Interval> expected;
};

/// "entire", or two ends that mean their nearest doubles.
Interval read_interval(const std::string& text) {
  if (text == "entire") return Interval::whole_line(Bits{53});
  return {std::strtod(text.c_str(), nullptr), std::strtod(text.c_str() + text.find(',') + 1, nullptr)};
}

/// The undecorated cases without an empty operand, which we cannot make.
std::vector<Case> read_cases() {
  std::ifstream file(external_folder() / "itf1788/libieeep1788_elem.itl");
  std::vector<Case> cases;
  for (std::string line; std::getline(file, line);) {
    const std::size_t equals = line.find('=');
    const auto before = [&](const char* text, std::size_t place) { return line.find(text) < place; };
    if (!before("[", equals) || !before("=", line.size()) || before("]_", line.size()) || before("nai", line.size()) ||
        before("empty", equals) || before("//", equals)) {
      continue;
    }
    Case item;
    item.line = line;
    const std::size_t start = line.find_first_not_of(' ');
    item.operation = line.substr(start, line.find(' ', start) - start);
    for (std::size_t open = line.find('['); open != std::string::npos; open = line.find('[', open + 1)) {
      const std::string text = line.substr(open + 1, line.find(']', open) - open - 1);
      if (open < equals) item.operands.push_back(read_interval(text));
      if (open > equals && text != "empty") item.expected = read_interval(text);
    }
    item.power = std::strtol(line.c_str() + line.rfind(']', equals) + 1, nullptr, 10);
    cases.push_back(item);
  }
  return cases;
}

using Operands = const std::vector<Interval>&;

struct Operation {
  Interval (*apply)(Operands x, long power);
  /// How many doubles an end may lie outside the tightest one.
  int slack;
};

const std::map<std::string, Operation> operations{
    {"neg", {[](Operands x, long) { return -x[0]; }, 0}},
    {"add", {[](Operands x, long) { return x[0] + x[1]; }, 0}},
    {"sub", {[](Operands x, long) { return x[0] - x[1]; }, 0}},
    {"mul", {[](Operands x, long) { return x[0] * x[1]; }, 0}},
    {"div", {[](Operands x, long) { return x[0] / x[1]; }, 0}},
    {"recip", {[](Operands x, long) { return 1 / x[0]; }, 0}},
    {"fma", {[](Operands x, long) { return x[0].with_precision(Bits{106}) * x[1] + x[2]; }, 0}},
    {"sqr", {[](Operands x, long) { return square(x[0]); }, 0}},
    {"sqrt", {[](Operands x, long) { return sqrt(x[0]); }, 0}},
    {"abs", {[](Operands x, long) { return abs(x[0]); }, 0}},
    {"min", {[](Operands x, long) { return min(x[0], x[1]); }, 0}},
    {"max", {[](Operands x, long) { return max(x[0], x[1]); }, 0}},
    {"exp", {[](Operands x, long) { return exp(x[0]); }, 0}},
    {"log", {[](Operands x, long) { return log(x[0]); }, 0}},
    {"log2", {[](Operands x, long) { return log2(x[0]); }, 0}},
    {"log10", {[](Operands x, long) { return log10(x[0]); }, 0}},
    {"sin", {[](Operands x, long) { return sin(x[0]); }, 0}},
    {"cos", {[](Operands x, long) { return cos(x[0]); }, 0}},
    {"tan", {[](Operands x, long) { return tan(x[0]); }, 0}},
    {"asin", {[](Operands x, long) { return asin(x[0]); }, 0}},
    {"acos", {[](Operands x, long) { return acos(x[0]); }, 0}},
    {"atan", {[](Operands x, long) { return atan(x[0]); }, 1}},
    {"sinh", {[](Operands x, long) { return sinh(x[0]); }, 0}},
    {"cosh", {[](Operands x, long) { return cosh(x[0]); }, 0}},
    {"tanh", {[](Operands x, long) { return tanh(x[0]); }, 1}},
    {"asinh", {[](Operands x, long) { return asinh(x[0]); }, 0}},
    {"acosh", {[](Operands x, long) { return acosh(x[0]); }, 0}},
    {"atanh", {[](Operands x, long) { return atanh(x[0]); }, 0}},
    {"atan2", {[](Operands x, long) { return atan2(x[0], x[1]); }, 1}},
    {"pown", {[](Operands x, long power) { return pow(x[0], power); }, 1}},
    {"pow", {[](Operands x, long) { return pow(x[0], x[1]); }, 1}},
    {"exp2", {[](Operands x, long) { return pow(Interval(2), x[0]); }, 1}},
    {"exp10", {[](Operands x, long) { return pow(Interval(10), x[0]); }, 1}}};

/// IEEE 1788 leaves 0^0 and all powers of negative numbers out of pow. We give them where the exponent is whole.
bool has_wider_domain(const Case& item) {
  if (item.operation != "pow") return false;
  const Interval& base = item.operands[0];
  const Interval& exponent = item.operands[1];
  const bool whole = exponent.is_point() && exponent.lower_rational().is_integer();
  return (whole && base.lower_double() < 0) || (base.upper_double() == 0 && exponent.contains_zero());
}

double stepped(double value, int steps, double toward) { return steps == 0 ? value : std::nextafter(value, toward); }

}  // namespace

TEST_CASE("Interval passes the IEEE 1788 cases") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  std::map<std::string, int> counts;
  int total = 0;
  for (const Case& item : read_cases()) {
    if (!operations.contains(item.operation)) continue;
    const Operation& operation = operations.at(item.operation);
    CAPTURE(item.line);
    ++counts[item.operation];
    ++total;
    if (!item.expected) {
      if (!has_wider_domain(item)) CHECK_THROWS_AS(operation.apply(item.operands, item.power), std::domain_error);
      continue;
    }
    const Interval result = operation.apply(item.operands, item.power);
    CAPTURE(result.lower_double(), result.upper_double());
    CHECK(Interval(result.lower_double(), result.upper_double()).contains(*item.expected));
    if (has_wider_domain(item)) continue;
    CHECK(result.lower_double() >= stepped(item.expected->lower_double(), operation.slack, -HUGE_VAL));
    CHECK(result.upper_double() <= stepped(item.expected->upper_double(), operation.slack, HUGE_VAL));
  }
  CHECK(counts.size() == operations.size());
  CHECK(total == 2940);
}

TEST_CASE("floor and ceil are decided where the IEEE 1788 cases give a point") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  int count = 0;
  for (const Case& item : read_cases()) {
    if (item.operation != "floor" && item.operation != "ceil") continue;
    CAPTURE(item.line);
    const std::optional<Integer> result = item.operation == "floor" ? floor(item.operands[0]) : ceil(item.operands[0]);
    CHECK(result.has_value() == item.expected.value().is_point());
    if (result) CHECK(item.expected->contains(*result));
    ++count;
  }
  CHECK(count > 20);
}

TEST_CASE("Ball encloses the IEEE 1788 cases") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  int finite = 0;
  for (const Case& item : read_cases()) {
    const std::string& name = item.operation;
    if (!item.expected || (name != "add" && name != "sub" && name != "mul" && name != "div")) continue;
    const Ball a(item.operands[0]);
    const Ball b(item.operands[1]);
    const Ball result = name == "add" ? a + b : name == "sub" ? a - b : name == "mul" ? a * b : a / b;
    CAPTURE(item.line);
    CHECK(Interval(result.lower(), result.upper()).contains(*item.expected));
    if (!result.is_finite() || item.expected->is_point()) continue;
    // A midpoint and a radius overestimate a product by at most half, plus the rounding.
    CHECK(result.radius() / 4 <= item.expected->radius().upper_double() + 0x1p-1000);
    ++finite;
  }
  CHECK(finite > 40);
}
