#include <QDir>
#include <QLineEdit>
#include <csignal>

#include "tests/support/program.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a save to a full disk says so, and the edit is still there to save elsewhere") {
  window.open_file(write_plan());
  go_to("Candidates");
  type<QLineEdit>("Name", "Edited");
  CHECK_FALSE(window.save_as("/dev/full"));
  CHECK_THAT(label("banner"), Contains("Not saved") && Contains("No space left"));
  CHECK(window.isWindowModified());
  CHECK(window.save_as(path_of("elsewhere.json")));
  CHECK_THAT(read_file(folder.path() / "elsewhere.json"), Contains("Edited"));
}

TEST_CASE_METHOD(Session, "a plan that is cut short or too new leaves the open one as it was") {
  window.open_file(write_plan());
  const Plan before = window.document().plan();
  window.open_file(folder.write("cut.json", R"({"format": "rackcast-plan/1", "workl)").c_str());
  CHECK_THAT(label("banner"), Contains("cut.json") && Contains("cut short"));
  window.open_file(folder.write("new.json", R"({"format": "rackcast-plan/2"})").c_str());
  CHECK_THAT(label("banner"), Contains("newer Rackcast"));
  CHECK(window.document().plan() == before);
}

TEST_CASE_METHOD(Session, "opening a plan changes nothing in its folder") {
  const QString plan = write_plan();
  const std::string before = read_file(plan.toStdString());
  window.open_file(plan);
  results();
  CHECK(read_file(plan.toStdString()) == before);
  CHECK(QDir(path_of("")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot) ==
        QStringList{"jobs.csv", "plan.json"});
}

TEST_CASE("a window that is told to end keeps its unsaved work for the next one") {
  const PrivateApplication application;
  {
    ui::MainWindow window;
    window.open_example("small-firm");
    CHECK_FALSE(window.keep_unsaved_work());
    window.document().edit([](Plan& plan) { plan.name = "Unsaved"; });
    CHECK(window.keep_unsaved_work());
  }
  const auto copies = ui::Recovery::left_behind();
  REQUIRE(copies.size() == 1);
  CHECK(load_plan(copies[0].file.toStdString(), Catalog::built_in()).name == "Unsaved");
}

TEST_CASE("a window that is ended from outside leaves no process behind") {
  const int signal = GENERATE(SIGTERM, SIGKILL);
  const Folder home;
  const Folder temporary;
  const auto prepare = [&](const char*) {
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
      qputenv(name, home.path().c_str());
    qputenv("TMPDIR", temporary.path().c_str());
    qputenv("QT_QPA_PLATFORM", "offscreen");
  };
  Running window({}, prepare, "rackcast-desktop");
  REQUIRE(eventually([&] { return window.family().size() > 2; }));
  ::kill(window.id(), signal);
  const Finished ended = window.finish();
  CHECK(eventually([&] { return window.family().empty(); }));
  if (signal == SIGKILL) return;
  CHECK_THAT(ended.err, Contains("rackcast-desktop: stopped."));
  CHECK(std::filesystem::is_empty(temporary.path()));
}

TEST_CASE("with no display the window says what to do") {
  const auto prepare = [](const char*) {
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) qunsetenv(name);
  };
  const Finished ended = Running({}, prepare, "rackcast-desktop").finish();
  CHECK(ended.status == 1);
  CHECK_THAT(ended.err, Contains("no display") && Contains("rackcast compare"));
}

TEST_CASE_METHOD(Session, "the Help menu saves the schema that the command line prints") {
  answer_with_file(path_of("schema.json"));
  trigger("result.schema.json");
  CHECK(read_file(folder.path() / "schema.json") == rackcast({"schema", "result"}).out);
}

}  // namespace rackcast::test
