#pragma once

#include <optional>
#include <string>

#include "squasher/io/certificate.hpp"

namespace squasher::cli {

void print_summary(const Certificate& certificate, const std::optional<SampleReport>& test);

/// The field "test".
void write_test(JsonWriter& json, const Quantized& quantized, const SampleReport& test);

/// Why no file was written, and what would help.
[[nodiscard]] std::string why_refused(const Certificate& certificate);

}  // namespace squasher::cli
