#pragma once

class QWidget;

namespace rackcast::ui {

class PlanDocument;

/// Asks for a candidate, a year and a file, and writes that hardware as a SimGrid platform. Throws InputError.
void save_platform(QWidget* parent, const PlanDocument& document);

}  // namespace rackcast::ui
