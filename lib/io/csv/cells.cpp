#include "io/csv/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "io/text.hpp"

namespace squasher::csv {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::size_t leading_digits(std::string_view text) { return std::min(text.find_first_not_of(digits), text.size()); }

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

/// The cell as `Exact::parse` wants it, or nothing if it is no number with this mark.
std::optional<std::string> plain_form(std::string_view cell, DecimalMark mark) {
  if (equal_ignoring_case(cell, "true")) return "1";
  if (equal_ignoring_case(cell, "false")) return "0";
  const bool comma = mark == DecimalMark::comma;
  std::string plain = take(cell, "-") || take(cell, "\u2212") ? "-" : take(cell, "+") ? "+" : "";
  take_groups(cell, comma ? "." : ",", plain);
  if (comma && (cell.find('.') != std::string_view::npos || cell == ",")) return std::nullopt;
  if (comma && take(cell, ",")) plain += '.';
  plain += cell;
  return Exact::try_parse(plain) ? std::optional(plain) : std::nullopt;
}

bool is_broken_number(std::string_view cell) {
  if (cell.starts_with('#') && cell.size() > 1) return true;
  static_cast<void>(take(cell, "-") || take(cell, "+"));
  for (const char* marker : {"?", "nan", "na", "n/a", "null", "none", "inf", "infinity"}) {
    if (equal_ignoring_case(cell, marker)) return true;
  }
  const bool has_other_separator = cell.find_first_of(";,| \t") != std::string_view::npos && leading_digits(cell) > 0;
  if (has_other_separator && cell.find_first_not_of("0123456789+-.eE;,| \t") == std::string_view::npos) return true;
  const std::string_view rest = cell.substr(leading_digits(cell));
  return rest.size() > 1 && (rest[0] == '.' || rest[0] == ',') && is_digit(rest[1]) &&
         rest.find(' ') == std::string_view::npos;
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::empty;
  if (plain_form(cell, DecimalMark::point) || plain_form(cell, DecimalMark::comma)) return CellKind::number;
  return is_broken_number(cell) ? CellKind::broken_number : CellKind::word;
}

DecimalMark mark_shown_by(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return DecimalMark::unknown;
  const bool point = plain_form(cell, DecimalMark::point).has_value();
  const bool comma = plain_form(cell, DecimalMark::comma).has_value();
  return point == comma ? DecimalMark::unknown : point ? DecimalMark::point : DecimalMark::comma;
}

Exact read_cell(std::string_view cell, DecimalMark mark, Numbers numbers) {
  if (mark != DecimalMark::comma) {
    if (std::optional<Exact> value = Exact::try_parse(cell)) {
      return numbers == Numbers::exact ? std::move(*value) : Exact::parse_binary64(cell);
    }
  }
  if (cell.empty()) throw InputError("the cell is empty; fill it in or remove the row");
  const std::optional<std::string> plain = plain_form(cell, mark);
  if (plain && mark == DecimalMark::unknown && cell.find(',') != std::string_view::npos) {
    throw InputError(fmt::format("the comma in {0} may be decimal or mark thousands; write {1} or add a 0 at its end",
                                 quote(cell), *plain));
  }
  if (!plain && kind_of(cell) == CellKind::number) {
    throw InputError(fmt::format("{} does not fit the decimal {} of the cells before it; use one mark throughout",
                                 quote(cell), mark == DecimalMark::comma ? "comma" : "point"));
  }
  return parse_number(plain ? *plain : cell, numbers);
}

}  // namespace squasher::csv
