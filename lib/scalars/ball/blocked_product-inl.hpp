// Matrix products of plain arrays of Ball. proofs/coq/rounding/BlockedProduct.v proves the radii.
#if defined(SQUASHER_BALL_BLOCKED_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_BALL_BLOCKED_PRODUCT
#undef SQUASHER_BALL_BLOCKED_PRODUCT
#else
#define SQUASHER_BALL_BLOCKED_PRODUCT
#endif

#include <algorithm>
#include <memory>
#include <vector>

#include "scalars/ball/ball_rules.hpp"
#include "simd/matrix_product.hpp"
#include "simd/vectors-inl.hpp"
#include "squasher/scalars/ball.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {
namespace {

template <DoubleLanes Vector>
using BallLanes = typename BallRules<Vector, Vector::width>::Value;

/// Neighbours in a row from (row, column) on. The column step is 0 or 1, unless there is one lane.
template <DoubleLanes Vector>
SQUASHER_RULE BallLanes<Vector> load_balls(const Strided<const Ball>& matrix, std::size_t row, std::size_t column) {
  const Ball& first = matrix(row, column);
  if (Vector::width == 1 || matrix.column_step == 0) return {first.midpoint(), first.radius()};
  BallLanes<Vector> balls;
  load_pairs(&first, balls.midpoint, balls.radius);
  return balls;
}

/// What has no finite radius becomes the whole line.
template <DoubleLanes Vector>
SQUASHER_RULE void store_balls(Vector midpoint, Vector radius, Ball* to) {
  const Vector infinity = std::numeric_limits<double>::infinity();
  store_pairs(if_less(radius, infinity, midpoint, 0), if_less(radius, infinity, radius, infinity), to);
}

/// Ball's own rule for each term, with neighbouring columns in the lanes.
class TermwiseProduct {
 public:
  static bool suits(const MatrixProduct<Ball>& product) {
    return product.terms <= BallRules<Float, Float::width>::max_terms && product.columns >= 4 &&
           product.right.column_step == 1 && product.out.column_step == 1 && product.start.column_step <= 1;
  }

  [[gnu::flatten]] static void run(const MatrixProduct<Ball>& original) {
    const MatrixProduct<Ball> product = original;
    // A strip of `right` stays in the cache for all rows.
    for (std::size_t first = 0; first < product.columns; first += strip) {
      rows_from<4>(product, 0, first, std::min(first + strip, product.columns));
    }
  }

 private:
  static constexpr std::size_t strip = 64;

  template <std::size_t Rows>
  SQUASHER_RULE static void rows_from(const MatrixProduct<Ball>& product, std::size_t row, std::size_t first,
                                      std::size_t end) {
    for (; row + Rows <= product.rows; row += Rows) {
      std::size_t column = first;
      for (; column + Float::width <= end; column += Float::width) tile<Float, Rows>(product, row, column);
      for (; column < end; ++column) tile<OneLane, Rows>(product, row, column);
    }
    if constexpr (Rows > 1) rows_from<1>(product, row, first, end);
  }

  template <DoubleLanes Vector, std::size_t Rows>
  SQUASHER_RULE static void tile(const MatrixProduct<Ball>& product, std::size_t row, std::size_t column) {
    using Rules = BallRules<Vector, Vector::width>;
    typename Rules::Sum sums[Rows];
    SQUASHER_UNROLL
    for (auto& sum : sums) sum = {0, 0};
    for (std::size_t j = 0; j < product.terms; ++j) {
      BallLanes<Vector> right;
      load_pairs(&product.right(j, column), right.midpoint, right.radius);
      SQUASHER_UNROLL
      for (std::size_t i = 0; i < Rows; ++i) {
        const Ball& left = product.left(row + i, j);
        sums[i] = Rules::plus_product(sums[i], Rules::factor({left.midpoint(), left.radius()}), right);
      }
    }
    SQUASHER_UNROLL
    for (std::size_t i = 0; i < Rows; ++i) {
      if (product.start.data != nullptr)
        sums[i] = Rules::plus(sums[i], load_balls<Vector>(product.start, row + i, column));
      const BallLanes<Vector> result = Rules::finish(sums[i]);
      store_balls(result.midpoint, result.radius, &product.out(row + i, column));
    }
  }
};

/// A row-major matrix of doubles that begins uninitialised.
class Plane {
 public:
  Plane() = default;
  Plane(std::size_t rows, std::size_t columns) : data_(new double[rows * columns]), columns_(columns) {}
  [[nodiscard]] double* at(std::size_t row, std::size_t column) const { return &data_[row * columns_ + column]; }

 private:
  std::unique_ptr<double[]> data_;
  std::size_t columns_ = 0;
};

/// The midpoints are one product of doubles. Their error, in units of the roundoff, is a product P Q of matrices
/// without signs, and a second one if a left factor is wider than a rounded number:
///
///     |a| (g |b| + rb / u)   and   ra (|b| + rb) / u.
class BlockedProduct {
 public:
  static bool suits(const MatrixProduct<Ball>& product) {
    return product.rows >= 4 && product.columns >= 8 && product.terms >= 32 && product.terms >> 32U == 0;
  }

  explicit BlockedProduct(const MatrixProduct<Ball>& product)
      : job_(product),
        width_(std::min(product.columns, strip)),
        rounding_(std::ceil(simd::product_error(product.terms) / ball_constants::unit_roundoff) + tight_radius),
        left_(job_.rows, job_.terms),
        right_(job_.terms, width_),
        right_midpoints_(job_.terms, width_),
        midpoints_(job_.rows, width_),
        errors_{Plane(job_.rows, width_), Plane(job_.rows, width_)} {}

  [[gnu::flatten]] void run() {
    const bool has_wide_left = read_left<Part::rounding>(left_, left_squares_[0]);
    if (has_wide_left) {
      left_radii_ = Plane(job_.rows, job_.terms);
      read_left<Part::wide_left>(left_radii_, left_squares_[1]);
    }
    for (first_ = 0; first_ < job_.columns; first_ += strip) {
      columns_ = std::min(strip, job_.columns - first_);
      read_right<Part::rounding>();
      const auto* left = reinterpret_cast<const double*>(job_.left.data);
      multiply({left, 2 * job_.left.row_step, 2 * job_.left.column_step}, right_midpoints_, 1, midpoints_);
      bound_product(left_, left_squares_[0], errors_[0]);
      if (has_wide_left) {
        read_right<Part::wide_left>();
        bound_product(left_radii_, left_squares_[1], errors_[1]);
      }
      write_results(has_wide_left);
    }
  }

 private:
  enum class Part { rounding, wide_left };
  static constexpr std::size_t strip = 128;
  /// A left radius below this many roundoffs of its midpoint counts as rounding.
  static constexpr double tight_radius = 2;
  static constexpr double per_roundoff = 1 / ball_constants::unit_roundoff;
  static constexpr std::size_t sampling_step = 8;

  /// How many of a row's entries go in whole vectors.
  static std::size_t in_vectors(std::size_t count, bool contiguous) {
    return contiguous ? count - count % Float::width : 0;
  }

  template <Part Which, DoubleLanes Vector>
  SQUASHER_RULE void read_left_at(const Plane& plane, std::size_t i, std::size_t j, Vector& squares,
                                  Vector& wide) const {
    const BallLanes<Vector> a = load_balls<Vector>(job_.left, i, j);
    const Vector size = magnitude(a.midpoint);
    const Vector radius = if_less(a.radius * (per_roundoff / tight_radius), size, 0, a.radius);
    const Vector entry = Which == Part::rounding ? size : radius;
    entry.store(plane.at(i, j));
    squares = fused(entry, entry, squares);
    wide = wide + radius;
  }

  /// Writes P and its rows' sums of squares, and returns whether some factor is wide or unknown.
  template <Part Which>
  SQUASHER_RULE bool read_left(const Plane& plane, std::vector<double>& sums) const {
    const std::size_t whole = in_vectors(job_.terms, job_.left.column_step == 1);
    sums.resize(job_.rows);
    Float wide = 0;
    OneLane more_wide = 0;
    for (std::size_t i = 0; i < job_.rows; ++i) {
      Float squares = 0;
      OneLane more_squares = 0;
      for (std::size_t j = 0; j < whole; j += Float::width) read_left_at<Which>(plane, i, j, squares, wide);
      for (std::size_t j = whole; j < job_.terms; ++j) read_left_at<Which>(plane, i, j, more_squares, more_wide);
      sums[i] = sum_of_lanes(squares) + more_squares.raw;
    }
    return sum_of_lanes(wide) + more_wide.raw != 0;
  }

  template <Part Which, DoubleLanes Vector>
  SQUASHER_RULE void read_right_at(std::size_t j, std::size_t k) {
    const BallLanes<Vector> b = load_balls<Vector>(job_.right, j, first_ + k);
    const Vector entry =
        fused(magnitude(b.midpoint), Which == Part::rounding ? rounding_ : per_roundoff, b.radius * per_roundoff);
    entry.store(right_.at(j, k));
    b.midpoint.store(right_midpoints_.at(j, k));
    fused(entry, entry, Vector::load(&right_norms_[k])).store(&right_norms_[k]);
  }

  /// Writes the strip of Q, and the norms of its columns.
  template <Part Which>
  SQUASHER_RULE void read_right() {
    const std::size_t whole = in_vectors(columns_, job_.right.column_step == 1);
    std::fill_n(right_norms_, columns_, 0);
    for (std::size_t j = 0; j < job_.terms; ++j) {
      for (std::size_t k = 0; k < whole; k += Float::width) read_right_at<Which, Float>(j, k);
      for (std::size_t k = whole; k < columns_; ++k) read_right_at<Which, OneLane>(j, k);
    }
    for (std::size_t k = 0; k < columns_; ++k) right_norms_[k] = norm_of(right_norms_[k]);
  }

  static double norm_of(double squares) { return std::sqrt(squares + ball_constants::least_radius); }

  /// With every `step`-th term.
  void multiply(const Strided<const double>& left, const Plane& right, std::size_t step, const Plane& out) const {
    simd::multiply_add({.out = {out.at(0, 0), width_, 1},
                        .start = {},
                        .left = {left.data, left.row_step, left.column_step * step},
                        .right = {right.at(0, 0), width_ * step, 1},
                        .rows = job_.rows,
                        .columns = columns_,
                        .terms = (job_.terms + step - 1) / step});
  }

  /// Replaces a lower bound of P Q by Cauchy and Schwarz's upper bound, and counts the lanes where they are far apart.
  template <DoubleLanes Vector>
  SQUASHER_RULE void bound_at(double row_norm, std::size_t k, double* entry, Vector& loose) const {
    const Vector bound = Vector::load(&right_norms_[k]) * row_norm;
    loose = loose + if_less(bound, Vector::load(entry) * ball_constants::max_looseness, 0, 1);
    bound.store(entry);
  }

  /// One norm per row and column, if a sample of the terms proves them close to P Q. Otherwise P Q itself.
  SQUASHER_RULE void bound_product(const Plane& left, const std::vector<double>& squares, const Plane& out) const {
    const Strided<const double> rows = {left.at(0, 0), job_.terms, 1};
    bool is_close = job_.terms >= 16 * sampling_step;
    if (is_close) multiply(rows, right_, sampling_step, out);
    const std::size_t whole = in_vectors(columns_, true);
    for (std::size_t i = 0; is_close && i < job_.rows; ++i) {
      const double norm = norm_of(squares[i]);
      Float loose = 0;
      OneLane more_loose = 0;
      for (std::size_t k = 0; k < whole; k += Float::width) bound_at(norm, k, out.at(i, k), loose);
      for (std::size_t k = whole; k < columns_; ++k) bound_at(norm, k, out.at(i, k), more_loose);
      is_close = !any(loose + more_loose.raw > 0);
    }
    if (!is_close) multiply(rows, right_, 1, out);
  }

  template <DoubleLanes Vector>
  SQUASHER_RULE void write_at(std::size_t i, std::size_t k, bool has_wide_left) const {
    using namespace ball_constants;
    using Rules = BallRules<Vector, Vector::width>;
    typename Rules::Sum sum = {Vector::load(midpoints_.at(i, k)), Vector::load(errors_[0].at(i, k))};
    if (has_wide_left) sum.error = sum.error + Vector::load(errors_[1].at(i, k));
    // Adding the start, or 0, also marks a midpoint that has overflowed.
    sum = Rules::plus(
        sum, job_.start.data != nullptr ? load_balls<Vector>(job_.start, i, first_ + k) : BallLanes<Vector>{0, 0});
    store_balls(sum.midpoint, fused(sum.error, unit_roundoff * blocked_inflation, least_radius),
                &job_.out(i, first_ + k));
  }

  SQUASHER_RULE void write_results(bool has_wide_left) const {
    const std::size_t whole = in_vectors(columns_, job_.out.column_step == 1 && job_.start.column_step <= 1);
    for (std::size_t i = 0; i < job_.rows; ++i) {
      for (std::size_t k = 0; k < whole; k += Float::width) write_at<Float>(i, k, has_wide_left);
      for (std::size_t k = whole; k < columns_; ++k) write_at<OneLane>(i, k, has_wide_left);
    }
  }

  MatrixProduct<Ball> job_;
  std::size_t width_;
  /// g, a whole number.
  double rounding_;
  /// The strip of columns at work.
  std::size_t first_ = 0, columns_ = 0;
  Plane left_, left_radii_, right_, right_midpoints_, midpoints_, errors_[2];
  std::vector<double> left_squares_[2];
  double right_norms_[strip] = {};
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
