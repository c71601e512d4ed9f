#pragma once

// What an activation g does on a range of arguments z. All of it follows from g's entry in the table.

#include <vector>

#include "regions/bounds.hpp"
#include "squasher/networks/graph.hpp"

namespace squasher::regions {

/// slope * z + offset, in exact arithmetic.
struct Line {
  double slope = 0;
  double offset = 0;
  /// Roughly where it touches a smooth g. It only steers.
  double touch = 0;
};

/// Roughly the slope of g's convex or concave hull: `first` up to `from`, `last` after `to`, and linear between.
struct Envelope {
  double from = 0;
  double to = 0;
  double first = 0;
  double last = 0;

  [[nodiscard]] double slope_at(double z) const {
    return z <= from ? first : z >= to ? last : first + (last - first) * ((z - from) / (to - from));
  }
};

struct Relaxation {
  /// lower(z) <= g(z) <= upper(z). They are the lines that are nearest to g in the middle.
  Line lower;
  Line upper;
  Bounds values;
  /// These only steer the choice of other lines.
  Envelope under = {};
  Envelope over = {};
};

class Curve {
 public:
  explicit Curve(const Activate& activate);

  [[nodiscard]] double approximate(double z) const { return is_relu_ ? std::max(z, 0.0) : g_.approximate(z).value; }

  /// Relaxing g once costs about this many multiply-adds.
  [[nodiscard]] double work() const { return is_relu_ ? 150 : !pieces_.empty() ? 1500 : g_.rule->kernel ? 4000 : 1e5; }

  /// The range of g(z) - slope * z, within about a hundredth of its width.
  [[nodiscard]] Bounds offsets(Bounds z, double slope) const;
  [[nodiscard]] Bounds values(Bounds z) const;
  /// Holds every difference quotient.
  [[nodiscard]] Bounds slopes(Bounds z) const;
  /// Whether g is known to be linear there.
  [[nodiscard]] bool is_straight(Bounds z) const;

  [[nodiscard]] Relaxation relax(Bounds z) const {
    if (!is_relu_ || !z.is_finite()) return relax_any(z);
    if (z.upper <= 0) return {{}, {}, {0, 0}};
    if (z.lower >= 0) return {{1, 0}, {1, 0}, z, {0, 0, 1, 1}, {0, 0, 1, 1}};
    // The chord's slope is rounded up, so it is enough that the line is not below 0 at the lower end.
    const double chord = above(z.upper / below(z.upper - z.lower));
    return {{z.upper > -z.lower ? 1.0 : 0.0, 0},
            {chord, above(chord * -z.lower)},
            {0, z.upper},
            {0, 0, 0, 1},
            {0, 0, chord, chord}};
  }

  /// Turns a bounding line part of the way toward the one that is nearest to g at `aim`. False if it stays as it is.
  bool turn(Line& line, bool is_upper, const Relaxation& relaxation, Bounds z, double aim, double step) const {
    const Envelope& envelope = is_upper ? relaxation.over : relaxation.under;
    if (envelope.first == envelope.last) return false;
    if (pieces_.empty())
      return turn_smoothly(line, is_upper, envelope, z, line.touch + step * (z.clamp(aim) - line.touch));
    const double slope = line.slope + step * (envelope.slope_at(aim) - line.slope);
    if (slope == line.slope || !std::isfinite(slope)) return false;
    if (is_relu_) {
      line = {std::clamp(slope, 0.0, 1.0), 0};
    } else {
      const Bounds gap = offsets(z, slope);
      line = {slope, is_upper ? gap.upper : gap.lower};
    }
    return true;
  }

 private:
  /// g(z) lies in slope * z + offset, for z in `span`.
  struct Piece {
    Bounds span, slope, offset;
  };
  /// A point, or a narrow range around a bend, with the slopes at its ends and on all of it.
  struct Knot {
    Bounds z, value, slope_before, slope_after, slopes;
  };
  class Knots;
  /// The ends of a range that have to be right.
  enum class Ends { lower, upper, both };

  [[nodiscard]] Knot knot_at(double z) const;
  [[nodiscard]] std::optional<std::vector<Knot>> knots_at_bends(Bounds z) const;
  [[nodiscard]] Bounds offsets_between(const Knot& left, const Knot& right, double slope, Ends wanted,
                                       const Knot* hint) const;
  [[nodiscard]] Bounds offsets(const Knots& knots, Bounds z, double slope, Ends wanted = Ends::both,
                               const Knot* hint = nullptr) const;
  [[nodiscard]] Line line_near(const Knots& knots, bool is_upper, const Envelope& envelope, Bounds z, double aim) const;
  bool turn_smoothly(Line& line, bool is_upper, const Envelope& envelope, Bounds z, double aim) const;
  [[nodiscard]] Relaxation relax_any(Bounds z) const;

  Activate g_;
  bool is_relu_;
  /// Of a piecewise linear g, from left to right.
  std::vector<Piece> pieces_;
  /// Of any other, unless they are too many.
  std::optional<std::vector<Knot>> bends_;
  Bounds all_values_;
};

}  // namespace squasher::regions
