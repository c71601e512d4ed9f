#include "squasher/io/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "io/text.hpp"

namespace squasher {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 16;

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
  begin_value();
  append_quoted(name);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  begin_value();
  append_quoted(text);
  return end_value();
}

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? bare(fmt::format("{}", number)) : null();
}

JsonWriter& JsonWriter::value(const Interval& enclosure, int digits) {
  begin_value();
  text_ += R"({"lo": ")";
  append_lower(text_, enclosure, digits);
  text_ += R"(", "hi": ")";
  append_upper(text_, enclosure, digits);
  text_ += R"("})";
  return end_value();
}

JsonWriter& JsonWriter::open(char bracket, Layout layout) {
  begin_value();
  text_ += bracket;
  const bool inside_line = !levels_.empty() && levels_.back().layout == Layout::one_line;
  levels_.push_back({inside_line ? Layout::one_line : layout, true});
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::lines && !level.is_empty) new_line();
  text_ += bracket;
  return end_value();
}

JsonWriter& JsonWriter::bare(std::string_view text) {
  begin_value();
  text_ += text;
  return end_value();
}

void JsonWriter::begin_value() {
  if (after_key_ || levels_.empty()) {
    after_key_ = false;
    return;
  }
  Level& level = levels_.back();
  if (!level.is_empty) text_ += ',';
  if (level.layout == Layout::lines) {
    new_line();
  } else if (!level.is_empty) {
    text_ += ' ';
  }
  level.is_empty = false;
}

JsonWriter& JsonWriter::end_value() {
  if (levels_.empty()) text_ += '\n';
  if (stream_ != nullptr && (levels_.empty() || text_.size() >= piece_bytes)) {
    stream_->write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
  }
  return *this;
}

void JsonWriter::append_quoted(std::string_view text) {
  text_ += '"';
  while (!text.empty()) {
    auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    if (length == 0 && utf8_length(text) > 1) length = utf8_length(text);
    if (length > 0) {
      text_ += text.substr(0, length);
    } else if (text[0] == '"' || text[0] == '\\' || text[0] == '\n') {
      text_ += {'\\', text[0] == '\n' ? 'n' : text[0]};
    } else {
      text_ += fmt::format("\\u{:04x}", utf8_length(text) == 1 ? text[0] : 0xFFFD);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  text_ += '"';
}

void JsonWriter::new_line() {
  text_ += '\n';
  text_.append(2 * levels_.size(), ' ');
}

}  // namespace squasher
