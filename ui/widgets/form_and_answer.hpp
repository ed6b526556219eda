#pragma once

#include <QHBoxLayout>
#include <QWidget>

namespace rackcast::ui {

/// Lays out a page with a fixed-width form on the left, and a status line above the result on the right. Returns the
/// right column's layout.
inline QVBoxLayout* lay_out_form_and_answer(QWidget* page, QWidget* form, int width, QWidget* status, QWidget* answer) {
  form->setFixedWidth(width);
  auto* right = new QVBoxLayout;
  right->addWidget(status);
  right->addWidget(answer, 1);
  auto* layout = new QHBoxLayout(page);
  layout->setContentsMargins({});
  layout->addWidget(form);
  layout->addLayout(right, 1);
  return right;
}

}  // namespace rackcast::ui
