#include <Eigen/Dense>
#include <cmath>
#include <random>

#include "squasher/learning/generators.hpp"
#include "squasher/theory/fast_forward.hpp"
#include "support/catch.hpp"
#include "theory/fast_forward/random_start/kernel.hpp"

namespace squasher {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;
using forwarding::first_layer_differs, forwarding::output_differs, forwarding::StepKernel;

constexpr std::size_t n = 340;

std::vector<Ball> balls(const VectorXd& x) { return {x.begin(), x.end()}; }

/// The mean of f(x) f(x') over really drawn sigmoid subnets, in each of 20 batches. A column of `points` is a point.
std::vector<MatrixXd> drawn_kernels(const MatrixXd& points, int width, int depth, int subnets) {
  std::mt19937_64 engine(7);
  std::uniform_real_distribution weight(-std::pow(n, 4), std::pow(n, 4));
  const auto sigma = [](double z) { return z > 40 ? 1 : z < -750 ? 0 : 1 / (1 + std::exp(-z)); };
  std::vector<MatrixXd> batches(20, MatrixXd::Zero(points.cols(), points.cols()));
  MatrixXd below(width, points.cols());
  MatrixXd above = below;
  Eigen::RowVectorXd z;
  for (int subnet = 0; subnet < subnets; ++subnet) {
    below.topRows(points.rows()) = points;
    for (int layer = 0; layer < depth; ++layer) {
      for (int neuron = 0; neuron < (layer + 1 == depth ? 1 : width); ++neuron) {
        z.setConstant(points.cols(), weight(engine));
        for (int input = 0; input < (layer == 0 ? points.rows() : width); ++input)
          z += weight(engine) * below.row(input);
        above.row(neuron) = z.unaryExpr(sigma);
      }
      below.swap(above);
    }
    z = below.row(0);
    batches[subnet % 20].noalias() += z.transpose() * z;
  }
  for (MatrixXd& batch : batches) batch *= 20.0 / subnets;
  return batches;
}

/// A statistic of all subnets, widened by five standard errors, which the spread of the batches gives.
Interval with_sampling_error(const std::vector<MatrixXd>& batches, const std::function<double(const MatrixXd&)>& of) {
  MatrixXd all = 0 * batches[0];
  for (const MatrixXd& batch : batches) all += batch / 20;
  double variance = 0;
  for (const MatrixXd& batch : batches) variance += std::pow(of(batch) - of(all), 2) / (20 * 19);
  return {of(all) - 5 * std::sqrt(variance), of(all) + 5 * std::sqrt(variance)};
}

/// n samples that go round the first columns of `points`, one per label.
Samples<Exact> samples_on(const MatrixXd& points, const VectorXd& labels) {
  Samples<Exact> samples;
  for (Eigen::Index i = 0; i < static_cast<Eigen::Index>(n); ++i) {
    for (const double x : points.col(i % labels.size())) samples.inputs.emplace_back(x);
    samples.labels.emplace_back(labels[i % labels.size()]);
  }
  return samples;
}

/// E |clip(w . x) - clip(w . y)| / 2 by the midpoint rule.
double differs_by_quadrature(const VectorXd& x, const VectorXd& y) {
  constexpr int cells = 400;
  double sum = 0;
  for (int i = 0; i < cells; ++i) {
    for (int j = 0; j < cells; ++j) {
      const Eigen::Vector2d w((2.0 * i + 1) / cells - 1, (2.0 * j + 1) / cells - 1);
      sum += std::abs(std::clamp(w.dot(x), -1.0, 1.0) - std::clamp(w.dot(y), -1.0, 1.0));
    }
  }
  return sum / (2 * cells * cells);
}

TEST_CASE("the later layers give the known polynomials") {
  const auto chance = [](std::size_t width, std::size_t depth) {
    const Ball kernel = StepKernel(output_differs(width, depth))(std::array{Ball(0)}, std::array{Ball(1)});
    CHECK(kernel.radius() < 1e-14);
    return 1 - 2 * kernel.midpoint();
  };
  // (22 q - 7 q^2) / 48 has these Bernstein coefficients.
  const std::vector<Interval> smallest = output_differs(2, 2);
  CHECK(smallest[0].is_zero());
  CHECK(smallest[1].contains(Rational(11, 48)));
  CHECK(smallest[2].contains(Rational(15, 48)));
  CHECK(smallest[2].relative_accuracy_bits() > 100);
  CHECK(chance(4, 2) == Approx(0.155134836832682).epsilon(1e-13));
  CHECK(chance(3, 3) == Approx(0.0730801723598514).epsilon(1e-13));
  CHECK(chance(6, 4) == Approx(0.0988394315873843).epsilon(1e-13));
}

TEST_CASE("the first layer's chance is that of its definition, in and beyond the cube") {
  RandomStream random(3);
  for (int trial = 0; trial < 200; ++trial) {
    // Multiples of 1/2 meet every tie.
    const auto draw = [&] { return trial % 2 == 0 ? random.uniform(-2, 2) : random.integer(-3, 3) / 2.0; };
    const Eigen::Vector2d x(draw(), draw());
    const Eigen::Vector2d y(draw(), draw());
    CAPTURE(x[0], x[1], y[0], y[1]);
    const Ball q = first_layer_differs(balls(x), balls(y));
    CHECK(q.midpoint() == Approx(differs_by_quadrature(x, y)).margin(2e-5));
    CHECK(q.radius() < 1e-13);

    const Ball on_axis = first_layer_differs(std::array{Ball(0), Ball(x[0])}, std::array{Ball(0), Ball(y[0])});
    CHECK(on_axis.to_interval().overlaps(first_layer_differs(balls(x.head(1)), balls(y.head(1))).to_interval()));
    const std::array nearby = {Ball(x[0] + 1e-3, 2e-3), Ball(x[1] - 1e-3, 2e-3)};
    CHECK(first_layer_differs(nearby, balls(y)).to_interval().contains(q.to_interval()));
  }
}

TEST_CASE("the enclosures hold the least-norm fit of a million drawn subnets, and a wrong kernel does not") {
  const int d = GENERATE(1, 2);
  const int width = 2 * d;
  const int depth = 1 + d;
  const VectorXd labels = Eigen::Vector4d(1, -1, 0.5, 2);
  const MatrixXd points = MatrixXd{{0.1, 0.4, 0.7, 1, -1, 0.25, 0.9, -3}, {0.9, -0.8, 0.7, 0, 0.5, 0, 1, 2}}.topRows(d);
  const std::vector<MatrixXd> drawn = drawn_kernels(points, width, depth, 1'000'000);

  FastForwardOptions options = {.width = 2U * d, .depth = 1U + d, .start = FastForwardStart::paper};
  for (const double x : points.rightCols(4).reshaped()) options.points.emplace_back(x);
  const auto holds_the_drawn_fit = [&] {
    const FastForward result = fast_forward(samples_on(points, labels), options);
    REQUIRE(result.predictions.size() == 4);
    bool holds = true;
    for (int i = 0; i < 4; ++i) {
      const Interval fit = with_sampling_error(drawn, [&](const MatrixXd& kernel) {
        return kernel.col(4 + i).head(4).dot(kernel.topLeftCorner(4, 4).llt().solve(labels));
      });
      CHECK(fit.width().upper_double() < 0.2);
      CHECK(result.predictions[i].width().upper_double() < 1e-6);
      holds = holds && fit.overlaps(result.predictions[i]);
    }
    return holds;
  };
  CHECK(holds_the_drawn_fit());
  options.width += 6;
  CHECK_FALSE(holds_the_drawn_fit());

  // The kernel itself is tested more sharply, on the chance that two points differ.
  const auto fits_the_drawn_kernel = [&](const std::vector<Interval>& coefficients) {
    bool fits = true;
    for (int i = 0; i < points.cols(); ++i) {
      for (int j = 0; j < i; ++j) {
        const Ball entry = StepKernel(coefficients)(balls(points.col(i)), balls(points.col(j)));
        const auto differs = [&](const MatrixXd& kernel) { return kernel(i, i) + kernel(j, j) - 2 * kernel(i, j); };
        fits = fits && with_sampling_error(drawn, differs).overlaps(1 - 2 * entry.to_interval());
      }
    }
    return fits;
  };
  std::vector<Interval> coefficients = output_differs(width, depth);
  CHECK(fits_the_drawn_kernel(coefficients));
  coefficients[1] *= Rational(105, 100);
  CHECK_FALSE(fits_the_drawn_kernel(coefficients));
}

TEST_CASE("on Theorem 2's law at n = 340 every prediction has three decimals") {
  RandomStream random(GENERATE(1, 2, 3));
  const Samples<Exact> samples = draw_theorem2_samples(n, 1, random);
  FastForwardOptions options = {.start = FastForwardStart::paper};
  for (std::size_t i = 1; i <= n; ++i) options.points.emplace_back(Rational(i, n));
  const FastForward result = fast_forward(samples, options);

  REQUIRE(result.verdict == Verdict::proved);
  CHECK(result.random_subnets == pow(Integer(n), 37));
  CHECK(less(result.failure_probability, Rational(1, n)) == Verdict::proved);
  CHECK(less(log(result.excess_risk.upper()), -pow(Integer(10), 80)) == Verdict::proved);
  CHECK(greater(result.excess_risk, 0) == Verdict::proved);
  for (const Interval& prediction : result.predictions) CHECK(prediction.radius().upper_double() <= 1e-3);
  for (std::size_t i = 0; i < n; ++i) {
    const auto place = static_cast<std::size_t>(std::lround(samples.inputs[i].to_double() * n)) - 1;
    CHECK(result.predictions[place].contains(result.fitted[i]));
  }
  options.threads = 1;
  CHECK(fast_forward(samples, options).predictions[17].has_same_ends(result.predictions[17]));
}

TEST_CASE("the paper's start is undecided, with the reason, where its argument fails") {
  const auto reason = [](double gap, FastForwardOptions options) {
    options.start = FastForwardStart::paper;
    const FastForward result =
        fast_forward(samples_on(MatrixXd{{0, 0.5, 0.5 + gap}}, Eigen::Vector3d(1, -1, 1)), options);
    CHECK(result.verdict == Verdict::undecided);
    return result.reason;
  };
  CHECK_THAT(reason(GENERATE(1e-9, 1e-16), {}), ContainsSubstring("samples 2 and 3 are the closest"));
  CHECK_THAT(reason(0.1, {.step = Rational(1, 8)}), ContainsSubstring("is too large"));
  CHECK_THAT(reason(0.1, {.steps = 400}), ContainsSubstring("too few"));
}

TEST_CASE("the paper's start refuses three inputs, and points that do not fit") {
  const Samples<Exact> three = samples_on(MatrixXd::Identity(3, 3), VectorXd::Ones(3));
  CHECK_THROWS_WITH(fast_forward(three, {.width = 6, .start = FastForwardStart::paper}), ContainsSubstring("2 inputs"));
  const Samples<Exact> two = samples_on(MatrixXd::Identity(2, 2), VectorXd::Ones(2));
  CHECK_THROWS_AS(fast_forward(two, {.width = 4, .start = FastForwardStart::paper, .points = {Exact(1)}}), InputError);
  CHECK_THROWS_AS(fast_forward(two, {.width = 4, .points = {Exact(1), Exact(1)}}), InputError);
}

}  // namespace
}  // namespace squasher
