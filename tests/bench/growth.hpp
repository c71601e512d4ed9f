#pragma once

// The table of growth_program and growth_library: each job at a small size, a usual one, and ten times that.

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <span>
#include <string>

struct Cost {
  double seconds = 0;
  /// 0 if it was not measured.
  double megabytes = 0;
};

struct GrowingJob {
  /// With N for the size.
  std::string name;
  std::size_t small = 0;
  std::size_t usual = 0;
  std::function<Cost(std::size_t)> measure;
};

/// The fastest of up to five runs. No run starts after half a second.
inline Cost least_cost(const std::function<Cost()>& run) {
  Cost best = run();
  double spent = best.seconds;
  for (int runs = 1; runs < 5 && spent < 0.5; ++runs) {
    const Cost cost = run();
    spent += cost.seconds;
    if (cost.seconds < best.seconds) best = cost;
  }
  return best;
}

/// Prints the rows whose names contain all of `parts`.
inline void print_growth(std::span<const GrowingJob> jobs, std::span<char*> parts, bool with_memory) {
  fmt::print("| Job | Small N | ms | Usual N | ms | ms at 10 N | Growth |{}\n|---|--:|--:|--:|--:|--:|--:|{}\n",
             with_memory ? " MB | MB at 10 N |" : "", with_memory ? "--:|--:|" : "");
  const auto milliseconds = [](Cost cost) {
    return cost.seconds < 0.01 ? fmt::format("{:.2g}", 1e3 * cost.seconds) : fmt::format("{:.0f}", 1e3 * cost.seconds);
  };
  for (const GrowingJob& job : jobs) {
    if (!std::ranges::all_of(parts, [&](const char* part) { return job.name.find(part) != std::string::npos; })) {
      continue;
    }
    const Cost small = job.measure(job.small);
    const Cost usual = job.measure(job.usual);
    const Cost large = job.measure(10 * job.usual);
    fmt::print("| {} | {} | {} | {} | {} | {} | {:.1f} |{}\n", job.name, job.small, milliseconds(small), job.usual,
               milliseconds(usual), milliseconds(large), large.seconds / usual.seconds,
               with_memory ? fmt::format(" {:.0f} | {:.0f} |", usual.megabytes, large.megabytes) : "");
    std::fflush(stdout);
  }
}
