#pragma once

// The loops of core/array_ops.hpp's four operations, around the rules of one arithmetic (see ball_rules.hpp).
// `Stored` is what the arrays hold: a public scalar or a pack.

#include <algorithm>

#include "simd/one_lane.hpp"
#include "squasher/core/array_ops.hpp"

namespace squasher {

template <class Rules>
concept ArithmeticRules = requires(const typename Rules::Value& a) {
  Rules::finish(Rules::plus(Rules::product(Rules::factor(a), a), a));
  Rules::sigmoid(a);
};

template <ArithmeticRules Rules, class Stored>
class ArrayLoops {
  using Value = typename Rules::Value;
  using Sum = typename Rules::Sum;

 public:
  /// A long sum goes in blocks, each finished and then added to the total.
  SQUASHER_RULE static void multiply_add(const MatrixProduct<Stored>& product) {
    const MatrixProduct<Stored> whole = product;
    MatrixProduct<Stored> block = whole;
    for (std::size_t first = 0; first < whole.terms; first += Rules::max_terms) {
      block.terms = std::min(whole.terms - first, std::size_t{Rules::max_terms});
      block.left.data = &whole.left(0, first);
      block.right.data = &whole.right(first, 0);
      rows_from<std::max<std::size_t>(Rules::sums_in_registers / tile_columns, 1)>(block, 0);
      block.start = {whole.out.data, whole.out.row_step, whole.out.column_step};
    }
  }

  SQUASHER_RULE static void add_rows(const RowSums<Stored>& sums) {
    const RowSums<Stored> job = sums;
    for (std::size_t i = 0; i < job.rows; ++i) {
      Stored* total = job.totals + i * job.total_step;
      for (std::size_t first = 0; first < job.terms; first += Rules::max_terms) {
        const std::size_t end = std::min(first + Rules::max_terms, job.terms);
        for (std::size_t part = 0; part < Rules::parts; ++part) {
          Sum sum = Rules::term(Rules::load(&job.values(i, first), part));
          for (std::size_t j = first + 1; j < end; ++j) sum = Rules::plus(sum, Rules::load(&job.values(i, j), part));
          Rules::store(Rules::finish(Rules::plus(sum, Rules::load(total, part))), total, part);
        }
      }
    }
  }

  SQUASHER_RULE static void multiply_each(Stored* values, const Stored* factors, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t part = 0; part < Rules::parts; ++part) {
        const Sum product =
            Rules::product(Rules::factor(Rules::load(values + i, part)), Rules::load(factors + i, part));
        Rules::store(Rules::finish(product), values + i, part);
      }
    }
  }

  SQUASHER_RULE static void sigmoid_each(Stored* values, Stored* slopes, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t part = 0; part < Rules::parts; ++part) {
        const Activated<Value> result = Rules::sigmoid(Rules::load(values + i, part));
        Rules::store(result.value, values + i, part);
        if (slopes != nullptr) Rules::store(result.slope, slopes + i, part);
      }
    }
  }

 private:
  static constexpr std::size_t tile_columns = std::min<std::size_t>(Rules::sums_in_registers, 4);

  // The largest tiles first, then ones of half the size for what is left.
  template <std::size_t Rows>
  SQUASHER_RULE static void rows_from(const MatrixProduct<Stored>& product, std::size_t row) {
    for (; row + Rows <= product.rows; row += Rows) columns_from<Rows, tile_columns>(product, row, 0);
    if constexpr (Rows > 1) rows_from<Rows / 2>(product, row);
  }

  template <std::size_t Rows, std::size_t Columns>
  SQUASHER_RULE static void columns_from(const MatrixProduct<Stored>& product, std::size_t row, std::size_t column) {
    for (; column + Columns <= product.columns; column += Columns) {
      for (std::size_t part = 0; part < Rules::parts; ++part) tile<Rows, Columns>(product, row, column, part);
    }
    if constexpr (Columns > 1) columns_from<Rows, Columns / 2>(product, row, column);
  }

  // The same matrix from (row, column) on. Hiding the address keeps g++ from tracking one per element of a tile
  // through all the outer loops, which takes longer than a small product itself.
  template <class Element>
  SQUASHER_RULE static Strided<Element> from(Strided<Element> matrix, std::size_t row, std::size_t column) {
    matrix.data = &matrix(row, column);
    asm("" : "+r"(matrix.data));
    return matrix;
  }

  // Rows x Columns sums stay in registers, so that each loaded factor serves several.
  template <std::size_t Rows, std::size_t Columns>
  SQUASHER_RULE static void tile(const MatrixProduct<Stored>& product, std::size_t row, std::size_t column,
                                 std::size_t part) {
    Sum sums[Rows][Columns];
    Strided<const Stored> left = from(product.left, row, 0);
    Strided<const Stored> right = from(product.right, 0, column);
    add_term<true>(sums, left, right, part);
    for (std::size_t j = product.terms; j > 1; --j) {
      left = from(left, 0, 1);
      right = from(right, 1, 0);
      add_term<false>(sums, left, right, part);
    }
    // The start comes last: a large running total then costs one rounding, not one per term.
    if (product.start.data != nullptr) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < Rows; ++i) {
        const Strided<const Stored> start = from(product.start, row + i, column);
#pragma GCC unroll 4
        for (std::size_t k = 0; k < Columns; ++k) sums[i][k] = Rules::plus(sums[i][k], Rules::load(&start(0, k), part));
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Rows; ++i) {
      const Strided<Stored> out = from(product.out, row + i, column);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < Columns; ++k) Rules::store(Rules::finish(sums[i][k]), &out(0, k), part);
    }
  }

  template <bool First, std::size_t Rows, std::size_t Columns>
  SQUASHER_RULE static void add_term(Sum (&sums)[Rows][Columns], const Strided<const Stored>& left,
                                     const Strided<const Stored>& right, std::size_t part) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Rows; ++i) {
      const typename Rules::Factor factor = Rules::factor(Rules::load(&left(i, 0), part));
#pragma GCC unroll 4
      for (std::size_t k = 0; k < Columns; ++k) {
        const Value value = Rules::load(&right(0, k), part);
        if constexpr (First) {
          sums[i][k] = Rules::product(factor, value);
        } else {
          sums[i][k] = Rules::plus_product(sums[i][k], factor, value);
        }
      }
    }
  }
};

}  // namespace squasher
