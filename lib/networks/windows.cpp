#include "squasher/networks/windows.hpp"

#include <algorithm>

namespace squasher {

bool Windows::is_pointwise() const {
  return std::ranges::all_of(axes, [](const WindowAxis& axis) {
    return axis.taps == 1 && axis.stride == 1 && axis.padding == 0 && axis.inputs == axis.outputs;
  });
}

std::vector<std::uint32_t> Windows::sources() const {
  // The table of the axes so far grows by one axis at a time.
  std::vector<std::uint32_t> table = {0};
  std::size_t windows = 1;
  for (const WindowAxis& axis : axes) {
    std::vector<std::uint32_t> grown;
    grown.reserve(table.size() * axis.taps * axis.outputs);
    for (std::size_t first = 0; first < table.size(); first += windows) {
      for (std::size_t tap = 0; tap < axis.taps; ++tap) {
        for (std::size_t outer = first; outer < first + windows; ++outer) {
          for (std::size_t window = 0; window < axis.outputs; ++window) {
            const std::size_t padded = window * axis.stride + tap * axis.dilation;
            const bool inside =
                table[outer] != outside && padded >= axis.padding && padded - axis.padding < axis.inputs;
            grown.push_back(inside ? static_cast<std::uint32_t>(table[outer] * axis.inputs + padded - axis.padding)
                                   : outside);
          }
        }
      }
    }
    table = std::move(grown);
    windows *= axis.outputs;
  }
  return table;
}

}  // namespace squasher
