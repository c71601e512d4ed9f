#include "io/onnx/element_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "squasher/scalars/error.hpp"

namespace squasher::onnx_import {
namespace {

struct Format {
  double least;
  double greatest;
  /// 0 for whole numbers.
  int digits = 0;
  int least_exponent = 0;
};

/// Integers of 64 bits are held in doubles, so they end at 2^53.
std::optional<Format> format_of(ElementType type) {
  // clang-format off
  switch (type) {
    case ElementType::float64: return Format{-0x1.fffffffffffffp1023, 0x1.fffffffffffffp1023, 53, -1022};
    case ElementType::float32: return Format{-0x1.fffffep127, 0x1.fffffep127, 24, -126};
    case ElementType::bfloat16: return Format{-0x1.fep127, 0x1.fep127, 8, -126};
    case ElementType::float16: return Format{-65504, 65504, 11, -14};
    case ElementType::boolean: return Format{0, 1};
    case ElementType::uint8: return Format{0, 255};
    case ElementType::int8: return Format{-128, 127};
    case ElementType::uint16: return Format{0, 65535};
    case ElementType::int16: return Format{-32768, 32767};
    case ElementType::uint32: return Format{0, 0x1p32 - 1};
    case ElementType::int32: return Format{-0x1p31, 0x1p31 - 1};
    case ElementType::uint64: return Format{0, 0x1p53};
    case ElementType::int64: return Format{-0x1p53, 0x1p53};
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

bool is_floating(ElementType type) { return format_of(type).value_or(Format{}).digits > 0; }
bool is_whole(ElementType type) { return format_of(type) && !is_floating(type); }

double cast_element(double value, ElementType type) {
  const std::optional<Format> format = format_of(type);
  if (!format) throw InputError(fmt::format("the element type {} is not supported", static_cast<std::int64_t>(type)));
  if (type == ElementType::boolean) return value == 0 ? 0 : 1;
  if (value == 0 || (std::isinf(value) && format->digits > 0)) return value;
  double result = std::trunc(value);
  if (format->digits > 0) {
    // To the nearest, ties to even: the remainder and the difference are both exact.
    const int last_place = std::max(std::ilogb(value), format->least_exponent) - (format->digits - 1);
    result = value - std::remainder(value, std::ldexp(1.0, last_place));
  }
  if (result < format->least || result > format->greatest) {
    throw InputError(fmt::format("{} does not fit its element type", value));
  }
  return result;
}

}  // namespace squasher::onnx_import
