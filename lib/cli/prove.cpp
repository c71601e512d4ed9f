#include "squasher/prover/prove.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "io/text.hpp"
#include "prover/formula/text.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/json_writer.hpp"

namespace squasher::cli {
namespace {

struct Entry {
  std::string text;
  /// In the file, from 1.
  std::size_t line;
  Statement statement;
  Answer answer = {};
};

Entry entry_of(std::string_view text, std::size_t line) {
  Entry entry{std::string(trim(text.substr(0, text.find('#')))), line, parse_statement(text)};
  check_statement(entry.statement);
  return entry;
}

std::vector<Entry> entries_in(const std::string& path) {
  const std::string bytes = read_file(path, {.max_bytes = std::size_t{1} << 24});
  std::string storage;
  std::string_view rest = as_utf8(bytes, storage);
  std::vector<Entry> entries;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    if (trim(line.substr(0, line.find('#'))).empty()) continue;
    entries.push_back(naming(fmt::format("{}, line {}", path, number), [&] { return entry_of(line, number); }));
  }
  if (entries.empty()) throw InputError(path + " holds no statement");
  return entries;
}

void write_answer(JsonWriter& json, const Entry& entry) {
  const Answer& answer = entry.answer;
  json.field("statement", entry.text).field("verdict", answer.verdict);
  if (answer.from) json.field("from", *answer.from);
  if (answer.verdict != Verdict::proved && answer.point.size() == entry.statement.variables.size()) {
    json.key(answer.verdict == Verdict::refuted ? "counterexample" : "near").begin_object(JsonWriter::Layout::one_line);
    for (std::size_t i = 0; i < answer.point.size(); ++i) {
      const Rational& x = answer.point[i];
      json.field(entry.statement.variables[i].name, x.is_integer() ? x.to_string() : prover::number_text(x));
    }
    json.end_object();
  }
  if (answer.left && answer.right) json.field("smaller_side", *answer.left).field("larger_side", *answer.right);
  json.field("undefined", answer.is_undefined).field("parts", answer.parts).field("explanation", answer.explanation);
}

void print_json(const std::vector<Entry>& entries, bool is_list, Verdict verdict, const std::string& obstacle) {
  JsonWriter json(std::cout);
  json.begin_object();
  if (is_list) {
    json.field("verdict", verdict).key("statements").begin_array();
    for (const Entry& entry : entries) {
      write_answer(json.begin_object().field("line", entry.line), entry);
      json.end_object();
    }
    json.end_array();
  } else {
    write_answer(json, entries.front());
  }
  if (!obstacle.empty()) json.field("coq_obstacle", obstacle);
  json.end_object();
}

/// In a list, a proof gets only its threshold.
void print_text(const Entry& entry, bool is_list) {
  const Answer& answer = entry.answer;
  std::cout << (is_list ? fmt::format("{:<9}  line {}: {}", to_string(answer.verdict), entry.line, entry.text)
                        : to_string(answer.verdict))
            << '\n';
  const std::size_t count =
      is_list && answer.verdict == Verdict::proved ? answer.from.has_value() : answer.explanation.size();
  for (std::size_t k = 0; k < count; ++k)
    std::cout << (is_list ? "           " : "  ") << answer.explanation[k] << '\n';
  std::cout.flush();
}

ExitStatus run(const Arguments& arguments) {
  const bool is_list = arguments.has("--file");
  const std::vector<std::string>& words = arguments.texts("STATEMENT");
  if (words.size() != (is_list ? 0 : 1)) throw InputError("give one statement, in quotes, or --file");
  std::vector<Entry> entries = is_list ? entries_in(arguments.text("--file")) : std::vector{entry_of(words[0], 1)};
  if (arguments.has("--coq")) check_writable(arguments.text("--coq"));
  ProveOptions options{.threads = arguments.threads()};
  if (arguments.has("--seconds")) options.seconds = arguments.exact("--seconds").to_double();
  if (options.seconds && !(*options.seconds > 0)) throw InputError("--seconds must be above 0");

  Verdict verdict = Verdict::proved;
  bool interrupted = false;
  std::vector<Statement> statements;
  for (Entry& entry : entries) {
    entry.answer.explanation = {"It was not tried."};
    if (!interrupted) {
      TerminalWatch terminal;
      options.watch = terminal.watch();
      entry.answer = prove(entry.statement, options);
      interrupted = terminal.finish();
    }
    verdict = verdict && entry.answer.verdict;
    statements.push_back(entry.statement);
    if (!arguments.json()) print_text(entry, is_list);
  }
  if (is_list && !arguments.json()) {
    const auto proved =
        std::ranges::count(entries, Verdict::proved, [](const Entry& entry) { return entry.answer.verdict; });
    std::cout << fmt::format("{} of {} proved.\n", proved, entries.size());
  }

  std::string obstacle;
  if (arguments.has("--coq")) {
    options.watch = {};
    const CoqFile file = verdict == Verdict::proved ? coq_file(statements, options) : CoqFile{{}, "there is no proof"};
    obstacle = file.obstacle;
    if (obstacle.empty()) write_file(arguments.text("--coq"), file.text);
    if (!obstacle.empty())
      std::cerr << fmt::format("squasher: {} was not written: {}\n", arguments.text("--coq"), obstacle);
  }
  if (arguments.json()) print_json(entries, is_list, verdict, obstacle);
  if (interrupted) return ExitStatus::interrupted;
  return verdict == Verdict::proved && obstacle.empty() ? ExitStatus::done : ExitStatus::not_shown;
}

const Registration registration(
    {.name = "prove",
     .summary = "Prove or refute an inequality, on a box or for all large n",
     .options = {positionals("STATEMENT", "Such as 'for x in [0, inf), y in (0, 1) if x <= y: x*y < 1'"),
                 option("--file", "FILE", "Check the statements in this file, one to a line"),
                 option("--seconds", "S", "Work for up to this long on each, instead of a few seconds' fixed work"),
                 option("--coq", "FILE.v", "Also write the statement with a proof that Coq can check")},
     .example = "squasher prove 'for x in (-inf, inf): 1 + x <= exp(x)'\n"
                "squasher prove 'for large n: n^5*log(n) <= exp(n)' --coq threshold.v",
     .run = run});

}  // namespace
}  // namespace squasher::cli
