#include "squasher/io/certificate.hpp"

#include "squasher/embedded/c_code.hpp"
#include "squasher/io/json_writer.hpp"

namespace squasher {
namespace {

constexpr std::string_view statement =
    "For every input in the box, the C function differs from the model, evaluated in exact real arithmetic, by at most "
    "error_bound. For any integers as inputs, no operation in it overflows.";

template <class Item, class Get>
void write_list(JsonWriter& json, std::string_view name, const std::vector<Item>& items, Get get) {
  json.key(name).begin_array(JsonWriter::Layout::one_line);
  for (const Item& item : items) json.value(get(item));
  json.end_array();
}

void write_ports(JsonWriter& json, std::string_view name, const std::vector<PortFormat>& ports, int word_bits) {
  json.key(name).begin_object().field("c_type", c_type(word_bits));
  write_list(json, "offset", ports, [](const PortFormat& port) { return exact_decimal(port.offset); });
  write_list(json, "fraction_bits", ports, [](const PortFormat& port) { return port.fraction_bits; });
  write_list(json, "min", ports, [](const PortFormat& port) { return port.range.lower; });
  write_list(json, "max", ports, [](const PortFormat& port) { return port.range.upper; });
  json.end_object();
}

}  // namespace

std::string certificate_json(const Quantized& quantized, const InputBox& box, std::string_view name,
                             const std::optional<Rational>& tolerance) {
  const Program& program = quantized.program;
  const Variant& variant = program.variant;
  JsonWriter json;
  json.begin_object().field("format", "squasher-certificate").field("version", 1).field("name", name);
  json.field("fingerprint", print_c(quantized, name).fingerprint)
      .field("statement", statement)
      .key("box")
      .begin_object();
  write_list(json, "lo", box, [](const Range& range) { return exact_decimal(*range.low); });
  write_list(json, "hi", box, [](const Range& range) { return exact_decimal(*range.high); });
  json.end_object();
  json.field("word_bits", variant.word_bits)
      .field("sum_bits", variant.sum_bits)
      .field("small_table", variant.small_table);
  write_ports(json, "input", program.inputs, variant.word_bits);
  write_ports(json, "output", program.outputs, variant.word_bits);

  const std::vector<OutputError>& errors = quantized.errors;
  write_list(json, "error_bound", errors, [](const OutputError& error) { return exact_decimal(error.bound); });
  write_list(json, "error_bound_on_grid", errors,
             [](const OutputError& error) { return exact_decimal(error.bound_on_grid); });
  write_list(json, "largest_error_found", errors, [](const OutputError& error) { return error.found; });
  write_list(json, "span_seen", errors, [](const OutputError& error) { return error.span; });
  if (quantized.class_threshold) json.field("class_threshold", quantized.class_threshold->integer.to_double());
  if (quantized.class_margin) json.field("class_margin", quantized.class_margin->to_int64());
  if (tolerance) json.field("tolerance", exact_decimal(*tolerance)).field("meets_tolerance", quantized.meets_tolerance);

  const Footprint size = footprint(program);
  json.field("flash_bytes", size.flash()).field("constant_bytes", size.constants).field("ram_bytes", size.ram);
  return json.end_object().take();
}

}  // namespace squasher
