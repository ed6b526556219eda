#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast {

/// A fault in what the user gave us. Its text names the place, the cause and the way out.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(std::string_view place, std::string_view cause_and_fix);
};

/// A full or failing disk. The user can mend it as they would bad input, but the exit status tells the two apart.
class DiskError : public InputError {
 public:
  using InputError::InputError;
};

/// 2 for bad input, and 1 for anything else.
[[nodiscard]] int exit_status(const std::exception& error);

/// "Did you mean A or B?" for the known words nearest to `word`, or else the list of them all.
[[nodiscard]] std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// `unknown GPU "H100". Did you mean ...?`
[[nodiscard]] std::string unknown(std::string_view kind, std::string_view word, const std::vector<std::string>& known);

}  // namespace rackcast
