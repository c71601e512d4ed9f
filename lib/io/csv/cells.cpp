#include "io/csv/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "io/text.hpp"

namespace squasher::csv {
namespace {

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
}

/// Removes `prefix` if the text starts with it.
bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Takes "1,234,567" or "1 234" from the front of the text, and adds its digits to `plain`.
void take_groups(std::string_view& text, std::string_view other_mark, std::string& plain) {
  const std::size_t first = leading_digits(text);
  const bool may_group = first >= 1 && first <= 3 && text[0] != '0';
  plain += text.substr(0, first);
  text.remove_prefix(first);
  if (!may_group) return;
  for (const std::string_view gap : std::initializer_list<std::string_view>{other_mark, " ", "'", "\u00a0", "\u202f"}) {
    if (!text.starts_with(gap)) continue;
    for (std::string_view rest = text; take(rest, gap) && leading_digits(rest) == 3; text = rest = rest.substr(3)) {
      plain += rest.substr(0, 3);
    }
    return;
  }
}

/// The cell as `Exact::parse` wants it, if it is a number with this mark.
std::string plain_form(std::string_view cell, DecimalMark mark) {
  constexpr std::string_view minus = "\u2212";
  if (equal_ignoring_case(cell, "true")) return "1";
  if (equal_ignoring_case(cell, "false")) return "0";
  const bool comma = mark == DecimalMark::comma;
  std::string plain = take(cell, "-") || take(cell, minus) ? "-" : take(cell, "+") ? "+" : "";
  take_groups(cell, comma ? "." : ",", plain);
  if (comma && cell.find('.') != std::string_view::npos) return {};
  if (comma && take(cell, ",")) plain += '.';
  const std::size_t exponent_sign = cell.find(minus);
  plain += cell.substr(0, exponent_sign);
  if (exponent_sign != std::string_view::npos) plain.append("-").append(cell.substr(exponent_sign + minus.size()));
  return plain;
}

/// The usual cell of a file with decimal commas, which needs only its mark changed.
std::optional<Exact> parse_with_comma(std::string_view cell) {
  std::array<char, 32> plain;
  if (cell.size() > plain.size()) return std::nullopt;
  std::ranges::transform(cell, plain.begin(), [](char c) { return c == ',' ? '.' : c == '.' ? ',' : c; });
  return Exact::try_parse({plain.data(), cell.size()});
}

bool is_number(std::string_view cell, DecimalMark mark) { return Exact::try_parse(plain_form(cell, mark)).has_value(); }

bool is_broken_number(std::string_view cell) {
  if (cell.starts_with('#')) return cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?');
  static_cast<void>(take(cell, "-") || take(cell, "+"));
  return is_one_of(cell, {"?", "nan", "na", "n/a", "null", "none", "inf", "infinity"}) ||
         (leading_digits(cell) > 0 && cell.find_first_of(".;,|\t") != std::string_view::npos &&
          cell.find_first_not_of("0123456789+-.eE;,| \t") == std::string_view::npos);
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::empty;
  if (is_number(cell, DecimalMark::point) || is_number(cell, DecimalMark::comma)) return CellKind::number;
  return is_broken_number(cell) ? CellKind::broken_number : CellKind::word;
}

DecimalMark mark_shown_by(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return DecimalMark::unknown;
  const bool point = is_number(cell, DecimalMark::point);
  const bool comma = is_number(cell, DecimalMark::comma);
  return point == comma ? DecimalMark::unknown : point ? DecimalMark::point : DecimalMark::comma;
}

Exact read_cell(std::string_view cell, DecimalMark mark) {
  std::optional<Exact> value = mark == DecimalMark::comma ? parse_with_comma(cell) : Exact::try_parse(cell);
  if (value) return std::move(*value);
  const std::string plain = plain_form(cell, mark);
  value = Exact::try_parse(plain);
  if (value && mark == DecimalMark::unknown && cell.find(',') != std::string_view::npos) {
    throw InputError(fmt::format("the comma in {} may be decimal or mark thousands; write {} or add a 0 at its end",
                                 quote(cell), plain));
  }
  if (value) return std::move(*value);
  if (cell.empty()) throw InputError("the cell is empty; fill it in or remove the row");
  if (kind_of(cell) == CellKind::number) {
    throw InputError(fmt::format("{} does not fit the decimal {} of the cells before it; use one mark throughout",
                                 quote(cell), mark == DecimalMark::comma ? "comma" : "point"));
  }
  return Exact::parse(cell);  // It says what is wrong.
}

}  // namespace squasher::csv
