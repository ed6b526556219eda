#pragma once

#include <QPushButton>
#include <functional>

namespace rackcast::ui {

/// Returns a button that looks like a link, and elides its text where there is little room.
[[nodiscard]] QPushButton* text_link(const QString& text, const std::function<void()>& action);

}  // namespace rackcast::ui
