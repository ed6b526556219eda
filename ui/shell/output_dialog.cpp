#include "ui/shell/output_dialog.hpp"

#include <QFileDialog>
#include <QMessageBox>

#include "hardware_db/support/input_error.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "ui/shell/main_window.hpp"

namespace rackcast::ui {

bool may_export_to(QWidget* parent, const QString& path, const std::vector<std::filesystem::path>& more_inputs) {
  try {
    refuse_to_overwrite(path.toStdString(), more_inputs);
    if (auto* window = qobject_cast<MainWindow*>(parent->window()))
      refuse_to_overwrite(path.toStdString(), window->document().plan(), window->document().path().toStdString());
    return true;
  } catch (const InputError& error) {
    QMessageBox box(QMessageBox::Warning, QObject::tr("Not saved"), error.what(), QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
    return false;
  }
}

QString choose_output_file(QWidget* parent, const QString& title, const QString& suggested_name,
                           const QString& filter) {
  const QString path = QFileDialog::getSaveFileName(parent, title, suggested_name, filter);
  return !path.isEmpty() && may_export_to(parent, path) ? path : QString();
}

}  // namespace rackcast::ui
