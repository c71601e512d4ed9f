#include "squasher/prover/box.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <string>

namespace squasher {
namespace {

using Point = std::vector<Rational>;

struct Part {
  std::vector<Range> sides;
  std::size_t depth = 0;
};

bool is_point(const Range& side) { return side.low && side.high && *side.low == *side.high; }

/// The midpoint. On a half-line, a point that doubles the distance from 0 at each cut.
Rational cut(const Range& side) {
  if (side.low && side.high) return (*side.low + *side.high) / 2;
  if (side.low) return *side.low + abs(*side.low) + 1;
  if (side.high) return *side.high - abs(*side.high) - 1;
  return 0;
}

Point centre(const Part& part) {
  Point point;
  for (const Range& side : part.sides) point.push_back(cut(side));
  return point;
}

/// The centres of parts never reach the boundary, where a strict inequality may fail alone.
std::vector<Point> corners(const std::vector<Range>& box) {
  constexpr std::size_t most = 64;
  std::vector<Point> points(1);
  for (const Range& side : box) {
    const std::size_t count = points.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (points.size() < most) {
        points.push_back(points[i]);
        points.back().push_back(side.high.value_or(cut(side)));
      }
      points[i].push_back(side.low.value_or(cut(side)));
    }
  }
  return points;
}

Verdict decide_on(const BoxInequality& inequality, const std::vector<Range>& sides, Bits bits) {
  std::vector<Interval> x;
  x.reserve(sides.size());
  for (const Range& side : sides) {
    x.push_back(hull(side.low ? Interval(*side.low, bits) : -Interval::infinity(),
                     side.high ? Interval(*side.high, bits) : Interval::infinity())
                    .with_precision(bits));
  }
  try {
    const Comparison both = inequality(x);
    const auto defined = [bits](const Side& side) { return side.to_interval(bits).is_defined_everywhere(); };
    return defined(both.left) && defined(both.right) ? both.verdict(bits) : Verdict::undecided;
  } catch (const std::domain_error&) {
    return Verdict::undecided;  // An undefined side neither proves nor refutes.
  }
}

bool fails_at(const BoxInequality& inequality, const Point& point, Bits bits) {
  std::vector<Range> sides;
  sides.reserve(point.size());
  for (const Rational& x : point) sides.push_back({x, x});
  return decide_on(inequality, sides, bits) == Verdict::refuted;
}

}  // namespace

BoxDecision decide_on_box(const BoxInequality& inequality, const std::vector<Range>& box, const BoxOptions& options) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    const Range& side = box[axis];
    if (side.low && side.high && *side.high < *side.low) {
      throw InputError("side " + std::to_string(axis + 1) + " of the box has its ends in the wrong order");
    }
    if (!is_point(side)) axes.push_back(axis);
  }
  for (const Point& corner : corners(box)) {
    if (fails_at(inequality, corner, options.bits)) return {Verdict::refuted, corner, 1};
  }

  // Breadth first, so that a point of contact in one part cannot hide a counterexample in another.
  const std::size_t max_depth = 1024 * axes.size();
  std::deque<Part> open{{box, 0}};
  std::size_t parts = 0;
  for (; !open.empty(); open.pop_front()) {
    const Part& part = open.front();
    if (parts == options.max_parts) return {Verdict::undecided, centre(part), parts};
    ++parts;
    const Bits bits{options.bits.value + part.depth / std::max<std::size_t>(axes.size(), 1)};
    if (decide_on(inequality, part.sides, bits) == Verdict::proved) continue;
    const Point middle = centre(part);
    if (fails_at(inequality, middle, bits)) return {Verdict::refuted, middle, parts};
    if (part.depth == max_depth) return {Verdict::undecided, middle, parts};

    const std::size_t axis = axes[part.depth % axes.size()];
    Part lower{part.sides, part.depth + 1};
    Part upper = lower;
    lower.sides[axis].high = upper.sides[axis].low = middle[axis];
    open.push_back(std::move(lower));
    open.push_back(std::move(upper));
  }
  return {Verdict::proved, {}, parts};
}

}  // namespace squasher
