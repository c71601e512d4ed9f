#include "squasher/prover/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace squasher {
namespace {

std::string readable(const Exact& number) {
  constexpr std::size_t longest = 16;
  std::string text = number.to_string();
  const bool is_plain = text.size() <= longest && text.find('x') == std::string::npos;
  return is_plain ? text : "~" + to_short_string(number.to_interval(default_precision));
}

}  // namespace

Case::Case(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) set(entry);
}

Case& Case::set(Entry entry) {
  const auto old = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.name == entry.name; });
  if (old == entries_.end()) {
    entries_.push_back(std::move(entry));
  } else {
    *old = std::move(entry);
  }
  return *this;
}

bool Case::has(std::string_view name) const {
  return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.name == name; });
}

Case Case::watched(std::set<std::string>& names) const {
  Case copy = *this;
  copy.read_ = &names;
  return copy;
}

const Case::Entry& Case::entry(std::string_view name) const {
  if (read_ != nullptr) read_->emplace(name);
  for (const Entry& candidate : entries_) {
    if (candidate.name == name) return candidate;
  }
  throw InputError(fmt::format("the case has no value \"{}\"; add it", name));
}

const Exact& Case::number(std::string_view name) const {
  const std::vector<Exact>& values = list(name);
  if (values.size() != 1) {
    throw InputError(fmt::format("\"{}\" must be one number, not a list of {}", name, values.size()));
  }
  return values.front();
}

Integer Case::integer(std::string_view name) const {
  const Rational value = rational(name);
  if (!value.is_integer()) {
    throw InputError(fmt::format("\"{}\" must be a whole number, not {}", name, number(name).to_string()));
  }
  return value.numerator();
}

std::size_t Case::count(std::string_view name, std::size_t least, std::size_t most) const {
  const Exact& value = number(name);
  if (value < Exact(least) || value > Exact(most)) {
    throw InputError(fmt::format("\"{}\" must be from {} to {}, not {}", name, least, most, value.to_string()));
  }
  return static_cast<std::size_t>(integer(name).to_int64());
}

const std::vector<Exact>& Case::list(std::string_view name, std::size_t size) const {
  const std::vector<Exact>& values = list(name);
  if (values.size() != size) {
    throw InputError(fmt::format("\"{}\" must hold {} numbers, not {}", name, size, values.size()));
  }
  return values;
}

std::string to_string(const Case& values, std::size_t longest) {
  std::string text;
  for (const Case::Entry& entry : values.entries()) {
    text += (text.empty() ? "" : ", ") + entry.name + (entry.is_list ? " = (" : " = ");
    const std::size_t shown = entry.is_list ? std::min(entry.values.size(), longest) : 1;
    for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + readable(entry.values[i]);
    if (shown < entry.values.size()) text += fmt::format(", ... {} in all", entry.values.size());
    if (entry.is_list) text += ")";
  }
  return text;
}

}  // namespace squasher
