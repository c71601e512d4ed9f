#include "squasher/theory/regression_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "squasher/theory/regression_conditions.hpp"
#include "squasher/theory/regression_lower_bound.hpp"

namespace squasher::regression {
namespace {

constexpr Bits reported_bits{96};
/// Powers with exponents of up to 63 bits leave this many correct.
constexpr int working_bits = 192;

/// n itself, with enough bits to give e^(-n^power) its digits.
Interval for_exponent(const Integer& n, int power) { return {n, Bits{working_bits + power * n.bit_length()}}; }

std::vector<Quantity> schedule_at(const Architecture& net, const Integer& size) {
  const Interval n(size, Bits{working_bits});
  const Exponents e = exponents(net);
  const Interval tail = exp(-for_exponent(size, 1));
  return {
      {"weights_per_subnet", "W, of Remark 3", Interval(net.weights_per_subnet())},
      {"k_n", fmt::format("subnets, n^{}", e.subnets), pow(n, e.subnets)},
      {"lambda_n", fmt::format("step size, n^{}", e.step), pow(n, e.step)},
      {"t_n", fmt::format("steps, 2 n^{}", e.steps), 2 * pow(n, e.steps)},
      {"eta_n", fmt::format("a subnet starts at an indicator with at least this chance, n^{}", e.hit), pow(n, e.hit)},
      {"delta_n", "least distance between distinct inputs, (n+1)^-3", pow(n + 1, -3)},
      {"tolerance", "excess training risk in (10), 1/(n log n)", 1 / (n * log(n))},
      {"step6_bound", "what the proof gives for it, n^4 e^-n", pow(n, 4) * tail},
      {"failure_probability", "bound on the chance of a bad start, n e^-n; the theorem states 1/n", n * tail},
      {"sigmoid_tail", "sigma(-n^4), the squasher at the end of the start's range",
       sigmoid(-pow(for_exponent(size, 4), 4))},
  };
}

std::vector<Quantity> constants_at(const Architecture& net, const Integer& size) {
  const Interval n(size, Bits{working_bits});
  const Interval subnets = pow(n, exponents(net).subnets);
  const Interval B = 3 * pow(n, 4);
  return {
      {"lemma5a", "Lipschitz constant of a subnet, for weights up to 3 n^4", subnet_lipschitz(net, B)},
      {"lemma5b", "that of the network", network_lipschitz(net, subnets, B)},
      {"lemma6_L_n", "L_n, that of the risk's gradient", gradient_lipschitz(net, subnets, B)},
      {"lemma8", "an indicator's gradient over sqrt(F_n), for weights up to 2 n^4",
       saturated_gradient_factor(net, for_exponent(size, 1), 2 * pow(n, 4))},
  };
}

std::vector<Quantity> lower_bounds_at(const Architecture& net, const Integer& size, const Rational& p) {
  const Interval n(size, Bits{working_bits});
  const Interval kappa = 1 / (n * log(n));
  const std::string p_text = to_short_string(Interval(p, default_precision));
  return {
      {"theorem2_lower_bound", "L2 error at least 1/5 - n kappa_n - 1/(2n), with kappa_n the tolerance",
       Rational(1, 5) - n * kappa - 1 / (2 * n)},
      {"theorem2_sharpened", "also at least E{1/N; N>0}/2 - kappa_n - 1/(2n), N ~ Bin(n, 1/n)",
       inverse_count(size, Bits{working_bits}) / 2 - kappa - 1 / (2 * n)},
      {"minimax_rate", fmt::format("the best estimates' rate n^(-2p/(2p+d)), for p = {}", p_text),
       minimax_rate(n, p, net.d)},
  };
}

std::vector<ConditionAtN> corollary_at(const Exact& n) {
  return {
      condition_at("C1", "1/log n + 1/(2n) <= 1/30", "as printed", corollary_condition(CorollaryArgument::printed), n),
      condition_at("C2", "1/log n + 1/(2n) <= 5/(8e) - 1/6", "with 5/(8e) for 1/5",
                   corollary_condition(CorollaryArgument::two_term_constant), n),
      condition_at("C3", "1/(n log n) + 1/(2n) <= 1/30", "with kappa_n for n kappa_n",
                   corollary_condition(CorollaryArgument::kappa_without_n), n),
  };
}

}  // namespace

const Interval& Bounds::operator[](std::string_view id) const {
  for (const std::vector<Quantity>* group : {&schedule, &constants, &lower_bounds}) {
    for (const Quantity& quantity : *group) {
      if (quantity.id == id) return quantity.value;
    }
  }
  throw InputError(fmt::format("there is no quantity \"{}\"", id));
}

Bounds bounds(const Architecture& net, const Integer& n, const Rational& p) {
  net.require_valid();
  if (n < 2) throw InputError("n must be at least 2, since Theorem 1's tolerance is 1/(n log n)");
  if (n > pow(Integer(10), max_digits_of_n)) throw InputError(fmt::format("n must be at most 1e{}", max_digits_of_n));
  if (p <= 0) throw InputError("the smoothness p must be above 0");

  Bounds result{schedule_at(net, n), constants_at(net, n), lower_bounds_at(net, n, p), {}, {}, corollary_at(Exact(n))};
  for (std::vector<Quantity>* group : {&result.schedule, &result.constants, &result.lower_bounds}) {
    for (Quantity& quantity : *group) quantity.value = quantity.value.with_precision(reported_bits);
  }
  for (const SideCondition& side : side_conditions(net)) {
    result.conditions.push_back(condition_at(side.id, side.statement, side.purpose, side.inequality, Exact(n)));
    result.n0 = std::max(result.n0, result.conditions.back().from.value());
  }
  return result;
}

}  // namespace squasher::regression
