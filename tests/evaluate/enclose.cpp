#include "squasher/evaluate/enclose.hpp"

#include "evaluate/formulas.hpp"
#include "squasher/evaluate/evaluate.hpp"
#include "support/catch.hpp"
#include "support/workload.hpp"

namespace {

using namespace squasher;

// Against Interval throughout, at a precision that needs no choosing.
template <EnclosableNumber T>
Enclosures check_digits(const Network<T>& network, const Samples<T>& samples, int digits) {
  const auto truth = risk_and_gradient(convert<Interval>(network, Bits(600)), convert<Interval>(samples, Bits(600)));
  const auto check = [&](const Interval& value, const Interval& expected) {
    CAPTURE(value, expected);
    CHECK(value.overlaps(expected));
    CHECK(has_digits(value, digits));
  };
  Enclosures result;
  for (const bool gradient : {false, true}) {
    result = enclose(network, samples, {Accuracy::digits(digits), gradient});
    check(*result.risk, truth.risk);
    for (std::size_t i = 0; i < truth.outputs.size(); ++i) check(result.outputs[i], truth.outputs[i]);
  }
  for (std::size_t i = 0; i < truth.gradient.size(); ++i) check(result.gradient[i], truth.gradient[i]);
  return result;
}

Network<Exact> one_neuron(const char* bias, const char* slope, const char* output_bias, const char* outer) {
  return {Shape::parallel(1, 1, 1, 1),
          {Exact::parse(bias), Exact::parse(slope), Exact::parse(output_bias), Exact::parse(outer)}};
}

}  // namespace

TEST_CASE("the wanted digits are delivered at every scale, for all three kinds") {
  const double bound = GENERATE(1.0, 300.0, 1e7, 1e15);
  const int digits = GENERATE(6, 14, 50);
  CAPTURE(bound, digits);
  Workload parallel = random_workload(Shape::parallel(2, 3, 3, 5), 9, bound);
  check_digits(parallel.network, parallel.samples, digits);
  Workload images = random_workload(Shape::convolutional({2, 1}, {2, 2, 1}, 3), 3, bound, {2, 3});
  images.network.ridge = 0.25;
  check_digits(images.network, images.samples, digits);
  const Workload layers =
      random_workload(Shape::multilayer({{2, 3, Activation::relu}, {3, 2, Activation::sigmoid}}), 4, bound);
  check_digits(layers.network, layers.samples, digits);
}

TEST_CASE("moderate weights and six digits stay at 53 bits") {
  const Workload load = random_workload(Shape::parallel(2, 4, 3, 20), 30, 2);
  CHECK(check_digits(load.network, load.samples, 6).bits == Bits(53));
}

TEST_CASE("so do weights near 64^4, as long as 53 bits can deliver the digits") {
  const Workload load = random_workload(Shape::parallel(2, 4, 3, 20), 30, 16777216);
  CHECK(check_digits(load.network, load.samples, 6).bits == Bits(53));
}

TEST_CASE("one hard subnet and one hard sample leave the rest at a low precision") {
  Workload load = random_workload(Shape::parallel(2, 2, 2, 12), 10, 1);
  for (double& weight : load.network.subnet(5)) weight *= 1e30;
  const Enclosures one_subnet = check_digits(load.network, load.samples, 6);
  CHECK(one_subnet.bits > Bits(53));
  CHECK(one_subnet.gradient[0].precision() == Bits(53));

  load.samples.inputs[6] = 1e25;
  check_digits(load.network, load.samples, 6);
}

TEST_CASE("cancellation raises the precision") {
  // The labels are the outputs to 16 digits, so the residuals cancel.
  Workload load = random_workload(Shape::parallel(2, 2, 2, 4), 6, 1);
  load.samples.labels = outputs(load.network, load.samples);
  CHECK(check_digits(load.network, load.samples, 10).bits > Bits(53));
}

TEST_CASE("no tail underflows, at a fixed precision either") {
  for (const Accuracy accuracy : {Accuracy::digits(6), Accuracy::bits(Bits(53)), Accuracy::bits(Bits(100))}) {
    const Samples<Exact> zero = {{Exact(0)}};
    const Interval tail = enclose(one_neuron("-1000000", "0", "0", "1"), zero, {accuracy}).outputs[0];
    CHECK(Interval::parse("[3.29683e-434295, 3.29684e-434295]", Bits(64)).contains(tail));
    const Interval scaled = enclose(one_neuron("-800", "0", "0", "1e300"), zero, {accuracy}).outputs[0];
    CHECK(Interval::parse("[3.66787e-48, 3.66788e-48]", Bits(64)).contains(scaled));
    const Interval huge = enclose(one_neuron("0", "0", "0", "1e400"), zero, {accuracy}).outputs[0];
    CHECK(Interval::parse("[4.99999e399, 5.00001e399]", Bits(64)).contains(huge));
    const Interval far = enclose(one_neuron("-1e52", "0", "0", "1"), zero, {accuracy}).outputs[0];
    CHECK(less(0, far) == Verdict::proved);
    CHECK((accuracy.is_fixed() || has_digits(far, 6)));
  }
}

TEST_CASE("an exact zero stays zero") {
  Workload load = random_workload(Shape::parallel(2, 3, 2, 10), 10, 2);
  for (std::size_t k = 0; k < 10; ++k) load.network.outer(k) = 0;
  for (const Accuracy accuracy : {Accuracy::digits(6), Accuracy::bits(Bits(53))}) {
    const Enclosures result = enclose(load.network, load.samples, {accuracy, true});
    CHECK(result.bits == Bits(53));
    CHECK(result.outputs[3].is_zero());
    CHECK(result.gradient[7].is_zero());
    CHECK(has_digits(result.gradient.back(), 6));
  }
}

TEST_CASE("a value that is zero by cancellation stays short, and the search ends") {
  const Network<Exact> network(Shape::parallel(1, 1, 1, 2), convert_all<Exact>(std::vector{0, 1, 0, -1, -1, 1, 1}));
  const Enclosures result = enclose(network, Samples<Exact>{{Exact::parse("0.3")}, {Exact(0)}}, {.gradient = true});
  CHECK(result.outputs[0].contains_zero());
  CHECK(result.outputs[0].binary_exponent() < -1000);
  CHECK_FALSE(has_digits(result.outputs[0], 1));
}

TEST_CASE("a box of inputs is enclosed by its ends, without a search for digits") {
  const Enclosures result = enclose(one_neuron("0", "1", "0", "1"), Samples<Interval>{{Interval(-3.0, 3.0)}});
  CHECK(result.outputs[0].contains(Interval::parse("[0.0474258732, 0.9525741268]", Bits(64))));
  CHECK(result.outputs[0].width().approx_double() < 0.9051482537);
  CHECK(result.bits == Bits(53));
}

TEST_CASE("a scaled model takes raw data and reports in raw units") {
  const Workload load = random_workload(Shape::parallel(2, 3, 2, 4), 7, 1);
  const Scaling scaling = {{{Exact(50), Exact::parse("0.1")}, {Exact(-3), Exact(1000)}}, {{Exact(7), Exact(3)}}};
  Samples<Exact> raw;
  for (std::size_t i = 0; i < 14; ++i) {
    const AffineScale& scale = scaling.inputs[i % 2];
    raw.inputs.emplace_back(scale.offset.to_rational() + scale.scale.to_rational() * Rational(load.samples.inputs[i]));
  }
  for (const double label : load.samples.labels) raw.labels.emplace_back(7 + 3 * Rational(label));

  const EncloseOptions options = {Accuracy::digits(GENERATE(6, 30)), true};
  const Enclosures plain = enclose(load.network, load.samples, {Accuracy::digits(60), true});
  const Enclosures scaled = enclose(Model{convert<Exact>(load.network), scaling}, raw, options);
  CHECK(scaled.risk->overlaps(9 * *plain.risk));
  CHECK(scaled.outputs[6].overlaps(7 + 3 * plain.outputs[6]));
  for (std::size_t i = 0; i < plain.gradient.size(); ++i) {
    CHECK(scaled.gradient[i].overlaps(9 * plain.gradient[i]));
    CHECK(has_digits(scaled.gradient[i], 6));
  }
}

TEST_CASE("has_digits compares the width with the value") {
  CHECK(has_digits(Interval::parse("[1, 1.0000009]", Bits(64)), 6));
  CHECK_FALSE(has_digits(Interval::parse("[1, 1.0000011]", Bits(64)), 6));
  CHECK(has_digits(Interval(), 100));
  CHECK_FALSE(has_digits(Interval(0.0, 1e-300), 1));
}

TEST_CASE("on any mix of scales, enclose holds the truth and has the digits that 1000 bits can give") {
  const char* seeds = std::getenv("SQUASHER_TEST_EFFORT");
  const int seed = GENERATE_COPY(range(0, 150 * (seeds != nullptr ? std::stoi(seeds) : 1)));
  CAPTURE(seed);
  std::mt19937_64 random(seed);
  const Shape shape = seed % 5 == 0   ? Shape::convolutional({2, 1}, {2, 1 + random() % 2, 1}, 1 + random() % 3)
                      : seed % 5 == 1 ? Shape::multilayer({{2, 2, Activation::tanh}, {2, 2, Activation::relu}, {2, 1}})
                                      : Shape::parallel(1 + random() % 2, 2, 1 + random() % 3, 1 + random() % 9);
  const Workload load = random_workload(shape, 1 + random() % 9, 2, {2, 2}, seed);
  Network<Exact> network = convert<Exact>(load.network);
  Samples<Exact> samples = convert<Exact>(load.samples);
  const char* odd[] = {"0", "1e-400", "-1e-30", "0.1", "-700.3", "1500", "-1e7", "3e12", "-1e30", "1e100", "-1e350"};
  for (auto* numbers : {&network.weights, &samples.inputs, &samples.labels}) {
    for (auto count = random() % 4; count > 0; --count) {
      (*numbers)[random() % numbers->size()] = Exact::parse(odd[random() % std::size(odd)]);
    }
  }
  const int digits = seed % 3 == 0 ? 25 : 6;
  const Enclosures result = enclose(network, samples, {Accuracy::digits(digits), true});
  const Enclosures fixed = enclose(network, samples, {Accuracy::bits(Bits(53)), true});
  const auto truth = risk_and_gradient(convert<Interval>(network, Bits(1000)), convert<Interval>(samples, Bits(1000)));
  const auto check = [&](const Interval& value, const Interval& at_53_bits, const Interval& expected) {
    CAPTURE(value, at_53_bits, expected);
    REQUIRE((value.overlaps(expected) && at_53_bits.overlaps(expected)));
    REQUIRE((has_digits(value, digits) || !has_digits(expected, digits + 10)));
  };
  check(*result.risk, *fixed.risk, truth.risk);
  for (std::size_t i = 0; i < truth.outputs.size(); ++i) check(result.outputs[i], fixed.outputs[i], truth.outputs[i]);
  for (std::size_t i = 0; i < truth.gradient.size(); ++i)
    check(result.gradient[i], fixed.gradient[i], truth.gradient[i]);
}

TEST_CASE("a huge weight on a tiny input needs no more bits than their product") {
  Workload load = random_workload(Shape::parallel(2, 3, 2, 4), 9, 1);
  load.network.weight(1, 0, 0, 2) = 0x1p1000;
  for (std::size_t sample = 0; sample < 9; ++sample) load.samples.inputs[2 * sample + 1] *= 0x1p-1060;
  CHECK(check_digits(load.network, load.samples, 6).bits == Bits(53));
}

TEST_CASE("steep subnets take scaled inputs, and samples on a steep neuron's edge") {
  // sigma(1e16 (x - 1/4) + 1) feeds a neuron whose tail depends on it to all of its digits.
  Network<Exact> network(Shape::parallel(1, {1, 1}, 3));
  for (std::size_t k = 0; k < 3; ++k) {
    const char* weights[] = {"-2499999999999999", "1e16", "-3e20", "1e20"};
    std::ranges::transform(weights, network.subnet(k).begin(), Exact::parse);
    network.outer(k) = Exact(1);
  }
  const Samples<Exact> samples = {{Exact(0.25), Exact(0.125), Exact(-3)}, {Exact(1), Exact(2), Exact(3)}};
  const Enclosures plain = check_digits(network, samples, 6);
  CHECK(plain.bits == Bits(128));

  const Samples<Exact> raw = {{Exact::parse("7.75"), Exact::parse("7.375"), Exact(-2)}, samples.labels};
  const Enclosures scaled = enclose(network, raw, {.gradient = true}, {{{Exact(7), Exact(3)}}, {}});
  CHECK(scaled.bits == Bits(128));
  for (std::size_t i = 0; i < plain.gradient.size(); ++i) {
    CHECK((scaled.gradient[i].overlaps(plain.gradient[i]) && has_digits(scaled.gradient[i], 6)));
  }
}
