#include <algorithm>

#include "embedded/c/text.hpp"
#include "embedded/kernels.hpp"

namespace squasher::embedded {
namespace {

/// Neurons that are computed together, so that each word below is loaded once for all. Their constants lie in one
/// struct, in the order of use.
class Block {
 public:
  Block(const Variant& variant, const ProgramLayer& layer, std::string name, std::size_t rows)
      : variant_(variant),
        layer_(layer),
        name_(std::move(name)),
        rows_(rows),
        step_(uses_pairs(variant, layer) ? 2 : 1) {}

  /// The array of this struct for the blocks that start at these rows.
  [[nodiscard]] CPart constants(const std::vector<std::size_t>& starts) const {
    const bool multiplies = layer_.has_multipliers();
    std::string text = fmt::format("\nstatic const struct {}_block {{\n  @_sum bias[{}];\n", name_, rows_);
    text += fmt::format("  @_word weight[{}]{};\n", rows_ * inputs(), step_ == 2 ? " @_ALIGNED" : "");
    text += fmt::format("  {}[{}];\n}} {}[{}] = {{\n", multiplies ? "int32_t multiplier" : "int8_t shift", rows_, name_,
                        starts.size());
    std::vector<std::int64_t> checked;
    for (const std::size_t start : starts) text += initializer(std::span(layer_.rows).subspan(start, rows_), checked);
    const std::string checks =
        fmt::format("  for (uint32_t b = 0U; b < {}U; ++b) {{\n  {}  {}  {}  }}\n", starts.size(),
                    c_check(name_ + "[b].bias", variant_.sum_bits, rows_),
                    c_check(name_ + "[b].weight", variant_.word_bits, rows_ * inputs()),
                    c_check(name_ + (multiplies ? "[b].multiplier" : "[b].shift"), multiplies ? 32 : 8, rows_));
    const auto sum_bytes = static_cast<std::size_t>(variant_.sum_bits / 8);
    const std::size_t bytes =
        rows_ * (sum_bytes + inputs() * static_cast<std::size_t>(variant_.word_bits / 8) + (multiplies ? 4 : 1));
    return {text + "};\n",
            {.constants = starts.size() * ((bytes + sum_bytes - 1) / sum_bytes * sum_bytes), .code = 40},
            checks,
            checked};
  }

  /// Statements that compute y[0], y[1], ... from x and the block at `b`.
  [[nodiscard]] CPart statements(const std::string& indent) const {
    std::string text = indent + "const @_word *w = b->weight, *v = x;\n" + indent + "@_sum ";
    for (std::size_t r = 0; r < rows_; ++r)
      text += fmt::format("s{0} = b->bias[{0}]{1}", r, r + 1 < rows_ ? ", " : ";\n");

    const std::size_t turn = variant_.sum_bits == 32 ? 32 : 4;
    const std::size_t looped = inputs() < 2 * turn ? 0 : inputs() / turn * turn;
    if (looped > 0) {
      text += fmt::format("{}for (; v != x + {}; v += {}, w += {}) {{\n", indent, looped, turn, turn * rows_);
      text += products(turn, indent + "  ") + indent + "}\n";
    }
    text += products(inputs() - looped, indent);
    for (std::size_t r = 0; r < rows_; ++r) {
      text += fmt::format("{}y[{}] = {}({});\n", indent, r, finisher(), scaled_sum(r));
    }
    const std::size_t printed = inputs() - looped + (looped > 0 ? turn : 0);
    const std::size_t per_neuron = variant_.sum_bits == 32 ? 32 : 70;
    return {text, {.code = 30 + rows_ * (per_neuron + 8 * printed / step_)}};
  }

 private:
  [[nodiscard]] std::size_t inputs() const { return layer_.shape.inputs; }

  [[nodiscard]] std::string scaled_sum(std::size_t r) const {
    if (layer_.has_multipliers()) {
      return fmt::format("(@_sum)(((int64_t)s{0} * b->multiplier[{0}]) >> {1})", r, ProgramRow::multiplier_shift);
    }
    return shifts_left(layer_) ? fmt::format("@_rescale(s{0}, b->shift[{0}])", r)
                               : fmt::format("s{0} >> b->shift[{0}]", r);
  }

  [[nodiscard]] const char* finisher() const {
    if (is_smooth(layer_.shape.activation)) return "@_sigmoid";
    return layer_.shape.activation == Activation::relu ? "(@_word)@_relu" : "(@_word)@_saturate";
  }

  [[nodiscard]] std::string initializer(std::span<const ProgramRow> rows, std::vector<std::int64_t>& checked) const {
    std::vector<std::int64_t> biases;
    std::vector<std::int32_t> scales;
    for (const ProgramRow& row : rows) {
      biases.push_back(row.bias);
      scales.push_back(layer_.has_multipliers() ? row.multiplier : std::max(row.shift, 2 - variant_.sum_bits));
    }
    std::vector<std::int32_t> weights;
    for (std::size_t j = 0; j < inputs(); j += step_) {
      const std::size_t count = std::min(step_, inputs() - j);
      for (const ProgramRow& row : rows) std::copy_n(&row.weights[j], count, std::back_inserter(weights));
    }
    checked.insert(checked.end(), biases.begin(), biases.end());
    checked.insert(checked.end(), weights.begin(), weights.end());
    checked.insert(checked.end(), scales.begin(), scales.end());
    return fmt::format("    {{{{{}}},\n     {{{}}},\n     {{{}}}}},\n", c_list(c_integers(biases), "      "),
                       c_list(c_integers(weights), "      "), c_list(c_integers(scales), "      "));
  }

  /// Adds the products with the `count` words from v on.
  [[nodiscard]] std::string products(std::size_t count, const std::string& indent) const {
    std::string text;
    for (std::size_t j = 0; j < count; j += step_) {
      const bool pair = step_ == 2 && j + 1 < count;
      for (std::size_t r = 0; r < rows_; r += pair ? 2 : 1) {
        text += r == 0 ? indent : " ";
        if (!pair) {
          text += fmt::format("@_MAC(s{}, w[{}], v[{}]);", r, j * rows_ + r, j);
        } else if (r + 1 < rows_) {
          text += fmt::format("@_MAC4(s{}, s{}, w + {}, v + {});", r, r + 1, j * rows_ + 2 * r, j);
        } else {
          text += fmt::format("@_MAC2(s{}, w + {}, v + {});", r, j * rows_ + 2 * r, j);
        }
      }
      text += '\n';
    }
    return text;
  }

  const Variant& variant_;
  const ProgramLayer& layer_;
  std::string name_;
  std::size_t rows_;
  std::size_t step_;
};

const char* activation_name(Activation activation) {
  if (is_smooth(activation)) return activation == Activation::tanh ? "tanh" : "sigmoid";
  return activation == Activation::relu ? "ReLU" : "linear";
}

}  // namespace

CPart c_layer(const Program& program, std::size_t index) {
  const ProgramLayer& layer = program.layers[index];
  const std::size_t neurons = layer.shape.neurons;
  const bool grouped = layer.groups > 1;
  const std::string indent = grouped ? "    " : "  ";
  // As many sums as a Cortex-M keeps in registers.
  const std::size_t height = program.variant.sum_bits == 32 ? 4 : 2;

  CPart part{fmt::format("\n/* Layer {}: {}{} words to {} {} neurons. */", index + 1,
                         grouped ? fmt::format("{} subnets, each from ", layer.groups) : "", layer.shape.inputs,
                         neurons, activation_name(layer.shape.activation))};
  CPart body;
  for (const std::size_t rows : {height, neurons % height}) {
    const bool is_rest = rows < height;
    const std::size_t per_group = is_rest ? std::min<std::size_t>(rows, 1) : neurons / height;
    if (per_group == 0) continue;
    std::vector<std::size_t> starts;
    for (std::size_t first = 0; first < layer.rows.size(); first += neurons) {
      for (std::size_t k = 0; k < per_group; ++k) starts.push_back(first + (is_rest ? neurons - rows : k * height));
    }
    const std::string name = fmt::format("@_{}{}", is_rest ? "rest" : "rows", index + 1);
    const Block block(program.variant, layer, name, rows);
    part += block.constants(starts);
    const std::string first = grouped ? fmt::format("{} + group * {}", name, per_group) : name;
    body.text += fmt::format("{0}for (const struct {1}_block *b = {2}, *end = b + {3}; b != end; ++b, y += {4}) {{\n",
                             indent, name, first, per_group, rows);
    body += block.statements(indent + "  ");
    body.text += indent + "}\n";
  }
  if (grouped) {
    body.text = fmt::format("  for (int32_t group = 0; group < {}; ++group, x += {}) {{\n{}  }}\n", layer.groups,
                            layer.shape.inputs, body.text);
  }
  body.text =
      fmt::format("\nstatic @_APART void @_layer{}(const @_word *x, @_word *y) {{\n{}}}\n", index + 1, body.text);
  return part += body;
}

}  // namespace squasher::embedded
