#pragma once

#include <QHBoxLayout>
#include <QWidget>

namespace rackcast::ui {

/// Fills a page with a form of fixed width and, beside it, a status line over the answer. Returns that right column.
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
