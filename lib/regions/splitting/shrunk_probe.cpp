#include "regions/splitting/shrunk_probe.hpp"

namespace squasher::regions {
namespace {

using Layer = ShrunkNetwork::Layer;

template <class T>
void grow(std::vector<T>& list, std::size_t size) {
  if (list.size() < size) list.resize(size);
}

}  // namespace

void ShrunkProbe::set_line(const Layer& layer, std::size_t unit, bool is_upper, Line line) {
  steered_[unit][is_upper ? 1 : 0] = line;
  const double bias = network().weights[layer.start + unit - layer.first];
  const double error = std::abs(line.slope) * network().errors[unit] + network().rounding.error(std::abs(line.offset));
  NeuronLines& lines = lines_[unit];
  (is_upper ? lines.upper_slope : lines.lower_slope) = line.slope;
  (is_upper ? lines.upper_offset : lines.lower_offset) = line.offset + line.slope * bias + (is_upper ? error : -error);
}

void ShrunkProbe::load(const ShrunkRegion& region, const Box& box) {
  kernels_ = &present_kernels();
  region_ = region;
  work = 0;
  is_steered_ = false;
  const std::size_t units = network().units() + ShrunkNetwork::overread;
  const std::size_t inputs = network().inputs.size();
  grow(relaxations_, units), grow(lines_, units), grow(steered_, units), grow(influences_, units * inputs);
  grow(values_, units), grow(sums_, units), grow(live_, units);
  grow(coefficients_, units * Lanes::count), grow(products_, units * Lanes::count);

  Box& z = region_.arguments;
  for (std::size_t j = 0; j < inputs; ++j) z[1 + j] = box[network().inputs[j]];
  for (std::size_t index = 0; index + 1 < network().layers.size(); ++index) {
    const Layer& layer = network().layers[index];
    for (std::size_t first = 0; first < layer.count; first += 4) {
      std::array<double, Lanes::count> maxima;
      work += static_cast<double>(
          kernels_->bound_four(network(), index, first, lines_.data(), z.data(), lanes(), maxima.data()));
      for (std::size_t k = 0; k < 4 && first + k < layer.count; ++k) {
        const std::size_t unit = layer.first + first + k;
        if (std::isfinite(maxima[k] + maxima[4 + k])) z[unit] = intersect(z[unit], {-maxima[4 + k], maxima[k]});
        for (std::size_t j = 0; j < inputs; ++j) {
          const double* both = &coefficients_[(1 + j) * Lanes::count + k];
          influences_[unit * inputs + j] = static_cast<float>(
              (std::abs(both[0]) + std::abs(both[4])) * z[1 + j].approx_width() / (z[unit].approx_width() + 1e-300));
        }
      }
    }
    for (std::size_t unit = layer.first; unit < layer.first + layer.count; ++unit) {
      relaxations_[unit] = layer.curve->relax(z[unit]);
      set_line(layer, unit, false, relaxations_[unit].lower);
      set_line(layer, unit, true, relaxations_[unit].upper);
    }
    work += static_cast<double>(layer.count) * (layer.curve->work() + 20 * static_cast<double>(inputs));
  }
}

ShrunkRegion ShrunkProbe::shrunk(const RowList& wanted) { return shrink(std::move(region_), relaxations_, wanted); }

double ShrunkProbe::ceiling(std::uint32_t row) const {
  const Layer& rows = network().layers.back();
  const std::size_t unit = network().unit_of_row(row);
  const double* weights = &network().weights[rows.start + unit - rows.first];
  double sum = weights[0] + network().errors[unit];
  double size = 0;
  for (std::size_t v = rows.first_source; v < rows.first; ++v) {
    const Bounds values = v < network().first_neuron() ? region_.arguments[v] : relaxations_[v].values;
    sum += std::max(weights[v * rows.count] * values.lower, weights[v * rows.count] * values.upper);
    size += std::abs(weights[v * rows.count]) * values.magnitude();
  }
  return sum + network().rounding.error(size);
}

void ShrunkProbe::clear_lanes() {
  std::fill_n(coefficients_.begin(), network().first_row() * Lanes::count, 0.0);
  constants_.fill(Rounding::underflow);
  row_errors_ = 0;
}

void ShrunkProbe::add_row(std::size_t lane, std::uint32_t row, double weight) {
  const Layer& rows = network().layers.back();
  const std::size_t unit = network().unit_of_row(row);
  const double* weights = &network().weights[rows.start + unit - rows.first];
  double* coefficients = &coefficients_[lane];
  for (std::size_t v = rows.first_source, end = rows.first, step = rows.count; v < end; ++v) {
    coefficients[v * Lanes::count] += weight * weights[v * step];
  }
  constants_[lane] += weight * (weights[0] + network().errors[unit]);
  row_errors_ += weight * network().errors[unit];
  work += 16 * static_cast<double>(rows.first);
}

LinearBounds ShrunkProbe::bound_each(const RowList& rows) {
  LinearBounds linear{std::vector<double>(inputs().size() * rows.size()), std::vector<double>(rows.size())};
  for (std::size_t first = 0; first < rows.size(); first += Lanes::count) {
    const std::size_t count = std::min(Lanes::count, rows.size() - first);
    clear_lanes();
    for (std::size_t k = 0; k < count; ++k) add_row(k, rows[first + k], 1);
    work += static_cast<double>(kernels_->substitute(network(), network().layers.size() - 1, lines_.data(), lanes()));
    std::copy_n(constants_.begin(), count, &linear.constants[first]);
    for (std::size_t j = 0; j < inputs().size(); ++j) {
      std::copy_n(&coefficients_[(1 + j) * Lanes::count], count, &linear.coefficients[j * rows.size() + first]);
    }
  }
  return linear;
}

LinearBounds ShrunkProbe::bound_sum(const RowList& rows, std::span<const double> weights) {
  clear_lanes();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (weights[k] > 0) add_row(0, rows[k], weights[k]);
  }
  work += static_cast<double>(kernels_->substitute(network(), network().layers.size() - 1, lines_.data(), lanes()));
  LinearBounds linear{std::vector<double>(inputs().size()), {constants_[0]}};
  for (std::size_t j = 0; j < inputs().size(); ++j) linear.coefficients[j] = coefficients_[(1 + j) * Lanes::count];
  return linear;
}

template <class Neuron>
void ShrunkProbe::run(std::span<const double> point, const Neuron& neuron) {
  std::ranges::copy(point, &values_[1]);
  for (const Layer& layer : network().layers) {
    kernels_->add_up(network(), layer, values_.data(), sums_.data());
    for (std::size_t k = 0; k < layer.count && layer.curve != nullptr; ++k) {
      values_[layer.first + k] = neuron(layer, layer.first + k, sums_[k]);
    }
    work += static_cast<double>(layer.count * (2 * (layer.first - layer.first_source) + 80));
  }
}

void ShrunkProbe::steer(std::span<const double> point, double step, const RowList& rows, std::span<double> values) {
  is_steered_ = true;
  run(point, [&](const Layer& layer, std::size_t unit, double z) {
    const double multiplier = coefficients_[unit * Lanes::count];
    const bool is_upper = multiplier > 0;
    Line line = steered_[unit][is_upper ? 1 : 0];
    const double value = line.slope * z + line.offset;
    if (multiplier != 0 && layer.curve->turn(line, is_upper, relaxations_[unit], region_.arguments[unit], z, step)) {
      set_line(layer, unit, is_upper, line);
      work += layer.curve->work();
    }
    return value;
  });
  for (std::size_t k = 0; k < rows.size(); ++k)
    values[k] = sums_[network().unit_of_row(rows[k]) - network().first_row()];
}

void ShrunkProbe::undo_steering() {
  if (!std::exchange(is_steered_, false)) return;
  for (const Layer& layer : network().layers) {
    for (std::size_t unit = layer.first; unit < layer.first + layer.count && layer.curve != nullptr; ++unit) {
      set_line(layer, unit, false, relaxations_[unit].lower);
      set_line(layer, unit, true, relaxations_[unit].upper);
    }
  }
}

// A neuron's slack is its multiplier times the mean distance of its lines.
bool ShrunkProbe::blame(const LinearBounds& /*bound*/, std::span<double> shares) const {
  std::ranges::fill(shares, 0.0);
  double slack = 0;
  double noise = row_errors_;
  for (std::size_t unit = network().first_neuron(); unit < network().first_row(); ++unit) {
    const double multiplier = std::abs(coefficients_[unit * Lanes::count]);
    if (multiplier == 0) continue;
    const Relaxation& relaxation = relaxations_[unit];
    const double middle = relaxation.under.from == 0 && relaxation.under.to == 0 && region_.arguments[unit].contains(0)
                              ? 0
                              : region_.arguments[unit].approx_middle();
    const double height =
        (relaxation.upper.slope - relaxation.lower.slope) * middle + relaxation.upper.offset - relaxation.lower.offset;
    const float* influences = influences_.data() + unit * shares.size();
    double total = 1e-30;
    for (std::size_t j = 0; j < shares.size(); ++j) total += influences[j];
    const double own = multiplier * height / total;
    for (std::size_t j = 0; j < shares.size(); ++j) shares[j] += own * influences[j];
    slack += multiplier * height;
    noise += multiplier * network().errors[unit];
  }
  return slack > noise;
}

double ShrunkProbe::approximate(std::span<const double> point, const RowList& rows) {
  run(point, [](const Layer& layer, std::size_t /*unit*/, double z) { return layer.curve->approximate(z); });
  double least = infinity;
  for (const std::uint32_t row : rows)
    least = std::min(sums_[network().unit_of_row(row) - network().first_row()], least);
  return least;
}

}  // namespace squasher::regions
