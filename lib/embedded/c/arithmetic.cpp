#include <bit>

#include "embedded/c/text.hpp"
#include "embedded/program/kernels.hpp"

namespace squasher::embedded {
namespace {

using fmt::arg;

constexpr std::string_view extensions = R"(
/* Inlined, the layers would compete for registers and copy their words about the stack. */
#if defined(__GNUC__)
#define @_APART __attribute__((noinline))
#else
#define @_APART
#endif

/* Thumb-1 has no instructions for saturation or pairs, whatever the compiler announces. */
#if defined(__GNUC__) && (defined(__thumb2__) || !defined(__thumb__))
#define @_ASSEMBLY
#endif
#if defined(@_ASSEMBLY) && defined(__ARM_FEATURE_SIMD32)
#define @_DSP
#define @_ALIGNED __attribute__((aligned(4)))
#else
#define @_ALIGNED
#endif
)";

constexpr std::string_view pairs = R"(
/* @_MAC2 is s += w[0] * x[0] + w[1] * x[1], which is one instruction on cores with the DSP extension.
   @_MAC4 also does it for t, with the next two weights. */
#if defined(@_DSP)
typedef int32_t __attribute__((may_alias)) @_pair;
#define @_PAIR(p) (*(const @_pair *)(const void *)(p))
#define @_MAC2(s, w, x) __asm__("{one}" : "+r"(s) : "r"(@_PAIR(w)), "r"(@_PAIR(x)))
#define @_MAC4(s, t, w, x) \
  __asm__("{two}" \
          : "+&r"(s), "+r"(t) : "r"(@_PAIR(w)), "r"(@_PAIR((w) + 2)), "r"(@_PAIR(x)))
#else
#define @_MAC2(s, w, x) (@_MAC(s, (w)[0], (x)[0]), @_MAC(s, (w)[1], (x)[1]))
#define @_MAC4(s, t, w, x) (@_MAC2(s, w, x), @_MAC2(t, (w) + 2, x))
#endif
)";

constexpr std::string_view packed = R"(
/* Two rows of bytes a and b are stored as the words 256 a + b. Their sums are s and t.
   @_BOTH adds the products with one word. @_FOUR does so for four, and moves the pointers on; @_EIGHT is the same for
   two such pairs of rows. With the DSP extension, s first holds 256 s + t, which spares unpacking a. */
#if defined(@_DSP) && defined(__thumb2__)
#define @_START(s, t, bias) int32_t t = (bias)[1], s##_high = t >> 31; uint32_t s##_low = (uint32_t)t
#define @_WIDE(s) ((int64_t)(((uint64_t)(uint32_t)s##_high << 32) | s##_low))
#define @_FINISH(s, t, bias) const int32_t s = (int32_t)(((@_WIDE(s) - t) >> 8) + (bias)[0])
#define @_BOTH(s, t, w, x) \
  do { \
    int32_t p = (w); \
    __asm__("smlal %0, %1, %3, %4\n\tsxtb %3, %3\n\tmla %2, %3, %4, %2" \
            : "+&r"(s##_low), "+&r"(s##_high), "+&r"(t), "+&r"(p) : "r"((int32_t)(x))); \
  } while (0)
#define @_TWO(low, high, sum, p, x) \
  "smlald " low ", " high ", " p ", " x "\n\tsxtb16 " p ", " p "\n\tsmlad " sum ", " p ", " x ", " sum "\n\t"
#define @_ROWS(low, high, sum) \
  "ldrd %2, %3, [%4], #8\n\t" @_TWO(low, high, sum, "%2", "%0") @_TWO(low, high, sum, "%3", "%1")
#define @_STEP(text, w, x, ...) \
  do { \
    int32_t x0, x1, p0, p1; \
    __asm__("ldrd %0, %1, [%5], #8\n\t" text \
            : "=&r"(x0), "=&r"(x1), "=&r"(p0), "=&r"(p1), "+r"(w), "+r"(x), __VA_ARGS__ : : "memory"); \
  } while (0)
#define @_FOUR(s, t, w, x) @_STEP(@_ROWS("%6", "%7", "%8"), w, x, "+r"(s##_low), "+r"(s##_high), "+r"(t))
#define @_EIGHT(s, t, u, v, w, x) \
  @_STEP(@_ROWS("%6", "%7", "%8") @_ROWS("%9", "%10", "%11"), w, x, \
         "+r"(s##_low), "+r"(s##_high), "+r"(t), "+r"(u##_low), "+r"(u##_high), "+r"(v))
#else
#define @_START(s, t, bias) int32_t s = (bias)[0], t = (bias)[1]
#define @_FINISH(s, t, bias) (void)0
#define @_BOTH(s, t, w, x) \
  do { \
    const int32_t p = (w), a = (p + 128) >> 8; \
    @_MAC(s, a, x); \
    @_MAC(t, p - 256 * a, x); \
  } while (0)
#define @_ROWS(s, t, w, x) \
  @_BOTH(s, t, (w)[0], (x)[0]); @_BOTH(s, t, (w)[1], (x)[1]); @_BOTH(s, t, (w)[2], (x)[2]); \
  @_BOTH(s, t, (w)[3], (x)[3]); (w) += 4
#define @_FOUR(s, t, w, x) do { @_ROWS(s, t, w, x); (x) += 4; } while (0)
#define @_EIGHT(s, t, u, v, w, x) do { @_ROWS(s, t, w, x); @_ROWS(u, v, w, x); (x) += 4; } while (0)
#endif
)";

constexpr std::string_view clamp = R"(
static inline {type} @_{name}({type} v, {type} low, {type} high) {{
  return (v < low) ? low : ((v > high) ? high : v);
}}
)";

constexpr std::string_view clamp_two = R"(
/* Clamps two words. x need not be aligned as a pair. */
static inline void @_within_two(const @_word *x, @_word *y, @_word low, @_word high) {
#if defined(@_DSP)
  typedef uint32_t __attribute__((may_alias, aligned(2))) loose;
  uint32_t v = *(const loose *)(const void *)x;
  uint32_t spare;
  __asm__("ssub16 %1, %0, %2\n\tsel %0, %0, %2\n\tssub16 %1, %3, %0\n\tsel %0, %0, %3"
          : "+&r"(v), "=&r"(spare) : "r"((uint16_t)low * 0x10001U), "r"((uint16_t)high * 0x10001U) : "cc");
  *(loose *)(void *)y = v;
#else
  y[0] = @_within(x[0], low, high);
  y[1] = @_within(x[1], low, high);
#endif
}
)";

constexpr std::string_view saturation = R"(
static inline int32_t @_{name}(int32_t v) {{
#if defined(@_ASSEMBLY) && defined(__ARM_FEATURE_SAT)
  __asm__("{instruction} %0, #{bits}, %0" : "+r"(v) : : "cc");
  return v;
#else
  {portable}
#endif
}}
)";

constexpr std::string_view left_shift = R"(
/* s * 2^-shift, rounded down. A result beyond 2^{top} stops there, past all limits. */
static inline @_sum @_rescale(@_sum s, int8_t shift) {{
  @_sum v;
  if (shift >= 0) {{
    v = s >> shift;
  }} else {{
    const @_sum most = (@_sum)1 << ({top} + shift);
    v = @_clamp(s, -most, most) * ((@_sum)1 << -shift);
  }}
  return v;
}}
)";

constexpr std::string_view linear_kernel = R"(
/* sigma(z * {scale} * 2^-{argument}) - 1/2, with {result} fraction bits.
   A word is a line's left end, and its low bits are the slope. */
static inline @_word @_sigmoid(int32_t z) {{
  const $_ROM int32_t *middle = &{table}[{middle}];
  const int32_t line = middle[z >> {position}];
  return (@_word)((line + ((line & {slope_mask}) * (z & {position_mask}))) >> {drop});
}}
)";

constexpr std::string_view polynomial_kernel = R"(
/* sigma(z) - 1/2, from {argument} to {result} fraction bits. The table has a polynomial per segment for sigma(-|z|),
   in the position u inside the segment, which runs from -1/2 to 1/2 with 32 fraction bits. */
static @_word @_sigmoid(@_sum z) {{
  const @_sum size = (z < 0) ? -z : z;
  const $_ROM int32_t *c = &{table}[(int32_t)(size >> {position}) * {terms}];
  const int32_t u = ((int32_t)(size & {position_mask}) - {half_segment}) * {stretch};
  int32_t tail = 0;
  int32_t result;
{horner}  result = (int32_t)((({rounded_half} - (c[0] * (int64_t){per_constant})) - tail) >> {drop});
  return (@_word)((z < 0) ? -result : result);
}}
)";

constexpr std::string_view interpolation = R"(
/* Between two knots that are 2^bits apart, rounded to nearest. */
static inline @_word @_interpolate(const $_ROM @_word *knots, int32_t bits, int32_t v) {
  const $_ROM @_word *knot = &knots[v >> bits];
  const int32_t step = (int32_t)1 << bits;
  const int64_t rise = ((int64_t)knot[1] - knot[0]) * (v & (step - 1));
  return (@_word)(knot[0] + ((rise + (step / 2)) >> bits));
}
)";

constexpr std::string_view product = R"(
static void @_multiply(const @_word *a, const @_word *b, @_word *y, int32_t count) {{
  for (int32_t i = 0; i < count; ++i) {{
    y[i] = (@_word)((((@_sum)a[i] * b[i]) + {half}) >> {shift});
  }}
}}
)";

constexpr std::string_view rearrangement = R"(
/* A run is a first place in the memory, a step and a count. With the place -1, it repeats the second number. */
static void @_rearrange(const @_word *memory, @_word *y, const $_ROM int32_t *runs, int32_t count) {
  int32_t at = 0;
  for (int32_t r = 0; r < count; r += 3) {
    const int32_t step = runs[r + 1];
    const int32_t end = at + runs[r + 2];
    int32_t from = runs[r];
    if (from < 0) {
      for (; at < end; ++at) {
        y[at] = (@_word)step;
      }
    } else {
      for (; at < end; ++at) {
        y[at] = memory[from];
        from += step;
      }
    }
  }
}
)";

constexpr std::string_view search = R"(
static int32_t @_count(const @_word *words, int32_t count, @_word wanted) {
  int32_t found = 0;
  for (int32_t i = 0; i < count; ++i) {
    found += (words[i] == wanted) ? 1 : 0;
  }
  return found;
}
)";

/// The instruction that adds the two products of operands w and x to operand s.
std::string dual_multiply_add(const Variant& variant, int s, int w, int x) {
  if (variant.sum_bits == 32) return fmt::format("smlad %{0}, %{1}, %{2}, %{0}", s, w, x);
  return fmt::format("smlald %Q{0}, %R{0}, %{1}, %{2}", s, w, x);
}

constexpr std::int64_t mask(int bits) { return (std::int64_t{1} << bits) - 1; }

/// The ranges that one instruction clamps to.
struct Saturation {
  std::string_view name;
  WordRange range;
  int bits;
};
constexpr int argument_bits = std::bit_width(static_cast<std::uint32_t>(Sigmoid16::limit));
constexpr std::array<Saturation, 3> saturations = {
    {{"relu", {0, mask(15)}, 15},
     {"saturate", WordRange::of_bits(16), 16},
     {"saturate_argument", WordRange::of_bits(argument_bits), argument_bits}}};

std::string text_of(const Saturation& clamped, const COptions& options) {
  const std::string portable =
      fmt::format("return (v < {0}) ? {0} : ((v > {1}) ? {1} : v);", clamped.range.lower, clamped.range.upper);
  if (options.portable)
    return fmt::format("\nstatic inline int32_t @_{}(int32_t v) {{ {} }}\n", clamped.name, portable);
  return fmt::format(fmt::runtime(saturation), arg("name", clamped.name), arg("bits", clamped.bits),
                     arg("instruction", clamped.range.lower == 0 ? "usat" : "ssat"), arg("portable", portable));
}

CPart function_of(Sigmoid16 kernel, const std::string& table) {
  return {fmt::format(fmt::runtime(linear_kernel), arg("table", table), arg("scale", kernel.argument_scale),
                      arg("argument", kernel.argument_bits), arg("result", kernel.result_bits),
                      arg("middle", kernel.segments / 2), arg("position", kernel.position_bits),
                      arg("slope_mask", mask(kernel.slope_bits)), arg("position_mask", mask(kernel.position_bits)),
                      arg("drop", kernel.fine_bits - kernel.result_bits))};
}

template <PolynomialLayout Layout>
CPart function_of(PolynomialSigmoid<Layout> kernel, const std::string& table) {
  std::string horner;
  for (std::size_t k = Layout.degree; k > 0; --k) {
    horner += fmt::format("  tail += c[{}];\n  tail = (int32_t)(((int64_t)tail * u) >> 32);\n", k);
  }
  const int drop = kernel.fine_bits - kernel.result_bits;
  const std::int64_t rounded_half = (std::int64_t{1} << (kernel.fine_bits - 1)) + (std::int64_t{1} << (drop - 1));
  return {fmt::format(fmt::runtime(polynomial_kernel), arg("table", table), arg("argument", kernel.argument_bits),
                      arg("result", kernel.result_bits), arg("position", kernel.position_bits),
                      arg("terms", kernel.terms), arg("position_mask", c_integer(mask(kernel.position_bits))),
                      arg("half_segment", c_integer(mask(kernel.position_bits - 1) + 1)),
                      arg("stretch", c_integer(mask(32 - kernel.position_bits) + 1)), arg("horner", horner),
                      arg("rounded_half", c_integer(rounded_half)), arg("per_constant", 1 << Layout.step_bits),
                      arg("drop", drop)),
          {.code = 70 + 8 * Layout.degree}};
}

/// The table's name says which it is, so a network that borrows the wrong one does not link.
CPart sigmoid_of(const Variant& variant, const COptions& options) {
  const std::string table = fmt::format("{}_{}sigmoid{}_table", options.table_from.empty() ? "@" : options.table_from,
                                        variant.small_table ? "small_" : "", variant.word_bits);
  return with_kernel(variant, [&](auto kernel) {
    CPart part = c_array(table, 32, {kernel.table.begin(), kernel.table.end()}, "");
    if (!options.table_from.empty()) part = {"", {}, part.checks, part.checked};
    part.text.insert(0, fmt::format("\nextern const $_ROM int32_t {}[{}];", table, kernel.table.size()));
    return part += function_of(kernel, table);
  });
}

}  // namespace

std::string c_clamped(std::string_view v, WordRange limits, bool is_narrow) {
  const auto* found = std::ranges::find(saturations, limits, &Saturation::range);
  if (is_narrow && found != saturations.end()) return fmt::format("@_{}({})", found->name, v);
  return fmt::format("@_clamp({}, {}, {})", v, c_integer(limits.lower), c_integer(limits.upper));
}

CPart c_arithmetic(const Variant& variant, const COptions& options, std::string_view users) {
  const auto uses = [&](std::string_view name) {
    return users.find(fmt::format("@_{}(", name)) != std::string_view::npos;
  };
  CPart part{
      fmt::format("typedef {} @_word;\ntypedef {} @_sum;\n", c_type(variant.word_bits), c_type(variant.sum_bits))};
  const auto add = [&](bool is_used, std::string_view text, std::size_t code = 0) {
    if (is_used) part += {std::string(text), {.code = code}};
  };
  add(true, options.portable ? "\n#define @_APART\n#define @_ALIGNED\n" : extensions);
  add(true, "\n#define @_MAC(s, w, x) ((s) += (@_sum)(w) * (x))\n");
  add(uses("MAC2") || uses("MAC4"),
      fmt::format(fmt::runtime(pairs), arg("one", dual_multiply_add(variant, 0, 1, 2)),
                  arg("two", dual_multiply_add(variant, 0, 2, 4) + "\\n\\t" + dual_multiply_add(variant, 1, 3, 4))));
  add(uses("START"), packed);
  add(true, fmt::format(fmt::runtime(clamp), arg("type", "@_word"), arg("name", "within")));
  add(uses("within_two"), clamp_two);
  add(uses("clamp") || uses("rescale"), fmt::format(fmt::runtime(clamp), arg("type", "@_sum"), arg("name", "clamp")));
  for (const Saturation& clamped : saturations) add(uses(clamped.name), text_of(clamped, options));
  add(uses("rescale"), fmt::format(fmt::runtime(left_shift), arg("top", variant.sum_bits - 2)));
  add(uses("interpolate"), interpolation);
  add(uses("multiply"),
      fmt::format(fmt::runtime(product), arg("half", c_integer(mask(variant.word_bits - 2) + 1)),
                  arg("shift", variant.word_bits - 1)),
      50);
  add(uses("rearrange"), rearrangement, 100);
  add(uses("count"), search);
  if (uses("sigmoid")) part += sigmoid_of(variant, options);
  return part;
}

}  // namespace squasher::embedded
