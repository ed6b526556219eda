#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "the outages that a backtest finds are confirmed with one click") {
  window.open_file(QString::fromStdString(write_plan_with_an_outage(folder)));
  go_to("Backtest");
  click("Backtest");
  CHECK_THAT(label("verdict"), Contains("far off") && !Contains("availability"));
  click("Add these outages to the plan");
  click("Backtest");
  CHECK_THAT(label("verdict"), Contains("is close"));
}

}  // namespace rackcast::test
