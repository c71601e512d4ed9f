// The whole network in C: one array for all words, and the calls of the layers.

#include <algorithm>

#include "embedded/c/text.hpp"
#include "embedded/program/kernels.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::embedded {
namespace {

constexpr std::size_t saved_register_bytes = 64;
constexpr std::size_t most_unrolled_inputs = 64;

/// Where each node's words lie. Nodes share a place unless one is still to be read when the other is written.
class Memory {
 public:
  explicit Memory(const Graph& graph) : places(graph.nodes().size()), graph_(graph) {
    // An affine node's words are those of its activation, and the last node's are the outputs.
    for (NodeId id = 0; id < graph.output_node(); ++id) {
      if (std::holds_alternative<Affine>(graph[id].operation)) continue;
      stored_.push_back(id);
      std::size_t total = 0;
      for (const NodeId live : live_at(id)) total += length(live);
      size = std::max(size, total + length(id));
    }
    while (!std::ranges::all_of(stored_, [this](NodeId id) { return place(id); })) size += 2 + size / 32 * 2;
  }

  std::vector<std::size_t> places;
  std::size_t size = 0;

 private:
  /// Even, so that pairs of words are aligned.
  [[nodiscard]] std::size_t length(NodeId id) const { return (graph_[id].size + 1) / 2 * 2; }

  [[nodiscard]] std::vector<NodeId> live_at(NodeId id) const {
    const NodeId written = std::holds_alternative<Activate>(graph_[id].operation) ? id - 1 : id;
    std::vector<NodeId> live;
    std::ranges::copy_if(stored_, std::back_inserter(live),
                         [&](NodeId other) { return other < id && graph_.last_reader(other) >= written; });
    return live;
  }

  /// As near to an end as possible, so the layers of a chain take turns at the two ends.
  bool place(NodeId id) {
    std::vector<NodeId> live = live_at(id);
    std::ranges::sort(live, {}, [this](NodeId other) { return places[other]; });
    std::optional<std::size_t> best;
    const auto from_end = [&](std::size_t first) { return std::min(first, size - first - length(id)); };
    for (std::size_t gap = 0; gap <= live.size(); ++gap) {
      const std::size_t begin = gap == 0 ? 0 : places[live[gap - 1]] + length(live[gap - 1]);
      const std::size_t end = gap == live.size() ? size : places[live[gap]];
      if (end - begin < length(id)) continue;
      for (const std::size_t first : {begin, end - length(id)}) {
        if (!best || from_end(first) < from_end(*best)) best = first;
      }
    }
    places[id] = best.value_or(0);
    return best.has_value();
  }

  const Graph& graph_;
  std::vector<NodeId> stored_;
};

/// `@_load`, which clamps the inputs to the box.
CPart input_stage(const Program& program, const COptions& options) {
  const std::vector<WordRange> ranges = ranges_of(program.inputs);
  const auto limits = [&](std::size_t j) { return c_integer(ranges[j].lower) + ", " + c_integer(ranges[j].upper); };
  CPart part;
  CFunction code("static void @_load(const @_word *x, @_word *y)");
  std::size_t looped = ranges.size() > most_unrolled_inputs ? ranges.size() : 0;
  const bool are_alike = std::ranges::count(ranges, ranges.front()) == std::ssize(ranges);
  if (are_alike && program.variant.word_bits == 16 && !options.portable && ranges.size() >= 16) {
    looped = ranges.size() / 8 * 8;
    code.open("for (int32_t j = 0; j < {}; j += 8)", looped);
    for (int k = 0; k < 8; k += 2) code.line("@_within_two(&x[j + {0}], &y[j + {0}], {1});", k, limits(0));
  } else if (looped > 0) {
    std::vector<std::int64_t> ends;
    for (const WordRange& range : ranges) ends.insert(ends.end(), {range.lower, range.upper});
    if (!are_alike) part += c_array("@_box", program.variant.word_bits, ends);
    code.open("for (int32_t j = 0; j < $_INPUTS; ++j)");
    code.line("y[j] = @_within(x[j], {});", are_alike ? limits(0) : "@_box[2 * j], @_box[(2 * j) + 1]");
  }
  code.close_to(1);
  for (std::size_t j = looped; j < ranges.size(); ++j) code.line("y[{0}] = @_within(x[{0}], {1});", j, limits(j));
  return part += code.finish((looped > 0 ? 100 : 0) + 22 * (ranges.size() - looped));
}

/// The forward domain. It prints each node and its call. A value is where the node's words are, in C.
struct Printing {
  using Value = std::string;
  using Step = ForwardStep<Value>;

  const Program& program;
  const COptions& options;
  const Memory& memory;
  CPart layers = {};
  std::vector<std::string> calls = {};
  /// The same, and the searches for alarms.
  std::vector<std::string> checked_calls = {};

  [[nodiscard]] Value words_of(NodeId id) const {
    return id == program.graph.output_node() ? "output" : fmt::format("&memory[{}]", memory.places[id]);
  }

  Value call(NodeId id, const std::string& statement) {
    calls.push_back(statement);
    checked_calls.push_back(statement);
    return words_of(id);
  }

  Value push(const Affine& affine, const Step& step) {
    layers += c_layer(program, options, step.id, affine);
    return call(step.id + 1, fmt::format("@_layer{}({}, {});", step.id, step[0], words_of(step.id + 1)));
  }

  Value push(const Activate& /*activate*/, const Step& step) {
    for (const std::int32_t word : program.nodes[step.id].alarms) {
      checked_calls.push_back(fmt::format("alarms += @_count({}, {}, {});", step[0], step.node.size, c_integer(word)));
    }
    return step[0];
  }

  Value push(const Maximum& maximum, const Step& step) {
    layers += c_layer(program, step.id, maximum);
    return call(step.id, fmt::format("@_layer{}({}, {});", step.id, step[0], words_of(step.id)));
  }

  Value push(const Product& /*product*/, const Step& step) {
    return call(step.id,
                fmt::format("@_multiply({}, {}, {}, {});", step[0], step[1], words_of(step.id), step.node.size));
  }

  Value push(const Rearrangement& rearrangement, const Step& step) {
    struct Run {
      std::int64_t first, step, count;
    };
    std::vector<Run> runs;
    auto zero = program.nodes[step.id].zeros.begin();
    for (const auto [operand, unit] : rearrangement.sources) {
      const bool is_zero = operand == Rearrangement::Source::zero;
      const Run next = is_zero
                           ? Run{-1, *zero++, 1}
                           : Run{static_cast<std::int64_t>(memory.places[step.node.operands[operand]] + unit), 0, 1};
      Run* last = runs.empty() || (runs.back().first < 0) != is_zero ? nullptr : &runs.back();
      if (last != nullptr && !is_zero && last->count == 1) last->step = next.first - last->first;
      if (last != nullptr &&
          (is_zero ? last->step == next.step : last->first + last->count * last->step == next.first)) {
        ++last->count;
      } else {
        runs.push_back(next);
      }
    }
    std::vector<std::int64_t> table;
    for (const Run& run : runs) table.insert(table.end(), {run.first, run.step, run.count});
    layers += c_array(fmt::format("@_runs{}", step.id), 32, table);
    return call(step.id,
                fmt::format("@_rearrange(memory, {}, @_runs{}, {});", words_of(step.id), step.id, table.size()));
  }

  static Value push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }
};

}  // namespace

CPart c_network(const Program& program, const COptions& options) {
  const Memory memory(program.graph);
  Printing printing{program, options, memory, input_stage(program, options)};
  const std::string inputs = printing.call(0, fmt::format("@_load(input, {});", printing.words_of(0)));
  static_cast<void>(sweep_forward(program.graph, printing, inputs));

  const std::string parameters = fmt::format("(const {0} *input, {0} *output)", c_type(program.variant.word_bits));
  const auto write_calls = [&](CFunction& code, const std::vector<std::string>& calls) {
    code.line("@_word memory[{}] @_ALIGNED;", memory.size);
    for (const std::string& call : calls) code.line("{}", call);
  };
  CFunction plain("void @_run" + parameters);
  write_calls(plain, printing.calls);
  CFunction checked("int @_run_checked" + parameters);
  if (program.can_saturate()) {
    checked.line("int32_t alarms = 0;");
    write_calls(checked, printing.checked_calls);
    checked.line("return (alarms > 0) ? 1 : 0;");
  } else {
    checked.line("@_run(input, output);");
    checked.line("return 0;");
  }
  CPart part = std::move(printing.layers);
  part += plain.finish(10 * printing.calls.size(),
                       part.size.ram + memory.size * bytes_of(program.variant.word_bits) + saved_register_bytes);
  return part += checked.finish(program.can_saturate() ? 20 * printing.checked_calls.size() : 10);
}

}  // namespace squasher::embedded
