#include <QAbstractButton>
#include <QLineEdit>
#include <QMessageBox>
#include <QTimer>

#include "simcore/planning/plan/prices.hpp"
#include "tests/support/program.hpp"
#include "tests/ui/session.hpp"
#include "ui/pages/tools/calibration_page.hpp"

namespace rackcast::test {
namespace {

/// Points RACKCAST_CATALOG at a new file for as long as it exists.
struct PrivateCatalog {
  PrivateCatalog() { qputenv("RACKCAST_CATALOG", file.c_str()); }
  PrivateCatalog(const PrivateCatalog&) = delete;
  PrivateCatalog& operator=(const PrivateCatalog&) = delete;
  ~PrivateCatalog() { qputenv("RACKCAST_CATALOG", previous); }

  Folder folder;
  std::filesystem::path file = folder.path() / "new/catalog.json";
  QByteArray previous = qgetenv("RACKCAST_CATALOG");
};

std::vector<std::string> entry_ids(const std::vector<CatalogEntry>& entries) {
  std::vector<std::string> ids(entries.size());
  std::ranges::transform(entries, ids.begin(), &CatalogEntry::id);
  return ids;
}

}  // namespace

TEST_CASE("the Catalogue page keeps what a command added to the personal catalogue meanwhile") {
  const PrivateCatalog personal;
  Session session;
  session.window.open_file(session.write_plan());
  session.go_to("Catalogue");
  session.choose("Record", "L40S");
  session.type<QLineEdit>("Your value", "8000");
  session.click("Add an entry");
  REQUIRE(rackcast({"catalog", "set", "gpu", "X1", "based_on", "L4"}).status == 0);
  session.click("Copy this plan's entries into it");
  CHECK(entry_ids(load_entries(personal.file)) == std::vector<std::string>{"X1", "L40S"});

  REQUIRE(rackcast({"catalog", "set", "gpu", "X2", "based_on", "L4"}).status == 0);
  session.answer_with_button("Yes");
  session.click("Move its entries to this plan…");
  CHECK(load_entries(personal.file).empty());
  CHECK(entry_ids(session.window.document().plan().catalog) == std::vector<std::string>{"X1", "L40S", "X2"});
}

TEST_CASE_METHOD(Session, "the probe's results are not saved over the plan or its trace") {
  window.open_file(write_plan());
  go_to("Calibration");
  window.calibration().run_probe(folder.path() / GENERATE("jobs.csv", "plan.json"));
  CHECK_FALSE(window.calibration().runner().is_running());
  CHECK_THAT(label("calibration_error"), Contains("also an input"));
}

TEST_CASE_METHOD(Session, "the window's exports overwrite neither the plan nor its trace") {
  window.open_file(write_plan());
  const QString target = path_of(GENERATE("jobs.csv", "plan.json"));
  const std::string before = read_file(target.toStdString());
  std::string refusal;
  // Confirms the file dialog's own question about replacing the file, and then reads the refusal.
  QTimer answerer;
  QObject::connect(&answerer, &QTimer::timeout, [&] {
    auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    if (box == nullptr) return;
    const bool is_question = box->standardButtons().testFlag(QMessageBox::Yes);
    if (!is_question) refusal = box->text().toStdString();
    box->button(is_question ? QMessageBox::Yes : QMessageBox::Ok)->click();
  });
  answerer.start(20);
  const auto check_refused = [&](const QString& button) {
    refusal.clear();
    await<QAbstractButton>(button);
    answer_with_file(target);
    click(button);
    CHECK_THAT(refusal, Contains("also an input"));
    CHECK(read_file(target.toStdString()) == before);
  };
  go_to("Jobs");
  check_refused("Export the jobs as CSV…");
  go_to("Backtest");
  check_refused("Export schedule…");
  go_to("Sweep");
  click("Sweep");
  check_refused("Save as CSV…");
}

TEST_CASE_METHOD(Session, "saving a plan overwrites neither its trace nor, unannounced, a command's edit") {
  const QString plan = write_plan();
  window.open_file(plan);
  CHECK_FALSE(window.save_as(path_of("jobs.csv")));
  CHECK(window.save_as(plan));
  CHECK(window.save_as(plan));
  REQUIRE(rackcast({"catalog", "set", "gpu", "X1", "based_on", "L4", "--plan", plan.toStdString()}).status == 0);
  CHECK_FALSE(window.save_as(plan));
  CHECK_THAT(label("banner"), Contains("another program has changed this file"));
  CHECK_THAT(read_file(plan.toStdString()), Contains("X1"));
  CHECK(window.save_as(plan));
}

}  // namespace rackcast::test
