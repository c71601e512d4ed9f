#include <algorithm>

#include "embedded/c/text.hpp"
#include "embedded/kernels.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::embedded {
namespace {

constexpr std::string_view header =
    R"(/* @: a neural network in integer arithmetic, written by squasher. No operation in it can overflow.

   An integer stands for the value offset + integer * 2^-fraction_bits. To make an input, round
   (value - offset) * 2^fraction_bits to the nearest integer and keep it within the type.
   The lists below are initializers, as in: static const double offset[] = $_INPUT_OFFSET; */
#ifndef $_NETWORK_H
#define $_NETWORK_H

#include <stdint.h>

#define $_INPUTS {inputs}
{input_formats}/* The box. An input outside it is treated as the nearest one inside. */
{limits}
#define $_OUTPUTS {outputs}
{output_formats}
/* Proved bounds on the distance from the network in real arithmetic: for any real input in the box, rounded to
   nearest, and for the inputs that the format holds exactly. */
{bounds}{margin}
#ifdef __cplusplus
extern "C" {{
#endif

/* Keeps no state. The two arrays may overlap. */
void @_run(const {word} *input, {word} *output);

/* In @_selftest.c: the number of wrong outputs on known vectors, which is 0 if the build is right. */
int @_selftest(void);

#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr std::string_view margin = R"(
/* The outputs are logits in one format. If one exceeds every other by at least this integer, the network in real
   arithmetic picks the same class. */
#define $_CLASS_MARGIN {}
)";

constexpr std::string_view self_test =
    R"(/* Known vectors for @_run, written by squasher. With -D$_SELFTEST_MAIN this file is a program. */
#include "@.h"

static const struct {{
  {word} input[$_INPUTS];
  {word} output[$_OUTPUTS];
}} @_vectors[{count}] = {{
{vectors}}};

int @_selftest(void) {{
  int wrong = 0;
  for (int vector = 0; vector < {count}; ++vector) {{
    {word} output[$_OUTPUTS];
    @_run(@_vectors[vector].input, output);
    for (int32_t k = 0; k < $_OUTPUTS; ++k) wrong += output[k] != @_vectors[vector].output[k];
  }}
  return wrong;
}}

#ifdef $_SELFTEST_MAIN
int main(void) {{ return @_selftest() != 0; }}
#endif
)";

/// `#define $_<name> {text(item), ...}`.
template <class Item, class Text>
std::string list_macro(std::string_view name, const std::vector<Item>& items, Text text) {
  std::vector<std::string> texts(items.size());
  std::transform(items.begin(), items.end(), texts.begin(), text);
  std::string list;
  for (const char c : c_list(texts, "    ")) list += c == '\n' ? std::string(" \\\n") : std::string(1, c);
  return fmt::format("#define $_{} {{{}}}\n", name, list);
}

std::string c_double(const Rational& number) {
  const std::string text = exact_decimal(number);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string formats(const std::string& side, const std::vector<PortFormat>& ports) {
  return list_macro(side + "_OFFSET", ports, [](const PortFormat& port) { return c_double(port.offset); }) +
         list_macro(side + "_FRACTION_BITS", ports,
                    [](const PortFormat& port) { return c_integer(port.fraction_bits); });
}

/// The ends of the type, two corners, and seeded points of the box.
std::int32_t test_input(int vector, WordRange box, WordRange type, RandomStream& random) {
  const std::array ends = {type.lower, type.upper, box.lower, box.upper};
  return static_cast<std::int32_t>(vector < 2   ? ends.at(vector)
                                   : vector < 4 ? ends.at(2 + random.index(2))
                                                : random.integer(box.lower, box.upper));
}

}  // namespace

std::string c_header(const Quantized& quantized) {
  using fmt::arg;
  const Program& program = quantized.program;
  const std::string limits =
      list_macro("INPUT_MIN", program.inputs, [](const PortFormat& port) { return c_integer(port.range.lower); }) +
      list_macro("INPUT_MAX", program.inputs, [](const PortFormat& port) { return c_integer(port.range.upper); });
  const std::string bounds =
      list_macro("ERROR_BOUND", quantized.errors, [](const OutputError& error) { return c_double(error.bound); }) +
      list_macro("ERROR_BOUND_ON_GRID", quantized.errors,
                 [](const OutputError& error) { return c_double(error.bound_on_grid); });
  return fmt::format(
      fmt::runtime(header), arg("inputs", program.inputs.size()), arg("outputs", program.outputs.size()),
      arg("input_formats", formats("INPUT", program.inputs)), arg("limits", limits),
      arg("output_formats", formats("OUTPUT", program.outputs)), arg("bounds", bounds),
      arg("margin", quantized.class_margin ? fmt::format(margin, quantized.class_margin->to_string()) : ""),
      arg("word", c_type(program.variant.word_bits)));
}

std::string c_self_test(const Program& program) {
  using fmt::arg;
  constexpr int count = 16;
  RandomStream random(1);
  std::string vectors;
  for (int vector = 0; vector < count; ++vector) {
    std::vector<std::int32_t> input(program.inputs.size());
    for (std::size_t j = 0; j < input.size(); ++j) {
      input[j] = test_input(vector, program.inputs[j].range, WordRange::of_bits(program.variant.word_bits), random);
    }
    vectors += fmt::format("    {{{{{}}},\n     {{{}}}}},\n", c_list(c_integers(input), "      "),
                           c_list(c_integers(run(program, input)), "      "));
  }
  return fmt::format(fmt::runtime(self_test), arg("word", c_type(program.variant.word_bits)), arg("count", count),
                     arg("vectors", vectors));
}

}  // namespace squasher::embedded
