// Products and activations of whole blocks of Ball, on every target and from every caller's environment, against Arb.

#include "kernels/random_balls.hpp"
#include "squasher/scalars/block_ops.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"
#include "support/targets.hpp"

// FLINT comes last.
#include "kernels/oracle.hpp"

namespace squasher::testing {
namespace {

using Matrix = std::vector<Ball>;

struct Block {
  std::size_t rows, terms, columns;
  Matrix start = {}, left = {}, right = {};

  /// In place, as a gradient is summed. `right` is read as it lies or transposed, so that both loops are taken.
  [[nodiscard]] Matrix product(bool transposed = false) const {
    Matrix out = start, flipped = right;
    for (std::size_t i = 0; i < right.size(); ++i) flipped[i % columns * terms + i / columns] = right[i];
    ArrayOps<Ball>::multiply_add({.out = {out.data(), columns, 1},
                                  .start = {out.data(), columns, 1},
                                  .left = {left.data(), terms, 1},
                                  .right = transposed ? Strided<const Ball>{flipped.data(), 1, terms}
                                                      : Strided<const Ball>{right.data(), columns, 1},
                                  .rows = rows,
                                  .columns = columns,
                                  .terms = terms});
    return out;
  }
};

struct Judgement {
  /// The truth's distance from the midpoint in radii, and the radius over Arb's.
  double farthest = 0, widest = 0;

  void add(const Ball& ball, const Expected& expected) {
    ExactBall result;
    result.read(ball);
    farthest = std::max(farthest, distance_in_radii(result, expected.truth));
    widest = std::max(widest, width_ratio(result, expected.usual_radius, 0x1p-1000));
  }
};

Judgement judge(const Block& block) {
  std::vector<Matrix> results;
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    for (const Host& host : hosts) {
      const HostScope environment(host);
      results.push_back(block.product(results.size() % 2 == 1));
    }
  }
  Judgement judgement;
  ExactBall start;
  std::vector<ExactBall> left(block.terms), right(block.terms);
  std::array<Expected, 2> expected;
  for (std::size_t entry = 0; entry < block.start.size(); ++entry) {
    start.read(block.start[entry]);
    for (std::size_t j = 0; j < block.terms; ++j) {
      left[j].read(block.left[entry / block.columns * block.terms + j]);
      right[j].read(block.right[j * block.columns + entry % block.columns]);
    }
    for (const int side : {-1, 1}) {
      expect({Operation::dot, &start, left, right}, side, 53, expected);
      for (const Matrix& result : results) judgement.add(result[entry], expected[0]);
    }
  }
  return judgement;
}

/// Entries near `size(index)`, of either sign, with this relative radius.
Matrix draw(std::size_t count, double spread, const std::invocable<std::size_t> auto& size) {
  std::mt19937_64 random(count);
  Matrix matrix;
  for (std::size_t i = 0; i < count; ++i) {
    const double x = size(i) * std::uniform_real_distribution<>(0.5, 1)(random);
    matrix.emplace_back(random() % 2 == 0 ? -x : x, spread * x);
  }
  return matrix;
}

}  // namespace

TEST_CASE("a block's product holds Arb's corners, and is about as narrow on like factors", "[differential]") {
  Block block = GENERATE(Block{5, 7, 6}, Block{1, 300, 5}, Block{4, 33, 131}, Block{5, 130, 9}, Block{4, 515, 8});
  const auto [left_spread, right_spread] =
      GENERATE(table<double, double>({{0, 0}, {2e-16, 0}, {0, 1e-9}, {1e-9, 0}, {0.5, 3}}));
  const double scale = GENERATE(1.0, 0x1p-530, 0x1p400);
  CAPTURE(block.terms, left_spread, right_spread, scale);
  block.start = draw(block.rows * block.columns, right_spread, [&](std::size_t) { return scale * scale; });
  block.left = draw(block.rows * block.terms, left_spread, [&](std::size_t) { return scale; });
  block.right = draw(block.terms * block.columns, right_spread, [&](std::size_t) { return scale; });
  const Judgement judgement = judge(block);
  CHECK(judgement.farthest <= 1);
  CHECK(judgement.widest <= 8);
}

TEST_CASE("a block's product is not much wider where magnitudes differ", "[differential]") {
  // The norms of a row and a column come from entries that never meet.
  Block block = {4, 256, 8};
  const std::size_t period = GENERATE(2, 8, 256);
  const std::size_t phase = GENERATE(0, 1);
  const double large = GENERATE(30.0, 1e3, 1e40);
  block.start.resize(block.rows * block.columns);
  block.left = draw(block.rows * block.terms, 0, [&](std::size_t i) { return i % period == phase ? large : 1; });
  block.right = draw(block.terms * block.columns, GENERATE(0.0, 1e-9),
                     [&](std::size_t i) { return i / block.columns % period == phase ? 1 / large : 1; });
  const Judgement judgement = judge(block);
  CHECK(judgement.farthest <= 1);
  CHECK(judgement.widest <= 32);
}

TEST_CASE("a block's rounding bound is nearly reached", "[differential]") {
  // Each run of the sum loses all but its first term. Rows and columns are parallel only if the factors are balanced.
  Block block = {4, 128, 8};
  const auto factor = [](std::size_t j) { return Ball(j % 64 == 0 ? 1 : 0x1.6ap-27); };
  block.start.resize(block.rows * block.columns);
  for (std::size_t i = 0; i < block.rows * block.terms; ++i) block.left.push_back(factor(i));
  for (std::size_t i = 0; i < block.terms * block.columns; ++i) block.right.push_back(factor(i / block.columns));
  const Judgement judgement = judge(block);
  CHECK(judgement.farthest <= 1);
  CHECK(judgement.farthest > 0.85);
}

TEST_CASE("a block's product holds Arb's corners on hard operands", "[differential]") {
  RandomBalls<Ball> random(GENERATE(range(0, 40)));
  Block block = {4, static_cast<std::size_t>(1 + random.below(200)), 9};
  for (auto [matrix, count] : {std::pair(&block.start, block.rows * block.columns),
                               {&block.left, block.rows * block.terms},
                               {&block.right, block.terms * block.columns}}) {
    const Style style = random.style();
    while (matrix->size() < count) matrix->push_back(random.operand(random.below(200) == 0 ? random.style() : style));
  }
  CHECK(judge(block).farthest <= 1);
}

TEST_CASE("an unknown factor spoils its own row or column of a block, and no other") {
  Block block = {4, GENERATE(as<std::size_t>(), 8, 40, 200), 8};
  block.start.resize(block.rows * block.columns);
  block.left.assign(block.rows * block.terms, Ball(GENERATE(0, 1)));
  block.right.assign(block.terms * block.columns, Ball(1));
  block.left[block.terms + 3] = block.right[5 * block.columns + 2] = block.start[31] = Ball::whole_line();
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    const Matrix result = block.product();
    for (std::size_t i = 0; i < result.size(); ++i) {
      const bool spoilt = i / block.columns == 1 || i % block.columns == 2 || i == 31;
      REQUIRE(result[i].is_finite() != spoilt);
      REQUIRE((!spoilt || (result[i].midpoint() == 0 && std::isinf(result[i].radius()))));
    }
  }
}

TEST_CASE("a block's activations hold Arb's values", "[differential]") {
  const auto [activation, operation] = GENERATE(table<Activation, Operation>({{Activation::sigmoid, Operation::sigmoid},
                                                                              {Activation::tanh, Operation::tanh},
                                                                              {Activation::relu, Operation::relu}}));
  RandomBalls<Ball> random(1);
  Judgement judgement;
  for (int round = 0; round < 200; ++round) {
    const Style style = random.style();
    Matrix arguments(4 + random.below(70));
    for (Ball& z : arguments) z = random.argument(random.below(60) == 0 ? random.style() : style);
    for (const std::int64_t target : simd_targets()) {
      const ForcedTarget forced(target);
      Matrix values = arguments, slopes = arguments;
      {
        const HostScope environment(hosts[round % hosts.size()]);
        ArrayOps<Ball>::activate(activation, values.data(), slopes.data(), values.size());
      }
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        ExactBall z;
        z.read(arguments[i]);
        std::array<Expected, 2> expected;
        expect({operation, nullptr, {&z, 1}, {}}, static_cast<int>(random.within(1)), 53, expected);
        judgement.add(values[i], expected[0]);
        judgement.add(slopes[i], expected[1]);
        REQUIRE(values[i].radius() <= 3 * arguments[i].radius() + 2e-15 * std::max(1.0, values[i].midpoint()));
      }
    }
  }
  CHECK(judgement.farthest <= 1);
  CHECK(judgement.farthest > 0.9);
}

TEST_CASE("a block's activations of doubles agree with the plain loop") {
  const Activation activation = GENERATE(Activation::sigmoid, Activation::tanh, Activation::relu);
  std::vector<double> values = {0, -800, 800, 1e300, -1e300};
  for (int i = 0; i < 70; ++i) values.push_back(0.37 * (i - 35));
  std::vector<double> slopes = values, plain_values = values, plain_slopes = values;
  BlockOps<double>::activate(activation, values.data(), slopes.data(), values.size());
  ElementwiseOps<double>::activate(activation, plain_values.data(), plain_slopes.data(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    CHECK(std::fabs(values[i] - plain_values[i]) <= 2e-15);
    CHECK(std::fabs(slopes[i] - plain_slopes[i]) <= 2e-15 * plain_slopes[i]);
  }
}

}  // namespace squasher::testing
