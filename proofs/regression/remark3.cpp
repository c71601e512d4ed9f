#include "regression/cases.hpp"
#include "regression/statements.hpp"

namespace squasher::regression {
namespace {

void conclude_equal(Trial& trial, std::string_view name, const Integer& a, const Integer& b) {
  trial.conclude(name, leq(a, b));
  trial.conclude(name, leq(b, a));
}

void check(Trial& trial) {
  const Architecture net = assume_wide_enough(trial);
  const Integer formula = net.weights_per_subnet() - (trial.mutated() ? 1 : 0);
  conclude_equal(trial, "the formula counts the weights", formula, net.shape(1).weights_per_subnet());

  // Theorem 1 writes its exponents out; the library has them in terms of the count.
  const Integer L = net.L;
  const Integer inner = (L - 2) * (net.k0 * net.k0 + net.k0) + net.k0 * (net.d + 2);
  const Exponents e = exponents(net);
  conclude_equal(trial, "the exponent of k_n is 5W + 2", e.subnets, 5 * inner + 7);
  conclude_equal(trial, "that of 1/lambda_n is 8W + 16L + 7", -e.step, 8 * inner + 16 * L + 15);
  conclude_equal(trial, "that of t_n is 2 more", e.steps, 8 * inner + 16 * L + 17);
}

Case draw(RandomStream& random) {
  const std::size_t d = 1 + random.index(100);
  return sizes({d, 2 * d + random.index(200), 2 + random.index(20)});
}

}  // namespace

Claim remark3() {
  return {
      .id = "regression.remark3",
      .title = "the number of weights",
      .statement = "A subnet has W = (L - 2)(k0^2 + k0) + k0 (d + 2) + 1 weights.",
      .coverage = "Architectures up to d = 100, k0 = 399 and L = 21, against a count layer by layer.",
      .check = check,
      .mutants = {Mutant::change("without the last neuron's bias")},
      .examples = {sizes({1, 2, 2})},
      .draw = draw,
      .random_cases = 100,
  };
}

}  // namespace squasher::regression
