#pragma once

// Eight scalars side by side: one more scalar for the passes of core/dense.hpp.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <vector>

#include "squasher/evaluate/detail/lanes.hpp"
#include "squasher/scalars/ball.hpp"

namespace squasher {

/// The same on every CPU, so that sums are taken in the same order. Narrower vectors do a pack in parts.
inline constexpr std::size_t pack_lanes = 8;

/// A scalar that consists of 64-bit words.
template <class T>
concept Packable = Scalar<T> && std::is_trivially_copyable_v<T> && sizeof(T) % 8 == 0;

template <Packable T>
struct alignas(64) Pack {
  using Words = std::array<std::uint64_t, sizeof(T) / 8>;
  /// Word w of lane l is words[w][l].
  std::array<std::array<std::uint64_t, pack_lanes>, sizeof(T) / 8> words;

  Pack() = default;
  explicit Pack(int value) {
    const auto scalar = std::bit_cast<Words>(T(value));
    for (std::size_t word = 0; word < words.size(); ++word) words[word].fill(scalar[word]);
  }

  [[nodiscard]] T get(std::size_t lane) const {
    Words scalar;
    for (std::size_t word = 0; word < words.size(); ++word) scalar[word] = words[word][lane];
    return std::bit_cast<T>(scalar);
  }
  void set(std::size_t lane, const T& value) {
    const auto scalar = std::bit_cast<Words>(value);
    for (std::size_t word = 0; word < words.size(); ++word) words[word][lane] = scalar[word];
  }
};

/// `Pack` for a template that takes any type.
template <class T>
using PackOf = Pack<T>;

/// One arithmetic's array operations for one kind of CPU. They need a StandardFloatEnvironment.
template <Packable T>
struct PackKernels {
  void (*multiply_add)(const MatrixProduct<Pack<T>>&);
  void (*add_rows)(const RowSums<Pack<T>>&);
  void (*multiply_each)(Pack<T>* values, const Pack<T>* factors, std::size_t count);
  /// In place; `slopes` may be null.
  void (*sigmoid_each)(Pack<T>* values, Pack<T>* slopes, std::size_t count);
};

template <Packable T, class Loops>
inline constexpr PackKernels<T> kernels_of = {Loops::multiply_add, Loops::add_rows, Loops::multiply_each,
                                              Loops::sigmoid_each};
template <Packable... T>
using KernelTable = std::tuple<PackKernels<T>...>;

/// The kernels for Highway's present target, which tests can set. A *_kernels.cpp defines them with the macro.
template <Packable T>
const PackKernels<T>& pack_kernels();

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define SQUASHER_PACK_KERNELS(T, table)                 \
  template <>                                           \
  const PackKernels<T>& pack_kernels<T>() {             \
    return std::get<PackKernels<T>>(present_##table()); \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <Packable T>
struct ArrayOps<Pack<T>> {
  static void multiply_add(const MatrixProduct<Pack<T>>& product) { pack_kernels<T>().multiply_add(product); }
  static void add_rows(const RowSums<Pack<T>>& sums) { pack_kernels<T>().add_rows(sums); }
  static void multiply_each(Pack<T>* values, const Pack<T>* factors, std::size_t count) {
    pack_kernels<T>().multiply_each(values, factors, count);
  }

  static void activate(Activation activation, Pack<T>* values, Pack<T>* slopes, std::size_t count) {
    if (activation == Activation::sigmoid) return pack_kernels<T>().sigmoid_each(values, slopes, count);
    if (activation == Activation::tanh) return tanh_each(values, slopes, count);
    const Pack<T> one(1);
    for (std::size_t i = 0; i < count; ++i) {
      Pack<T> slope = one;
      if (!relu_by_masks(values[i], slope)) relu_by_lanes(values[i], slope);
      if (slopes != nullptr) slopes[i] = slope;
    }
  }

 private:
  /// Zeroes the negative lanes of both packs. Signs are as good as random, so this has no branch on them. False if a
  /// lane's sign is not certain, or T is neither a double nor a Ball.
  static bool relu_by_masks(Pack<T>& value, Pack<T>& slope) {
    if constexpr (std::same_as<T, double> || std::same_as<T, Ball>) {
      bool certain = true;
      for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
        const double radius = std::same_as<T, Ball> ? std::bit_cast<double>(value.words.back()[lane]) : 0;
        certain &= std::fabs(std::bit_cast<double>(value.words[0][lane])) > radius;
      }
      for (std::size_t lane = 0; certain && lane < pack_lanes; ++lane) {
        const std::uint64_t if_positive = (value.words[0][lane] >> 63U) - 1;
        for (auto& word : value.words) word[lane] &= if_positive;
        slope.words[0][lane] &= if_positive;
      }
      return certain;
    }
    return false;
  }

  static void relu_by_lanes(Pack<T>& value, Pack<T>& slope) {
    for (std::size_t lane = 0; lane < pack_lanes; ++lane) {
      const Activated<T> result = relu_with_slope(value.get(lane));
      value.set(lane, result.value);
      slope.set(lane, result.slope);
    }
  }

  // tanh(z) = 2 sigma(2z) - 1, with slope 4 sigma'(2z).
  static void tanh_each(Pack<T>* values, Pack<T>* slopes, std::size_t count) {
    constexpr std::size_t block = 16;
    static const std::vector<Pack<T>> twos(block, Pack<T>(2));
    static const std::vector<Pack<T>> fours(block, Pack<T>(4));
    const Pack<T> minus_one(-1);
    for (std::size_t first = 0; first < count; first += block) {
      const std::size_t size = std::min(block, count - first);
      multiply_each(values + first, twos.data(), size);
      pack_kernels<T>().sigmoid_each(values + first, slopes == nullptr ? nullptr : slopes + first, size);
      multiply_each(values + first, twos.data(), size);
      add_rows({.totals = values + first, .total_step = 1, .values = {&minus_one, 0, 0}, .rows = size, .terms = 1});
      if (slopes != nullptr) multiply_each(slopes + first, fours.data(), size);
    }
  }
};

template <Packable T>
struct detail::Lanes<Pack<T>> {
  using Element = T;
  static constexpr std::size_t count = pack_lanes;

  static T get(const Pack<T>& pack, std::size_t lane) { return pack.get(lane); }
  static void set(Pack<T>& pack, std::size_t lane, const T& value) { pack.set(lane, value); }
  static Pack<T> exchange(const Pack<T>& pack, std::size_t distance) {
    Pack<T> result;
    for (std::size_t word = 0; word < pack.words.size(); ++word) {
      for (std::size_t lane = 0; lane < count; ++lane) result.words[word][lane] = pack.words[word][lane ^ distance];
    }
    return result;
  }
};

}  // namespace squasher
