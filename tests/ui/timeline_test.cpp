#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QTableView>
#include <QXYSeries>

#include "hardware_db/support/files.hpp"
#include "tests/ui/session.hpp"
#include "ui/charts/timeline/fleet_timeline.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::test {
namespace {

/// The jobs keep four GPUs busy today, and demand doubles each year. The site owns eight GPUs, and retires none.
struct FleetSession : Session {
  FleetSession() {
    (void)write_plan();
    window.open_file(folder
                         .write("fleet.json", R"({"format": "rackcast-plan/1", "years": 3,
      "workload": {"trace": "jobs.csv", "growth": 1, "recorded_on": {"gpu": "A100-SXM-80"}},
      "existing": {"nodes": [{"name": "<old>", "gpu": "A100-SXM-80", "gpus_per_node": 8, "count": 1, "age_years": 2,
                              "warranty_years": 3}]},
      "candidates": [{"name": "Later", "retire": [{"nodes": "<old>", "year": 3}], "nodes": [
        {"gpu": "H100-SXM", "gpus_per_node": 8, "count": 4, "buy_year": 2, "lead_months": 3}]}]})")
                         .c_str());
    (void)results();
  }

  /// Returns what the keyboard reaches, from the first bar to the last year.
  std::string read_timeline() {
    auto& timeline = await<ui::FleetTimeline>("timeline");
    QTest::keyClick(&timeline, Qt::Key_Home);
    QStringList items;
    while (!items.contains(timeline.accessibleDescription())) {
      items << timeline.accessibleDescription();
      QTest::keyClick(&timeline, Qt::Key_Down);
    }
    return items.join("\n\n").toStdString();
  }
};

}  // namespace

TEST_CASE_METHOD(FleetSession, "the timeline gives each part of the fleet its dates, and each year its baseline") {
  go_to_tab("Roadmap");
  CHECK(await<ui::FleetTimeline>("timeline").accessibleName() == "Fleet timeline: Later");
  CHECK_THAT(read_timeline(), Contains("(<old>)\nAlready owned, and 2 years old today\nUnder warranty until the start "
                                       "of year 2\nRetired early, from the start of year 3") &&
                                  Contains("Ordered in year 2") && Contains("In service from month 4 of year 2") &&
                                  Contains("Capacity of the baseline") && Contains("\n\nYear 3\n"));
  CHECK_THAT(label("roadmap"), Contains("Year 2: buy 4 nodes") && Contains("of running cost"));
}

TEST_CASE_METHOD(FleetSession, "the baseline has its own timeline, which marks overload and missed targets") {
  go_to("Limits");
  type<QDoubleSpinBox>("Jobs start within (h)", "4");
  type<QDoubleSpinBox>("Largest job covered (GPUs)", "8");
  (void)results();
  go_to("Decision");
  go_to_tab("Roadmap");
  await<QComboBox>("Candidate to show in detail").setCurrentIndex(0);
  CHECK_THAT(read_timeline(), Contains("Year 3, overloaded") && Contains("95% of jobs of up to 8 GPUs: missed") &&
                                  !Contains("Ordered") && !Contains("Year 1, overloaded"));
}

TEST_CASE_METHOD(FleetSession, "the baseline stands first and in grey, and the candidates keep their colours") {
  go_to("Details");
  const QAbstractItemModel& table = *await<QTableView>("Comparison").model();
  CHECK(table.headerData(1, Qt::Horizontal).toString().startsWith("Buy nothing"));
  CHECK(table.headerData(2, Qt::Horizontal) == "Later");
  go_to_tab("Waits");
  auto& view = await<ui::ChartView>("95% of jobs start within, by year");
  const auto lines = view.chart()->series();
  REQUIRE(lines.size() == 2);
  CHECK(qobject_cast<QXYSeries*>(lines[0])->color() == ui::baseline_colour());
  CHECK(qobject_cast<QXYSeries*>(lines[1])->color() == ui::series_colour(0));
  view.save(path_of("waits.csv"));
  CHECK_THAT(read_file(folder.path() / "waits.csv"), Contains("(baseline),3,inf\n"));
}

TEST_CASE_METHOD(FleetSession, "the timeline tells what is under the pointer, and is saved as PNG, SVG and CSV") {
  go_to_tab("Roadmap");
  auto& timeline = await<ui::FleetTimeline>("timeline");
  CHECK(timeline.describe({timeline.width() - 20, timeline.height() - 20}).startsWith("Year 3"));
  for (const char* name : {"fleet.png", "fleet.svg", "fleet.csv"}) timeline.save(path_of(name));
  CHECK(QImage(path_of("fleet.png")).size() == 2 * timeline.size());
  CHECK(QSvgRenderer(path_of("fleet.svg")).isValid());
  CHECK_THAT(read_file(folder.path() / "fleet.csv"),
             Contains("In service after (years),4 nodes of 8 x H100-SXM,1.25\n"));
}

TEST_CASE_METHOD(FleetSession, "a search shows the roadmap of the chosen design, and adopting it keeps its dates") {
  go_to("Find a design");
  type<QDoubleSpinBox>("Replays", "20");
  click("Search");
  const std::string found = read_timeline();
  const std::string roadmap = label("roadmap");
  const QString name = await<QComboBox>("Design to show").currentText();
  click("Make it a candidate");
  (void)results();
  go_to("Decision");
  go_to_tab("Roadmap");
  await<QComboBox>("Candidate to show in detail").setCurrentText(name);
  CHECK(label("roadmap") == roadmap);
  CHECK(read_timeline() == found);
}

TEST_CASE_METHOD(Session, "the example of a refresh opens from the start page") {
  const Plan example = example_plan(catalog(), "refresh");
  click(QString::fromStdString(example.name));
  trigger("cancel");
  go_to("Hardware");
  CHECK_THAT(label("estate_totals"), Contains("36.0 kW of the room's 60 kW"));
  CHECK(window.document().plan() == example);
}

TEST_CASE_METHOD(FleetSession, "with an estate, every page fits a small screen") {
  go_to("Hardware");
  click("More settings 1");
  go_to("Candidates");
  click("More settings 1");
  tour([&](const QString& page) {
    INFO(page.toStdString());
    QTest::qWait(50);
    CHECK(window.size() == QSize(1366, 700));
    for (const QScrollArea* area : window.findChildren<QScrollArea*>()) {
      if (area->isVisible()) CHECK(area->horizontalScrollBar()->maximum() == 0);
    }
  });
}

}  // namespace rackcast::test
