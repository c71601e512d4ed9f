#include <fmt/core.h>

#include "io/text.hpp"
#include "squasher/io/samples.hpp"

namespace squasher {

std::string to_csv(const Samples<Exact>& samples, std::size_t inputs) {
  if (inputs == 0 || samples.inputs.empty() || samples.inputs.size() % inputs != 0 ||
      samples.labels.size() % (samples.inputs.size() / inputs) != 0) {
    throw InputError(fmt::format("the numbers do not make whole samples of {}", counted(inputs, "input")));
  }
  const std::size_t count = samples.inputs.size() / inputs;
  const std::size_t labels = samples.labels.size() / count;
  std::string text;
  for (std::size_t i = 1; i <= inputs; ++i) text += fmt::format("x{},", i);
  for (std::size_t i = 1; i <= labels; ++i) text += labels == 1 ? "y," : fmt::format("y{},", i);
  text.back() = '\n';
  for (std::size_t sample = 0; sample < count; ++sample) {
    for (std::size_t i = 0; i < inputs; ++i) text += samples.inputs[sample * inputs + i].to_string() + ',';
    for (std::size_t i = 0; i < labels; ++i) text += samples.labels[sample * labels + i].to_string() + ',';
    text.back() = '\n';
  }
  return text;
}

}  // namespace squasher
