#pragma once

// The values in tests/data, computed independently to 40 digits.

#include <fstream>
#include <nlohmann/json.hpp>

#include "squasher/scalars/exact.hpp"

inline nlohmann::json reference_file(const std::string& name) {
  return nlohmann::json::parse(std::ifstream("tests/data/" + name));
}

inline squasher::Exact exact_of(const nlohmann::json& number) {
  return squasher::Exact::parse(number.is_string() ? number.get<std::string>() : number.dump());
}

/// The reals that round to this 40-digit value.
inline squasher::Interval rounded_reference(const nlohmann::json& number) {
  const squasher::Bits bits(200);
  return exact_of(number).to_interval(bits) * (1 + squasher::Interval::parse("[-1e-39, 1e-39]", bits));
}
