#include <QLabel>
#include <QRegularExpression>
#include <QTableView>
#include <set>

#include "simcore/reports/findings/finding_kinds.hpp"
#include "tests/simcore/finding_examples.hpp"
#include "tests/ui/session.hpp"
#include "ui/widgets/forms/reveal_field.hpp"

namespace rackcast::test {
namespace {

/// Collects what the labels, the tooltips and the visible tables say, also where a fold hides a label.
QStringList window_texts(const QWidget& window) {
  QStringList texts;
  for (const QWidget* widget : window.findChildren<QWidget*>()) {
    texts << widget->toolTip();
    if (const auto* label = qobject_cast<const QLabel*>(widget)) texts << label->text();
    if (!widget->isVisible()) continue;
    const auto* table = qobject_cast<const QTableView*>(widget);
    for (int row = 0; table != nullptr && row < table->model()->rowCount(); ++row) {
      for (int column = 0; column < table->model()->columnCount(); ++column)
        texts << table->model()->index(row, column).data().toString();
    }
  }
  return texts;
}

}  // namespace

TEST_CASE_METHOD(Session, "no page names a key, a flag or a command of Rackcast") {
  // The plan breaks its budget, and leaves much to be assumed.
  folder.write("jobs.csv", "submit_h,runtime_h,gpus,cpus\n0,20,8,8\n1,1,0,4\n24,20,8,8\n48,20,8,8\n");
  window.open_file(folder
                       .write("plan.json", R"({"format": "rackcast-plan/1", "budget": 1000,
      "workload": {"trace": "jobs.csv"},
      "candidates": [{"name": "A", "nodes": [{"gpu": "H100-SXM", "gpus_per_node": 8, "count": 1}]}]})")
                       .c_str());
  CHECK_THAT(joined(results().warnings), Contains("workload.gpu_jobs_only"));
  const QRegularExpression jargon(
      R"(`|\brackcast [a-z]|Run optimize|(?<!\w)--(?!partition)[a-z]|\b(workload|cloud|site|finance|existing)\.[a-z])");
  QString all;
  tour([&](const QString& page) {
    CAPTURE(page.toStdString());
    for (const QString& text : window_texts(window)) {
      all += text;
      if (jargon.match(text).hasMatch()) FAIL_CHECK(text.toStdString());
    }
  });
  CHECK(all.contains("tick \"Leave out jobs that use no GPU\""));
}

TEST_CASE_METHOD(Session, "an error of the command line reaches the window with the label of its field") {
  folder.write("jobs.csv", "submit,runtime,gpus\n01/02/2026 10:00,60,1\n03/04/2026 10:00,60,1\n");
  window.open_file(
      folder.write("plan.json", R"({"format": "rackcast-plan/1", "workload": {"trace": "jobs.csv"}})").c_str());
  go_to("Jobs");
  until([&] { return window_texts(window).join('\n').contains("the day or the month first"); }, "the error");
  CHECK_THAT(window_texts(window).join('\n').toStdString(),
             Contains("under \"Date order\".") && !Contains("--date-order") && !Contains("date_order"));
}

TEST_CASE_METHOD(Session, "the window has a field for the path of every finding") {
  window.open_file(write_plan());
  window.document().restructure([](Plan& plan) { plan.existing = plan.candidates.front(); });
  std::set<std::string> paths;
  for (const FindingExample& example : finding_examples()) {
    const std::string path(finding_kind(example.code)->path);
    paths.insert(path.starts_with('.') ? "candidates[0]" + path : path);
  }
  // These two have a whole page each.
  CHECK(paths.erase("catalog") + paths.erase("profile") == 2);
  CHECK(ui::page_of("catalog") == ui::Page::kCatalog);
  CHECK(ui::page_of("profile") == ui::Page::kCalibration);
  for (const std::string& path : paths) {
    CAPTURE(path);
    window.show_page(ui::page_of(path));
    settle();
    CHECK(ui::reveal_field(&window, path));
  }
}

}  // namespace rackcast::test
