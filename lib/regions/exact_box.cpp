#include "regions/exact_box.hpp"

#include "squasher/evaluate/points.hpp"

namespace squasher::regions {

std::vector<Interval> intervals_around(const InputBox& box, Bits bits) {
  std::vector<Interval> sides;
  sides.reserve(box.size());
  for (const Range& side : box) sides.push_back(hull(Interval(*side.low, bits), Interval(*side.high, bits)));
  return sides;
}

Box box_around(const InputBox& box) {
  Box sides;
  sides.reserve(box.size());
  for (const Interval& side : intervals_around(box, default_precision)) sides.push_back(bounds_of(side));
  return sides;
}

std::vector<Ball> enclose_outputs(const RoundedGraph& rounded, std::vector<Ball> inputs) {
  return graph_outputs(rounded.graph, rounded.graph.weights_as<Ball>(), std::move(inputs));
}

}  // namespace squasher::regions
