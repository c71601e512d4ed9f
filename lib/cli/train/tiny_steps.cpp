#include "cli/train/tiny_steps.hpp"

#include "squasher/scalars/convert.hpp"
#include "squasher/scalars/wide_ball.hpp"

namespace squasher::cli {

TrainResult<WideReal> train_with_tiny_steps(Network<WideReal>& network, const Samples<double>& samples,
                                            const TrainOptions<WideReal>& options) {
  Evaluator<WideBall> evaluator(
      network.shape, {.image = samples.image, .ridge = convert<WideBall>(network.ridge), .threads = options.threads});
  std::vector<WideBall> balls = convert_all<WideBall>(network.weights);
  std::vector<WideBall> slopes(balls.size());
  const std::size_t first = options.frozen ? network.shape.inner_count() : 0;
  const auto objective = [&](std::span<const WideReal> weights, std::span<WideReal> gradient) {
    for (std::size_t i = 0; i < weights.size(); ++i) balls[first + i] = convert<WideBall>(weights[i]);
    const WideBall risk = evaluator.risk_and_gradient(balls, samples.inputs, samples.labels, slopes);
    for (std::size_t i = 0; i < weights.size(); ++i) gradient[i] = convert<WideReal>(slopes[first + i]);
    return convert<WideReal>(risk);
  };
  DescentState<WideReal> state = options.state.value();
  const auto [end, risk] =
      descend(objective, std::span(network.weights).subspan(first), state, options.steps, options.observer);
  return {end, risk, state};
}

}  // namespace squasher::cli
