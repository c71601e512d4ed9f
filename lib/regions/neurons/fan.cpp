#include "regions/neurons/fan.hpp"

namespace squasher::regions {
namespace {

/// A fan gets no more lines once it is within this share of the relaxation's height from the hull.
constexpr double close_enough = 0.003;

class FanMaker {
 public:
  FanMaker(const Curve& curve, Bounds z, const Relaxation& relaxation, bool is_upper)
      : curve_(curve), z_(z), relaxation_(relaxation), is_upper_(is_upper) {}

  Fan run() {
    const Envelope& envelope = is_upper_ ? relaxation_.over : relaxation_.under;
    insert(0, z_.lower);
    if (envelope.first != envelope.last) {
      insert(1, z_.upper);
      const double height =
          distance(relaxation_.lower, z_.approx_middle()) + distance(relaxation_.upper, z_.approx_middle());
      while (fan_.count < Fan::most_lines && refine(close_enough * height)) {
      }
      fan_.middle = static_cast<double>(nearest(z_.approx_middle())) / static_cast<double>(fan_.count - 1);
    }
    if (curve_.is_straight(z_)) return fan_;

    // A piecewise linear activation is furthest from its hull at a kink.
    const Envelope& other = is_upper_ ? relaxation_.under : relaxation_.over;
    const bool has_one_kink = curve_.is_straight({z_.lower, other.from}) && curve_.is_straight({other.from, z_.upper});
    for (const double at : {other.from, other.to, envelope.from, envelope.to}) measure(at);
    for (int k = 1; k < 8 && !has_one_kink; ++k) measure(z_.lower + z_.approx_width() * k / 8);
    return fan_;
  }

 private:
  [[nodiscard]] double distance(const Line& line, double at) const {
    return std::abs(line.slope * at + line.offset - curve_.approximate(at));
  }

  [[nodiscard]] std::size_t nearest(double at) const {
    const auto lines = std::span(fan_.lines).first(fan_.count);
    const auto height = [&](const Line& line) { return (is_upper_ ? 1 : -1) * (line.slope * at + line.offset); };
    return static_cast<std::size_t>(std::ranges::min_element(lines, {}, height) - lines.begin());
  }

  void insert(std::size_t place, double aim) {
    Line line = is_upper_ ? relaxation_.upper : relaxation_.lower;
    curve_.turn(line, is_upper_, relaxation_, z_, aim, 1);
    for (std::size_t k = fan_.count++; k > place; --k) fan_.lines[k] = fan_.lines[k - 1];
    fan_.lines[place] = line;
  }

  /// Adds a line where two neighbours cross furthest from the activation, if that is further than `least`.
  bool refine(double least) {
    std::size_t place = 0;
    double aim = 0;
    for (std::size_t k = 1; k < fan_.count; ++k) {
      const Line& left = fan_.lines[k - 1];
      const double crossing = (fan_.lines[k].offset - left.offset) / (left.slope - fan_.lines[k].slope);
      if (!z_.contains(crossing) || !(distance(left, crossing) > least)) continue;
      least = distance(left, crossing);
      place = k;
      aim = crossing;
    }
    if (place != 0) insert(place, aim);
    return place != 0;
  }

  void measure(double at) {
    if (!(z_.lower < at && at < z_.upper)) return;
    const double gap = distance(fan_.lines[nearest(at)], at);
    if (gap > fan_.gap) fan_.gap = gap, fan_.widest = at;
  }

  const Curve& curve_;
  Bounds z_;
  const Relaxation& relaxation_;
  bool is_upper_;
  Fan fan_;
};

}  // namespace

Neuron::Neuron(const Curve& activation, Bounds range) : curve(&activation), z(range) {
  const Relaxation relaxation = activation.relax(z);
  for (const bool is_upper : {false, true}) {
    const Fan& made = fans[is_upper ? 1 : 0] = FanMaker(activation, z, relaxation, is_upper).run();
    for (const Line& line : std::span(made.lines).first(made.count)) {
      size = std::max(size, above(std::abs(line.slope) * z.magnitude() + std::abs(line.offset) + Rounding::underflow));
    }
  }
}

}  // namespace squasher::regions
