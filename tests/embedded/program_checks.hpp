#pragma once

// All that `quantize` claims, checked on the compiled C.

#include "embedded/compiled_network.hpp"
#include "embedded/model_list.hpp"
#include "squasher/scalars/random.hpp"
#include "support/catch.hpp"

namespace squasher::testing {

inline constexpr std::array<Variant, 7> variants = {
    {{16, 32}, {32, 64}, {16, 64}, {16, 32, true}, {32, 64, true}, {16, 64, true}, {16, 32, false, true}}};

inline QuantizeOptions options_for(const Variant& variant, double effort = 0.02) {
  return {variant.word_bits,
          variant.sum_bits,
          variant.small_table,
          {},
          effort,
          0,
          variant.byte_weights ? std::optional(8) : std::nullopt};
}

/// Any integers, often the type's ends: the C code matches the simulator, and acts as at the nearest point of the box.
inline void check_same_bits(const Program& program, const CompiledNetwork& compiled) {
  CHECK(compiled.self_test() == 0);
  RandomStream random(5);
  const WordRange type = WordRange::of_bits(program.variant.word_bits);
  for (int trial = 0; trial < 200; ++trial) {
    Integers input;
    Integers clamped;
    for (const PortFormat& port : program.inputs) {
      const std::array choices = {type.lower, type.upper, random.integer(type.lower, type.upper),
                                  random.integer(port.range.lower, port.range.upper)};
      const std::int64_t word = choices.at(trial % 2 == 0 ? 3 : random.index(4));
      input.push_back(static_cast<std::int32_t>(word));
      clamped.push_back(static_cast<std::int32_t>(std::clamp(word, port.range.lower, port.range.upper)));
    }
    REQUIRE(compiled(input) == run(program, clamped));
  }
}

/// Exact inputs and an enclosure of the model, so this also holds where doubles cancel.
inline void check_exactly(const BoxedModel& boxed, const Quantized& quantized, const CompiledNetwork& compiled,
                          int trials) {
  const Program& program = quantized.program;
  const Graph graph = graph_of(boxed.model);
  const std::vector<Interval> weights = graph.weights_as<Interval>(Bits{256});
  RandomStream random(6);
  for (int trial = 0; trial < trials; ++trial) {
    const bool on_grid = trial % 2 == 0;
    std::vector<Interval> sample;
    Integers words;
    for (std::size_t j = 0; j < boxed.box.size(); ++j) {
      const Range& range = boxed.box[j];
      const PortFormat& port = program.inputs[j];
      const Rational share = random.chance(0.4) ? Rational(random.index(2)) : Rational(random.uniform());
      const Rational x = *range.low + share * (*range.high - *range.low);
      words.push_back(static_cast<std::int32_t>(round((x - port.offset) / port.unit()).to_int64()));
      sample.emplace_back(on_grid ? port.value(words.back()) : x, Bits{256});
    }
    const std::vector<Interval> wanted = graph_outputs(graph, weights, sample, Bits{256});
    const Integers got = compiled(words);
    for (std::size_t k = 0; k < got.size(); ++k) {
      const Interval error = abs(wanted[k] - program.outputs[k].value(got[k]));
      const Rational& bound = on_grid ? quantized.errors[k].bound_on_grid : quantized.errors[k].bound;
      CAPTURE(words, k, on_grid, error, bound.to_double());
      REQUIRE(greater(error, bound) != Verdict::proved);
    }
  }
}

inline void check_formats(const InputBox& box, const Program& program) {
  const WordRange type = WordRange::of_bits(program.variant.word_bits);
  for (std::size_t j = 0; j < box.size(); ++j) {
    CHECK(program.inputs[j].value(type.lower) <= *box[j].low);
    CHECK(program.inputs[j].value(type.upper) >= *box[j].high);
  }
}

/// Checks all that is claimed about a program. Returns the worst ratio of an output's bound to the error found.
inline double check_program(const BoxedModel& boxed, const Quantized& quantized, std::size_t trials,
                            const char* flags = with_ubsan) {
  const Program& program = quantized.program;
  CAPTURE(program.variant.word_bits, program.variant.sum_bits, program.variant.small_table);
  const CompiledNetwork compiled(quantized, flags);
  check_formats(boxed.box, program);
  check_same_bits(program, compiled);
  check_exactly(boxed, quantized, compiled, 20);
  if (trials == 0) return 0;

  std::vector<std::array<double, 3>> sides;
  sides.reserve(boxed.box.size());
  for (std::size_t j = 0; j < boxed.box.size(); ++j) {
    sides.push_back(
        {boxed.box[j].low->to_double(), boxed.box[j].high->to_double(), 0.4999 * program.inputs[j].unit().to_double()});
  }
  RandomStream random(7);
  const auto nudge = [&](std::vector<double>& x) {
    for (std::size_t j = 0; j < x.size(); ++j)
      x[j] = std::clamp(x[j] + random.sign() * sides[j][2], sides[j][0], sides[j][1]);
  };
  const std::vector<double> on_grid = largest_errors(boxed.model, program, compiled, trials);
  const std::vector<double> anywhere = largest_errors(boxed.model, program, compiled, trials / 4, nudge);
  double ratio = 0;
  for (std::size_t k = 0; k < on_grid.size(); ++k) {
    const OutputError& error = quantized.errors[k];
    CHECK(on_grid[k] <= error.bound_on_grid.to_double());
    CHECK(anywhere[k] <= error.bound.to_double());
    ratio = std::max(ratio, error.bound_on_grid.to_double() / on_grid[k]);
  }
  return ratio;
}

}  // namespace squasher::testing
