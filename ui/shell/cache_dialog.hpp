#pragma once

class QWidget;

namespace rackcast::ui {

/// Shows the size of the user's cache, and offers to clear it. Throws InputError if clearing fails.
void show_cache_dialog(QWidget* parent);

}  // namespace rackcast::ui
