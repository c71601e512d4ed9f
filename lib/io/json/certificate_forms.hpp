#pragma once

#include <array>
#include <string_view>

namespace squasher {

/// In the order of `Form`.
inline constexpr std::array<std::string_view, 3> form_names = {"clamp", "kernel", "table"};

}  // namespace squasher
