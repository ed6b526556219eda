#include "hardware_db/support/progress.hpp"

#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("the parts of a task share its progress by their work, and a plain callback gets the shares") {
  double share = -1;
  const auto [first, second] = split_progress([&](double done) { share = done; }, 1, 3);
  first(1);
  CHECK(share == 0.25);
  begin_stage(second, {StageKind::kSearch})(0.5);
  CHECK(share == 0.625);
  second(1);
  CHECK(share == 1);
  split_progress(second, 0, 0)[0](1);
  CHECK(share == 0.625);
}

TEST_CASE("a stage is announced when it begins, and the caller's name for it wins") {
  double share = -1;
  Stage stage;
  const auto [first, second] = split_progress(with_stages([&](double done, const Stage& current) {
                                                share = done;
                                                stage = current;
                                              }),
                                              1, 1);
  (void)begin_stage(first, {StageKind::kReplay, 2, 5});
  CHECK(stage == Stage{StageKind::kReplay, 2, 5});
  const Progress backtest = begin_stage(second, {StageKind::kBacktest});
  (void)begin_stage(split_progress(backtest, 1, 1)[1], {StageKind::kReplay});
  CHECK(stage.kind == StageKind::kBacktest);
  CHECK(share == 0.75);
}

TEST_CASE("progress that nobody listens to stays empty") {
  CHECK_FALSE(begin_stage(split_progress({}, 1, 1)[0], {StageKind::kRead}));
}

}  // namespace rackcast::test
