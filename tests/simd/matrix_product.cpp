#include "simd/matrix_product.hpp"

#include <random>

#include "squasher/scalars/interval.hpp"
#include "support/catch.hpp"
#include "support/targets.hpp"

namespace {

using namespace squasher;

std::vector<double> draw(std::mt19937_64& random, std::size_t count) {
  std::vector<double> values(count);
  for (double& value : values) value = std::uniform_real_distribution<>(-1, 1)(random);
  return values;
}

}  // namespace

TEST_CASE("a blocked product is within its bound for all strides, and the same on every target") {
  const auto [rows, terms, columns] = GENERATE(table<std::size_t, std::size_t, std::size_t>(
      {{1, 1, 1}, {3, 0, 5}, {7, 9, 13}, {11, 65, 4}, {5, 600, 9}, {2, 257, 131}, {13, 3, 300}}));
  const bool transposed = GENERATE(false, true);
  const int start_kind = GENERATE(0, 1, 2);  // None, one for each row, the result itself.
  std::mt19937_64 random(terms);
  const std::vector<double> left = draw(random, rows * terms), right = draw(random, terms * columns);
  const std::vector<double> start = draw(random, rows * columns);
  const auto view = [&]<class T>(T* data, std::size_t height, std::size_t width) {
    return transposed ? Strided<T>{data, 1, height} : Strided<T>{data, width, 1};
  };
  const auto product_into = [&, m = rows, n = terms, c = columns](std::vector<double>& out) {
    const Strided<const double> starts[] = {{}, {start.data(), 1, 0}, view(std::as_const(out).data(), m, c)};
    return MatrixProduct<double>{
        view(out.data(), m, c), starts[start_kind], view(left.data(), m, n), view(right.data(), n, c), m, c, n};
  };

  std::vector<std::vector<double>> results;
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    simd::multiply_add(product_into(results.emplace_back(start)));
    REQUIRE(results.back() == results.front());
  }
  std::vector<double> before = start;
  const MatrixProduct<double> product = product_into(before);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t k = 0; k < columns; ++k) {
      Interval exact(start_kind == 0 ? 0 : product.start(i, k));
      Interval size = abs(exact);
      for (std::size_t j = 0; j < terms; ++j) {
        const Interval term = Interval(product.left(i, j)) * Interval(product.right(j, k));
        exact += term;
        size += abs(term);
      }
      const Interval error = abs(Interval(product_into(results.front()).out(i, k)) - exact);
      REQUIRE(at_most(error, Interval(simd::product_error(terms)) * size) == Verdict::proved);
    }
  }
}

TEST_CASE("the bound of a blocked product is nearly reached") {
  // Each of the small terms is lost in the rounding.
  std::vector<double> left(simd::product_run, 0x1p-53);
  left[0] = 1;
  const std::vector<double> right(left.size(), 1);
  double out = 0;
  simd::multiply(left.data(), right.data(), &out, 1, left.size(), 1);
  CHECK(out == 1);
  CHECK(static_cast<double>(left.size() - 1) * 0x1p-53 > 0.96 * simd::product_error(left.size()));
}
