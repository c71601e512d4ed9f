#pragma once

// How a command describes itself and gets its arguments. A command is one file that ends in
//
//   const Registration registration({.name = "bounds regression",
//                                    .summary = "Evaluate Theorem 1 at a given n",
//                                    .options = {required("--n", "N", "Sample size"), flag("--all", "Show more")},
//                                    .example = "squasher bounds regression --n 1e6",
//                                    .run = run});
//
// Every command also gets --help, --json and --threads. An InputError that leaves `run` exits with status 2.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/scalars/exact.hpp"

namespace squasher::cli {

enum class ExitStatus {
  done = 0,
  /// Refuted, undecided, or a tolerance not met.
  not_shown = 1,
  bad_input = 2,
  /// Stopped by Ctrl-C.
  interrupted = 130,
};

struct Option {
  enum class Kind { flag, value, positional, positionals };

  Kind kind = Kind::flag;
  /// "--digits", "-o,--output" (either spelling finds it in `Arguments`), or "MODEL" for a positional argument.
  std::string name = {};
  /// What the help calls the value.
  std::string placeholder = {};
  std::string help = {};
  /// The value when it is not given; empty for none.
  std::string fallback = {};
  bool is_required = false;
};

[[nodiscard]] Option flag(std::string name, std::string help);
[[nodiscard]] Option option(std::string name, std::string placeholder, std::string help, std::string fallback = {});
[[nodiscard]] Option required(std::string name, std::string placeholder, std::string help);
/// Exactly one value.
[[nodiscard]] Option positional(std::string name, std::string help);
/// Any number of values, also none.
[[nodiscard]] Option positionals(std::string name, std::string help);
/// Joins two lists of options.
[[nodiscard]] std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

/// What the user typed. A value of the wrong form is an InputError that names the option. Asking for the value of an
/// option that was not given and has no fallback is a std::logic_error.
class Arguments {
 public:
  struct Entry {
    bool given = false;
    std::vector<std::string> values = {};
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  explicit Arguments(Entries entries) : entries_(std::move(entries)) {}

  /// Whether the user gave it. A fallback does not count.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view name) const;
  /// "0.1", "1/3", "1e300", "0x1p-4": exactly that number.
  [[nodiscard]] Exact exact(std::string_view name) const;
  [[nodiscard]] Rational rational(std::string_view name) const;
  /// A whole number of any size: "340", "1e100".
  [[nodiscard]] Integer integer(std::string_view name) const;
  /// A whole number from `least` to `most`.
  [[nodiscard]] std::uint64_t count(std::string_view name, std::uint64_t least = 0,
                                    std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  /// The value's place among `choices`.
  [[nodiscard]] std::size_t choice(std::string_view name, std::initializer_list<std::string_view> choices) const;

  [[nodiscard]] bool json() const { return has("--json"); }
  /// 0 means all that the machine has.
  [[nodiscard]] unsigned threads() const;

 private:
  Entries entries_;
};

struct Command {
  /// One word, or two for a command inside a group: "train cnn".
  std::string name;
  /// One line, for the list of commands.
  std::string summary;
  std::vector<Option> options = {};
  /// One or more command lines, which end the help.
  std::string example;
  /// Writes its results to std::cout.
  ExitStatus (*run)(const Arguments&) = nullptr;
};

/// Constructing one at namespace scope adds the command to the program.
struct Registration {
  explicit Registration(Command command);
};

[[nodiscard]] const std::vector<Command>& registered_commands();

}  // namespace squasher::cli
