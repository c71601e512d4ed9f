#include "embedded/program/kernels.hpp"

#include <fmt/core.h>

#include <limits>

namespace squasher {

PortFormat PortFormat::of(const Meaning& meaning, WordRange range) {
  const auto exponent = static_cast<int>(Interval(meaning.unit, Bits{64}).binary_exponent()) - 1;
  if (ldexp(Rational(1), exponent) == meaning.unit) return {meaning.offset, -exponent, range};
  return {meaning.offset, 0, range, meaning.unit};
}

bool Program::can_saturate() const {
  return std::ranges::any_of(nodes, [](const ProgramNode& node) { return !node.alarms.empty(); });
}

namespace embedded {

Activate identity_activation() {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  static const ActivationRule& clip = activation_rule("clip");
  return {&clip, {-infinity, infinity}};
}

bool is_identity(const Activate& g) {
  const Activate identity = identity_activation();
  return g.rule == identity.rule && g.parameters == identity.parameters;
}

KernelUse::KernelUse(const Variant& variant, const Activate& g) {
  const int doubled = g.rule->kernel == Activation::tanh ? 1 : 0;
  with_kernel(variant, [&]<class Kernel>(Kernel kernel) {
    argument = {0, ldexp(Rational(kernel.argument_scale), -kernel.argument_bits - doubled)};
    result = {Rational(1 - doubled, 2), ldexp(Rational(1), doubled - kernel.result_bits)};
    limits = {-kernel.limit, kernel.limit - (std::same_as<Kernel, Sigmoid16> ? 1 : 0)};
    error = Rational(kernel.error_in_hundredths, 100);
  });
}

bool has_padding(const Windows& windows) {
  return std::ranges::any_of(windows.axes, [](const WindowAxis& axis) {
    return axis.padding > 0 || (axis.outputs - 1) * axis.stride + (axis.taps - 1) * axis.dilation >= axis.inputs;
  });
}

std::int32_t activated(const Variant& variant, const ProgramNode& node, std::int64_t v) {
  if (node.form == Form::clamp) return static_cast<std::int32_t>(v);
  if (node.form == Form::kernel) return with_kernel(variant, [v](auto kernel) { return kernel.value(v); });
  const std::int32_t* knot = &node.knots[static_cast<std::size_t>(v >> node.position_bits)];
  const std::int64_t step = std::int64_t{1} << node.position_bits;
  const std::int64_t rise = (std::int64_t{knot[1]} - knot[0]) * (v & (step - 1));
  return static_cast<std::int32_t>(knot[0] + ((rise + step / 2) >> node.position_bits));
}

void require(bool condition, NodeId id, std::string_view otherwise) {
  if (!condition) throw UnsoundProgram(fmt::format("at node {} of the program, {}", id, otherwise));
}

void no_sums(NodeId id) { throw UnsoundProgram(fmt::format("node {} of the program is a sum", id)); }

std::vector<WordRange> ranges_of(const std::vector<PortFormat>& ports) {
  std::vector<WordRange> ranges(ports.size());
  std::ranges::transform(ports, ranges.begin(), &PortFormat::range);
  return ranges;
}

}  // namespace embedded
}  // namespace squasher
