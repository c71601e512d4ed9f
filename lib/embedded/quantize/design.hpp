#pragma once

#include <memory>
#include <vector>

#include "embedded/quantize/plan.hpp"
#include "embedded/quantize/sharing.hpp"

namespace squasher::embedded {

/// Makes programs with words of one width. Nothing here is proved.
class Designer {
 public:
  /// With `alike_outputs` they all get one format. The options' units are one per input and per output, or none.
  Designer(const Graph& model, const InputBox& box, const Variant& variant, bool alike_outputs,
           const QuantizeOptions& options);
  Designer(const Designer&) = delete;
  Designer& operator=(const Designer&) = delete;

  [[nodiscard]] const Target& target() const { return *target_; }
  [[nodiscard]] Program design(int sum_bits, const Plan& plan) const;

 private:
  /// With its graph and inputs, but no nodes yet.
  Program blank_;
  std::vector<Meaning> output_units_;
  /// By node, whether the model's weights have 8 bits already.
  std::vector<bool> keeps_weights_;
  std::optional<Sharing> sharing_;
  std::optional<Target> target_;
};

/// Whether the sums leave most rows of some layer at least three bits fewer than their weights could have.
[[nodiscard]] bool is_short_of_bits(const Program& program);

}  // namespace squasher::embedded
