// A child writes a byte from 0 to 200 for each report of progress, then one that says whether it succeeded, and then
// the size and the text of its answer or its complaint.
#include "simcore/engine/forking_simulator.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <list>
#include <numeric>
#include <system_error>

#include "hardware_db/support/files.hpp"

namespace rackcast {
namespace {

constexpr unsigned char kProgressSteps = 200;
constexpr unsigned char kAnswer = 254;
constexpr unsigned char kComplaint = 255;

using Work = std::function<std::string(std::size_t index, const Progress&)>;

[[noreturn]] void work_and_exit(const Work& work, std::size_t index, int pipe) {
  const auto send = [&](unsigned char tag, std::string_view rest = {}) {
    return write_all(pipe, std::string(1, static_cast<char>(tag))) && write_all(pipe, rest);
  };
  bool sent = false;
  try {
    const std::string answer =
        work(index, [&](double share) { send(static_cast<unsigned char>(share * kProgressSteps)); });
    sent = send(kAnswer, to_bytes(std::vector{answer.size()})) && write_all(pipe, answer);
  } catch (const std::exception& error) {
    const std::string_view complaint = error.what();
    sent = send(kComplaint, to_bytes(std::vector{complaint.size()})) && write_all(pipe, complaint);
  } catch (...) {  // nothing may unwind into the parent's code
    sent = false;
  }
  ::_exit(sent ? 0 : 1);
}

class Child {
 public:
  Child(std::size_t index, const Work& work) : index_(index) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "cannot start a simulation");
    (void)std::fflush(nullptr);  // or the child would write the parent's buffered output again
    const pid_t parent = ::getpid();
    process_ = ::fork();
    if (process_ == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (::getppid() != parent) ::_exit(1);
      ::close(ends[0]);
      work_and_exit(work, index, ends[1]);
    }
    const int cause = errno;
    ::close(ends[1]);
    pipe_ = ends[0];
    if (process_ > 0) return;
    ::close(pipe_);
    throw std::system_error(cause, std::generic_category(), "cannot start a simulation");
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    ::close(pipe_);
    if (process_ <= 0) return;
    ::kill(process_, SIGKILL);
    reap();
  }

  [[nodiscard]] int pipe() const { return pipe_; }
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] double share() const { return share_; }

  /// False once the child has closed its end.
  bool read() {
    std::array<char, 65536> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled by the read
    const auto count = ::read(pipe_, buffer.data(), buffer.size());
    if (count <= 0) return count < 0 && errno == EINTR;
    std::string_view data(buffer.data(), static_cast<std::size_t>(count));
    for (; !data.empty() && tag_ <= kProgressSteps; data.remove_prefix(1)) {
      tag_ = static_cast<unsigned char>(data.front());
      share_ = std::min(1.0, static_cast<double>(tag_) / kProgressSteps);
    }
    if (const std::size_t lacking = sizeof(std::size_t) - size_.size(); lacking > 0) {
      size_ += data.substr(0, lacking);
      data.remove_prefix(std::min(lacking, data.size()));
      if (size_.size() == sizeof(std::size_t)) reserve_large(payload_, from_bytes<std::size_t>(size_).front());
    }
    payload_ += data;
    return true;
  }

  TaskResult result() {
    const int status = reap();
    if (WIFSIGNALED(status)) {
      const char* advice =
          WTERMSIG(status) == SIGKILL ? "The machine may have run out of memory." : "Please report this with the plan.";
      return {{}, fmt::format("the simulation was stopped by signal {}. {}", WTERMSIG(status), advice)};
    }
    if (WEXITSTATUS(status) != 0 || tag_ <= kProgressSteps) return {{}, "the simulation ended without a result."};
    if (tag_ == kComplaint) return {{}, "the simulation failed: " + payload_};
    return {std::move(payload_), std::nullopt};
  }

 private:
  int reap() {
    int status = 0;
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status;
  }

  std::size_t index_;
  pid_t process_ = 0;
  int pipe_ = -1;
  unsigned char tag_ = 0;
  double share_ = 0;
  std::string size_, payload_;
};

std::vector<TaskResult> run_children(std::size_t count, std::size_t cores, const Work& work, const Progress& progress) {
  std::vector<TaskResult> results(count);
  std::vector<double> shares(count);
  std::list<Child> children;
  for (std::size_t next = 0; next < count || !children.empty();) {
    for (; next < count && children.size() < cores; ++next) children.emplace_back(next, work);
    std::vector<pollfd> pipes;
    pipes.reserve(children.size());
    for (const Child& child : children) pipes.push_back({child.pipe(), POLLIN, 0});
    if (::poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "lost the simulations");
    }
    auto child = children.begin();
    for (const pollfd& pipe : pipes) {
      const bool running = pipe.revents == 0 || child->read();
      shares[child->index()] = running ? child->share() : 1;
      if (!running) results[child->index()] = child->result();
      child = running ? std::next(child) : children.erase(child);
    }
    if (progress) progress(std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(count));
  }
  return results;
}

}  // namespace

/// On a login node that may be fewer than the machine has.
std::size_t ForkingSimulator::cores() const {
  cpu_set_t usable{};
  return cores_.value_or(
      ::sched_getaffinity(0, sizeof usable, &usable) == 0 ? static_cast<std::size_t>(CPU_COUNT(&usable)) : 1);
}

std::vector<TaskResult> ForkingSimulator::run(const std::vector<Task>& tasks, const Progress& progress) {
  std::unique_ptr<Engine> engine;  // a child never destroys it: tearing SimGrid down takes time and can only go wrong
  const auto work = [&](std::size_t index, const Progress& report) {
    engine = make_engine_(tasks[index].platform);
    return tasks[index].work(*engine, report);
  };
  return run_children(tasks.size(), cores(), work, progress);
}

std::vector<TaskResult> ForkingSimulator::run_apart(const std::vector<Errand>& errands, const Progress& progress) {
  const auto work = [&](std::size_t index, const Progress&) {
    ForkingSimulator inner = *this;
    inner.cores_ = std::max<std::size_t>(1, cores() / errands.size());
    return errands[index](inner);
  };
  return run_children(errands.size(), cores(), work, progress);
}

}  // namespace rackcast
