#pragma once

#include <QLocale>
#include <QStringList>
#include <optional>

#include "hardware_db/support/amount.hpp"

namespace rackcast::ui {

/// Rewrites numbers from the core library's notation, 1,234.5, into the user's locale. Leaves numbers unchanged inside
/// double quotes, words and protected names.
[[nodiscard]] QString localized(const QString& text);
/// Rewrites a message of the core library for the window: plan keys and flags become the labels of the forms, and
/// numbers are `localized`. Text in double quotes, file names and protected names stay as they are.
[[nodiscard]] QString for_window(const QString& text);
/// Sets the user-chosen names, such as those of candidates, that `localized` must not mistake for numbers.
void protect_names(QStringList names);

[[nodiscard]] DecimalMark decimal_mark_in(const QLocale& locale);

/// Reads what the user typed into a field with this unit. A field without a unit may hold money, in `currency`. The
/// locale settles whether 1.500 has decimals or thousands. Throws InputError.
[[nodiscard]] double typed_number(const QString& text, const QLocale& locale, const std::string& unit,
                                  const std::string& currency = {});

/// Parses the number at the start of a formatted table cell, for sorting. Durations are converted to seconds.
[[nodiscard]] std::optional<double> leading_number(const QString& cell);

}  // namespace rackcast::ui
