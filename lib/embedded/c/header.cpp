#include <algorithm>

#include "embedded/c/text.hpp"
#include "squasher/scalars/random.hpp"

namespace squasher::embedded {
namespace {

constexpr std::string_view header =
    R"(/* @: a neural network in integer arithmetic, written by squasher. No operation in it can overflow.

   An integer stands for the value offset + integer * 2^-fraction_bits. To make an input, round
   (value - offset) * 2^fraction_bits to the nearest integer and keep it within the type.
   Without floating point, use the offset in steps: value = (offset_steps + integer) * 2^-fraction_bits.
   The lists below are initializers, as in: static const int32_t steps[] = $_INPUT_OFFSET_STEPS;
   Those of _OFFSET_REAL, _UNIT and _ERROR_BOUND are doubles, and the others integers.
   Where a unit was chosen that is no power of two, _UNIT stands for 2^-fraction_bits, and there is no _FRACTION_BITS. */
#ifndef $_NETWORK_H
#define $_NETWORK_H

#include <stdint.h>

/* The same in the source, the self-test and the certificate of this run. */
#define $_FINGERPRINT 0x`U

/* C leaves >> on a negative number to the compiler. This does not compile unless it rounds down. */
extern char @_shifts_round_down[(((((int64_t)-3) >> 1) == -2) && ((((int32_t)-3) >> 1) == -2)) ? (1) : (-1)];

/* On an AVR, GNU C keeps the constants in flash. */
#if defined(__FLASH) && !defined(__STRICT_ANSI__)
#define $_ROM __flash
#else
#define $_ROM
#endif
{fractions}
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

/* The same. It returns 0 if no value saturated, and 1 if one may have. The bounds hold either way.
   If $_CAN_SATURATE is 0, the formats are proved to hold every value of the network. */
#define $_CAN_SATURATE {can_saturate}
int @_run_checked(const {word} *input, {word} *output);

/* Reads every weight and table. */
uint32_t @_checksum(void);

/* In @_selftest.c: 0 if the build is right. It counts the wrong outputs on known vectors, and a wrong checksum. */
int @_selftest(void);

#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr std::string_view fraction_warning = R"(
/* An integer type would silently cut off a fraction, so a list of _OFFSET that has one makes the compiler object. */
#if defined(__GNUC__)
typedef int @_fraction __attribute__((deprecated("an offset has a fraction; use _OFFSET_STEPS or _OFFSET_REAL")));
#endif
)";

constexpr std::string_view threshold = R"(
/* The class is whether the output is above {}. The network in real arithmetic is above it if the integer is at least
   threshold + margin, and below it if the integer is at most threshold - margin. */
#define $_CLASS_THRESHOLD {}
#define $_CLASS_MARGIN {}
)";

constexpr std::string_view margin = R"(
/* The outputs are class scores in one format. If one exceeds every other by at least this integer, the network in real
   arithmetic picks the same class. */
#define $_CLASS_MARGIN {}
)";

constexpr std::string_view self_test =
    R"(
static const $_ROM struct {{
  {word} input[$_INPUTS];
  {word} output[$_OUTPUTS];
}} @_vectors[{count}] = {{
{vectors}}};

int @_selftest(void) {{
  int wrong = @_checksum() != UINT32_C({checksum});
  for (int vector = 0; vector < {count}; ++vector) {{
    {word} input[$_INPUTS];
    {word} output[$_OUTPUTS];
    for (int32_t j = 0; j < $_INPUTS; ++j) input[j] = @_vectors[vector].input[j];
    @_run(input, output);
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
  std::string text = exact_decimal(number);
  if (const std::size_t slash = text.find('/'); slash != std::string::npos)
    return "(" + text.insert(slash, ".0") + ".0)";
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

bool has_fraction(const PortFormat& port) { return Rational(floor(port.offset)) != port.offset; }

std::string plain_offset(const PortFormat& port) {
  if (has_fraction(port)) return c_double(port.offset) + " + (@_fraction)0";
  const Integer whole = floor(port.offset);
  return whole.fits_int64() ? c_integer(whole.to_int64()) : c_double(port.offset);
}

bool has_offset_in_steps(const PortFormat& port) {
  const Integer steps = floor(port.offset / port.unit());
  return steps.fits_int64() && port.unit() * steps == port.offset;
}

std::string offset_in_steps(const PortFormat& port) { return c_integer(floor(port.offset / port.unit()).to_int64()); }

std::string decision(const Quantized& quantized) {
  if (!quantized.class_margin) return "";
  const std::string lead = quantized.class_margin->to_string();
  if (!quantized.class_threshold) return fmt::format(margin, lead);
  return fmt::format(threshold, exact_decimal(quantized.class_threshold->value),
                     quantized.class_threshold->integer.to_string(), lead);
}

std::string formats(const std::string& side, const std::vector<PortFormat>& ports) {
  std::string text = list_macro(side + "_OFFSET", ports, plain_offset);
  if (std::ranges::all_of(ports, has_offset_in_steps))
    text += list_macro(side + "_OFFSET_STEPS", ports, offset_in_steps);
  text += list_macro(side + "_OFFSET_REAL", ports, [](const PortFormat& port) { return c_double(port.offset); });
  if (std::ranges::any_of(ports, [](const PortFormat& port) { return port.factor != 1; })) {
    return text + list_macro(side + "_UNIT", ports, [](const PortFormat& port) { return c_double(port.unit()); });
  }
  return text + list_macro(side + "_FRACTION_BITS", ports,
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
  const bool fractions =
      std::ranges::any_of(program.inputs, has_fraction) || std::ranges::any_of(program.outputs, has_fraction);
  return fmt::format(fmt::runtime(header), arg("fractions", fractions ? fraction_warning : ""),
                     arg("inputs", program.inputs.size()), arg("outputs", program.outputs.size()),
                     arg("input_formats", formats("INPUT", program.inputs)), arg("limits", limits),
                     arg("output_formats", formats("OUTPUT", program.outputs)), arg("bounds", bounds),
                     arg("margin", decision(quantized)), arg("can_saturate", program.can_saturate() ? 1 : 0),
                     arg("word", c_type(program.variant.word_bits)));
}

std::string c_self_test(const Program& program, std::uint32_t checksum) {
  using fmt::arg;
  const int count = program.inputs.size() <= 64 ? 16 : 5;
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
                     arg("vectors", vectors), arg("checksum", checksum));
}

}  // namespace squasher::embedded
