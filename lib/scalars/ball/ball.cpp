#include "squasher/scalars/ball.hpp"

#include <algorithm>
#include <cmath>

#include "scalars/ball/array_loops.hpp"
#include "scalars/ball/ball_rules.hpp"
#include "scalars/ball/bare_ball.hpp"
#include "scalars/ball/block_kernels.hpp"
#include "scalars/float_environment.hpp"

namespace squasher {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
using Rules = BallRules<OneLane, 1>;
using Loops = ArrayLoops<Rules, Ball>;

// The caller holds a StandardFloatEnvironment. The loops read and write memory, which keeps their arithmetic inside it.
SQUASHER_WITH_FMA void raw_multiply_add(const MatrixProduct<Ball>& product) { Loops::multiply_add(product); }
SQUASHER_WITH_FMA void raw_add_rows(const RowSums<Ball>& sums) { Loops::add_rows(sums); }
SQUASHER_WITH_FMA void raw_multiply_each(Ball* values, const Ball* factors, std::size_t count) {
  Loops::multiply_each(values, factors, count);
}
SQUASHER_WITH_FMA void raw_sigmoid(Ball* value, Ball* slope) { Loops::sigmoid_each(value, slope, 1); }
SQUASHER_WITH_FMA Ball raw_sum(Ball a, Ball b) {
  Rules::store(Rules::finish(Rules::plus(Rules::term(Rules::load(&a, 0)), Rules::load(&b, 0))), &a, 0);
  return a;
}
SQUASHER_WITH_FMA Ball raw_product(Ball a, Ball b) {
  Loops::multiply_each(&a, &b, 1);
  return a;
}

// By its bits: a caller's denormals-are-zero flag must not make 2^-1074 look like 0.
bool is_zero(double x) { return std::bit_cast<std::uint64_t>(x) << 1U == 0; }
bool is_zero(const Ball& a) { return is_zero(a.midpoint()) && is_zero(a.radius()); }

void replace_nan(Ball& a) {
  if (!a.is_finite()) a = Ball::whole_line();
}

// The operands and the result pass through memory, which keeps the arithmetic within the environment.
template <auto Operation, class... Operands>
auto guarded(Operands... operands) {
  const StandardFloatEnvironment environment;
  const auto pin = [](auto& value) { asm volatile("" : "+m"(value)); };
  (pin(operands), ...);
  auto result = Operation(operands...);
  pin(result);
  return result;
}

double sum_up(double a, double b) { return guarded<bare::sum_up>(a, b); }

Activated<Ball> to_balls(const Activated<Interval>& result) { return {Ball(result.value), Ball(result.slope)}; }

}  // namespace

Ball::Ball(double midpoint, double radius) : midpoint_(midpoint), radius_(radius) {
  if (!std::isfinite(midpoint) || !std::isfinite(radius)) refuse_special_value();
  if (std::signbit(radius) && !is_zero(radius)) throw InputError("the radius of a Ball must not be negative");
}

Ball::Ball(const Interval& value) : midpoint_(value.approx_double()) {
  const double above = sum_up(value.upper_double(), -midpoint_);
  const double below = sum_up(midpoint_, -value.lower_double());
  // Doubles of one sign are ordered like their bits.
  radius_ = std::bit_cast<double>(
      std::max(std::bit_cast<std::uint64_t>(std::fabs(above)), std::bit_cast<std::uint64_t>(std::fabs(below))));
  if (!std::isfinite(above) || !std::isfinite(below) || value.may_be_undefined()) *this = whole_line();
}

Ball Ball::whole_line() {
  Ball ball;
  ball.radius_ = infinity;
  return ball;
}

void Ball::refuse_special_value() { throw InputError("a Ball needs a finite number, not NaN or an infinity"); }

double Ball::lower() const { return -sum_up(-midpoint_, radius_); }
double Ball::upper() const { return sum_up(midpoint_, radius_); }

Ball bare::sum(Ball a, Ball b) {
  if (is_zero(a)) return b;
  if (is_zero(b)) return a;
  const Ball fast = raw_sum(a, b);
  return fast.is_finite() ? fast : Ball(a.to_interval() + b.to_interval());
}

Ball bare::product(Ball a, Ball b) {
  if (is_zero(a) || is_zero(b)) return {};
  const Ball fast = raw_product(a, b);
  return fast.is_finite() ? fast : Ball(a.to_interval() * b.to_interval());
}

Activated<Ball> bare::sigmoid(Ball z) {
  // Endpoints do better on a wide ball, and in a tail that the least radius would drown.
  if (z.radius() > 0x1p-8 || std::fabs(z.midpoint()) > 650) return to_balls(sigmoid_with_slope(z.to_interval()));
  Activated<Ball> result = {z, z};
  raw_sigmoid(&result.value, &result.slope);
  return result;
}

Ball operator+(const Ball& a, const Ball& b) { return guarded<bare::sum>(a, b); }
Ball operator-(const Ball& a, const Ball& b) { return a + -b; }
Ball operator*(const Ball& a, const Ball& b) { return guarded<bare::product>(a, b); }
Ball operator/(const Ball& a, const Ball& b) { return Ball(a.to_interval() / b.to_interval()); }

Activated<Ball> sigmoid_with_slope(const Ball& z) { return guarded<bare::sigmoid>(z); }

Activated<Ball> tanh_with_slope(const Ball& z) {
  // 2 sigma(2z) - 1 cancels near 0, and the rounding of 2z costs the slope's tail its accuracy.
  const double size = std::fabs(z.midpoint());
  return size > 0.25 && size < 2 ? tanh_with_slope<Ball>(z) : to_balls(tanh_with_slope(z.to_interval()));
}

Activated<Ball> relu_with_slope(const Ball& z) {
  // A comparison with subnormals flushed can only fail to see that the ball avoids 0.
  if (z.midpoint() > z.radius()) return {z, Ball(1)};
  if (-z.midpoint() > z.radius()) return {};
  return to_balls(relu_with_slope(z.to_interval()));
}

std::ostream& operator<<(std::ostream& stream, const Ball& a) { return stream << a.to_interval(); }

void ArrayOps<Ball>::multiply_add(const MatrixProduct<Ball>& product) {
  const StandardFloatEnvironment environment;
  if (product.rows * product.columns * product.terms >= 32 && block_kernels().multiply_add(product)) return;
  raw_multiply_add(product);
  for (std::size_t i = 0; i < product.rows; ++i) {
    for (std::size_t k = 0; k < product.columns; ++k) replace_nan(product.out(i, k));
  }
}

void ArrayOps<Ball>::add_rows(const RowSums<Ball>& sums) {
  const StandardFloatEnvironment environment;
  raw_add_rows(sums);
  for (std::size_t i = 0; i < sums.rows; ++i) replace_nan(sums.totals[i * sums.total_step]);
}

void ArrayOps<Ball>::multiply_each(Ball* values, const Ball* factors, std::size_t count) {
  const StandardFloatEnvironment environment;
  raw_multiply_each(values, factors, count);
  std::for_each_n(values, count, replace_nan);
}

void ArrayOps<Ball>::activate(Activation activation, Ball* values, Ball* slopes, std::size_t count) {
  const StandardFloatEnvironment environment;
  for (std::size_t i = 0, resume = 0; i < count; ++i) {
    if (i == resume && count - i >= 8) {
      i += block_kernels().activate(activation, values + i, slopes != nullptr ? slopes + i : nullptr, count - i);
      if (i == count) return;
      resume = i + activation_group;
    }
    Ball slope = values[i];
    if (activation == Activation::sigmoid && values[i].radius() <= 0x1p-8) {
      raw_sigmoid(&values[i], &slope);
    } else if (values[i].is_finite()) {
      ElementwiseOps<Ball>::activate(activation, &values[i], &slope, 1);
    }
    if (slopes != nullptr) slopes[i] = slope;
  }
}

}  // namespace squasher
