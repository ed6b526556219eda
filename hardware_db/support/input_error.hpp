#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast {

/// An error in the user's input. Its message names the place, the cause and the fix.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(std::string_view place, std::string_view cause_and_fix);
};

/// An error from a full or failing disk. It is reported like an input error, but has a different exit status.
class DiskError : public InputError {
 public:
  using InputError::InputError;
};

/// Returns the process exit status for an error: 2 for bad input, and 1 for anything else, including a DiskError.
[[nodiscard]] int exit_status(const std::exception& error);

/// Returns "Did you mean A or B?" with the entries of `known` closest to `word`. If none is close, lists them all.
[[nodiscard]] std::string suggest(std::string_view word, const std::vector<std::string>& known);

/// Builds the message for an unrecognised name, such as `unknown GPU "H100". Did you mean H100-SXM?`.
[[nodiscard]] std::string unknown(std::string_view kind, std::string_view word, const std::vector<std::string>& known);

}  // namespace rackcast
