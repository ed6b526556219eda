#pragma once

#include <QChart>
#include <QScatterSeries>
#include <QValueAxis>
#include <string>

#include "simcore/planning/results/result.hpp"

// Building blocks that give all charts the same look.
namespace rackcast::ui {

/// Escapes text for a label, because Qt Charts interprets labels as HTML.
[[nodiscard]] QString escaped(const std::string& text);
[[nodiscard]] QChart* new_chart(const QString& title);

template <typename Axis>
Axis* add_axis(QChart* chart, Qt::Alignment side, const QString& title) {
  auto* axis = new Axis;
  axis->setTitleText(title);
  axis->setTitleFont(QFont());
  axis->setTruncateLabels(false);

  chart->addAxis(axis, side);
  return axis;
}

/// Returns the colour of one of a comparison's candidates, of which the first may be the baseline.
[[nodiscard]] QColor candidate_colour(const Comparison& comparison, std::size_t candidate);
/// Returns the colour for renting: grey, except beside the baseline, which is grey itself.
[[nodiscard]] inline QColor rent_colour(const CandidateResult& beside) {
  return {beside.is_baseline ? "#c47f3a" : "#7d8590"};
}

/// Returns a round distance between ticks, of which up to six reach `highest`.
[[nodiscard]] double round_step(double highest);
/// Sets the axis to run from zero to at least `highest`, with ticks at round numbers.
void set_round_range(QValueAxis* axis, double highest);

QValueAxis* add_value_axis(QChart* chart, Qt::Alignment side, const QString& title, double highest);

/// A display unit, chosen so that the largest value is a small number. `size` is in seconds or in the currency.
struct Scale {
  double size;
  QString name;
};

[[nodiscard]] Scale time_scale(double longest_s);
[[nodiscard]] Scale money_scale(double highest, const std::string& currency);

// These functions add a series to a chart that already has its axes. Black is replaced by the theme's text colour.
void attach(QChart* chart, QAbstractSeries* series);
void add_line(QChart* chart, const QString& name, const QList<QPointF>& points, const QPen& pen);
QScatterSeries* add_marks(QChart* chart, const QString& name, const QList<QPointF>& points, const QColor& colour);

}  // namespace rackcast::ui
