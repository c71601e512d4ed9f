#include "squasher/io/certificate.hpp"

#include "io/json/certificate_forms.hpp"

namespace squasher {
namespace {

using Layout = JsonWriter::Layout;

constexpr std::string_view statement =
    "For every input in the box, the C function differs from the model, evaluated in exact real arithmetic, by at most "
    "error_bound. For any integers as inputs, no operation in it overflows.";

template <class Item, class Get>
void write_list(JsonWriter& json, std::string_view name, const std::vector<Item>& items, Get get) {
  json.key(name).begin_array(Layout::one_line);
  for (const Item& item : items) json.value(std::invoke(get, item));
  json.end_array();
}

void write_texts(JsonWriter& json, std::string_view name, const std::map<std::string, std::string>& texts) {
  json.key(name).begin_object();
  for (const auto& [key, text] : texts) json.field(key, text);
  json.end_object();
}

void write_ports(JsonWriter& json, std::string_view name, const std::vector<PortFormat>& ports, int word_bits) {
  json.key(name).begin_object().field("c_type", c_type(word_bits));
  write_list(json, "offset", ports, [](const PortFormat& port) { return exact_decimal(port.offset); });
  write_list(json, "unit", ports, [](const PortFormat& port) { return exact_decimal(port.unit()); });
  if (std::ranges::all_of(ports, [](const PortFormat& port) { return port.factor == 1; })) {
    write_list(json, "fraction_bits", ports, &PortFormat::fraction_bits);
  }
  write_list(json, "min", ports, [](const PortFormat& port) { return port.range.lower; });
  write_list(json, "max", ports, [](const PortFormat& port) { return port.range.upper; });
  json.end_object();
}

void write_errors(JsonWriter& json, const Quantized& quantized, const QuantizeOptions& options) {
  const std::vector<OutputError>& errors = quantized.errors;
  write_list(json, "error_bound", errors, [](const OutputError& error) { return exact_decimal(error.bound); });
  write_list(json, "error_bound_on_grid", errors,
             [](const OutputError& error) { return exact_decimal(error.bound_on_grid); });
  write_list(json, "largest_error_found", errors, &OutputError::found);
  write_list(json, "span_seen", errors, &OutputError::span);
  json.field("can_saturate", quantized.program.can_saturate());
  const auto write_integer = [&](std::string_view name, const Integer& integer) {
    integer.fits_int64() ? json.field(name, integer.to_int64()) : json.field(name, integer);
  };
  if (quantized.class_margin) write_integer("class_margin", *quantized.class_margin);
  if (quantized.class_threshold) {
    write_integer("class_threshold", quantized.class_threshold->integer);
    json.field("class_threshold_value", exact_decimal(quantized.class_threshold->value));
  }
  if (options.tolerance) json.field("tolerance", exact_decimal(*options.tolerance));
  if (!options.tolerances.empty()) write_list(json, "tolerances", options.tolerances, exact_decimal);
  if (options.has_tolerance()) json.field("meets_tolerance", quantized.meets_tolerance);
}

void write_node(JsonWriter& json, const ProgramNode& node) {
  json.begin_object();
  if (!node.rows.empty()) {
    json.key("weights").begin_array();
    for (const ProgramRow& row : node.rows) json.value(row.weights);
    json.end_array();
    write_list(json, "biases", node.rows, [](const ProgramRow& row) { return std::to_string(row.bias); });
    write_list(json, "multipliers", node.rows, &ProgramRow::multiplier);
    write_list(json, "shifts", node.rows, &ProgramRow::shift);
    json.field("limits", std::vector{node.limits.lower, node.limits.upper});
  }
  if (!node.zeros.empty()) json.field("zeros", node.zeros);
  if (node.form != Form::clamp) json.field("form", form_names.at(static_cast<std::size_t>(node.form)));
  if (!node.knots.empty()) json.field("position_bits", node.position_bits).field("knots", node.knots);
  if (!node.alarms.empty()) json.field("alarms", node.alarms);
  if (!node.meanings.empty()) {
    write_list(json, "offsets", node.meanings, &Meaning::offset);
    write_list(json, "units", node.meanings, &Meaning::unit);
  }
  json.end_object();
}

}  // namespace

std::string to_json(const Certificate& certificate, const std::function<void(JsonWriter&)>& more) {
  const Program& program = certificate.quantized.program;
  const Variant& variant = program.variant;
  const QuantizeOptions& options = certificate.options;
  JsonWriter json;
  json.begin_object().field("format", "squasher-certificate").field("version", 1).field("name", certificate.name);
  json.field("fingerprint", certificate.fingerprint).field("statement", statement).key("box").begin_object();
  write_list(json, "lo", certificate.box, [](const Range& range) { return exact_decimal(*range.low); });
  write_list(json, "hi", certificate.box, [](const Range& range) { return exact_decimal(*range.high); });
  json.end_object().field("word_bits", variant.word_bits).field("sum_bits", variant.sum_bits);
  json.field("weight_bits", variant.weight_bits()).field("small_table", variant.small_table);
  write_ports(json, "input", program.inputs, variant.word_bits);
  write_ports(json, "output", program.outputs, variant.word_bits);
  write_errors(json, certificate.quantized, options);

  const Footprint size = footprint(program, certificate.c_options);
  json.field("flash_bytes", size.flash()).field("constant_bytes", size.constants).field("ram_bytes", size.ram);
  if (more) more(json);

  json.field("tool_version", certificate.tool_version);
  write_texts(json, "options", certificate.typed);
  json.field("effort", options.effort).field("numbers", certificate.numbers == Numbers::exact ? "exact" : "binary64");
  if (options.image.pixels() > 0) json.field("image", std::vector{options.image.rows, options.image.columns});
  json.field("portable", certificate.c_options.portable).field("table_from", certificate.c_options.table_from);
  json.field("model_sha256", certificate.model_sha256);
  write_texts(json, "file_sha256", certificate.file_sha256);

  json.field("input_stage", program.stages.input).field("output_stage", program.stages.output);
  json.key("program").begin_array();
  for (const ProgramNode& node : program.nodes) write_node(json, node);
  return json.end_array().end_object().take();
}

}  // namespace squasher
