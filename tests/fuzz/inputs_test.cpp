#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("each parser takes its seeds, and takes or refuses all that fuzzing has found") {
  for (const auto& [name, target] : fuzz::targets()) {
    int seeds = 0;
    for (const auto& file : std::filesystem::directory_iterator(sample("../fuzz/inputs/" + name))) {
      const std::string kind = file.path().filename();
      CAPTURE(name, kind);
      const Folder folder;
      const std::string bytes = read_file(file);
      seeds += kind.starts_with("seed") ? 1 : 0;
      if (kind.starts_with("refused")) {
        CHECK_THROWS_AS(target(bytes, folder.path()), InputError);
      } else {
        CHECK_NOTHROW(target(bytes, folder.path()));
      }
    }
    CHECK(seeds > 0);
  }
}

}  // namespace rackcast::test
