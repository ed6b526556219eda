#pragma once

#include <QStringList>
#include <optional>

namespace rackcast::ui {

/// Rewrites numbers from the core library's notation, 1,234.5, into the user's locale. Leaves numbers unchanged inside
/// double quotes, words and protected names.
[[nodiscard]] QString localized(const QString& text);
/// Sets the user-chosen names, such as those of candidates, that `localized` must not mistake for numbers.
void protect_names(QStringList names);

/// Parses the number at the start of a formatted table cell, for sorting. Durations are converted to seconds.
[[nodiscard]] std::optional<double> leading_number(const QString& cell);

}  // namespace rackcast::ui
