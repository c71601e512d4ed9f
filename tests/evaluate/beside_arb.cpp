#include "squasher/evaluate/enclose.hpp"
#include "support/catch.hpp"
#include "support/peers.hpp"
#include "support/targets.hpp"

namespace {

using namespace squasher;

// Arb's ball, by its ends in exact binary form.
bool overlaps(const Interval& ours, const arb_struct& theirs) {
  const auto to_interval = [&](const arf_struct& number) {
    fmpz_t mantissa, exponent;
    fmpz_init(mantissa), fmpz_init(exponent);
    arf_get_fmpz_2exp(mantissa, exponent, &number);
    Integer m, e;
    fmpz_get_mpz(m.gmp(), mantissa), fmpz_get_mpz(e.gmp(), exponent);
    fmpz_clear(mantissa), fmpz_clear(exponent);
    return ldexp(Interval(m), e);
  };
  return ours.contains(to_interval(theirs.mid));
}

template <long Inputs, long Width, long Depth>
void check_beside_arb(const Workload& load, int bits, double widest_ratio) {
  peers::Arb precise(bits + 200), alike(bits);
  peers::Net<peers::Arb, Inputs, Width, Depth> truth(precise, load), peer(alike, load);
  truth.evaluate(true);
  peer.evaluate(true);
  for (const std::int64_t target : simd_targets()) {
    const ForcedTarget forced(target);
    const Enclosures result = enclose(load.network, load.samples, {Accuracy::bits(Bits(bits)), true});
    CHECK(overlaps(*result.risk, truth.risk[0]));
    std::vector<double> log_ratios;
    for (std::size_t i = 0; i < result.gradient.size(); ++i) {
      if (load.network.shape.has_output_bias() && i == load.network.shape.output_bias_index()) continue;
      const Interval& entry = result.gradient[i];
      REQUIRE(overlaps(entry, truth.gradient[i]));
      log_ratios.push_back((entry.width() / entry.magnitude()).approx_log2() - peers::Arb::log_width(peer.gradient[i]));
    }
    std::ranges::sort(log_ratios);
    CHECK(std::exp2(log_ratios[log_ratios.size() / 2]) <= widest_ratio);
  }
}

}  // namespace

TEST_CASE("the gradient holds Arb's and is nearly as narrow, for both families at every precision") {
  const int bits = GENERATE(53, 128, 256, 512, 1024, 1500);
  const double bound = GENERATE(2.0, 16777216.0);
  CAPTURE(bits, bound);
  const double widest_ratio = bits == 53 && bound == 2 ? 4 : 16;
  check_beside_arb<2, 4, 3>(random_workload(Shape::parallel(2, 4, 3, 12), 24, bound), bits, widest_ratio);
  check_beside_arb<4, 8, 2>(random_workload(Shape::patchwise(2, 2, 3), 3, bound, {4, 5}), bits, 16);
}

TEST_CASE("with weights to n^4 the gradient holds Arb's and has its digits, for both families") {
  const auto [n, digits, bits] = GENERATE(table<double, int, int>({{340, 6, 128},
                                                                   {7000, 6, 128},
                                                                   {1e6, 6, 128},
                                                                   {7000, 15, 128},
                                                                   {1e6, 20, 256},
                                                                   {1e13, 6, 256},
                                                                   {1e50, 6, 1024}}));
  CAPTURE(n, digits);
  const auto check = [&, digits = digits, bits = bits]<long Inputs, long Width, long Depth>(const Workload& load) {
    peers::Arb precise(1400);
    peers::Net<peers::Arb, Inputs, Width, Depth> truth(precise, load);
    truth.evaluate(true);
    for (const std::int64_t target : simd_targets()) {
      const ForcedTarget forced(target);
      const Enclosures result = enclose(load.network, load.samples, {Accuracy::digits(digits), true});
      CHECK(result.bits == Bits(bits));
      for (std::size_t i = 0; i < load.network.shape.inner_count(); ++i) {
        REQUIRE(overlaps(result.gradient[i], truth.gradient[i]));
        REQUIRE(has_digits(result.gradient[i], digits));
      }
    }
  };
  check.operator()<2, 4, 3>(random_workload(Shape::parallel(2, 4, 3, 12), 24, std::pow(n, 4)));
  check.operator()<4, 8, 2>(random_workload(Shape::patchwise(2, 2, 3), 3, std::pow(n, 4), {4, 5}));
}
