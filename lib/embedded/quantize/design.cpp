#include "embedded/quantize/design.hpp"

#include <numeric>

#include "embedded/program/kernels.hpp"
#include "embedded/proof/overflow.hpp"
#include "embedded/quantize/formats.hpp"
#include "embedded/quantize/row_rounding.hpp"
#include "squasher/networks/linear_maps.hpp"

namespace squasher::embedded {
namespace {

/// The search for multipliers tries this many per row, or as many as this number of weight roundings allows.
constexpr std::size_t most_candidates = 16'384;
constexpr std::size_t multiplier_work = 40'000'000;

/// A row of one or two weights, as in a scaling or a sum, would save next to nothing with bytes.
std::int64_t largest_weight(const Variant& variant, std::size_t terms) {
  return WordRange::of_bits(terms > 2 ? variant.weight_bits() : variant.word_bits).upper;
}

std::vector<bool> layers_in_bytes(const Graph& graph) {
  const std::vector<double> weights = graph.weights_as<double>();
  std::vector<bool> in_bytes;
  for (const Node& node : graph.nodes()) {
    const auto* affine = std::get_if<Affine>(&node.operation);
    bool all = affine != nullptr && affine->terms() > 2;
    for (std::size_t row = 0; all && row < affine->rows(); ++row) {
      all =
          common_step(std::span(weights).subspan(affine->first_weight + row * affine->row_size() + 1, affine->terms()))
              .has_value();
    }
    in_bytes.push_back(all);
  }
  return in_bytes;
}

bool ends_in_dense_layer(const Graph& graph) {
  const auto* last = std::get_if<Activate>(&graph.nodes().back().operation);
  return last != nullptr && is_identity(*last) &&
         std::get<Affine>(graph[graph.output_node() - 1].operation).windows.outputs() == 1;
}

std::int32_t zero_of(const Meaning& meaning) {
  return static_cast<std::int32_t>(floor(-meaning.offset / meaning.unit).to_int64());
}

/// The forward domain. It fills in each node of the program, and then takes the ranges of its integers.
struct Designing {
  using Value = WordRanges::Value;
  using Step = WordRanges::Step;

  const Target& target;
  const Sharing& sharing;
  const Formats& formats;
  const Plan& plan;
  const std::vector<bool>& keeps_weights;
  Program& program;

  Value push(const Affine& affine, const Step& step) {
    ProgramNode& node = program.nodes[step.id];
    set_activation(affine, step.id + 1);
    const NodeId below = step.node.operands[0];
    const std::size_t positions = affine.windows.inputs();
    for (std::size_t unit = 0; has_padding(affine.windows) && unit < step[0].size(); unit += positions) {
      node.zeros.push_back(zero_of(formats.of(below, unit)));
    }
    Channels channels{channel_ranges(affine, node, step[0])};
    for (std::size_t c = 0; c < channels.ranges.size(); ++c) {
      const double* centres = &plan.centres[below][c * positions];
      const double centre = std::accumulate(centres, centres + positions, 0.0) / static_cast<double>(positions);
      channels.add(formats.of(below, c * positions), centre);
    }
    std::vector<RowRounding> roundings;
    for (std::size_t row = 0; row < affine.rows(); ++row) {
      roundings.emplace_back(program.variant, largest_weight(program.variant, affine.terms()),
                             real_row(affine, step.id, row, channels));
      node.rows.push_back(roundings.back().shifted());
    }
    if (program.variant.word_bits == 16) use_multipliers(node.rows, roundings, keeps_weights[step.id]);
    if (program.variant.byte_weights && !plan.samples.empty() && affine.terms() > 2 && !keeps_weights[step.id]) {
      shape_rows(affine, plan.samples.at(below), channels, roundings, node.rows);
    }
    return WordRanges{program}.push(affine, step);
  }

  Value push(const Rearrangement& rearrangement, const Step& step) {
    ProgramNode& node = program.nodes[step.id];
    for (std::size_t unit = 0; unit < step.node.size; ++unit) {
      if (rearrangement.sources[unit].operand != Rearrangement::Source::zero) continue;
      node.zeros.push_back(zero_of(node.meanings.emplace_back(formats.of(step.id, unit))));
    }
    return WordRanges{program}.push(rearrangement, step);
  }

  Value push(const Product& product, const Step& step) {
    const std::vector<std::uint32_t>& family_of = sharing.family_of[step.id];
    for (std::size_t unit = 0; unit < step.node.size; ++unit) {
      if (unit == 0 || family_of[unit] != family_of[unit - 1])
        program.nodes[step.id].meanings.push_back(formats.of(step.id, unit));
    }
    return WordRanges{program}.push(product, step);
  }

  template <class Kind>
  Value push(const Kind& kind, const Step& step) {
    return WordRanges{program}.push(kind, step);
  }

 private:
  /// What an affine node reads.
  struct Channels {
    std::vector<WordRange> ranges;
    std::vector<double> offsets = {};
    std::vector<double> units = {};
    std::vector<double> centres = {};

    void add(const Meaning& meaning, double centre) {
      const Bounds words{static_cast<double>(ranges[units.size()].lower),
                         static_cast<double>(ranges[units.size()].upper)};
      offsets.push_back(meaning.offset.to_double());
      units.push_back(meaning.unit.to_double());
      centres.push_back(words.clamp(units.back() > 0 ? (centre - offsets.back()) / units.back() : 0));
    }
  };

  /// An activation says what the affine node before it has to give.
  void set_activation(const Affine& affine, NodeId id) {
    ProgramNode& node = program.nodes[id - 1];
    if (sharing.forms[id] == Form::clamp) {
      node.limits = formats.clamp_at(id);
      for (std::size_t row = 0; row < affine.rows(); ++row)
        node.meanings.push_back(formats.of(id, row * affine.windows.outputs()));
    } else if (sharing.forms[id] == Form::kernel) {
      const KernelUse kernel(program.variant, std::get<Activate>(target.graph[id].operation));
      node.limits = kernel.limits;
      node.meanings.assign(affine.rows(), kernel.argument);
      program.nodes[id] = {.form = Form::kernel, .meanings = {kernel.result}};
    } else {
      const TableLayout& table = formats.table_at(id);
      node.limits = table.limits();
      node.meanings.assign(affine.rows(), table.argument());
      program.nodes[id] = table.node(formats.of(id, 0));
    }
  }

  [[nodiscard]] RealRow real_row(const Affine& affine, NodeId id, std::size_t row, const Channels& below) const {
    const Meaning& v = program.nodes[id].meanings[row];
    const std::size_t first = row / affine.neurons * affine.inputs;
    RealRow real{-v.offset.to_double(), std::vector<double>(affine.terms()), v.unit.to_double(),
                 std::span(below.ranges).subspan(first, affine.inputs),
                 std::span(below.centres).subspan(first, affine.inputs)};
    const auto values =
        std::span(plan.ranges[id + 1]).subspan(row * affine.windows.outputs(), affine.windows.outputs());
    const bool is_dead = sharing.forms[id + 1] == Form::clamp &&
                         is_relu(std::get<Activate>(target.graph[id + 1].operation)) &&
                         std::ranges::all_of(values, [](Bounds value) { return value.upper <= 0; });
    if (is_dead) return real;

    const double* weights = &target.rounded.weights[affine.first_weight + row * affine.row_size()];
    real.constant += weights[0];
    for (std::size_t j = 0, taps = affine.windows.taps(); j < real.terms.size(); ++j) {
      const std::size_t c = first + j / taps;
      const bool is_constant = below.ranges[c].lower == below.ranges[c].upper;
      real.constant += weights[1 + j] * (below.offsets[c] + (is_constant ? below.units[c] * below.centres[c] : 0));
      real.terms[j] = is_constant ? 0 : weights[1 + j] * below.units[c];
    }
    return real;
  }

  static void shape_rows(const Affine& affine, const std::vector<double>& block, const Channels& below,
                         const std::vector<RowRounding>& roundings, std::vector<ProgramRow>& rows) {
    constexpr std::size_t most_samples = 256;
    const std::size_t columns = block.size() / affine.input_size();
    const std::size_t width = columns * affine.windows.outputs();
    const std::size_t count = std::min(width, most_samples);
    Patches<double> patches(affine, columns);
    std::vector<double> samples(affine.terms() * count);
    for (std::size_t group = 0; group < affine.groups; ++group) {
      const double* values = patches.gather(block.data(), group);
      for (std::size_t at = 0; at < samples.size(); ++at) {
        const std::size_t c = group * affine.inputs + at / count / affine.windows.taps();
        // The samples go through the windows and the columns at once.
        const std::size_t sample = at % count * width / count / columns * columns + at % count % columns;
        samples[at] = (values[at / count * width + sample] - below.offsets[c]) / below.units[c] - below.centres[c];
      }
      for (std::size_t row = group * affine.neurons; row < (group + 1) * affine.neurons; ++row)
        rows[row] = roundings[row].shaped(rows[row], samples);
    }
  }

  /// Either every row gets a multiplier, or none. A shift of 32 is free, but needs multipliers below 2^31.
  void use_multipliers(std::vector<ProgramRow>& rows, const std::vector<RowRounding>& roundings, bool keeps) const {
    const int shift = std::min(32, 30 + std::ranges::min(rows, {}, &ProgramRow::shift).shift);
    if (shift < 16) return;
    const std::size_t candidates = std::min(multiplier_work / target.weights.size() + 1, most_candidates);
    std::vector<ProgramRow> multiplied;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::optional<ProgramRow> row = keeps ? roundings[i].kept_exactly(shift) : std::nullopt;
      if (!row) row = roundings[i].multiplied(rows[i], shift, candidates);
      if (!row) return;
      multiplied.push_back(std::move(*row));
    }
    rows = std::move(multiplied);
  }
};

}  // namespace

Designer::Designer(const Graph& model, const InputBox& box, const Variant& variant, bool alike_outputs,
                   const QuantizeOptions& options)
    : output_units_(options.output_units) {
  blank_.variant = variant;
  while (blank_.inputs.empty()) {
    blank_.graph = layered(model, blank_.stages);
    if (!output_units_.empty() && !blank_.stages.output && !ends_in_dense_layer(blank_.graph)) {
      blank_.stages.output = true;
      continue;
    }
    keeps_weights_ =
        variant.byte_weights ? layers_in_bytes(blank_.graph) : std::vector<bool>(blank_.graph.nodes().size());
    sharing_.emplace(blank_.graph, alike_outputs, keeps_weights_);
    std::optional inputs = input_formats(*sharing_, box, options.input_units, variant.word_bits);
    // After an input stage, each input has a format of its own.
    if (inputs || std::exchange(blank_.stages.input, true)) blank_.inputs = std::move(inputs).value();
  }
  target_.emplace(blank_.graph, blank_.inputs, box, options);
}

Program Designer::design(int sum_bits, const Plan& plan) const {
  Program program = blank_;
  program.variant.sum_bits = sum_bits;
  program.nodes.resize(program.graph.nodes().size());
  const Formats formats(*target_, *sharing_, program, plan.ranges, output_units_);
  Designing domain{*target_, *sharing_, formats, plan, keeps_weights_, program};
  const WordRanges::Value ranges = sweep_forward(blank_.graph, domain, ranges_of(program.inputs), Keep::output).back();
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    program.outputs.push_back(PortFormat::of(formats.of(program.graph.output_node(), k), ranges[k]));
  }
  return program;
}

bool is_short_of_bits(const Program& program) {
  return std::ranges::any_of(program.nodes, [&](const ProgramNode& node) {
    const auto is_short = [&](const ProgramRow& row) {
      const std::int64_t largest =
          std::abs(std::ranges::max(row.weights, {}, [](std::int32_t w) { return std::abs(w); }));
      return largest > 0 && 8 * largest < largest_weight(program.variant, row.weights.size());
    };
    return 2 * std::ranges::count_if(node.rows, is_short) > std::ssize(node.rows);
  });
}

}  // namespace squasher::embedded
