#include "regions/climb.hpp"

#include "squasher/evaluate/points.hpp"

namespace squasher::regions {

std::size_t Climber::batch() const { return std::clamp<std::size_t>((std::size_t{1} << 17) / rounded_.widest, 4, 64); }

void Climber::count_sweep(std::size_t columns) { work_ += static_cast<double>(columns + 8) * rounded_.work.back(); }

std::pair<double, const Row*> Climber::lowest(std::uint32_t goal, const std::vector<double>& inputs,
                                              const std::vector<double>& outputs, std::size_t column) const {
  std::pair<double, const Row*> lowest{infinity, nullptr};
  for (const std::uint32_t place : goals_.goals[goal]) {
    const Row& row = goals_.rows[place];
    const double value = row.approximate(&inputs[column], &outputs[column], inputs.size() / box_.size());
    if (lowest.second == nullptr || value < lowest.first) lowest = {value, &row};
  }
  return lowest;
}

std::vector<Peak> Climber::sample(std::span<const std::uint32_t> wanted, std::size_t count, RandomStream& random) {
  std::vector<Peak> peaks(wanted.size());
  for (std::size_t done = 0; done < count && (done == 0 || !budget_.is_cut_short()); done += batch()) {
    const std::size_t columns = std::min(batch(), count - done);
    std::vector<double> inputs(box_.size() * columns);
    const double on_a_face = random.uniform(0.1, 0.4);
    for (std::size_t j = 0; j < inputs.size(); ++j) {
      const Bounds side = box_[j / columns];
      const double share = std::clamp((random.uniform() - on_a_face) / (1 - 2 * on_a_face), 0.0, 1.0);
      inputs[j] = side.clamp(side.lower * (1 - share) + side.upper * share);
    }
    const std::vector<double> outputs = graph_outputs(rounded_.graph, rounded_.weights, inputs);
    count_sweep(columns);
    work_ += static_cast<double>(100 * columns * (wanted.size() + box_.size()));
    for (std::size_t g = 0; g < wanted.size(); ++g) {
      std::optional<std::size_t> best;
      for (std::size_t k = 0; k < columns; ++k) {
        const double value = lowest(wanted[g], inputs, outputs, k).first;
        if (value > peaks[g].value) peaks[g].value = value, best = k;
      }
      if (!best && !peaks[g].point.empty()) continue;
      peaks[g].goal = wanted[g];
      peaks[g].point.resize(box_.size());
      for (std::size_t j = 0; j < box_.size(); ++j) peaks[g].point[j] = inputs[j * columns + best.value_or(0)];
    }
  }
  return peaks;
}

void Climber::climb(std::span<Peak> peaks, int steps, double stride) {
  for (std::size_t first = 0; first < peaks.size(); first += batch()) {
    climb_together(peaks.subspan(first, std::min(batch(), peaks.size() - first)), steps, stride);
  }
}

// Each coordinate moves by its own stride, which grows while the slope keeps its sign and shrinks when it turns.
void Climber::climb_together(std::span<Peak> peaks, int steps, double stride) {
  const Graph& graph = rounded_.graph;
  const std::size_t columns = peaks.size();
  std::vector<double> inputs(box_.size() * columns);
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    inputs[j] = peaks[j % columns].point[j / columns] = box_[j / columns].clamp(peaks[j % columns].point[j / columns]);
  }
  std::vector<double> strides(inputs.size(), 0.0);
  for (int step = 0;; ++step) {
    const bool is_last = step == steps || budget_.is_cut_short();
    Points<double> points{.weights = rounded_.weights, .keeps_slopes = !is_last};
    const auto forward = sweep_forward(graph, points, {inputs}, is_last ? Keep::output : Keep::all);
    count_sweep(columns);
    std::vector<double> seed(graph.outputs() * columns);
    std::vector<const Row*> rows(columns);
    for (std::size_t k = 0; k < columns; ++k) {
      const auto [value, row] = lowest(peaks[k].goal, inputs, forward.back().values, k);
      rows[k] = row;
      for (const auto [unit, weight] : row->outputs) seed[unit * columns + k] = weight;
      if (step > 0 && !(value > peaks[k].value)) continue;
      peaks[k].value = std::isnan(value) ? -infinity : value;
      for (std::size_t j = 0; j < box_.size(); ++j) peaks[k].point[j] = inputs[j * columns + k];
    }
    if (is_last) return;

    Derivatives<double> derivatives{rounded_.weights, forward};
    std::vector<double> slopes = sweep_backward(graph, derivatives, graph.output_node(), std::move(seed));
    count_sweep(columns);
    for (std::size_t k = 0; k < columns; ++k) {
      for (const auto [unit, weight] : rows[k]->inputs) slopes[unit * columns + k] += weight;
    }
    for (std::size_t j = 0; j < inputs.size(); ++j) {
      if (!(std::abs(slopes[j]) > 0)) continue;
      const double length = strides[j] == 0 ? stride : std::abs(strides[j]) * (slopes[j] * strides[j] > 0 ? 1.2 : 0.5);
      strides[j] = std::copysign(std::min(length, 0.5), slopes[j]);
      const Bounds side = box_[j / columns];
      inputs[j] = side.clamp(inputs[j] + (strides[j] * side.upper - strides[j] * side.lower));
    }
  }
}

}  // namespace squasher::regions
