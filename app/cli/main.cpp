#include <cstdio>

#include "app/cli/command.hpp"
#include "app/cli/messages.hpp"
#include "hardware_db/support/input_error.hpp"

namespace {

constexpr const char* kOutputFailed = "the output could not be written. Check that the disk has room.";

int exit_with_error(const char* message, int status) {
  rackcast::cli::print_error(message);
  return status;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON library throws there only for a type that does not exist.
int main(int argc, char** argv) {
  try {
    rackcast::cli::set_up_messages({argv, argv + argc});
    const int status = rackcast::cli::run_command_line(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return exit_with_error(kOutputFailed, 1);
    rackcast::cli::print_done(status);
    return status;
  } catch (const std::bad_alloc&) {
    return exit_with_error("out of memory. Use a shorter trace, or a machine with more memory.", 1);
  } catch (const std::exception& error) {
    if (std::ferror(stdout) != 0) return exit_with_error(kOutputFailed, 1);
    return exit_with_error(error.what(), rackcast::exit_status(error));
  }
}
