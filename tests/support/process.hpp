#pragma once

// Runs a program without a shell, and measures it.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

struct ProcessEnd {
  /// The exit status, or 128 plus the number of the signal that ended it.
  int status = 0;
  double wall_seconds = 0;
  /// User and system time, over all threads.
  double cpu_seconds = 0;
  /// At least the caller's own peak, which Linux passes on.
  double peak_megabytes = 0;
};

/// Standard input is empty, and the other two streams go to these files.
inline pid_t start_process(std::vector<std::string> words, const std::string& out = "/dev/null",
                           const std::string& err = "/dev/null") {
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::runtime_error("cannot run " + words[0]);
  return child;
}

inline ProcessEnd run_process(const std::vector<std::string>& words, const std::string& out = "/dev/null",
                              const std::string& err = "/dev/null") {
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = start_process(words, out, err);
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child) throw std::runtime_error("cannot wait for " + words[0]);
  const auto seconds = [](timeval time) { return time.tv_sec + 1e-6 * time.tv_usec; };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss / 1024.0};
}
