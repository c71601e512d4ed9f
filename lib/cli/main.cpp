// Turns the registered commands into a CLI11 parser, and exceptions into exit statuses.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>
#include <sstream>

#include "cli/command.hpp"

namespace squasher::cli {
namespace {

std::vector<Option> options_of(const Command& command) {
  return command.options + std::vector{flag("--json", "Print the result as JSON"),
                                       option("--threads", "N", "Threads to use; 0 means all", "0")};
}

/// The spellings of "-o,--output".
std::vector<std::string> spellings(const Option& option) {
  std::vector<std::string> names;
  std::istringstream list(option.name);
  for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  return names;
}

void declare(CLI::App& app, const Option& option) {
  if (option.kind == Option::Kind::flag) {
    app.add_flag(option.name, option.help)->disable_flag_override();
    return;
  }
  const std::string help = option.fallback.empty() ? option.help : option.help + " (default " + option.fallback + ")";
  CLI::Option* declared = app.add_option(option.name, help)->type_name(option.placeholder);
  declared->required(option.is_required);
  if (option.kind == Option::Kind::positionals) declared->expected(0, -1)->allow_extra_args()->take_all();
}

CLI::App& group(CLI::App& program, const std::string& name) {
  for (CLI::App* existing : program.get_subcommands({})) {
    if (existing->get_name() == name) return *existing;
  }
  const std::map<std::string, std::string> summaries{{"bounds", "Evaluate a paper's theorem at a given sample size"},
                                                     {"train", "Train a paper's estimator by gradient descent"}};
  return *program.add_subcommand(name, summaries.at(name))->require_subcommand(0, 1);
}

CLI::App& declare(CLI::App& program, const Command& command) {
  const std::size_t space = command.name.find(' ');
  CLI::App& parent = space == std::string::npos ? program : group(program, command.name.substr(0, space));
  CLI::App& app = *parent.add_subcommand(command.name.substr(space + 1), command.summary);
  for (const Option& option : options_of(command)) declare(app, option);
  std::string footer = "Example:";
  std::istringstream lines(command.example);
  for (std::string line; std::getline(lines, line);) footer += "\n  " + line;
  app.footer(footer);
  return app;
}

Arguments collect(const CLI::App& app, const Command& command) {
  Arguments::Entries entries;
  for (const Option& option : options_of(command)) {
    const std::vector<std::string> names = spellings(option);
    const CLI::Option& parsed = *app.get_option(names.back());
    Arguments::Entry entry{.given = parsed.count() > 0, .values = parsed.results()};
    if (!entry.given && !option.fallback.empty()) entry.values = {option.fallback};
    for (const std::string& name : names) entries[name] = entry;
  }
  return Arguments(std::move(entries));
}

/// The innermost command that the user named, and its words: "squasher train".
std::pair<const CLI::App*, std::string> named_command(const CLI::App& program) {
  const CLI::App* app = &program;
  std::string words = "squasher";
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    words += " " + app->get_name();
  }
  return {app, words};
}

/// For a command line that stops short of a command, or names one that does not exist.
std::string command_choices(const CLI::App& app) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) names += (names.empty() ? "" : ", ") + command->get_name();
  return names.empty() ? "" : "\nName one of: " + names + ".";
}

ExitStatus run(int argc, char** argv) {
  CLI::App program("Computes with sigmoid networks, and says only what it can prove.", "squasher");
  program.set_version_flag("--version", "squasher " SQUASHER_VERSION);
  program.require_subcommand(0, 1);

  std::vector<Command> commands = registered_commands();
  std::ranges::sort(commands, {}, &Command::name);
  std::map<const CLI::App*, const Command*> command_of;
  for (const Command& command : commands) command_of[&declare(program, command)] = &command;
  program.footer(
      "Exit status: 0 done or as expected; 1 refuted, undecided or tolerance not met; 2 bad input; 130 interrupted.");

  std::string complaint = "a command is missing";
  try {
    program.parse(argc, argv);
    const auto found = command_of.find(named_command(program).first);
    if (found != command_of.end()) return found->second->run(collect(*found->first, *found->second));
  } catch (const CLI::Success& request) {
    program.exit(request);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    complaint = error.what();
  }
  const auto [app, words] = named_command(program);
  throw InputError(complaint + command_choices(*app) + "\nSee '" + words + " --help'.");
}

int fail(std::string_view message, ExitStatus status) {
  std::cout.flush();
  std::cerr << "squasher: " << message << '\n';
  return static_cast<int>(status);
}

constexpr const char* out_of_memory = "out of memory; try a smaller job";

/// GMP and MPFR can neither go on without their memory nor let an exception through.
void* or_exit(void* memory) {
  if (memory == nullptr) std::_Exit(fail(out_of_memory, ExitStatus::bad_input));
  return memory;
}

/// Makes the limits of the process end it with a message, and not with a signal.
void handle_limits() {
  mp_set_memory_functions([](std::size_t size) { return or_exit(std::malloc(size)); },
                          [](void* old, std::size_t, std::size_t size) { return or_exit(std::realloc(old, size)); },
                          nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // Past `ulimit -f` a write then fails, as on a full disk.
}

}  // namespace
}  // namespace squasher::cli

int main(int argc, char** argv) {
  using squasher::cli::ExitStatus, squasher::cli::fail;
  squasher::cli::handle_limits();
  try {
    const ExitStatus status = squasher::cli::run(argc, argv);
    if (!std::cout.flush()) return fail("cannot write to standard output", ExitStatus::bad_input);
    return static_cast<int>(status);
  } catch (const squasher::InputError& error) {
    return fail(error.what(), ExitStatus::bad_input);
  } catch (const std::bad_alloc&) {
    return fail(squasher::cli::out_of_memory, ExitStatus::bad_input);
  } catch (const std::exception& error) {
    return fail(error.what(), ExitStatus::not_shown);
  }
}
