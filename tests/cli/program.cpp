#include "cli/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support/catch.hpp"

nlohmann::json ProgramRun::json() const {
  INFO(err);
  REQUIRE_FALSE(out.empty());
  return nlohmann::json::parse(out);
}

ProgramRun run_squasher(const std::vector<std::string>& arguments) {
  std::vector<std::string> words{SQUASHER_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  const ScratchFolder folder;
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, folder.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, folder.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  REQUIRE(error == 0);

  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), folder.read("out"), folder.read("err")};
}

squasher::Interval enclosure_of(const nlohmann::json& ends, squasher::Bits bits) {
  return squasher::Interval::parse(
      "[" + ends.at("lo").get<std::string>() + ", " + ends.at("hi").get<std::string>() + "]", bits);
}

void check_refused(const ProgramRun& run, const std::vector<std::string>& phrases) {
  INFO(run.err);
  CHECK(run.status == 2);
  CHECK(run.out.empty());
  for (const std::string& phrase : phrases) {
    CAPTURE(phrase);
    CHECK(run.err.find(phrase) != std::string::npos);
  }
}
