#include "squasher/networks/activation.hpp"

#include <cmath>
#include <map>

#include "support/catch.hpp"
#include "support/host_environment.hpp"

using namespace squasher;

namespace {

constexpr Bits bits{200};
constexpr ActivationParameters parameters = {0.25, 1.5};

/// Each activation's definition, with the parameters above.
const std::map<std::string_view, double (*)(double)> definitions = {
    {"sigmoid", [](double z) { return 1 / (1 + std::exp(-z)); }},
    {"tanh", [](double z) { return std::tanh(z); }},
    {"relu", [](double z) { return std::max(z, 0.0); }},
    {"leaky_relu", [](double z) { return z < 0 ? z / 4 : z; }},
    {"clip", [](double z) { return std::clamp(z, 0.25, 1.5); }},
    {"elu", [](double z) { return z < 0 ? (std::exp(z) - 1) / 4 : z; }},
    {"softplus", [](double z) { return std::log1p(std::exp(z)); }},
    {"softsign", [](double z) { return z / (1 + std::abs(z)); }},
    {"silu", [](double z) { return z / (1 + std::exp(-z)); }},
    {"hard_swish", [](double z) { return z * std::clamp(z / 6 + 0.5, 0.0, 1.0); }},
    {"softplus_to_threshold", [](double z) { return z > 0.25 ? z : std::log1p(std::exp(z)); }},
    {"gelu", [](double z) { return z * (1 + std::erf(z / std::sqrt(2))) / 2; }},
    {"erf_gate", [](double z) { return z * (1 + std::erf(z)) / 2; }},
    {"gelu_tanh", [](double z) { return z * (1 + std::tanh(std::sqrt(2 / M_PI) * (z + 0.044715 * z * z * z))) / 2; }},
    {"tanh_gate", [](double z) { return z * (1 + std::tanh(0.25 * z + 1.5 * z * z * z)) / 2; }},
    {"erf", [](double z) { return std::erf(z); }},
    {"square", [](double z) { return z * z; }},
    {"sin", [](double z) { return std::sin(z); }},
    {"cos", [](double z) { return std::cos(z); }},
    {"exp", [](double z) { return std::exp(z); }},
};

}  // namespace

TEST_CASE("each activation has the value of its definition, and the slope of its values") {
  for (const ActivationRule& rule : activation_table()) {
    for (int step = -60; step <= 60; ++step) {
      const double z = step / 7.0 + 0.01;
      CAPTURE(rule.name, z);
      const Activated<Interval> at = rule.enclose(Interval(z, bits), parameters);
      CHECK(at.value.approx_double() == Approx(definitions.at(rule.name)(z)).epsilon(1e-12).margin(1e-14));
      CHECK(at.value.width().upper_double() < 1e-50);
      const Interval next = rule.enclose(Interval(z, bits) + ldexp(Interval(1), -80), parameters).value;
      CHECK((ldexp(next - at.value, 80) - at.slope).magnitude().upper_double() < 1e-18);
      CHECK(rule.approximate(z, parameters).value == Approx(at.value.approx_double()).margin(1e-14));
      CHECK(rule.approximate(z, parameters).slope == Approx(at.slope.approx_double()).margin(1e-14));

      const Activated<Ball> fast = rule.enclose_ball(Ball(z), parameters);
      CHECK((fast.value.to_interval().contains(at.value) && fast.slope.to_interval().contains(at.slope)));
      CHECK(fast.value.radius() <= 1e-12 * std::abs(fast.value.midpoint()) + 1e-15);

      const Activated<Interval> wide = rule.enclose(Interval(z - 1, z + 2, bits), parameters);
      CHECK(wide.value.contains(at.value));
      CHECK(wide.slope.contains(at.slope));
    }
  }
}

TEST_CASE("a ball around a kink holds both sides") {
  for (const ActivationRule& rule : activation_table()) {
    for (const double kink : {-3.0, 0.0, parameters.a, parameters.b, 3.0}) {
      CAPTURE(rule.name, kink);
      const Activated<Ball> around = rule.enclose_ball(Ball(kink, 0x1p-40), parameters);
      CHECK(around.value.is_finite());
      for (const double side : {-0x1p-41, 0x1p-41}) {
        const Activated<Interval> at = rule.enclose(Interval(kink + side, bits), parameters);
        CHECK((around.value.to_interval().contains(at.value) && around.slope.to_interval().contains(at.slope)));
      }
    }
  }
}

TEST_CASE("a subnormal argument is on its own side of a kink, whatever the caller's flags") {
  const Ball tiny(0x1p-1074);
  for (const testing::Host& host : testing::hosts) {
    const Activated<Ball> at = [&] {
      const testing::HostScope scope(host);
      return activation_rule("leaky_relu").enclose_ball(tiny, parameters);
    }();
    CHECK(at.slope.to_interval().contains(Rational(1)));
  }
}

TEST_CASE("between its bends an activation's slope is monotone, right up to each bend") {
  for (const ActivationRule& rule : activation_table()) {
    std::vector<Interval> ends = {Interval(-9)};
    for (const Interval& bend : rule.bends(-9, 9, parameters).value_or(std::vector<Interval>())) {
      if (Interval(-9.0, 9.0).contains(bend)) ends.push_back(bend);
    }
    ends.emplace_back(9);
    for (std::size_t piece = 1; piece < ends.size(); ++piece) {
      CAPTURE(rule.name, piece);
      const Interval first = ends[piece - 1].upper().with_precision(bits);
      const Interval length = ends[piece].lower() - first;
      const Interval nudge = ldexp(Interval(1), -60);
      std::vector<Interval> places = {first + nudge, first + 2 * nudge};
      for (int step = 1; step < 64; ++step) places.push_back(first + length * step / 64);
      places.insert(places.end(), {first + length - 2 * nudge, first + length - nudge});
      bool rises = false;
      bool falls = false;
      for (std::size_t i = 1; i < places.size(); ++i) {
        const Interval change =
            rule.enclose(places[i], parameters).slope - rule.enclose(places[i - 1], parameters).slope;
        rises = rises || greater(change, 0) == Verdict::proved;
        falls = falls || less(change, 0) == Verdict::proved;
      }
      CHECK_FALSE((rises && falls));
      if (rule.piecewise_linear) CHECK_FALSE((rises || falls));
    }
  }
}

TEST_CASE("across a jump an activation claims neither a slope nor a shape") {
  const ActivationRule& rule = activation_rule("softplus_to_threshold");
  CHECK_FALSE(rule.enclose(Interval(19.0, 21.0), {20}).slope.is_finite());
  CHECK_FALSE(rule.bends(20, 21, {20}));
  CHECK(rule.enclose(Interval(19.0, 20.0), {20}).slope.is_finite());
  CHECK(rule.bends(19, 20, {20}));
}
