#pragma once

// What each integer is to stand for.

#include <optional>
#include <vector>

#include "embedded/proof/target.hpp"
#include "embedded/quantize/sharing.hpp"
#include "embedded/quantize/table.hpp"

namespace squasher::embedded {

/// Empty if the inputs cannot have the formats that their readers need, so that the program needs an input stage.
/// `units` are the user's, one per input or none. An InputError if the box does not fit words in those.
[[nodiscard]] std::optional<std::vector<PortFormat>> input_formats(const Sharing& sharing, const InputBox& box,
                                                                   const std::vector<Meaning>& units, int word_bits);

/// The formats of all other words.
class Formats {
 public:
  /// `wanted` has the values that the words must hold, and `output_units` the user's units, one per output or none.
  Formats(const Target& target, const Sharing& sharing, const Program& program, const NodeBounds& wanted,
          const std::vector<Meaning>& output_units);

  [[nodiscard]] const Meaning& of(NodeId id, std::size_t unit) const {
    return meanings_[sharing_.family_of[id][unit]].value();
  }
  /// What a ReLU or the identity at this node clamps to.
  [[nodiscard]] WordRange clamp_at(NodeId id) const;
  [[nodiscard]] const TableLayout& table_at(NodeId id) const { return tables_[id].value(); }

 private:
  [[nodiscard]] Meaning chosen(const Family& family, Bounds values) const;

  const Graph& graph_;
  const Sharing& sharing_;
  Variant variant_;
  /// The word at which a ReLU starts.
  std::int64_t relu_zero_ = 0;
  std::vector<std::optional<Meaning>> meanings_;
  std::vector<std::optional<TableLayout>> tables_;
};

}  // namespace squasher::embedded
