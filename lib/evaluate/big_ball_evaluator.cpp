#include "scalars/ball/big/big_ball.hpp"
#include "squasher/evaluate/evaluator.hpp"

template class squasher::Evaluator<squasher::BigBall>;
