// Wall time and peak memory of every command, with all threads. Arguments keep the rows whose names contain them all.

#include <sstream>

#include "bench/growth.hpp"
#include "bench/input_files.hpp"
#include "squasher/io/samples.hpp"
#include "squasher/learning/generators.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace squasher;
using MakeFiles = std::function<void(std::size_t)>;

/// `command` has {0} for N, and reads what `make` leaves in the working folder.
GrowingJob job(std::string name, std::size_t small, std::size_t usual, const std::string& command,
               const MakeFiles& make = {}) {
  const auto measure = [=](std::size_t n) {
    const ScratchFolder folder;
    std::filesystem::current_path(folder.path());
    // In a child, whose memory is not counted against the program.
    if (make && fork() == 0) {
      make(n);
      _exit(0);
    }
    wait(nullptr);
    std::vector<std::string> words{SQUASHER_PROGRAM};
    std::istringstream line(fmt::format(fmt::runtime(command), n));
    for (std::string word; line >> word;) words.push_back(word);
    return least_cost([&] {
      const ProcessEnd end = run_process(words, "/dev/null", "errors");
      if (end.status != 0) throw std::runtime_error(command + " failed: " + folder.read("errors"));
      return Cost{end.wall_seconds, end.peak_megabytes};
    });
  };
  return {std::move(name), small, usual, measure};
}

void write_job(const Shape& shape, std::size_t samples, double bound = 2, const Scaling& scaling = {}) {
  const bool images = shape.kind() == NetworkKind::convolutional;
  const Workload load = random_workload(shape, samples, bound, images ? ImageSize{12, 12} : ImageSize{}, 7);
  write_json("model", load.network, scaling);
  write_csv("data", load.samples, samples);
}

void write_table(std::size_t samples, std::size_t inputs, std::size_t labels = 1) {
  Samples<double> table = random_workload(Shape::multilayer({{inputs, labels}}), samples, 1).samples;
  for (std::size_t i = 0; i < samples; ++i)
    table.labels[i] = std::sin(2 * table.inputs[i * inputs]) + table.labels[i] / 8;
  write_csv("data", table, samples);
}

Shape subnets(std::size_t count) { return Shape::parallel(5, 6, 3, count); }

std::vector<GrowingJob> eval_jobs() {
  const auto samples = [](std::size_t n) { write_job(subnets(20), n); };
  const auto weights = [](std::size_t n) { write_job(subnets(n), 30); };
  const auto scaled = [](std::size_t n) {
    const AffineScale scale{Exact::parse("0.17"), Exact::parse("1.3")};
    write_job(subnets(20), n, 2, {std::vector(5, scale), {scale}});
  };
  const auto onnx = [](const char* activation) {
    return [=](std::size_t n) {
      write_onnx("model", {12, 48, 48, 3}, activation);
      write_table(n, 12, 3);
    };
  };
  const auto folded = [](OnnxExtra extra) {
    return [=](std::size_t n) {
      write_onnx("model", {300, static_cast<std::int64_t>(n), 4}, "Sigmoid", extra);
      write_table(30, 300, 4);
    };
  };
  const auto idx = [](std::size_t n) {
    write_json("model", random_workload(Shape::patchwise(2, 2, 10), 1, 2, {2, 2}).network);
    write_idx("a", n, 28);
  };
  return {job("eval, N samples", 30, 50'000, "eval model data", samples),
          job("eval --json --gradient, N samples", 30, 50'000, "eval model data --json --gradient", samples),
          job("eval, a trained network's scaling, N samples", 30, 50'000, "eval model data", scaled),
          job("eval --digits 40, N samples", 30, 5000, "eval model data --digits 40", samples),
          job("eval --gradient, N subnets", 3, 2000, "eval model data --gradient", weights),
          job("eval --json --gradient --digits 40, N subnets", 3, 500, "eval model data --json --gradient --digits 40",
              weights),
          job("eval --gradient, weights to 10¹⁰, N subnets", 3, 500, "eval model data --gradient",
              [](std::size_t n) { write_job(subnets(n), 30, 1e10); }),
          job("eval --gradient, weights to 10³⁰, N subnets", 3, 50, "eval model data --gradient",
              [](std::size_t n) { write_job(subnets(n), 30, 1e30); }),
          job("eval --gradient --digits N", 20, 200, "eval model data --gradient --digits {0}",
              [](std::size_t) { write_job(subnets(3), 30); }),
          job("eval, ONNX with ReLU, N samples", 30, 20'000, "eval model data", onnx("Relu")),
          job("eval, ONNX with tanh, N samples", 30, 20'000, "eval model data", onnx("Tanh")),
          job("eval, ONNX 300-N-4", 8, 200, "eval model data", folded(OnnxExtra::none)),
          job("eval, ONNX 300-N-4 after a scaler", 8, 200, "eval model data", folded(OnnxExtra::input_scaler)),
          job("eval, ONNX 300-N-4 with batch normalisation", 8, 200, "eval model data",
              folded(OnnxExtra::batch_normalization)),
          job("eval --gradient, CNN, N images in CSV", 10, 1000, "eval model data --image 12x12 --gradient",
              [](std::size_t n) { write_job(Shape::patchwise(3, 2, 10), n); }),
          job("eval --pool 2, CNN, N images in CSV", 10, 1000, "eval model data --image 12x12 --pool 2",
              [](std::size_t n) { write_job(Shape::patchwise(3, 2, 10), n); }),
          job("eval, CNN, N images in IDX", 10, 3000, "eval model a-images-idx3", idx)};
}

std::vector<GrowingJob> learning_jobs() {
  const auto table = [](std::size_t n) { write_table(n, 6); };
  const auto images = [](std::size_t n) { write_job(Shape::patchwise(3, 2, 1), n); };
  const auto theorem2 = [](std::size_t n) {
    RandomStream random(3);
    write_file("data", to_csv(draw_theorem2_samples(n, 2, random), 2));
  };
  // Input k occurs k times.
  const auto repeated = [](std::size_t n) {
    std::string text;
    for (std::size_t k = 1, row = 0; row < n; ++k) {
      for (std::size_t i = 0; i < k; ++i, ++row) text += fmt::format("{}/1000,{}\n", k, row % 3);
    }
    write_file("data", text);
  };
  return {
      job("train regression, N samples", 20, 300, "train regression data -o out", table),
      job("train regression --steps 10, N samples", 20, 20'000, "train regression data -o out --steps 10", table),
      job("train regression --steps 10, N subnets", 8, 2000, "train regression data -o out --steps 10 --subnets {0}",
          [](std::size_t) { write_table(100, 6); }),
      job("train cnn --steps 20, N images", 4, 100, "train cnn data --image 12x12 -o out --steps 20", images),
      job("train cnn --frozen, N images", 4, 300, "train cnn data --image 12x12 -o out --frozen", images),
      job("fast-forward, N distinct inputs", 60, 5000, "fast-forward data", [](std::size_t n) { write_table(n, 2); }),
      job("fast-forward, N samples of Theorem 2", 60, 5000, "fast-forward data", theorem2),
      job("fast-forward, N samples of √(2N) frequencies", 60, 800, "fast-forward data", repeated)};
}

std::vector<GrowingJob> embedded_jobs() {
  const auto mlp = [](std::int64_t inputs, std::size_t layers, const char* activation) {
    return [=](std::size_t n) {
      std::vector<std::int64_t> widths(layers + 2, static_cast<std::int64_t>(n));
      widths.front() = inputs;
      widths.back() = 2;
      write_onnx("model", widths, activation);
    };
  };
  const auto parallel = [](std::size_t n) { write_job(Shape::parallel(3, 4, 2, n), 1); };
  std::vector<GrowingJob> jobs;
  for (const std::string name : {"range", "quantize"}) {
    const std::string command = name + " model --box -1:1" + (name == "range" ? "" : " --name net -o out");
    jobs.push_back(job(name + ", sigmoid 5-N-2", 8, 40, command, mlp(5, 1, "Sigmoid")));
    jobs.push_back(job(name + ", tanh 3-N-N-2", 6, 24, command, mlp(3, 2, "Tanh")));
    jobs.push_back(job(name + ", ReLU 8-N-N-2", 6, 24, command, mlp(8, 2, "Relu")));
    jobs.push_back(job(name + ", N subnets 3-4-1", 3, 64, command, parallel));
    jobs.push_back(job(name + ", sigmoid 200-N-2", 2, 100, command, mlp(200, 1, "Sigmoid")));
  }
  return jobs;
}

std::vector<GrowingJob> paper_jobs() {
  return {job("bounds regression --n 1eN", 3, 300, "bounds regression --n 1e{0} --d 2 --k0 5 --L 3"),
          job("bounds regression --plot --L N", 2, 100, "bounds regression --n 900 --d 2 --k0 5 --L {0} --plot out"),
          job("bounds cnn --n 1eN", 9, 3000, "bounds cnn --n 1e{0} --kappa 2 --L 3"),
          job("bounds cnn --kappa N", 1, 6, "bounds cnn --n 1e9 --kappa {0} --L 3"),
          job("bounds cnn --plot --L N", 2, 10, "bounds cnn --n 1e9 --kappa 2 --L {0} --plot out"),
          job("verify regression.lemma5 --effort N", 1, 3, "verify regression.lemma5 --effort {0}"),
          job("verify cnn.lemma7 (the slowest claim) --effort N", 1, 1, "verify cnn.lemma7 --effort {0}"),
          job("verify --report --effort N", 1, 1, "verify --report out --effort {0}")};
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<GrowingJob> jobs;
  for (const auto group : {eval_jobs, learning_jobs, embedded_jobs, paper_jobs}) {
    std::ranges::move(group(), std::back_inserter(jobs));
  }
  print_growth(jobs, {argv + 1, argv + argc}, true);
}
