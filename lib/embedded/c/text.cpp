#include "embedded/c/text.hpp"

namespace squasher::embedded {
namespace {

/// It is odd, so a change to any one constant of up to 32 bits changes the checksum.
constexpr std::uint32_t checksum_factor = 2654435761;

constexpr std::string_view mixer = R"(
static uint32_t @_mix{0}(uint32_t start, const volatile $_ROM int{0}_t *constants, uint32_t count) {{
  uint32_t h = start;
  for (uint32_t i = 0U; i < count; ++i) {{
    const int64_t constant = constants[i];
    h = (h * UINT32_C({1})) + (uint32_t)constant;
    h = (h * UINT32_C({1})) + (uint32_t)((uint64_t)constant >> 32U);
  }}
  return h;
}}
)";

}  // namespace

std::string c_list(const std::vector<std::string>& items, std::string_view indent) {
  constexpr std::size_t line_length = 100;
  std::string text;
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    if (!text.empty() && text.size() - line_start + item.size() > line_length) {
      line_start = text.size();
      text.append(",\n").append(indent);
    } else if (!text.empty()) {
      text += ", ";
    }
    text += item;
  }
  return text;
}

std::string c_integer(std::int64_t value) {
  if (value == WordRange::of_bits(64).lower) return "INT64_MIN";
  return value == WordRange::of_bits(32).lower ? "INT32_MIN" : std::to_string(value);
}

CPart& CPart::operator+=(const CPart& other) {
  text += other.text;
  checks += other.checks;
  checked.insert(checked.end(), other.checked.begin(), other.checked.end());
  size = {size.constants + other.size.constants, size.code + other.size.code, std::max(size.ram, other.size.ram)};
  return *this;
}

void CFunction::open_else() {
  --depth_;
  open("}} else");
}

void CFunction::close_to(std::size_t depth) {
  while (depth_ > depth) text_.append(2 * --depth_, ' ').append("}\n");
}

CPart CFunction::finish(std::size_t code, std::size_t ram) {
  close_to(0);
  return {std::move(text_), {.code = code, .ram = ram}};
}

CPart c_array(std::string_view name, int bits, std::vector<std::int64_t> values, std::string_view storage) {
  return {fmt::format("\n{}const $_ROM {} {}[{}] = {{\n    {}}};\n", storage, c_type(bits), name, values.size(),
                      c_list(c_integers(values), "    ")),
          {.constants = values.size() * bytes_of(bits), .code = 12},
          c_check(name, bits, values.size()),
          std::move(values)};
}

std::string c_check(std::string_view array, int bits, std::size_t count) {
  return fmt::format("  h = @_mix{}(h, {}, {}U);\n", bits, array, count);
}

CPart c_checksum(const CPart& source) {
  CPart part;
  for (const int bits : {8, 16, 32, 64}) {
    if (source.checks.find(fmt::format("@_mix{}(", bits)) == std::string::npos) continue;
    part += {fmt::format(mixer, bits, checksum_factor), {.code = 40}};
  }
  part.text += "\nuint32_t @_checksum(void) {\n  uint32_t h = 0U;\n" + source.checks + "  return h;\n}\n";
  return part;
}

std::uint32_t checksum_of(const CPart& source) {
  std::uint32_t sum = 0;
  for (const std::int64_t constant : source.checked) {
    sum = sum * checksum_factor + static_cast<std::uint32_t>(constant);
    sum = sum * checksum_factor + static_cast<std::uint32_t>(constant >> 32);
  }
  return sum;
}

}  // namespace squasher::embedded
