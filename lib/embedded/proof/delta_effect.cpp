#include "embedded/proof/delta_effect.hpp"

namespace squasher::embedded {
namespace {

bool is_finite(const std::vector<Ball>& balls) {
  return std::all_of(balls.begin(), balls.end(), [](const Ball& ball) { return ball.is_finite(); });
}

std::vector<Ball> midpoints(std::vector<Ball> balls) {
  for (Ball& ball : balls) ball = Ball(ball.midpoint());
  return balls;
}

std::vector<Ball> spreads(std::vector<Ball> balls) {
  for (Ball& ball : balls) ball = spread_of(ball);
  return balls;
}

/// The deltas are A u, with each u_c in [-1, 1], plus an `own` part. For any t_c > 0,
///   (s' A u)^2 <= (sum of t_c) * s' G s,   where G = A diag(1 / t) A'.
class GramBound {
 public:
  GramBound(const Affine& affine, const Ball* weights, const std::vector<Ball>& below)
      : rows_(affine.rows()), gram_(rows_ * rows_) {
    const std::size_t columns = affine.row_size();
    const std::vector<Ball> centres = pushed(affine, weights, midpoints(below));
    own_ = spreads(centres);
    std::vector<Ball> a(weights + affine.first_weight, weights + affine.first_weight + affine.weight_count());
    std::vector<Ball> factors = {Ball(1.0)};
    for (const Ball& value : below) factors.emplace_back(value.radius());
    for (std::size_t i = 0; i < rows_; ++i) {
      a[i * columns] = Ball(centres[i].midpoint());
      ArrayOps<Ball>::multiply_each(&a[i * columns], factors.data(), columns);
    }
    // The best t_c is about the column's size. A power of two has an exact reciprocal.
    for (std::size_t c = 0; c < columns; ++c) {
      double size = 0;
      for (std::size_t i = 0; i < rows_; ++i) size += std::abs(a[i * columns + c].midpoint());
      const int exponent = std::ilogb(std::clamp(size, 1e-280, 1e280));
      factors[c] = Ball(std::ldexp(1.0, -exponent));
      total_ += Ball(std::ldexp(1.0, exponent));
    }
    std::vector<Ball> scaled = a;
    for (std::size_t i = 0; i < rows_; ++i)
      ArrayOps<Ball>::multiply_each(&scaled[i * columns], factors.data(), columns);
    ArrayOps<Ball>::multiply_add({.out = {gram_.data(), rows_, 1},
                                  .start = {},
                                  .left = {a.data(), columns, 1},
                                  .right = {scaled.data(), 1, columns},
                                  .rows = rows_,
                                  .columns = rows_,
                                  .terms = columns});
  }

  /// For the s that lie `step` apart from `first` on.
  [[nodiscard]] Bounds effect(const Ball* first, std::size_t step) const {
    std::vector<Ball> gram_times_s(rows_);
    add_weighted(gram_times_s, gram_, first, step);
    std::vector<Ball> square(1);
    add_weighted(square, gram_times_s, first, step);
    std::vector<Ball> by_own(1);
    add_weighted(by_own, own_, first, step);
    // A square root is correctly rounded.
    const double root = regions::above(std::sqrt(bounds_of(total_ * square.front()).upper));
    return bounds_of(ball_of({-root, root}) + by_own.front());
  }

 private:
  std::size_t rows_;
  std::vector<Ball> gram_;
  std::vector<Ball> own_;
  Ball total_;
};

}  // namespace

std::vector<Ball> delta_effect(const Affine& affine, const Ball* deviation, const std::vector<Ball>& below,
                               const std::vector<Ball>& deltas, const std::vector<Ball>& sensitivities,
                               bool uses_gram) {
  const std::size_t outputs = sensitivities.size() / deltas.size();
  std::vector<Ball> effect(outputs);
  add_weighted(effect, sensitivities, deltas.data());
  if (!is_finite(effect) || !is_finite(below)) return effect;

  const std::vector<Ball> middle = midpoints(sensitivities);
  std::vector<Ball> linear(outputs);
  add_weighted(linear, middle, biases_of(affine, deviation).data());
  add_weighted(linear, pulled(affine, deviation, middle), below.data());

  const std::vector<Ball> spread = spreads(sensitivities);
  std::vector<Ball> bilinear(outputs);
  add_weighted(bilinear, spread, deltas.data());
  if (uses_gram) {
    const GramBound gram(affine, deviation, below);
    for (std::size_t k = 0; k < outputs; ++k) {
      bilinear[k] = ball_of(intersect(bounds_of(bilinear[k]), gram.effect(&spread[k], outputs)));
    }
  }
  for (std::size_t k = 0; k < outputs; ++k) {
    effect[k] = ball_of(intersect(bounds_of(effect[k]), bounds_of(linear[k] + bilinear[k])));
  }
  return effect;
}

double gram_work(const Affine& affine) {
  const bool helps = affine.groups == 1 && affine.windows.axes.empty() && affine.neurons > 2 && affine.inputs > 2;
  return helps ? static_cast<double>(affine.neurons) * static_cast<double>(affine.weight_count()) : regions::infinity;
}

}  // namespace squasher::embedded
