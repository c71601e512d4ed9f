// The eigenvalues of diag(d) + v v^T are the roots of f(x) = 1 + sum of v_i^2 / (d_i - x), and the eigenvector of x has
// the entries v_i / (d_i - x). From each pole to the next f rises from -inf to inf, and it is at least 0 at the last
// pole plus |v|^2. So each of these stretches holds exactly one root.

#include <utility>

#include "theory/fast_forward/planted/spectrum.hpp"

namespace squasher {
namespace {

/// Narrows an enclosure of a stretch's root by the interval Newton method, as far as its precision allows. While it
/// touches a pole the slope is unbounded, and a step is a bisection.
Interval narrowed(Interval root, const std::vector<RankOneEntry>& entries) {
  while (!root.is_point()) {
    const Interval middle = root.midpoint();
    Interval value(1);
    Interval slope;
    for (const RankOneEntry& entry : entries) {
      value += entry.square / (entry.diagonal - middle);
      slope += entry.square / square(entry.diagonal - root);
    }
    const Interval before = std::exchange(root, intersect(root, middle - value / slope).value());
    if (less(4 * root.width(), 3 * before.width()) != Verdict::proved) break;
  }
  return root;
}

}  // namespace

Spectrum rank_one_spectrum(const std::vector<RankOneEntry>& entries, std::size_t divisor, Bits bits) {
  std::size_t end = entries.back().diagonal;
  std::vector<Interval> v;
  for (const RankOneEntry& entry : entries) {
    end += entry.square;
    v.push_back(sqrt(Interval(entry.square, bits)));
  }
  std::vector<Interval> roots;
  std::vector<Interval> eigenvalues;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const std::size_t next = k + 1 < entries.size() ? entries[k + 1].diagonal : end;
    // The bisections are much cheaper in single words.
    const Interval rough = narrowed(hull(Interval(entries[k].diagonal, Bits{64}), Interval(next)), entries);
    roots.push_back(narrowed(rough.with_precision(bits), entries));
    eigenvalues.push_back(roots.back() / divisor);
  }

  const auto eigenvector = [entries, v, roots](std::size_t k) {
    std::vector<Interval> vector;
    Interval squares;
    for (std::size_t i = 0; i < v.size(); ++i)
      squares += square(vector.emplace_back(v[i] / (entries[i].diagonal - roots[k])));
    const Interval factor = 1 / sqrt(squares);
    for (Interval& entry : vector) entry *= factor;
    return vector;
  };
  return {std::move(eigenvalues), eigenvector, Interval()};
}

}  // namespace squasher
