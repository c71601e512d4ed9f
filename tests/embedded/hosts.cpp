// lib/embedded computes with scalars/bare_ball.hpp, which is sound only in the standard floating-point state.

#include "embedded/random_models.hpp"
#include "squasher/embedded/c_code.hpp"
#include "squasher/embedded/range.hpp"
#include "support/catch.hpp"
#include "support/host_environment.hpp"

namespace squasher::testing {
namespace {

std::vector<std::string> results_in(const Host& host, const BoxedModel& boxed) {
  const HostScope scope(host);
  const Quantized quantized = quantize(boxed.model, boxed.box, {.effort = 0.01});
  const CCode code = print_c(quantized, "net");
  std::vector<std::string> texts = {code.header, code.source};
  for (const auto& error : quantized.errors) texts.push_back(error.bound_on_grid.to_string());
  for (const OutputRange& range : output_ranges(boxed.model, boxed.box, {.effort = 0.001})) {
    texts.push_back(to_string(range.enclosure, 25));
  }
  CHECK(scope.unchanged());
  return texts;
}

TEST_CASE("ranges and integer code do not depend on the host's floating-point state") {
  std::vector<BoxedModel> models = {load(iris), load(diabetes)};
  for (std::uint64_t seed = 0; seed < 8; ++seed) models.push_back(random_model(seed));
  // Its products are subnormal, and its output is not.
  models.push_back(
      {multilayer({{1, 1, Activation::relu}, {1, 1, Activation::identity}}, {"0", "1e-310", "0", "1e200"}), {{1, 2}}});
  for (std::size_t index = 0; index < models.size(); ++index) {
    const std::vector<std::string> standard = results_in(hosts.front(), models[index]);
    for (const Host& host : std::span(hosts).subspan(1)) {
      CAPTURE(index, host);
      CHECK(results_in(host, models[index]) == standard);
    }
  }
}

}  // namespace
}  // namespace squasher::testing
