#include <QFileDialog>
#include <QTimer>

#include "hardware_db/support/files.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a plan that is saved without an extension gets one") {
  const auto [typed, saved] = GENERATE(table<const char*, const char*>(
      {{"mine", "mine.json"}, {"mine v1.2", "mine v1.2.json"}, {"mine.rackcast", "mine.rackcast"}}));
  window.open_file(write_plan());
  answer_with_file(path_of(typed));
  press(QKeySequence("Ctrl+Shift+S"));
  CHECK(window.document().path() == path_of(saved));
  CHECK(load_plan(folder.path() / saved, catalog()).candidates.size() == 1);
}

TEST_CASE_METHOD(Session, "an added extension replaces another file only if the user agrees") {
  window.open_file(write_plan());
  const auto other = folder.write("other.json", "{}");
  answer_with_file(path_of("other"));
  answer_with_button("No");
  QTimer second_dialog;
  QObject::connect(&second_dialog, &QTimer::timeout, &window, [&] {
    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr || dialog->selectedFiles().value(0) != path_of("other.json")) return;
    second_dialog.stop();
    dialog->reject();
  });
  second_dialog.start(20);
  press(QKeySequence("Ctrl+Shift+S"));
  CHECK_FALSE(second_dialog.isActive());
  CHECK(read_file(other) == "{}");
}

TEST_CASE_METHOD(Session, "Open lists a plan that has no extension") {
  std::filesystem::rename(write_plan().toStdString(), folder.path() / "old");
  QString filter;
  QTimer look;
  QObject::connect(&look, &QTimer::timeout, &window, [&] {
    if (const auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
      filter = dialog->selectedNameFilter();
      look.stop();
      answer_with_file(path_of("old"));
    }
  });
  look.start(20);
  press(QKeySequence::Open);
  CHECK(QDir::match(filter.section('(', 1).chopped(1), "old"));
  CHECK(results().candidates.size() == 1);
}

}  // namespace rackcast::test
