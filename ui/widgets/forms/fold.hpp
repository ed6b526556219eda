#pragma once

#include <QWidget>

class QToolButton;
class QVBoxLayout;

namespace rackcast::ui {

class LivePlan;

/// A heading that shows or hides the fields below it, and says how many of them are set.
class Fold : public QWidget {
 public:
  /// Whether it is open is kept in `memory` under `id`, so that it outlasts the form.
  Fold(const QString& title, QObject& memory, const QString& id);

  [[nodiscard]] QVBoxLayout* column() const { return column_; }
  [[nodiscard]] bool is_open() const;
  void open();
  void count_set_fields(LivePlan& plan);

 private:
  QString title_;
  QToolButton* button_;
  QWidget* body_;
  QVBoxLayout* column_;
};

}  // namespace rackcast::ui
