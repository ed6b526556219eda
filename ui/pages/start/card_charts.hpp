#pragma once

#include <QString>
#include <vector>

class QWidget;

// Charts without axes, which are small enough for a card.
namespace rackcast::ui {

struct CardBar {
  QString label;
  double value = 0;
  QString reading;        ///< the value as text
  bool is_muted = false;  ///< drawn in grey, as what the other bars are compared with
};

/// Returns a horizontal bar for each value. A bar of `full` fills the width, or else the longest does.
[[nodiscard]] QWidget* card_bars(std::vector<CardBar> bars, double full = 0);

/// Returns an area chart of values at equal steps of time, under a title that says what they are.
[[nodiscard]] QWidget* card_sparkline(std::vector<double> values, const QString& title);

}  // namespace rackcast::ui
