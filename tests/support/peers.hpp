#pragma once

// Risk and gradient in plain double, Arb and MPFI, written to be fast and sharing no code with the library: the
// benchmarks' peers, and a reference for the tests.

#include <mpfi.h>
#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/cpu_time.hpp"
#include "support/workload.hpp"

// Last, since its macros break other headers.
#include <arb.h>

namespace peers {

// A peer supplies a scalar T and in-place operations on it. dot() sets out = start + sum a[i] b[i] (no start if null;
// out may be start). sigmoid() gives the value and the slope from one exponential of -|z|.
template <class P>
concept Peer = requires(P peer, typename P::T& value) {
  peer.sigmoid(value, value, value);
};

struct Double {
  using T = double;
  void init(T& v, bool /*is_input*/) { v = 0; }
  void clear(T& /*v*/) {}
  void set(T& v, double d) { v = d; }
  void set_ratio(T& v, unsigned long a, unsigned long b) { v = static_cast<double>(a) / static_cast<double>(b); }
  void mul(T& out, const T& a, const T& b) { out = a * b; }
  void sum(T& total, const T* a, long n) {
    for (long i = 0; i < n; ++i) total += a[i];
  }
  void dot(T& out, const T* start, const T* a, long a_step, const T* b, long b_step, long n) {
    T total = start != nullptr ? *start : 0;
    for (long i = 0; i < n; ++i) total += a[i * a_step] * b[i * b_step];
    out = total;
  }
  void sigmoid(T& value, T& slope, const T& z) {
    const T e = std::exp(-std::fabs(z)), large = 1 / (1 + e), small = e * large;
    value = z < 0 ? small : large;
    slope = small * large;
  }
};

struct Arb {
  using T = arb_struct;
  slong precision;
  arb_t e, one;

  explicit Arb(slong bits) : precision(bits) { arb_init(e), arb_init(one), arb_one(one); }
  Arb(const Arb&) = delete;
  ~Arb() { arb_clear(e), arb_clear(one); }
  void init(T& v, bool /*is_input*/) { arb_init(&v); }
  void clear(T& v) { arb_clear(&v); }
  void set(T& v, double d) { arb_set_d(&v, d); }
  void set_ratio(T& v, unsigned long a, unsigned long b) const { arb_set_ui(&v, a), arb_div_ui(&v, &v, b, precision); }
  void mul(T& out, const T& a, const T& b) const { arb_mul(&out, &a, &b, precision); }
  void sum(T& total, const T* a, long n) { arb_dot(&total, &total, 0, a, 1, one, 0, n, precision); }
  void dot(T& out, const T* start, const T* a, long a_step, const T* b, long b_step, long n) const {
    arb_dot(&out, start, 0, a, a_step, b, b_step, n, precision);
  }
  void sigmoid(T& value, T& slope, const T& z) {
    const bool negative = arf_sgn(arb_midref(&z)) < 0;
    if (!negative) arb_neg(e, &z);
    arb_exp(e, negative ? &z : e, precision);
    arb_add(&value, e, one, precision);
    arb_div(&value, one, &value, precision);
    arb_mul(e, e, &value, precision);
    arb_mul(&slope, e, &value, precision);
    if (negative) arb_swap(&value, e);
  }

  /// log2 of (upper - lower) / min |x|; infinite if 0 is enclosed.
  static double log_width(const T& v) {
    if (arb_contains_zero(&v) != 0) return INFINITY;
    if (arb_is_exact(&v) != 0) return -INFINITY;
    mag_t ratio;
    mag_init(ratio);
    arb_get_mag_lower(ratio, &v);
    mag_div(ratio, arb_radref(&v), ratio);
    const double log_ratio = fmpz_get_d(MAG_EXPREF(ratio)) + std::log2(MAG_MAN(ratio)) - MAG_BITS;
    mag_clear(ratio);
    return log_ratio + 1;
  }
};

struct Mpfi {
  using T = __mpfi_struct;
  mpfr_prec_t precision;
  mpfi_t e, term, one;

  explicit Mpfi(mpfr_prec_t bits) : precision(bits) {
    mpfi_init2(e, bits), mpfi_init2(term, bits), mpfi_init2(one, 53), mpfi_set_ui(one, 1);
  }
  Mpfi(const Mpfi&) = delete;
  ~Mpfi() { mpfi_clear(e), mpfi_clear(term), mpfi_clear(one); }
  void init(T& v, bool is_input) const { mpfi_init2(&v, is_input ? 53 : precision); }
  void clear(T& v) { mpfi_clear(&v); }
  void set(T& v, double d) { mpfi_set_d(&v, d); }
  void set_ratio(T& v, unsigned long a, unsigned long b) { mpfi_set_ui(&v, a), mpfi_div_ui(&v, &v, b); }
  void mul(T& out, const T& a, const T& b) { mpfi_mul(&out, &a, &b); }
  void sum(T& total, const T* a, long n) {
    for (long i = 0; i < n; ++i) mpfi_add(&total, &total, a + i);
  }
  void dot(T& out, const T* start, const T* a, long a_step, const T* b, long b_step, long n) {
    if (start == nullptr) mpfi_mul(&out, a, b);
    for (long i = start != nullptr ? 0 : 1; i < n; ++i) {
      mpfi_mul(term, a + i * a_step, b + i * b_step);
      mpfi_add(&out, i == 0 ? start : &out, term);
    }
  }
  void sigmoid(T& value, T& slope, const T& z) {
    const bool negative = mpfr_sgn(&z.right) < 0;
    if (!negative) mpfi_neg(e, &z);
    mpfi_exp(e, negative ? &z : e);
    mpfi_add(term, e, one);
    mpfi_div(&value, one, term);
    mpfi_mul(term, e, &value);
    mpfi_mul(&slope, term, &value);
    if (negative) mpfi_swap(&value, term);
  }
};

template <Peer P>
class Array : public std::vector<typename P::T> {
 public:
  Array(P& peer, std::size_t size) : std::vector<typename P::T>(size), peer_(peer) {
    for (auto& v : *this) peer.init(v, false);
  }
  Array(P& peer, const std::vector<double>& from, double sign) : std::vector<typename P::T>(from.size()), peer_(peer) {
    for (std::size_t i = 0; i < from.size(); ++i) peer.init((*this)[i], true), peer.set((*this)[i], sign * from[i]);
  }
  Array(const Array&) = delete;
  ~Array() {
    for (auto& v : *this) peer_.clear(v);
  }

 private:
  P& peer_;
};

/// Back-propagation with all storage allocated up front, for subnets Inputs -> Width -> ... -> 1 with `Depth` layers,
/// no output bias and no ridge term. A block is 16 samples, or the patches of one image.
template <Peer P, long Inputs, long Width, long Depth>
class Net {
  using T = typename P::T;
  static constexpr long fan_in(long layer) { return layer == 0 ? Inputs : Width; }
  static constexpr long fan_out(long layer) { return layer == Depth - 1 ? 1 : Width; }
  static constexpr long row(long layer, long neuron) {
    return (layer == 0 ? 0 : Width * (Inputs + 1) + (layer - 1) * Width * (Width + 1)) + neuron * (fan_in(layer) + 1);
  }
  static constexpr long neurons = (Depth - 1) * Width + 1, weights = row(Depth - 1, 1);

  P& p;
  bool pooled;
  long subnets, samples, points, block, first_outer;
  Array<P> w, x, minus_y, factor, value, slope, delta, residual, pool, scratch;

 public:
  Array<P> gradient, risk;

  Net(P& peer, const Workload& load) : Net(peer, load, by_column(load)) {}

  /// Returns the seconds that the fastest block took, per sample.
  double evaluate(bool with_gradient) {
    if (with_gradient) std::ranges::for_each(gradient, [&](T& g) { p.set(g, 0); });
    p.set(risk[0], 0);
    double best = INFINITY;
    for (long first = 0; first < points; first += block) {
      const double start = points > block ? cpu_seconds() : 0;
      const long count = std::min(block, points - first);
      for (long k = 0; k < subnets; ++k) forward(k, first, count);
      pooled ? pooled_residual(first / block) : residuals(first, count);
      for (long k = 0; with_gradient && k < subnets; ++k) backward(k, first, count);
      if (points > block && count == block) best = std::min(best, (cpu_seconds() - start) / (pooled ? 1 : block));
    }
    return best;
  }

 private:
  Net(P& peer, const Workload& load, const std::vector<double>& columns)
      : p(peer),
        pooled(load.samples.image.rows > 0),
        subnets(load.network.shape.subnets()),
        samples(load.samples.labels.size()),
        points(columns.size() / Inputs),
        block(pooled ? points / samples : std::min(16L, samples)),
        first_outer(load.network.shape.outer_index(0)),
        w(p, load.network.weights, 1),
        x(p, columns, 1),
        minus_y(p, load.samples.labels, -1),
        factor(p, 3),
        value(p, at(subnets, 0)),
        slope(p, at(subnets, 0)),
        delta(p, at(1, 0)),
        residual(p, block),
        pool(p, subnets),
        scratch(p, 1),
        gradient(p, w.size()),
        risk(p, 1) {
    p.set_ratio(factor[0], 1, samples);
    p.set_ratio(factor[1], 2, pooled ? points : samples);
    p.set_ratio(factor[2], 1, block);
  }

  // Input by input, the value at each sample or patch.
  static std::vector<double> by_column(const Workload& load) {
    const squasher::ImageSize image = load.samples.image;
    const std::size_t width = load.network.shape.inputs(image);
    const std::size_t window = image.rows > 0 ? load.network.shape.windows()[0] : 0;
    std::vector<double> columns;
    for (std::size_t input = 0; input < Inputs; ++input) {
      for (std::size_t first = 0; first < load.samples.inputs.size(); first += width) {
        if (window == 0) columns.push_back(load.samples.inputs[first + input]);
        for (std::size_t i = 0; window > 0 && i + window <= image.rows; ++i) {
          for (std::size_t j = 0; j + window <= image.columns; ++j) {
            columns.push_back(load.samples.inputs[first + (i + input / window) * image.columns + j + input % window]);
          }
        }
      }
    }
    return columns;
  }

  [[nodiscard]] long at(long subnet, long neuron) const { return (subnet * neurons + neuron) * block; }
  const T* inputs(long k, long layer, long first) { return layer > 0 ? &value[at(k, (layer - 1) * Width)] : &x[first]; }
  [[nodiscard]] long input_step(long layer) const { return layer > 0 ? block : points; }

  void forward(long k, long first, long count) {
    for (long l = 0; l < Depth; ++l) {
      for (long j = 0; j < fan_out(l); ++j) {
        const T* bias = &w[k * weights + row(l, j)];
        const long out = at(k, l * Width + j);
        for (long s = 0; s < count; ++s) {
          p.dot(scratch[0], bias, bias + 1, 1, inputs(k, l, first) + s, input_step(l), fan_in(l));
          p.sigmoid(value[out + s], slope[out + s], scratch[0]);
        }
      }
    }
  }

  // From the residual in `scratch`.
  void add_to_risk(T& output_weight) {
    p.mul(output_weight, scratch[0], factor[0]);
    p.dot(risk[0], &risk[0], &output_weight, 0, &scratch[0], 0, 1);
    p.mul(output_weight, scratch[0], factor[1]);
  }

  void residuals(long first, long count) {
    for (long s = 0; s < count; ++s) {
      p.dot(scratch[0], &minus_y[first + s], &w[first_outer], 1, &value[at(0, neurons - 1) + s], at(1, 0), subnets);
      add_to_risk(residual[s]);
    }
  }

  void pooled_residual(long image) {
    for (long k = 0; k < subnets; ++k) p.dot(pool[k], nullptr, &value[at(k, neurons - 1)], 1, &factor[2], 0, block);
    p.dot(scratch[0], &minus_y[image], &w[first_outer], 1, &pool[0], 1, subnets);
    add_to_risk(residual[0]);
  }

  void backward(long k, long first, long count) {
    const T* wk = &w[k * weights];
    const long residual_step = pooled ? 0 : 1;
    T& outer = gradient[first_outer + k];
    p.dot(outer, &outer, &residual[0], residual_step, &value[at(k, neurons - 1)], 1, count);
    for (long l = Depth - 1; l >= 0; --l) {
      for (long j = 0; j < fan_out(l); ++j) {
        T* d = &delta[at(0, l * Width + j)];
        for (long s = 0; s < count; ++s) {
          if (l == Depth - 1) {
            p.mul(scratch[0], w[first_outer + k], residual[s * residual_step]);
          } else {
            p.dot(scratch[0], nullptr, wk + row(l + 1, 0) + 1 + j, Width + 1, &delta[at(0, (l + 1) * Width) + s], block,
                  fan_out(l + 1));
          }
          p.mul(d[s], scratch[0], slope[at(k, l * Width + j) + s]);
        }
        T* bias = &gradient[k * weights + row(l, j)];
        p.sum(*bias, d, count);
        for (long i = 0; i < fan_in(l); ++i) {
          p.dot(bias[1 + i], bias + 1 + i, d, 1, inputs(k, l, first) + i * input_step(l), 1, count);
        }
      }
    }
  }
};

}  // namespace peers
