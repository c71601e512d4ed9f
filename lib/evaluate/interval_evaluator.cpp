#include "squasher/evaluate/evaluator.hpp"

template class squasher::detail::TilePass<squasher::Interval>;
template class squasher::Evaluator<squasher::Interval>;
