// The loops of core/array_ops.hpp's four operations, around the rules of WideBall or LongBall. A sum takes two
// passes: one for its largest exponent, and one that aligns each term with it.
#if defined(SQUASHER_FLOATING_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FLOATING_LOOPS
#undef SQUASHER_FLOATING_LOOPS
#else
#define SQUASHER_FLOATING_LOOPS
#endif

#include <algorithm>
#include <type_traits>
#include <variant>

#include "scalars/ball/floating/long_exponent-inl.hpp"
#include "scalars/ball/floating/long_rules-inl.hpp"
#include "scalars/ball/floating/wide_rules-inl.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/scalars/floating_ball.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
namespace {

template <int Precision, class Diagonal = UsualDiagonal>
using RulesFor =
    std::conditional_t<Precision == 53, wide::WideRules,
                       limbs::LongRules<Diagonal, FloatingBall<Precision>::midpoint_bits / limbs::limb_bits>>;

template <class Rules>
using EnvironmentOf = std::conditional_t<Rules::rounds_toward_zero, RoundingTowardZero, std::monostate>;

/// The vectors that one word of a pack fills, or 1 for a single number.
constexpr std::size_t parts_per_number = word_stride / 8 / Float::width;

/// Where a run of lanes begins, counted through an array.
template <class Stored>
SQUASHER_RULE auto part_of(Stored* numbers, std::size_t index) {
  using Byte = std::conditional_t<std::is_const_v<Stored>, const std::byte, std::byte>;
  return reinterpret_cast<Byte*>(numbers + index / parts_per_number) + index % parts_per_number * Float::width * 8;
}

/// `Stored` is what the arrays hold: a scalar or a pack. The ball begins at its word `FirstWord`.
template <class Rules, class Stored, int ExponentLimbs = 1, int FirstWord = 0>
class FloatingLoops {
  static constexpr std::size_t max_terms = Rules::max_terms;
  using Environment = EnvironmentOf<Rules>;
  using Scale = Exponent<ExponentLimbs, Rules::words>;

 public:
  // Each calls a function that is not inlined, so that no arithmetic moves across the change of environment.
  static void multiply_add(const MatrixProduct<Stored>& product) {
    [[maybe_unused]] const Environment environment;
    sum_each<true>(product);
  }

  static void add_rows(const RowSums<Stored>& sums) {
    sum_each<false>({.out = {sums.totals, sums.total_step, 0},
                     .start = {sums.totals, sums.total_step, 0},
                     .left = sums.values,
                     .right = {sums.values.data, 0, 0},
                     .rows = sums.rows,
                     .columns = 1,
                     .terms = sums.terms});
  }

  static void multiply_each(Stored* values, const Stored* factors, std::size_t count) {
    [[maybe_unused]] const Environment environment;
    products(values, factors, count);
  }

  static void sigmoid_each(Stored* values, Stored* slopes, std::size_t count) {
    [[maybe_unused]] const Environment environment;
    sigmoids(values, slopes, count);
  }

  /// Of a single number.
  [[gnu::noinline]] static void invert(Stored* x) { Rules::reciprocal(at(x, 0), at(x, 0)); }

 private:
  template <class Number>
  SQUASHER_RULE static auto at(Number* numbers, std::size_t part) {
    return part_of(numbers, part) + FirstWord * word_stride;
  }

  /// The terms of one sum, in one run of lanes. Steps are in bytes.
  struct Terms {
    const std::byte* start;
    const std::byte* left;
    const std::byte* right;
    std::size_t left_step;
    std::size_t right_step;
    std::size_t count;
  };

  template <bool Products>
  SQUASHER_RULE static void sum(const Terms& terms, std::byte* out) {
    Scale top = terms.start != nullptr ? Scale::template of_term<false>(terms.start, nullptr) : Scale::least();
    for (std::size_t j = 0; j < terms.count; ++j) {
      top.raise_to(
          Scale::template of_term<Products>(terms.left + j * terms.left_step, terms.right + j * terms.right_step));
    }
    typename Rules::Sum total;
    for (std::size_t j = 0; j < terms.count; ++j) {
      const std::byte* left = terms.left + j * terms.left_step;
      const std::byte* right = terms.right + j * terms.right_step;
      const Int shift = top.above(Scale::template of_term<Products>(left, right));
      if constexpr (Products) {
        total.add_product(left, right, shift);
      } else {
        total.add(left, shift);
      }
    }
    // The start comes last: a large running total then costs WideBall one rounding, not one per term.
    if (terms.start != nullptr) total.add(terms.start, top.above(Scale::template of_term<false>(terms.start, nullptr)));
    top.limbs[0] += 2 * zero_exponent;
    total.finish(top.limbs[0], out);
    top.settle(top.limbs[0], out);
  }

  /// A long sum goes in blocks, each of which starts from the total so far. Without `Products`, `right` is not read.
  template <bool Products>
  [[gnu::noinline]] static void sum_each(const MatrixProduct<Stored>& whole) {
    MatrixProduct<Stored> job = whole;
    for (std::size_t first = 0; first < job.terms; first += max_terms) {
      for (std::size_t i = 0; i < job.rows; ++i) {
        for (std::size_t k = 0; k < job.columns; ++k) {
          for (std::size_t part = 0; part < parts_per_number; ++part) {
            sum<Products>({.start = job.start.data != nullptr ? at(&job.start(i, k), part) : nullptr,
                           .left = at(&job.left(i, first), part),
                           .right = at(&job.right(first, k), part),
                           .left_step = job.left.column_step * sizeof(Stored),
                           .right_step = job.right.row_step * sizeof(Stored),
                           .count = std::min(job.terms - first, max_terms)},
                          at(&job.out(i, k), part));
          }
        }
      }
      job.start = {job.out.data, job.out.row_step, job.out.column_step};
    }
  }

  [[gnu::noinline]] static void products(Stored* values, const Stored* factors, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t part = 0; part < parts_per_number; ++part) {
        std::byte* value = at(values + i, part);
        const std::byte* factor = at(factors + i, part);
        const Int given = load_exponent(value) + load_exponent(factor);
        Scale exponent = Scale::template of_term<true>(value, factor);
        exponent.limbs[0] += 2 * zero_exponent;
        Rules::multiply(value, factor, value);
        exponent.settle(given, value);
      }
    }
  }

  /// A sigmoid is one long chain of dependent operations. Taking several through each step lets the CPU overlap them.
  [[gnu::noinline]] static void sigmoids(Stored* values, Stored* slopes, std::size_t count) {
    constexpr std::size_t parts = parts_per_number;
    constexpr std::size_t block = Rules::sigmoids_at_once;
    typename Rules::SigmoidState states[block];
    for (std::size_t first = 0; first < count * parts; first += block) {
      const std::size_t size = std::min(count * parts - first, block);
      for (std::size_t i = 0; i < size; ++i) Rules::begin_sigmoid(at(values, first + i), states[i]);
      for (std::size_t i = 0; i < size; ++i) Rules::exponentiate(states[i]);
      for (std::size_t i = 0; i < size; ++i) Rules::divide(states[i]);
      for (std::size_t i = 0; i < size; ++i) {
        Rules::finish_sigmoid(states[i], at(values, first + i), slopes != nullptr ? at(slopes, first + i) : nullptr);
      }
    }
  }
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
