#include <QLabel>
#include <QTabWidget>
#include <QTableView>

#include "simcore/planning/cache/cache_folder.hpp"
#include "tests/ui/session.hpp"
#include "ui/pages/decision/decision_page.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "year 1 is shown while the comparison runs, without a verdict") {
  ui::DecisionPage& page = *window.findChild<ui::DecisionPage*>();
  const auto shown = [&page](const char* name) {
    const auto* widget = page.findChild<QWidget*>(name);
    return widget != nullptr && widget->isVisible();
  };
  std::vector<std::string> statuses;
  bool shows_tabs = false;
  QObject::connect(&window.results().runner(), &ui::CommandRunner::year_finished, &page, [&] {
    if (!shown("years_so_far")) return;
    statuses.push_back(page.findChild<QLabel*>("results_status")->text().toStdString());
    shows_tabs |= page.findChild<QTabWidget*>()->isVisible();
  });
  window.open_file(write_plan());
  (void)results();
  REQUIRE(statuses.size() == 5);
  CHECK_THAT(statuses.front(), Contains("Still running: year 1 of 5"));
  CHECK_FALSE(shows_tabs);
  CHECK_FALSE(shown("years_so_far"));

  go_to_tab("Roadmap");
  window.document().restructure([](Plan& plan) { plan.candidates.front().cluster.nodes.front().count = 3; });
  (void)results();
  CHECK_THAT(statuses.back(), Contains("before the change"));
}

TEST_CASE_METHOD(Session, "a second window finds the first one's result in the cache, until that is cleared") {
  window.open_file(write_plan());
  const std::string first = to_json_text(results());
  ui::MainWindow second;
  int years = 0;
  QObject::connect(&second.results().runner(), &ui::CommandRunner::year_finished, &second, [&] { ++years; });
  second.open_file(path_of("plan.json"));
  until([&] { return second.results().is_fresh(); }, "the second window");
  CHECK(to_json_text(must(second.results().comparison())) == first);
  CHECK(years == 0);

  answer_with_button("Clear the cache");
  trigger("cache");
  CHECK(CacheFolder(user_cache_folder()).usage().entries == 0);
}

TEST_CASE_METHOD(PrivateApplication, "a cancelled command cleans up in the background, even after its runner is gone") {
  const Folder folder;
  // It cannot end until the test has got past cancelling it.
  const auto program = folder.write("program", R"(#!/bin/sh
cd "${0%/*}"
trap 'until [ -e go ] || [ ! -e program ]; do sleep 0.02; done; touch cleaned; exit 1' TERM
echo '{"type":"progress","percent":7,"text":"Waiting"}' >&2
while true; do sleep 0.02; done
)");
  std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  auto runner = std::make_unique<ui::CommandRunner>();
  bool has_failed = false;
  QObject::connect(runner.get(), &ui::CommandRunner::failed, [&] { has_failed = true; });
  runner->start({}, {}, program.c_str());
  Driver::until([&] { return runner->percent() == 7; }, "the start");
  CHECK(runner->stage() == "Waiting");
  GENERATE(false, true) ? runner->cancel() : runner.reset();
  CHECK((!runner || !runner->is_running()));
  folder.write("go", "");
  Driver::until([&] { return std::filesystem::exists(folder.path() / "cleaned"); }, "the clean-up");
  CHECK_FALSE(has_failed);
}

}  // namespace rackcast::test
