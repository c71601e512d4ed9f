#include "evaluate/tuned_runner.hpp"

SQUASHER_COMPILE_EVALUATOR(squasher::Ball);
