#pragma once

#include <QFrame>
#include <map>

#include "ui/pages/decision/live_result.hpp"

class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace rackcast::ui {

class FlipSlider;

/// Shows a slider and a box for each what-if input. They edit the plan, and the first change pins the result before it.
class WhatIfPanel : public QFrame {
  Q_OBJECT

 public:
  WhatIfPanel(PlanDocument& document, LiveResult& result);

  /// Takes the ranges and the flips from the shown result. `shown_candidate` is the one that the screen describes.
  void refresh(std::optional<std::size_t> shown_candidate);

 Q_SIGNALS:
  void differences_wanted();

 protected:
  /// Has the note follow the slider under the pointer or with the focus.
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Row {
    QLabel* label;
    FlipSlider* slider;
    QLineEdit* box;
    QString flips;  ///< in one short line
  };

  void add_row(QGridLayout* grid, WhatIfInput input);
  [[nodiscard]] std::optional<double> value_in(const Plan& plan, WhatIfInput input) const;
  [[nodiscard]] QString value_text(WhatIfInput input, std::optional<double> value) const;
  /// Applies a value, unless that would make the plan invalid.
  void set(WhatIfInput input, std::optional<double> value);
  void take_typed(WhatIfInput input);
  /// Sets every input back to the pinned plan's, and leaves other edits alone.
  void restore();
  void show_values();
  void show_note();

  PlanDocument& document_;
  LiveResult& result_;
  std::map<WhatIfInput, Row> rows_;
  QString usual_note_;
  QPushButton* pin_;
  QPushButton* differences_;
  QPushButton* restore_;
  QLabel* note_;
  QLabel* error_;
};

}  // namespace rackcast::ui
