#include "embedded/ascent.hpp"

#include "squasher/scalars/random.hpp"

namespace squasher::embedded {
namespace {

constexpr int max_steps = 60;

/// The gradient at `point`, less what points out of the box, and scaled so that its largest entry is 1.
std::vector<double> uphill(const Chain<double>& chain, const Box& box, const std::vector<double>& point) {
  std::vector<std::vector<double>> slopes;
  std::vector<double> direction = evaluate(chain, point, &slopes);
  direction = {1};
  for (std::size_t layer = chain.size(); layer-- > 0;) {
    ArrayOps<double>::multiply_each(direction.data(), slopes[layer].data(), direction.size());
    direction = pull_back(chain[layer], direction, 1);
  }
  double largest = 0;
  for (std::size_t j = 0; j < box.size(); ++j) {
    const bool blocked = point[j] == (direction[j] > 0 ? box[j].upper : box[j].lower);
    if (blocked || !std::isfinite(direction[j])) direction[j] = 0;
    largest = std::max(largest, std::abs(direction[j]));
  }
  if (largest == 0) return {};
  for (double& entry : direction) entry /= largest;
  return direction;
}

}  // namespace

Peak climb(const Chain<double>& chain, const Box& box, std::vector<double> start) {
  const double first_value = evaluate(chain, start).front();
  Peak peak{std::move(start), std::isnan(first_value) ? -infinity : first_value};
  std::vector<double> direction = uphill(chain, box, peak.point);
  double step = 0.5;
  for (int count = 0; count < max_steps && !direction.empty() && step > 1e-9; ++count) {
    std::vector<double> point = peak.point;
    for (std::size_t j = 0; j < box.size(); ++j) point[j] = box[j].clamp(point[j] + step * direction[j]);
    const double value = evaluate(chain, point).front();
    if (value > peak.value) {
      peak = {std::move(point), value};
      direction = uphill(chain, box, peak.point);
      step *= 2;
    } else {
      step /= 4;
    }
  }
  return peak;
}

Peak climb_from_many(const Chain<double>& chain, const Box& box, std::size_t starts) {
  RandomStream random(1);
  Peak best;
  for (std::size_t count = 0; count < starts; ++count) {
    std::vector<double> start;
    for (const Bounds& side : box) {
      const double inside = count == 0 ? side.approx_middle() : random.uniform(side.lower, side.upper);
      start.push_back(count % 2 == 0 ? inside : inside < side.approx_middle() ? side.lower : side.upper);
    }
    Peak peak = climb(chain, box, std::move(start));
    if (count == 0 || peak.value > best.value) best = std::move(peak);
  }
  return best;
}

}  // namespace squasher::embedded
