#pragma once

// The colours and type sizes that mark a figure as good, doubtful or bad. They follow the theme.

#include <QFont>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

[[nodiscard]] inline bool is_dark_theme() { return colours().window.lightness() < 128; }
[[nodiscard]] inline QColor good_colour() { return {is_dark_theme() ? "#4cc99a" : "#0a7a55"}; }
[[nodiscard]] inline QColor caution_colour() { return {is_dark_theme() ? "#f0b740" : "#9a6700"}; }
[[nodiscard]] inline QColor link_colour() { return is_dark_theme() ? QColor("#6db8f2") : colours().accent; }

[[nodiscard]] inline QFont scaled_font(QFont font, double factor, bool is_bold = false) {
  font.setPointSizeF(factor * font.pointSizeF());
  font.setWeight(is_bold ? QFont::DemiBold : QFont::Normal);
  return font;
}

}  // namespace rackcast::ui
