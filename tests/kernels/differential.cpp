// Single operations of every ball, by every route and from every caller's environment, against Arb.
//
// SQUASHER_TEST_EFFORT multiplies the number of operations, and SQUASHER_TEST_SEED picks others.

#include <cstdlib>
#include <iostream>

#include "kernels/random_balls.hpp"
#include "kernels/routes.hpp"
#include "squasher/scalars/long_ball.hpp"
#include "squasher/scalars/wide_ball.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

// FLINT comes last.
#include "kernels/oracle.hpp"

namespace squasher::testing {
namespace {

constexpr double max_width_ratio = 16;

std::uint64_t setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 1 : std::stoull(text);
}

template <class T>
class Differential {
  static constexpr int precision = std::numeric_limits<T>::digits;
  static constexpr bool is_narrow = std::same_as<T, Ball>;

 public:
  void run(std::uint64_t results) {
    while (checked_ < results) {
      draw();
      read_operands();
      for (const Route<T>& route : routes_) {
        if (route.offers(batch_.operation)) check(route);
      }
    }
    std::cout << checked_ << " results at " << precision << " bits; the truth was up to " << farthest_
              << " radii from the midpoint, and the radius up to " << widest_ << " times Arb's\n";
    // Otherwise the cases have gone soft, or the radii have grown.
    CHECK(farthest_ > 0.99);
  }

 private:
  void draw() {
    using enum Operation;
    constexpr Operation mix[] = {add, add,     add,     multiply, multiply, multiply, dot,
                                 dot, row_sum, sigmoid, sigmoid,  sigmoid,  sigmoid};
    constexpr Operation rare[] = {subtract, divide, divide, tanh, relu};
    const Operation operation =
        random_.below(10) == 0 ? rare[random_.below(std::size(rare))] : mix[random_.below(std::size(mix))];
    const bool is_sum = operation == dot || operation == row_sum;
    const std::int64_t most_terms = !is_sum ? 1 : random_.below(400) == 0 ? 600 : random_.below(20) == 0 ? 70 : 4;
    batch_ = {operation, static_cast<std::size_t>(1 + random_.below(most_terms)), {}, {}, {}};

    const bool alike = random_.below(2) == 0;
    const auto fill = [&](std::vector<T>& numbers, std::size_t count) {
      const Style shared = random_.style();
      for (std::size_t i = 0; i < count; ++i) {
        const Style style = alike ? shared : random_.style();
        // Earlier results return as operands, which tests that they keep the invariants.
        const T& earlier = results_[random_.below(results_.size())];
        numbers.push_back(!alike && random_.below(4) == 0 && earlier.is_finite() ? earlier
                          : is_activation(operation)                             ? random_.argument(style)
                                                                                 : random_.operand(style));
      }
    };
    fill(batch_.left, batch_lanes * batch_.terms);
    if (has_factors(operation)) fill(batch_.right, batch_.left.size());
    if (operation <= subtract || operation == row_sum || (operation == dot && random_.below(2) == 0)) {
      fill(batch_.start, batch_lanes);
    }
    if (operation == divide) std::replace_if(batch_.right.begin(), batch_.right.end(), is_zero, T(3));
    if (!batch_.start.empty() && random_.below(8) == 0) make_starts_cancel();
  }

  static bool is_zero(const T& x) { return x.to_interval().is_zero(); }

  void make_starts_cancel() {
    for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
      const std::size_t first = lane * batch_.terms;
      const T term = batch_.right.empty() ? batch_.left[first] : batch_.left[first] * batch_.right[first];
      const T start = random_.opposite(batch_.operation == Operation::subtract ? -term : term);
      if (start.is_finite()) batch_.start[lane] = start;
    }
  }

  Operands operands(std::size_t lane) const {
    const auto part = [&](const std::vector<ExactBall>& all) {
      return std::span(all).subspan(lane * batch_.terms, batch_.terms);
    };
    return {batch_.operation, batch_.start.empty() ? nullptr : &start_[lane], part(left_),
            batch_.right.empty() ? std::span<const ExactBall>() : part(right_)};
  }

  void read_operands() {
    const auto read = [](const std::vector<T>& numbers, std::vector<ExactBall>& exact) {
      exact.resize(std::max(exact.size(), numbers.size()));
      for (std::size_t i = 0; i < numbers.size(); ++i) exact[i].read(numbers[i]);
    };
    read(batch_.start, start_);
    read(batch_.left, left_);
    read(batch_.right, right_);
    for (std::size_t lane = 0; lane < batch_lanes; ++lane) {
      expect(operands(lane), static_cast<int>(random_.within(1)), precision, expected_[lane]);
      ordinary_[lane] = is_ordinary(operands(lane));
    }
  }

  /// Whether the operands are well inside the limits, so that the result has to be finite and narrow.
  static bool is_ordinary(const Operands& in) {
    const auto below = [](const RawArb& x, std::int64_t exponent) { return arf_cmpabs_2exp_si(&x->mid, exponent) < 0; };
    const auto moderate = [&](const ExactBall& x) {
      const std::int64_t limit = is_narrow ? 450 : floating::max_exponent / 8;
      const bool is_tiny = below(x.midpoint, -limit) && below(x.radius, -limit);
      return below(x.midpoint, limit) && below(x.radius, limit) &&
             (!is_tiny || (arb_is_zero(x.midpoint) != 0 && arb_is_zero(x.radius) != 0));
    };
    if (in.start != nullptr && !moderate(*in.start)) return false;
    if (!std::all_of(in.left.begin(), in.left.end(), moderate)) return false;
    if (!std::all_of(in.right.begin(), in.right.end(), moderate)) return false;
    if (is_activation(in.operation)) return below(in.left[0].midpoint, 39) && below(in.left[0].radius, -2);
    return in.operation != Operation::divide || std::abs(width_ratio(in.right[0], in.right[0].midpoint, 0)) < 0.5;
  }

  void check(const Route<T>& route) {
    const Host& host = hosts[random_.below(hosts.size())];
    bool unchanged = false;
    {
      const HostScope environment(host);
      route.run(batch_, results_.data());
      unchanged = environment.unchanged();
    }
    if (!unchanged) FAIL(route.name << " changed the caller's environment");
    for (std::size_t lane = 0; lane < batch_lanes; ++lane, ++checked_) {
      for (std::size_t part = 0; part < (is_activation(batch_.operation) ? 2 : 1); ++part) {
        result_.read(results_[part * batch_lanes + lane]);
        const Expected& expected = expected_[lane][part];
        const double distance = distance_in_radii(result_, expected.truth);
        const double width =
            ordinary_[lane] ? width_ratio(result_, expected.usual_radius, is_narrow ? 0x1p-1000 : 0) : 0;
        farthest_ = std::max(farthest_, distance);
        widest_ = std::max(widest_, width);
        if (distance <= 1 && width <= max_width_ratio) continue;
        CAPTURE(checked_, route.name, host, batch_.operation, batch_.terms, part, distance, width);
        FAIL(describe(operands(lane)) << " gave " << result_.to_string());
      }
    }
  }

  static std::string describe(const Operands& in) {
    std::string text = "In Arb's dump format: " + (in.start != nullptr ? in.start->to_string() : "");
    for (std::size_t j = 0; j < std::min<std::size_t>(in.left.size(), 4); ++j) {
      text += "\n" + in.left[j].to_string() + (in.right.empty() ? "" : " with " + in.right[j].to_string());
    }
    return text;
  }

  RandomBalls<T> random_{setting("SQUASHER_TEST_SEED")};
  std::vector<Route<T>> routes_ = all_routes<T>();
  Batch<T> batch_;
  std::array<T, 2 * batch_lanes> results_;
  std::vector<ExactBall> start_, left_, right_;
  std::array<std::array<Expected, 2>, batch_lanes> expected_;
  std::array<bool, batch_lanes> ordinary_ = {};
  ExactBall result_;
  std::uint64_t checked_ = 0;
  double farthest_ = 0, widest_ = 0;
};

}  // namespace

// A million in all, so that an effort of 100 makes 10^8.
TEMPLATE_TEST_CASE("single operations hold Arb's value and are about as narrow", "[differential]", Ball, WideBall,
                   LongBall<128>, LongBall<256>, LongBall<512>, LongBall<1024>) {
  constexpr int precision = std::numeric_limits<TestType>::digits;
  Differential<TestType>().run(setting("SQUASHER_TEST_EFFORT") * (precision == 53    ? 250'000
                                                                  : precision <= 256 ? 200'000
                                                                                     : 50'000));
}

}  // namespace squasher::testing
