#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "io/json/certificate_forms.hpp"
#include "io/json/document.hpp"
#include "io/text.hpp"
#include "squasher/io/certificate.hpp"
#include "squasher/io/files.hpp"

namespace squasher {
namespace {

template <std::integral I>
void read(JsonCursor& cursor, I& value) {
  const std::string_view text = cursor.scalar();
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    cursor.fail("this is no whole number, or too large a one");
}

void read(JsonCursor& cursor, bool& value) {
  const std::string_view text = cursor.scalar();
  if (text != "true" && text != "false") cursor.fail("this is neither true nor false");
  value = text == "true";
}

void read(JsonCursor& cursor, std::string& value) { value = cursor.scalar(); }
void read(JsonCursor& cursor, double& value) { value = cursor.number().to_double(); }
void read(JsonCursor& cursor, Rational& value) { value = cursor.number().to_rational(); }

void read(JsonCursor& cursor, Integer& value) {
  const Rational number = cursor.number().to_rational();
  if (!number.is_integer()) cursor.fail("this is no whole number");
  value = number.numerator();
}

void read(JsonCursor& cursor, std::map<std::string, std::string>& texts) {
  cursor.for_each_member([&](const std::string& key) { texts[key] = cursor.scalar(); });
}

template <class T>
void read(JsonCursor& cursor, std::optional<T>& value) {
  read(cursor, value.emplace());
}

void read(JsonCursor& cursor, ProgramNode& node);

template <class T>
void read(JsonCursor& cursor, std::vector<T>& list) {
  for (bool more = cursor.enter_array(); more; more = cursor.next_item()) read(cursor, list.emplace_back());
}

/// Where the values of an object go, by name. Each reads to true if the name is its own.
class Member {
 public:
  Member(JsonCursor& cursor, std::string_view name) : cursor_(cursor), name_(name) {}

  template <class T>
  bool operator()(std::string_view name, T& value) const {
    if (name == name_) read(cursor_, value);
    return name == name_;
  }

  /// A list with one field of each item. All such lists must be equally long.
  template <class Item, class Field>
  bool operator()(std::string_view name, std::vector<Item>& items, Field field) const {
    std::vector<std::remove_reference_t<std::invoke_result_t<Field, Item&>>> column;
    if (!(*this)(name, column)) return false;
    if (items.empty()) items.resize(column.size());
    if (items.size() != column.size())
      cursor_.fail(fmt::format("\"{}\" has not the length of the lists before it", name));
    for (std::size_t i = 0; i < items.size(); ++i) std::invoke(field, items[i]) = std::move(column[i]);
    return true;
  }

  template <class T>
  bool pair(std::string_view name, T& first, T& second) const {
    std::vector<T> both;
    if (!(*this)(name, both)) return false;
    if (both.size() != 2) cursor_.fail("this is not a list of two numbers");
    std::tie(first, second) = std::tie(both[0], both[1]);
    return true;
  }

 private:
  JsonCursor& cursor_;
  std::string_view name_;
};

/// Unknown members are passed over.
template <std::predicate<const Member&> Read>
JsonCursor::Names read_object(JsonCursor& cursor, const Read& read_member) {
  return cursor.for_each_member([&](const std::string& name) {
    if (!read_member(Member(cursor, name))) cursor.skip_value();
  });
}

void read(JsonCursor& cursor, ProgramNode& node) {
  std::string form(form_names.front());
  read_object(cursor, [&](const Member& is) {
    return is("weights", node.rows, &ProgramRow::weights) || is("biases", node.rows, &ProgramRow::bias) ||
           is("multipliers", node.rows, &ProgramRow::multiplier) || is("shifts", node.rows, &ProgramRow::shift) ||
           is.pair("limits", node.limits.lower, node.limits.upper) || is("zeros", node.zeros) || is("form", form) ||
           is("position_bits", node.position_bits) || is("knots", node.knots) || is("alarms", node.alarms) ||
           is("offsets", node.meanings, &Meaning::offset) || is("units", node.meanings, &Meaning::unit);
  });
  const auto* found = std::ranges::find(form_names, form);
  if (found == form_names.end()) cursor.fail("there is no form " + quote(form));
  node.form = static_cast<Form>(found - form_names.begin());
}

/// Returns their C type.
std::string read_ports(JsonCursor& cursor, std::vector<PortFormat>& ports) {
  struct Port {
    Rational offset;
    std::optional<Rational> unit;
    std::optional<std::int16_t> fraction_bits;
    std::int32_t min = 0;
    std::int32_t max = 0;
  };
  std::vector<Port> listed;
  std::string type;
  const JsonCursor::Names names = read_object(cursor, [&](const Member& is) {
    return is("c_type", type) || is("offset", listed, &Port::offset) || is("unit", listed, &Port::unit) ||
           is("fraction_bits", listed, &Port::fraction_bits) || is("min", listed, &Port::min) ||
           is("max", listed, &Port::max);
  });
  for (const char* name : {"offset", "min", "max", names.contains("unit") ? "unit" : "fraction_bits"})
    require_field(names, name);
  for (const Port& port : listed) {
    const Rational binary = ldexp(Rational(1), -port.fraction_bits.value_or(0));
    const Rational unit = port.unit.value_or(binary);
    if (unit <= 0 || (port.fraction_bits && unit != binary))
      cursor.fail("a unit is not above 0, or not that of its fraction bits");
    ports.push_back(PortFormat::of({port.offset, unit}, {port.min, port.max}));
  }
  return type;
}

bool read_claim(const Member& is, Quantized& quantized, QuantizeOptions& options, ClassThreshold& threshold) {
  std::vector<OutputError>& errors = quantized.errors;
  return is("error_bound", errors, &OutputError::bound) ||
         is("error_bound_on_grid", errors, &OutputError::bound_on_grid) ||
         is("largest_error_found", errors, &OutputError::found) || is("span_seen", errors, &OutputError::span) ||
         is("class_margin", quantized.class_margin) || is("class_threshold", threshold.integer) ||
         is("class_threshold_value", threshold.value) || is("tolerance", options.tolerance) ||
         is("tolerances", options.tolerances) || is("meets_tolerance", quantized.meets_tolerance);
}

bool read_origin(const Member& is, Certificate& certificate) {
  ImageSize& image = certificate.options.image;
  return is("name", certificate.name) || is("fingerprint", certificate.fingerprint) ||
         is("tool_version", certificate.tool_version) || is("options", certificate.typed) ||
         is("effort", certificate.options.effort) || is.pair("image", image.rows, image.columns) ||
         is("portable", certificate.c_options.portable) || is("table_from", certificate.c_options.table_from) ||
         is("model_sha256", certificate.model_sha256) || is("file_sha256", certificate.file_sha256);
}

bool read_program(const Member& is, Program& program) {
  Variant& variant = program.variant;
  return is("word_bits", variant.word_bits) || is("sum_bits", variant.sum_bits) ||
         is("small_table", variant.small_table) || is("input_stage", program.stages.input) ||
         is("output_stage", program.stages.output) || is("program", program.nodes);
}

}  // namespace

Certificate parse_certificate(std::string_view json) {
  std::string storage;
  JsonCursor cursor(as_utf8(json, storage));
  Certificate certificate;
  Program& program = certificate.quantized.program;
  ClassThreshold threshold;
  std::string numbers;
  std::set<std::string> types;
  int weight_bits = 0;
  bool can_saturate = false;
  const JsonCursor::Names names = read_document(cursor, "squasher-certificate", [&](const std::string& name) {
    const Member is(cursor, name);
    if (name == "input" || name == "output") {
      types.insert(read_ports(cursor, name == "input" ? program.inputs : program.outputs));
    } else if (name == "box") {
      read_object(cursor, [&](const Member& end) {
        return end("lo", certificate.box, &Range::low) || end("hi", certificate.box, &Range::high);
      });
    } else if (!read_claim(is, certificate.quantized, certificate.options, threshold) &&
               !read_origin(is, certificate) && !read_program(is, program) && !is("numbers", numbers) &&
               !is("weight_bits", weight_bits) && !is("can_saturate", can_saturate)) {
      cursor.skip_value();
    }
  });
  for (const char* name :
       {"name", "box", "word_bits", "sum_bits", "input", "output", "error_bound", "error_bound_on_grid"}) {
    require_field(names, name);
  }
  check_c_name(certificate.name);
  check_box(certificate.box, program.inputs.size());
  const std::vector<Rational>& tolerances = certificate.options.tolerances;
  if (types != std::set{c_type(program.variant.word_bits)} ||
      certificate.quantized.errors.size() != program.outputs.size() ||
      (!tolerances.empty() && tolerances.size() != program.outputs.size()) || can_saturate != program.can_saturate()) {
    throw InputError("the fields of this certificate contradict each other");
  }
  if (!(certificate.options.effort > 0 && certificate.options.effort <= 1e6))
    throw InputError("the effort must be above 0 and at most 1e6");
  if (names.contains("class_threshold")) certificate.quantized.class_threshold = threshold;
  if (numbers == "binary64") certificate.numbers = Numbers::binary64;
  program.variant.byte_weights = weight_bits == 8;
  return certificate;
}

Certificate read_certificate(const std::filesystem::path& path) {
  const std::string content = read_file(path);
  return naming(path.string(), [&] { return parse_certificate(content); });
}

void attach_model(Certificate& certificate, const Model& model) {
  if (!certificate.has_program())
    throw InputError("this certificate does not hold the program's integers; run quantize again");
  Program& program = certificate.quantized.program;
  const Graph graph = graph_of(model, certificate.options.image);
  const std::optional<ClassThreshold>& threshold = certificate.quantized.class_threshold;
  if (threshold && threshold->value != class_threshold_of(model, graph))
    throw UnsoundProgram("the class threshold is not the model's");
  program.graph = layered(graph, program.stages);
  prove_no_overflow(program);
}

}  // namespace squasher
