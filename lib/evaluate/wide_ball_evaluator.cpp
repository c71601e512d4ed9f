#include "evaluate/tuned_runner.hpp"
#include "squasher/scalars/wide_ball.hpp"

SQUASHER_COMPILE_EVALUATOR(squasher::WideBall);
