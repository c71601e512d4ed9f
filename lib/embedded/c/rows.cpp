#include <algorithm>

#include "embedded/c/text.hpp"

namespace squasher::embedded {
namespace {

/// How a block stores and multiplies its weights.
enum class Layout {
  /// One product at a time.
  single,
  /// Two words of a row at a time.
  pairs,
  /// Two rows of bytes in one row of words, four words at a time.
  packed,
};

/// Rows that are computed together, so that each word below is loaded once for all. Their constants lie in one struct,
/// in the order of use.
class Block {
 public:
  Block(const Program& program, const COptions& options, NodeId id, std::size_t rows)
      : variant_(program.variant),
        affine_(std::get<Affine>(program.graph[id].operation)),
        node_(program.nodes[id]),
        activation_(program.nodes[id + 1]),
        id_(id),
        name_(fmt::format("@_blocks{}_of{}", id, rows)),
        rows_(rows),
        terms_(affine_.terms()),
        shifts_left_(std::ranges::any_of(node_.rows, [](const ProgramRow& row) { return row.shift < 0; })) {
    const auto is_in_bytes = [](const ProgramRow& row) {
      return std::ranges::all_of(row.weights, [](std::int32_t weight) { return std::abs(weight) <= 127; });
    };
    weight_bits_ = variant_.byte_weights && std::ranges::all_of(node_.rows, is_in_bytes) ? 8 : variant_.word_bits;
    if (options.portable || variant_.word_bits != 16) return;
    if (weight_bits_ == 16 && terms_ > 1) layout_ = Layout::pairs;
    if (weight_bits_ == 8 && variant_.sum_bits == 32 && rows % 2 == 0) layout_ = Layout::packed;
    if (layout_ == Layout::packed) weight_bits_ = 16;
  }

  /// The array of this struct, for `count` blocks from row `first` on in each group.
  [[nodiscard]] CPart constants(std::size_t first, std::size_t count) const {
    const int scale_bits = node_.has_multipliers() ? 32 : 8;
    const std::string scale = node_.has_multipliers() ? "multiplier" : "shift";
    const std::size_t blocks = affine_.groups * count;
    const std::size_t weights = stored_rows() * terms_;
    CPart part{
        fmt::format("\nstatic const $_ROM struct {0}_type {{\n  @_sum bias[{1}];\n  {2} weight[{3}]{4};\n"
                    "  {5} {6}[{1}];\n}} {0}[{7}] = {{\n",
                    name_, rows_, c_type(weight_bits_), weights, layout_ == Layout::single ? "" : " @_ALIGNED",
                    c_type(scale_bits), scale, blocks)};
    for (std::size_t block = 0; block < blocks; ++block) {
      add_initializer(
          part, std::span(node_.rows).subspan(block / count * affine_.neurons + first + block % count * rows_, rows_));
    }
    part.text += "};\n";
    part.checks = fmt::format("  for (uint32_t b = 0U; b < {}U; ++b) {{\n  {}  {}  {}  }}\n", blocks,
                              c_check(name_ + "[b].bias", variant_.sum_bits, rows_),
                              c_check(name_ + "[b].weight", weight_bits_, weights),
                              c_check(name_ + "[b]." + scale, scale_bits, rows_));
    const std::size_t sum_bytes = bytes_of(variant_.sum_bits);
    const std::size_t bytes = rows_ * (sum_bytes + bytes_of(scale_bits)) + weights * bytes_of(weight_bits_);
    part.size = {.constants = blocks * ((bytes + sum_bytes - 1) / sum_bytes * sum_bytes), .code = 40};
    return part;
  }

  /// The loop over the `count` blocks of a group. Returns the size of its code.
  std::size_t write_loop(CFunction& code, std::size_t count) const {
    const std::string first = affine_.groups > 1 ? fmt::format("group * {}", count) : "0";
    const std::string last = affine_.groups > 1 ? fmt::format("(group + 1) * {}", count) : std::to_string(count);
    code.open("for (const $_ROM struct {0}_type *b = &{0}[{1}]; b != &{0}[{2}]; ++b)", name_, first, last);
    code.line("const $_ROM {} *w = b->weight;", c_type(weight_bits_));
    code.line("const @_word *v = x;");
    for (std::size_t r = 0; r < rows_; ++r) {
      if (layout_ != Layout::packed) code.line("@_sum s{0} = b->bias[{0}];", r);
      if (layout_ == Layout::packed && r % 2 == 0) code.line("@_START(s{0}, s{1}, &b->bias[{0}]);", r, r + 1);
    }
    const std::size_t turn = variant_.sum_bits == 32 ? 32 : terms_ < 128 ? 4 : 16;
    const std::size_t looped = terms_ < 2 * turn ? 0 : terms_ / turn * turn;
    if (looped > 0) {
      code.open("while (v != &x[{}])", looped);
      write_products(code, turn);
      if (layout_ != Layout::packed) code.line("v = &v[{}]; w = &w[{}];", turn, turn * rows_);
      code.close();
    }
    write_products(code, terms_ - looped);
    const std::size_t windows = affine_.windows.outputs();
    for (std::size_t r = 0; r < rows_; ++r) {
      if (layout_ == Layout::packed && r % 2 == 0) code.line("@_FINISH(s{0}, s{1}, &b->bias[{0}]);", r, r + 1);
      code.line("y[at + {}] = {};", r * windows, word_of(r));
    }
    code.line("at += {};", rows_ * windows);
    code.close();
    const std::size_t printed = terms_ - looped + (looped > 0 ? turn : 0);
    return 30 + rows_ * ((variant_.sum_bits == 32 ? 32 : 50) + (layout_ == Layout::single ? 8 : 4) * printed);
  }

 private:
  [[nodiscard]] std::size_t stored_rows() const { return layout_ == Layout::packed ? rows_ / 2 : rows_; }

  /// How many terms of each row lie together, from term j on.
  [[nodiscard]] std::size_t stretch_at(std::size_t j, std::size_t terms) const {
    const std::size_t most = layout_ == Layout::packed ? 4 : layout_ == Layout::pairs ? 2 : 1;
    return j + most <= terms ? most : 1;
  }

  [[nodiscard]] std::string word_of(std::size_t r) const {
    const std::string scaled =
        node_.has_multipliers()
            ? fmt::format("(int32_t)(((int64_t)s{0} * b->multiplier[{0}]) >> {1})", r, node_.rows[0].shift)
        : shifts_left_ ? fmt::format("@_rescale(s{0}, b->shift[{0}])", r)
                       : fmt::format("s{0} >> b->shift[{0}]", r);
    const std::string v = c_clamped(scaled, node_.limits, node_.has_multipliers() || variant_.sum_bits == 32);
    if (activation_.form == Form::clamp) return "(@_word)" + v;
    if (activation_.form == Form::kernel)
      return fmt::format("@_sigmoid({}{})", variant_.word_bits == 16 ? "(int32_t)" : "", v);
    return fmt::format("@_interpolate(@_knots{}, {}, (int32_t){})", id_, activation_.position_bits, v);
  }

  void add_initializer(CPart& part, std::span<const ProgramRow> rows) const {
    std::vector<std::int64_t> biases;
    std::vector<std::int64_t> scales;
    for (const ProgramRow& row : rows) {
      biases.push_back(row.bias);
      scales.push_back(node_.has_multipliers() ? row.multiplier : std::max(row.shift, 2 - variant_.sum_bits));
    }
    const std::size_t taps = affine_.windows.taps();
    const auto weight = [&](std::size_t r, std::size_t j) {
      return rows[r].weights[j % affine_.inputs * taps + j / affine_.inputs];
    };
    std::vector<std::int64_t> weights;
    for (std::size_t from = 0; from < terms_; from += stretch_at(from, terms_)) {
      for (std::size_t r = 0; r < stored_rows(); ++r) {
        for (std::size_t j = from; j < from + stretch_at(from, terms_); ++j) {
          weights.push_back(layout_ == Layout::packed ? 256 * weight(2 * r, j) + weight(2 * r + 1, j) : weight(r, j));
        }
      }
    }
    for (const auto* list : {&biases, &weights, &scales})
      part.checked.insert(part.checked.end(), list->begin(), list->end());
    part.text += fmt::format("    {{{{{}}},\n     {{{}}},\n     {{{}}}}},\n", c_list(c_integers(biases), "      "),
                             c_list(c_integers(weights), "      "), c_list(c_integers(scales), "      "));
  }

  /// Adds the products with the `count` words from v on.
  void write_products(CFunction& code, std::size_t count) const {
    for (std::size_t j = 0; j < count; j += stretch_at(j, count)) {
      const bool is_alone = stretch_at(j, count) == 1;
      std::vector<std::string> steps;
      if (layout_ == Layout::packed && !is_alone) {
        steps = {rows_ == 4 ? "@_EIGHT(s0, s1, s2, s3, w, v);" : "@_FOUR(s0, s1, w, v);"};
      } else if (layout_ == Layout::packed) {
        for (std::size_t r = 0; r < rows_; r += 2) {
          steps.push_back(fmt::format("@_BOTH(s{}, s{}, w[{}], v[{}]);", r, r + 1, (j % 4 * rows_ + r) / 2, j % 4));
        }
      } else if (is_alone) {
        for (std::size_t r = 0; r < rows_; ++r)
          steps.push_back(fmt::format("@_MAC(s{}, w[{}], v[{}]);", r, j * rows_ + r, j));
      } else {
        for (std::size_t r = 0; r < rows_; r += 2) {
          const std::string sums =
              r + 1 < rows_ ? fmt::format("@_MAC4(s{}, s{}", r, r + 1) : fmt::format("@_MAC2(s{}", r);
          steps.push_back(fmt::format("{}, w + {}, v + {});", sums, j * rows_ + 2 * r, j));
        }
      }
      code.line("{}", fmt::join(steps, " "));
    }
  }

  const Variant& variant_;
  const Affine& affine_;
  const ProgramNode& node_;
  const ProgramNode& activation_;
  NodeId id_;
  std::string name_;
  std::size_t rows_;
  std::size_t terms_;
  bool shifts_left_;
  Layout layout_ = Layout::single;
  /// As they are stored.
  int weight_bits_ = 0;
};

}  // namespace

CPart c_rows(const Program& program, const COptions& options, NodeId id, const std::string& name) {
  const auto& affine = std::get<Affine>(program.graph[id].operation);
  const std::vector<std::int32_t>& knots = program.nodes[id + 1].knots;
  CPart part;
  if (!knots.empty())
    part += c_array(fmt::format("@_knots{}", id), program.variant.word_bits, {knots.begin(), knots.end()});

  // A call costs more than a small group does.
  const bool is_inline = affine.neurons < 4 && affine.groups * affine.windows.outputs() > 1;
  CFunction code(fmt::format("static {} void {}(const @_word *x, @_word *y{})", is_inline ? "inline" : "@_APART", name,
                             affine.groups > 1 ? ", int32_t group" : ""));
  code.line("int32_t at = 0;");
  std::size_t size = 0;
  // As many sums as a Cortex-M keeps in registers. Bytes come in pairs of rows.
  std::size_t rows = program.variant.sum_bits == 32 ? 4 : 2;
  for (std::size_t first = 0; first < affine.neurons;) {
    rows = std::min(rows, affine.neurons - first);
    if (rows == 3 && program.variant.byte_weights) rows = 2;
    const std::size_t count = (affine.neurons - first) / rows;
    const Block block(program, options, id, rows);
    part += block.constants(first, count);
    size += block.write_loop(code, count);
    first += count * rows;
  }
  return part += code.finish(size);
}

}  // namespace squasher::embedded
