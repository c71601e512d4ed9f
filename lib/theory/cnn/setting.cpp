#include "squasher/theory/cnn_setting.hpp"

#include <fmt/core.h>

namespace squasher::cnn {
namespace {

void validate_constant(const char* name, const Rational& value) {
  const Rational largest = pow(Integer(10), Setting::max_decades);
  if (value <= 0) throw InputError(fmt::format("{} must be positive", name));
  if (value > largest || value * largest < 1) {
    throw InputError(fmt::format("{0} must lie between 1e-{1} and 1e{1}", name, Setting::max_decades));
  }
}

void validate_count(const char* name, const Integer& value, int least) {
  if (value < least) throw InputError(fmt::format("{} must be at least {}", name, least));
  // 10 > 2^3, so that most values need no power of ten.
  if (value.bit_length() > 3 * Setting::max_digits && value > pow(Integer(10), Setting::max_digits)) {
    throw InputError(fmt::format("{} must be at most 1e{}", name, Setting::max_digits));
  }
}

}  // namespace

void validate(const Topology& topology) {
  if (topology.kappa < 1 || topology.kappa > Topology::max_kappa) {
    throw InputError(fmt::format("kappa is {}; take a patch side from 1 to {}", topology.kappa, Topology::max_kappa));
  }
  if (topology.depth < 2 || topology.depth > Topology::max_depth) {
    throw InputError(fmt::format("L is {}; take from 2 to {} layers", topology.depth, Topology::max_depth));
  }
}

void validate(const Smoothness& smoothness) {
  if (smoothness.p < Rational(1, 2) || smoothness.p > 1) {
    throw InputError("the smoothness p must lie between 1/2 and 1; a smoother function also has p = 1");
  }
  validate_constant("C", smoothness.C);
}

void validate(const Setting& setting) {
  validate(setting.topology);
  validate(setting.smoothness);
  validate_constant("c2", setting.c2);
  validate_constant("c3", setting.c3);
  validate_constant("c4", setting.c4);
  validate_constant("c5", setting.c5);
  if (2 * setting.c4 * setting.c5 < 1) {
    throw InputError(fmt::format("Theorem 1 assumes c5 >= 1/(2 c4); raise c5 from {} to at least {}",
                                 setting.c5.to_string(), (1 / (2 * setting.c4)).to_string()));
  }
  if (setting.subnets) validate_count("K", *setting.subnets, 1);
}

void validate_sample_size(const Integer& n) { validate_count("n", n, 2); }

}  // namespace squasher::cnn
