// Single operations of the scalars that only `enclose` uses, on every target and from every caller's environment,
// against Arb. Operands and results pass through Interval.

#include <random>

#include "evaluate/kernels/far_packs.hpp"
#include "scalars/ball/big/big_ball.hpp"
#include "scalars/float_environment.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"
#include "support/targets.hpp"

// FLINT comes last.
#include "support/arb.hpp"

namespace squasher::testing {
namespace {

template <class T>
struct Traits;
template <int Precision>
struct Traits<FarBall<Precision>> {
  static constexpr int bits = FloatingBall<Precision>::midpoint_bits, result_bits = bits;
  static constexpr int exponent_bits = 52 * FarBall<Precision>::exponent_limbs;
};
template <>
struct Traits<SteepBall> {
  static constexpr int bits = 156, result_bits = 48, exponent_bits = 104;
};
template <>
struct Traits<BigBall> {
  static constexpr int bits = 1100, result_bits = bits, exponent_bits = 52;
};

Interval ends_of(const BigBall& x) {
  BigBall longer = x;
  longer.bits += 200;
  return longer.to_interval();
}

class Draw {
 public:
  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(engine_() % bound); }

  /// With long runs of ones or zeros, which carry from limb to limb.
  Integer integer(int bits) {
    Integer n = 1;
    for (int left = bits - 1; left > 0;) {
      const auto run = static_cast<int>(std::min<std::int64_t>(left, 1 + below(60)));
      const std::int64_t style = below(4);
      n = (n << run) + (style == 0 ? 0 : style == 1 ? (std::int64_t{1} << run) - 1 : below(std::int64_t{1} << run));
      left -= run;
    }
    return below(2) == 0 ? n : -n;
  }

  /// Below 2^exponent in size, and a point or accurate to `accuracy` bits.
  Interval number(int bits, const Integer& exponent, int accuracy) {
    const int length = below(4) == 0 ? 1 + static_cast<int>(below(53)) : bits - 1;
    const Interval point = ldexp(Interval(integer(length)), -length).with_precision(Bits{bits});
    return ldexp(below(2) == 0 ? point : point + ldexp(Interval(-1.0, 1.0), -accuracy), exponent);
  }

  Arb end_of(const Interval& x) { return below(2) == 0 ? Arb::lower_of(x) : Arb::upper_of(x); }

 private:
  std::mt19937_64 engine_{1};
};

/// Calls `run(ops, arrays...)` on single numbers, and on packs whose lanes hold the arrays' rows in turn. Then `check`
/// gets the arrays of each route.
template <class T, std::size_t Count, class Run, class Check>
void by_every_route(const std::array<std::vector<T>, Count>& arrays, const Host& host, const Run& run,
                    const Check& check) {
  std::array<std::vector<T>, Count> single = arrays;
  {
    const HostScope environment(host);
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      std::array<T*, Count> rows;
      for (std::size_t i = 0; i < Count; ++i) rows[i] = &single[i][lane * single[i].size() / pack_lanes];
      run(rows);
    }
  }
  check(single);
  if constexpr (Packable<T>) {
    for (const std::int64_t target : simd_targets()) {
      const ForcedTarget forced(target);
      std::array<std::vector<Pack<T>>, Count> packs;
      std::array<Pack<T>*, Count> rows;
      for (std::size_t i = 0; i < Count; ++i) {
        const std::size_t length = arrays[i].size() / pack_lanes;
        packs[i].resize(length);
        for (std::size_t j = 0; j < arrays[i].size(); ++j) packs[i][j % length].set(j / length, arrays[i][j]);
        rows[i] = packs[i].data();
      }
      run(rows);
      for (std::size_t i = 0; i < Count; ++i) {
        for (std::size_t j = 0; j < arrays[i].size(); ++j)
          single[i][j] = packs[i][j % packs[i].size()].get(j / packs[i].size());
      }
      check(single);
    }
  }
}

}  // namespace

TEMPLATE_TEST_CASE("sums and products with long exponents or midpoints hold Arb's value", "[differential]", SteepBall,
                   FarBall<128>, FarBall<256>, FarBall<1024>, BigBall) {
  using T = TestType;
  using Sizes = Traits<T>;
  Draw draw;
  for (int round = 0; round < 60; ++round) {
    const std::size_t terms = 1 + draw.below(round % 20 == 0 ? 140 : 4);
    std::array<std::vector<T>, 3> arrays;
    std::vector<Arb> sums(pack_lanes), sizes(pack_lanes), products(pack_lanes);
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      // The factors' exponents are long, and most of the products' are near each other.
      const auto long_exponent = [&] { return draw.integer(1 + static_cast<int>(draw.below(Sizes::exponent_bits))); };
      const Integer scale = long_exponent();
      const auto add = [&](std::vector<T>& to, const Integer& exponent) {
        const Interval x = draw.below(12) == 0 ? Interval() : draw.number(Sizes::bits, exponent, Sizes::bits - 2);
        REQUIRE(ends_of(to.emplace_back(x)).contains(x));
        return draw.end_of(x);
      };
      sums[lane] = add(arrays[0], scale);
      arb_abs(sizes[lane].get(), sums[lane].get());
      for (std::size_t j = 0; j < terms; ++j) {
        const Integer part = long_exponent();
        const Integer gap =
            draw.below(6) == 0 ? abs(long_exponent()) : Integer(draw.below(Sizes::bits + 80) >> draw.below(8));
        Arb term = add(arrays[1], part);
        term = term * add(arrays[2], scale - part - gap);
        if (j == 0) products[lane] = term;
        sums[lane] = sums[lane] + term;
        arb_abs(term.get(), term.get());
        sizes[lane] = sizes[lane] + term;
      }
    }
    by_every_route(
        arrays, hosts[round % hosts.size()],
        [&]<class Stored>(std::array<Stored*, 3> rows) {
          ArrayOps<Stored>::multiply_add({{rows[0]}, {rows[0]}, {rows[1], 0, 1}, {rows[2], 1, 0}, 1, 1, terms});
          ArrayOps<Stored>::multiply_each(rows[1], rows[2], 1);
        },
        [&](const auto& results) {
          for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
            const Interval sum = ends_of(results[0][lane]), product = ends_of(results[1][lane * terms]);
            CAPTURE(round, lane, sum, sums[lane], product, products[lane]);
            REQUIRE((encloses(sum, sums[lane]) && encloses(product, products[lane])));
            REQUIRE(relative_width(sum, sizes[lane], Sizes::result_bits) <= 256);
            REQUIRE(relative_width(product, products[lane], Sizes::result_bits) <= 256);
          }
        });
  }
}

TEMPLATE_TEST_CASE("sigmoids of any size hold Arb's value, and are as accurate as their arguments", "[differential]",
                   SteepBall, FarBall<128>, FarBall<256>, FarBall<1024>, BigBall) {
  using T = TestType;
  using Sizes = Traits<T>;
  Draw draw;
  for (int round = 0; round < 120; ++round) {
    std::array<std::vector<T>, 2> arrays;
    std::vector<Arb> values, slopes;
    std::vector<int> accuracies;
    for (std::size_t i = 0; i < 2 * pack_lanes; ++i) {
      const std::int64_t style = draw.below(round % 2 == 0 ? 8 : 3);
      const int exponent = static_cast<int>(style < 3   ? 10 + draw.below(Sizes::exponent_bits - 7)
                                            : style < 6 ? draw.below(15)
                                                        : -draw.below(Sizes::bits + 100));
      const int accuracy =
          draw.below(4) == 0 ? std::max(exponent + static_cast<int>(draw.below(30)) - 3, 2) : Sizes::bits - 2;
      const Interval z =
          draw.below(30) == 0 ? Interval(0, Bits{Sizes::bits}) : draw.number(Sizes::bits, exponent, accuracy);
      arrays[0].emplace_back(z);
      const Arb point = draw.end_of(z);
      values.push_back(sigmoid(point));
      slopes.push_back(sigmoid_slope(point));
      const int known = std::min(accuracy, Sizes::bits - 2) - std::max(exponent, 0);
      accuracies.push_back(exponent < Sizes::exponent_bits - 1 && known > 3 ? std::min(known, Sizes::result_bits - 6)
                                                                            : 0);
    }
    arrays[1] = arrays[0];
    by_every_route(
        arrays, hosts[round % hosts.size()],
        []<class Stored>(std::array<Stored*, 2> rows) {
          ArrayOps<Stored>::activate(Activation::sigmoid, rows[0], rows[1], 2);
        },
        [&](const auto& results) {
          for (std::size_t i = 0; i < values.size(); ++i) {
            const Interval z = ends_of(arrays[0][i]), value = ends_of(results[0][i]), slope = ends_of(results[1][i]);
            CAPTURE(round, z, value, values[i], slope, slopes[i]);
            REQUIRE((encloses(value, values[i]) && encloses(slope, slopes[i])));
            if constexpr (std::same_as<T, SteepBall>) REQUIRE(encloses(results[0][i].fine.to_interval(), values[i]));
            if (accuracies[i] == 0) continue;
            REQUIRE(relative_width(value, values[i], accuracies[i]) <= 16);
            REQUIRE(relative_width(slope, slopes[i], accuracies[i]) <= 16);
          }
        });
  }
}

TEST_CASE("BigBall's sigmoid holds Arb's value at every length", "[differential]") {
  const int bits = GENERATE(64, 1472, 1536, 4096, 4700, 7000, 20'000);
  Draw draw;
  for (int round = 0; round < 12; ++round) {
    const int exponent = round % 3 == 0 ? 50 : static_cast<int>(draw.below(8)) - 3;
    const Interval z = ldexp(Interval(draw.integer(bits - 64 + 50)), exponent - bits + 14).with_precision(Bits{bits});
    const Interval value = ends_of(sigmoid(BigBall(z)));
    Arb truth = Arb::lower_of(-z);
    arb_exp(truth.get(), truth.get(), bits + 400);
    arb_add_ui(truth.get(), truth.get(), 1, bits + 400);
    arb_inv(truth.get(), truth.get(), bits + 400);
    CAPTURE(bits, z);
    REQUIRE(overlaps(value, truth));
    REQUIRE(value.relative_accuracy_bits() >= bits - 3);
  }
}

TEST_CASE("ends with an exponent of two words print outward and tightly", "[differential]") {
  Draw draw;
  for (int bits = 30; bits < 130; ++bits) {
    const Interval x = ldexp(Interval(draw.integer(53)), draw.integer(bits)).with_precision(Bits{53});
    const DecimalEnds ends = to_decimal(x);
    const Interval printed = Interval::parse("[" + ends.lo + ", " + ends.hi + "]", Bits{300});
    CAPTURE(ends.lo, ends.hi, to_short_string(x));
    REQUIRE(arb_lt(Arb::parse(ends.lo).get(), Arb(x).get()) != 0);
    REQUIRE(arb_lt(Arb(x).get(), Arb::parse(ends.hi).get()) != 0);
    REQUIRE(printed.relative_accuracy_bits() >= 54);
    REQUIRE(scaled_ratio(Arb::parse(to_short_string(x)) - Arb(x), Arb(x), 0) <= 1e-5);
  }
}

}  // namespace squasher::testing
