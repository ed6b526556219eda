#pragma once

#include <QColor>
#include <QString>
#include <string>
#include <vector>

class QLabel;
class QScrollArea;
class QVBoxLayout;
class QWidget;

namespace rackcast::ui {

void apply_theme();

/// Okabe and Ito's colours, which colour-blind readers can tell apart. A candidate keeps the one at its index.
[[nodiscard]] QColor series_colour(std::size_t index);

enum class Tone : std::uint8_t { kPlain, kQuiet, kHeading, kCard, kWarning, kError };

/// A wrapping, selectable label that never takes its text for markup. It hides itself while it is empty.
[[nodiscard]] QLabel* make_label(const QString& text, Tone tone = Tone::kPlain);
void show_text(QLabel* label, const QString& text);

[[nodiscard]] inline QString qt(const std::string& text) { return QString::fromStdString(text); }
/// One to a line, each after `bullet`.
[[nodiscard]] QString as_lines(const std::vector<std::string>& sentences, const QString& bullet = {});

/// The items under a heading, or nothing where there are none.
void add_list(QVBoxLayout* column, const QString& heading, const std::vector<std::string>& items);

[[nodiscard]] QScrollArea* make_scroll_area();
/// Replaces what the area shows by an empty column, keeping the scroll position.
QVBoxLayout* refill(QScrollArea* area);

}  // namespace rackcast::ui
