#include <utility>

#include "theory/fast_forward/planted/spectrum.hpp"

namespace squasher {
namespace {

/// Jacobi's method converges quadratically, and needs about ten.
constexpr int most_sweeps = 30;

struct SquareMatrix {
  std::vector<Interval> entries;
  std::size_t order;

  Interval& operator()(std::size_t row, std::size_t column) { return entries[row * order + column]; }
};

/// (x, y) = (c x - s y, s x + c y).
void turn(Interval& x, Interval& y, const Interval& cosine, const Interval& sine) {
  Interval turned = cosine * x - sine * y;
  y = sine * x + cosine * y;
  x = std::move(turned);
}

/// Makes entry (p, q) of `a` nearly 0, and turns two rows of `vectors` alike.
void rotate(SquareMatrix& a, SquareMatrix& vectors, std::size_t p, std::size_t q) {
  // The smaller root of t^2 + 2 theta t = 1.
  const Interval theta = ((a(q, q).midpoint() - a(p, p).midpoint()) / (2 * a(p, q).midpoint())).midpoint();
  const Interval size = (1 / (abs(theta) + sqrt(square(theta) + 1))).midpoint();
  const Interval tangent = less(theta, 0) == Verdict::proved ? -size : size;
  const Interval cosine = 1 / sqrt(square(tangent) + 1);
  const Interval sine = tangent * cosine;

  for (std::size_t k = 0; k < a.order; ++k) turn(a(k, p), a(k, q), cosine, sine);
  for (const std::size_t k : {p, q}) turn(a(p, k), a(q, k), cosine, sine);
  for (std::size_t k = 0; k < a.order; ++k) {
    a(p, k) = a(k, p);
    a(q, k) = a(k, q);
    turn(vectors(p, k), vectors(q, k), cosine, sine);
  }
}

}  // namespace

Spectrum jacobi_spectrum(std::vector<Interval> matrix, std::size_t order, const Interval& negligible) {
  SquareMatrix a{std::move(matrix), order};
  SquareMatrix vectors{std::vector<Interval>(order * order), order};
  for (std::size_t p = 0; p < order; ++p) vectors(p, p) = Interval(1);
  bool rotated = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(rotated, false); ++sweep) {
    for (std::size_t p = 0; p < order; ++p) {
      for (std::size_t q = p + 1; q < order; ++q) {
        if (greater(abs(a(p, q)), negligible) != Verdict::proved) continue;
        rotate(a, vectors, p, q);
        rotated = true;
      }
    }
  }

  std::vector<Interval> diagonal;
  Interval squares;
  for (std::size_t p = 0; p < order; ++p) {
    diagonal.push_back(a(p, p));
    for (std::size_t q = p + 1; q < order; ++q) squares += 2 * square(a(p, q));
  }
  const auto row = [rows = std::move(vectors.entries), order](std::size_t p) {
    const Interval* first = &rows[p * order];
    return std::vector(first, first + order);
  };
  return {std::move(diagonal), row, sqrt(squares)};
}

}  // namespace squasher
