#pragma once

#include <QChart>
#include <QScatterSeries>
#include <QValueAxis>
#include <string>

// What every chart is made of, so that they all look alike.
namespace rackcast::ui {

/// Qt Charts takes every label for HTML.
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

/// From zero to at least `highest`, with ticks at round numbers.
void set_round_range(QValueAxis* axis, double highest);

QValueAxis* add_value_axis(QChart* chart, Qt::Alignment side, const QString& title, double highest);

/// A unit in which the largest value reads as a small number.
struct Scale {
  double size;
  QString name;
};

[[nodiscard]] Scale time_scale(double longest_s);
[[nodiscard]] Scale money_scale(double highest, const std::string& currency);

// These need the axes to be there. Black stands for the colour of text.
void attach(QChart* chart, QAbstractSeries* series);
void add_line(QChart* chart, const QString& name, const QList<QPointF>& points, const QPen& pen);
QScatterSeries* add_marks(QChart* chart, const QString& name, const QList<QPointF>& points, const QColor& colour);

}  // namespace rackcast::ui
