#include <algorithm>

#include "embedded/proof/target.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/evaluate/points.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher {
namespace {

using namespace embedded;
using regions::bounds_of;

constexpr std::size_t samples_per_block = 16;

/// Rounds the values of one input to its integers: in doubles where that is certain, and else exactly.
class Encoder {
 public:
  Encoder(const PortFormat& port, const Range& range)
      : port_(port),
        range_(range),
        offset_(enclosure_of(port.offset)),
        per_unit_(enclosure_of(1 / port.unit())),
        inside_{enclosure_of(*range.low).upper, enclosure_of(*range.high).lower} {}

  [[nodiscard]] bool is_inside(const Exact& x, Bounds near) const {
    return (inside_.lower <= near.lower && near.upper <= inside_.upper) || range_.contains(x.to_rational());
  }

  [[nodiscard]] std::int32_t word(const Exact& x, Bounds near) const {
    const Bounds words{static_cast<double>(port_.range.lower), static_cast<double>(port_.range.upper)};
    const Bounds steps = (near - offset_) * per_unit_;
    const double nearest = std::round(words.clamp(steps.lower));
    if (nearest == std::round(words.clamp(steps.upper))) return static_cast<std::int32_t>(nearest);
    const Integer exact = round((x.to_rational() - port_.offset) / port_.unit());
    return static_cast<std::int32_t>(std::clamp<Integer>(exact, port_.range.lower, port_.range.upper).to_int64());
  }

 private:
  const PortFormat& port_;
  const Range& range_;
  Bounds offset_, per_unit_, inside_;
};

/// Whether the code's class is the model's, and by how many steps it leads. A tie in the model counts as another class.
std::pair<bool, Integer> decision(const Quantized& quantized, const std::vector<std::int32_t>& words,
                                  const Box& truth) {
  if (const auto& threshold = quantized.class_threshold) {
    const Integer lead = Integer(words[0]) - threshold->integer;
    const Bounds level = enclosure_of(threshold->value);
    return {lead >= 0 ? truth[0].lower > level.upper : truth[0].upper < level.lower, abs(lead)};
  }
  const auto best = static_cast<std::size_t>(std::ranges::max_element(words) - words.begin());
  bool is_same = true;
  std::int64_t lead = std::numeric_limits<std::int64_t>::max();
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (k == best) continue;
    is_same = is_same && truth[k].upper < truth[best].lower;
    lead = std::min(lead, std::int64_t{words[best]} - words[k]);
  }
  return {is_same, lead};
}

struct Tally {
  SampleReport report;
  Box seen;
};

}  // namespace

SampleReport test_on_samples(const Quantized& quantized, const InputBox& box, std::span<const Exact> inputs,
                             unsigned threads) {
  const StandardFloatEnvironment environment;
  const Program& program = quantized.program;
  const std::size_t width = program.inputs.size();
  const std::size_t outputs = program.outputs.size();
  check_box(box, width);
  if (inputs.empty() || inputs.size() % width != 0) throw InputError("the samples do not have one number per input");
  const std::size_t samples = inputs.size() / width;
  const std::vector<Ball> weights = program.graph.weights_as<Ball>();
  std::vector<Encoder> encoders;
  encoders.reserve(width);
  for (std::size_t j = 0; j < width; ++j) encoders.emplace_back(program.inputs[j], box[j]);
  std::vector<std::pair<Bounds, Bounds>> meanings;
  meanings.reserve(outputs);
  for (const PortFormat& port : program.outputs)
    meanings.emplace_back(enclosure_of(port.offset), enclosure_of(port.unit()));

  const Tally blank{{.errors = std::vector<double>(outputs)}, Box(outputs, {infinity, -infinity})};
  std::vector<Tally> tallies(thread_count(threads), blank);
  parallel_for((samples + samples_per_block - 1) / samples_per_block, threads, [&](std::size_t block, unsigned worker) {
    const StandardFloatEnvironment in_worker;
    const std::size_t count = std::min(samples_per_block, samples - block * samples_per_block);
    const std::span<const Exact> given = inputs.subspan(block * samples_per_block * width, count * width);
    std::vector<Ball> balls(given.size());
    for (std::size_t at = 0; at < given.size(); ++at) balls[at % width * count + at / width] = Ball(given[at]);
    const std::vector<Ball> results = graph_outputs(program.graph, weights, balls);

    auto& [report, seen] = tallies[worker];
    std::vector<std::int32_t> words(width);
    Box truth(outputs);
    for (std::size_t sample = 0; sample < count; ++sample) {
      bool is_inside = true;
      for (std::size_t j = 0; j < width; ++j) {
        const Bounds near = bounds_of(balls[j * count + sample]);
        words[j] = encoders[j].word(given[sample * width + j], near);
        is_inside = is_inside && encoders[j].is_inside(given[sample * width + j], near);
      }
      bool saturated = false;
      const std::vector<std::int32_t> got = run(program, words, &saturated);
      report.outside_box += is_inside ? 0 : 1;
      report.saturated += saturated ? 1 : 0;
      for (std::size_t k = 0; k < outputs; ++k) {
        truth[k] = bounds_of(results[k * count + sample]);
        seen[k] = hull(seen[k], truth[k]);
        report.errors[k] =
            std::max(report.errors[k], (meanings[k].first + got[k] * meanings[k].second - truth[k]).magnitude());
      }
      if (!quantized.class_margin) continue;
      const auto [is_same, lead] = decision(quantized, got, truth);
      report.same_class += is_same ? 1 : 0;
      report.certified += is_inside && lead >= *quantized.class_margin ? 1 : 0;
    }
  });

  auto [total, all_seen] = blank;
  total.samples = samples;
  for (const auto& [report, seen] : tallies) {
    for (const auto count :
         {&SampleReport::outside_box, &SampleReport::saturated, &SampleReport::same_class, &SampleReport::certified}) {
      total.*count += report.*count;
    }
    for (std::size_t k = 0; k < outputs; ++k) {
      total.errors[k] = std::max(total.errors[k], report.errors[k]);
      all_seen[k] = hull(all_seen[k], seen[k]);
    }
  }
  std::ranges::transform(all_seen, std::back_inserter(total.spans), &Bounds::approx_width);
  return total;
}

}  // namespace squasher
