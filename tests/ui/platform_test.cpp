#include <QDialog>
#include <QSpinBox>
#include <QTimer>

#include "tests/support/program.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "the File menu exports the SimGrid platform that the command line prints") {
  const QString plan = write_plan();
  window.open_file(plan);
  QTimer::singleShot(0, &window, [] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    dialog->findChild<QSpinBox*>()->setValue(2);
    dialog->accept();
  });
  answer_with_file(path_of("platform.xml"));
  trigger("platform");
  CHECK(read_file(folder.path() / "platform.xml") == rackcast({"platform", plan.toStdString(), "--year", "2"}).out);
}

}  // namespace rackcast::test
