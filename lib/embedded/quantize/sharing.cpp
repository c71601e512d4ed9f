#include "embedded/quantize/sharing.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include "embedded/program/kernels.hpp"
#include "squasher/networks/linear_maps.hpp"
#include "squasher/networks/sweep.hpp"

namespace squasher::embedded {
namespace {

/// The forward domain. A value says where each unit's word was made: by an input, a row, a product or a zero.
struct Origins {
  using Value = std::vector<std::uint32_t>;
  using Step = ForwardStep<Value>;

  const std::vector<bool>& alike_terms;
  std::vector<Family> origins = {};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ties = {};

  std::uint32_t make(Family origin) {
    origins.push_back(origin);
    return static_cast<std::uint32_t>(origins.size() - 1);
  }
  void tie(std::uint32_t a, std::uint32_t b) {
    if (a != b) ties.emplace_back(a, b);
  }

  Value push(const Affine& affine, const Step& step) {
    const std::size_t stretch = affine.windows.inputs() * (alike_terms[step.id] ? affine.inputs : 1);
    const bool pads = has_padding(affine.windows);
    for (std::size_t unit = 0; unit < step[0].size(); ++unit) {
      tie(step[0][unit - unit % stretch], step[0][unit]);
      origins[step[0][unit]].has_zero |= pads;
    }
    Value units;
    for (std::size_t row = 0; row < affine.rows(); ++row) units.insert(units.end(), affine.windows.outputs(), make({}));
    return units;
  }

  static Value push(const Activate& /*activate*/, const Step& step) { return step[0]; }

  Value push(const Rearrangement& rearrangement, const Step& step) {
    return rearranged<std::uint32_t>(rearrangement, step, [&](std::size_t /*k*/) { return make({.has_zero = true}); });
  }

  Value push(const Product& /*product*/, const Step& step) {
    Value units;
    for (std::size_t i = 0; i < step.node.size; ++i) {
      origins[step[0][i]].is_factor = origins[step[1][i]].is_factor = true;
      units.push_back(i > 0 && step[0][i] == step[0][i - 1] ? units.back() : make({Family::product}));
    }
    return units;
  }

  Value push(const Maximum& maximum, const Step& step) {
    Value units(step.node.size);
    for_each_window(maximum, [&](std::size_t unit, std::span<const std::size_t> sources) {
      units[unit] = step[0][sources[0]];
      for (const std::size_t source : sources) tie(units[unit], step[0][source]);
    });
    return units;
  }

  static Value push(const Sum& /*sum*/, const Step& step) { no_sums(step.id); }
};

Family::Maker maker_of(const Activate& activate, Form form) {
  if (form == Form::kernel) return activate.rule->kernel == Activation::tanh ? Family::tanh : Family::sigmoid;
  return form == Form::clamp && is_relu(activate) ? Family::relu : Family::linear;
}

}  // namespace

Sharing::Sharing(const Graph& graph, bool alike_outputs, const std::vector<bool>& alike_terms)
    : forms(graph.nodes().size(), Form::clamp) {
  Origins domain{alike_terms};
  Origins::Value inputs(graph.inputs());
  for (std::uint32_t& input : inputs) input = domain.make({Family::input});
  family_of = sweep_forward(graph, domain, std::move(inputs));
  for (const std::uint32_t output : family_of.back()) {
    domain.origins[output].is_output = true;
    if (alike_outputs) domain.tie(family_of.back().front(), output);
  }

  std::vector<std::pair<NodeId, const Activate*>> activations;
  for (NodeId id = 0; id < forms.size(); ++id) {
    const auto* activate = std::get_if<Activate>(&graph[id].operation);
    if (activate == nullptr) continue;
    activations.emplace_back(id, activate);
    if (!is_relu(*activate) && !is_identity(*activate)) forms[id] = has_kernel(*activate) ? Form::kernel : Form::table;
  }

  boost::disjoint_sets_with_storage<> sets(domain.origins.size());
  const auto root = [&](std::size_t origin) { return sets.find_set(origin); };
  for (const auto& [a, b] : domain.ties) sets.union_set<std::size_t>(a, b);
  // A new table ties its units together, which may call for more tables.
  for (bool changed = true; changed;) {
    for (const auto& [id, activate] : activations) {
      if (forms[id] != Form::table) continue;
      for (const std::uint32_t origin : family_of[id]) sets.union_set<std::size_t>(family_of[id].front(), origin);
    }
    families.assign(domain.origins.size(), {});
    for (std::size_t origin = 0; origin < families.size(); ++origin) {
      const Family& own = domain.origins[origin];
      Family& all = families[root(origin)];
      all = {all.makers | own.makers, all.has_zero || own.has_zero, all.is_factor || own.is_factor,
             all.is_output || own.is_output};
    }
    for (const auto& [id, activate] : activations) {
      for (const std::uint32_t origin : family_of[id]) families[root(origin)].makers |= maker_of(*activate, forms[id]);
    }
    changed = false;
    for (const auto& [id, activate] : activations) {
      const unsigned own = maker_of(*activate, forms[id]);
      const auto is_mixed = [&](std::uint32_t origin) { return families[root(origin)].makers != own; };
      if (own == Family::linear || std::ranges::none_of(family_of[id], is_mixed)) continue;
      forms[id] = Form::table;
      changed = true;
    }
  }
  for (std::vector<std::uint32_t>& units : family_of) {
    for (std::uint32_t& origin : units) origin = static_cast<std::uint32_t>(root(origin));
  }
}

}  // namespace squasher::embedded
