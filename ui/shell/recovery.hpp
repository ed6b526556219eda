#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>

#include "ui/shell/plan_document.hpp"

namespace rackcast::ui {

/// Keeps a copy of unsaved work, which is left behind only if the program dies.
class Recovery : public QObject {
 public:
  struct Copy {
    QString file;
    QString path;  ///< of the plan that it is an edit of; empty for a new one
    QDateTime time;
  };

  explicit Recovery(PlanDocument& document);
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery() override;

  /// Of programs that are no longer running, the newest first.
  [[nodiscard]] static std::vector<Copy> left_behind();
  static void discard(const Copy& copy);
  /// Opens the copy as unsaved work. Throws InputError, and then keeps it.
  void recover(const Copy& copy);
  /// For a program that is told to end. True where there is unsaved work, whose copy then stays.
  bool leave_behind();

 private:
  bool write();

  PlanDocument& document_;
  QString file_;
  QLockFile lock_;
  QTimer pause_;
  bool stays_ = false;
};

}  // namespace rackcast::ui
