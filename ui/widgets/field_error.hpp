#pragma once

#include <QString>

class QWidget;

namespace rackcast::ui {

/// Shows a message just under a form's field, or with an empty one takes it away.
void show_field_error(QWidget* field, const QString& message);

}  // namespace rackcast::ui
