#include "evaluate/tuned_runner.hpp"
#include "squasher/scalars/long_ball.hpp"

SQUASHER_COMPILE_EVALUATOR(squasher::LongBall<128>);
SQUASHER_COMPILE_EVALUATOR(squasher::LongBall<256>);
SQUASHER_COMPILE_EVALUATOR(squasher::LongBall<512>);
SQUASHER_COMPILE_EVALUATOR(squasher::LongBall<1024>);
