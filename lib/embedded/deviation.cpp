#include "embedded/deviation.hpp"

#include <stdexcept>

#include "embedded/kernels.hpp"

namespace squasher::embedded {
namespace {

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(std::string("the integer program cannot be certified: ") + what);
}

double value_of(const Meaning& meaning, std::int64_t word) {
  const Rational exact = Rational(meaning.offset) + Rational(meaning.unit) * word;
  require(Rational(exact.to_double()) == exact, "the end of a format is no double");
  return exact.to_double();
}

Bounds clamp_of(const Variant& variant, Activation activation, const ProgramRow& row, WordRange range, Bounds values) {
  const bool is_relu = activation == Activation::relu;
  require(!is_relu || row.meaning.offset == 0, "a ReLU has an offset");
  // A ReLU that is dead in both networks is 0 in both, whatever its weights.
  if (is_relu && range.upper == 0 && values.upper <= 0) return {0, 0};
  const WordRange words = clamped_words(variant, activation);
  const Bounds clamp{value_of(row.meaning, words.lower), value_of(row.meaning, words.upper)};
  require(clamp.lower <= values.lower && values.upper <= clamp.upper, "a format is too narrow");
  return clamp;
}

/// A word as a function of the value a that it stands for: (a - offset) * per_unit.
struct Reading {
  Ball offset;
  Ball per_unit;
};

/// The shifted sum stands for offset + unit * (sum * multiplier / 2^shift - dropped), with 0 <= dropped <= 1 -
/// 2^-shift. Subtracts that, as an affine function of the values below, from the target's `weights`, and negates them.
void turn_into_deviation(Ball* weights, const ProgramRow& row, const Meaning& argument, const Reading* below) {
  const Ball last_bit(ldexp(Interval(argument.unit), -row.shift));
  const Ball sum_unit = last_bit * Ball(row.multiplier);
  Ball constant = Ball(row.bias) * sum_unit;
  for (std::size_t j = 0; j < row.weights.size(); ++j) {
    const Ball weight = Ball(static_cast<double>(row.weights[j])) * (sum_unit * below[j].per_unit);
    constant -= weight * below[j].offset;
    weights[1 + j] = weight - weights[1 + j];
  }
  weights[0] = Ball(argument.offset) - weights[0] + constant;
  if (row.shift > 0) weights[0] -= (Ball(argument.unit) - last_bit) * Ball(0.5, 0.5);
}

}  // namespace

std::vector<LayerDeviation> deviation_from(const Target& target, const Program& program) {
  const auto ranges = prove_no_overflow(program);
  require(ranges.has_value(), "it can overflow");
  const Variant& variant = program.variant;
  const Ball kernel_error =
      Ball(with_kernel(variant, [](auto kernel) { return kernel.error_in_hundredths; })) / Ball(100);

  std::vector<LayerDeviation> deviations;
  std::vector<Reading> below(program.inputs.size(), {Ball(), Ball(1)});
  for (std::size_t index = 0; index < program.layers.size(); ++index) {
    const ProgramLayer& layer = program.layers[index];
    const Activation activation = layer.shape.activation;
    const bool smooth = is_smooth(activation);
    LayerDeviation deviation{target.chain[index], {}, std::vector<Bounds>(layer.rows.size())};
    if (smooth) deviation.noise = Ball(0, smooth_result(variant, activation).unit) * kernel_error;
    std::vector<Reading> above;
    for (std::size_t i = 0; i < layer.rows.size(); ++i) {
      const ProgramRow& row = layer.rows[i];
      const Meaning word = smooth ? smooth_result(variant, activation) : row.meaning;
      const Meaning argument = smooth ? smooth_argument(variant, activation) : word;
      turn_into_deviation(deviation.weights.row(i), row, argument, &below[layer.first_input(i)]);
      if (!smooth)
        deviation.clamps[i] = clamp_of(variant, activation, row, (*ranges)[index][i], target.values[index][i]);
      above.push_back({Ball(word.offset), Ball(1) / Ball(word.unit)});
      if (index + 1 < program.layers.size()) continue;
      require(program.outputs[i].value(0) == Rational(word.offset) &&
                  program.outputs[i].value(1) == Rational(word.offset) + Rational(word.unit),
              "an output's format is not that of its neuron");
    }
    deviations.push_back(std::move(deviation));
    below = std::move(above);
  }
  // Clamping a linear output only brings it nearer to the target's, so the bound may leave it out.
  if (program.layers.back().shape.activation == Activation::identity) {
    std::fill(deviations.back().clamps.begin(), deviations.back().clamps.end(), Bounds{});
  }
  return deviations;
}

}  // namespace squasher::embedded
