#include "ui/pages/decision/decision_charts.hpp"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QChart>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>
#include <algorithm>

#include "simcore/reports/decision/cumulative_cost.hpp"
#include "ui/charts/chart_parts.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr const char* kRentColour = "#8a6bb0";
constexpr const char* kApiColour = "#a9803f";

QChart* compact_chart(const QString& title) {
  QChart* chart = new_chart(title);
  chart->setMargins({0, 0, 6, 0});
  chart->legend()->setAlignment(Qt::AlignBottom);
  return chart;
}

void add_bar_set(QBarSeries* series, const QString& name, const QColor& colour, const QList<double>& values) {
  auto* set = new QBarSet(name);
  set->setColor(colour);
  set->append(values);
  series->append(set);
}

void add_categories(QChart* chart, const QStringList& names) {
  auto* axis = add_axis<QBarCategoryAxis>(chart, Qt::AlignBottom, {});
  axis->setGridLineVisible(false);
  axis->append(names);
}

/// Marks the payback of a purchase where its line crosses that of not buying, and returns the words for the title.
QString mark_payback(QChart* chart, const Comparison& comparison, const std::vector<OptionSummary>& options,
                     const OptionSummary& chosen, double money_size) {
  const auto purchase = std::ranges::find_if(options, [&](const OptionSummary& o) {
    return o.option.action == Advice::kBuy &&
           (chosen.option.action == Advice::kBuy ? o.is_same(chosen) : o.option.is_feasible);
  });
  const auto payback = purchase == options.end() ? std::nullopt : find_payback(*purchase, options, comparison);
  if (!payback) return {};
  QScatterSeries* mark = add_marks(chart, QObject::tr("Payback in month %1").arg(payback->month),
                                   {{payback->point.years, payback->point.amount / money_size}}, Qt::black);
  mark->setMarkerSize(10);
  return QObject::tr("● payback in month %1").arg(payback->month);
}

}  // namespace

QColor option_colour(const OptionSummary& option) {
  if (option.candidate) return series_colour(*option.candidate);
  if (option.option.action == Advice::kKeep) return baseline_colour();
  return option.option.action == Advice::kApi ? kApiColour : kRentColour;
}

QChart* cumulative_cost_chart(const Comparison& comparison, const std::vector<OptionSummary>& options,
                              const OptionSummary& chosen) {
  double highest = 0;
  for (const OptionSummary& option : options)
    highest = std::max(highest, std::ranges::max(cumulative_cost(option, comparison), {}, &CostPoint::amount).amount);
  const Scale money = money_scale(highest, comparison.currency);
  QChart* chart = compact_chart({});
  QValueAxis* years = add_value_axis(chart, Qt::AlignBottom, QObject::tr("Years"), comparison.years);
  years->setRange(0, comparison.years);
  years->setTickType(QValueAxis::TicksDynamic);
  years->setTickInterval(comparison.years < 2 ? 0.25 : comparison.years > 12 ? 5 : 1);
  add_value_axis(chart, Qt::AlignLeft, money.name, highest / money.size);

  const auto draw = [&](const OptionSummary& option, double width) {
    QList<QPointF> points;
    for (const CostPoint& point : cumulative_cost(option, comparison))
      points.append({point.years, point.amount / money.size});
    add_line(chart, escaped(option.label), points,
             QPen(option_colour(option), width, option.option.is_feasible ? Qt::SolidLine : Qt::DashLine));
  };
  for (const OptionSummary& option : options) {
    if (!option.is_same(chosen) && option.option.cost > Money{}) draw(option, option.option.is_feasible ? 1.8 : 1.6);
  }
  draw(chosen, 3.2);
  const QString payback = mark_payback(chart, comparison, options, chosen, money.size);
  chart->setTitle(QObject::tr("Cumulative cost") + (payback.isEmpty() ? QString() : "&nbsp;&nbsp; " + payback));
  chart->legend()->hide();  // the table of options gives the colours
  return chart;
}

QChart* capacity_chart(const Comparison& comparison, const OptionSummary& option) {
  const std::vector<YearResult>& years = option.fleet->by_year;
  const auto column_of = [](const CandidateResult& fleet, double YearResult::* hours) {
    QList<double> gpus;
    for (const YearResult& year : fleet.by_year) gpus << year.*hours / (kYear / kHour);
    return gpus;
  };
  const QList<double> capacity = column_of(*option.fleet, &YearResult::capacity_gpu_hours);
  const QList<double> demand = column_of(*option.fleet, &YearResult::demand_gpu_hours);
  const QList<double> today =
      comparison.baseline ? column_of(*comparison.baseline, &YearResult::capacity_gpu_hours) : QList<double>{};

  const bool rents = option.option.is_feasible && !std::ranges::equal(demand, capacity, std::less_equal<>());
  QChart* chart = compact_chart(rents ? QObject::tr("Capacity against demand; the rest is rented")
                                      : QObject::tr("Capacity against demand"));
  QStringList names;
  QList<QPointF> points;
  for (const YearResult& year : years) {
    points.append({static_cast<double>(names.size()), demand[names.size()]});
    names << (years.size() > 6 ? QString::number(year.year) : QObject::tr("Year %1").arg(year.year));
  }
  add_categories(chart, names);
  add_value_axis(chart, Qt::AlignLeft,
                 QObject::tr("%1 equivalents")
                     .arg(escaped(comparison.reference_gpu.substr(0, comparison.reference_gpu.find('-')))),
                 std::ranges::max(capacity + demand + today + QList<double>{0}));
  auto* bars = new QBarSeries;
  bars->setBarWidth(today.empty() || !option.candidate ? 0.5 : 0.7);
  if (!today.empty()) add_bar_set(bars, QObject::tr("Today's cluster"), baseline_colour(), today);
  if (option.candidate)
    add_bar_set(bars, today.empty() ? escaped(option.label) : QObject::tr("With purchase"), option_colour(option),
                capacity);
  attach(chart, bars);
  add_line(chart, QObject::tr("Demand"), points, QPen(Qt::black, 2));
  auto* line = qobject_cast<QXYSeries*>(chart->series().back());
  line->setPointsVisible(true);
  line->setMarkerSize(3.5);
  return chart;
}

QChart* token_cost_chart(const Comparison& comparison) {
  QChart* chart = compact_chart(QObject::tr("Cost per million tokens"));
  QStringList names;
  QList<double> own;
  QList<double> rented;
  QList<double> api;
  for (const ServiceChoice& choice : comparison.service_choices) {
    const double millions = std::max(1e-9, choice.tokens_per_month * 12 * comparison.years / 1e6);
    names << escaped(choice.name);
    own << choice.own_cost.value_or(Money{}).amount() / millions;
    rented << choice.rent_cost.amount() / millions;
    api << choice.api_cost.value_or(Money{}).amount() / millions;
  }
  add_categories(chart, names);
  add_value_axis(chart, Qt::AlignLeft, qt(comparison.currency),
                 std::ranges::max(own + rented + api + QList<double>{0}));
  const auto best = std::ranges::find(comparison.candidates, 1, &CandidateResult::rank);
  auto* bars = new QBarSeries;
  for (const auto& [name, colour, values] :
       {std::tuple{QObject::tr("Own GPUs"),
                   series_colour(static_cast<std::size_t>(best - comparison.candidates.begin())), own},
        {QObject::tr("Rented GPUs"), kRentColour, rented},
        {QObject::tr("API"), kApiColour, api}}) {
    if (values.count(0.0) < values.size()) add_bar_set(bars, name, colour, values);
  }
  attach(chart, bars);
  return chart;
}

}  // namespace rackcast::ui
