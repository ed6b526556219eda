#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("sacct output without a header is previewed by its own delimiter, and keeps its first row") {
  const Folder folder;
  const std::string tres = "billing=8,cpu=8,gres/gpu=1,mem=32G,node=1";
  const std::string times = "2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T00:10:00|2026-01-01T01:10:00|01:00:00";
  const std::string xdmod = "7|7|c|gpu|normal|phys|g|1|alice|1|" + times + "|0:0|COMPLETED|1|8|8|32G|" + tres + '|' +
                            tres + "|02:00:00|n1|run\n";
  const Preview known = preview_trace(folder.write("xdmod.txt", xdmod + xdmod), {});
  REQUIRE(known.rows.size() == 2);
  CHECK(known.header.at(22) == "AllocTRES");
  CHECK(known.rows[0].at(22) == tres);

  const std::string row = "7|alice|" + times + '|' + tres + '\n';
  const Preview unknown = preview_trace(folder.write("jobs.txt", row + row), {});
  REQUIRE(unknown.rows.size() == 2);
  CHECK(unknown.header.empty());
  CHECK(unknown.rows[0].at(1) == "alice");
  CHECK(unknown.rows[0].back() == tres);
}

}  // namespace rackcast::test
