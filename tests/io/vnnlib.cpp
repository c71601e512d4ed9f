#include "squasher/io/vnnlib.hpp"

#include <fmt/core.h>

#include "support/refusal.hpp"

namespace squasher {
namespace {

const std::string declarations =
    "; two inputs (and one output\n(declare-const X_0 Real)\n(declare-const X_1 Real)\n(declare-const Y_0 Real)\n";
const std::string bounded = declarations + "(assert (<= -1 X_0 1))\n(assert (and (>= X_1 0)(<= X_1 1e-1)))\n";

/// "box | inequality & inequality | ...", and a line per unsafe set.
std::string outline(const Property& property) {
  std::string text;
  for (const UnsafeSet& set : property.unsafe) {
    for (const Range& side : set.box) text += fmt::format("{}:{} ", side.low->to_string(), side.high->to_string());
    for (const auto& conjunction : set.conjunctions) {
      text += "|";
      for (const std::uint32_t place : conjunction) {
        const LinearInequality& inequality = set.inequalities[place];
        for (const auto& [index, weight] : inequality.inputs) text += fmt::format(" {}x{}", weight.to_string(), index);
        for (const auto& [index, weight] : inequality.outputs) text += fmt::format(" {}y{}", weight.to_string(), index);
        text += fmt::format(" {} {};", inequality.is_strict ? ">" : ">=", (-inequality.constant).to_string());
      }
    }
    text += "\n";
  }
  return text;
}

std::string read(const std::string& text) { return outline(parse_vnnlib(text, 2, 1)); }

TEST_CASE("VNN-LIB 1.0 is read exactly, as it is really written") {
  CHECK(read(bounded + "(assert(or(and(<= Y_0 -0.1))))") == "-1:1 0:1/10 | -1y0 >= 1/10;\n");
  CHECK(read("\xEF\xBB\xBF" + bounded + "(assert (>= Y_0 (- 3)))\r\n(check-sat)") == "-1:1 0:1/10 | 1y0 >= -3;\n");
  CHECK(read(bounded + "(assert (or (>= Y_0 1) (<= Y_0 0)))(assert (>= Y_0 X_0))") ==
        "-1:1 0:1/10 | 1y0 >= 1; -1x0 1y0 >= 0;| -1y0 >= 0; -1x0 1y0 >= 0;\n");
  CHECK(read(bounded + "(assert (or (and (<= X_0 0) (>= Y_0 1)) (and (>= X_0 0.5) (>= Y_0 2)) (>= X_0 2)))") ==
        "-1:0 0:1/10 | 1y0 >= 1;\n1/2:1 0:1/10 | 1y0 >= 2;\n");
  CHECK(read(bounded) == "-1:1 0:1/10 |\n");
}

TEST_CASE("the linear part of VNN-LIB 2.0 is read") {
  const std::string network =
      "(vnnlib-version <2.0>)\n(declare-network f (declare-input X float32 [1, 2]) (declare-output Y real []))\n"
      "(assert (and (== X[0,0] 0.5) (>= X[0, 1] 0.0) (< X[0,1] 1.0)))\n";
  CHECK(read(network + "(assert (> (+ (* 2.0 Y) (- X[0,1]) 1.0) (/ Y 4)))") ==
        "1/2:1/2 0:1 | -1x1 > -1; -1x1 7/4y0 > -1;\n");
  CHECK(read(network + "(assert (!= Y 0))") == "1/2:1/2 0:1 | -1x1 > -1; 1y0 > 0;| -1x1 > -1; -1y0 > 0;\n");
  CHECK_REFUSED(read(network + "(assert (<= X[1,0] 0))"), "line 4: 'X[1,0]' is not within the shape [1,2]");
  CHECK_REFUSED(read(network + "(declare-network g)"), "line 4: only one network");
  CHECK_REFUSED(parse_vnnlib(network, 3, 1), "line 2: the file declares 2 inputs, but the model has 3");
}

TEST_CASE("a faulty property is refused with its line") {
  CHECK_REFUSED(read(""), "line 1: the file declares 0 inputs");
  CHECK_REFUSED(read("a,b\n1,2"), "is this a VNN-LIB file?");
  CHECK_REFUSED(read(bounded + "(assert (<= Y_0 1)"), "line 7: this '(' is never closed");
  CHECK_REFUSED(read(bounded + "\n)"), "line 8: this ')' closes nothing");
  CHECK_REFUSED(read(bounded + "(assert (<= Y_1 1))"), "line 7: 'Y_1' is neither");
  CHECK_REFUSED(read(bounded + "(assert (<= Y_0 nan))"), "line 7: 'nan' is neither");
  CHECK_REFUSED(read(bounded + "(assert (<= Y_0 1e99999999))"), "line 7: give numbers between");
  CHECK_REFUSED(read(bounded + "(assert (<= Y_0))"), "line 7: expected a condition");
  CHECK_REFUSED(read(bounded + "(assert (<= (* Y_0 X_0) 1))"), "line 7: this is not linear");
  CHECK_REFUSED(read(bounded + "(assert (<= (/ Y_0 0) 1))"), "line 7: this divides by 0");
  CHECK_REFUSED(read(bounded + "(declare-const X_2 Real)"), "line 7: 'X_2' does not fit the model, which has 2 inputs");
  CHECK_REFUSED(read(bounded + "(declare-const X_01 Real)"), "line 7: 'X_01' is declared twice");
  CHECK_REFUSED(read(bounded + "(maximize Y_0)"), "line 7: 'maximize' is no command");
  CHECK_REFUSED(read(declarations + "(assert (<= 0 X_0 X_1 1))"), "line 2: 'X_0' has no upper bound");
}

TEST_CASE("nesting and alternatives have limits") {
  CHECK_REFUSED(read(bounded + std::string(1'000'000, '(')), "line 7: more than 200 parentheses");
  std::string choices = bounded;
  for (int k = 0; k < 64; ++k) choices += "(assert (or (<= Y_0 0) (>= Y_0 1)))";
  CHECK_REFUSED(read(choices), "line 7: multiplied out, the condition has more than 100000 alternatives");
}

TEST_CASE("the result file has the competition's form") {
  CHECK(vnnlib_result({Verdict::proved}) == "unsat\n");
  CHECK(vnnlib_result({.ran_out = true}) == "timeout\n");
  CHECK(vnnlib_result({}) == "unknown\n");
  const CheckResult refuted{Verdict::refuted, Counterexample{{Exact(double{0.1F})}, {Interval(-2), Interval(-2)}}};
  CHECK(vnnlib_result(refuted) == "sat\n((X_0 0.100000001490116119384765625)\n (Y_0 -2)\n (Y_1 -2))\n");
  CHECK_THAT(vnnlib_result(refuted, true), ContainsSubstring("(Y_1 0.5)"));
}

}  // namespace
}  // namespace squasher
