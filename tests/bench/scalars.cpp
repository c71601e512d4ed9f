// CPU time of single scalar operations, in ns: the best of several passes over 4096 random operands.

#include <fmt/core.h>

#include <random>
#include <vector>

#include "squasher/scalars/exact.hpp"
#include "support/cpu_time.hpp"

using namespace squasher;

namespace {

constexpr std::size_t count = 4096;

template <class Operation>
double nanoseconds(const Operation& operation) {
  double best = 1e300;
  for (int pass = 0; pass < 7; ++pass) {
    const double start = cpu_seconds();
    for (std::size_t i = 0; i < count; ++i) {
      const auto result = operation(i);
      asm volatile("" : : "r"(&result) : "memory");
    }
    best = std::min(best, 1e9 * (cpu_seconds() - start) / count);
  }
  return best;
}

void time_interval(const std::vector<Exact>& numbers, Bits bits) {
  std::vector<Interval> x;
  x.reserve(numbers.size());
  for (const Exact& number : numbers) x.push_back(number.to_interval(bits));
  std::vector<std::uint64_t> limbs(bits.value / 64 + 1);
  const LimbScale scale = x[0].to_limbs(limbs).value();
  std::string text;
  fmt::print("{:5}", bits.value);
  for (const double time : {nanoseconds([&](std::size_t i) { return x[i] + x[i ^ 1]; }),
                            nanoseconds([&](std::size_t i) { return x[i] * x[i ^ 1]; }),
                            nanoseconds([&](std::size_t i) { return x[i] / x[i ^ 1]; }),
                            nanoseconds([&](std::size_t i) { return exp(x[i]); }),
                            nanoseconds([&](std::size_t i) { return log(abs(x[i])); }),
                            nanoseconds([&](std::size_t i) { return sigmoid_with_slope(x[i]); }),
                            nanoseconds([&](std::size_t i) { return numbers[i].to_interval(bits); }),
                            nanoseconds([&](std::size_t) { return Interval::from_limbs(limbs, scale, bits); }),
                            nanoseconds([&](std::size_t i) {
                              text.clear();
                              append_lower(text, x[i]);
                              return text.size();
                            })}) {
    fmt::print("{:11.0f}", time);
  }
  fmt::print("\n");
}

}  // namespace

int main() {
  std::mt19937_64 engine(1);
  std::vector<std::string> texts;
  std::vector<Exact> numbers;
  std::vector<Interval> tails;
  for (std::size_t i = 0; i < count; ++i) {
    texts.push_back(fmt::format("{}", std::uniform_real_distribution(-2.0, 2.0)(engine)));
    numbers.push_back(Exact::parse(texts.back()));
    tails.push_back(Interval::from_ball(numbers.back().to_double(), 1e-14, -700000 - static_cast<std::int64_t>(i)));
  }
  fmt::print("Exact::parse, 17 digits {:.0f}\n", nanoseconds([&](std::size_t i) { return Exact::parse(texts[i]); }));
  fmt::print("Interval::from_ball {:.0f}\n",
             nanoseconds([&](std::size_t i) { return Interval::from_ball(numbers[i].to_double(), 1e-14); }));
  std::string text;
  fmt::print("print an end near 1e-210000 {:.0f}\n", nanoseconds([&](std::size_t i) {
               text.clear();
               append_lower(text, tails[i]);
               return text.size();
             }));
  fmt::print(" bits");
  for (const char* name : {"a + b", "a * b", "a / b", "exp", "log", "sigmoid", "of Exact", "of limbs", "print end"}) {
    fmt::print("{:>11}", name);
  }
  fmt::print("\n");
  for (const int bits : {53, 128, 256, 1024}) time_interval(numbers, Bits{bits});
}
