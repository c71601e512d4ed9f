#include "regions/splitting/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "regions/splitting/kernels.cpp"
#include <hwy/foreach_target.h>

#include "simd/matrix_product.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

#if SQUASHER_HAS_KERNELS
namespace {

using regions::Bounds, regions::Lanes, regions::NeuronLines, regions::ShrunkNetwork;
using Layer = ShrunkNetwork::Layer;

constexpr std::size_t width = Float::width;
constexpr std::size_t parts = Lanes::count / width;

SQUASHER_RULE bool is_all_zero(Float a) {
#if SQUASHER_HAS_VECTORS
  return hn::AllTrue(FloatTag(), hn::Eq(a.raw, hn::Zero(FloatTag())));
#else
  return a.raw == 0;
#endif
}

/// Adds the live neurons' products, times their weights, to the lanes of `Sources` units.
template <std::size_t Sources>
SQUASHER_RULE void add_to_sources(const double* weights, std::size_t step, const Lanes& lanes, std::size_t live,
                                  double* coefficients) {
  Float sums[Sources * parts];
#pragma GCC unroll 48
  for (std::size_t i = 0; i < Sources * parts; ++i) sums[i] = Float::load(coefficients + i * width);
  for (std::size_t k = 0; k < live; ++k) {
    const double* column = weights + lanes.live[k];
#pragma GCC unroll 6
    for (std::size_t s = 0; s < Sources; ++s) {
      const Float weight = column[s * step];
#pragma GCC unroll 8
      for (std::size_t p = 0; p < parts; ++p) {
        sums[s * parts + p] =
            mul_add(weight, Float::load(lanes.products + k * Lanes::count + p * width), sums[s * parts + p]);
      }
    }
  }
#pragma GCC unroll 48
  for (std::size_t i = 0; i < Sources * parts; ++i) sums[i].store(coefficients + i * width);
}

std::size_t substitute(const ShrunkNetwork& network, std::size_t layers, const NeuronLines* lines, Lanes lanes) {
  std::size_t work = 0;
  for (std::size_t index = layers; index-- > 0;) {
    const Layer layer = network.layers[index];
    Float constants[parts];
#pragma GCC unroll 8
    for (std::size_t p = 0; p < parts; ++p) constants[p] = Float::load(lanes.constants + p * width);
    std::size_t live = 0;
    for (std::uint32_t k = 0; k < layer.count; ++k) {
      const NeuronLines line = lines[layer.first + k];
      Float size = 0.0;
#pragma GCC unroll 8
      for (std::size_t p = 0; p < parts; ++p) {
        const Float factor = Float::load(lanes.coefficients + (layer.first + k) * Lanes::count + p * width);
        const Float product = factor * if_less(Float(0.0), factor, Float(line.upper_slope), Float(line.lower_slope));
        const Float offset = if_less(Float(0.0), factor, Float(line.upper_offset), Float(line.lower_offset));
        constants[p] = mul_add(factor, offset, constants[p]);
        product.store(lanes.products + live * Lanes::count + p * width);
        size = p == 0 ? magnitude(product) : size + magnitude(product);
      }
      lanes.live[live] = k;
      live += is_all_zero(size) ? 0 : 1;
    }
#pragma GCC unroll 8
    for (std::size_t p = 0; p < parts; ++p) constants[p].store(lanes.constants + p * width);

    const double* weights = &network.weights[layer.start];
    std::size_t source = live == 0 ? layer.first : layer.first_source;
    work += Lanes::count * ((live + 2) * (layer.first - source) + 6 * layer.count);
    const auto add = [&]<std::size_t Sources>() HWY_ATTR {
      for (; source + Sources <= layer.first; source += Sources) {
        add_to_sources<Sources>(weights + source * layer.count, layer.count, lanes, live,
                                lanes.coefficients + source * Lanes::count);
      }
    };
    add.template operator()<5>();
    add.template operator()<2>();
    add.template operator()<1>();
  }
  return work;
}

std::size_t bound_four(const ShrunkNetwork& network, std::size_t index, std::size_t first, const NeuronLines* lines,
                       const Bounds* arguments, Lanes lanes, double* maxima) {
  const Layer layer = network.layers[index];
  const double* weights = &network.weights[layer.start + first];
  // Unit 0 is the constant, so its lanes get the biases.
  for (std::size_t source = 0; source < layer.first; ++source) {
    double four[4];
    std::memcpy(four, weights + source * layer.count, sizeof(four));
    double* out = lanes.coefficients + source * Lanes::count;
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) out[k] = four[k], out[4 + k] = -four[k];
  }
  for (std::size_t k = 0; k < Lanes::count; ++k) {
    const std::size_t unit = layer.first + std::min(first + k % 4, layer.count - 1);
    lanes.constants[k] = lanes.coefficients[k] + network.errors[unit];
  }
  const std::size_t work = substitute(network, index, lines, lanes);
  for (std::size_t p = 0; p < parts; ++p) {
    Float sum = Float::load(lanes.constants + p * width);
    for (std::size_t v = 1; v < network.first_neuron(); ++v) {
      const Float factor = Float::load(lanes.coefficients + v * Lanes::count + p * width);
      sum = mul_add(factor, if_less(Float(0.0), factor, Float(arguments[v].upper), Float(arguments[v].lower)), sum);
    }
    sum.store(maxima + p * width);
  }
  return work + 2 * Lanes::count * (layer.first + network.first_neuron());
}

/// Four sums side by side hide the time that a multiply-add takes.
template <bool Absolute>
SQUASHER_RULE Float dot(const double* block, std::size_t step, const double* values, std::size_t from, std::size_t to) {
  Float sums[4] = {0.0, 0.0, 0.0, 0.0};
  const auto add = [&](std::size_t j, Float& sum) HWY_ATTR {
    const Float weight = Float::load(block + j * step);
    sum = mul_add(Absolute ? magnitude(weight) : weight, Float(values[j]), sum);
  };
  for (; from + 4 <= to; from += 4) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) add(from + i, sums[i]);
  }
  for (; from < to; ++from) add(from, sums[0]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void add_up(const ShrunkNetwork& network, const Layer& layer, const double* values, double* sums) {
  for (std::size_t k = 0; k < layer.count; k += width) {
    const double* block = &network.weights[layer.start + k];
    (Float::load(block) + dot<false>(block, layer.count, values, layer.first_source, layer.first)).store(sums + k);
  }
}

void add_up_sizes(const double* block, std::size_t count, const double* sizes, std::size_t terms, double* totals) {
  for (std::size_t k = 0; k < count; k += width) dot<true>(block + k, count, sizes, 0, terms).store(totals + k);
}

void add_products(const double* left, std::size_t left_step, const double* right, std::size_t terms, std::size_t rows,
                  std::size_t count, double* out) {
  if (terms == 0 || count == 0) return;
  simd::multiply_add({.out = {out, count, 1},
                      .start = {out, count, 1},
                      .left = {left, 1, left_step},
                      .right = {right, count, 1},
                      .rows = rows,
                      .columns = count,
                      .terms = terms});
}

const regions::Kernels& splitting_kernels() {
  static constexpr regions::Kernels table{substitute, bound_four, add_up, add_up_sizes, add_products};
  return table;
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(regions::Kernels, splitting_kernels)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(splitting_kernels)

const regions::Kernels& regions::present_kernels() { return present_splitting_kernels(); }

}  // namespace squasher
#endif
