#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

// All that Rackcast asks of an operating system beyond standard C++ and Qt. A port replaces the two os_*.cpp files.
namespace rackcast::os {

[[nodiscard]] std::filesystem::path own_program();
/// Where this user's programs keep their settings.
[[nodiscard]] std::filesystem::path config_folder();
/// In order of their names, for a pattern with `*`, `?` or `[ ]`.
[[nodiscard]] std::vector<std::filesystem::path> matching_files(const std::filesystem::path& pattern);

/// Why it cannot be read; no error where it can.
[[nodiscard]] std::error_code read_error(const std::filesystem::path& file);
/// Why `replace_file` would fail, as far as that can be told without writing.
[[nodiscard]] std::error_code write_error(const std::filesystem::path& file);
/// In one step, so that neither a failure nor an interruption leaves half a file. A link is followed, and a device or a
/// pipe is written to as it is.
[[nodiscard]] std::error_code replace_file(const std::filesystem::path& file, std::string_view content);
/// Writes everything to an open file or pipe, or returns false with `errno` set.
[[nodiscard]] bool write_all(int file, std::string_view content);

/// On a login node that may be fewer than the machine has.
[[nodiscard]] std::size_t usable_cores();
[[nodiscard]] bool errors_go_to_terminal();
/// A hint, for memory that is about to be filled.
void prefer_huge_pages(void* start, std::size_t bytes);

struct Ending {
  int status = 0;  ///< -1 where a signal ended it
  int signal = 0;
  bool was_killed = false;  ///< from outside, as against a crash
};

/// A copy of this process that does one piece of work, and ends with its parent at the latest. Only a process with a
/// single thread may start one.
class Worker {
 public:
  /// `work` writes to the pipe that it is given, and returns the exit status. Throws std::system_error.
  explicit Worker(const std::function<int(int pipe)>& work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Blocks until some have written or ended, and says which.
  [[nodiscard]] static std::vector<bool> await(const std::vector<const Worker*>& workers);
  /// Appends what it has written. False once it has closed its pipe.
  bool read_into(std::string& text) const;
  Ending finish();

 private:
  int process_ = 0;
  int pipe_ = -1;
};

struct Reply : Ending {
  std::string text;  ///< of both streams
};

/// Runs a program to its end as a worker, with no shell between. Nothing where it cannot be started.
[[nodiscard]] std::optional<Reply> call(std::vector<std::string> words, std::string_view input = {});

[[nodiscard]] int process_id();
/// For a child to call first.
void end_with_parent(int parent);

/// Has Ctrl-C, a hang-up or a request to end write this literal to standard error, and then end the program. With no
/// message they end it silently.
void end_on_interruption(const char* message = nullptr);

/// While one exists, those signals end nothing, so that the program can tidy up first.
class HeldInterruptions {
 public:
  HeldInterruptions();
  HeldInterruptions(const HeldInterruptions&) = delete;
  HeldInterruptions& operator=(const HeldInterruptions&) = delete;
  ~HeldInterruptions();

  /// Sleeps for that long, or returns true as soon as one has come.
  [[nodiscard]] bool came_within(std::chrono::milliseconds time) const;
  /// Becomes readable when one has come, for an event loop.
  [[nodiscard]] int handle() const { return pipe_; }

 private:
  int pipe_ = -1;
};

}  // namespace rackcast::os
