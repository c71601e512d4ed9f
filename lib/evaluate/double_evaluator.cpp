#include "evaluate/tuned_runner.hpp"

SQUASHER_COMPILE_EVALUATOR(double);
