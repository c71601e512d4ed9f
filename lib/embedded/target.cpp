#include "embedded/target.hpp"

#include <fmt/core.h>

#include "embedded/enclosure.hpp"
#include "embedded/splitting.hpp"

namespace squasher::embedded {
namespace {

constexpr int input_significant_bits = 50;

/// The least e with |x| < 2^e, for x other than 0.
std::int64_t exponent_above(const Rational& x) { return Interval(x, Bits{64}).binary_exponent(); }

Rational magnitude(const Range& range) { return std::max(abs(*range.low), abs(*range.high)); }

/// The goals are each neuron's value and its negative. Only ReLU and the identity need tight ones, for their formats.
class ValueSearch {
 public:
  explicit ValueSearch(const Chain<Ball>& chain) : chain_(chain), influence_(chain.front().inputs()) {
    for (const ChainLayer<Ball>& layer : chain) {
      const Activation activation = layer.shape.activation;
      for (std::size_t i = 0; i < layer.neurons(); ++i) {
        matters_.insert(matters_.end(), {!is_smooth(activation), activation == Activation::identity});
      }
    }
    for (std::size_t i = 0; i < chain.front().neurons(); ++i) {
      for (std::size_t j = 0; j < influence_.size(); ++j)
        influence_[j] += std::abs(chain.front().row(i)[1 + j].midpoint());
    }
  }

  [[nodiscard]] Assessment assess(const Box& box, std::size_t serial) const {
    Assessment assessment;
    const ChainEnclosure enclosure = enclose_chain(chain_, box);
    for (const std::vector<Relaxation>& layer : enclosure.relaxations) {
      for (const Relaxation& neuron : layer) {
        assessment.bounds.insert(assessment.bounds.end(), {neuron.values.upper, -neuron.values.lower});
      }
    }
    std::vector<Ball> values;
    for (std::size_t j = 0; j < box.size(); ++j) {
      assessment.merits.push_back(box[j].approx_width() * influence_[j]);
      // The corner at which one output tends to be greatest or least.
      const std::size_t outputs = chain_.back().neurons();
      const bool rising = enclosure.trend[j * outputs + serial / 2 % outputs].midpoint() > 0;
      values.emplace_back(rising == (serial % 2 == 0) ? box[j].upper : box[j].lower);
    }
    for (const ChainLayer<Ball>& layer : chain_) {
      values = pre_activate(layer, values);
      activate(layer.shape, layer.groups, values.data(), static_cast<Ball*>(nullptr));
      for (const Ball& value : values)
        assessment.reached.insert(assessment.reached.end(), {value.midpoint(), -value.midpoint()});
    }
    return assessment;
  }

  [[nodiscard]] bool is_settled(std::size_t goal, const Progress& progress) const {
    const double enough = 0.03 * std::abs(progress.bound);
    return !matters_[goal] || progress.bound - progress.reached <= enough ||
           progress.earlier_bound - progress.bound <= enough;
  }

 private:
  const Chain<Ball>& chain_;
  std::vector<double> influence_;
  std::vector<bool> matters_;
};

std::vector<std::vector<Bounds>> enclose_values(const Chain<Ball>& chain, Box box, double work, unsigned threads) {
  const ValueSearch search(chain);
  const SplittingResult found = split_and_bound(
      std::move(box),
      {.assess = [&](Box& part, std::size_t serial) { return search.assess(part, serial); },
       .is_settled = [&](std::size_t goal, const Progress& progress) { return search.is_settled(goal, progress); },
       .work_per_box = 1.5 * zonotope_work(chain),
       .work = work,
       .threads = threads});
  std::vector<std::vector<Bounds>> values;
  const double* bound = found.bounds.data();
  for (const ChainLayer<Ball>& layer : chain) {
    values.emplace_back(layer.neurons());
    for (Bounds& neuron : values.back()) {
      neuron = {-bound[1], bound[0]};
      bound += 2;
    }
  }
  return values;
}

/// Keeps every later product within the range of `Ball`.
void check_sizes(const Target& target) {
  const double most = std::ldexp(1.0, max_exponent);
  Box below = target.with_rounding(target.grid);
  for (std::size_t index = 0; index < target.chain.size(); ++index) {
    const ChainLayer<Ball>& layer = target.chain[index];
    for (std::size_t i = 0; i < layer.neurons(); ++i) {
      double size = bounds_of(*layer.row(i)).magnitude();
      for (std::size_t j = 0; j < layer.shape.inputs; ++j) {
        size += bounds_of(layer.row(i)[1 + j]).magnitude() * std::max(below[layer.first_input(i) + j].magnitude(), 1.0);
      }
      if (size < most) continue;
      throw InputError(fmt::format(
          "neuron {} of layer {} has terms beyond 1e240, the limit for integer code; scale the model or narrow the box",
          i + 1, index + 1));
    }
    below = target.values[index];
  }
}

}  // namespace

PortFormat fit_format(const Range& range, int word_bits, int significant_bits) {
  const Rational size = magnitude(range);
  if (size.sign() == 0) return {};
  std::int64_t bits = std::min<std::int64_t>(significant_bits - exponent_above(size), max_exponent);
  if (*range.low != *range.high) bits = std::min(bits, word_bits + 1 - exponent_above(*range.high - *range.low));

  const WordRange words = WordRange::of_bits(word_bits);
  for (;; --bits) {
    const Rational lower = ldexp(*range.low, bits);
    const Rational upper = ldexp(*range.high, bits);
    for (int zeros = word_bits + 1; zeros >= 0; --zeros) {
      const Integer offset = round(ldexp(lower + upper, -zeros - 1)) << zeros;
      if (lower - offset < words.lower || upper - offset > words.upper) continue;
      // A tie may be rounded either way.
      const WordRange rounded{(-round(offset - lower)).to_int64(), round(upper - offset).to_int64()};
      return {ldexp(Rational(offset), -bits), static_cast<int>(bits), rounded};
    }
  }
}

Box Target::with_rounding(Box box) const {
  for (std::size_t j = 0; j < box.size(); ++j) {
    box[j] = {-bare::sum_up(-box[j].lower, rounding[j]), bare::sum_up(box[j].upper, rounding[j])};
  }
  return box;
}

Target make_target(const Model& model, const InputBox& box, int word_bits, double work, unsigned threads) {
  Target target;
  std::vector<InputMap> maps;
  for (const Range& range : box) {
    if (magnitude(range) >= ldexp(Rational(1), max_exponent)) {
      throw InputError(
          fmt::format("range {} of the box reaches beyond 1e240, the limit for integer code", maps.size() + 1));
    }
    const PortFormat& format = target.inputs.emplace_back(fit_format(range, word_bits, input_significant_bits));
    maps.push_back({format.offset, ldexp(Rational(1), -format.fraction_bits)});
    target.grid.push_back({static_cast<double>(format.range.lower), static_cast<double>(format.range.upper)});
    const Rational farthest =
        std::max(*range.high - format.value(format.range.lower), format.value(format.range.upper) - *range.low);
    target.rounding.push_back(std::min(Interval(farthest / maps.back().unit, Bits{53}).upper_double(), 0.5));
  }
  target.chain = convert_chain<Ball>(make_chain(model, maps));
  target.values = enclose_values(target.chain, target.with_rounding(target.grid), work, threads);
  check_sizes(target);
  return target;
}

}  // namespace squasher::embedded
