#include "cli/quantize/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "io/text.hpp"

namespace squasher::cli {
namespace {

/// More inputs or outputs than this are summed up.
constexpr std::size_t most_listed = 12;

std::string formula(const PortFormat& port) {
  const std::string offset = port.offset.sign() == 0 ? "" : exact_decimal(port.offset) + " + ";
  return port.factor == 1 ? fmt::format("{}integer * 2^{}", offset, -port.fraction_bits)
                          : fmt::format("{}integer * {}", offset, exact_decimal(port.unit()));
}

/// " = formula" if they share one.
std::string common_formula(const std::vector<PortFormat>& ports) {
  const auto is_alike = [&](const PortFormat& port) { return port.meaning() == ports.front().meaning(); };
  return std::ranges::all_of(ports, is_alike) ? " = " + formula(ports.front())
                                              : ", each in the format that the header gives";
}

void print_inputs(const std::vector<PortFormat>& ports) {
  if (ports.size() > most_listed) {
    std::cout << fmt::format("{} inputs{}, clamped to the box\n", ports.size(), common_formula(ports));
    return;
  }
  for (std::size_t j = 0; j < ports.size(); ++j) {
    std::cout << fmt::format("input {} = {}, clamped to {} ... {}\n", j + 1, formula(ports[j]), ports[j].range.lower,
                             ports[j].range.upper);
  }
}

std::string error_text(const OutputError& error) {
  return fmt::format("error at most {} ({} on the grid, where a search found {:.3g})", exact_decimal(error.bound),
                     exact_decimal(error.bound_on_grid), error.found);
}

void print_outputs(const Quantized& quantized) {
  const std::vector<PortFormat>& ports = quantized.program.outputs;
  OutputError worst;
  for (std::size_t k = 0; k < ports.size(); ++k) {
    const OutputError& error = quantized.errors[k];
    worst = {std::max(worst.bound, error.bound), std::max(worst.bound_on_grid, error.bound_on_grid),
             std::max(worst.found, error.found)};
    if (ports.size() <= most_listed)
      std::cout << fmt::format("output {} = {}, {}\n", k + 1, formula(ports[k]), error_text(error));
  }
  if (ports.size() > most_listed)
    std::cout << fmt::format("{} outputs{}, {}\n", ports.size(), common_formula(ports), error_text(worst));
  if (const auto& threshold = quantized.class_threshold) {
    std::cout << fmt::format(
        "the class changes at {}, the integer {}; an output {} or more from it has the model's class\n",
        threshold->value.to_string(), threshold->integer.to_string(), quantized.class_margin.value().to_string());
  } else if (quantized.class_margin) {
    std::cout << fmt::format(
        "the outputs are class scores; one whose integer leads by {} or more is the model's class\n",
        quantized.class_margin->to_string());
  }
}

void print_caveats(const Quantized& quantized) {
  const auto slack = [](const OutputError& error) { return error.span > 0 ? error.bound.to_double() / error.span : 0; };
  const OutputError& worst = *std::ranges::max_element(quantized.errors, {}, slack);
  if (slack(worst) > 1) {
    std::cout << fmt::format(
        "the bound over the whole box is of no use: it is {} for an output that was seen to span {:.3g}. "
        "--test DATA gives the exact error on samples; a narrower --box{} may give a useful bound\n",
        exact_decimal(worst.bound), worst.span, quantized.program.variant.word_bits == 16 ? " or --word 32" : "");
  }
  if (quantized.program.can_saturate()) {
    std::cout << "values are not proved to fit their formats; the bound covers saturation, and the function "
                 "*_run_checked reports it\n";
  }
}

double share(std::size_t count, const SampleReport& test) {
  return static_cast<double>(count) / static_cast<double>(test.samples);
}

void print_test(const Quantized& quantized, const SampleReport& test) {
  std::string text =
      fmt::format("on {} the largest error is {:.3g}, and outputs span up to {:.3g}",
                  counted(test.samples, "test sample"), std::ranges::max(test.errors), std::ranges::max(test.spans));
  if (test.outside_box > 0) text += fmt::format("; {} outside the box, and clamped to it", test.outside_box);
  if (test.saturated > 0) text += fmt::format("; {} may have saturated", test.saturated);
  std::cout << text << '\n';
  if (!quantized.class_margin) return;
  std::cout << fmt::format("{} decisions are the model's ({:.4g}%), and the margin certifies {} ({:.4g}%)\n",
                           test.same_class, 100 * share(test.same_class, test), test.certified,
                           100 * share(test.certified, test));
}

}  // namespace

void print_summary(const Certificate& certificate, const std::optional<SampleReport>& test) {
  const Quantized& quantized = certificate.quantized;
  const Variant& variant = quantized.program.variant;
  const Footprint size = footprint(quantized.program, certificate.c_options);
  std::cout << fmt::format("{}-bit words, {}{}-bit sums; no operation can overflow\n", variant.word_bits,
                           variant.byte_weights ? "8-bit weights, " : "", variant.sum_bits);
  print_caveats(quantized);
  std::cout << fmt::format("flash about {} bytes ({} of constants), stack about {} bytes\n", size.flash(),
                           size.constants, size.ram);
  print_inputs(quantized.program.inputs);
  print_outputs(quantized);
  if (test) print_test(quantized, *test);
}

void write_test(JsonWriter& json, const Quantized& quantized, const SampleReport& test) {
  json.key("test").begin_object().field("samples", test.samples).field("largest_error", std::ranges::max(test.errors));
  json.field("largest_errors", test.errors).field("spans", test.spans);
  json.field("outside_box", test.outside_box).field("saturated", test.saturated);
  if (quantized.class_margin)
    json.field("same_class", share(test.same_class, test)).field("certified", share(test.certified, test));
  json.end_object();
}

std::string why_refused(const Certificate& certificate) {
  const std::vector<OutputError>& errors = certificate.quantized.errors;
  const QuantizeOptions& options = certificate.options;
  std::size_t k = 0;
  const auto badness = [&](std::size_t at) {
    return options.has_tolerance() ? (errors[at].bound / options.tolerance_of(at)).to_double()
                                   : errors[at].found / errors[at].span;
  };
  for (std::size_t at = 1; at < errors.size(); ++at) k = badness(at) > badness(k) || std::isnan(badness(k)) ? at : k;
  if (options.has_tolerance()) {
    return fmt::format("the tolerance {} is not met at output {}; the best bound is {}, and no file was written",
                       exact_decimal(options.tolerance_of(k)), k + 1, exact_decimal(errors[k].bound));
  }
  const Variant& variant = certificate.quantized.program.variant;
  return fmt::format(
      "output {} errs by {:.3g}, over {}% of the {:.3g} that it was seen to span, so no file was written. "
      "Try {}{}{}another --box, or accept the bound with --tolerance {}",
      k + 1, errors[k].found, 100 * OutputError::useful_share, errors[k].span,
      options.output_units.empty() && options.input_units.empty() ? "" : "other units, ",
      variant.byte_weights ? "--weights 16, " : "", variant.word_bits == 16 ? "--word 32 or " : "",
      exact_decimal(certificate.quantized.worst_bound()));
}

}  // namespace squasher::cli
