#include "ui/shell/output_dialog.hpp"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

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

QString choose_save_name(QWidget* parent, const QString& title, const QString& suggested_name, const QString& filter,
                         const QStringList& required_extensions) {
  // The end of a name such as "plan v1.2" is no extension.
  static const QRegularExpression kExtension("^[A-Za-z][A-Za-z0-9]{0,7}$");
  const QString usual = required_extensions.value(0, QFileInfo(suggested_name).suffix());
  for (QString path = suggested_name;;) {
    path = QFileDialog::getSaveFileName(parent, title, path, filter);
    const QString typed = QFileInfo(path).suffix();
    const bool has_extension = required_extensions.empty() ? kExtension.match(typed).hasMatch()
                                                           : required_extensions.contains(typed, Qt::CaseInsensitive);
    // The dialog has already asked whether to replace a file that exists.
    if (path.isEmpty() || has_extension || usual.isEmpty() || QFileInfo::exists(path)) return path;
    path += path.endsWith('.') ? usual : '.' + usual;
    if (!QFileInfo::exists(path)) return path;
    QMessageBox box(QMessageBox::Question, title,
                    QObject::tr("%1 already exists. Do you want to replace it?").arg(QFileInfo(path).fileName()),
                    QMessageBox::Yes | QMessageBox::No, parent);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::No);
    if (box.exec() == QMessageBox::Yes) return path;
  }
}

QString choose_output_file(QWidget* parent, const QString& title, const QString& suggested_name,
                           const QString& filter) {
  const QString path = choose_save_name(parent, title, suggested_name, filter);
  return !path.isEmpty() && may_export_to(parent, path) ? path : QString();
}

}  // namespace rackcast::ui
