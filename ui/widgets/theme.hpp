#pragma once

#include <QColor>
#include <QIcon>
#include <QString>
#include <functional>
#include <string>
#include <vector>

class QLabel;
class QScrollArea;
class QVBoxLayout;
class QWidget;

namespace rackcast::ui {

enum class Appearance : std::uint8_t { kSystem, kLight, kDark };

void apply_theme(Appearance appearance = Appearance::kSystem);

/// Of the theme that is in force.
struct Colours {
  QColor window, base, stripe, panel, line, text, quiet, accent, card, warning, error, error_text;
};

[[nodiscard]] const Colours& colours();
[[nodiscard]] QIcon application_icon();

/// Okabe and Ito's colours, which colour-blind readers can tell apart. A candidate keeps the one at its index.
[[nodiscard]] QColor series_colour(std::size_t index);
[[nodiscard]] QIcon swatch_of(std::size_t index);

enum class Tone : std::uint8_t { kPlain, kQuiet, kHeading, kCard, kWarning, kError, kTitle, kFault };

/// A wrapping, selectable label that never takes its text for markup. It hides itself while it is empty.
[[nodiscard]] QLabel* make_label(const QString& text, Tone tone = Tone::kPlain);
void show_text(QLabel* label, const QString& text);

[[nodiscard]] inline QString qt(const std::string& text) { return QString::fromStdString(text); }
/// One to a line, each after `bullet`, with their numbers in the user's locale.
[[nodiscard]] QString as_lines(const std::vector<std::string>& sentences, const QString& bullet = {});

/// The items under a heading, or nothing where there are none.
void add_list(QVBoxLayout* column, const QString& heading, const std::vector<std::string>& items);

[[nodiscard]] QScrollArea* make_scroll_area();
/// Replaces what the area shows by an empty column, keeping the scroll position and the keyboard's place.
QVBoxLayout* refill(QScrollArea* area);

/// A call that runs `build` at once where the widget is visible, and otherwise when it next shows. Building only what
/// can be seen keeps each edit quick.
[[nodiscard]] std::function<void()> when_shown(QWidget* widget, std::function<void()> build);

}  // namespace rackcast::ui
