#pragma once

#include <QStringList>
#include <optional>

namespace rackcast::ui {

/// The library writes 1,234.5. This rewrites such numbers for the user's locale, but nothing that is in double quotes,
/// is part of a word, or is one of the protected names.
[[nodiscard]] QString localized(const QString& text);
/// The names that users gave, which may look like numbers.
void protect_names(QStringList names);

/// The number that a cell of the library's starts with, with a time in seconds.
[[nodiscard]] std::optional<double> leading_number(const QString& cell);

}  // namespace rackcast::ui
