#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <QSlider>
#include <QTableView>
#include <QUndoStack>

#include "tests/ui/session.hpp"
#include "ui/pages/decision/live_result.hpp"

namespace rackcast::test {
namespace {

/// The small firm's example, on the decision screen. Its candidates are one GPU, a second in year 3, and two now.
struct DecisionScreen : Session {
  DecisionScreen() {
    window.open_example("small-firm");
    first = results();
    go_to("Decision");
  }

  void set(const QString& input, const QString& value) {
    type<QLineEdit>("What-if value of " + input, value);
    QTest::keyClick(window.focusWidget(), Qt::Key_Return);
    settle();
  }

  /// Returns the cell of the options table in that option's row, and in the column with that heading.
  std::string option_cell(const QString& option, const QString& heading) {
    const QAbstractItemModel& table = *await<QTableView>("Options").model();
    const QModelIndex row = table.match(table.index(0, 0), Qt::DisplayRole, option, 1, Qt::MatchExactly).value(0);
    for (int column = 0; row.isValid() && column < table.columnCount(); ++column) {
      if (table.headerData(column, Qt::Horizontal).toString().trimmed() == heading)
        return row.siblingAtColumn(column).data().toString().trimmed().toStdString();
    }
    return "no such cell";
  }

  /// Returns the visible widget with that accessible name.
  QWidget& named(const QString& name) {
    settle();
    for (QWidget* widget : window.findChildren<QWidget*>()) {
      if (widget->isVisible() && widget->accessibleName() == name) return *widget;
    }
    throw std::runtime_error("no widget " + name.toStdString());
  }

  std::string description(const QString& name) { return named(name).accessibleDescription().toStdString(); }

  std::string status_of(const QString& step) {
    return await<QListWidget>("navigation")
        .findItems(step, Qt::MatchExactly)
        .at(0)
        ->data(Qt::AccessibleDescriptionRole)
        .toString()
        .toStdString();
  }

  Comparison first;
};

}  // namespace

TEST_CASE_METHOD(DecisionScreen, "the decision fits a small screen, with the winner and the broken limits marked") {
  CHECK(label("verdict_headline") == R"(Buy "Second H100 in year 3")");
  CHECK_THAT(label("verdict_steps"), Contains("Year 3: buy 1 H100-PCIe GPU"));
  CHECK_THAT(option_cell("Second H100 in year 3", "Verdict"), Contains("best"));
  CHECK_THAT(option_cell("One H100, slot for a second", "Verdict"), Contains("too slow in year 3"));
  CHECK_THAT(option_cell("Rent from Azure", "Verdict"), Contains("more"));
  CHECK_THAT(description("Nameplate power"), Contains("of the room's 3 kW"));
  CHECK(await<QListWidget>("navigation").item(1)->text() == "EXAMPLE PLAN");
  CHECK(status_of("Options") == "Done: 2 of 3 feasible");

  CHECK(window.size() == QSize(1366, 700));
  for (const char* name : {"Cost over 4 years", "Options", "Cloud prices", "Findings", "Capacity against demand"}) {
    INFO(name);
    const QWidget* part = &named(name);
    CHECK(window.rect().contains(QRect(part->mapTo(&window, QPoint()), part->size())));
  }
}

TEST_CASE_METHOD(DecisionScreen, "a price change flips the verdict before any replay, and the comparison confirms it") {
  CHECK_THAT(description("Cloud prices"), Contains("If it falls to"));
  await<QSlider>("Cloud prices").setFocus();
  until([this] { return label("what_if_note").ends_with("%: too close to call"); }, "the note on the flip");
  window.results().set_follows_edits(false);
  set("Cloud prices", "20");
  CHECK(window.document().plan().cloud.price_factor == 0.2);
  CHECK_FALSE(window.results().runner().is_running());
  CHECK(label("verdict_headline") == "Rent from Azure");
  const std::string previewed = option_cell("Second H100 in year 3", "Cost (CHF)");

  go_to("Catalogue");
  CHECK(description("Verdict") == "Rent from Azure");
  trigger("compare");
  CHECK(results().verdict.action == Advice::kRent);
  CHECK(option_cell("Second H100 in year 3", "Cost (CHF)") == previewed);
}

TEST_CASE_METHOD(DecisionScreen, "the first what-if pins the result, and Restore keeps other edits") {
  set("Hardware prices", "150%");
  CHECK(option_cell("Two H100 now", "Since pin").starts_with("+"));
  CHECK(option_cell("Rent from Azure", "Since pin") == "0");
  click("Differences");
  const QAbstractItemModel& differences = *await<QTableView>("differences").model();
  CHECK(differences.index(0, 1).data() == "100%");
  CHECK(differences.index(0, 2).data() == "150%");

  window.document().edit([](Plan& plan) { plan.name = "Renamed"; });
  click("Restore");
  CHECK(window.document().plan().finance.hardware_price_factor == 1);
  CHECK(window.document().plan().name == "Renamed");
  click("Unpin");
  CHECK(results().candidates.at(1).tco == first.candidates.at(1).tco);
}

TEST_CASE_METHOD(DecisionScreen, "dragging a slider is one undo step, and a limit that is too low rules options out") {
  auto& slider = await<QSlider>("Budget");
  QTest::mousePress(&slider, Qt::LeftButton, {}, {slider.width() / 2, 8});
  QTest::mouseMove(&slider, {0, 8});
  QTest::mouseRelease(&slider, Qt::LeftButton, {}, {0, 8});
  CHECK(must(window.document().plan().budget) < first.candidates.at(0).capex.amount());
  CHECK_THAT(option_cell("Two H100 now", "Verdict"), Contains("over budget"));
  CHECK(label("verdict_headline") == "No purchase meets your limits, but renting does");
  CHECK(status_of("Decision").starts_with("Needs attention"));
  CHECK(find<QPushButton>("Search within these limits") != nullptr);

  window.document().history().undo();
  CHECK_FALSE(window.document().plan().budget);
  CHECK(label("verdict_headline").starts_with("Buy"));
}

TEST_CASE_METHOD(DecisionScreen, "a limit that is lifted and set again keeps its later budgets and its scope") {
  window.document().restructure([](Plan& plan) { plan.budgets = {{1, 90'000}, {3, 40'000}}; });
  const Plan before = window.document().plan();
  for (const auto& [input, value] : {std::pair{"Budget", "90k"}, {"Wait target", "8"}}) {
    set(input, "none");
    CHECK(window.document().plan() != before);
    set(input, value);
    CHECK(window.document().plan() == before);
  }
}

TEST_CASE_METHOD(DecisionScreen, "the roadmap of a verdict to rent starts with the rent by year") {
  set("Cloud prices", "20");
  (void)results();
  go_to_tab("Roadmap");
  CHECK(label("roadmap_note").starts_with("Rent from Azure."));
  CHECK(find<QTableView>("Renting from Azure, in CHF") != nullptr);
}

TEST_CASE_METHOD(DecisionScreen, "a what-if value that cannot be read leaves the plan alone, and says why") {
  set("Growth", "lots");
  CHECK_THAT(label("what_if_error"), Contains("Growth") && Contains("lots"));
  CHECK_FALSE(window.document().is_modified());
  set("Budget", "1.5M");
  CHECK(window.document().plan().budget == 1'500'000);
}

TEST_CASE_METHOD(DecisionScreen, "the node count of the chosen option can be varied") {
  auto& options = await<QTableView>("Options");
  const QModelIndex two =
      options.model()->match(options.model()->index(0, 0), Qt::DisplayRole, "Two H100 now").value(0);
  QTest::mouseClick(options.viewport(), Qt::LeftButton, {}, options.visualRect(two).center());
  until([this] { return label("verdict_steps").ends_with("Two H100 now"); }, "the choice");
  set("Nodes", "2");
  const Comparison after = results();
  CHECK(after.candidates.at(2).gpus == 4);
  CHECK(after.candidates.at(1).tco == first.candidates.at(1).tco);
}

TEST_CASE_METHOD(DecisionScreen, "ranges and the flips of growth fill in by themselves") {
  CHECK_THAT(description("Cost over 4 years"), Contains("likely about"));
  CHECK_THAT(description("Growth"), Contains("not known yet"));
  window.results().set_works_in_background(true);
  until([this] { return description("Cost over 4 years").find("P10 to P90") != std::string::npos; }, "the ranges");
  CHECK_THAT(description("Growth"), Contains("%") && !Contains("not known yet"));
  CHECK(must(results().uncertainty).draws == 30);
  CHECK_FALSE(window.document().is_modified());
}

TEST_CASE_METHOD(DecisionScreen, "a finding's buttons fix it, or go to its field") {
  set("Room power", "1");
  (void)results();
  const auto buttons = [this] {
    return named("The room's power limit rules out an option").findChildren<QPushButton*>();
  };
  QTest::mouseClick(buttons().at(1), Qt::LeftButton);
  until([this] { return window.focusWidget() != nullptr && window.focusWidget()->inherits("QDoubleSpinBox"); },
        "the field");
  CHECK(window.focusWidget()->property("value") == 1.0);

  go_to("Decision");
  QTest::mouseClick(buttons().at(0), Qt::LeftButton);
  CHECK(must(window.document().plan().site.max_it_kw) >= first.candidates.at(1).max_it_kw);
  CHECK(results().verdict.candidate == "Second H100 in year 3");
}

TEST_CASE_METHOD(DecisionScreen, "a tile explains its figure beside the what-if controls") {
  click("Cost over 4 years");
  CHECK_THAT(label("explanation"), Contains("estimated"));
  CHECK(find<QSlider>("Budget") != nullptr);
  click("Close");
  CHECK(find<QTableView>("Options") != nullptr);
}

TEST_CASE_METHOD(Session, "the next window reopens the last plan, at the last size") {
  const QString plan = write_plan();
  {
    ui::MainWindow before;
    before.open_file(plan);
    before.resize(790, 700);
  }
  ui::MainWindow next;
  next.welcome();
  CHECK(next.document().path() == plan);
  CHECK(next.size() == QSize(790, 700));

  folder.write("plan.json", "{");
  next.welcome();
  CHECK(next.document().path().isEmpty());
  CHECK_THAT(next.findChild<QLabel*>("banner")->text().toStdString(), Contains("plan.json"));
}

}  // namespace rackcast::test
