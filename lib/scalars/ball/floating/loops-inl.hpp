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

/// `Stored` is what the arrays hold: the public scalar or a pack.
template <class Rules, class Stored>
class FloatingLoops {
  static constexpr std::size_t max_terms = Rules::max_terms;
  static constexpr std::size_t stored_lanes = word_stride / 8;
  using Environment = std::conditional_t<Rules::rounds_toward_zero, RoundingTowardZero, std::monostate>;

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

 private:
  SQUASHER_RULE static std::byte* at(Stored* number, std::size_t lane) {
    return reinterpret_cast<std::byte*>(number) + lane * sizeof(std::int64_t);
  }
  SQUASHER_RULE static const std::byte* at(const Stored* number, std::size_t lane) {
    return reinterpret_cast<const std::byte*>(number) + lane * sizeof(std::int64_t);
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

  /// A term's exponent, less twice `zero_exponent`.
  template <bool Products>
  SQUASHER_RULE static Int term_exponent(const std::byte* left, const std::byte* right) {
    return exponent_word(left) + (Products ? exponent_word(right) : Int(-zero_exponent));
  }

  template <bool Products>
  SQUASHER_RULE static void sum(const Terms& terms, std::byte* out) {
    Int top = terms.start != nullptr ? term_exponent<false>(terms.start, nullptr) : Int(0);
    for (std::size_t j = 0; j < terms.count; ++j) {
      top = larger_count(top,
                         term_exponent<Products>(terms.left + j * terms.left_step, terms.right + j * terms.right_step));
    }
    typename Rules::Sum total;
    for (std::size_t j = 0; j < terms.count; ++j) {
      const std::byte* left = terms.left + j * terms.left_step;
      const std::byte* right = terms.right + j * terms.right_step;
      if constexpr (Products) {
        total.add_product(left, right, top - term_exponent<true>(left, right));
      } else {
        total.add(left, top - term_exponent<false>(left, nullptr));
      }
    }
    // The start comes last: a large running total then costs WideBall one rounding, not one per term.
    if (terms.start != nullptr) total.add(terms.start, top - term_exponent<false>(terms.start, nullptr));
    total.finish(top + 2 * zero_exponent, out);
  }

  /// A long sum goes in blocks, each of which starts from the total so far. Without `Products`, `right` is not read.
  template <bool Products>
  [[gnu::noinline]] static void sum_each(const MatrixProduct<Stored>& whole) {
    MatrixProduct<Stored> job = whole;
    for (std::size_t first = 0; first < job.terms; first += max_terms) {
      for (std::size_t i = 0; i < job.rows; ++i) {
        for (std::size_t k = 0; k < job.columns; ++k) {
          for (std::size_t lane = 0; lane < stored_lanes; lane += Float::width) {
            sum<Products>({.start = job.start.data != nullptr ? at(&job.start(i, k), lane) : nullptr,
                           .left = at(&job.left(i, first), lane),
                           .right = at(&job.right(first, k), lane),
                           .left_step = job.left.column_step * sizeof(Stored),
                           .right_step = job.right.row_step * sizeof(Stored),
                           .count = std::min(job.terms - first, max_terms)},
                          at(&job.out(i, k), lane));
          }
        }
      }
      job.start = {job.out.data, job.out.row_step, job.out.column_step};
    }
  }

  [[gnu::noinline]] static void products(Stored* values, const Stored* factors, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t lane = 0; lane < stored_lanes; lane += Float::width) {
        Rules::multiply(at(values + i, lane), at(factors + i, lane), at(values + i, lane));
      }
    }
  }

  /// A sigmoid is one long chain of dependent operations. Taking several through each step lets the CPU overlap them.
  [[gnu::noinline]] static void sigmoids(Stored* values, Stored* slopes, std::size_t count) {
    constexpr std::size_t parts = stored_lanes / Float::width;
    constexpr std::size_t block = Rules::sigmoids_at_once;
    typename Rules::SigmoidState states[block];
    for (std::size_t first = 0; first < count * parts; first += block) {
      const std::size_t size = std::min(count * parts - first, block);
      for (std::size_t i = 0; i < size; ++i) Rules::begin_sigmoid(part_of(values, first + i), states[i]);
      for (std::size_t i = 0; i < size; ++i) Rules::exponentiate(states[i]);
      for (std::size_t i = 0; i < size; ++i) Rules::divide(states[i]);
      for (std::size_t i = 0; i < size; ++i) {
        Rules::finish_sigmoid(states[i], part_of(values, first + i),
                              slopes != nullptr ? part_of(slopes, first + i) : nullptr);
      }
    }
  }

  SQUASHER_RULE static std::byte* part_of(Stored* numbers, std::size_t index) {
    return at(numbers + index * Float::width / stored_lanes, index * Float::width % stored_lanes);
  }
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
