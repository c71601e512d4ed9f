// Milliseconds of processor time for 784-256-256-10 on 10,000 inputs, on one thread. numpy_layers.py runs it.

#include <fmt/core.h>

#include "squasher/evaluate/enclose.hpp"
#include "squasher/evaluate/evaluate.hpp"
#include "support/cpu_time.hpp"
#include "support/workload.hpp"

namespace {

using namespace squasher;

template <std::invocable Call>
void report(std::string_view name, const Call& call) {
  double best = INFINITY;
  for (int run = 0; run < 3; ++run) {
    const double start = cpu_seconds();
    call();
    best = std::min(best, cpu_seconds() - start);
  }
  fmt::print("{}: {:.1f}\n", name, 1e3 * best);
}

template <FieldScalar T>
void report_evaluator(std::string_view name, const Workload& load) {
  Evaluator<T> evaluator(load.network.shape, {.threads = 1});
  std::vector<T> outputs(load.samples.labels.size());
  report(name, [&] { evaluator.outputs(load.network.weights, load.samples.inputs, outputs); });
}

}  // namespace

int main(int argc, char** argv) {
  const Activation hidden = argc > 1 && std::string_view(argv[1]) == "relu" ? Activation::relu : Activation::sigmoid;
  const Shape shape = Shape::multilayer({{784, 256, hidden}, {256, 256, hidden}, {256, 10, Activation::identity}});
  Workload load = random_workload(shape, 10'000, 0.1);
  report_evaluator<double>("Evaluator<double>", load);
  report_evaluator<Ball>("Evaluator<Ball>", load);
  load.samples.labels.clear();
  report("enclose to 6 digits", [&] { (void)enclose(load.network, load.samples, {.threads = 1}); });
}
