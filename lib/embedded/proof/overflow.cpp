#include "embedded/proof/overflow.hpp"

#include "embedded/program/kernels.hpp"
#include "squasher/networks/linear_maps.hpp"

namespace squasher {
namespace embedded {
namespace {

/// Fewer than 2^60 products of two 32-bit integers cannot overflow it.
__extension__ using Wide = __int128;

bool fits(int bits, Wide least, Wide greatest) {
  return WordRange::of_bits(bits).lower <= least && greatest <= WordRange::of_bits(bits).upper;
}

bool are_words(const Variant& variant, const std::vector<std::int32_t>& integers) {
  return std::ranges::all_of(integers, [&](std::int32_t word) { return fits(variant.word_bits, word, word); });
}

}  // namespace

std::optional<WordRange> row_range(const Variant& variant, const ProgramRow& row, std::span<const WordRange> channels) {
  const bool multiplies = row.multiplier != 1;
  if (multiplies ? row.multiplier < 1 || row.shift < 1 || row.shift > 32 : row.shift > variant.sum_bits - 2) return {};
  // Every partial sum, in any order, lies between the bias plus all that can be negative and all that can be positive.
  const std::int64_t largest_weight = WordRange::of_bits(variant.word_bits).upper;
  Wide least_partial = row.bias;
  Wide greatest_partial = row.bias;
  Wide least = row.bias;
  Wide greatest = row.bias;
  const std::size_t taps = row.weights.size() / channels.size();
  const std::int32_t* next = row.weights.data();
  for (const WordRange& words : channels) {
    for (std::size_t tap = 0; tap < taps; ++tap) {
      const std::int64_t weight = *next++;
      if (std::abs(weight) > largest_weight) return {};
      const auto [low, high] = std::minmax({weight * words.lower, weight * words.upper});
      least += low;
      greatest += high;
      least_partial += std::min<std::int64_t>(low, 0);
      greatest_partial += std::max<std::int64_t>(high, 0);
    }
  }
  if (!fits(variant.sum_bits, least_partial, greatest_partial)) return {};
  if (!fits(multiplies ? 32 + row.shift : 64, least * row.multiplier, greatest * row.multiplier)) return {};
  return WordRange{rescale(static_cast<std::int64_t>(least), row, variant.sum_bits),
                   rescale(static_cast<std::int64_t>(greatest), row, variant.sum_bits)};
}

std::vector<WordRange> channel_ranges(const Affine& affine, const ProgramNode& node, std::span<const WordRange> below) {
  const std::size_t positions = affine.windows.inputs();
  std::vector<WordRange> channels(affine.groups * affine.inputs);
  for (std::size_t c = 0; c < channels.size(); ++c) {
    channels[c] = node.zeros.empty() ? below[c * positions] : WordRange{node.zeros[c], node.zeros[c]};
    for (const WordRange& words : below.subspan(c * positions, positions)) channels[c] = hull(channels[c], words);
  }
  return channels;
}

WordRanges::Value WordRanges::push(const Affine& affine, const Step& step) const {
  const ProgramNode& node = program.nodes[step.id];
  const WordRange limits = node.limits;
  require(node.rows.size() == affine.rows(), step.id, "the rows are not the model's");
  require(node.zeros.size() == (has_padding(affine.windows) ? affine.groups * affine.inputs : 0) &&
              are_words(program.variant, node.zeros),
          step.id, "the padding is not a word per channel");
  require(limits.lower <= limits.upper && WordRange::of_bits(program.variant.sum_bits - 1).holds(limits), step.id,
          "the limits are too wide for the sum");

  const std::vector<WordRange> channels = channel_ranges(affine, node, step[0]);
  Value above;
  for (std::size_t index = 0; index < node.rows.size(); ++index) {
    const ProgramRow& row = node.rows[index];
    require(row.weights.size() == affine.terms(), step.id, "a row has not the model's length");
    require(node.has_multipliers() ? row.multiplier != 1 && row.shift == node.rows[0].shift : row.multiplier == 1,
            step.id, "the rows are scaled in different ways");
    const std::optional<WordRange> v = row_range(
        program.variant, row, std::span(channels).subspan(index / affine.neurons * affine.inputs, affine.inputs));
    require(v.has_value(), step.id, "a sum can overflow");
    above.insert(above.end(), affine.windows.outputs(),
                 {std::clamp(v->lower, limits.lower, limits.upper), std::clamp(v->upper, limits.lower, limits.upper)});
  }
  return above;
}

WordRanges::Value WordRanges::push(const Activate& activate, const Step& step) const {
  const Variant& variant = program.variant;
  const ProgramNode& node = program.nodes[step.id];
  const WordRange limits = program.nodes[step.node.operands[0]].limits;
  Value words = step[0];
  if (node.form == Form::clamp) {
    require(WordRange::of_bits(variant.word_bits).holds(limits), step.id, "the limits are too wide for a word");
  } else if (node.form == Form::kernel) {
    require(has_kernel(activate) && limits == KernelUse(variant, activate).limits, step.id,
            "the kernel does not apply");
    // A kernel is within its error e of a monotone function, so it never falls by more than 2e.
    const int slack = with_kernel(variant, [](auto kernel) { return 2 * kernel.error_in_hundredths / 100; });
    for (WordRange& range : words) {
      range = {activated(variant, node, range.lower) - slack, activated(variant, node, range.upper) + slack};
    }
  } else {
    require(0 < node.position_bits && node.position_bits <= 30 && are_words(variant, node.knots) && limits.lower == 0 &&
                WordRange::of_bits(32).holds(limits) &&
                (limits.upper >> node.position_bits) + 1 < std::ssize(node.knots),
            step.id, "the table does not cover its arguments");
    for (WordRange& range : words) {
      const auto [least, greatest] = std::minmax_element(node.knots.begin() + (range.lower >> node.position_bits),
                                                         node.knots.begin() + (range.upper >> node.position_bits) + 2);
      range = {*least, *greatest};
    }
  }
  return words;
}

WordRanges::Value WordRanges::push(const Rearrangement& rearrangement, const Step& step) const {
  const std::vector<std::int32_t>& zeros = program.nodes[step.id].zeros;
  require(are_words(program.variant, zeros), step.id, "a zero is no word");
  return rearranged<WordRange>(rearrangement, step, [&](std::size_t k) {
    require(k < zeros.size(), step.id, "a zero has no word");
    return WordRange{zeros[k], zeros[k]};
  });
}

WordRanges::Value WordRanges::push(const Product& /*product*/, const Step& step) const {
  Value words(step.node.size);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const WordRange a = step[0][i];
    const WordRange b = step[1][i];
    const auto times = [&](std::int64_t x, std::int64_t y) { return multiplied(program.variant, x, y); };
    const auto [least, greatest] = std::minmax(
        {times(a.lower, b.lower), times(a.lower, b.upper), times(a.upper, b.lower), times(a.upper, b.upper)});
    require(fits(program.variant.word_bits, least, greatest), step.id, "a product can overflow");
    words[i] = {least, greatest};
  }
  return words;
}

WordRanges::Value WordRanges::push(const Maximum& maximum, const Step& step) {
  Value words(step.node.size);
  for_each_window(maximum, [&](std::size_t unit, std::span<const std::size_t> sources) {
    words[unit] = step[0][sources[0]];
    for (const std::size_t source : sources) {
      words[unit] = {std::max(words[unit].lower, step[0][source].lower),
                     std::max(words[unit].upper, step[0][source].upper)};
    }
  });
  return words;
}

WordRanges::Value WordRanges::push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }

}  // namespace embedded

std::vector<std::vector<WordRange>> prove_no_overflow(const Program& program) {
  using embedded::require;
  const Variant& variant = program.variant;
  const Graph& graph = program.graph;
  require(
      (variant.word_bits == 16 && variant.sum_bits == 32) ||
          ((variant.word_bits == 16 || (variant.word_bits == 32 && !variant.byte_weights)) && variant.sum_bits == 64),
      0, "there is no such variant");
  require(program.nodes.size() == graph.nodes().size() && program.inputs.size() == graph.inputs() &&
              program.outputs.size() == graph.outputs(),
          0, "the nodes are not the model's");
  for (const PortFormat& port : program.inputs) {
    require(port.range.lower <= port.range.upper && WordRange::of_bits(variant.word_bits).holds(port.range), 0,
            "an input is no word");
  }
  for (NodeId id = 0; id < program.nodes.size(); ++id) {
    for (const Meaning& meaning : program.nodes[id].meanings) require(meaning.unit > 0, id, "a unit is not above 0");
  }
  const embedded::WordRanges domain{program};
  std::vector<std::vector<WordRange>> ranges = sweep_forward(graph, domain, embedded::ranges_of(program.inputs));
  for (std::size_t k = 0; k < program.outputs.size(); ++k) {
    require(program.outputs[k].range.holds(ranges.back()[k]), graph.output_node(), "an output leaves its range");
  }
  return ranges;
}

}  // namespace squasher
