#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>

#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "lists of numbers and durations are saved in the units of their keys") {
  const QString file = write_plan();
  window.open_file(file);
  go_to("Find a design");
  type<QLineEdit>("GPUs per node", "4, 99");
  CHECK(label("field_error") == "Give whole numbers from 1 to 72, separated by \",\".");
  type<QLineEdit>("GPUs per node", "4, 8");
  CHECK(find<QLabel>("field_error") == nullptr);
  go_to("Scheduler");
  type<QDoubleSpinBox>("Usage half-life (days)", "0.5");
  press(QKeySequence::Save);
  const Plan saved = load_plan(file.toStdString(), catalog());
  CHECK(saved.search.gpus_per_node == std::vector{4, 8});
  CHECK(saved.scheduler.config.priority.half_life == 12 * kHour);
}

}  // namespace rackcast::test
