#include "app/cli/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "hardware_db/support/files.hpp"

namespace rackcast::cli {

std::optional<Reply> call(std::vector<std::string> words, std::string_view input) {
  std::array<int, 2> ends{};
  const int given = ::memfd_create("input", MFD_CLOEXEC);
  if (given < 0 || !write_all(given, input) || ::lseek(given, 0, SEEK_SET) != 0 || ::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + words.front());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  posix_spawn_file_actions_adddup2(&actions, given, STDIN_FILENO);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t process = 0;
  const int failure = ::posix_spawnp(&process, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  ::close(given);
  Reply reply;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = ::read(ends[0], buffer.data(), buffer.size())) > 0;)
    reply.text.append(buffer.data(), static_cast<std::size_t>(count));
  ::close(ends[0]);
  if (failure != 0) return std::nullopt;
  int status = 0;
  reply.status = ::waitpid(process, &status, 0) == process && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return reply;
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace rackcast::cli
