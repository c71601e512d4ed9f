// Risk and gradient beside Arb, on one thread. docs/benchmarks.md has the method.
//
//   bench_evaluate             the whole table
//   bench_evaluate W1 "| 53 "  the rows whose name has all these parts

#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <string>

#include "bench/input_files.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/evaluate/evaluate.hpp"
#include "squasher/networks/convert.hpp"
#include "support/peers.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"
#include "support/targets.hpp"

namespace {

using namespace squasher;

enum class Subnet { usual, smallest, broad, deep, patches };
enum class Via { evaluator, own_arrays, enclose, program };

struct Row {
  Subnet subnet = Subnet::usual;
  bool extreme = false;
  /// 0 for plain double, whose peer is the plain loop.
  int bits = 53;
  std::size_t subnets = 256;
  std::size_t samples = 64;
  bool gradient = true;
  Via via = Via::evaluator;
  std::size_t image = 0;
  /// Weights up to 10^30.
  bool huge = false;
  /// Unless it is 0, weights up to n^4. The program then asks for 6 digits, and `bits` is the peer's precision.
  double n = 0;

  [[nodiscard]] Shape shape() const {
    switch (subnet) {
      case Subnet::usual:
        return Shape::parallel(2, 4, 3, subnets);
      case Subnet::smallest:
        return Shape::parallel(1, 2, 2, subnets);
      case Subnet::broad:
        return Shape::parallel(10, 20, 2, subnets);
      case Subnet::deep:
        return Shape::parallel(3, 7, 5, subnets);
      default:
        return Shape::patchwise(3, 2, subnets);
    }
  }
  [[nodiscard]] Workload workload() const {
    return random_workload(shape(), samples,
                           n > 0     ? std::pow(n, 4)
                           : huge    ? 1e30
                           : extreme ? std::pow(64.0, 4)
                                     : 2,
                           {image, image});
  }
  /// (subnet, sample) or (subnet, patch) pairs.
  [[nodiscard]] double pairs() const { return subnets * samples * (image > 0 ? (image - 2.0) * (image - 2.0) : 1.0); }
  [[nodiscard]] std::string name() const {
    constexpr const char* shapes[] = {"2-4-4-1", "1-2-1", "10-20-1", "3-7-7-7-7-1", "CNN 9-18-1"};
    constexpr const char* vias[] = {"Evaluator", "own arrays", "enclose", "program"};
    return fmt::format("| {} | {} | {} | {} x {}{} | {} | {} |", shapes[static_cast<int>(subnet)],
                       n > 0     ? fmt::format("{:.0f}^4", n)
                       : huge    ? "W3"
                       : extreme ? "W2"
                                 : "W1",
                       bits > 0 ? std::to_string(bits) : "double", subnets, samples,
                       image > 0 ? fmt::format(" of {0}x{0}", image) : "", gradient ? "gradient" : "value",
                       vias[static_cast<int>(via)]);
  }
};

std::vector<Row> table() {
  std::vector<Row> rows = {{.bits = 0}, {.via = Via::own_arrays}};
  for (const Subnet other : {Subnet::smallest, Subnet::broad, Subnet::deep})
    rows.push_back({other, false, 53, 100, 150});
  for (const int bits : {53, 128, 256, 1024}) {
    for (const bool extreme : {false, true}) {
      for (const bool gradient : {true, false}) {
        rows.push_back({Subnet::usual, extreme, bits, 256, 64, gradient});
        rows.push_back({Subnet::patches, extreme, bits, 16, 2, gradient, Via::evaluator, 10});
      }
      rows.push_back({Subnet::usual, extreme, bits, 1, 1});
    }
    rows.push_back({Subnet::usual, false, bits, 1, 1, false});
    rows.push_back({Subnet::patches, false, bits, 1, 1, true, Via::evaluator, 10});
    rows.push_back({Subnet::usual, false, bits, 100'000, 1});
    rows.push_back({Subnet::usual, false, bits, 1, bits > 256 ? 100'000U : 1'000'000U});
    rows.push_back({Subnet::usual, false, bits, 256, 64, true, Via::enclose});
    rows.push_back({Subnet::usual, false, bits, 1, 1, true, Via::enclose});
    for (const bool extreme : {false, true}) {
      rows.push_back({Subnet::usual, extreme, bits, 256,
                      bits > 256  ? 500U
                      : bits > 53 ? 4000U
                                  : 100'000U,
                      true, Via::program});
    }
  }
  for (const int bits : {1280, 2048, 4096, 8192}) {
    rows.push_back({Subnet::usual, false, bits, 8, 16, true, Via::enclose});
    rows.push_back({Subnet::usual, false, bits, 1, 1, true, Via::enclose});
  }
  for (const double n : {340.0, 1500.0, 7000.0, 2e5, 1e6}) {
    // The peer gets the bits of the largest pre-activation and of 6 digits, and 5 to spare.
    const auto bits = static_cast<int>(4 * std::log2(n) + 2 + 20 + 5);
    rows.push_back({Subnet::usual, false, bits, 256, std::min<std::size_t>(std::lround(n), 1500), true, Via::program, 0,
                    false, n});
  }
  rows.push_back({Subnet::usual, false, 128, 32, 32, true, Via::enclose, 0, true});
  rows.push_back({Subnet::usual, false, 53, 100'000, 64});
  rows.push_back({Subnet::patches, false, 53, 64, 64, true, Via::evaluator, 28});
  rows.push_back({Subnet::patches, false, 0, 64, 64, true, Via::evaluator, 28});
  rows.push_back({Subnet::patches, false, 53, 64, 256, true, Via::program, 28});
  for (const bool gradient : {true, false}) {
    rows.push_back({Subnet::usual, false, 53, 100'000, 1, gradient, Via::program});
    rows.push_back({Subnet::usual, false, 53, 100'000, 16, gradient, Via::program});
    rows.push_back({Subnet::usual, false, 53, 1, 1'000'000, gradient, Via::program});
  }
  return rows;
}

// The least CPU time of repeated runs. Short calls are timed in batches, since the clock itself takes time.
double best_seconds(const std::function<void()>& call) {
  double best = INFINITY;
  const double stop = cpu_seconds() + 0.15;
  for (int batch = 1, runs = 0; runs < 2 || cpu_seconds() < stop; ++runs) {
    const double start = cpu_seconds();
    for (int i = 0; i < batch; ++i) call();
    const double seconds = cpu_seconds() - start;
    best = std::min(best, seconds / batch);
    if (seconds < 2e-4) batch *= 2;
  }
  return best;
}

struct Measured {
  double nanoseconds = 0;
  /// log2 of the median relative width, of the gradient's entries or else of the risk.
  double log_width = NAN;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

template <peers::Peer P, long Inputs, long Width, long Depth>
Measured run_peer(P& peer, const Row& row) {
  peers::Net<P, Inputs, Width, Depth> net(peer, row.workload());
  double best_block = INFINITY;
  const double whole = best_seconds([&] { best_block = std::min(best_block, net.evaluate(row.gradient)); });
  Measured measured = {1e9 * std::min(whole, best_block * row.samples) / row.pairs()};
  if constexpr (std::same_as<P, peers::Arb>) {
    std::vector<double> widths;
    for (const auto& entry : row.gradient ? net.gradient : net.risk) widths.push_back(P::log_width(entry));
    measured.log_width = median(widths);
  }
  return measured;
}

template <peers::Peer P>
Measured measure_peer(P&& peer, const Row& row) {
  switch (row.subnet) {
    case Subnet::usual:
      return run_peer<P, 2, 4, 3>(peer, row);
    case Subnet::smallest:
      return run_peer<P, 1, 2, 2>(peer, row);
    case Subnet::broad:
      return run_peer<P, 10, 20, 2>(peer, row);
    case Subnet::deep:
      return run_peer<P, 3, 7, 5>(peer, row);
    default:
      return run_peer<P, 9, 18, 2>(peer, row);
  }
}

template <FieldScalar T>
Measured measure_evaluator(const Row& row, const Workload& load) {
  const Network<T> network = convert<T>(load.network);
  Samples<T> samples = convert<T>(load.samples);
  if (row.image > 0) {
    // Real pixels are not doubles.
    for (std::size_t i = 0; i < samples.inputs.size(); ++i) {
      samples.inputs[i] = convert<T>(Exact(Rational(std::lround(load.samples.inputs[i] * 255), 255)));
    }
  }
  Evaluator<T> evaluator = evaluator_for(network, samples, 1);
  std::vector<T> results(row.gradient ? network.weights.size() : 1);
  const auto call = [&](const auto& weights, const auto& data) {
    if (row.gradient) {
      evaluator.risk_and_gradient(weights, data.inputs, data.labels, results);
    } else {
      results[0] = evaluator.risk(weights, data.inputs, data.labels);
    }
  };
  Measured measured = {1e9 / row.pairs() * best_seconds([&] {
                         row.via == Via::own_arrays ? call(load.network.weights, load.samples)
                                                    : call(network.weights, samples);
                       })};
  if constexpr (BallScalar<T>) {
    std::vector<double> widths;
    for (std::size_t i = 0; i < results.size(); i += results.size() / 10'000 + 1) {
      const Interval entry = results[i].to_interval().with_precision(Bits(row.bits + 64));
      widths.push_back(entry.contains_zero() ? INFINITY : (entry.width() / entry.mignitude()).approx_log2());
    }
    measured.log_width = median(widths);
  }
  return measured;
}

Measured measure_library(const Row& row) {
  const Workload load = row.workload();
  if (row.via == Via::enclose) {
    const EncloseOptions options = {Accuracy::bits(Bits(row.bits)), row.gradient, 1};
    return {1e9 / row.pairs() * best_seconds([&] { (void)enclose(load.network, load.samples, options); })};
  }
  if (row.bits == 0) return measure_evaluator<double>(row, load);
  if (row.bits == 128) return measure_evaluator<LongBall<128>>(row, load);
  if (row.bits == 256) return measure_evaluator<LongBall<256>>(row, load);
  if (row.bits == 1024) return measure_evaluator<LongBall<1024>>(row, load);
  return row.extreme ? measure_evaluator<WideBall>(row, load) : measure_evaluator<Ball>(row, load);
}

// The program's user and system time, with reading decimal files and printing JSON.
Measured measure_program(const Row& row) {
  const ScratchFolder folder;
  const Workload load = row.workload();
  write_json(folder.path("model"), load.network);
  write_csv(folder.path("data"), load.samples, row.samples);
  std::vector<std::string> words = {SQUASHER_PROGRAM,
                                    "eval",
                                    folder.path("model"),
                                    folder.path("data"),
                                    "--json",
                                    "--threads=1",
                                    row.n > 0 ? "--digits=6" : fmt::format("--bits={}", row.bits)};
  if (row.gradient) words.emplace_back("--gradient");
  if (row.image > 0) words.push_back(fmt::format("--image={0}x{0}", row.image));
  double best = INFINITY;
  for (int run = 0; run < 2 || (run < 10 && run * best < 0.5); ++run) {
    const ProcessEnd end = run_process(words);
    if (end.status != 0) throw std::runtime_error("the program failed on " + row.name());
    best = std::min(best, end.cpu_seconds);
  }
  return {1e9 * best / row.pairs()};
}

std::string width_text(double log_width) {
  if (!std::isfinite(log_width)) return std::isnan(log_width) ? "" : log_width > 0 ? "lost" : "0";
  const double exponent = std::floor(log_width * std::log10(2.0));
  return fmt::format("{:.1f}e{}", std::pow(10, log_width * std::log10(2.0) - exponent), exponent);
}

/// The best target, unless that is AVX2, and AVX2.
std::array<std::int64_t, 2> column_targets() {
  const std::int64_t best = simd_targets().front();
  return {best == HWY_AVX2 ? 0 : best, HWY_AVX2};
}

void print(const Row& row) {
  // On a large job the peer gets a part, which only favours it. Widths are then of that part, for both.
  Row part = row;
  part.subnets = std::min<std::size_t>(row.subnets, row.image > 0 ? 16 : 2048);
  part.samples =
      std::min<std::size_t>(row.samples, row.image > 0 ? 2 : std::max<std::size_t>(16'384 / part.subnets, 16));
  const Measured peer = row.bits == 0 ? measure_peer(peers::Double(), part) : measure_peer(peers::Arb(row.bits), part);

  std::string line = fmt::format("{} {:.0f} |", row.name(), peer.nanoseconds);
  Measured ours;
  for (const std::int64_t target : column_targets()) {
    const bool is_best = target == simd_targets().front();
    if ((hwy::SupportedTargets() & target) == 0 || (row.via == Via::program && !is_best)) {
      line += " | |";
      continue;
    }
    const ForcedTarget forced(target);
    ours = row.via == Via::program ? measure_program(row) : measure_library(row);
    line += fmt::format(" {:.1f} | **{:.1f}** |", ours.nanoseconds, peer.nanoseconds / ours.nanoseconds);
  }
  if (part.pairs() < row.pairs() && !std::isnan(ours.log_width)) ours = measure_library(part);
  fmt::print("{} {} | {} |\n", line, width_text(peer.log_width), width_text(ours.log_width));
  std::fflush(stdout);
}

void print_other_peers() {
  for (const int bits : {53, 256, 1024}) {
    const Row row = {.bits = bits, .subnets = 32};
    fmt::print("MPFI on W1, {} bits: {:.0f} ns\n", bits, measure_peer(peers::Mpfi(bits), row).nanoseconds);
  }
}

void print_thread_gain(const Row& row) {
  const Workload load = row.workload();
  const EncloseOptions options = {Accuracy::bits(Bits(row.bits)), true};
  double seconds[2] = {INFINITY, INFINITY};
  for (unsigned run = 0; run < 6; ++run) {
    const auto start = std::chrono::steady_clock::now();
    (void)enclose(load.network, load.samples, {options.accuracy, true, 1 + run % 2});
    seconds[run % 2] =
        std::min(seconds[run % 2], std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  fmt::print("{} two threads: {:.2f}x ({:.2f} s on one)\n", row.name(), seconds[0] / seconds[1], seconds[0]);
}

}  // namespace

int main(int argc, char** argv) {
  const auto wanted = [&](const std::string& name) {
    return std::all_of(argv + 1, argv + argc, [&](const char* part) { return name.find(part) != std::string::npos; });
  };
  fmt::print(
      "| Subnet | Weights | Bits | Subnets x samples | Job | Through | Peer ns | Best ns | Ratio | AVX2 ns | Ratio "
      "| Peer's width | Ours |\n|---|---|--:|---|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const Row& row : table()) {
    if (wanted(row.name())) print(row);
  }
  if (wanted("MPFI")) print_other_peers();
  if (!wanted("threads")) return 0;
  print_thread_gain({Subnet::usual, false, 53, 256, 100'000, true, Via::enclose});
  print_thread_gain({Subnet::usual, false, 53, 10'000, 2000, true, Via::enclose});
  print_thread_gain({Subnet::usual, true, 256, 256, 4000, true, Via::enclose});
  print_thread_gain({Subnet::patches, false, 53, 64, 256, true, Via::enclose, 28});
}
