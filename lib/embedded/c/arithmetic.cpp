#include <algorithm>

#include "embedded/c/text.hpp"
#include "embedded/kernels.hpp"

namespace squasher::embedded {
namespace {

constexpr std::string_view types = R"(typedef {word} @_word;
typedef {sum} @_sum;

/* Thumb-1 has no instructions for saturation or pairs, whatever the compiler announces. */
#if defined(__GNUC__) && (defined(__thumb2__) || !defined(__thumb__))
#define @_ASSEMBLY
#endif

/* Inlined, the layers would compete for registers and copy their words about the stack. */
#if defined(__GNUC__)
#define @_APART __attribute__((noinline))
#define @_MAYBE_UNUSED __attribute__((unused))
#else
#define @_APART
#define @_MAYBE_UNUSED
#endif

#define @_MAC(s, w, x) ((s) += (@_sum)(w) * (x))

static inline @_MAYBE_UNUSED @_sum @_clamp(@_sum v, @_sum low, @_sum high) {{
  return v < low ? low : v > high ? high : v;
}}
)";

constexpr std::string_view pairs = R"(
/* @_MAC2 is s += w[0] * x[0] + w[1] * x[1], which is one instruction on cores with the DSP extension.
   @_MAC4 also does it for t, with the next two weights. */
#if defined(@_ASSEMBLY) && defined(__ARM_FEATURE_SIMD32)
typedef int32_t __attribute__((may_alias)) @_pair;
#define @_ALIGNED __attribute__((aligned(4)))
#define @_PAIR(p) (*(const @_pair *)(const void *)(p))
#define @_MAC2(s, w, x) __asm__("{one}" : "+r"(s) : "r"(@_PAIR(w)), "r"(@_PAIR(x)))
#define @_MAC4(s, t, w, x) \
  __asm__("{two}" \
          : "+&r"(s), "+r"(t) : "r"(@_PAIR(w)), "r"(@_PAIR((w) + 2)), "r"(@_PAIR(x)))
#else
#define @_ALIGNED
#define @_MAC2(s, w, x) (@_MAC(s, (w)[0], (x)[0]), @_MAC(s, (w)[1], (x)[1]))
#define @_MAC4(s, t, w, x) (@_MAC2(s, w, x), @_MAC2(t, (w) + 2, x))
#endif
)";

/// The instruction that adds the two products of operands w and x to operand s.
std::string dual_multiply_add(const Variant& variant, int s, int w, int x) {
  if (variant.sum_bits == 32) return fmt::format("smlad %{0}, %{1}, %{2}, %{0}", s, w, x);
  return fmt::format("smlald %Q{0}, %R{0}, %{1}, %{2}", s, w, x);
}

constexpr std::string_view left_shift = R"(
/* s * 2^-shift, rounded down. A result beyond 2^{top} stops there, far past the end of the table. */
static inline @_sum @_rescale(@_sum s, int shift) {{
  @_sum most;
  if (shift >= 0) return s >> shift;
  most = (@_sum)1 << ({top} + shift);
  return @_clamp(s, -most, most) * ((@_sum)1 << -shift);
}}
)";

constexpr std::string_view linear_kernel = R"(
/* sigma(z * {scale} * 2^-{argument}) - 1/2, with {result} fraction bits.
   A word is a line's left end, and its low bits are the slope. */
static inline @_word @_sigmoid(@_sum z) {{
  const int32_t at = @_saturate_argument(z);
  const int32_t line = (@_table + {middle})[at >> {position}];
  return (@_word)((line + (line & {slope_mask}) * (at & {position_mask})) >> {drop});
}}
)";

constexpr std::string_view polynomial_kernel = R"(
/* sigma(z) - 1/2, from {argument} to {result} fraction bits. The table has a polynomial per segment for sigma(-|z|),
   in the position u inside the segment, which runs from -1/2 to 1/2 with 32 fraction bits. */
static @_word @_sigmoid(@_sum z) {{
  const @_sum clamped = @_clamp(z, -{limit}, {limit});
  const @_sum size = clamped < 0 ? -clamped : clamped;
  const int32_t *c = @_table + (int)(size >> {position}) * {terms};
  const int32_t u = ((int32_t)(size & {position_mask}) - {half_segment}) * {stretch};
  int32_t tail = 0;
  int32_t result;
{horner}  result = (int32_t)((({rounded_half} - c[0] * (int64_t){per_constant}) - tail) >> {drop});
  return (@_word)(z < 0 ? -result : result);
}}
)";

/// `@_<name>(v)` clamps v to a range of 2^bits integers that starts at 0 or is centred on it.
std::string saturation(const Variant& variant, std::string_view name, WordRange range, int bits) {
  const std::string portable =
      fmt::format("return (int32_t)@_clamp(v, {}, {});", c_integer(range.lower), c_integer(range.upper));
  if (variant.sum_bits == 64) return fmt::format("\nstatic inline int32_t @_{}(@_sum v) {{ {} }}\n", name, portable);
  return fmt::format(R"(
static inline int32_t @_{}(@_sum v) {{
#if defined(@_ASSEMBLY) && defined(__ARM_FEATURE_SAT)
  __asm__("{} %0, #{}, %0" : "+r"(v) : : "cc");
  return v;
#else
  {}
#endif
}}
)",
                     name, range.lower == 0 ? "usat" : "ssat", bits, portable);
}

constexpr std::int64_t mask(int bits) { return (std::int64_t{1} << bits) - 1; }

template <class Kernel>
CPart table_of(Kernel kernel) {
  return c_array("@_table", 32, {kernel.table.begin(), kernel.table.end()});
}

CPart kernel_of(const Variant& variant, Sigmoid16 kernel) {
  using fmt::arg;
  CPart part = table_of(kernel);
  const int argument_width = std::bit_width(static_cast<std::uint32_t>(kernel.limit));
  part.text += saturation(variant, "saturate_argument", WordRange::of_bits(argument_width), argument_width);
  part.text += fmt::format(fmt::runtime(linear_kernel), arg("scale", kernel.argument_scale),
                           arg("argument", kernel.argument_bits), arg("result", kernel.result_bits),
                           arg("middle", kernel.segments / 2), arg("position", kernel.position_bits),
                           arg("slope_mask", mask(kernel.slope_bits)), arg("position_mask", mask(kernel.position_bits)),
                           arg("drop", kernel.fine_bits - kernel.result_bits));
  return part;
}

template <PolynomialLayout Layout>
CPart kernel_of(const Variant& /*variant*/, PolynomialSigmoid<Layout> kernel) {
  using fmt::arg;
  std::string horner;
  for (std::size_t k = Layout.degree; k > 0; --k) {
    horner += fmt::format("  tail = (int32_t)(((int64_t)(tail + c[{}]) * u) >> 32);\n", k);
  }
  const int drop = kernel.fine_bits - kernel.result_bits;
  const std::int64_t rounded_half = (std::int64_t{1} << (kernel.fine_bits - 1)) + (std::int64_t{1} << (drop - 1));
  CPart part = table_of(kernel);
  part.size.code = 100 + 8 * Layout.degree;
  part.text += fmt::format(
      fmt::runtime(polynomial_kernel), arg("argument", kernel.argument_bits), arg("result", kernel.result_bits),
      arg("limit", c_integer(kernel.limit)), arg("position", kernel.position_bits), arg("terms", kernel.terms),
      arg("position_mask", c_integer(mask(kernel.position_bits))),
      arg("half_segment", c_integer(mask(kernel.position_bits - 1) + 1)),
      arg("stretch", c_integer(mask(32 - kernel.position_bits) + 1)), arg("horner", horner),
      arg("rounded_half", c_integer(rounded_half)), arg("per_constant", 1 << Layout.step_bits), arg("drop", drop));
  return part;
}

}  // namespace

CPart c_arithmetic(const Program& program) {
  using fmt::arg;
  const Variant& variant = program.variant;
  const auto any_layer = [&](auto is) { return std::any_of(program.layers.begin(), program.layers.end(), is); };
  const auto has = [&](Activation activation) {
    return any_layer([=](const ProgramLayer& layer) { return layer.shape.activation == activation; });
  };

  CPart part{
      fmt::format(fmt::runtime(types), arg("word", c_type(variant.word_bits)), arg("sum", c_type(variant.sum_bits)))};
  if (variant.word_bits == 16) {
    part.text +=
        fmt::format(fmt::runtime(pairs), arg("one", dual_multiply_add(variant, 0, 1, 2)),
                    arg("two", dual_multiply_add(variant, 0, 2, 4) + "\\n\\t" + dual_multiply_add(variant, 1, 3, 4)));
  }
  if (any_layer(shifts_left)) part.text += fmt::format(fmt::runtime(left_shift), arg("top", variant.sum_bits - 2));
  if (has(Activation::sigmoid) || has(Activation::tanh)) {
    part += with_kernel(variant, [&](auto kernel) { return kernel_of(variant, kernel); });
  }
  if (has(Activation::relu)) {
    part.text += saturation(variant, "relu", clamped_words(variant, Activation::relu), variant.word_bits - 1);
  }
  if (has(Activation::identity)) {
    part.text += saturation(variant, "saturate", clamped_words(variant, Activation::identity), variant.word_bits);
  }
  return part;
}

}  // namespace squasher::embedded
