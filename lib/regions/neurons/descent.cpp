#include "regions/neurons/steering.hpp"
#include "scalars/float_environment.hpp"
#include "squasher/evaluate/threads.hpp"

namespace squasher::regions {
namespace {

constexpr int steps_at_first = 60;
constexpr int steps_after_split = 24;
constexpr int steps_at_last = 600;
constexpr int steps_per_end = 10;

struct Setting {
  std::array<double, 2> positions = {};
  double pull = 0;

  Setting() = default;
  explicit Setting(const Neuron& neuron) : positions{neuron.fans[0].middle, neuron.fans[1].middle} {}
};

/// The direction of Adam, which is about 1 in size whatever the scale of the gradients.
class Moments {
 public:
  double direction(double gradient) {
    mean_ = square_ == 0 ? gradient : 0.6 * mean_ + 0.4 * gradient;
    square_ = square_ == 0 ? gradient * gradient : 0.9 * square_ + 0.1 * gradient * gradient;
    return square_ > 0 && square_ < infinity ? mean_ / std::sqrt(square_) : 0;
  }

 private:
  double mean_ = 0;
  double square_ = 0;
};

/// Lowers the bounds of a sweep whose top multipliers are set. The settings are laid out like its arrays.
class Stepper {
 public:
  Stepper(const Lagrangian& lagrangian, std::size_t top, Neurons neurons, Sweep& sweep, std::span<Setting> settings)
      : lagrangian_(lagrangian), top_(top), neurons_(neurons), sweep_(sweep), settings_(settings) {}

  void bound() {
    lagrangian_.bound(top_, neurons_, sweep_, [&](std::size_t column, std::size_t v, double coefficient) {
      const Setting& setting = settings_[column * sweep_.units + v];
      return Choice{setting.positions[coefficient > 0 ? 1 : 0], setting.pull};
    });
  }

  /// The bound is the maximum of a linear function, so its gradient is found by running its corner through the lines.
  void step(double rate, double pull_rate = 0) {
    lagrangian_.follow(top_, sweep_, [&](std::size_t column, std::size_t v, double z) {
      const std::size_t at = column * sweep_.units + v;
      const Neuron& neuron = *neurons_[v];
      const double coefficient = sweep_.coefficients[at];
      const std::size_t side = coefficient > 0 ? 1 : 0;
      const Fan& fan = neuron.fans[side];
      double& position = settings_[at].positions[side];
      const Line line = fan.at(position);
      if (fan.count > 1) {
        const Line* left = &fan.lines[fan.before(position)];
        const double rise = (left[1].slope - left->slope) * z + left[1].offset - left->offset;
        const double move = rate * moments_[at][side].direction(coefficient * rise);
        position = std::clamp(position - (fan.count > 2 ? move / 2 : move), 0.0, 1.0);
      }
      if (neuron.is_split) {
        double& pull = settings_[at].pull;
        const double end = pull > 0 ? neuron.z.lower : pull < 0 ? neuron.z.upper : neuron.z.clamp(z);
        const double scale =
            pull_rate + std::abs(pull) + sweep_.bounds[column] / lagrangian_.arguments()[v].approx_width();
        const double next = pull - scale * rate * moments_[at][2].direction(z - end);
        pull = next * pull < 0 ? 0 : next;
      }
      return line.slope * z + line.offset;
    });
  }

 private:
  const Lagrangian& lagrangian_;
  std::size_t top_;
  Neurons neurons_;
  Sweep& sweep_;
  std::span<Setting> settings_;
  std::vector<std::array<Moments, 3>> moments_ = std::vector<std::array<Moments, 3>>(settings_.size());
};

class Descent final : public Steering {
 public:
  Descent(const Lagrangian& lagrangian, const RowList& rows, Neurons neurons)
      : lagrangian_(lagrangian), rows_(rows), settings_(network_.units()), weights_(rows.size(), 1) {
    for (std::size_t v = network_.first_neuron(); v < network_.first_row(); ++v) settings_[v] = Setting(*neurons[v]);
  }

  [[nodiscard]] std::unique_ptr<Steering> split(std::size_t unit, const Neuron& neuron,
                                                bool /*is_above*/) const override {
    auto part = std::make_unique<Descent>(*this);
    part->settings_[unit] = Setting(neuron);
    part->steps_ = steps_after_split;
    return part;
  }

  /// Where no split is left, only more steps can help.
  [[nodiscard]] Result bound(Neurons neurons, Sweep& sweep, const Budget& budget) override {
    const Result first = descend(neurons, sweep, budget);
    if (first.bound < 0 || first.cut) return first;
    steps_ = steps_at_last;
    Result last = descend(neurons, sweep, budget);
    last.work += first.work;
    return last;
  }

  [[nodiscard]] std::size_t bytes() const override { return settings_.size() * sizeof(Setting); }

 private:
  Result descend(Neurons neurons, Sweep& sweep, const Budget& budget) {
    std::vector<Setting> settings = settings_;
    Stepper stepper(lagrangian_, lagrangian_.row_layer(), neurons, sweep, settings);
    std::fill(sweep.multipliers.begin() + std::ssize(lagrangian_.arguments()), sweep.multipliers.end(), 0);
    Result result;
    // The corners jump about, but their mean tends to a point of the part.
    std::vector<double> mean(network_.first_neuron());
    double rate = steps_ == steps_after_split ? 0.15 : 0.3;
    const double decay = std::pow(steps_, -1.0 / steps_);
    for (int step = 0; step <= steps_ && (step == 0 || !budget.is_cut_short()); ++step, rate *= decay) {
      for (std::size_t k = 0; k < rows_.size(); ++k) sweep.multipliers[network_.unit_of_row(rows_[k])] = weights_[k];
      stepper.bound();
      result.work += 8 * lagrangian_.work(lagrangian_.row_layer()) + 1e4;
      if (sweep.bounds[0] < result.bound) {
        result.bound = sweep.bounds[0];
        if (result.bound < 0) break;
        result.cut = widest_gap(neurons, sweep);
        settings_ = settings;
      }
      for (std::size_t u = 0; u < mean.size(); ++u) mean[u] += (sweep.values[u] - mean[u]) * 2 / (step + 2);
      stepper.step(rate, usual_pull(neurons, sweep));
      favour_lowest_rows(sweep, 3 * rate);
    }
    std::ranges::copy(mean, sweep.values.begin());
    return result;
  }

  /// The side that a bound does not use counts a little, since the split also confines the inputs.
  [[nodiscard]] std::optional<Cut> widest_gap(Neurons neurons, const Sweep& sweep) const {
    std::optional<Cut> cut;
    double best = 0;
    for (std::size_t v = network_.first_neuron(); v < network_.first_row(); ++v) {
      const double size = std::abs(sweep.coefficients[v]) + 1e-100;
      for (const Fan& fan : neurons[v]->fans) {
        const double merit = size * fan.gap * (&fan == &neurons[v]->fan(sweep.coefficients[v]) ? 1 : 0.05);
        if (merit > best && fan.gap > 0x1p-40 * neurons[v]->size) best = merit, cut = Cut{v, fan.widest};
      }
    }
    return cut;
  }

  /// Pulls are of the size of the split neurons' multipliers.
  [[nodiscard]] double usual_pull(Neurons neurons, const Sweep& sweep) const {
    double sum = 0;
    double count = 1e-9;
    for (std::size_t v = network_.first_neuron(); v < network_.first_row(); ++v) {
      if (!neurons[v]->is_split) continue;
      sum += std::abs(sweep.coefficients[v]) * neurons[v]->curve->slopes(lagrangian_.arguments()[v]).magnitude();
      ++count;
    }
    return sum / count;
  }

  void favour_lowest_rows(const Sweep& sweep, double rate) {
    std::vector<double> values;
    for (const std::uint32_t row : rows_) values.push_back(sweep.values[network_.unit_of_row(row)]);
    const auto [lowest, highest] = std::ranges::minmax(values);
    double total = 0;
    for (std::size_t k = 0; k < values.size(); ++k) {
      const double share = (values[k] - lowest) / (highest - lowest);
      total += weights_[k] *= share > 0 ? std::exp(-rate * share) : 1;
    }
    for (double& weight : weights_) weight = std::max(weight / total, 1e-9);
  }

  const Lagrangian& lagrangian_;
  const ShrunkNetwork& network_ = lagrangian_.network();
  const RowList& rows_;
  std::vector<Setting> settings_;
  /// Of the rows, and above 0.
  std::vector<double> weights_;
  int steps_ = steps_at_first;
};

/// For `count` neurons of layer `top`, from unit `first` on.
Box ranges_of(const Lagrangian& lagrangian, std::size_t top, Neurons neurons, std::size_t first, std::size_t count) {
  const ShrunkNetwork::Layer& layer = lagrangian.network().layers[top];
  Sweep sweep(2 * count, layer.first + layer.count);
  std::vector<Setting> settings(sweep.values.size());
  for (std::size_t column = 0; column < sweep.columns; ++column) {
    sweep.multipliers[column * sweep.units + first + column / 2] = column % 2 == 0 ? -1 : 1;
    for (std::size_t v = lagrangian.network().first_neuron(); v < layer.first; ++v) {
      settings[column * sweep.units + v] = Setting(*neurons[v]);
    }
  }
  Stepper stepper(lagrangian, top, neurons, sweep, settings);
  Box ranges(count);
  double rate = 0.4;
  for (int step = 0;; ++step, rate *= 0.8) {
    stepper.bound();
    for (std::size_t k = 0; k < count; ++k)
      ranges[k] = intersect(ranges[k], {-sweep.bounds[2 * k], sweep.bounds[2 * k + 1]});
    if (step == steps_per_end) return ranges;
    stepper.step(rate);
  }
}

}  // namespace

std::unique_ptr<Steering> descent(const Lagrangian& lagrangian, const RowList& rows, Neurons neurons) {
  return std::make_unique<Descent>(lagrangian, rows, neurons);
}

void tighten(const Lagrangian& lagrangian, std::span<Neuron> neurons, unsigned threads, Budget& budget) {
  constexpr std::size_t batch = 16;
  std::vector<const Neuron*> all;
  for (const Neuron& neuron : neurons) all.push_back(&neuron);
  for (std::size_t top = 1; top < lagrangian.row_layer() && !budget.is_over(); ++top) {
    const ShrunkNetwork::Layer& layer = lagrangian.network().layers[top];
    parallel_for((layer.count + batch - 1) / batch, threads, [&](std::size_t task, unsigned /*worker*/) {
      if (budget.is_cut_short()) return;
      const StandardFloatEnvironment environment;
      std::size_t v = layer.first + task * batch;
      for (const Bounds range : ranges_of(lagrangian, top, all, v, std::min(batch, layer.count - task * batch))) {
        neurons[v] = Neuron(*layer.curve, intersect(neurons[v].z, range));
        ++v;
      }
    });
    budget.spend(4 * steps_per_end * static_cast<double>(layer.count) * lagrangian.work(top));
  }
}

}  // namespace squasher::regions
