#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hardware_db/support/files.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

struct Finished {
  int status = -1;
  std::string out, err;
};

inline Finished rackcast(std::vector<std::string> arguments) {
  const Folder folder;
  const auto out = folder.write("out", "");
  const auto err = folder.write("err", "");
  arguments.insert(arguments.begin(), RACKCAST_PROGRAM);
  std::vector<char*> argv;
  std::ranges::transform(arguments, std::back_inserter(argv), [](std::string& argument) { return argument.data(); });
  argv.push_back(nullptr);
  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, argv[0], &files, nullptr, argv.data(), environ) == 0);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out), read_file(err)};
}

}  // namespace rackcast::test
