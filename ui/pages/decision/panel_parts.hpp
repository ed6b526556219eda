#pragma once

// Small parts that the panels of the decision screen share.

#include <QLabel>
#include <QVBoxLayout>
#include <vector>

#include "ui/widgets/text_link.hpp"

namespace rackcast::ui {

/// Gives a panel its layout, with a title and some buttons in the first line.
inline QVBoxLayout* panel_column(QWidget* panel, const QString& title, const std::vector<QWidget*>& buttons = {}) {
  auto* heading = new QLabel(title);
  heading->setObjectName("panel_title");
  auto* top = new QHBoxLayout;
  top->addWidget(heading, 1);
  for (QWidget* button : buttons) top->addWidget(button);
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(10, 7, 10, 7);
  column->setSpacing(6);
  column->addLayout(top);
  return column;
}

}  // namespace rackcast::ui
