#include <cstdio>

#include "app/cli/commands.hpp"
#include "hardware_db/support/os.hpp"

namespace {

constexpr const char* kLostOutput = "the output could not be written. Check that the disk has room.";

int complain(const char* message, int status) {
  for (const char* part : {"rackcast: ", message, "\n"}) (void)std::fputs(part, stderr);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace rackcast;  // NOLINT(google-build-using-namespace)
  os::end_on_interruption(os::errors_go_to_terminal() ? "\r\x1b[Krackcast: stopped. No file is left half written.\n"
                                                      : "rackcast: stopped. No file is left half written.\n");
  try {
    const int status = cli::run_command_line(argc, argv);
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? status : complain(kLostOutput, 1);
  } catch (const std::bad_alloc&) {
    return complain("out of memory. Use a shorter trace, or a larger machine.", 1);
  } catch (const std::exception& error) {
    return std::ferror(stdout) != 0 ? complain(kLostOutput, 1) : complain(error.what(), exit_status(error));
  }
}
