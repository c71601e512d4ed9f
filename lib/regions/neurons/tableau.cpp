#include "regions/neurons/tableau.hpp"

#include "regions/neurons/kernels.hpp"

namespace squasher::regions {
namespace {

constexpr double least_distance = 1e-10;
constexpr double least_entry = 1e-11;

/// Of a multiple of four numbers, leaving out NaN.
double least_of(std::span<const double> numbers) {
  std::array<double, 4> least{infinity, infinity, infinity, infinity};
  for (std::size_t j = 0; j < numbers.size(); j += 4) {
    for (std::size_t k = 0; k < 4; ++k) least[k] = std::min(least[k], numbers[j + k]);
  }
  return std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
}

std::uint8_t best_point(const Gain& gain, double price) {
  return price >= gain.slopes[0] ? 0 : price >= gain.slopes[1] ? 1 : 2;
}

Bounds piece_of(const Gain& gain, std::size_t place) { return {gain.points[place], gain.points[place + 1]}; }

}  // namespace

double Tableau::Variable::gain_at(double value) const {
  if (place <= (is_basic ? 0 : 1)) return gain.start + gain.slopes[0] * (value - gain.points[0]);
  return gain.start + gain.slopes[0] * (gain.points[1] - gain.points[0]) + gain.slopes[1] * (value - gain.points[1]);
}

Tableau::Variable Tableau::Variable::narrowed(const Gain& narrower) const {
  const std::uint8_t piece = narrower.slopes[0] == gain.slopes[0] ? 0 : 1;
  return {narrower, price, line, is_basic ? piece : best_point(narrower, price), is_basic};
}

Tableau::Tableau(std::span<const Gain> gains, std::size_t free, std::span<const double> forms)
    : stride_((free + 3) / 4 * 4), entries_((gains.size() - free) * stride_) {
  for (std::uint32_t v = 0; v < gains.size(); ++v) {
    std::vector<std::uint32_t>& list = v < free ? others_ : basic_;
    variables_.push_back(
        {gains[v], v < free ? 0 : gains[v].slopes[0], static_cast<std::uint32_t>(list.size()), 0, v >= free});
    list.push_back(v);
  }
  for (std::size_t row = 0; row < basic_.size(); ++row) {
    const double* form = &forms[row * (free + 1)];
    std::copy_n(form, free, entries_.data() + row * stride_);
    for (std::size_t j = 0; j < free; ++j) variables_[j].price -= variables_[free + row].price * form[j];
    values_.push_back(form[free]);
    pieces_.push_back(piece_of(gains[free + row], 0));
  }
  for (std::size_t j = 0; j < free; ++j) {
    variables_[j].place = best_point(gains[j], variables_[j].price);
    shift(j, value(j));
  }
}

double Tableau::value(std::size_t variable) const {
  const Variable& v = variables_[variable];
  return v.is_basic ? values_[v.line] : v.gain.points[v.place];
}

double Tableau::bound() const {
  double total = 0;
  for (std::size_t v = 0; v < variables_.size(); ++v) total += variables_[v].gain_at(value(v));
  return total;
}

void Tableau::narrow(std::size_t variable, const Gain& gain) {
  const double before = value(variable);
  const Variable& v = variables_[variable] = variables_[variable].narrowed(gain);
  if (v.is_basic) {
    pieces_[v.line] = piece_of(gain, v.place);
  } else {
    shift(v.line, value(variable) - before);
  }
}

double Tableau::fall_after(std::size_t variable, const Gain& gain, double enough) {
  const Variable& before = variables_[variable];
  const Variable after = before.narrowed(gain);
  if (!before.is_basic) {
    const double point = gain.points[after.place];
    return std::min(enough,
                    before.gain_at(value(variable)) - after.gain_at(point) - before.price * (value(variable) - point));
  }
  return std::min(longest_step(after, enough).fall, enough);
}

void Tableau::solve(double level, const Budget& budget) {
  double room = bound() - level;
  for (std::size_t count = 1; room > 0 && count < 20 * variables_.size(); ++count) {
    const std::optional<std::size_t> row = worst_row();
    if (!row || (count % 64 == 0 && budget.is_cut_short())) return;
    const Step step = longest_step(variables_[basic_[*row]], room);
    take(*row, step);
    room -= step.fall;
  }
}

/// By the steepest edge: the distance from its piece over the length of its row.
std::optional<std::size_t> Tableau::worst_row() {
  const VectorKernels& kernels = vector_kernels();
  std::optional<std::size_t> worst;
  double steepest = 0;
  for (std::size_t row = 0; row < values_.size(); ++row) {
    const double distance = std::max(pieces_[row].lower - values_[row], values_[row] - pieces_[row].upper);
    if (!(distance > least_distance) || distance * distance <= steepest) continue;
    double square = 1;
    kernels.add_dots(entries_.data() + row * stride_, 1, stride_, entries_.data() + row * stride_, &square);
    if (distance * distance > steepest * square) steepest = distance * distance / square, worst = row;
  }
  return worst;
}

// As the basic variable's price moves, the others' prices reach slopes of their gains. Each then moves along that
// piece, which brings the basic one nearer to its own. The bound falls at the rate of the distance that is left. If
// some is left for ever, the equations cannot be met.
Tableau::Step Tableau::longest_step(const Variable& basic, double enough) {
  const Bounds piece = piece_of(basic.gain, basic.place);
  const double value = values_[basic.line];
  double distance = std::max(piece.lower - value, value - piece.upper);
  Step step{.sign = value < piece.lower ? 1.0 : -1.0};
  if (!(distance > 0)) return step;
  crossed_.clear();
  const double* entries = entries_.data() + basic.line * stride_;
  lengths_.assign(stride_ + 4, infinity);
  for (std::size_t j = 0; j < others_.size(); ++j) {
    const Variable& other = variables_[others_[j]];
    const double entry = step.sign * entries[j];
    const std::array<double, 4> slopes{infinity, other.gain.slopes[0], other.gain.slopes[1], -infinity};
    if (std::abs(entry) > least_entry)
      lengths_[j] = (other.price - slopes[other.place + (entry > 0 ? 1U : 0U)]) / entry;
  }
  const std::size_t own = others_.size();
  if (basic.place == (step.sign > 0 ? 1 : 0)) lengths_[own] = basic.gain.slopes[0] - basic.gain.slopes[1];
  work += 15 * static_cast<double>(others_.size());

  for (double length = least_of(lengths_); length < infinity; length = least_of(lengths_)) {
    const auto column = static_cast<std::size_t>(std::ranges::find(lengths_, length) - lengths_.begin());
    lengths_[column] = infinity;
    double relief = piece_of(basic.gain, 1U - basic.place).approx_width();
    if (column != own) {
      // The price of a variable at an outer point reaches both slopes in turn.
      const Variable& other = variables_[others_[column]];
      const double entry = step.sign * entries[column];
      const bool has_two = other.place != 1 && other.gain.slopes[1] > -infinity;
      const bool is_second = has_two && std::ranges::find(crossed_, column) != crossed_.end();
      const std::size_t next = entry > 0 ? other.place + (is_second ? 1U : 0U) : other.place - (is_second ? 2U : 1U);
      relief = std::abs(entry) * piece_of(other.gain, next).approx_width();
      if (has_two && !is_second) lengths_[column] = (other.price - other.gain.slopes[1 - next]) / entry;
    }
    crossed_.push_back(column);
    step.fall += distance * std::max(length - step.length, 0.0);
    step.length = std::max(length, step.length);
    distance -= relief;
    step.has_end = relief > 0 && distance <= least_distance / 2;
    if (step.has_end) return step;
  }
  const double more = std::max(4 * enough, step.fall);
  step.length += more / distance;
  step.fall += more;
  return step;
}

void Tableau::take(std::size_t row, const Step& step) {
  Variable& leaving = variables_[basic_[row]];
  const double* entries = entries_.data() + row * stride_;
  leaving.price += step.sign * step.length;
  for (std::size_t j = 0; j < others_.size(); ++j) variables_[others_[j]].price -= step.sign * step.length * entries[j];
  if (!step.has_end) return;

  const std::size_t own = others_.size();
  const std::size_t column = crossed_.back();
  for (const std::size_t passed : std::span(crossed_).first(crossed_.size() - (column == own ? 0 : 1))) {
    if (passed == own) {
      leaving.place ^= 1U;
      pieces_[row] = piece_of(leaving.gain, leaving.place);
      continue;
    }
    Variable& other = variables_[others_[passed]];
    const double before = other.gain.points[other.place];
    step.sign* entries[passed] > 0 ? ++other.place : --other.place;
    shift(passed, other.gain.points[other.place] - before);
  }
  if (column == own) return;

  Variable& entering = variables_[others_[column]];
  if (step.sign < 0) ++leaving.place;
  const double distance = (leaving.gain.points[leaving.place] - values_[row]) / entries[column];
  shift(column, distance);
  values_[row] = entering.gain.points[entering.place] + distance;
  if (step.sign * entries[column] < 0) --entering.place;
  pieces_[row] = piece_of(entering.gain, entering.place);
  std::swap(entering.line, leaving.line);
  std::swap(entering.is_basic, leaving.is_basic);
  std::swap(basic_[row], others_[column]);
  exchange(row, column);
}

void Tableau::shift(std::size_t column, double distance) {
  if (distance == 0) return;
  for (std::size_t row = 0; row < values_.size(); ++row) values_[row] += distance * entries_[row * stride_ + column];
}

/// Solves the row for the column's variable, and substitutes it into the other rows.
void Tableau::exchange(std::size_t row, std::size_t column) {
  double* solved = &entries_[row * stride_];
  const double inverse = 1 / solved[column];
  for (std::size_t j = 0; j < stride_; ++j) solved[j] *= -inverse;
  factors_.resize(values_.size());
  for (std::size_t i = 0; i < factors_.size(); ++i) factors_[i] = std::exchange(entries_[i * stride_ + column], 0);
  factors_[row] = 0;
  solved[column] = inverse;
  vector_kernels().add_outer(entries_.data(), factors_.size(), stride_, factors_.data(), solved);
  work += 3 * static_cast<double>(entries_.size()) + 30 * static_cast<double>(values_.size());
}

}  // namespace squasher::regions
