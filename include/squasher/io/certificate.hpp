#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "squasher/embedded/quantize.hpp"

namespace squasher {

/// The JSON that says what was proved about the C code of this name. docs/embedded.md lists the fields.
[[nodiscard]] std::string certificate_json(const Quantized& quantized, const InputBox& box, std::string_view name,
                                           const std::optional<Rational>& tolerance = {});

}  // namespace squasher
