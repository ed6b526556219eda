#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>

#include "simcore/planning/plan/plan_fields.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a section's form has every plain key of its field table, with its help") {
  window.open_file(write_plan());
  for (const auto& [page, key] : {std::pair{"Site", "site"},
                                  {"Site", "scheduler"},
                                  {"Money and cloud", "finance"},
                                  {"Money and cloud", "cloud"},
                                  {"Find a design", "search"}}) {
    go_to(page);
    for (const Field& field : plan_fields().at(key).table->fields) {
      if (field.table) continue;
      CAPTURE(key, field.key);
      const auto has_field = [&](const QWidget* widget) {
        const QString caption = QString::fromStdString(field.caption());
        return widget->isVisible() && (widget->accessibleName() == caption || widget->property("text") == caption) &&
               widget->toolTip().contains(QString::fromStdString(field.help).toHtmlEscaped());
      };
      settle();
      CHECK(std::ranges::any_of(window.findChildren<QWidget*>(), has_field));
    }
  }
}

TEST_CASE_METHOD(Session, "lists of numbers and durations are saved in the units of their keys") {
  const QString file = write_plan();
  window.open_file(file);
  go_to("Find a design");
  type<QLineEdit>("GPUs per node", "4, 99");
  CHECK(label("field_error") == "Give whole numbers from 1 to 72, separated by \",\".");
  type<QLineEdit>("GPUs per node", "4, 8");
  CHECK(find<QLabel>("field_error") == nullptr);
  go_to("Site");
  type<QDoubleSpinBox>("Usage half-life (days)", "0.5");
  press(QKeySequence::Save);
  const Plan saved = load_plan(file.toStdString(), catalog());
  CHECK(saved.search.gpus_per_node == std::vector{4, 8});
  CHECK(saved.scheduler.config.priority.half_life == 12 * kHour);
}

}  // namespace rackcast::test
