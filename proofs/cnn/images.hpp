#pragma once

// Images in a case, and the setting that Lemmas 3 and 4 share.

#include "cnn/weights.hpp"
#include "common/descent.hpp"
#include "squasher/theory/cnn_smoothness.hpp"

namespace squasher::cnn {

/// Assumes that the list is not empty, has whole items of `size` numbers, and lies in [0, 1].
[[nodiscard]] const std::vector<Exact>& unit_items(Trial& trial, std::string_view name, std::size_t size);

/// The case's "images" of "rows" x "columns" pixels, without labels.
[[nodiscard]] Samples<Exact> images_of(Trial& trial, std::size_t kappa);

/// `count` numbers in [0, 1]: uniform, on a coarse dyadic grid, or all 1.
[[nodiscard]] std::vector<double> draw_pixels(RandomStream& random, std::size_t count);

/// The risk (8) on the case's labelled images, with "K", "c4", and the lemmas' "gamma", "B", "t_n" and "L_n".
struct RiskSetting {
  Topology topology;
  Shape shape;
  Samples<Exact> samples;
  Exact c4;
  WeightRange range;
  Rational time;  ///< t_n / L_n
  proofs::Objective F;

  /// Assumes all that the lemmas ask of these.
  explicit RiskSetting(Trial& trial);

  [[nodiscard]] Network<Exact> network(const Trial& trial, std::string_view name) const;
  [[nodiscard]] proofs::Slope at(const Trial& trial, std::string_view name) const { return F(trial.reals(name)); }
  /// The gradient of the first subnet's output on the first image, in that subnet's weights.
  [[nodiscard]] proofs::Vector subnet_gradient(const Trial& trial, const Network<Exact>& network) const;
};

/// Everything for `RiskSetting`, with t_n = L_n and one image of kappa x kappa ones with the label 1.
[[nodiscard]] Case plain_risk_setting(int kappa, int depth, int K, double gamma, double B, double c4);
[[nodiscard]] Case draw_risk_setting(RandomStream& random);

/// What the case's "gamma" and "B" allow. The first layer is free, and is drawn within 4.
[[nodiscard]] PerRole limits_of(const Case& given);

/// A point v for (19) or (22): w with its outer weights zeroed, so that F_n(v) <= 1, if that is near enough, else w.
[[nodiscard]] std::vector<double> anchor_for(const Case& given, std::vector<double> w);

}  // namespace squasher::cnn
