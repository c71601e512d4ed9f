#pragma once

// The trained models that tests and benchmarks use, with their boxes.

#include <array>
#include <string>

#include "squasher/embedded/box.hpp"
#include "squasher/io/model_file.hpp"
#include "support/external_files.hpp"

namespace squasher::testing {

struct BoxedModel {
  Model model;
  InputBox box;
};

struct ListedModel {
  const char* name;
  const char* box;
  bool is_external = true;

  [[nodiscard]] std::filesystem::path path() const {
    return (is_external ? external_folder() / "models" : "tests/data/onnx") / (std::string(name) + ".onnx");
  }
};

inline BoxedModel load(const ListedModel& listed) {
  Model model = read_model(listed.path());
  InputBox box = parse_box(listed.box, model.inputs());
  return {std::move(model), std::move(box)};
}

inline constexpr ListedModel iris{"iris", "-1:1", false};
inline constexpr ListedModel diabetes{"diabetes", "-1:1", false};
inline constexpr ListedModel cancer{"cancer", "-1:1", false};
inline constexpr ListedModel har_cnn{"har_cnn", "-2:2", false};
inline constexpr ListedModel sensor{"sensor", "0:4095", false};
inline constexpr ListedModel attitude{"arch_attitude_torch", "-1:1"};
inline constexpr ListedModel cart_pole{"arch_cartpole", "-0.1:0.1,-0.05:0.05,-0.1:0.1,-0.05:0.05"};

/// The instructions of CMSIS-NN's s16 functions with 8-bit weights on a Cortex-M4. docs/embedded.md has the method.
struct CmsisFigures {
  ListedModel listed;
  std::size_t instructions;
};
inline constexpr std::array<CmsisFigures, 5> cmsis_figures = {
    {{iris, 1382}, {diabetes, 4206}, {cancer, 4060}, {attitude, 37392}, {har_cnn, 128591}}};

inline constexpr std::array<ListedModel, 4> smooth_controllers = {
    attitude,
    cart_pole,
    {"arch_attitude_matlab", "-0.45:-0.44,-0.55:-0.54,0.65:0.66,-0.75:-0.74,0.85:0.86,-0.65:-0.64"},
    {"reachnn_b1_sigmoid", "0.8:0.9,0.5:0.6"}};

/// The ReLU controllers of Lohar et al. (EMSOFT 2023), on the boxes that their tool Aster is given.
inline constexpr std::array<ListedModel, 8> aster_benchmarks = {{
    {"arch_single_pendulum", "1:1.2,0:0.2"},
    {"arch_double_pendulum", "1:1.3"},
    {"overt_acc3", "20:30,1.2:1.8,0:30.5,0:10,0:30.5"},
    {"arch_acc5", "20:30,1.2:1.8,0:30.5,0:10,0:30.5"},
    {"arch_unicycle", "-0.6:9.55,-4.5:0.2,-0.06:2.11,-0.3:1.51"},
    {"arch_airplane", "0:0.2,-0.5:0.5,0:0.2,0:1,0:1,0:1,-1:1,-1:1,-1:1,0:0.2,0:0.2,0:0.2"},
    {"arch_tora_relu", "-2:2"},
    {"arch_vcas1", "-133:-129,-28.5:-19.5,25:25"},
}};

}  // namespace squasher::testing
