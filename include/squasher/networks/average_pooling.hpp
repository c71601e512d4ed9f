#pragma once

// The average-pooling model: Definition 1 of the CNN paper.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "squasher/networks/network.hpp"
#include "squasher/scalars/error.hpp"

namespace squasher {

/// A function of one kappa x kappa patch, whose pixels come row by row.
template <class F, class T>
concept PatchFunction = std::is_invocable_r_v<T, const F&, std::span<const T>>;

/// (rows - kappa + 1)(columns - kappa + 1). Throws InputError unless 1 <= kappa <= min(rows, columns).
[[nodiscard]] inline std::size_t patch_count(ImageSize image, std::size_t kappa) {
  if (kappa == 0 || kappa > std::min(image.rows, image.columns)) {
    throw InputError("a patch of side " + std::to_string(kappa) + " does not fit a " + std::to_string(image.rows) +
                     "x" + std::to_string(image.columns) + " image; take kappa from 1 to the shorter side");
  }
  return (image.rows - kappa + 1) * (image.columns - kappa + 1);
}

/// Calls `visit` on every kappa x kappa patch of one image, row by row.
template <Number T, std::invocable<std::span<const T>> Visit>
void for_each_patch(std::span<const T> pixels, ImageSize image, std::size_t kappa, Visit&& visit) {
  const std::size_t count = patch_count(image, kappa);
  if (pixels.size() != image.pixels()) {
    throw InputError("a " + std::to_string(image.rows) + "x" + std::to_string(image.columns) + " image needs " +
                     std::to_string(image.pixels()) + " pixels, not " + std::to_string(pixels.size()));
  }
  const std::size_t per_row = image.columns - kappa + 1;
  std::vector<T> patch(kappa * kappa, T(0));
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t corner = index / per_row * image.columns + index % per_row;
    for (std::size_t row = 0; row < kappa; ++row) {
      std::copy_n(&pixels[corner + row * image.columns], kappa, &patch[row * kappa]);
    }
    visit(std::span<const T>(patch));
  }
}

/// m(x): the mean of `f` over all kappa x kappa patches of the image x. T is any type with + and /.
template <Number T, PatchFunction<T> F>
[[nodiscard]] T average_pool(const F& f, std::size_t kappa, std::span<const T> pixels, ImageSize image) {
  T sum(0);
  for_each_patch(pixels, image, kappa, [&](std::span<const T> patch) { sum = sum + T(f(patch)); });
  const T rows(static_cast<int>(image.rows - kappa + 1));
  const T columns(static_cast<int>(image.columns - kappa + 1));
  return sum / T(rows * columns);
}

}  // namespace squasher
