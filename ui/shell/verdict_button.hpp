#pragma once

#include <QAbstractButton>

#include "ui/pages/decision/live_result.hpp"

namespace rackcast::ui {

/// Shows the verdict of the open plan in one line, for the toolbar. It is faint while the verdict is out of date.
class VerdictButton : public QAbstractButton {
 public:
  explicit VerdictButton(const LiveResult& result);

  /// Sets a word that stands before the verdict.
  void set_prefix(const QString& prefix);

  [[nodiscard]] QSize sizeHint() const override { return {120, fontMetrics().height() + 12}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void take_verdict();

  const LiveResult& result_;
  Advice action_ = Advice::kNone;
  QString prefix_, cost_;
};

}  // namespace rackcast::ui
