// Sections 4 to 7 of proofs/fast_forward/random_start.md, in its letters.

#include "theory/fast_forward/argument.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scalars/float_environment.hpp"
#include "squasher/evaluate/threads.hpp"
#include "squasher/scalars/convert.hpp"
#include "theory/fast_forward/random_start/cholesky.hpp"
#include "theory/fast_forward/random_start/kernel.hpp"

namespace squasher::forwarding {
namespace {

constexpr Bits bits = result_precision;

/// For a vector z, what is known about the a that nearly solves G a = z.
struct Solution {
  /// a . y, with the mean labels y.
  Interval fit;
  /// Bounds on |a|_1 and |z - G a|_inf.
  Interval size;
  Interval residual;
};

/// G on the distinct inputs.
class GramMatrix {
 public:
  explicit GramMatrix(const Problem& problem)
      : problem_(problem),
        m_(problem.distinct.points.size()),
        kernel_(output_differs(problem.net.k0, problem.net.L)),
        inputs_(convert_all<Ball>(problem.samples.inputs)),
        entries_(tabulate()),
        factors_(factorize()) {
    for (const DistinctInput& point : problem.distinct.points) labels_.emplace_back(Interval(point.mean_label, bits));
  }

  [[nodiscard]] std::vector<Solution> solve_for_unit_vectors() const {
    return solve(m_, [](std::size_t j, std::size_t i) { return Ball(i == j ? 1 : 0); });
  }

  /// For z = g(x), at each point x.
  [[nodiscard]] std::vector<Solution> solve_at(const std::vector<Ball>& points) const {
    const std::size_t d = problem_.net.d;
    return solve(points.size() / d,
                 [&](std::size_t j, std::size_t i) { return kernel_(input(j), std::span(points).subspan(i * d, d)); });
  }

  /// The two samples that a random subnet tells apart least often, counted from 1. There must be two.
  [[nodiscard]] std::pair<std::size_t, std::size_t> closest_samples() const {
    std::size_t best = m_;
    for (std::size_t j = 1; j < m_; ++j) {
      for (std::size_t at = j * m_; at < j * m_ + j; ++at) {
        if (entries_[at].midpoint() > entries_[best].midpoint()) best = at;
      }
    }
    return {problem_.distinct.points[best % m_].first_sample + 1, problem_.distinct.points[best / m_].first_sample + 1};
  }

 private:
  static constexpr std::size_t sides_per_block = 192;

  [[nodiscard]] std::span<const Ball> input(std::size_t j) const {
    return std::span(inputs_).subspan(problem_.distinct.points[j].first_sample * problem_.net.d, problem_.net.d);
  }

  [[nodiscard]] std::vector<Ball> tabulate() const {
    std::vector<Ball> entries(m_ * m_);
    parallel_for(m_, problem_.options.threads, [&](std::size_t j, unsigned /*worker*/) {
      for (std::size_t k = 0; k <= j; ++k) entries[j * m_ + k] = entries[k * m_ + j] = kernel_(input(j), input(k));
    });
    return entries;
  }

  [[nodiscard]] static std::vector<double> midpoints(const std::vector<Ball>& balls) {
    std::vector<double> numbers(balls.size());
    std::ranges::transform(balls, numbers.begin(), &Ball::midpoint);
    return numbers;
  }

  [[nodiscard]] Cholesky factorize() const {
    const StandardFloatEnvironment environment;
    return {midpoints(entries_), m_};
  }

  /// `side(j, i)` is entry j of vector i.
  template <std::invocable<std::size_t, std::size_t> Side>
  [[nodiscard]] std::vector<Solution> solve(std::size_t count, const Side& side) const {
    std::vector<Solution> solutions(count);
    const std::size_t blocks = (count + sides_per_block - 1) / sides_per_block;
    parallel_for(blocks, problem_.options.threads, [&](std::size_t block, unsigned /*worker*/) {
      const std::size_t first = block * sides_per_block;
      const std::size_t columns = std::min(sides_per_block, count - first);
      std::vector<Ball> sides(m_ * columns);
      for (std::size_t at = 0; at < sides.size(); ++at) sides[at] = side(at / columns, first + at % columns);
      solve_block(sides, std::span(solutions).subspan(first, columns));
    });
    return solutions;
  }

  void solve_block(std::vector<Ball>& sides, std::span<Solution> solutions) const {
    const StandardFloatEnvironment environment;
    const std::size_t columns = solutions.size();
    std::vector<double> guess = midpoints(sides);
    factors_.solve(guess);
    // Any a will do, so 0 stands in where the solver failed.
    std::vector<Ball> negated(guess.size());
    std::ranges::transform(guess, negated.begin(), [](double a) { return Ball(std::isfinite(a) ? -a : 0.0); });
    ArrayOps<Ball>::multiply_add({.out = {sides.data(), columns, 1},
                                  .start = {sides.data(), columns, 1},
                                  .left = {entries_.data(), m_, 1},
                                  .right = {negated.data(), columns, 1},
                                  .rows = m_,
                                  .columns = columns,
                                  .terms = m_});
    for (std::size_t i = 0; i < columns; ++i) {
      Ball fit;
      Ball size;
      double residual = 0;
      for (std::size_t j = 0, at = i; j < m_; ++j, at += columns) {
        fit -= negated[at] * labels_[j];
        size += Ball(std::abs(negated[at].midpoint()));
        residual = std::max({residual, sides[at].upper(), -sides[at].lower()});
      }
      solutions[i] = {fit.to_interval().with_precision(bits), Interval(size.upper()), Interval(residual)};
    }
  }

  const Problem& problem_;
  std::size_t m_;
  StepKernel kernel_;
  std::vector<Ball> inputs_;
  std::vector<Ball> entries_;
  Cholesky factors_;
  std::vector<Ball> labels_;
};

/// 2 e_L + eta + 1 / K, for entries that stray by more than eta with a total chance of e^-n.
Interval kernel_error(const Problem& problem, const Interval& n, const Interval& subnets) {
  const Interval one_sigmoid = log(Interval(2, bits)) / pow(n, 4);
  Interval twin_error = one_sigmoid;
  for (std::size_t layer = 1; layer < problem.net.L; ++layer)
    twin_error = twin_error * problem.net.k0 / 4 + one_sigmoid;
  const std::size_t m = problem.distinct.points.size();
  const Interval entries = Interval(m, bits) * (m + problem.options.points.size() / problem.net.d);
  return (2 * twin_error + sqrt((n + log(2 * entries)) / (2 * subnets)) + 1 / subnets).upper();
}

/// g, for inner weights up to n^4 + 1.
Interval largest_slope(const Problem& problem, const Interval& n) {
  Interval reach(1);
  for (const auto* numbers : {&problem.samples.inputs, &problem.options.points}) {
    for (const Exact& x : *numbers) reach = max(reach, x.to_interval(bits).magnitude());
  }
  return (reach * pow(problem.net.k0 * (pow(n, 4) + 1), problem.net.L - 1)).upper();
}

std::string too_close(const Problem& problem, const GramMatrix& gram, const Interval& error) {
  const std::string kernel = fmt::format("at this n, k0 and L the subnets' kernel is known only to {}", brief(error));
  if (problem.distinct.points.size() == 1) return kernel + "; more samples would help";
  const auto [first, second] = gram.closest_samples();
  return fmt::format("{}, which cannot tell the inputs apart; those of samples {} and {} are the closest", kernel,
                     first, second);
}

}  // namespace

void enclose_random_start(const Problem& problem, FastForward& result) {
  const Interval n(problem.samples.labels.size(), bits);
  const Interval K(result.random_subnets, bits);
  const Interval E = kernel_error(problem, n, K);
  const GramMatrix gram(problem);

  // Section 5: H is invertible.
  Interval A, rho, fits;
  for (const Solution& row : gram.solve_for_unit_vectors()) {
    A += row.size;
    rho += row.residual + E * row.size;
    fits += row.fit.magnitude();
  }
  require(less(rho, 1), [&] { return too_close(problem, gram, E); });
  const Interval rarest = std::ranges::min(problem.distinct.points, {}, &DistinctInput::count).count / n;
  const Interval mu = (rarest * (1 - rho) / A).lower();

  // Section 6: the descent.
  const Interval rate = Interval(result.step, bits) * K;
  const Interval g = largest_slope(problem, n);
  const std::int64_t W = problem.net.weights_per_subnet();
  const Interval b = first_residual(problem, bits);
  const Interval S = b / mu;
  const Interval V = 2 * S / K;
  const Interval drift = (2 * V * g * S / K).upper();
  const Interval zeta = W * g * drift;
  const Interval gamma = (4 * zeta + 2 * W * square(g * V)).upper();
  require(at_most(8 * rate, 1), [&] {
    return fmt::format("the step size {} is too large; the argument needs at most 1 / (8 k_n) = {}", brief(rate / K),
                       to_decimal(1 / (8 * K), 3).lo);
  });
  require(at_most(max(drift, gamma / mu), 1),
          [] { return "the inner weights may move too far; more samples, or smaller labels and inputs, would help"; });
  const auto shrunk_by = [&](const Interval& speed) {
    return b * exp(Interval(result.steps, bits) * log1p(-rate * speed));
  };
  const Interval last_residual = hull(shrunk_by(4 + gamma), shrunk_by(2 * mu - gamma));
  // The floor keeps exponents of a hundred digits out of the fitted values.
  const Interval misfit = max(last_residual / sqrt(rarest), ldexp(b, -bits.value)).upper();
  require(at_most(1000 * misfit, b.upper()), [] {
    return "the argument encloses only a descent that reaches its limit, and these steps are too few or too short";
  });

  // Section 7: the predictions.
  const Interval coefficients = (fits + A * (misfit + 4 * zeta * S)) / (1 - rho);
  const Interval epsilon = E * coefficients + 4 * zeta * S;
  for (const Solution& at : gram.solve_at(convert_all<Ball>(problem.options.points))) {
    result.predictions.push_back(at.fit +
                                 plus_minus(at.size * (misfit + epsilon) + at.residual * coefficients + epsilon));
  }
  for (const std::size_t j : problem.distinct.point_of_sample) {
    result.fitted.push_back(problem.distinct.points[j].mean_label + plus_minus(misfit));
  }
  result.constants = {g, mu, drift, gamma};
  result.excess_risk = square(last_residual);
  result.risk = result.excess_risk + result.least_risk;
  result.failure_probability = exp(-n);
}

}  // namespace squasher::forwarding
