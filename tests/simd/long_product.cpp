#include <random>

#include "scalars/ball/big/fixed_point.hpp"
#include "support/catch.hpp"
#include "support/targets.hpp"

TEST_CASE("the leading words of a long product are GMP's, or 1 less") {
  using squasher::Integer;
  std::mt19937_64 random(1);
  for (int round = 0; round < 600; ++round) {
    // Words of all ones make the columns largest, and the carries longest.
    const auto draw = [&] {
      std::vector<std::uint64_t> words(round % 100 < 2 ? 640 : 1 + random() % 70);
      for (std::uint64_t& word : words) word = round % 2 == 0 ? ~std::uint64_t{0} : random();
      Integer n;
      mpz_import(n.gmp(), words.size(), -1, sizeof words[0], 0, 0, words.data());
      return n;
    };
    const Integer a = draw(), b = draw(), product = a * b;
    const auto drop = static_cast<std::int64_t>(random() % (mpz_size(product.gmp()) + 1));
    for (const std::int64_t target : simd_targets()) {
      const ForcedTarget forced(target);
      Integer leading;
      squasher::big::multiply_high(leading, a, -b, drop);
      const Integer shortfall = (product >> 64 * drop) + leading;
      CAPTURE(round, drop);
      REQUIRE((shortfall == 0 || shortfall == 1));
    }
  }
}
