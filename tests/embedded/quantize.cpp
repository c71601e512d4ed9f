#include "embedded/program_checks.hpp"
#include "embedded/proof/overflow.hpp"
#include "embedded/random_models.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/io/model_file.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

TEST_CASE("on the trained networks the bound is at most 3 times the error found") {
  for (const ListedModel& listed : {iris, diabetes, cancer}) {
    CAPTURE(listed.name);
    const BoxedModel boxed = load(listed);
    CHECK(check_program(boxed, quantize(boxed.model, boxed.box), 200'000, "-O2") <= 3);
    for (const Variant& variant : variants)
      check_program(boxed, quantize(boxed.model, boxed.box, options_for(variant)), 5000);
  }
}

TEST_CASE("the sigmoid and tanh controllers stay within their bounds") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  for (const ListedModel& listed : smooth_controllers) {
    CAPTURE(listed.name);
    const BoxedModel boxed = load(listed);
    const double ratio = check_program(boxed, quantize(boxed.model, boxed.box, {.effort = 0.2}), 10'000);
    if (listed.name == cart_pole.name) CHECK(ratio <= 6);
    check_program(boxed, quantize(boxed.model, boxed.box, options_for({32, 64})), 3000);
  }
}

TEST_CASE("the ReLU controllers are proved to 1e-5 at 32 bits") {
  SKIP_WITHOUT_EXTERNAL_FILES();
  for (const ListedModel& listed : aster_benchmarks) {
    CAPTURE(listed.name);
    const BoxedModel boxed = load(listed);
    const Quantized wide =
        quantize(boxed.model, boxed.box, {.word_bits = 32, .tolerance = Rational(1, 100'000), .effort = 0.1});
    CHECK(wide.worst_bound() <= Rational(1, 100'000));
    check_program(boxed, wide, 2000);
    check_program(boxed, quantize(boxed.model, boxed.box, options_for({16, 32})), 2000);
  }
}

/// Doubles are no reference where their own rounding is of the bound's size.
bool doubles_suffice(const BoxedModel& boxed, const Quantized& quantized) {
  std::vector<Interval> point;
  for (const Range& range : boxed.box)
    point.emplace_back(*range.high + Rational(1, 3) * (*range.low - *range.high), Bits{53});
  const auto outputs = enclose(boxed.model, Samples<Interval>{point}, {Accuracy::bits(Bits{53}), false, 1}).outputs;
  const auto& weights = std::get<Network<Exact>>(boxed.model.network).weights;
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (1000 * outputs[k].width().approx_double() > quantized.errors[k].bound_on_grid.to_double()) return false;
  }
  return std::all_of(weights.begin(), weights.end(), [](const Exact& w) { return std::abs(w.to_double()) < 1e9; });
}

void check_random_models(std::uint64_t first, std::uint64_t count) {
  std::uint64_t searched = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);
    const BoxedModel boxed = random_model(seed);
    const Quantized quantized =
        quantize(boxed.model, boxed.box, options_for(variants.at(seed % variants.size()), 0.01));
    const bool search = doubles_suffice(boxed, quantized);
    check_program(boxed, quantized, search ? 10'000 : 0);
    searched += search ? 1 : 0;
  }
  CHECK(2 * searched > count);
}

TEST_CASE("random networks on boxes in mixed units stay within their bounds") { check_random_models(0, 72); }

TEST_CASE("many more random networks stay within their bounds", "[.long]") { check_random_models(1000, 1500); }

TEST_CASE("inputs in mixed units each keep their own precision") {
  const BoxedModel boxed{multilayer({{2, 2, Activation::sigmoid}, {2, 1, Activation::identity}},
                                    {"-490", "10", "-1e-4", "230", "-5", "2e-4", "0.5", "1", "-2"}),
                         parse_box("49.9:50.1,90000:110000", 2)};
  const Quantized quantized = quantize(boxed.model, boxed.box);
  CHECK(quantized.program.inputs[0].fraction_bits == 18);
  CHECK(quantized.program.inputs[1].fraction_bits == 1);
  CHECK(quantized.worst_bound() < Rational(2, 10'000));
  CHECK(check_program(boxed, quantized, 100'000) < 1.5);
}

TEST_CASE("the printed 16-bit sigmoid is monotone and within 0.7 ulp on every input") {
  const Model model = multilayer({{1, 1, Activation::sigmoid}}, {"0", "1"});
  for (const bool small_table : {false, true}) {
    const Quantized quantized = quantize(model, parse_box("-8:32767/4096", 1), {.small_table = small_table});
    REQUIRE((quantized.program.inputs[0].fraction_bits == 12 && quantized.program.outputs[0].fraction_bits == 15));
    CHECK(quantized.errors[0].bound_on_grid <= Rational(7, 327'680));
    const CompiledNetwork compiled(quantized, with_ubsan);
    Integers results;
    double worst = 0;
    for (std::int32_t z = -32768; z <= 32767; ++z) {
      results.push_back(compiled(Integers{z}).front());
      worst = std::max(worst, std::abs(16384 + results.back() - 32768 * sigmoid(z / 4096.0)));
    }
    CHECK(std::is_sorted(results.begin(), results.end()));
    CHECK(worst <= 32768 * quantized.errors[0].bound_on_grid.to_double());
  }
}

TEST_CASE("extreme weights and boxes give a true bound") {
  const auto [weight, box] = GENERATE(table<const char*, const char*>({{"1e200", "-1:1"},
                                                                       {"1e-300", "-1:1"},
                                                                       {"1e-400", "-1e200:1e200"},
                                                                       {"1e100", "1e-100:2e-100"},
                                                                       {"3", "1e-400:2e-400"},
                                                                       {"1e-20", "1e20:100000000000000000001"},
                                                                       {"0", "1/3:1/3"}}));
  CAPTURE(weight, box);
  for (const Activation activation : {Activation::sigmoid, Activation::relu}) {
    const BoxedModel boxed{
        multilayer({{1, 2, activation}, {2, 1, Activation::identity}}, {"0", weight, "-1", weight, "0", "1", "-2"}),
        parse_box(box, 1)};
    const Variant variant = activation == Activation::relu ? Variant{32, 64} : Variant{};
    check_program(boxed, quantize(boxed.model, boxed.box, options_for(variant)), 0);
  }
}

TEST_CASE("what integers cannot hold is refused") {
  const Model huge = multilayer({{1, 1, Activation::sigmoid}}, {"0", "1e400"});
  CHECK_THROWS_WITH(quantize(huge, parse_box("-1:1", 1)), ContainsSubstring("neuron 1 of layer 1"));
  CHECK_THROWS_AS(quantize(huge, parse_box("0:1e300", 1)), InputError);
  CHECK_THROWS_AS(quantize(huge, parse_box("0:1", 2)), InputError);
}

TEST_CASE("the overflow proof covers partial sums, to the last unit") {
  const std::array<WordRange, 2> below = {{{32767, 32767}, {32767, 32767}}};
  const std::int64_t room = WordRange::of_bits(32).upper - 32767 * 32767;
  const auto passes = [&](std::int64_t bias) {
    return embedded::row_range({}, {{32767, -32767}, bias, 1, 16}, below).has_value();
  };
  CHECK((passes(room) && passes(-room - 1)));
  CHECK_FALSE((passes(room + 1) || passes(-room - 2)));
}

TEST_CASE("a tolerance picks the cheapest variant that meets it") {
  const BoxedModel boxed = load(cancer);
  const auto chosen = [&](const char* tolerance) {
    const Quantized quantized =
        quantize(boxed.model, boxed.box, {.tolerance = Rational::parse(tolerance), .effort = 0.02});
    CHECK(quantized.meets_tolerance == (quantized.worst_bound() <= Rational::parse(tolerance)));
    return std::tuple(quantized.program.variant.word_bits, quantized.program.variant.sum_bits,
                      quantized.meets_tolerance);
  };
  CHECK(chosen("0.1") == std::tuple(16, 32, true));
  CHECK(chosen("0.0043") == std::tuple(16, 64, true));
  CHECK(chosen("1e-5") == std::tuple(32, 64, true));
  CHECK(chosen("1e-12") == std::tuple(32, 64, false));
}

TEST_CASE("a lead of the class margin gives the model's class") {
  BoxedModel boxed = load(iris);
  boxed.model.softmax = true;
  const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.1});
  const Program& program = quantized.program;
  const std::int64_t margin = quantized.class_margin.value().to_int64();
  CHECK(ldexp(Rational(margin - 1), -program.outputs[0].fraction_bits) <= 2 * quantized.worst_bound());
  for (const PortFormat& port : program.outputs) CHECK(port.value(1) == program.outputs[0].value(1));

  Reference reference(boxed.model);
  const Decoder decode(program.inputs);
  int near_ties = 0;
  for (std::int32_t step = 0; step < 200'000; ++step) {
    const Integers input = {0, 0, step / 8 - 12'000, step % 8 * 1000};
    Integers logits = run(program, input);
    const auto winner = std::max_element(logits.begin(), logits.end()) - logits.begin();
    std::sort(logits.rbegin(), logits.rend());
    if (logits[0] - logits[1] < margin || logits[0] - logits[1] > margin + 2) continue;
    ++near_ties;
    const std::vector<double> real = reference(decode(input));
    REQUIRE(std::max_element(real.begin(), real.end()) - real.begin() == winner);
  }
  CHECK(near_ties > 0);
}

TEST_CASE("the printed code does not depend on the thread count") {
  const BoxedModel boxed = load(diabetes);
  const CCode one = print_c(quantize(boxed.model, boxed.box, {.effort = 0.2, .threads = 1}), "net");
  const CCode three = print_c(quantize(boxed.model, boxed.box, {.effort = 0.2, .threads = 3}), "net");
  CHECK((one.header == three.header && one.source == three.source));
}

}  // namespace
}  // namespace squasher::testing
