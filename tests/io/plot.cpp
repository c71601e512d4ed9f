#include "squasher/io/plot.hpp"

#include <cmath>
#include <limits>

#include "support/catch.hpp"

namespace squasher {
namespace {

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST_CASE("text in markup stays text", "[plot]") {
  CHECK(escape_markup("<a href=\"x\">&'") == "&lt;a href=&quot;x&quot;&gt;&amp;&#39;");
  CHECK(escape_markup("\u03c3 \u2264 \U0001d7d9") == "\u03c3 \u2264 \U0001d7d9");
  CHECK(escape_markup("a\x01z\xff\xc0\x80") == "a\ufffdz\ufffd\ufffd\ufffd");

  const std::string text = "<script>";
  const std::string svg =
      to_svg({text, text, {text}, {text}, {{text, {{0, 0}, {1, 1}}}}, {{0.5, text}}, {{0.5, text}}});
  CHECK_FALSE(has(svg, "<script"));
  CHECK(has(svg, "&lt;script&gt;"));
}

TEST_CASE("points land where the axes say, and a missing one leaves a gap", "[plot]") {
  const Series series = {.points = {{0, 1}, {0, 100}, {0, -1}, {0, 1e4}}};
  const std::string svg =
      to_svg({.x = {"", AxisScale::linear, 0, 1}, .y = {"", AxisScale::logarithmic, 1, 1e4}, .series = {series}});
  CHECK(has(svg, "d=\"M0.0 320.0L0.0 160.0M0.0 0.0h0\""));
  CHECK(has(svg, ">1000</text>"));
}

TEST_CASE("an exponent axis labels numbers beyond double", "[plot]") {
  const std::string svg = to_svg({.y = {"", AxisScale::exponent}, .series = {{.points = {{0, -3000}, {1, 2000}}}}});
  CHECK(has(svg, ">\u22122000</tspan>"));
}

TEST_CASE("any numbers give a drawable plot", "[plot]") {
  constexpr double most = std::numeric_limits<double>::max();
  const AxisScale scale =
      GENERATE(AxisScale::linear, AxisScale::logarithmic, AxisScale::exponent, AxisScale::signed_logarithmic);
  const std::vector<std::vector<double>> lists = {{},
                                                  {0},
                                                  {5, 5},
                                                  {1, 1 + 1e-15},
                                                  {most},
                                                  {-most, most},
                                                  {0, 5e-324},
                                                  {NAN, INFINITY},
                                                  {1e-300, 1e300},
                                                  {1e15, 1e15 + 1e7}};
  for (const std::vector<double>& values : lists) {
    Series series = {.stroke = Stroke::solid_with_dots};
    for (const double value : values) series.points.push_back({value, value});
    const std::string svg = to_svg({.x = {"", scale}, .y = {"", scale}, .series = {series}});
    CAPTURE(values, scale);
    CHECK_FALSE((has(svg, "nan") || has(svg, "inf")));
    CHECK(svg.size() < 10'000);
  }
}

TEST_CASE("a long curve is thinned but keeps its spike", "[plot]") {
  Series series;
  for (int i = 0; i < 200'000; ++i) series.points.push_back({static_cast<double>(i), i == 123'457 ? 0.75 : 0.0});
  const std::string svg = to_svg({.y = {"", AxisScale::linear, 0, 1}, .series = {series}});
  CHECK(svg.size() < 40'000);
  CHECK(has(svg, " 80.0L"));
}

}  // namespace
}  // namespace squasher
