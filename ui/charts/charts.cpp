#include "ui/charts/charts.hpp"

#include <QCategoryAxis>
#include <QScatterSeries>
#include <QValueAxis>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/verdict/verdict_text.hpp"
#include "ui/charts/chart_parts.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

template <typename Figure>
double highest_of(const Comparison& comparison, Figure figure) {
  double highest = 0;
  for (const CandidateResult& candidate : comparison.candidates) highest = std::max(highest, figure(candidate));
  return highest;
}

/// Marks the break-even point if the two drawn lines cross there. Otherwise the legend says which is cheaper.
void mark_break_even(QChart* chart, const CandidateResult& c, double money_size) {
  const auto gap = [&](double load) { return c.own_line.at(load) - c.rent_line.at(load); };
  const double load = c.break_even_utilization;
  const bool lines_cross = gap(0) * gap(1) < 0;
  if (lines_cross && load > 0 && load <= 1 && std::abs(gap(load)) <= 0.01 * c.own_line.at(load)) {
    add_marks(chart, QObject::tr("Break-even: %1").arg(qt(percent(load))),
              {{100 * load, c.own_line.at(load) / money_size}}, Qt::black);
  } else if (!lines_cross) {
    add_line(
        chart,
        gap(0.5) < 0 ? QObject::tr("Owning costs less at every load") : QObject::tr("Renting costs less at every load"),
        {}, QPen(Qt::transparent));
  }
}

}  // namespace

QChart* wait_chart(const Comparison& comparison) {
  constexpr double kShortest = 10;  // seconds; the axis is logarithmic, and shorter waits are drawn here
  QChart* chart = new_chart(QObject::tr("Queue wait in year 1"));
  const double longest = std::max(
      kHour.value(), highest_of(comparison, [](const auto& c) { return c.wait_s.value_or(WaitSummary{}).max; }));
  auto* waits = add_axis<QCategoryAxis>(chart, Qt::AlignBottom, QObject::tr("Queue wait (log scale)"));
  waits->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  waits->setProperty(kLogarithmic, QObject::tr("Wait (seconds)"));
  waits->setRange(std::log10(kShortest), std::log10(1.5 * longest));
  for (const auto& [label, time] :
       {std::pair{"1 min", kMinute}, {"1 h", kHour}, {"1 day", kDay}, {"30 days", 30 * kDay}}) {
    if (time.value() <= 1.5 * longest) waits->append(label, std::log10(time.value()));
  }
  add_value_axis(chart, Qt::AlignLeft, QObject::tr("Jobs that wait longer (%)"),
                 highest_of(comparison, [](const auto& c) {
                   return std::min(100.0, 1.0 + static_cast<double>(std::ranges::count_if(
                                                    c.wait_percentiles_s, [](double s) { return s > kShortest; })));
                 }));
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    QList<QPointF> points;
    for (const double wait : candidate.wait_percentiles_s) {
      points.append({std::log10(std::max(kShortest, wait)), 100 - static_cast<double>(points.size())});
    }
    while (points.size() > 1 && points[1].x() == points[0].x()) points.removeFirst();
    if (points.size() == 1) points.append({waits->max(), 0});
    if (candidate.error) continue;
    add_line(chart, escaped(candidate.name) + (candidate.overloaded ? QObject::tr(" (overloaded)") : ""), points,
             QPen(candidate_colour(comparison, index), 2, candidate.overloaded ? Qt::DashLine : Qt::SolidLine));
  }
  return chart;
}

QChart* yearly_wait_chart(const Comparison& comparison) {
  constexpr double kShortest = 30;  // seconds; the axis is logarithmic, and shorter waits are drawn here
  const auto wait_of = [](const YearResult& year) { return year.wait_s.value_or(WaitSummary{}).p95; };
  double longest = kDay.value();
  int last_year = 1;
  for (const CandidateResult& candidate : comparison.candidates) {
    for (const YearResult& year : candidate.by_year) {
      longest = std::max(longest, year.overloaded ? 0 : wait_of(year));
      last_year = std::max(last_year, year.year);
    }
  }
  const double unbounded = std::log10(longest) + 0.7;
  QChart* chart = new_chart(QObject::tr("95% of jobs start within, by year"));
  auto* years = add_axis<QValueAxis>(chart, Qt::AlignBottom, QObject::tr("Year"));
  years->setRange(0.7, last_year + 0.3);
  years->setTickType(QValueAxis::TicksDynamic);
  years->setTickInterval(last_year > 12 ? 5 : 1);
  years->setLabelFormat("%.9g");
  auto* waits = add_axis<QCategoryAxis>(chart, Qt::AlignLeft, {});
  waits->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  waits->setProperty(kLogarithmic, QObject::tr("Wait (seconds)"));
  waits->setRange(std::log10(kShortest) - 0.2, unbounded + 0.2);
  for (const auto& [label, time] :
       {std::pair{"1 min", kMinute}, {"10 min", 10 * kMinute}, {"1 h", kHour}, {"1 day", kDay}, {"7 days", 7 * kDay}}) {
    if (time.value() <= longest) waits->append(label, std::log10(time.value()));
  }
  waits->append(QObject::tr("unbounded"), unbounded);
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    if (candidate.error) continue;
    QList<QPointF> points;
    QVariantList readings;
    for (const YearResult& year : candidate.by_year) {
      if (!year.overloaded && !year.wait_s) continue;
      points.append({static_cast<double>(year.year),
                     year.overloaded ? unbounded : std::log10(std::max(kShortest, wait_of(year)))});
      readings << (year.overloaded ? kNever.value() : wait_of(year));
    }
    add_line(chart, escaped(candidate.name), points, QPen(candidate_colour(comparison, index), 2));
    auto* line = qobject_cast<QXYSeries*>(chart->series().back());
    line->setPointsVisible(true);
    line->setMarkerSize(4);
    line->setProperty(kPointReadings, readings);
  }
  return chart;
}

QChart* own_or_rent_chart(const Comparison& comparison, std::size_t candidate) {
  const CandidateResult& c = comparison.candidates.at(candidate);
  QChart* chart = new_chart(QObject::tr("Own or rent: %1").arg(escaped(c.name)));
  const double highest = std::max({c.own_line.at(0), c.own_line.at(1), c.rent_line.at(1)});
  const Scale money = money_scale(highest, comparison.currency);
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Offered load (%)"), 100);
  const double top = add_value_axis(chart, Qt::AlignLeft, money.name, highest / money.size)->max();
  const auto point = [&](const CostLine& line, double load) { return QPointF(100 * load, line.at(load) / money.size); };
  add_line(chart, QObject::tr("Own"), {point(c.own_line, 0), point(c.own_line, 1)},
           QPen(candidate_colour(comparison, candidate), 2.5));
  add_line(chart, QObject::tr("Rent from %1").arg(escaped(rent_provider(comparison))),
           {point(c.rent_line, 0), point(c.rent_line, 1)}, QPen(rent_colour(c), 2.5));
  const double load = 100 * std::min(1.0, c.offered_load);
  add_line(chart, QObject::tr("This workload: %1").arg(qt(percent(c.offered_load))), {{load, 0}, {load, top}},
           QPen(Qt::black, 1, Qt::DashLine));
  mark_break_even(chart, c, money.size);
  chart->legend()->setMarkerShape(QLegend::MarkerShapeFromSeries);
  return chart;
}

QChart* hybrid_chart(const HybridCurve& curve, bool of_cost) {
  QChart* chart = new_chart(of_cost ? QObject::tr("TCO") : QObject::tr("95% of jobs start within"));
  const auto figure = [&](const HybridPoint& point) { return of_cost ? point.tco.amount() : point.wait_p95_s; };
  const double highest = figure(std::ranges::max(curve.points, {}, figure));
  const Scale scale = of_cost ? money_scale(highest, curve.currency) : time_scale(highest);
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Owned nodes of %1").arg(escaped(curve.node)),
                 std::max(5, curve.points.back().nodes));
  add_value_axis(chart, Qt::AlignLeft, scale.name, highest / scale.size);
  QList<QPointF> all;
  QList<QPointF> infeasible;
  for (const HybridPoint& point : curve.points) {
    all.append({static_cast<double>(point.nodes), figure(point) / scale.size});
    if (!point.obstacle.empty()) infeasible.append(all.back());
  }
  add_line(chart, QObject::tr("With cloud bursting"), all, QPen(series_colour(0), 2.5));
  if (!infeasible.empty()) add_marks(chart, QObject::tr("Infeasible"), infeasible, series_colour(5));
  if (curve.points[curve.cheapest].obstacle.empty())
    add_marks(chart, QObject::tr("Cheapest"), {all[static_cast<qsizetype>(curve.cheapest)]}, Qt::black);
  chart->legend()->setAlignment(Qt::AlignBottom);
  return chart;
}

QChart* accuracy_chart(const SeriesFit& fit) {
  QString title = escaped(fit.overall.name);
  title[0] = title[0].toUpper();
  QChart* chart = new_chart(QString("%1 (%2)").arg(title, escaped(fit.unit)));
  std::map<std::string, QList<QPointF>> by_source;
  double lowest = kNever.value();
  double highest = -lowest;
  for (const auto& [source, measured, predicted] : fit.predictions) {
    by_source[source].append({std::log10(measured), std::log10(predicted)});
    lowest = std::min(lowest, std::floor(std::log10(std::min(measured, predicted))));
    highest = std::max(highest, std::log10(1.3 * std::max(measured, predicted)));
  }
  for (const auto& [side, name] :
       {std::pair{Qt::AlignBottom, QObject::tr("Measured")}, {Qt::AlignLeft, QObject::tr("Predicted")}}) {
    auto* axis = add_axis<QCategoryAxis>(chart, side, name);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setProperty(kLogarithmic, name);
    axis->setStartValue(lowest - 1);
    axis->setRange(lowest, highest);
    for (auto power = static_cast<int>(lowest); power <= highest; ++power) {
      const int thousands = std::clamp(power / 3, 0, 2);
      axis->append(QString::number(std::pow(10, power - 3 * thousands)) + QStringList{"", "k", "M"}[thousands], power);
    }
  }
  add_line(chart, QObject::tr("predicted = measured"), {{lowest, lowest}, {highest, highest}},
           QPen(QColor("#7d8590"), 1, Qt::DashLine));
  for (std::size_t index = 0; index < fit.by_source.size(); ++index) {
    const std::string& source = fit.by_source[index].name;
    QScatterSeries* points = add_marks(chart, escaped(source), by_source[source], series_colour(index));
    points->setPen(Qt::NoPen);
    points->setMarkerSize(6);
    points->setMarkerShape(index < 6 ? QScatterSeries::MarkerShapeCircle : QScatterSeries::MarkerShapeTriangle);
  }
  return chart;
}

}  // namespace rackcast::ui
