#pragma once

// A dense dual simplex method for maximising a sum of concave, piecewise linear gains, one per variable, under linear
// equations. It works in plain floating point and proves nothing.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "regions/bounds.hpp"
#include "search/budget.hpp"

namespace squasher::regions {

/// A gain with two pieces, of which either may have length 0. The variable must stay between the outer points.
struct Gain {
  std::array<double, 3> points = {};
  /// Falling. The second is minus infinity if there is only one piece.
  std::array<double, 2> slopes = {0, -infinity};
  /// At the first point.
  double start = 0;

  [[nodiscard]] static Gain linear(double upper, double slope = 0, double start = 0) {
    return {{0, upper, upper}, {slope, -infinity}, start};
  }
};

/// Variables should have ranges of about 1.
class Tableau {
 public:
  /// The first `free` variables are independent. Each of the others is its row of `forms`, which has a factor for each
  /// of those and then a constant.
  Tableau(std::span<const Gain> gains, std::size_t free, std::span<const double> forms);

  /// Lowers the bound on the total gain until it is the maximum, or below `level`.
  void solve(double level, const Budget& budget);
  [[nodiscard]] double bound() const;
  [[nodiscard]] double value(std::size_t variable) const;
  /// The sum of price * variable is constant under the equations. A variable maximises its gain less that.
  [[nodiscard]] double price(std::size_t variable) const { return variables_[variable].price; }

  /// One of the new slopes must be that of the old gain, which has one piece. The prices then stay feasible.
  void narrow(std::size_t variable, const Gain& gain);
  /// How much `narrow` and the next step would lower the bound, up to `enough`.
  [[nodiscard]] double fall_after(std::size_t variable, const Gain& gain, double enough);

  [[nodiscard]] std::size_t bytes() const { return entries_.size() * sizeof(double) + variables_.size() * 96; }
  /// In multiply-adds.
  double work = 0;

 private:
  struct Variable {
    Gain gain;
    double price = 0;
    /// Its row if it is basic, and else its column.
    std::uint32_t line = 0;
    /// Its piece if it is basic, and else its point.
    std::uint8_t place = 0;
    bool is_basic = false;

    [[nodiscard]] double gain_at(double value) const;
    [[nodiscard]] Variable narrowed(const Gain& narrower) const;
  };
  struct Step {
    /// Whether the price of the basic variable rises or falls.
    double sign = 1;
    double length = 0;
    double fall = 0;
    /// If so, it ends at the last of `crossed_`.
    bool has_end = false;
  };

  [[nodiscard]] Step longest_step(const Variable& basic, double enough);
  [[nodiscard]] std::optional<std::size_t> worst_row();
  void take(std::size_t row, const Step& step);
  void shift(std::size_t column, double distance);
  void exchange(std::size_t row, std::size_t column);

  std::size_t stride_;
  std::vector<Variable> variables_;
  /// The variables by row and by column. The basic ones change by `entries_` times the changes of the others.
  std::vector<std::uint32_t> basic_;
  std::vector<std::uint32_t> others_;
  std::vector<double> entries_;
  /// By row: the value, and the piece on which it should lie.
  std::vector<double> values_;
  std::vector<Bounds> pieces_;
  /// The columns whose prices reach a slope in the present step, in order. The one past the last is the basic variable.
  std::vector<std::size_t> crossed_;
  /// Scratch space.
  std::vector<double> lengths_;
  std::vector<double> factors_;
};

}  // namespace squasher::regions
