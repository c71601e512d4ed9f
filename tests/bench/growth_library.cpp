// Wall time of the main library calls, with all threads. Arguments keep the rows whose names contain them all.

#include <chrono>

#include "bench/growth.hpp"
#include "squasher/core/fixed.hpp"
#include "squasher/embedded/c_code.hpp"
#include "squasher/embedded/range.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/evaluate/evaluate.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/io/samples.hpp"
#include "squasher/learning/estimators.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/learning/scaling.hpp"
#include "squasher/learning/train.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/networks/least_risk.hpp"
#include "squasher/prover/box.hpp"
#include "squasher/prover/threshold.hpp"
#include "squasher/scalars/real.hpp"
#include "squasher/theory/cnn_multiscale.hpp"
#include "squasher/theory/fast_forward.hpp"
#include "support/workload.hpp"

namespace {

using namespace squasher;

/// Times `call` on what `prepare` makes for the size.
GrowingJob job(std::string name, std::size_t small, std::size_t usual, auto prepare, auto call) {
  const auto measure = [=](std::size_t n) {
    const auto input = prepare(n);
    return least_cost([&] {
      const auto start = std::chrono::steady_clock::now();
      const auto result = call(input);
      asm volatile("" : : "r"(&result) : "memory");
      return Cost{std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
    });
  };
  return {std::move(name), small, usual, measure};
}

template <class T>
struct Problem {
  Network<T> network;
  Samples<T> samples;
};

template <class T>
Problem<T> problem(std::size_t subnets, std::size_t samples) {
  const Workload load = random_workload(Shape::parallel(5, 6, 3, subnets), samples, 2, {}, 7);
  return {convert<T>(load.network, Bits{128}), convert<T>(load.samples, Bits{128})};
}

template <class T>
Problem<T> with_samples(std::size_t n) {
  return problem<T>(20, n);
}

template <class T>
Problem<T> with_subnets(std::size_t n) {
  return problem<T>(n, 30);
}

template <FieldScalar T>
GrowingJob gradient_job(const std::string& scalar, std::size_t usual) {
  return job("risk_and_gradient<" + scalar + ">, N samples", 10, usual, with_samples<T>,
             [](const Problem<T>& p) { return risk_and_gradient(p.network, p.samples); });
}

Samples<Exact> theorem2(std::size_t n) {
  RandomStream random(3);
  return draw_theorem2_samples(n, 2, random);
}

std::string json_of(const Network<Exact>& network) {
  JsonWriter json;
  write_network(json, {network});
  return json.take();
}

std::vector<GrowingJob> evaluation_jobs() {
  using Q12 = Fixed<std::int16_t, 12>;
  const auto enclose_all = [](const auto& p) { return enclose(p.network, p.samples, {.gradient = true}); };
  const auto forward_pass = [](const Problem<Q12>& p) {
    const std::span<const Layer> layers = p.network.shape.layers();
    std::vector<Q12> values(neuron_count(layers) * p.samples.labels.size());
    forward<Q12>(layers, p.network.weights, p.samples.inputs, values);
    return values;
  };
  return {job("enclose with the gradient, N samples", 10, 50'000, with_samples<Exact>, enclose_all),
          job("enclose with the gradient, N subnets", 3, 2000, with_subnets<double>, enclose_all),
          gradient_job<double>("double", 50'000),
          gradient_job<Ball>("Ball", 50'000),
          gradient_job<WideBall>("WideBall", 20'000),
          gradient_job<LongBall<256>>("LongBall<256>", 2000),
          gradient_job<Interval>("Interval", 100),
          gradient_job<Real<50>>("Real<50>", 100),
          job("subnet_outputs<Ball>, N subnets", 3, 5000, with_subnets<Ball>,
              [](const auto& p) { return subnet_outputs(p.network, p.samples); }),
          job("forward<Fixed>, N samples", 10, 50'000, with_samples<Q12>, forward_pass)};
}

std::vector<GrowingJob> other_jobs() {
  const auto same = [](std::size_t n) { return n; };
  const auto model = [](std::size_t n) {
    return Model{convert<Exact>(random_workload(Shape::parallel(3, 4, 2, n), 1, 2).network)};
  };
  const InputBox box(3, {-1, 1});
  const auto fit = [](const Problem<Exact>& p) {
    const Samples<double> samples = scale_samples(p.samples, fit_scaling(p.samples));
    Network<double> network = regression_start(samples);
    return train(network, samples, {.steps = 100});
  };
  const auto near_contact = [](std::size_t n) {
    const Rational bound = Rational(1, 4) + Rational(1, n * n);
    return decide_on_box([&](auto x) { return leq(x[0] * (1 - x[0]), bound); }, {{0, 1}});
  };
  const auto threshold = [](std::size_t power) {
    return least_n([=](const Growth& n) { return leq(pow(log(n), power), n); }, {Candidates::powers_of_ten});
  };
  const auto multiscale = [](std::size_t cubes) {
    const cnn::MultiscalePlan plan = cnn::patch_plan({}, {}, std::bit_width(cubes) - 1, 1000, 1, Bits{128});
    return cnn::multiscale_network(Shape::patchwise(1, 2, 1), plan, [](auto z) { return sqrt(z[0]); }).cubes.size();
  };
  return {
      job(
          "parse_csv, N samples", 10, 50'000, [](std::size_t n) { return to_csv(with_samples<Exact>(n).samples, 5); },
          [](const std::string& text) { return parse_csv(text); }),
      job(
          "parse_network, N subnets", 3, 2000, [](std::size_t n) { return json_of(with_subnets<Exact>(n).network); },
          [](const std::string& text) { return parse_network(text); }),
      job("write_network, N subnets", 3, 2000, with_subnets<Exact>, [](const auto& p) { return json_of(p.network); }),
      job("scaling, start and 100 steps of train, N samples", 20, 2000, with_samples<Exact>, fit),
      job("least_risk, N samples", 60, 20'000, theorem2, [](const auto& samples) { return least_risk(samples); }),
      job("fast_forward, N samples", 60, 5000, theorem2,
          [](const auto& samples) { return fast_forward(samples, {.width = 4}); }),
      job("output_ranges, N subnets", 3, 64, model, [=](const Model& m) { return output_ranges(m, box); }),
      job("quantize and print_c, N subnets", 3, 64, model,
          [=](const Model& m) { return print_c(quantize(m, box), "net"); }),
      job("decide_on_box, a margin of 1/N²", 10, 1000, same, near_contact),
      job("least_n of (log n)^N ≤ n", 3, 300, same, threshold),
      job("multiscale_network, about 2 N cubes", 8, 820, same, multiscale)};
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<GrowingJob> jobs = evaluation_jobs();
  std::ranges::move(other_jobs(), std::back_inserter(jobs));
  print_growth(jobs, {argv + 1, argv + argc}, false);
}
