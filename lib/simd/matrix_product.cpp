#include "simd/matrix_product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/matrix_product.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>

#include <algorithm>

#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

using ProductKernel = void (*)(const MatrixProduct<double>&);

#if SQUASHER_HAS_KERNELS
namespace {

using Product = MatrixProduct<double>;

// A tile's sums fill three quarters of the registers. A block of `right`, copied into panels of a tile's width, stays
// in the second-level cache, and a tile's rows of `left` in the first.
constexpr std::size_t tile_rows = 6;
constexpr std::size_t tile_vectors = Float::registers / 8;
constexpr std::size_t panel_width = tile_vectors * Float::width;
constexpr std::size_t block_terms = 4 * simd::product_run;
constexpr std::size_t block_columns = 128;

void copy_into_panels(const Product& block, double* panels) {
  const Strided<const double> right = block.right;
  const std::size_t terms = block.terms;
  for (std::size_t first = 0; first < block.columns; first += panel_width) {
    const std::size_t count = std::min(panel_width, block.columns - first);
    for (std::size_t j = 0; j < terms; ++j, panels += panel_width) {
      const double* from = &right(j, first);
      if (count == panel_width && right.column_step == 1) {
        std::memcpy(panels, from, panel_width * sizeof(double));
      } else {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < panel_width; ++k) panels[k] = k < count ? from[k * right.column_step] : 0;
      }
    }
  }
}

// out = start + totals, for one row of a tile.
SQUASHER_RULE void write_row(const Product& block, std::size_t row, std::size_t column, const double* totals) {
  const std::size_t count = std::min(panel_width, block.columns - column);
  const std::size_t start_step = block.start.column_step;
  const double* start = block.start.data != nullptr ? &block.start(row, column) : nullptr;
  double* out = &block.out(row, column);
  std::size_t k = 0;
  if (block.out.column_step == 1 && start_step <= 1) {
    for (; k + Float::width <= count; k += Float::width) {
      const Float total = Float::load(totals + k);
      (start == nullptr ? total : total + (start_step == 0 ? Float(*start) : Float::load(start + k))).store(out + k);
    }
  }
  for (; k < count; ++k)
    out[k * block.out.column_step] = start == nullptr ? totals[k] : totals[k] + start[k * start_step];
}

template <std::size_t Rows, std::size_t Vectors>
[[gnu::flatten]] void multiply_tile(const Product& block, std::size_t row, std::size_t column, const double* panel) {
  const std::size_t row_step = block.left.row_step;
  const std::size_t term_step = block.left.column_step;
  const double* left = &block.left(row, 0);
  HWY_ALIGN double totals[Rows][panel_width];
  std::size_t done = 0;
  do {
    Float sums[Rows * Vectors];
#pragma GCC unroll 32
    for (Float& sum : sums) sum = 0.0;
    const std::size_t run = std::min(simd::product_run, block.terms - done);
#pragma GCC unroll 2
    for (std::size_t j = 0; j < run; ++j, left += term_step, panel += panel_width) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < Rows; ++i) {
        const Float factor = left[i * row_step];
#pragma GCC unroll 4
        for (std::size_t v = 0; v < Vectors; ++v) {
          sums[i * Vectors + v] = fused(factor, Float::load(panel + v * Float::width), sums[i * Vectors + v]);
        }
      }
    }
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Rows * Vectors; ++i) {
      double* total = &totals[i / Vectors][i % Vectors * Float::width];
      (done == 0 ? sums[i] : sums[i] + Float::load(total)).store(total);
    }
    done += run;
  } while (done < block.terms);
  for (std::size_t i = 0; i < Rows; ++i) write_row(block, row + i, column, totals[i]);
}

// The tallest tiles first, then lower ones for what is left.
template <std::size_t Rows>
void multiply_rows_from(const Product& block, std::size_t row, const double* panels) {
  for (; row + Rows <= block.rows; row += Rows) {
    for (std::size_t column = 0; column < block.columns; column += panel_width) {
      const double* panel = panels + column * block.terms;
      block.columns - column > Float::width ? multiply_tile<Rows, tile_vectors>(block, row, column, panel)
                                            : multiply_tile<Rows, 1>(block, row, column, panel);
    }
  }
  if constexpr (Rows > 1) multiply_rows_from<(Rows > 2 ? Rows - 2 : 1)>(block, row, panels);
}

void multiply_in_blocks(const Product& product, double* panels) {
  for (std::size_t column = 0; column < product.columns; column += block_columns) {
    Product block = product;
    block.columns = std::min(block_columns, product.columns - column);
    block.out.data = &product.out(0, column);
    if (product.start.data != nullptr) block.start.data = &product.start(0, column);
    for (std::size_t term = 0; term < product.terms; term += block_terms) {
      block.terms = std::min(block_terms, product.terms - term);
      block.left.data = &product.left(0, term);
      block.right.data = &product.right(term, column);
      copy_into_panels(block, panels);
      multiply_rows_from<tile_rows>(block, 0, panels);
      block.start = {block.out.data, block.out.row_step, block.out.column_step};
    }
  }
}

void multiply_add(const Product& product) {
  const std::size_t size =
      std::min(product.terms, block_terms) * hwy::RoundUpTo(std::min(product.columns, block_columns), panel_width);
  HWY_ALIGN double room[2048];
  if (size <= std::size(room)) return multiply_in_blocks(product, room);
  const auto panels = hwy::AllocateAligned<double>(size);
  if (!panels) throw std::bad_alloc();
  multiply_in_blocks(product, panels.get());
}

const ProductKernel& product_kernel() {
  static constexpr ProductKernel kernel = multiply_add;
  return kernel;
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(ProductKernel, product_kernel)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(product_kernel)

void simd::multiply_add(const MatrixProduct<double>& product) {
  if (product.rows == 0) return;
  if (product.terms > 0) return present_product_kernel()(product);
  for (std::size_t i = 0; i < product.rows; ++i) {
    for (std::size_t k = 0; k < product.columns; ++k) {
      product.out(i, k) = product.start.data != nullptr ? product.start(i, k) : 0;
    }
  }
}

}  // namespace squasher
#endif
