#include "io/onnx/folding.hpp"

#include <algorithm>
#include <concepts>
#include <map>
#include <numeric>
#include <utility>

namespace squasher::onnx_import {
namespace {

using Steps = std::deque<Step>;
using Weights = std::vector<Coefficient>;

/// A dense matrix of up to so many weights is cheaper than a node of its own for a rearrangement.
constexpr std::size_t small_matrix = 1 << 12;
/// The products, in a whole model, that may go into multiplying out two matrices in a row.
constexpr std::size_t max_merging_products = 1 << 20;

/// The steps that the terms come from, in rising order.
std::vector<Id> sources_of(const Terms& terms) {
  std::vector<Id> sources;
  for (const Term term : terms) {
    if (!term.is_constant() && (sources.empty() || sources.back() != term.step)) sources.push_back(term.step);
  }
  std::ranges::sort(sources);
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  return sources;
}

/// Whether the terms are all the units of one step in their order, whatever their lines.
bool is_whole_step(const Terms& terms, const Steps& steps) {
  const Id step = terms[0].step;
  if (terms[0].is_constant() || terms.size() != steps[step].size) return false;
  for (Id unit = 0; unit < terms.size(); ++unit) {
    if (!terms[unit].shares_unit({step, unit})) return false;
  }
  return true;
}

bool has_lines(const Terms& terms) {
  return std::ranges::any_of(terms, [](Term term) { return term.line != 0 || (term.is_constant() && term != Term{}); });
}

/// The greatest length such that the terms fall into runs of it, each of one form.
std::size_t run_length(const Terms& terms) {
  std::size_t length = terms.size();
  for (std::size_t i = 1; i < terms.size() && length > 1; ++i) {
    if (terms[i].form() != terms[i - 1].form()) length = std::gcd(length, i);
  }
  return length;
}

Affine* dense_of(Step& step) {
  auto* affine = std::get_if<Affine>(&step.operation);
  return affine != nullptr && affine->groups == 1 && affine->windows.axes.empty() ? affine : nullptr;
}

bool reads_padding(const WindowAxis& axis) {
  return axis.padding > 0 || (axis.outputs - 1) * axis.stride + (axis.taps - 1) * axis.dilation >= axis.inputs;
}

std::span<Coefficient> row_of(Weights& weights, const Affine& affine, std::size_t row) {
  return std::span(weights).subspan(row * affine.row_size(), affine.row_size());
}

void map_row(std::span<Coefficient> row, const Line& line) {
  if (!line.scale.is(1)) {
    for (Coefficient& weight : row) weight = line.scale * weight;
  }
  row[0] = row[0] + line.shift;
}

/// Per step, how many operands read it on the way to the last step. One that is not needed has 0.
std::vector<std::size_t> count_readers(const Steps& steps) {
  std::vector<std::size_t> readers(steps.size(), 0);
  readers.back() = 1;
  for (std::size_t id = steps.size(); id-- > 0;) {
    if (readers[id] == 0) continue;
    for (const Terms& operand : steps[id].operands) {
      for (const Id source : sources_of(operand)) ++readers[source];
    }
  }
  return readers;
}

class Folding {
 public:
  explicit Folding(Builder& builder) : builder_(builder), steps_(builder.steps()), readers_(count_readers(steps_)) {}

  void run() {
    fold_lines_into_rows();
    for (std::size_t id = 1; id < steps_.size(); ++id) {
      if (readers_[id] == 0) continue;
      Step& step = steps_[id];
      for (Terms& operand : step.operands) choose_rows(operand);
      if (const auto* affine = std::get_if<Affine>(&step.operation)) fold_lines_into_columns(step, *affine);
      if (Affine* dense = dense_of(step)) {
        arrange_columns(step, *dense);
        merge(step, *dense);
      }
    }
  }

 private:
  /// Calls visit(term, row) for each needed term that reads a row of an affine step.
  template <std::invocable<Term&, std::size_t> Visit>
  void for_each_row_reader(const Visit& visit) {
    std::vector<std::size_t> positions;
    for (const Step& step : steps_) {
      const auto* affine = std::get_if<Affine>(&step.operation);
      positions.push_back(affine == nullptr ? 0 : affine->windows.outputs());
    }
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      if (readers_[id] == 0) continue;
      for (Terms& operand : steps_[id].operands) {
        for (Term& term : operand) {
          if (!term.is_constant() && positions[term.step] > 0) visit(term, term.unit / positions[term.step]);
        }
      }
    }
  }

  /// A row takes over the line that all its readers were made from: its bias, or a batch normalisation.
  void fold_lines_into_rows() {
    std::vector<std::vector<std::optional<Id>>> shared(steps_.size());
    for_each_row_reader([&](const Term& term, std::size_t row) {
      auto& lines = shared[term.step];
      if (lines.size() <= row) lines.resize(row + 1);
      lines[row] = builder_.common_line(lines[row].value_or(term.line), term.line);
    });
    for (std::size_t id = 0; id < steps_.size(); ++id) {
      for (std::size_t row = 0; row < shared[id].size(); ++row) {
        const Affine& affine = std::get<Affine>(steps_[id].operation);
        const Line line = builder_.line_from(0, shared[id][row].value_or(0));
        if (!line.scale.is(1)) builder_.charge(long_number_work * affine.row_size());
        map_row(row_of(steps_[id].weights, affine, row), line);
      }
    }
    std::map<std::pair<Id, Id>, Id> rests;
    for_each_row_reader([&](Term& term, std::size_t row) {
      const Id folded = shared[term.step][row].value_or(0);
      if (term.line == folded) {
        term.line = 0;
      } else if (folded != 0) {
        const auto [rest, is_new] = rests.try_emplace({folded, term.line});
        if (is_new) rest->second = builder_.mapped(Term{term.step}, builder_.line_from(folded, term.line)).line;
        term.line = rest->second;
      }
    });
  }

  /// The step that the terms come from, if it is dense and nothing else reads it.
  Step* own_dense_source(const Terms& terms) {
    const std::vector<Id> sources = sources_of(terms);
    const bool found = sources.size() == 1 && readers_[sources[0]] == 1 && dense_of(steps_[sources[0]]) != nullptr;
    return found ? &steps_[sources[0]] : nullptr;
  }

  /// A dense step gets just the rows that its one reader wants, in that order.
  void choose_rows(Terms& operand) {
    Step* source = own_dense_source(operand);
    if (source == nullptr || (is_whole_step(operand, steps_) && !has_lines(operand))) return;
    Affine& dense = *dense_of(*source);
    if (operand.size() * dense.row_size() > std::max(source->weights.size(), small_matrix)) return;
    builder_.charge(operand.size() * dense.row_size());
    Weights weights(operand.size() * dense.row_size());
    for (std::size_t i = 0; i < operand.size(); ++i) {
      const std::span<Coefficient> row = row_of(weights, dense, i);
      if (!operand[i].is_constant()) std::ranges::copy(row_of(source->weights, dense, operand[i].unit), row.begin());
      map_row(row, builder_.line_of(operand[i]));
    }
    source->weights = std::move(weights);
    source->size = dense.neurons = operand.size();
    operand = units_of(sources_of(operand)[0], operand.size());
  }

  /// The lines before an affine step go into its weights, if each channel has one and no shift meets the padding.
  void fold_lines_into_columns(Step& step, const Affine& affine) {
    Terms& operand = step.operands[0];
    const std::size_t positions = affine.windows.inputs();
    if (!has_lines(operand) || run_length(operand) % positions != 0) return;
    std::vector<Line> lines;
    Coefficient shifts;
    for (std::size_t first = 0; first < operand.size(); first += positions) {
      lines.push_back(builder_.line_of(operand[first]));
      shifts = shifts + lines.back().shift;
      if (!lines.back().shift.is(0) && std::ranges::any_of(affine.windows.axes, reads_padding)) return;
    }
    // Shifts with many different denominators make every bias too long to stay exact. Finding that out row by row is
    // slow.
    if (!shifts.is_exact()) {
      for (Line& line : lines) line = {line.scale.enclosed(), line.shift.enclosed()};
    }
    builder_.charge(long_number_work * affine.weight_count());
    const std::size_t taps = affine.windows.taps();
    for (std::size_t index = 0; index < affine.rows(); ++index) {
      const std::span<Coefficient> row = row_of(step.weights, affine, index);
      const Line* of_group = &lines[index / affine.neurons * affine.inputs];
      // Neighbours mostly share their shift, which then takes one product and not one each.
      Coefficient sum;
      for (std::size_t column = 0; column + 1 < row.size(); ++column) {
        const Line& line = of_group[column / taps];
        if (!line.shift.is(0)) sum = sum + row[1 + column];
        if (column + 2 == row.size() || !line.shift.is(of_group[(column + 1) / taps].shift)) {
          row[0] = row[0] + std::exchange(sum, {}) * line.shift;
        }
        row[1 + column] = row[1 + column] * line.scale;
      }
    }
    for (Term& term : operand) term = term.is_constant() ? Term{} : Term{term.step, term.unit};
  }

  /// A dense step reads its source as it stands, unless that would fill it with zeros.
  void arrange_columns(Step& step, Affine& dense) {
    Terms& operand = step.operands[0];
    const std::vector<Id> sources = sources_of(operand);
    if (sources.size() != 1 || is_whole_step(operand, steps_)) return;
    const Affine arranged{steps_[sources[0]].size, dense.neurons};
    if (arranged.weight_count() > std::max(dense.weight_count(), small_matrix)) return;
    builder_.charge(arranged.weight_count());
    Weights weights(arranged.weight_count());
    for (std::size_t index = 0; index < dense.neurons; ++index) {
      const std::span<Coefficient> from = row_of(step.weights, dense, index);
      const std::span<Coefficient> to = row_of(weights, arranged, index);
      to[0] = from[0];
      for (std::size_t i = 0; i < operand.size(); ++i) {
        if (!operand[i].is_constant()) to[1 + operand[i].unit] = to[1 + operand[i].unit] + from[1 + i];
      }
    }
    step.weights = std::move(weights);
    dense = arranged;
    operand = units_of(sources[0], arranged.inputs);
  }

  /// Multiplies out two matrices in a row.
  void merge(Step& step, Affine& dense) {
    Step* source = own_dense_source(step.operands[0]);
    if (source == nullptr || !is_whole_step(step.operands[0], steps_)) return;
    const Affine& inner = *dense_of(*source);
    const std::size_t products = dense.neurons * inner.weight_count();
    if (products > merging_left_) return;
    merging_left_ -= products;
    const Affine merged{inner.inputs, dense.neurons};
    Weights weights(merged.weight_count());
    for (std::size_t index = 0; index < dense.neurons; ++index) {
      const std::span<Coefficient> factors = row_of(step.weights, dense, index);
      const std::span<Coefficient> to = row_of(weights, merged, index);
      to[0] = factors[0];
      for (std::size_t k = 0; k < inner.neurons; ++k) {
        if (factors[1 + k].is(0)) continue;
        const std::span<Coefficient> from = row_of(source->weights, inner, k);
        for (std::size_t i = 0; i < to.size(); ++i) to[i] = to[i] + factors[1 + k] * from[i];
      }
    }
    step.weights = std::move(weights);
    dense = merged;
    step.operands = source->operands;
  }

  Builder& builder_;
  Steps& steps_;
  std::vector<std::size_t> readers_;
  std::size_t merging_left_ = max_merging_products;
};

/// Writes the steps as nodes.
class Emission {
 public:
  explicit Emission(Builder& builder)
      : builder_(builder), steps_(builder.steps()), graph_(steps_[0].size), nodes_(steps_.size(), 0) {}

  Graph run() && {
    const std::vector<std::size_t> readers = count_readers(steps_);
    for (std::size_t id = 1; id + 1 < steps_.size(); ++id) {
      if (readers[id] == 0) continue;
      std::vector<NodeId> operands;
      for (const Terms& operand : steps_[id].operands) operands.push_back(node_for(operand));
      nodes_[id] = graph_.add(steps_[id].operation, std::move(operands));
      weights_.push_back(std::move(steps_[id].weights));
    }
    const Terms& outputs = steps_.back().operands[0];
    if (node_for(outputs) == 0) with_lines(0, outputs);
    const auto is_exact = [](const Weights& weights) { return std::ranges::all_of(weights, &Coefficient::is_exact); };
    if (std::ranges::all_of(weights_, is_exact)) {
      graph_.set_weights(weights_as(&Coefficient::exact));
    } else {
      graph_.set_weights(weights_as(&Coefficient::enclosure));
    }
    return std::move(graph_);
  }

 private:
  NodeId node_for(const Terms& terms) {
    const bool is_whole = is_whole_step(terms, steps_);
    if (is_whole && !has_lines(terms)) return nodes_[terms[0].step];
    const auto [made, is_new] = made_.try_emplace(terms);
    if (!is_new) return made->second;
    if (is_whole) return made->second = with_lines(nodes_[terms[0].step], terms);
    std::vector<Id> sources = sources_of(terms);
    if (sources.empty()) sources.push_back(0);
    if (!has_lines(terms)) return made->second = rearranged(terms, sources);
    const bool is_small = sources.size() == 1 && terms.size() * steps_[sources[0]].size <= small_matrix / 16;
    return made->second = is_small ? as_dense(terms, sources[0]) : with_lines(rearranged(terms, sources), terms);
  }

  NodeId rearranged(const Terms& terms, const std::vector<Id>& sources) {
    Rearrangement rearrangement{std::vector<Rearrangement::Source>(terms.size())};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (terms[i].is_constant()) continue;
      const auto place = std::ranges::lower_bound(sources, terms[i].step) - sources.begin();
      rearrangement.sources[i] = {static_cast<std::uint32_t>(place), terms[i].unit};
    }
    std::vector<NodeId> operands(sources.size());
    std::ranges::transform(sources, operands.begin(), [&](Id source) { return nodes_[source]; });
    return graph_.add(std::move(rearrangement), std::move(operands));
  }

  /// A scale and a shift per channel.
  NodeId with_lines(NodeId units, const Terms& terms) {
    const std::size_t positions = run_length(terms);
    Weights& weights = weights_.emplace_back();
    for (std::size_t first = 0; first < terms.size(); first += positions) {
      const Line line = builder_.line_of(terms[first]);
      weights.insert(weights.end(), {line.shift, line.scale});
    }
    const Windows windows = positions > 1 ? Windows::pointwise(positions) : Windows{};
    return graph_.add(Affine{.groups = terms.size() / positions, .windows = windows}, {units});
  }

  NodeId as_dense(const Terms& terms, Id source) {
    const Affine dense{steps_[source].size, terms.size()};
    Weights& weights = weights_.emplace_back(dense.weight_count());
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const std::span<Coefficient> row = row_of(weights, dense, i);
      if (!terms[i].is_constant()) row[1 + terms[i].unit] = 1.0;
      map_row(row, builder_.line_of(terms[i]));
    }
    return graph_.add(dense, {nodes_[source]});
  }

  template <std::copyable T>
  std::vector<T> weights_as(T (Coefficient::*convert)() const) {
    std::vector<T> all;
    all.reserve(graph_.weight_count());
    for (Weights& weights : weights_) {
      for (std::size_t i = 0; i < weights.size(); ++i) {
        if (std::same_as<T, Exact> && weights[i].is_double()) {
          all.emplace_back(weights[i].to_double());
        } else {
          all.push_back(i > 0 && weights[i].is(weights[i - 1]) ? all.back() : (weights[i].*convert)());
        }
      }
      weights = Weights();
    }
    return all;
  }

  Builder& builder_;
  Steps& steps_;
  Graph graph_;
  /// By step.
  std::vector<NodeId> nodes_;
  std::map<Terms, NodeId> made_;
  /// By node.
  std::vector<Weights> weights_;
};

}  // namespace

Graph finish_graph(Builder& builder, Terms outputs) {
  // A last step that only reads.
  builder.steps().push_back({Input{}, {std::move(outputs)}});
  Folding(builder).run();
  return Emission(builder).run();
}

}  // namespace squasher::onnx_import
