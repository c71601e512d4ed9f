#include <random>

#include "evaluate/kernels/pack.hpp"
#include "squasher/scalars/ball.hpp"
#include "support/catch.hpp"
#include "support/targets.hpp"

namespace {

using namespace squasher;
using Matrix = std::vector<Pack<Ball>>;
constexpr std::size_t side = 4;

// start + left * right, in place, with the hint that selects one bound per row.
Matrix product_of(Matrix start, const Matrix& left, const Matrix& right) {
  const std::size_t terms = left.size() / side;
  ArrayOps<Pack<Ball>>::multiply_add({.out = {start.data(), side, 1},
                                      .start = {start.data(), side, 1},
                                      .left = {left.data(), terms, 1},
                                      .right = {right.data(), side, 1},
                                      .rows = side,
                                      .columns = side,
                                      .terms = terms,
                                      .right_alike = true});
  return start;
}

Interval exactly(const Ball& ball) {
  return Interval(ball.midpoint()) + Interval(-ball.radius(), ball.radius(), Bits(4000));
}

}  // namespace

TEST_CASE("one bound per row holds the exact range of the product, and is narrow on like factors") {
  const std::size_t terms = GENERATE(1, 2, 9, 64);
  const double scale = GENERATE(1.0, 0x1p-530, 0x1p400);
  const double spread = GENERATE(0.0, 1e-16, 0.5);
  std::mt19937_64 random(terms);
  const auto draw = [&](std::size_t count, double size) {
    Matrix matrix(count, Pack<Ball>(0));
    for (std::size_t i = 0; i < count * pack_lanes; ++i) {
      // Even lanes have one sign, where the bound is nearest to being reached.
      const double x = size * (1 + std::ldexp(static_cast<double>(random() >> 11U), -56));
      matrix[i / pack_lanes].set(i % pack_lanes, Ball(i % 2 == 1 && random() % 2 == 0 ? -x : x, spread * x));
    }
    return matrix;
  };
  const Matrix start = draw(side * side, scale * scale), left = draw(side * terms, scale),
               right = draw(terms * side, scale);
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    const Matrix result = product_of(start, left, right);
    for (std::size_t entry = 0; entry < result.size(); ++entry) {
      for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
        Interval range = exactly(start[entry].get(lane));
        for (std::size_t j = 0; j < terms; ++j) {
          range +=
              exactly(left[entry / side * terms + j].get(lane)) * exactly(right[j * side + entry % side].get(lane));
        }
        const Ball ball = result[entry].get(lane);
        REQUIRE(exactly(ball).contains(range));
        const auto n = static_cast<double>(terms + 2);
        REQUIRE(ball.radius() <= scale * scale * n * (4 * spread + n * 0x1p-53) + 0x1p-999);
      }
    }
  }
}

TEST_CASE("one bound per row keeps the mark of an unknown factor") {
  const Ball unknown = GENERATE(Ball::whole_line(), std::bit_cast<Ball>(std::array<double, 2>{NAN, NAN}));
  const Matrix ones(side * side, Pack<Ball>(1));
  Matrix marked = ones;
  marked[5].set(3, unknown);
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    for (const Matrix& result :
         {product_of(marked, ones, ones), product_of(ones, marked, ones), product_of(ones, ones, marked)}) {
      CHECK_FALSE(result[5].get(3).is_finite());
      CHECK(result[5].get(2).is_finite());
    }
  }
}
