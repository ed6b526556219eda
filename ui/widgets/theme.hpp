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

/// Sets the application's palette and style sheet.
void apply_theme(Appearance appearance = Appearance::kSystem);

/// The colours of a theme. `quiet` is for secondary text, and `card`, `warning` and `error` are backgrounds.
struct Colours {
  QColor window, base, stripe, panel, line, text, quiet, accent, card, warning, error, error_text;
};

/// Returns the current theme's colours.
[[nodiscard]] const Colours& colours();
[[nodiscard]] QIcon application_icon();

/// Returns the colour of the series or candidate at `index`, from Okabe and Ito's colour-blind-safe palette.
[[nodiscard]] QColor series_colour(std::size_t index);
/// Returns the grey of the baseline, and of hardware that is already owned.
[[nodiscard]] QColor baseline_colour();
/// Returns the colour at `index` in a list of candidates. Each keeps its colour when the baseline is put first.
[[nodiscard]] QColor candidate_colour(std::size_t index, bool baseline_is_first);
/// Returns a small square icon.
[[nodiscard]] QIcon swatch_of(const QColor& colour);

/// The style of a label. `kError` is a banner, and `kFault` is plain text in the error colour. The style sheet refers
/// to these by number, so keep their order.
enum class Tone : std::uint8_t { kPlain, kQuiet, kHeading, kCard, kWarning, kError, kTitle, kFault };

/// Creates a word-wrapped, selectable label that always shows plain text. It starts hidden if the text is empty.
[[nodiscard]] QLabel* make_label(const QString& text, Tone tone = Tone::kPlain);
/// Sets a label's text, and hides the label if the text is empty.
void show_text(QLabel* label, const QString& text);

[[nodiscard]] inline QString qt(const std::string& text) { return QString::fromStdString(text); }
[[nodiscard]] inline QString with_capital(const QString& text) { return text.left(1).toUpper() + text.mid(1); }
/// Returns a tooltip that wraps, and shows `text` as it is.
[[nodiscard]] inline QString plain_tip(const QString& text) { return "<p>" + text.toHtmlEscaped() + "</p>"; }
/// Joins sentences into one line each, prefixed with `bullet`, with their numbers in the user's locale.
[[nodiscard]] QString as_lines(const std::vector<std::string>& sentences, const QString& bullet = {});

/// Adds a heading and a bulleted list to `column`. Adds nothing if `items` is empty.
void add_list(QVBoxLayout* column, const QString& heading, const std::vector<std::string>& items);

[[nodiscard]] QScrollArea* make_scroll_area();
/// Replaces a scroll area's content with an empty column and returns it. Restores the scroll position and keyboard
/// focus afterwards.
QVBoxLayout* refill(QScrollArea* area);

/// Returns a function that runs `build` immediately if the widget is visible, and otherwise when it is next shown.
/// Rebuilding only visible pages keeps edits fast.
[[nodiscard]] std::function<void()> when_shown(QWidget* widget, std::function<void()> build);

}  // namespace rackcast::ui
