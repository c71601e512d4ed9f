#include "evaluate/kernels/far_packs.hpp"
#include "evaluate/tuned_runner.hpp"

SQUASHER_COMPILE_EVALUATOR(squasher::SteepBall);
SQUASHER_COMPILE_EVALUATOR(squasher::FarBall<128>);
SQUASHER_COMPILE_EVALUATOR(squasher::FarBall<256>);
SQUASHER_COMPILE_EVALUATOR(squasher::FarBall<1024>);
