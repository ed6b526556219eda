#include "ui/shell/recovery.hpp"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "hardware_db/support/files.hpp"

namespace rackcast::ui {
namespace {

QDir folder() { return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/rackcast/unsaved"; }

}  // namespace

Recovery::Recovery(PlanDocument& document)
    : document_(document),
      file_(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(file_ + ".lock") {
  debounce_.setSingleShot(true);
  debounce_.setInterval(300);
  connect(&debounce_, &QTimer::timeout, this, &Recovery::write);
  connect(&document, &PlanDocument::changed, &debounce_, qOverload<>(&QTimer::start));
  connect(&document, &PlanDocument::saved, this, &Recovery::write);
}

Recovery::~Recovery() {
  if (!keep_on_exit_) discard({file_});
}

bool Recovery::leave_behind() {
  write();
  keep_on_exit_ = QFile::exists(file_);
  return keep_on_exit_;
}

bool Recovery::write() {
  if (!document_.is_modified()) {
    discard({file_});
    return true;
  }
  // An invalid plan could not be recovered, so keep the last valid copy instead.
  if (!document_.problem().isEmpty() || !folder().mkpath(".") || !(lock_.isLocked() || lock_.tryLock(0))) return false;
  try {
    write_file((file_ + ".path").toStdString(), document_.path().toStdString());
    write_file(file_.toStdString(), document_.text().toStdString());
    return true;
  } catch (const InputError&) {
    return false;  // an explicit save will report the disk error
  }
}

std::vector<Recovery::Copy> Recovery::left_behind() {
  std::vector<Copy> copies;
  for (const QFileInfo& file : folder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    QLockFile lock(file.filePath() + ".lock");
    lock.setStaleLockTime(0);  // stale only when its process has exited
    if (!lock.tryLock(0)) continue;
    QFile path(file.filePath() + ".path");
    copies.push_back({file.filePath(), path.open(QIODevice::ReadOnly) ? QString::fromUtf8(path.readAll()) : "",
                      file.lastModified()});
  }
  return copies;
}

void Recovery::discard(const Copy& copy) {
  for (const char* ending : {"", ".path"}) QFile::remove(copy.file + ending);
}

void Recovery::recover(const Copy& copy) {
  document_.open(load_plan(copy.file.toStdString(), document_.base()), copy.path, false);
  if (write()) discard(copy);
}

}  // namespace rackcast::ui
