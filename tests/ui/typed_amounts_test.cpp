#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>

#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a form takes amounts with units and the plan's currency, and refuses another currency") {
  window.open_file(write_plan());
  go_to("Site");
  type<QDoubleSpinBox>("Room limit (kW)", "0.2 MW");
  CHECK(window.document().plan().site.max_it_kw == 200);
  type<QDoubleSpinBox>("Electricity per kWh", "EUR 0,25");
  CHECK(window.document().plan().site.electricity_per_kwh == 0.25);
  type<QDoubleSpinBox>("Electricity per kWh", "USD 0.30");
  CHECK_THAT(label("field_error"), Contains("is in USD"));
  CHECK(window.document().plan().site.electricity_per_kwh != 0.3);
  type<QDoubleSpinBox>("Room limit (kW)", "3 hp");
  type<QDoubleSpinBox>("PUE", "1.5");
  CHECK(window.document().plan().site.max_it_kw == 200);
}

TEST_CASE_METHOD(Session, "a catalogue entry takes a typed amount, and asks about one that could be misread") {
  window.open_file(write_plan());
  go_to("Catalogue");
  choose("Record", "L40S");
  type<QLineEdit>("Your value", "8000");
  click("Add an entry");
  type<QLineEdit>("Value 1", "7.400");
  CHECK_THAT(label("field_error"), Contains("7400 for thousands"));
  CHECK(window.document().plan().catalog.at(0).value == "8000");
  type<QLineEdit>("Value 1", "7'400");
  CHECK(window.document().plan().catalog.at(0).value == "7400");
  CHECK(find<QLabel>("field_error") == nullptr);
}

}  // namespace rackcast::test
