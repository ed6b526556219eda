#pragma once

#include <QString>

class QWidget;

namespace rackcast::ui {

/// Shows an error message under a form's field. An empty message removes it.
void show_field_error(QWidget* field, const QString& message);

}  // namespace rackcast::ui
