#include "squasher/scalars/block_ops.hpp"

#include "scalars/float_environment.hpp"
#include "simd/matrix_product.hpp"

namespace squasher {

void BlockOps<double>::multiply_add(const MatrixProduct<double>& product) {
  const StandardFloatEnvironment environment;
  simd::multiply_add(product);
}

}  // namespace squasher
