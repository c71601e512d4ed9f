#pragma once

#include <cstdint>

namespace squasher::onnx_import {

/// The codes of TensorProto.DataType that are read. A file may hold others.
enum class ElementType : std::int64_t {
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  uint16 = 4,
  int16 = 5,
  int32 = 6,
  int64 = 7,
  text = 8,
  boolean = 9,
  float16 = 10,
  float64 = 11,
  uint32 = 12,
  uint64 = 13,
  bfloat16 = 16,
};

[[nodiscard]] bool is_floating(ElementType type);
[[nodiscard]] bool is_whole(ElementType type);

/// What Cast makes of a number. One that the type has no room for is an InputError.
[[nodiscard]] double cast_element(double value, ElementType type);

}  // namespace squasher::onnx_import
