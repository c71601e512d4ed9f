#include "cnn/images.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/networks.hpp"

namespace squasher::cnn {

const std::vector<Exact>& unit_items(Trial& trial, std::string_view name, std::size_t size) {
  const std::vector<Exact>& values = trial.given().list(name);
  if (values.empty() || values.size() % size != 0) {
    throw InputError(
        fmt::format("\"{}\" has {} numbers; it needs a positive multiple of {}", name, values.size(), size));
  }
  const auto [least, most] = std::ranges::minmax(values);
  trial.assume(fmt::format("{} lie in [0, 1]", name), verdict_of(least >= Exact(0) && most <= Exact(1)));
  return values;
}

Samples<Exact> images_of(Trial& trial, std::size_t kappa) {
  const ImageSize size{trial.given().count("rows", 1, 64), trial.given().count("columns", 1, 64)};
  trial.assume("kappa <= min(d1, d2)", leq(kappa, std::min(size.rows, size.columns)));
  return {unit_items(trial, "images", size.pixels()), {}, size};
}

std::vector<double> draw_pixels(RandomStream& random, std::size_t count) {
  const std::size_t style = random.index(3);
  std::vector<double> pixels(count, 1);
  for (double& pixel : pixels) {
    if (style == 0) pixel = random.uniform();
    if (style == 1) pixel = static_cast<double>(random.integer(0, 16)) / 16;
  }
  return pixels;
}

RiskSetting::RiskSetting(Trial& trial)
    : topology(topology_of(trial.given())),
      shape(patchwise_shape(trial.given())),
      samples(images_of(trial, topology.kappa)),
      c4(trial.given().number("c4")),
      range{Interval(shape.subnets(), trial.bits()), trial.real("gamma"), trial.real("B")} {
  const Case& given = trial.given();
  samples.labels = given.list("labels", samples.inputs.size() / samples.image.pixels());
  trial.assume(
      "labels are 0 or 1",
      verdict_of(std::ranges::all_of(samples.labels, [](const Exact& y) { return y == Exact(0) || y == Exact(1); })));
  trial.assume("c4 > 0", lt(0, c4));
  trial.assume("gamma >= 1", leq(1, given.number("gamma")));
  trial.assume("B >= 1", leq(1, given.number("B")));
  trial.assume("L_n > 0", lt(0, given.number("L_n")));
  trial.assume("t_n >= L_n", leq(given.number("L_n"), given.number("t_n")));
  time = given.rational("t_n") / given.rational("L_n");
  F = proofs::risk_objective(trial, shape, samples, c4);
}

Network<Exact> RiskSetting::network(const Trial& trial, std::string_view name) const {
  return {shape, trial.given().list(name, shape.weight_count()), c4};
}

proofs::Vector RiskSetting::subnet_gradient(const Trial& trial, const Network<Exact>& network) const {
  // With the outer weight -1 and the label 1 the risk is (g + 1)^2, and the factor 2 (g + 1) is far from 0.
  Network<Exact> alone = network.lone_subnet(0);
  alone.outer(0) = Exact(-1);
  Samples<Exact> first{samples.inputs, {Exact(1)}, samples.image};
  first.inputs.resize(samples.image.pixels());
  Enclosures result = enclose(alone, first, proofs::at_precision_of(trial, true));
  result.gradient.pop_back();
  for (Interval& entry : result.gradient) entry /= 2 * (1 - result.outputs[0]);
  return result.gradient;
}

Case plain_risk_setting(int kappa, int depth, int K, double gamma, double B, double c4) {
  return {{"kappa", kappa},
          {"L", depth},
          {"K", K},
          {"gamma", gamma},
          {"B", B},
          {"c4", c4},
          {"t_n", 1},
          {"L_n", 1},
          {"rows", kappa},
          {"columns", kappa},
          {"images", std::vector<double>(kappa * kappa, 1)},
          {"labels", std::vector{1}}};
}

Case draw_risk_setting(RandomStream& random) {
  const auto whole = [&](int least, int most) { return static_cast<int>(random.integer(least, most)); };
  const auto at_least_one = [&] { return random.chance(0.3) ? 1 : random.magnitude(0, 7); };
  const int kappa = draw_kappa(random);
  const int depth = whole(2, 5 - kappa);
  const int K = whole(1, 4);
  const double gamma = at_least_one();
  const double B = at_least_one();
  Case drawn = plain_risk_setting(kappa, depth, K, gamma, B, random.magnitude(-10, 8));

  const int rows = kappa + whole(0, 2);
  const int columns = kappa + whole(0, 2);
  std::vector<int> labels(whole(1, 3));
  for (int& label : labels) label = whole(0, 1);
  drawn.set("rows", rows).set("columns", columns).set("labels", labels);
  drawn.set("images", draw_pixels(random, labels.size() * rows * columns));
  return drawn.set("t_n", random.chance(0.5) ? 1 : whole(2, 1000));
}

PerRole limits_of(const Case& given) {
  const double B = given.number("B").to_double();
  return {4, 4, B, B, given.number("gamma").to_double()};
}

std::vector<double> anchor_for(const Case& given, std::vector<double> w) {
  const std::size_t K = patchwise_shape(given).subnets();
  if (K * square(given.rational("gamma")) <= 2) std::fill(w.end() - static_cast<std::ptrdiff_t>(K), w.end(), 0);
  return w;
}

}  // namespace squasher::cnn
