// The linear program in which each neuron lies within the triangle around its kink.
//
// With w the width of its range, a neuron has three variables: `above` and `below`, whose difference is
// (z - kink) / w, and their weighted sum, which the chord limits. A split sets one of the first two to 0. If the goal
// has one row, a neuron of the last layer needs only one variable, with its share of the row as its gain.

#include "regions/neurons/steering.hpp"
#include "regions/neurons/tableau.hpp"

namespace squasher::regions {
namespace {

constexpr std::size_t most_entries = std::size_t{1} << 20;
/// Of the neurons that the solution puts off their activation, so many with the highest chords are tried for a split.
constexpr std::size_t tried_splits = 16;

struct Kink {
  double at = 0;
  double value = 0;
  /// The slope before it, and how much that changes.
  double slope = 0;
  double turn = 0;
  double width = 0;
  /// The share of the range that lies before it.
  double share = 0;
  /// Of a neuron with one variable: its weight in the row, and that variable.
  double weight = 0;
  std::size_t above = 0;
  /// Of the others. The chord's variable follows.
  std::optional<std::size_t> below = {};

  /// The gain of a single variable. Where it is convex, that is the chord, and a split keeps the chord's slope.
  [[nodiscard]] Gain gain(std::optional<bool> is_above = {}) const {
    const double left = weight * slope * width;
    const double right = left + weight * turn * width;
    const double chord = left * share + right * (1 - share);
    const double start = weight * value - left * share;
    if (!(left < chord && chord < right)) return {{0, share, 1}, {left, std::min(left, right)}, start};
    if (!is_above) return Gain::linear(1, chord, start);
    return *is_above ? Gain{{share, 1, 1}, {right, chord}, weight * value} : Gain{{0, 0, share}, {chord, left}, start};
  }
};

std::optional<Kink> kink_of(const Neuron& neuron) {
  const Bounds z = neuron.z;
  const Fan& bent = neuron.fans[neuron.fans[0].count == 2 ? 0 : 1];
  const double at = neuron.fans[neuron.fans[0].count == 2 ? 1 : 0].widest;
  if (bent.count != 2 || !(z.lower < at && at < z.upper)) return {};
  if (!neuron.curve->is_straight({z.lower, at}) || !neuron.curve->is_straight({at, z.upper})) return {};
  return Kink{at,
              neuron.curve->approximate(at),
              bent.lines[0].slope,
              bent.lines[1].slope - bent.lines[0].slope,
              z.approx_width(),
              (at - z.lower) / z.approx_width()};
}

/// What all parts of one goal share.
struct Program {
  const Lagrangian& lagrangian;
  const RowList& rows;
  /// By unit.
  std::vector<Kink> kinks;
  /// The neurons before this unit have three variables.
  std::size_t first_single = 0;
  std::size_t free = 0;
  /// The gains leave this out.
  double constant = 0;
  /// About the size of the rows. If there are several, the last variables are their excesses over the least.
  double scale = 0;
  std::size_t first_excess = 0;
  /// By variable, until the tableau is made.
  std::vector<Gain> gains = {};
};

class ProgramWriter {
 public:
  explicit ProgramWriter(Program& program) : program_(program), sums_(network_.first_row()) {
    program_.gains.assign(program_.free, Gain::linear(1));
  }

  Tableau run() {
    for (std::size_t index = 0; index < program_.lagrangian.row_layer(); ++index) {
      const ShrunkNetwork::Layer& layer = network_.layers[index];
      for (std::size_t v = layer.first; v < layer.first + layer.count; ++v) add_neuron(v, sum_of(layer, v));
    }
    std::vector<Form> rows;
    for (const std::uint32_t row : program_.rows) {
      rows.push_back(sum_of(network_.layers.back(), network_.unit_of_row(row)));
      for (const double factor : rows.back()) program_.scale += std::abs(factor);
    }
    program_.first_excess = program_.gains.size();
    if (rows.size() == 1) {
      for (std::size_t j = 0; j < program_.free; ++j) program_.gains[j].slopes[0] = rows[0][j];
      program_.constant = rows[0].back();
    } else {
      program_.scale += Rounding::underflow;
      program_.gains[program_.free - 1].slopes[0] = program_.scale;
      for (const Form& row : rows) add_variable(Gain::linear(4), 1 / program_.scale, row, 0)[program_.free - 1] = -1;
    }
    return {program_.gains, program_.free, forms_};
  }

 private:
  /// A factor for each free variable, and a constant.
  using Form = std::vector<double>;

  [[nodiscard]] double weight(const ShrunkNetwork::Layer& layer, std::size_t from, std::size_t to) const {
    return network_.weights[layer.start + from * layer.count + to - layer.first];
  }

  [[nodiscard]] Form sum_of(const ShrunkNetwork::Layer& layer, std::size_t v) const {
    Form form(program_.free + 1);
    form.back() = weight(layer, 0, v);
    for (std::size_t u = layer.first_source; u < std::min(layer.first, program_.first_single); ++u) {
      const double w = weight(layer, u, v);
      const Bounds side = program_.lagrangian.arguments()[u];
      const Kink& kink = program_.kinks[u];
      const bool is_input = u < network_.first_neuron();
      form[u - 1] += w * (is_input ? side.approx_width() : kink.turn * kink.width);
      form.back() += w * (is_input ? side.lower : kink.value - kink.slope * kink.at);
      for (std::size_t j = 0; j < form.size() && kink.slope != 0; ++j) form[j] += w * kink.slope * sums_[u][j];
    }
    return form;
  }

  /// The variable factor * form + constant. It returns the new row.
  double* add_variable(const Gain& gain, double factor, const Form& form, double constant) {
    program_.gains.push_back(gain);
    for (const double entry : form) forms_.push_back(factor * entry);
    forms_.back() += constant;
    return &forms_[forms_.size() - form.size()];
  }

  void add_neuron(std::size_t v, Form sum) {
    Kink& kink = program_.kinks[v];
    const double start = kink.at / kink.width;
    if (v >= program_.first_single) {
      kink.weight = weight(network_.layers.back(), v, network_.unit_of_row(program_.rows[0]));
      kink.above = program_.gains.size();
      program_.scale += std::abs(kink.weight * kink.turn * kink.width);
      add_variable(kink.gain(), 1 / kink.width, sum, kink.share - start);
      return;
    }
    const double rest = 1 - kink.share;
    kink.above = v - 1;
    kink.below = program_.gains.size();
    program_.gains[kink.above] = Gain::linear(rest);
    add_variable(Gain::linear(kink.share), -1 / kink.width, sum, start)[kink.above] = 1;
    add_variable(Gain::linear(kink.share * rest), -rest / kink.width, sum, rest * start)[kink.above] = 1;
    sums_[v] = std::move(sum);
  }

  Program& program_;
  const ShrunkNetwork& network_ = program_.lagrangian.network();
  std::vector<Form> sums_;
  std::vector<double> forms_;
};

class Simplex final : public Steering {
 public:
  explicit Simplex(Program program)
      : tableau_(ProgramWriter(program).run()), program_(std::make_shared<Program>(std::move(program))) {}

  [[nodiscard]] std::unique_ptr<Steering> split(std::size_t unit, const Neuron& /*neuron*/,
                                                bool is_above) const override {
    auto part = std::make_unique<Simplex>(*this);
    const auto [variable, gain] = narrowing(unit, is_above);
    part->tableau_.narrow(variable, gain);
    return part;
  }

  [[nodiscard]] Result bound(Neurons neurons, Sweep& sweep, const Budget& budget) override {
    const Lagrangian& lagrangian = program_->lagrangian;
    tableau_.work = static_cast<double>(bytes());
    // The program leaves out the units' errors, so the rigorous bound may ask for more.
    double level = -1e-9 * program_->scale - program_->constant;
    for (int tries = 0; tries < 3; ++tries) {
      tableau_.solve(level, budget);
      certify(neurons, sweep);
      tableau_.work += 4 * lagrangian.work(lagrangian.row_layer());
      if (sweep.bounds[0] < 0) return {sweep.bounds[0], {}, tableau_.work};
      if (tableau_.bound() > level) break;
      level = tableau_.bound() - 2 * sweep.bounds[0];
    }
    for (std::size_t u = 1; u < lagrangian.network().first_neuron(); ++u) {
      const Bounds side = lagrangian.arguments()[u];
      const double share = tableau_.value(u - 1);
      sweep.values[u] = share > 0 ? side.clamp(side.lower + share * side.approx_width()) : side.lower;
    }
    const std::optional<Cut> cut = best_cut(neurons, sweep);
    return {sweep.bounds[0], cut, tableau_.work};
  }

  [[nodiscard]] std::size_t bytes() const override { return tableau_.bytes(); }

 private:
  [[nodiscard]] std::pair<std::size_t, Gain> narrowing(std::size_t unit, bool is_above) const {
    const Kink& kink = program_->kinks[unit];
    if (!kink.below) return {kink.above, kink.gain(is_above)};
    const std::size_t variable = is_above ? *kink.below : kink.above;
    return {variable, Gain::linear(0, program_->gains[variable].slopes[0])};
  }

  void certify(Neurons neurons, Sweep& sweep) const {
    const Program& program = *program_;
    const ShrunkNetwork& network = program.lagrangian.network();
    std::fill(sweep.multipliers.begin() + std::ssize(program.kinks), sweep.multipliers.end(), 0);
    for (std::size_t k = 0; k < program.rows.size(); ++k) {
      const double weight = program.rows.size() == 1 ? 1 : tableau_.price(program.first_excess + k) / program.scale;
      sweep.multipliers[network.unit_of_row(program.rows[k])] = weight > 0 ? weight : 0;
    }
    const auto choose = [&](std::size_t /*column*/, std::size_t v, double coefficient) {
      const Kink& kink = program.kinks[v];
      double multiplier = tableau_.price(kink.above) / kink.width;
      if (kink.below) {
        const double price = tableau_.price(*kink.below) + (1 - kink.share) * tableau_.price(*kink.below + 1);
        multiplier = coefficient * kink.slope - price / kink.width;
      }
      const Fan& fan = neurons[v]->fan(coefficient);
      const double pull = multiplier - coefficient * fan.lines[0].slope;
      const double reach = coefficient * (fan.lines[fan.count - 1].slope - fan.lines[0].slope);
      const double position = pull * reach > 0 ? std::min(pull / reach, 1.0) : 0;
      return Choice{position, pull - position * reach};
    };
    program.lagrangian.bound(program.lagrangian.row_layer(), neurons, sweep, choose);
  }

  /// The split after which the bounds of both parts fall most in one step.
  std::optional<Cut> best_cut(Neurons neurons, const Sweep& sweep) {
    std::vector<std::pair<double, std::size_t>> losses;
    losses.reserve(neurons.size());
    for (std::size_t v = program_->lagrangian.network().first_neuron(); v < program_->kinks.size(); ++v) {
      const Kink& kink = program_->kinks[v];
      if (neurons[v]->is_split || (!kink.below && kink.weight * kink.turn <= 0)) continue;
      const double above = tableau_.value(kink.above);
      const double gap = kink.below ? std::min(above, tableau_.value(*kink.below))
                                    : std::min(above * (1 - kink.share), (1 - above) * kink.share);
      const double weight = std::abs(sweep.coefficients[v] * kink.turn) + 1e-100;
      if (gap > 1e-12) losses.emplace_back(weight * kink.width * kink.share * (1 - kink.share), v);
    }
    const std::span tried = std::span(losses).first(std::min(tried_splits, losses.size()));
    std::ranges::partial_sort(losses, losses.begin() + std::ssize(tried), std::greater());
    std::optional<Cut> cut;
    double best = 0;
    for (const auto& [loss, v] : tried) {
      double merit = 1;
      for (const bool is_above : {false, true}) {
        const auto [variable, gain] = narrowing(v, is_above);
        merit *= tableau_.fall_after(variable, gain, sweep.bounds[0]) + 0.3 * loss;
      }
      if (!cut || merit > best) best = merit, cut = Cut{v, program_->kinks[v].at};
    }
    return cut;
  }

  Tableau tableau_;
  std::shared_ptr<const Program> program_;
};

}  // namespace

std::unique_ptr<Steering> simplex(const Lagrangian& lagrangian, const RowList& rows, Neurons neurons) {
  const ShrunkNetwork& network = lagrangian.network();
  Program program{lagrangian, rows, std::vector<Kink>(network.first_row()), network.first_row()};
  if (rows.size() == 1 && lagrangian.row_layer() > 0)
    program.first_single = network.layers[lagrangian.row_layer() - 1].first;
  program.free = program.first_single - (rows.size() == 1 ? 1 : 0);
  const std::size_t equations = network.first_row() + program.first_single - 2 * network.first_neuron() + rows.size();
  if (equations * program.free > most_entries) return {};
  for (std::size_t v = network.first_neuron(); v < network.first_row(); ++v) {
    const std::optional<Kink> kink = kink_of(*neurons[v]);
    if (!kink) return {};
    program.kinks[v] = *kink;
  }
  return std::make_unique<Simplex>(std::move(program));
}

}  // namespace squasher::regions
