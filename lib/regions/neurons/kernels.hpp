#pragma once

// A row-major matrix and one vector, where the blocked product would spend its time on packing.

#include <cstddef>

namespace squasher::regions {

struct VectorKernels {
  /// out[i] += row i . vector.
  void (*add_dots)(const double* matrix, std::size_t rows, std::size_t columns, const double* vector, double* out);
  /// out += the sum of factors[i] * row i.
  void (*add_rows)(const double* matrix, std::size_t rows, std::size_t columns, const double* factors, double* out);
  /// row i += factors[i] * vector.
  void (*add_outer)(double* matrix, std::size_t rows, std::size_t columns, const double* factors, const double* vector);
};

[[nodiscard]] const VectorKernels& vector_kernels();

}  // namespace squasher::regions
