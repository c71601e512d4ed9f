#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "io/text.hpp"

namespace squasher::cli {
namespace {

constexpr std::uint64_t max_threads = 4096;

std::vector<Command>& registry() {
  static std::vector<Command> commands;
  return commands;
}

}  // namespace

Option flag(std::string name, std::string help) {
  return {.kind = Option::Kind::flag, .name = std::move(name), .help = std::move(help)};
}

Option option(std::string name, std::string placeholder, std::string help, std::string fallback) {
  return {Option::Kind::value, std::move(name), std::move(placeholder), std::move(help), std::move(fallback), false};
}

Option required(std::string name, std::string placeholder, std::string help) {
  return {Option::Kind::value, std::move(name), std::move(placeholder), std::move(help), {}, true};
}

Option positional(std::string name, std::string help) {
  return {.kind = Option::Kind::positional, .name = std::move(name), .help = std::move(help), .is_required = true};
}

Option positionals(std::string name, std::string help) {
  return {.kind = Option::Kind::positionals, .name = std::move(name), .help = std::move(help)};
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool Arguments::has(std::string_view name) const {
  const auto found = entries_.find(name);
  return found != entries_.end() && found->second.given;
}

const std::vector<std::string>& Arguments::texts(std::string_view name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw std::logic_error(fmt::format("the command has no option {}", name));
  return found->second.values;
}

const std::string& Arguments::text(std::string_view name) const {
  const std::vector<std::string>& values = texts(name);
  if (values.empty()) throw std::logic_error(fmt::format("{} has no value", name));
  return values.back();
}

Exact Arguments::exact(std::string_view name) const {
  return naming(name, [&] { return Exact::parse(text(name)); });
}

Rational Arguments::rational(std::string_view name) const {
  return naming(name, [&] { return Rational::parse(text(name)); });
}

Integer Arguments::integer(std::string_view name) const {
  return naming(name, [&] { return Integer::parse(text(name)); });
}

std::uint64_t Arguments::count(std::string_view name, std::uint64_t least, std::uint64_t most) const {
  const Integer value = integer(name);
  if (value < least || value > most) {
    throw InputError(fmt::format("{} is {}; give a whole number from {} to {}", name, text(name), least, most));
  }
  return mpz_get_ui(value.gmp());
}

std::size_t Arguments::choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
  const auto* found = std::find(choices.begin(), choices.end(), text(name));
  if (found == choices.end()) {
    throw InputError(fmt::format("{} is '{}'; give {}", name, text(name), fmt::join(choices, " or ")));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

unsigned Arguments::threads() const {
  return has("--threads") ? static_cast<unsigned>(count("--threads", 0, max_threads)) : 0;
}

Registration::Registration(Command command) { registry().push_back(std::move(command)); }

const std::vector<Command>& registered_commands() { return registry(); }

}  // namespace squasher::cli
