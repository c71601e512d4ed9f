#include "theory/fast_forward_spectrum.hpp"

#include <utility>

namespace squasher {
namespace {

/// Jacobi's method converges quadratically, and needs about ten.
constexpr int most_sweeps = 30;

/// (x, y) = (c x - s y, s x + c y).
void turn(Interval& x, Interval& y, const Interval& cosine, const Interval& sine) {
  Interval turned = cosine * x - sine * y;
  y = sine * x + cosine * y;
  x = std::move(turned);
}

}  // namespace

Spectrum::Spectrum(std::vector<Interval> matrix, std::size_t order, const Interval& negligible)
    : matrix_(std::move(matrix)), order_(order) {
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    const std::size_t before = rotations_.size();
    for (std::size_t p = 0; p < order_; ++p) {
      for (std::size_t q = p + 1; q < order_; ++q) {
        if (greater(abs(at(p, q)), negligible) == Verdict::proved) rotate(p, q);
      }
    }
    if (rotations_.size() == before) break;
  }
}

void Spectrum::rotate(std::size_t p, std::size_t q) {
  // The smaller root of t^2 + 2 theta t = 1.
  const Interval theta = ((at(q, q).midpoint() - at(p, p).midpoint()) / (2 * at(p, q).midpoint())).midpoint();
  const Interval size = (1 / (abs(theta) + sqrt(square(theta) + 1))).midpoint();
  const Interval tangent = less(theta, 0) == Verdict::proved ? -size : size;
  const Interval cosine = 1 / sqrt(square(tangent) + 1);
  const Interval sine = tangent * cosine;

  for (std::size_t k = 0; k < order_; ++k) turn(at(k, p), at(k, q), cosine, sine);
  for (const std::size_t k : {p, q}) turn(at(p, k), at(q, k), cosine, sine);
  for (std::size_t k = 0; k < order_; ++k) {
    at(p, k) = at(k, p);
    at(q, k) = at(k, q);
  }
  rotations_.push_back({p, q, cosine, sine});
}

Interval Spectrum::remainder() const {
  Interval sum;
  for (std::size_t p = 0; p < order_; ++p) {
    for (std::size_t q = p + 1; q < order_; ++q) sum += 2 * square(matrix_[p * order_ + q]);
  }
  return sqrt(sum);
}

std::vector<Interval> Spectrum::to_modes(std::vector<Interval> vector) const {
  for (const Rotation& rotation : rotations_)
    turn(vector[rotation.p], vector[rotation.q], rotation.cosine, rotation.sine);
  return vector;
}

std::vector<Interval> Spectrum::from_modes(std::vector<Interval> modes) const {
  for (auto rotation = rotations_.rbegin(); rotation != rotations_.rend(); ++rotation) {
    turn(modes[rotation->p], modes[rotation->q], rotation->cosine, -rotation->sine);
  }
  return modes;
}

}  // namespace squasher
