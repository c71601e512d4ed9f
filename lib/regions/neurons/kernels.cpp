#include "regions/neurons/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regions/neurons/kernels.cpp"
#include <hwy/foreach_target.h>

#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

#if SQUASHER_HAS_KERNELS
namespace {

constexpr std::size_t width = Float::width;

void add_dots(const double* row, std::size_t rows, std::size_t columns, const double* vector, double* out) {
  for (std::size_t i = 0; i < rows; ++i, row += columns) {
    Float even = 0.0;
    Float odd = 0.0;
    std::size_t j = 0;
    for (; j + 2 * width <= columns; j += 2 * width) {
      even = mul_add(Float::load(row + j), Float::load(vector + j), even);
      odd = mul_add(Float::load(row + j + width), Float::load(vector + j + width), odd);
    }
    double sum = sum_of_lanes(even + odd);
    for (; j < columns; ++j) sum += row[j] * vector[j];
    out[i] += sum;
  }
}

SQUASHER_RULE void add_multiple(double* to, double factor, const double* from, std::size_t count) {
  if (factor == 0) return;
  std::size_t j = 0;
#pragma GCC unroll 2
  for (; j + width <= count; j += width)
    mul_add(Float(factor), Float::load(from + j), Float::load(to + j)).store(to + j);
  for (; j < count; ++j) to[j] += factor * from[j];
}

void add_rows(const double* matrix, std::size_t rows, std::size_t columns, const double* factors, double* out) {
  for (std::size_t i = 0; i < rows; ++i) add_multiple(out, factors[i], matrix + i * columns, columns);
}

void add_outer(double* matrix, std::size_t rows, std::size_t columns, const double* factors, const double* vector) {
  for (std::size_t i = 0; i < rows; ++i) add_multiple(matrix + i * columns, factors[i], vector, columns);
}

const regions::VectorKernels& vector_table() {
  static constexpr regions::VectorKernels table{add_dots, add_rows, add_outer};
  return table;
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(regions::VectorKernels, vector_table)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(vector_table)

const regions::VectorKernels& regions::vector_kernels() { return present_vector_table(); }

}  // namespace squasher
#endif
