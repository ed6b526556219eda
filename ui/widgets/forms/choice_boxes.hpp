#pragma once

#include <QComboBox>
#include <functional>

#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {

/// A drop-down list that ignores the mouse wheel, so that scrolling the page never changes a value under the pointer.
class ChoiceBox : public QComboBox {
 public:
  ChoiceBox();

  /// Replaces the entries and selects `value`, without a signal. Unless `unset` is empty, the first entry has that text
  /// and stands for no value.
  void offer(const Choices& choices, const QString& unset, const std::string& value);
  /// Opens a list that is as wide as its longest entry.
  void showPopup() override;

 protected:
  /// Draws the box with this text, which is elided if it does not fit.
  void paint_with_text(const QString& text);
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
};

/// A drop-down list in which any number of entries can be ticked.
class MultiChoiceBox : public ChoiceBox {
 public:
  using Ids = std::vector<std::string>;

  /// `unset` is shown while nothing is ticked.
  explicit MultiChoiceBox(QString unset);

  /// Has `report` called with the ticked ids, in the order in which they were ticked.
  void on_change(std::function<void(const Ids&)> report) { report_ = std::move(report); }
  /// Replaces the entries and the ticks, without a report. A ticked id that is not among the choices is listed too.
  void offer_several(Choices choices, Ids ticked);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void toggle(int row);
  void show_ticks();

  Ids ticked_;
  QString unset_;
  std::function<void(const Ids&)> report_;
  bool is_pressed_in_list_ = false;
};

}  // namespace rackcast::ui
