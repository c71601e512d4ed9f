#define SQUASHER_LANES_PORTABLE

#include "evaluate/kernels/floating_kernels.hpp"
#include "scalars/ball/floating/loops.hpp"

namespace squasher::floating {
constinit const Kernels portable_kernels = kernels_of<Loops>();
}  // namespace squasher::floating
