#pragma once

#include <functional>

#include "hardware_db/support/files.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

struct Finished {
  int status = -1;  ///< -1 where a signal ended it
  std::string out, err;
  int signal = 0;
};

/// A built program, in a process group of its own.
class Running {
 public:
  /// `prepare` runs in the new process, and is given the very pointer that names the program to execv.
  explicit Running(std::vector<std::string> arguments, const std::function<void(const char*)>& prepare = {},
                   const std::string& program = "rackcast");
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  [[nodiscard]] int id() const { return process_; }
  /// The living processes of its group, itself among them.
  [[nodiscard]] std::vector<int> family() const;
  Finished finish();

 private:
  Folder folder_;
  int process_ = 0;
  bool finished_ = false;
};

inline Finished rackcast(std::vector<std::string> arguments) { return Running(std::move(arguments)).finish(); }

/// Whether it came to hold within a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

}  // namespace rackcast::test
