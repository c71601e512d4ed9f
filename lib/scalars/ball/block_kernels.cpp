#include "scalars/ball/block_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scalars/ball/block_kernels.cpp"
#include <hwy/foreach_target.h>

#include "scalars/ball/blocked_product-inl.hpp"
#include "scalars/ball/double_rules.hpp"
#include "scalars/float_environment.hpp"
#include "simd/interleaved.hpp"
#include "squasher/scalars/block_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE {

#if SQUASHER_HAS_KERNELS
namespace {

bool multiply_add(const MatrixProduct<Ball>& product) {
  if (BlockedProduct::suits(product)) {
    BlockedProduct(product).run();
  } else if (TermwiseProduct::suits(product)) {
    TermwiseProduct::run(product);
  } else {
    return false;
  }
  return true;
}

using Group = Interleaved<Float, 4 * Float::width, 1, 0>;

struct Doubles {
  using Rules = DoubleRules<Group, Group::width>;
  SQUASHER_RULE static Group constant(double x) { return Group::all(x); }
  SQUASHER_RULE static bool load(Activation /*activation*/, const double* from, Group& z) {
    z = Rules::load(from, 0);
    return true;
  }
  SQUASHER_RULE static void store(const Group& value, double* to) { Rules::store(value, to, 0); }
};

struct Balls {
  using Rules = BallRules<Group, Group::width>;
  SQUASHER_RULE static Rules::Value constant(double x) { return {Group::all(x), Group::all(0)}; }
  /// False for an unknown ball, and for one whose sigmoid is better taken from its ends.
  SQUASHER_RULE static bool load(Activation activation, const Ball* from, Rules::Value& z) {
    const Float limit = activation == Activation::relu ? 0x1p900 : 0x1p-8;
    Float wide = 0;
    SQUASHER_UNROLL
    for (std::size_t i = 0; i < Group::size; ++i) {
      load_pairs(from + i * Float::width, z.midpoint.vectors[i], z.radius.vectors[i]);
      wide = if_less(fused(magnitude(z.midpoint.vectors[i]), 0x1p-60, z.radius.vectors[i]), limit, wide, 1);
    }
    return !any(wide > 0);
  }
  SQUASHER_RULE static void store(const Rules::Value& value, Ball* to) {
    SQUASHER_UNROLL
    for (std::size_t i = 0; i < Group::size; ++i)
      store_pairs(value.midpoint.vectors[i], value.radius.vectors[i], to + i * Float::width);
  }
};

template <class Kind, Activation Function, class Value>
SQUASHER_RULE Activated<Value> activated(const Value& z) {
  using Rules = typename Kind::Rules;
  if constexpr (Function == Activation::relu) {
    return Rules::relu(z);
  } else if constexpr (Function == Activation::sigmoid) {
    return Rules::sigmoid(z);
  } else {
    // tanh(z) = 2 sigma(2z) - 1, with slope 4 sigma'(2z).
    const auto two = Rules::factor(Kind::constant(2));
    const Activated<Value> s = Rules::sigmoid(Rules::finish(Rules::product(two, z)));
    return {Rules::finish(Rules::plus(Rules::product(two, s.value), Kind::constant(-1))),
            Rules::finish(Rules::product(Rules::factor(Kind::constant(4)), s.slope))};
  }
}

/// `count` is a number of whole groups.
template <class Kind, Activation Function, class T>
[[gnu::flatten, gnu::noinline]] std::size_t activate_groups(T* values, T* slopes, std::size_t count) {
  for (std::size_t done = 0; done < count; done += Group::width) {
    typename Kind::Rules::Value z;
    if (!Kind::load(Function, values + done, z)) return done;
    const auto result = activated<Kind, Function>(z);
    Kind::store(result.value, values + done);
    if (slopes != nullptr) Kind::store(result.slope, slopes + done);
  }
  return count;
}

template <class Kind, class T>
std::size_t activate(Activation activation, T* values, T* slopes, std::size_t count) {
  const auto run = activation == Activation::sigmoid ? activate_groups<Kind, Activation::sigmoid, T>
                   : activation == Activation::tanh  ? activate_groups<Kind, Activation::tanh, T>
                                                     : activate_groups<Kind, Activation::relu, T>;
  const std::size_t rest = count % Group::width;
  const std::size_t done = run(values, slopes, count - rest);
  if (done + rest < count || rest == 0) return done;
  T last_values[Group::width] = {}, last_slopes[Group::width];
  std::copy_n(values + done, rest, last_values);
  if (run(last_values, last_slopes, Group::width) == 0) return done;
  std::copy_n(last_values, rest, values + done);
  if (slopes != nullptr) std::copy_n(last_slopes, rest, slopes + done);
  return count;
}

const BlockKernels& kernels_on_blocks() {
  static constexpr BlockKernels kernels = {multiply_add, activate<Balls, Ball>, activate<Doubles, double>};
  return kernels;
}

}  // namespace
#endif

SQUASHER_TARGET_TABLE(BlockKernels, kernels_on_blocks)

}  // namespace squasher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace squasher {

SQUASHER_DISPATCH(kernels_on_blocks)

const BlockKernels& block_kernels() { return present_kernels_on_blocks(); }

void BlockOps<double>::multiply_add(const MatrixProduct<double>& product) {
  const StandardFloatEnvironment environment;
  simd::multiply_add(product);
}

void BlockOps<double>::activate(Activation activation, double* values, double* slopes, std::size_t count) {
  const StandardFloatEnvironment environment;
  block_kernels().activate_doubles(activation, values, slopes, count);
}

}  // namespace squasher
#endif
