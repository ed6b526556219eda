#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

#include "ui/shell/plan_document.hpp"

namespace rackcast::ui {

/// Autosaves unsaved work for crash recovery. The copy is deleted on a normal exit.
class Recovery : public QObject {
 public:
  struct Copy {
    QString file;
    QString path;  ///< the file of the plan that was being edited; empty for a new plan
    QDateTime time;
  };

  explicit Recovery(PlanDocument& document);
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery() override;

  /// Lists the recovery copies of instances that are no longer running, newest first.
  [[nodiscard]] static std::vector<Copy> left_behind();
  static void discard(const Copy& copy);
  /// Opens the copy as an unsaved plan. Throws InputError if it cannot be read, and then keeps the copy.
  void recover(const Copy& copy);
  /// Writes the copy now and keeps it after exit. Returns whether there was unsaved work to keep.
  bool leave_behind();

 private:
  bool write();

  PlanDocument& document_;
  QString file_;
  QLockFile lock_;
  QTimer debounce_;
  bool keep_on_exit_ = false;
};

}  // namespace rackcast::ui
