#include "tests/support/program.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

namespace rackcast::test {

Running::Running(std::vector<std::string> arguments, const std::function<void(const char*)>& prepare,
                 const std::string& program) {
  const auto out = folder_.write("out", "");
  const auto err = folder_.write("err", "");
  arguments.insert(arguments.begin(), os::own_program().parent_path() / program);
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  process_ = ::fork();
  if (process_ == 0) {
    ::setpgid(0, 0);
    (void)std::signal(SIGINT, SIG_DFL);  // a shell ignores it for what runs in the background
    for (const auto& [path, stream] : {std::pair{&out, STDOUT_FILENO}, {&err, STDERR_FILENO}}) {
      if (const int file = ::open(path->c_str(), O_WRONLY | O_CLOEXEC); file >= 0) ::dup2(file, stream);
    }
    if (prepare) prepare(argv[0]);
    ::execv(argv[0], argv.data());
    ::_exit(127);
  }
  REQUIRE(process_ > 0);
  ::setpgid(process_, process_);
}

Running::~Running() {
  if (finished_) return;
  ::kill(-process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

std::vector<int> Running::family() const {
  std::vector<int> members;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line);
    std::istringstream after_name(line.substr(line.rfind(')') + 1));
    char state = 0;
    int parent = 0;
    int group = 0;
    if (after_name >> state >> parent >> group && group == process_ && state != 'Z') members.push_back(std::stoi(line));
  }
  return members;
}

Finished Running::finish() {
  int status = 0;
  ::waitpid(process_, &status, 0);
  finished_ = true;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder_.path() / "out"),
          read_file(folder_.path() / "err"), WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 12'000; ++tries) {
    if (holds()) return true;
    ::usleep(5000);
  }
  return false;
}

}  // namespace rackcast::test
