// The layers that slide windows: an affine node, which gathers each window into a patch for its rows, and a maximum.

#include <algorithm>

#include "embedded/c/text.hpp"
#include "embedded/program/kernels.hpp"

namespace squasher::embedded {
namespace {

constexpr std::size_t most_unrolled_channels = 16;
constexpr std::size_t most_unrolled_taps = 100;

/// Along axis k, a window starts at a<k> and a tap is at t<k>. Either may lie in the padding.
class WindowLoops {
 public:
  explicit WindowLoops(const Windows& windows) : axes_(windows.axes) {}

  void open_windows(CFunction& code) const {
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      const auto first = -static_cast<std::int64_t>(axes_[k].padding);
      code.open("for (int32_t a{0} = {1}; a{0} < {2}; a{0} += {3})", k, first,
                first + static_cast<std::int64_t>(axes_[k].outputs * axes_[k].stride), axes_[k].stride);
    }
  }

  void open_taps(CFunction& code) const {
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      code.open("for (int32_t t{0} = a{0}; t{0} < (a{0} + {1}); t{0} += {2})", k, axes_[k].taps * axes_[k].dilation,
                axes_[k].dilation);
    }
  }

  /// The condition that the window ('a') or the tap ('t') misses the padding. It is empty if all do.
  [[nodiscard]] std::string inside(char letter) const {
    std::vector<std::string> tests;
    for (std::size_t k = 0; k < axes_.size(); ++k) {
      if (!has_padding({{axes_[k]}})) continue;
      const std::size_t reach = letter == 'a' ? (axes_[k].taps - 1) * axes_[k].dilation : 0;
      tests.push_back(fmt::format("({0}{1} >= 0) && ({0}{1} < {2})", letter, k,
                                  static_cast<std::int64_t>(axes_[k].inputs) - static_cast<std::int64_t>(reach)));
    }
    return fmt::format("{}", fmt::join(tests, " && "));
  }

  /// The position of the window or the tap.
  [[nodiscard]] std::string position(char letter) const {
    std::string text = axes_.empty() ? "0" : fmt::format("{}0", letter);
    for (std::size_t k = 1; k < axes_.size(); ++k)
      text = fmt::format("(({}) * {}) + {}{}", text, axes_[k].inputs, letter, k);
    return text;
  }

  /// Of each tap, from the position of its window.
  [[nodiscard]] std::vector<std::size_t> offsets() const {
    std::vector<std::size_t> offsets = {0};
    for (const WindowAxis& axis : axes_) {
      for (const std::size_t outer : std::exchange(offsets, {})) {
        for (std::size_t tap = 0; tap < axis.taps; ++tap) offsets.push_back(outer * axis.inputs + tap * axis.dilation);
      }
    }
    return offsets;
  }

 private:
  const std::vector<WindowAxis>& axes_;
};

/// Sets the words of one tap. `word` is a format for the word of a channel, given its index and its distance.
std::size_t write_channels(CFunction& code, const Affine& affine, const std::string& word) {
  const std::size_t positions = affine.windows.inputs();
  const std::size_t unrolled = affine.inputs <= most_unrolled_channels ? affine.inputs : affine.inputs % 8 == 0 ? 8 : 1;
  const bool loops = unrolled < affine.inputs;
  if (loops) code.open("for (int32_t c = 0; c < {}; c += {})", affine.inputs, unrolled);
  for (std::size_t c = 0; c < unrolled; ++c) {
    const std::string channel = loops ? fmt::format("(c + {})", c) : std::to_string(c);
    code.line("to[{}] = {};", channel,
              fmt::format(fmt::runtime(word), channel, fmt::format("{} * (int32_t){}", channel, positions)));
  }
  if (loops) code.close();
  return 12 + 6 * unrolled;
}

/// Fills `patch` from `channels`. `zero` is a format for the padding of a channel. Returns the size of the code.
std::size_t write_gather(CFunction& code, const Affine& affine, const std::string& zero) {
  const WindowLoops loops(affine.windows);
  const std::size_t depth = code.depth();
  const bool pads = has_padding(affine.windows);
  std::size_t size = 0;
  // With few channels, the loops over the taps would cost more than the copying.
  if (affine.inputs < 4 && affine.terms() <= most_unrolled_taps) {
    if (pads) code.open("if ({})", loops.inside('a'));
    code.line("const @_word *from = &channels[{}];", loops.position('a'));
    for (const std::size_t offset : loops.offsets()) {
      for (std::size_t c = 0; c < affine.inputs; ++c)
        code.line("patch[{}] = from[{}];", size++, c * affine.windows.inputs() + offset);
    }
    size *= 6;
    if (!pads) return size;
    code.open_else();
  }
  code.line("@_word *to = patch;");
  loops.open_taps(code);
  if (pads) code.open("if ({})", loops.inside('t'));
  code.line("const @_word *from = &channels[{}];", loops.position('t'));
  size += 40 + write_channels(code, affine, "from[{1}]");
  if (pads) {
    code.open_else();
    size += write_channels(code, affine, zero);
    code.close();
  }
  code.line("to = &to[{}];", affine.inputs);
  code.close_to(depth);
  return size;
}

std::string head_of(NodeId id) { return fmt::format("static @_APART void @_layer{}(const @_word *x, @_word *y)", id); }

}  // namespace

CPart c_layer(const Program& program, const COptions& options, NodeId id, const Affine& affine) {
  const auto& activate = std::get<Activate>(program.graph[id + 1].operation);
  CPart part{fmt::format("\n/* Layer {}: {} x {} rows of {} weights, at {} positions, with {}. */", id, affine.groups,
                         affine.neurons, affine.terms(), affine.windows.outputs(),
                         is_identity(activate) ? "no activation" : activate.rule->name)};
  const bool is_dense = affine.windows.inputs() == 1 && affine.windows.is_pointwise();
  if (is_dense && affine.groups == 1) return part += c_rows(program, options, id, fmt::format("@_layer{}", id));
  part += c_rows(program, options, id, fmt::format("@_rows{}", id));

  const std::vector<std::int32_t>& zeros = program.nodes[id].zeros;
  std::string zero = zeros.empty() ? "" : c_integer(zeros.front());
  if (std::ranges::adjacent_find(zeros, std::not_equal_to()) != zeros.end()) {
    part += c_array(fmt::format("@_zeros{}", id), program.variant.word_bits, {zeros.begin(), zeros.end()});
    zero = fmt::format("@_zeros{}[(group * {}) + {{0}}]", id, affine.inputs);
  }
  // Pairs of words must start on a 32-bit boundary.
  const bool gathers = !is_dense || (program.variant.word_bits == 16 && affine.inputs % 2 == 1);
  CFunction code(head_of(id));
  if (gathers) code.line("@_word patch[{}] @_ALIGNED;", affine.terms());
  code.open("for (int32_t group = 0; group < {}; ++group)", affine.groups);
  code.line("const @_word *channels = &x[group * {}];", affine.inputs * affine.windows.inputs());
  code.line("@_word *out = &y[group * {}];", affine.neurons * affine.windows.outputs());
  WindowLoops(affine.windows).open_windows(code);
  const std::size_t size = gathers ? write_gather(code, affine, zero) : 0;
  code.line("@_rows{}({}, out{});", id, gathers ? "patch" : "channels", affine.groups > 1 ? ", group" : "");
  code.line("++out;");
  return part += code.finish(60 + size, 64 + (gathers ? affine.terms() * bytes_of(program.variant.word_bits) : 0));
}

CPart c_layer(const Program& program, NodeId id, const Maximum& maximum) {
  const WindowLoops loops(maximum.windows);
  const bool pads = has_padding(maximum.windows);
  const bool unrolls = !pads && maximum.windows.taps() <= 16;
  CFunction code(fmt::format("/* Layer {}: maxima. */\n{}", id, head_of(id)));
  code.line("@_word *out = y;");
  code.open("for (int32_t c = 0; c < {}; ++c)", maximum.channels);
  code.line("const @_word *channel = &x[c * {}];", maximum.windows.inputs());
  loops.open_windows(code);
  const std::size_t depth = code.depth();
  if (unrolls) {
    code.line("const @_word *from = &channel[{}];", loops.position('a'));
    code.line("int32_t best = from[0];");
    for (const std::size_t offset : loops.offsets()) {
      if (offset > 0) code.line("best = (from[{0}] > best) ? from[{0}] : best;", offset);
    }
  } else {
    code.line("int32_t best = {};", c_integer(WordRange::of_bits(program.variant.word_bits).lower));
    loops.open_taps(code);
    if (pads) code.open("if ({})", loops.inside('t'));
    code.line("const int32_t word = channel[{}];", loops.position('t'));
    code.line("best = (word > best) ? word : best;");
    code.close_to(depth);
  }
  code.line("*out = (@_word)best;");
  code.line("++out;");
  return code.finish(100);
}

}  // namespace squasher::embedded
