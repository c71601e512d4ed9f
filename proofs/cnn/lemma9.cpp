// Lemma 9: a ridge least-squares risk is at most |gradient|^2 / (4 c27) above its minimum.

#include "cnn/statements.hpp"
#include "common/networks.hpp"

namespace squasher::cnn {
namespace {

using Numbers = std::vector<Rational>;

Numbers rationals(const std::vector<Exact>& values) {
  Numbers result;
  for (const Exact& value : values) result.push_back(value.to_rational());
  return result;
}

/// (42), exactly.
struct RidgeRisk {
  Numbers basis;  ///< B_k(x_i), at [i * K + k]
  Numbers y;
  Rational c;

  struct Value {
    Rational risk;
    Numbers gradient;
  };

  [[nodiscard]] Value at(const Numbers& a) const {
    Value value;
    for (const Rational& entry : a) {
      value.risk += c * square(entry);
      value.gradient.push_back(2 * c * entry);
    }
    for (std::size_t i = 0; i < y.size(); ++i) {
      Rational residual = -y[i];
      for (std::size_t k = 0; k < a.size(); ++k) residual += a[k] * basis[i * a.size() + k];
      value.risk += square(residual) / y.size();
      for (std::size_t k = 0; k < a.size(); ++k) value.gradient[k] += 2 * residual * basis[i * a.size() + k] / y.size();
    }
    return value;
  }

  /// Solves the normal equations. Their matrix is positive definite, so elimination needs no pivoting.
  [[nodiscard]] Numbers minimiser(std::size_t K) const {
    std::vector<Numbers> rows(K, Numbers(K + 1));
    for (std::size_t j = 0; j < K; ++j) {
      rows[j][j] = c * y.size();
      for (std::size_t i = 0; i < y.size(); ++i) {
        for (std::size_t k = 0; k <= K; ++k) rows[j][k] += basis[i * K + j] * (k < K ? basis[i * K + k] : y[i]);
      }
    }
    for (std::size_t pivot = 0; pivot < K; ++pivot) {
      for (std::size_t j = 0; j < K; ++j) {
        if (j == pivot) continue;
        const Rational factor = rows[j][pivot] / rows[pivot][pivot];
        for (std::size_t k = pivot; k <= K; ++k) rows[j][k] -= factor * rows[pivot][k];
      }
    }
    Numbers a;
    for (std::size_t j = 0; j < K; ++j) a.push_back(rows[j][K] / rows[j][j]);
    return a;
  }
};

void check(Trial& trial) {
  const Case& given = trial.given();
  const std::size_t n = given.count("n", 1, 1000);
  const std::size_t K = given.count("K", 1, 24);
  const RidgeRisk F{rationals(given.list("B", n * K)), rationals(given.list("y", n)), given.rational("c27")};
  trial.assume("c27 > 0", lt(0, F.c));
  const RidgeRisk::Value best = F.at(F.minimiser(K));
  trial.assume("a_opt is the minimum", verdict_of(best.gradient == Numbers(K)));

  const RidgeRisk::Value here = F.at(rationals(given.list("a", K)));
  Rational squared_gradient;
  for (const Rational& entry : here.gradient) squared_gradient += square(entry);
  trial.conclude("4 c27 (F - min F) <= |grad F|^2", leq(4 * F.c * (here.risk - best.risk), squared_gradient));
}

Case draw(RandomStream& random) {
  const std::size_t n = 1 + random.index(5);
  const std::size_t K = 1 + random.index(4);
  const auto numbers = [&](std::size_t count) {
    return proofs::draw_bounded(random, count, random.magnitude(-10, 10));
  };
  return {{"n", n},          {"K", K},         {"c27", random.magnitude(-20, 20)}, {"B", numbers(n * K)},
          {"y", numbers(n)}, {"a", numbers(K)}};
}

}  // namespace

Claim lemma9() {
  return {.id = "cnn.lemma9",
          .title = "ridge least squares",
          .statement = "For the ridge risk (42), |grad F(a)|^2 >= 4 c27 (F(a) - F(a_opt)).",
          .coverage = "Up to 5 samples and 4 functions, in exact arithmetic, also where the bound is an equality.",
          .check = check,
          .mutants = {Mutant::tighten("4 c27 (F - min F) <= |grad F|^2", Rational(999, 1000))},
          // a - a_opt is in the kernel of B, so only the ridge term changes.
          .examples = {{{"n", 1},
                        {"K", 2},
                        {"c27", 2},
                        {"B", std::vector{1, 1}},
                        {"y", std::vector{4}},
                        {"a", std::vector{3, -1}}}},
          .draw = draw,
          .random_cases = 100,
          .nudge = nudging({"c27", "B", "y", "a"})};
}

}  // namespace squasher::cnn
