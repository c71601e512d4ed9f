#if defined(__x86_64__)
#define SQUASHER_LANES_HEADER "evaluate/kernels/lanes_avx2.hpp"

#include "evaluate/kernels/floating_kernels.hpp"
#include "scalars/ball/floating/loops.hpp"

namespace squasher::floating {
constinit const Kernels avx2_kernels = kernels_of<Loops>();
}  // namespace squasher::floating
#endif
