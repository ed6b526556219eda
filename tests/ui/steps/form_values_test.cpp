#include <QAbstractButton>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/compare.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {
namespace {

struct FormSession : Session {
  FormSession() { window.open_file(write_plan()); }

  [[nodiscard]] const Plan& plan() { return window.document().plan(); }
  std::string default_of(const QString& name) {
    return await<QDoubleSpinBox>(name).findChild<QLineEdit*>()->placeholderText().toStdString();
  }
  /// Types into a box, leaves it with Enter, and returns what it then shows.
  std::string enter(const QString& name, const QString& text) {
    type<QDoubleSpinBox>(name, text);
    QTest::keyClick(&await<QDoubleSpinBox>(name), Qt::Key_Return);
    return await<QDoubleSpinBox>(name).text().toStdString();
  }
};

}  // namespace

TEST_CASE_METHOD(FormSession, "a percentage is typed and shown as one, and saved as an exact fraction") {
  go_to("Money and cloud");
  for (const auto& [typed, fraction] : {std::pair{"4", 0.04}, {"7%", 0.07}, {"4,5 %", 0.045}, {"1.1", 0.011}}) {
    type<QDoubleSpinBox>("Discount rate", typed);
    CHECK(plan().finance.discount_rate == fraction);
  }
  window.document().restructure([](Plan& edited) { edited.finance.discount_rate = 0.07; });
  CHECK(await<QDoubleSpinBox>("Discount rate").text() == "7");
  type<QDoubleSpinBox>("Discount rate", "60");
  CHECK(label("field_error") == "Give a percentage from 0 to 50.");
  go_to("Job classes");
  type<QDoubleSpinBox>("Communication overlap", "29");
  CHECK(plan().workload.classes.at(0).values.at("overlap") == 0.29);
}

TEST_CASE_METHOD(FormSession, "every kind of money field takes amounts as people write them") {
  const std::vector<std::tuple<const char*, const char*, std::function<std::optional<double>()>>> fields{
      {"Limits", "Purchase budget", [&] { return plan().budget; }},
      {"Site", "Staff cost per FTE-year", [&] { return plan().site.staff_per_year; }},
      {"Money and cloud", "Credits", [&] { return plan().cloud.credits; }},
      {"Candidates", "Price per node 1", [&] { return plan().candidates[0].cluster.nodes[0].price; }}};
  for (const auto& [page, name, value] : fields) {
    go_to(page);
    CAPTURE(name);
    CHECK(enter(name, "1.5M") == "1,500,000");
    CHECK(value() == 1'500'000);
    CHECK(enter(name, "400k") == "400,000");
    CHECK(enter(name, "1,5 Mio") == "1,500,000");
    CHECK(enter(name, "EUR 1.200.000") == "1,200,000");
    CHECK(value() == 1'200'000);
  }
}

TEST_CASE_METHOD(FormSession, "text that is no valid amount never becomes another number, and its message stays") {
  go_to("Limits");
  enter("Purchase budget", "900k");
  for (const char* typed : {"1.5X", "400.000", "-5", "2M USD", "1,5,0"}) {
    CAPTURE(typed);
    type<QDoubleSpinBox>("Purchase budget", typed);
    CHECK(plan().budget == 900'000);
    QTest::keyClick(&await<QDoubleSpinBox>("Purchase budget"), Qt::Key_Return);
    CHECK(await<QDoubleSpinBox>("Purchase budget").text() == "900,000");
    CHECK_THAT(label("field_error"), Contains(std::string(typed) + "\" was not used"));
  }
  enter("Purchase budget", "1M");
  CHECK(find<QLabel>("field_error") == nullptr);
}

TEST_CASE_METHOD(FormSession, "an empty field shows the value that applies, in the plan's country and currency") {
  window.document().restructure([](Plan& edited) {
    edited.catalog = {{"country", "EU", "electricity_per_kwh", "0.18", "EUR"},
                      {"country", "CH", "electricity_per_kwh", "0.3", "EUR"},
                      {"currency", "CHF", "per_eur", "0.9"}};
  });
  go_to("Site");
  CHECK(default_of("Electricity per kWh") == "0.18 EUR/kWh");
  choose("Country", "Switzerland");
  CHECK(default_of("Electricity per kWh") == "0.3 EUR/kWh");
  go_to("Money and cloud");
  choose("Currency", "CHF");
  CHECK_THAT(default_of("Discount rate"), Catch::Matchers::EndsWith("%"));
  go_to("Site");
  CHECK(default_of("Electricity per kWh") == "0.27 CHF/kWh");
}

TEST_CASE_METHOD(FormSession, "typing the default that a node shows leaves the purchase at its price") {
  const auto capex = [&] { return total(price_purchase(plan(), plan().candidates[0], catalog()).bill).amount(); };
  go_to("Candidates");
  for (const char* gpu : {"H100-SXM", "L40S"}) {
    choose("GPU 1", gpu);
    const double listed = capex();
    for (const char* name : {"Cores 1", "Memory (GB) 1", "Price per node 1"})
      enter(name, QString::fromStdString(default_of(name)));
    CHECK(plan().candidates[0].cluster.nodes[0].price.has_value());
    CHECK(capex() == Approx(listed).margin(1));  // two nodes, each rounded to a whole euro
    for (const char* name : {"Cores 1", "Memory (GB) 1", "Price per node 1"}) enter(name, "");
  }
}

TEST_CASE_METHOD(FormSession, "folds and rows count their set fields as the user types, and stay open") {
  go_to("Candidates");
  const auto shows = [&](const QString& name) {
    settle();
    return std::ranges::any_of(window.findChildren<QDoubleSpinBox*>(),
                               [&](const QWidget* box) { return box->accessibleName() == name && box->isVisible(); });
  };
  CHECK_FALSE(shows("Oversubscription"));
  click("Advanced");
  REQUIRE(shows("Oversubscription"));
  type<QDoubleSpinBox>("Oversubscription", "2");
  CHECK(await<QAbstractButton>("Advanced").text().trimmed() == "Advanced (1 set)");
  click("More settings 1");
  CHECK(shows("Oversubscription"));
  type<QDoubleSpinBox>("GPU power cap (W) 1", "500");
  CHECK(await<QAbstractButton>("More settings 1").text() == "More (1)");
}

TEST_CASE_METHOD(FormSession, "the job classes open on the one that has most of the work") {
  window.document().open(
      parse_plan(R"({"format": "rackcast-plan/1", "workload": {"generate": {"gpu_hours_per_month": 100,
      "groups": [{"name": "a", "class": "llm-training", "share": 3}, {"name": "b", "class": "llm-finetune", "share": 2},
                 {"name": "c", "class": "llm-finetune", "share": 2}]}}})",
                 "plan.json", {}, catalog()));
  go_to("Job classes");
  CHECK(await<QComboBox>("Class").currentData() == "llm-finetune");
}

TEST_CASE_METHOD(FormSession, "the search's GPUs are ticked in a list") {
  go_to("Find a design");
  for (const char* gpu : {"L40S", "B200", "L4", "B200"}) choose("GPUs", gpu);
  CHECK(plan().search.gpus == std::vector<std::string>{"L40S", "L4"});
  auto& box = await<QComboBox>("GPUs");
  box.showPopup();
  for (const char* gpu : {"L4", "B200"}) {
    const QModelIndex row = box.model()->index(box.findText(gpu), 0);
    box.view()->scrollTo(row);
    QTest::mouseClick(box.view()->viewport(), Qt::LeftButton, {}, box.view()->visualRect(row).center());
  }
  CHECK(box.view()->isVisible());
  CHECK(plan().search.gpus == std::vector<std::string>{"L40S", "B200"});
}

TEST_CASE_METHOD(FormSession, "a sweep's fields are chosen by their labels, and take percentages and amounts") {
  go_to("Sweep");
  choose("Part of the plan 1", "Plan");
  choose("Field 1", "Purchase budget");
  type<QLineEdit>("Values 1", "1,200,000");
  click("Sweep");
  CHECK_FALSE(window.findChildren<QLabel*>().removeIf([](const QLabel* label) {
    return label->isVisible() && label->text().contains("Separate the values with semicolons");
  }) == 0);
  type<QLineEdit>("Values 1", "1.2M");
  click("Add a field");
  type<QLineEdit>("Values 2", "0..10:10");
  click("Sweep");
  const QAbstractItemModel& table = *await<QTableView>("Sweep").model();
  CHECK(table.headerData(1, Qt::Horizontal) == "Yearly growth");
  CHECK(table.index(1, 1).data() == "10%");
  CHECK(table.index(1, 0).data() == "1,200,000");
  CHECK(table.headerData(4, Qt::Horizontal) == "GPUs");
  CHECK(table.index(1, 4).data() == "16");
  answer_with_file(path_of("sweep.csv"));
  click("Save as CSV…");
  CHECK_THAT(read_file(folder.path() / "sweep.csv"), Contains("\n1200000,0.1,"));
}

}  // namespace rackcast::test
