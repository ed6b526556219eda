#pragma once

#include <QAbstractButton>

#include "simcore/reports/decision/decision_summary.hpp"

namespace rackcast::ui {

/// Shows one key figure, with a gauge if it has a limit. It is a button if the figure can be explained.
class FigureTile : public QAbstractButton {
 public:
  FigureTile();

  /// `pinned` is the value that the figure had in the pinned result, or is empty.
  void show_figure(const KeyFigure& figure, const std::string& pinned);
  [[nodiscard]] const KeyFigure& figure() const { return figure_; }
  [[nodiscard]] QSize sizeHint() const override { return {150, 4 * fontMetrics().height() + 20}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  KeyFigure figure_;
  QString pinned_;
};

}  // namespace rackcast::ui
