#include "common/vectors.hpp"

#include <algorithm>

namespace squasher::proofs {

Vector difference(std::span<const Interval> a, std::span<const Interval> b) {
  Vector result;
  result.reserve(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result.push_back(a[i] - b[i]);
  return result;
}

Interval squared_norm(std::span<const Interval> a) {
  Interval sum;
  for (const Interval& x : a) sum += square(x);
  return sum;
}

Interval norm(std::span<const Interval> a) { return sqrt(squared_norm(a)); }

Interval sup_norm(std::span<const Interval> a) {
  Interval largest;
  for (const Interval& x : a) largest = max(largest, abs(x));
  return largest;
}

Exact sup_norm(std::span<const Exact> a) {
  Exact largest(0);
  for (const Exact& x : a) largest = std::max(largest, x.sign() < 0 ? -x : x);
  return largest;
}

Rational sup_distance(std::span<const Exact> a, std::span<const Exact> b) {
  Rational largest;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) largest = std::max(largest, abs(a[i].to_rational() - b[i].to_rational()));
  }
  return largest;
}

Rational squared_distance(std::span<const Exact> a, std::span<const Exact> b) {
  Rational sum;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) sum += square(a[i].to_rational() - b[i].to_rational());
  }
  return sum;
}

Vector widened(std::span<const Exact> centre, const Interval& radius, Bits bits) {
  const Interval offset = hull(-radius, radius);
  Vector box;
  box.reserve(centre.size());
  for (const Exact& x : centre) box.push_back(x.to_interval(bits) + offset);
  return box;
}

}  // namespace squasher::proofs
