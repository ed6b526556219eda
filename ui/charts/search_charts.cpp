#include <QCategoryAxis>
#include <QLegendMarker>
#include <cmath>

#include "simcore/planning/results/worst_year.hpp"
#include "ui/charts/chart_parts.hpp"
#include "ui/charts/charts.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr double kShortestDrawnWait = 60;  // seconds; a logarithmic axis has no zero, so shorter waits are drawn here

/// Adds a logarithmic axis that runs from one round wait to another, and covers those given in seconds.
void add_front_wait_axis(QChart* chart, double shortest, double longest) {
  const std::vector<std::pair<QString, Seconds>> ticks{
      {QObject::tr("≤ 1 min"), kMinute},   {QObject::tr("10 min"), 10 * kMinute}, {QObject::tr("1 h"), kHour},
      {QObject::tr("4 h"), 4 * kHour},     {QObject::tr("1 day"), kDay},          {QObject::tr("7 days"), 7 * kDay},
      {QObject::tr("30 days"), 30 * kDay}, {QObject::tr("1 year"), kYear}};
  std::size_t first = 0;
  while (first + 2 < ticks.size() && ticks[first + 1].second.value() <= shortest) ++first;
  std::size_t last = first + 1;
  while (last + 1 < ticks.size() && ticks[last].second.value() < longest) ++last;
  const double low = std::log10(ticks[first].second.value());
  const double high = std::log10(std::max(longest, ticks[last].second.value()));
  auto* axis = add_axis<QCategoryAxis>(chart, Qt::AlignLeft, QObject::tr("Wait (log scale)"));
  axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  axis->setProperty(kLogarithmic, QObject::tr("Wait (seconds)"));
  axis->setRange(low - 0.06 * (high - low), high + 0.06 * (high - low));
  for (std::size_t tick = first; tick <= last; ++tick)
    axis->append(ticks[tick].first, std::log10(ticks[tick].second.value()));
}

}  // namespace

QChart* front_chart(const Comparison& front, bool of_waits) {
  const auto figure = [of_waits](const CandidateResult& c) {
    return of_waits ? worst_year_of(c).wait_s.value_or(WaitSummary{}).p95 : c.capacity_reference_gpu_hours;
  };
  const auto [lowest, highest] = std::ranges::minmax_element(front.candidates, {}, figure);
  const auto height = [&](const CandidateResult& c) {
    return of_waits ? std::log10(std::max(kShortestDrawnWait, figure(c))) : figure(c) / 1000;
  };
  const auto [cheapest, dearest] = std::ranges::minmax_element(front.candidates, {}, &CandidateResult::tco);
  const Scale money = money_scale(dearest->tco.amount(), front.currency);
  QChart* chart = new_chart(of_waits ? QObject::tr("P95 wait in the worst year")
                                     : QObject::tr("Throughput in %1 GPU-hours").arg(escaped(front.reference_gpu)));
  QValueAxis* across = add_value_axis(chart, Qt::AlignBottom, QObject::tr("TCO (%1)").arg(money.name), 1);
  across->setRange(0.98 * cheapest->tco.amount() / money.size, 1.02 * dearest->tco.amount() / money.size);
  across->setTickCount(4);
  across->applyNiceNumbers();
  if (of_waits) {
    add_front_wait_axis(chart, figure(*lowest), figure(*highest));
  } else {
    add_value_axis(chart, Qt::AlignLeft, QObject::tr("thousand GPU-hours per year"), 1.05 * height(*highest));
  }

  const SearchReport search = front.search.value_or(SearchReport{});
  const QStringList kinds{QObject::tr("Others"), QObject::tr("Most throughput"), QObject::tr("Cheapest")};
  for (int kind = 0; kind < kinds.size(); ++kind) {
    QList<QPointF> points;
    QStringList names;
    QVariantList indices;
    QVariantList readings;
    for (std::size_t index = 0; index < front.candidates.size(); ++index) {
      const CandidateResult& c = front.candidates[index];
      if (kind != (index == search.cheapest ? 2 : static_cast<int>(index == search.best))) continue;
      points.append({c.tco.amount() / money.size, height(c)});
      readings << (of_waits ? figure(c) : height(c));
      names << qt(c.name);
      indices << static_cast<uint>(index);
    }
    if (points.empty()) continue;
    QScatterSeries* marks =
        add_marks(chart, kinds[kind], points, kind == 0 ? QColor("#7d8590") : series_colour(kind == 1 ? 5 : 0));
    marks->setMarkerShape(std::array{QScatterSeries::MarkerShapeCircle, QScatterSeries::MarkerShapeTriangle,
                                     QScatterSeries::MarkerShapeRectangle}
                              .at(static_cast<std::size_t>(kind)));
    marks->setPen(Qt::NoPen);
    marks->setProperty(kPointNames, names);
    marks->setProperty(kPointIndices, indices);
    marks->setProperty(kPointReadings, readings);
  }
  chart->legend()->setAlignment(Qt::AlignBottom);
  return chart;
}

QChart* tornado_chart(const Uncertainty& uncertainty, const std::string& currency) {
  QChart* chart = new_chart(QObject::tr("Sensitivity: saving of \"%1\" over \"%2\"")
                                .arg(escaped(uncertainty.choice), escaped(uncertainty.runner_up)));
  double least = std::min(0.0, uncertainty.lead);
  double most = std::max(1.0, uncertainty.lead);
  for (const Swing& swing : uncertainty.tornado) {
    least = std::min({least, swing.lead_low, swing.lead_high});
    most = std::max({most, swing.lead_low, swing.lead_high});
  }
  const Scale money = money_scale(std::max(most, -least), currency);
  QValueAxis* across =
      add_value_axis(chart, Qt::AlignBottom, QObject::tr("Saving (%1); below 0, the decision changes").arg(money.name),
                     most / money.size);
  if (least < 0) {
    across->setMin(least / money.size);
    across->applyNiceNumbers();
  }
  auto* inputs = add_axis<QCategoryAxis>(chart, Qt::AlignLeft, {});
  const auto count = static_cast<double>(uncertainty.tornado.size());
  inputs->setRange(0, count);
  inputs->setGridLineVisible(false);
  double row = 0.5;
  for (auto swing = uncertainty.tornado.rbegin(); swing != uncertainty.tornado.rend(); ++swing, ++row) {
    inputs->append(escaped(swing->input), row + 0.5);
    for (const auto& [side, lead, value, colour] :
         {std::tuple{QObject::tr("Input at P10"), swing->lead_low, swing->low, series_colour(4)},
          {QObject::tr("Input at P90"), swing->lead_high, swing->high, series_colour(5)}}) {
      add_line(chart, side, {{uncertainty.lead / money.size, row}, {lead / money.size, row}},
               QPen(colour, 18, Qt::SolidLine, Qt::FlatCap));
      QAbstractSeries* bar = chart->series().back();
      bar->setProperty(kPointNames, QStringList{QObject::tr("As planned"), qt(swing->input + ": " + value)});
      chart->legend()->markers(bar).front()->setVisible(swing == uncertainty.tornado.rbegin());
    }
  }
  add_line(chart, QObject::tr("As planned"),
           {{uncertainty.lead / money.size, 0}, {uncertainty.lead / money.size, count}}, QPen(Qt::black, 1));
  return chart;
}

}  // namespace rackcast::ui
