#include <numeric>

#include "embedded/program/kernels.hpp"
#include "squasher/networks/linear_maps.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher {
namespace {

using namespace embedded;

struct Simulation {
  using Value = std::vector<std::int64_t>;
  using Step = ForwardStep<Value>;

  const Program& program;
  bool saturated = false;

  [[nodiscard]] Value push(const Affine& affine, const Step& step) const {
    const ProgramNode& node = program.nodes[step.id];
    const std::vector<std::uint32_t> sources = affine.windows.sources();
    const std::size_t windows = affine.windows.outputs();
    const std::size_t positions = affine.windows.inputs();
    Value above(step.node.size);
    std::vector<std::int32_t> patch(affine.terms());
    for (std::size_t group = 0; group < affine.groups; ++group) {
      for (std::size_t window = 0; window < windows; ++window) {
        std::int32_t* word = patch.data();
        for (std::size_t channel = group * affine.inputs; channel < (group + 1) * affine.inputs; ++channel) {
          const std::int64_t* below = &step[0][channel * positions];
          for (std::size_t at = window; at < sources.size(); at += windows) {
            *word++ =
                sources[at] == Windows::outside ? node.zeros[channel] : static_cast<std::int32_t>(below[sources[at]]);
          }
        }
        for (std::size_t index = group * affine.neurons; index < (group + 1) * affine.neurons; ++index) {
          const ProgramRow& row = node.rows[index];
          const std::int64_t sum = std::inner_product(patch.begin(), patch.end(), row.weights.begin(), row.bias,
                                                      std::plus(), std::multiplies<std::int64_t>());
          above[index * windows + window] =
              std::clamp(rescale(sum, row, program.variant.sum_bits), node.limits.lower, node.limits.upper);
        }
      }
    }
    return above;
  }

  [[nodiscard]] Value push(const Activate& /*activate*/, const Step& step) {
    const ProgramNode& node = program.nodes[step.id];
    Value words = step[0];
    if (node.form != Form::clamp) {
      for (std::int64_t& word : words) word = activated(program.variant, node, word);
    }
    saturated = saturated || std::ranges::find_first_of(words, node.alarms) != words.end();
    return words;
  }

  [[nodiscard]] Value push(const Rearrangement& rearrangement, const Step& step) const {
    return rearranged<std::int64_t>(rearrangement, step,
                                    [&](std::size_t k) { return program.nodes[step.id].zeros[k]; });
  }

  [[nodiscard]] Value push(const Product& /*product*/, const Step& step) const {
    Value words = step[0];
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = multiplied(program.variant, words[i], step[1][i]);
    return words;
  }

  [[nodiscard]] static Value push(const Maximum& maximum, const Step& step) {
    Value words(step.node.size);
    for_each_window(maximum, [&](std::size_t unit, std::span<const std::size_t> sources) {
      words[unit] = step[0][sources[0]];
      for (const std::size_t source : sources) words[unit] = std::max(words[unit], step[0][source]);
    });
    return words;
  }

  [[nodiscard]] static Value push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }
};

}  // namespace

std::vector<std::int32_t> run(const Program& program, std::span<const std::int32_t> input, bool* saturated) {
  if (input.size() != program.inputs.size()) throw InputError("an integer program takes one integer per input");
  Simulation::Value words(input.size());
  for (std::size_t j = 0; j < input.size(); ++j) {
    words[j] = std::clamp<std::int64_t>(input[j], program.inputs[j].range.lower, program.inputs[j].range.upper);
  }
  Simulation simulation{program};
  words = std::move(sweep_forward(program.graph, simulation, std::move(words), Keep::output).back());
  if (saturated != nullptr) *saturated = simulation.saturated;
  return {words.begin(), words.end()};
}

}  // namespace squasher
