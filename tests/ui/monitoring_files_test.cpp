#include <QPushButton>

#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "monitoring files are added and removed on the workload page") {
  window.open_file(write_plan());
  const std::filesystem::path log = folder.write("gpu01.csv", "timestamp, utilization.gpu [%]\n");
  go_to("Jobs");
  answer_with_file(log.c_str());
  click("Add monitoring files…");
  await<QPushButton>("Remove gpu01.csv");
  CHECK(window.document().plan().workload.reading.monitoring == std::vector{log});
  click("Remove gpu01.csv");
  CHECK(window.document().plan().workload.reading.monitoring.empty());
}

}  // namespace rackcast::test
