#include "embedded/quantize/formats.hpp"

#include <fmt/core.h>

#include <map>

#include "embedded/program/kernels.hpp"

namespace squasher::embedded {
namespace {

/// Steps are no finer than this, relative to the value, which is well above the rounding errors of the analysis.
constexpr int significant_bits = 44;

/// The least e with |x| < 2^e, for x other than 0.
std::int64_t exponent_above(const Rational& x) { return Interval(x, Bits{64}).binary_exponent(); }

/// The finest power of two that holds both ends, with the roundest offset that allows it.
Meaning binary_format(const Rational& low, const Rational& high, int word_bits) {
  const Rational size = std::max(abs(low), abs(high));
  if (size.sign() == 0) return {};
  std::int64_t bits = std::min<std::int64_t>(significant_bits - exponent_above(size), max_exponent);
  if (low != high) bits = std::min(bits, word_bits + 1 - exponent_above(high - low));

  const WordRange words = WordRange::of_bits(word_bits);
  for (;; --bits) {
    const Rational lower = ldexp(low, bits);
    const Rational upper = ldexp(high, bits);
    for (int zeros = word_bits + 1; zeros >= 0; --zeros) {
      const Integer offset = round(ldexp(lower + upper, -zeros - 1)) << zeros;
      if (lower - offset < words.lower || upper - offset > words.upper) continue;
      return {ldexp(Rational(offset), -bits), ldexp(Rational(1), -bits)};
    }
  }
}

/// A little more than `needed`, with this many bits after the first.
double unit_above(double needed, int bits) {
  needed = std::max(needed * (1 + 0x1p-30), std::ldexp(1.0, -max_exponent));
  const double step = std::ldexp(1.0, std::ilogb(needed) - bits);
  return std::ceil(needed / step) * step;
}

bool fits_word(const Integer& integer, int word_bits) {
  return WordRange::of_bits(word_bits).lower <= integer && integer <= WordRange::of_bits(word_bits).upper;
}

bool has_word_for_zero(const Meaning& meaning, int word_bits) {
  const Rational zero = -meaning.offset / meaning.unit;
  return Rational(floor(zero)) == zero && fits_word(floor(zero), word_bits);
}

}  // namespace

std::optional<std::vector<PortFormat>> input_formats(const Sharing& sharing, const InputBox& box,
                                                     const std::vector<Meaning>& units, int word_bits) {
  const std::vector<std::uint32_t>& family_of = sharing.family_of.front();
  std::map<std::uint32_t, Range> hulls;
  for (std::size_t j = 0; j < box.size(); ++j) {
    if (std::max(abs(*box[j].low), abs(*box[j].high)) >= ldexp(Rational(1), max_exponent)) {
      throw InputError(fmt::format("range {} of the box reaches beyond 1e240, the limit for integer code", j + 1));
    }
    const Family& family = sharing.families[family_of[j]];
    if (family.makers != Family::input) return {};
    Range& all = hulls.try_emplace(family_of[j], family.has_zero ? Range{0, 0} : box[j]).first->second;
    all = {std::min(*all.low, *box[j].low), std::max(*all.high, *box[j].high)};
  }
  std::map<std::uint32_t, Meaning> meanings;
  std::vector<PortFormat> ports;
  for (std::size_t j = 0; j < box.size(); ++j) {
    const std::uint32_t family = family_of[j];
    if (!meanings.contains(family)) {
      meanings[family] = units.empty() ? binary_format(*hulls[family].low, *hulls[family].high, word_bits) : units[j];
    }
    const Meaning& meaning = meanings[family];
    if (!units.empty() && units[j] != meaning) return {};
    if (sharing.families[family].has_zero && !has_word_for_zero(meaning, word_bits)) return {};
    const auto [least, greatest] = rounded_ends(box[j], meaning);
    if (!fits_word(least, word_bits) || !fits_word(greatest, word_bits)) {
      throw InputError(
          fmt::format("in its unit, input {} runs from {} to {}, which does not fit {} bits; choose a "
                      "larger unit, an offset or wider words",
                      j + 1, least.to_string(), greatest.to_string(), word_bits));
    }
    ports.push_back(PortFormat::of(meaning, {least.to_int64(), greatest.to_int64()}));
  }
  return ports;
}

Formats::Formats(const Target& target, const Sharing& sharing, const Program& program, const NodeBounds& wanted,
                 const std::vector<Meaning>& output_units)
    : graph_(target.graph),
      sharing_(sharing),
      variant_(program.variant),
      meanings_(sharing.families.size()),
      tables_(wanted.size()) {
  // Where the sums have room, a ReLU gains a bit by starting at the least word. An output starts at 0.
  const bool sums_have_room = variant_.word_bits == 16 && (variant_.sum_bits == 64 || variant_.byte_weights);
  const auto is_relu_output = [](const Family& family) { return family.makers == Family::relu && family.is_output; };
  if (sums_have_room && std::ranges::none_of(sharing.families, is_relu_output))
    relu_zero_ = WordRange::of_bits(16).lower;

  for (std::size_t j = 0; j < program.inputs.size(); ++j)
    meanings_[sharing.family_of[0][j]] = program.inputs[j].meaning();
  for (std::size_t k = 0; k < output_units.size(); ++k) meanings_[sharing.family_of.back()[k]] = output_units[k];

  std::vector<Bounds> values(meanings_.size(), {infinity, -infinity});
  for (NodeId id = 1; id < wanted.size(); ++id) {
    const auto* activate = std::get_if<Activate>(&graph_[id].operation);
    if (activate == nullptr) continue;
    const std::vector<std::uint32_t>& family_of = sharing.family_of[id];
    for (std::size_t unit = 0; unit < family_of.size(); ++unit)
      values[family_of[unit]] = hull(values[family_of[unit]], wanted[id][unit]);
    if (sharing.forms[id] == Form::kernel) {
      const Meaning result = KernelUse(variant_, *activate).result;
      for (const std::uint32_t family : family_of) meanings_[family] = result;
    } else if (sharing.forms[id] == Form::table) {
      tables_[id].emplace(*activate, wanted[id - 1], variant_.word_bits);
      values[family_of.front()] = hull(values[family_of.front()], tables_[id]->values());
    }
  }
  for (NodeId id = 1; id < wanted.size(); ++id) {
    const Node& node = graph_[id];
    for (std::size_t unit = 0; unit < node.size; ++unit) {
      const std::uint32_t family = sharing.family_of[id][unit];
      if (meanings_[family]) continue;
      if (std::holds_alternative<Product>(node.operation)) {
        meanings_[family] = {
            0, ldexp(of(node.operands[0], unit).unit * of(node.operands[1], unit).unit, variant_.word_bits - 1)};
      } else {
        meanings_[family] = chosen(sharing.families[family], values[family]);
      }
    }
  }
}

// The next layer's weights take up any unit, so a hidden word can fill its type. With 12 bits in the unit, each value
// is a double.
Meaning Formats::chosen(const Family& family, Bounds values) const {
  const auto largest = static_cast<double>(WordRange::of_bits(variant_.word_bits).upper);
  if (family.has_zero) values = hull(values, {0, 0});
  if (family.is_factor) values = hull(values, -values);
  if (family.makers == Family::relu) {
    const double steps = largest - static_cast<double>(relu_zero_);
    const Rational unit(values.upper > 0 ? unit_above(values.upper / steps, family.is_output ? 0 : 11) : 1.0);
    return {unit * -relu_zero_, unit};
  }
  if (family.is_output || values.magnitude() == 0) {
    return binary_format(Rational(values.lower), Rational(values.upper), variant_.word_bits);
  }
  const double unit = unit_above(
      std::max(values.approx_width() / (2 * largest - 2), std::ldexp(values.magnitude(), 4 - significant_bits)), 11);
  return {Rational(unit) * Rational(std::round(values.approx_middle() / unit)), Rational(unit)};
}

WordRange Formats::clamp_at(NodeId id) const {
  const WordRange words = WordRange::of_bits(variant_.word_bits);
  if (is_relu(std::get<Activate>(graph_[id].operation))) return {relu_zero_, words.upper};
  // The square of the least word is too large for a product.
  return {sharing_.families[sharing_.family_of[id].front()].is_factor ? -words.upper : words.lower, words.upper};
}

}  // namespace squasher::embedded
