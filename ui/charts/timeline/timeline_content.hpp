#pragma once

#include <QColor>
#include <QString>

#include "simcore/planning/results/result.hpp"

// The numbers and words of a fleet's timeline, apart from where they are drawn.
namespace rackcast::ui {

struct TimelineBar {
  FleetEntry entry;
  QString name;
  QString note;         ///< written on the bar: its price or its age
  QString description;  ///< for the tooltip and for screen readers
};

/// One year's capacity and demand, in hours of the reference GPU.
struct TimelineYear {
  double demand = 0, capacity = 0;
  std::optional<double> baseline_capacity;
  bool overloaded = false;
  QString description;
};

/// One figure for each year, written beneath the chart.
struct TimelineRow {
  struct Cell {
    QString text;
    bool is_fault = false;  ///< the year is overloaded, or breaks a limit
  };

  QString label;
  std::vector<Cell> cells;
};

struct TimelineContent {
  QString title;
  QString reference_gpu;
  QColor colour;
  double length = 0;  ///< of the planning period, in years
  std::vector<TimelineBar> bars;
  QString left_out;  ///< says how many entries have no bar, if any
  std::vector<TimelineYear> years;
  std::vector<TimelineRow> rows;
};

/// Describes one candidate of a comparison. If its fleet has more than `most_bars` entries, those that never change are
/// left out first.
[[nodiscard]] TimelineContent timeline_content(const Comparison& comparison, std::size_t candidate,
                                               std::size_t most_bars);

/// Returns the timeline as CSV, with one value on each line.
[[nodiscard]] std::string timeline_csv(const TimelineContent& content);

}  // namespace rackcast::ui
