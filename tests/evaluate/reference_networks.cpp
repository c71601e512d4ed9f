// Both network families against the independent 40-digit values.

#include "squasher/evaluate/enclose.hpp"
#include "squasher/evaluate/evaluate.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/networks/least_risk.hpp"
#include "support/catch.hpp"
#include "support/reference.hpp"
#include "support/targets.hpp"

namespace {

using namespace squasher;
using nlohmann::json;

void flatten(const json& tree, std::vector<json>& leaves) {
  if (!tree.is_array()) return leaves.push_back(tree);
  for (const json& branch : tree) flatten(branch, leaves);
}

std::vector<Exact> exact_numbers(const json& tree) {
  std::vector<json> leaves;
  flatten(tree, leaves);
  std::vector<Exact> numbers;
  std::ranges::transform(leaves, std::back_inserter(numbers), exact_of);
  return numbers;
}

// A parallel network's nested lists are in the flat order already; filters have the outgoing channel last.
json in_flat_order(const json& weights) {
  std::vector<json> flat;
  for (const json& subnet : weights["subnets"]) {
    for (const json& layer : subnet) {
      std::vector<json> filter;
      flatten(layer.is_array() ? layer : layer["filter"], layer.is_array() ? flat : filter);
      for (std::size_t channel = 0; !layer.is_array() && channel < layer["bias"].size(); ++channel) {
        flat.push_back(layer["bias"][channel]);
        for (std::size_t i = channel; i < filter.size(); i += layer["bias"].size()) flat.push_back(filter[i]);
      }
    }
  }
  flatten(weights["outer"], flat);
  return flat;
}

void check(const Interval& value, const json& reference, int digits) {
  CAPTURE(value, reference);
  CHECK(value.overlaps(rounded_reference(reference)));
  if (digits > 0) CHECK(has_digits(value, digits));
}

void check_risk_and_gradient(const Network<Exact>& network, const Samples<Exact>& samples, const json& expected) {
  const json gradient = in_flat_order(expected["gradient"]);
  REQUIRE(gradient.size() == network.weights.size());
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    for (const auto& [accuracy, digits] :
         {std::pair(Accuracy::digits(6), 6), std::pair(Accuracy::digits(36), 36), std::pair(Accuracy::digits(300), 300),
          std::pair(Accuracy::bits(Bits(53)), 6)}) {
      const Enclosures result = enclose(network, samples, {accuracy, true});
      check(*result.risk, expected["F_n"], digits);
      for (std::size_t i = 0; i < gradient.size(); ++i) check(result.gradient[i], gradient[i], digits);
    }
    const RiskAndGradient<Ball> balls = risk_and_gradient(convert<Ball>(network), convert<Ball>(samples));
    check(balls.risk.to_interval(), expected["F_n"], 12);
    for (std::size_t i = 0; i < gradient.size(); ++i) check(balls.gradient[i].to_interval(), gradient[i], 0);
  }
}

Interval squared_norm(const Network<Exact>& network, const Samples<Exact>& samples) {
  Interval sum;
  for (const Interval& entry : enclose(network, samples, {Accuracy::digits(38), true}).gradient) sum += square(entry);
  return sum;
}

}  // namespace

TEST_CASE("parallel networks reproduce the reference, down to gradient entries near 1e-232164") {
  const json all = reference_file("regression.json")["networks"];
  REQUIRE(all.size() == 2);
  for (const json& entry : all) {
    const Network<Exact> network(Shape::parallel(entry["d"], entry["k0"], entry["L"], entry["subnet_count"]),
                                 exact_numbers(in_flat_order(entry)));
    const Samples<Exact> samples = {exact_numbers(entry["X"]), exact_numbers(entry["Y"])};
    check_risk_and_gradient(network, samples, entry);
    check(squared_norm(network, samples), entry["gradient_norm_squared"], 36);
    CHECK(least_risk(samples) == exact_of(entry["min_risk_exact"]).to_rational());
    check(Interval(least_risk(samples), Bits(200)), entry["min_risk"], 36);
    check(*enclose(network, samples, {Accuracy::digits(38)}).risk - least_risk(samples), entry["excess_risk"], 36);

    const Network<Interval> precise = convert<Interval>(network, Bits(200));
    for (const json& point : entry["evaluations"]) {
      const Samples<Interval> x = convert<Interval>(Samples<Exact>{exact_numbers(point["x"])}, Bits(200));
      check(outputs(precise, x)[0], point["f"], 36);
      for (std::size_t k = 0; k < network.shape.subnets(); ++k) {
        check(subnet_outputs(precise, x)[k], point["subnet_outputs"][k], 36);
        check(sigmoid_complement(pre_activations(precise, k, x.inputs).back()), point["subnet_complements"][k], 36);
      }
    }
  }
}

TEST_CASE("convolutional networks reproduce the reference") {
  const json all = reference_file("cnn.json")["networks"];
  REQUIRE(all.size() == 2);
  for (const json& entry : all) {
    const json& input = entry["input"];
    const json& expected = entry["expected"];
    const std::vector<std::size_t> channels(input["channels"].begin() + 1, input["channels"].end());
    const Network<Exact> network(Shape::convolutional(channels, input["M"], input["weights"]["outer"].size()),
                                 exact_numbers(in_flat_order(input["weights"])), exact_of(input["c4"]));
    const Samples<Exact> samples = {
        exact_numbers(input["images"]), exact_numbers(input["labels"]), {input["d1"], input["d2"]}};
    check_risk_and_gradient(network, samples, expected);
    check(sqrt(squared_norm(network, samples)), expected["gradient_norm"], 36);

    const std::vector<Interval> values = enclose(network, samples, {Accuracy::digits(36)}).outputs;
    const std::vector<Ball> table = subnet_outputs(convert<Ball>(network), convert<Ball>(samples));
    for (std::size_t sample = 0; sample < values.size(); ++sample) {
      check(values[sample], expected["f_w"][sample], 36);
      for (std::size_t k = 0; k < network.shape.subnets(); ++k) {
        check(table[sample * network.shape.subnets() + k].to_interval(), expected["subnet_outputs"][sample][k], 12);
      }
    }
  }
}
