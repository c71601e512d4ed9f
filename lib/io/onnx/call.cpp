#include "io/onnx/call.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/text.hpp"

namespace squasher::onnx_import {
namespace {

const Constant& usable(const Constant& constant, std::string_view name) {
  if (!constant.defect.empty()) throw InputError(quote(name) + " " + constant.defect);
  return constant;
}

}  // namespace

const Value& Call::value(std::size_t input) const {
  if (!has(input)) throw InputError(fmt::format("input {} is missing", input + 1));
  return *inputs[input];
}

const Signal& Call::signal(std::size_t input) const {
  const auto* found = std::get_if<Signal>(&value(input));
  if (found == nullptr) {
    throw InputError("arithmetic on constants alone is not supported; export the model with constant folding");
  }
  if (found->softmax) throw InputError("it follows a softmax, which is supported only at the end of a network");
  return *found;
}

const Constant& Call::constant(std::size_t input) const {
  const auto* found = std::get_if<Constant>(&value(input));
  if (found == nullptr) {
    throw InputError(
        fmt::format("{} depends on the input, but must be constant: only a chain of dense layers is "
                    "supported, without skip connections or gates",
                    quote(node.inputs[input])));
  }
  return usable(*found, node.inputs[input]);
}

const Dims& Call::dims(std::size_t input) const {
  return is_signal(input) ? std::get<Signal>(value(input)).dims : constant(input).dims;
}

const Constant* Call::attribute(std::string_view name) const {
  const auto found = node.attributes.find(name);
  return found == node.attributes.end() ? nullptr : &usable(found->second, name);
}

double Call::number(std::string_view name, double fallback) const {
  const Constant* found = attribute(name);
  if (found != nullptr && found->values.size() != 1) throw InputError(quote(name) + " must be one number");
  return found == nullptr ? fallback : found->values[0];
}

std::int64_t Call::integer(std::string_view name, std::int64_t fallback) const {
  return to_integers({number(name, static_cast<double>(fallback))})[0];
}

Integers Call::integers(std::string_view name, std::optional<std::size_t> input) const {
  if (const Constant* found = attribute(name)) return to_integers(found->values);
  return input && has(*input) ? to_integers(constant(*input).values) : Integers{};
}

Integers to_integers(const std::vector<double>& values) {
  Integers integers;
  for (const double value : values) {
    if (value != std::trunc(value) || std::abs(value) > 0x1p53) throw InputError(fmt::format("{} is no index", value));
    integers.push_back(static_cast<std::int64_t>(value));
  }
  return integers;
}

}  // namespace squasher::onnx_import
