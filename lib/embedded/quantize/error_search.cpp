#include "squasher/embedded/error_search.hpp"

#include <algorithm>
#include <cmath>

#include "squasher/scalars/random.hpp"

namespace squasher {
namespace {

using Point = std::vector<std::int32_t>;

/// The worst point so far for one output and one sign.
struct Record {
  Point point;
  double error = -1;
};

/// Each coordinate is at an end with this probability. With many of them, each point prefers one end in its own degree.
Point random_point(std::span<const WordRange> box, double at_end, RandomStream& random) {
  const double at_lower = box.size() > 64 ? random.uniform() : 0.5;
  Point point;
  for (const WordRange& side : box) {
    const std::int64_t end = random.chance(at_lower) ? side.lower : side.upper;
    point.push_back(static_cast<std::int32_t>(random.chance(at_end) ? end : random.integer(side.lower, side.upper)));
  }
  return point;
}

/// Long steps follow the weights' errors, and short ones line up the roundings.
Point neighbour(Point point, std::span<const WordRange> box, RandomStream& random) {
  do {
    const std::size_t j = random.index(box.size());
    const std::int64_t reach = 1 + ((box[j].upper - box[j].lower) * 2 >> random.index(14));
    point[j] =
        static_cast<std::int32_t>(std::clamp(point[j] + random.integer(-reach, reach), box[j].lower, box[j].upper));
  } while (random.chance(0.4));
  return point;
}

}  // namespace

std::vector<double> search_errors(std::span<const WordRange> box, const ErrorAt& error_at, std::size_t trials,
                                  std::uint64_t seed) {
  RandomStream random(seed);
  std::vector<double> largest(error_at(random_point(box, 0, random)).size());
  const auto trials_per_round =
      std::min(trials, static_cast<std::size_t>(100 * std::sqrt(static_cast<double>(trials))));
  for (std::size_t done = 0; done < trials; done += trials_per_round) {
    std::vector<Record> records(2 * largest.size());
    for (std::size_t trial = 0; trial < trials_per_round; ++trial) {
      const Point& best = records[trial % records.size()].point;
      // A few steps along single sides get nowhere among hundreds of them.
      const bool explore = trial < std::max(trials_per_round / 5, box.size() / 4) || best.empty();
      const Point point = explore ? random_point(box, random.uniform(), random) : neighbour(best, box, random);
      const std::vector<double> errors = error_at(point);
      for (std::size_t k = 0; k < errors.size(); ++k) {
        const double error = std::abs(errors[k]);
        Record& record = records[2 * k + (errors[k] < 0 ? 1 : 0)];
        // A slightly worse neighbour is taken too, or the first lucky rounding would end the climb.
        if (error > record.error * (explore ? 1 : 0.9)) record.point = point;
        record.error = std::max(record.error, error);
        largest[k] = std::max(largest[k], error);
      }
    }
  }
  return largest;
}

}  // namespace squasher
