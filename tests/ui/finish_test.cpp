#include <QAbstractItemModelTester>
#include <QAbstractSpinBox>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QValueAxis>
#include <QXYSeries>

#include "hardware_db/support/files.hpp"
#include "tests/ui/session.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"

namespace rackcast::test {
namespace {

template <typename Widget>
QList<Widget*> visible_in(const QWidget& window) {
  auto widgets = window.findChildren<Widget*>();
  widgets.removeIf([](const Widget* widget) { return !widget->isVisible(); });
  return widgets;
}

bool lacks_a_name(const QWidget& widget) {
  const bool takes_keys = (widget.focusPolicy() & Qt::TabFocus) != 0 && widget.focusProxy() == nullptr;
  const bool is_a_part =
      widget.parentWidget()->inherits("QAbstractSpinBox") || widget.parentWidget()->inherits("QTabWidget");
  return takes_keys && !is_a_part && widget.accessibleName().isEmpty() && widget.property("text").toString().isEmpty();
}

}  // namespace

TEST_CASE_METHOD(Session, "every page fits a small screen, names its controls and has sound models") {
  window.open_file(write_plan());
  window.open_file(sample("probe-1-h100.json").c_str());
  REQUIRE(results().candidates.size() == 1);
  int models = 0;
  tour([&](const QString& page) {
    INFO(page.toStdString());
    QTest::qWait(100);
    CHECK(window.size() == QSize(1366, 700));
    for (const QScrollArea* area : visible_in<QScrollArea>(window)) CHECK(area->horizontalScrollBar()->maximum() == 0);
    for (const QWidget* widget : visible_in<QWidget>(window)) {
      if (lacks_a_name(*widget)) FAIL_CHECK("no name: " << widget->metaObject()->className());
    }
    for (const QAbstractItemView* view : visible_in<QAbstractItemView>(window)) {
      const QAbstractItemModelTester tester(view->model(), QAbstractItemModelTester::FailureReportingMode::Fatal);
      if (view->inherits("QTableView")) view->model()->sort(0, Qt::DescendingOrder);
      ++models;
    }
  });
  CHECK(models > 40);
}

TEST_CASE_METHOD(Session, "a table sorts by value, with its total last") {
  ui::TextTableView view({"Waits",
                          {"Group", "Wait"},
                          "lr",
                          {{"a", "2.0 h"}, {"Total", "1 s"}, {"b", "45 s"}, {"c", "9 min"}},
                          0,
                          {},
                          {{1, RowRole::kTotal}}});
  view.show();
  QHeaderView* header = view.horizontalHeader();
  QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(1) + 20, 5});
  QString order;
  for (int row = 0; row < 4; ++row) order += view.model()->index(row, 0).data().toString();
  CHECK(order == "bcaTotal");
  view.actions().at(1)->trigger();
  CHECK(QApplication::clipboard()->text() == "Group\tWait\nb\t45 s\nc\t9 min\na\t2.0 h\nTotal\t1 s");
}

TEST_CASE_METHOD(Session, "a chart zooms, tells its values, and is saved as PNG, SVG and CSV") {
  window.open_file(write_plan());
  REQUIRE(results().candidates.size() == 1);
  go_to_tab("Utilisation");
  auto& view = await<ui::ChartView>("GPU allocation over time, in year 1");
  const auto* time = qobject_cast<QValueAxis*>(view.chart()->axes(Qt::Horizontal).front());
  const double whole = time->max() - time->min();
  QTest::keyClick(&view, Qt::Key_Plus);
  CHECK(time->max() - time->min() == Approx(whole / 2));
  QTest::keyClick(&view, Qt::Key_0);
  CHECK(time->max() - time->min() == Approx(whole));
  settle();
  auto* line = qobject_cast<QXYSeries*>(view.chart()->series().front());
  const QPoint at = view.mapFromScene(view.chart()->mapToScene(view.chart()->mapToPosition(line->at(10), line)));
  CHECK_THAT(view.describe(at).toStdString(), Contains("Allocated GPUs\n<b>R&D</b>: ") && EndsWith("%"));

  for (const char* name : {"chart.png", "chart.svg", "chart.csv"}) view.save(path_of(name));
  CHECK(QImage(path_of("chart.png")).width() > 600);
  CHECK(QSvgRenderer(path_of("chart.svg")).isValid());
  CHECK_THAT(read_file(folder.path() / "chart.csv"), Contains("Series,Time (hours),Allocated GPUs (%)\n<b>R&D</b>,"));
}

TEST_CASE_METHOD(Session, "numbers are shown and typed as the user's locale has them") {
  const auto [name, shown, typed] =
      GENERATE(std::tuple{"de_DE", "1.234.567,5", "1,5"}, std::tuple{"de_CH", "1’234’567.5", "1.5"});
  QLocale::setDefault(QLocale(name));
  CHECK(ui::localized("EUR 1,234,567.5 for \"v1.5\" of llama-3.1-8b, on 2026-12-01") ==
        QString("EUR %1 for \"v1.5\" of llama-3.1-8b, on 2026-12-01").arg(shown));
  window.setLocale(QLocale());
  window.open_file(write_plan());
  go_to("Site");
  type<QDoubleSpinBox>("PUE", typed);
  CHECK(results().pue == 1.5);
}

}  // namespace rackcast::test
