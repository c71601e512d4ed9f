// bench_range, from the project's root: how much wider the proved ranges are than the attained ones, at effort 1.

#include "squasher/embedded/range.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "embedded/model_list.hpp"
#include "support/cpu_time.hpp"

namespace {

using namespace squasher;
using namespace squasher::testing;

/// Prints the worst output's ratio, and returns it.
double measure(const std::filesystem::path& path, const char* box) {
  const Model model = read_model(path);
  std::vector<OutputRange> ranges;
  const double seconds =
      cpu_seconds_of([&] { ranges = output_ranges(model, parse_box(box, model.inputs()), {.threads = 1}); });
  double worst = 1;
  for (const OutputRange& range : ranges) {
    worst = std::max(worst, (range.enclosure.width() / (range.greatest.value - range.least.value)).upper_double());
  }
  fmt::print("{:32} {:10.4f} {:6.2f} s\n", path.stem().string(), worst, seconds);
  return worst;
}

}  // namespace

int main() {
  std::vector<ListedModel> models = {iris, diabetes, cancer, cart_pole, attitude};
  models.insert(models.end(), aster_benchmarks.begin(), aster_benchmarks.end());
  for (const ListedModel& listed : models) {
    if (std::filesystem::exists(listed.path())) measure(listed.path(), listed.box);
  }
  const std::filesystem::path acas = external_folder() / "vnncomp/acasxu/onnx";
  if (!std::filesystem::exists(acas)) return 0;
  std::vector<double> ratios;
  for (const auto& file : std::filesystem::directory_iterator(acas)) {
    ratios.push_back(measure(file, "0.6:0.679857769,-0.5:0.5,-0.5:0.5,0.45:0.5,-0.5:-0.45"));
  }
  std::ranges::sort(ratios);
  fmt::print("ACAS Xu on property 1's box, {} networks: median {:.4f}, worst {:.4f}\n", ratios.size(),
             ratios[ratios.size() / 2], ratios.back());
}
