// Rewrites the files that are generated from the plan's field tables and the table of result figures.
#include <cstdio>

#include "hardware_db/support/files.hpp"
#include "tests/tools/generated_files.hpp"

int main() {
  try {
    for (const auto& [file, text] : rackcast::test::generated_files(RACKCAST_SOURCE_DIR)) {
      if (rackcast::read_file(file) == text) continue;
      rackcast::write_file(file, text);
      (void)std::printf("Rewrote %s\n", file.c_str());
    }
    return 0;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
