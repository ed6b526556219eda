#include "ui/widgets/forms/field_error.hpp"

#include <QFormLayout>
#include <QGridLayout>
#include <QLabel>
#include <QVBoxLayout>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr const char* kLabel = "error_label";

void place(QLabel* label, QWidget* field) {
  QWidget* parent = field->parentWidget();
  for (QFormLayout* rows : parent->findChildren<QFormLayout*>()) {
    int row = -1;
    QFormLayout::ItemRole role{};
    rows->getWidgetPosition(field, &row, &role);
    if (row >= 0) return rows->insertRow(row + 1, label);
  }
  if (auto* grid = qobject_cast<QGridLayout*>(parent->layout()))
    return grid->addWidget(label, grid->rowCount(), 0, 1, -1);
  if (auto* column = qobject_cast<QBoxLayout*>(parent->layout()))
    column->insertWidget(column->indexOf(field) + 1, label);
}

}  // namespace

void show_field_error(QWidget* field, const QString& message) {
  auto* label = field->property(kLabel).value<QLabel*>();
  if (label == nullptr) {
    if (message.isEmpty() || field->parentWidget() == nullptr) return;
    label = make_label({}, Tone::kFault);
    label->setObjectName("field_error");
    label->setParent(field->parentWidget());
    field->setProperty(kLabel, QVariant::fromValue(label));
    place(label, field);
  }
  show_text(label, message);
  field->setAccessibleDescription(message);
  field->setStyleSheet(message.isEmpty() ? "" : "background: " + colours().error.name());
}

}  // namespace rackcast::ui
