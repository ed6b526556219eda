#include "ui/widgets/forms/choice_boxes.hpp"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QStylePainter>
#include <QStyledItemDelegate>
#include <QWheelEvent>
#include <algorithm>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

ChoiceBox::ChoiceBox() {
  setFocusPolicy(Qt::StrongFocus);
  setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(10);
}

void ChoiceBox::offer(const Choices& choices, const QString& unset, const std::string& value) {
  Choices entries = choices;
  if (!unset.isEmpty()) entries.emplace(entries.begin(), "", unset);
  const QSignalBlocker quiet(this);
  // The entries are changed in place, because this may run in answer to the choice of one of them.
  while (count() > std::ssize(entries)) removeItem(count() - 1);
  for (int row = 0; const auto& [id, label] : entries) {
    if (row == count()) addItem(label, qt(id));
    setItemText(row, label);
    setItemData(row++, qt(id));
  }
  setCurrentIndex(findData(qt(value)));
}

void ChoiceBox::paint_with_text(const QString& text) {
  QStyleOptionComboBox option;
  initStyleOption(&option);
  const int room = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this).width();
  option.currentText = fontMetrics().elidedText(text, Qt::ElideRight, room - 2);
  QStylePainter painter(this);
  painter.setPen(palette().color(QPalette::Text));
  painter.drawComplexControl(QStyle::CC_ComboBox, option);
  painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

void ChoiceBox::paintEvent(QPaintEvent* /*event*/) { paint_with_text(currentText()); }

void ChoiceBox::showPopup() {
  constexpr int kRoomForScrollBar = 24;
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + kRoomForScrollBar);
  QComboBox::showPopup();
}

void ChoiceBox::wheelEvent(QWheelEvent* event) { event->ignore(); }

MultiChoiceBox::MultiChoiceBox(QString unset) : unset_(std::move(unset)) {
  setItemDelegate(new QStyledItemDelegate(this));  // the usual one draws no check boxes
  view()->viewport()->installEventFilter(this);
  view()->installEventFilter(this);
  connect(this, &QComboBox::activated, this, [this](int row) { toggle(row); });
}

void MultiChoiceBox::offer_several(Choices choices, Ids ticked) {
  ticked_ = std::move(ticked);
  for (const std::string& id : ticked_) {
    if (std::ranges::count(choices, id, &Choices::value_type::first) == 0) choices.emplace_back(id, qt(id));
  }
  offer(choices, {}, currentData().toString().toStdString());
  show_ticks();
}

void MultiChoiceBox::show_ticks() {
  for (int row = 0; row < count(); ++row) {
    const bool is_ticked = std::ranges::count(ticked_, itemData(row).toString().toStdString()) > 0;
    setItemData(row, is_ticked ? Qt::Checked : Qt::Unchecked, Qt::CheckStateRole);
  }
  update();
}

void MultiChoiceBox::toggle(int row) {
  if (row < 0) return;
  const std::string id = itemData(row).toString().toStdString();
  if (std::erase(ticked_, id) == 0) ticked_.push_back(id);
  show_ticks();
  report_(Ids(ticked_));
}

void MultiChoiceBox::paintEvent(QPaintEvent* /*event*/) {
  QStringList labels;
  for (const std::string& id : ticked_) labels << itemText(findData(qt(id)));
  paint_with_text(labels.empty() ? unset_ : labels.join(", "));
}

void MultiChoiceBox::keyPressEvent(QKeyEvent* event) {
  // In a closed list these keys would step through the entries, and so tick each in turn.
  const int key = event->key();
  const bool opens = key == Qt::Key_Space || key == Qt::Key_F4 || key == Qt::Key_Up || key == Qt::Key_Down;
  opens ? showPopup() : event->ignore();
}

bool MultiChoiceBox::eventFilter(QObject* watched, QEvent* event) {
  // A click or the space bar ticks an entry and leaves the list open.
  if (watched == view() && event->type() == QEvent::KeyPress &&
      static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space) {
    toggle(view()->currentIndex().row());
    return true;
  }
  if (watched != view()->viewport()) return false;
  if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick)
    is_pressed_in_list_ = true;
  if (event->type() != QEvent::MouseButtonRelease) return false;
  if (std::exchange(is_pressed_in_list_, false))
    toggle(view()->indexAt(static_cast<QMouseEvent*>(event)->position().toPoint()).row());
  return true;
}

}  // namespace rackcast::ui
