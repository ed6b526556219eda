#include "ui/charts/charts.hpp"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QCategoryAxis>
#include <QHorizontalStackedBarSeries>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/report.hpp"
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

QBarCategoryAxis* add_names(QChart* chart, Qt::Alignment side, const QStringList& names, int widest) {
  auto* axis = add_axis<QBarCategoryAxis>(chart, side, {});
  axis->setGridLineVisible(false);
  axis->setProperty("names", names);
  for (const QString& name : names) {
    QString label = QFontMetrics(QFont()).elidedText(name, Qt::ElideMiddle, widest).toHtmlEscaped();
    while (label.isEmpty() || axis->categories().contains(label))
      label += "&#8203;";  // the axis drops a label that it has already
    axis->append(label);
  }
  return axis;
}

struct Segment {
  std::string name;
  double length = 0;
  const char* colour = nullptr;
};

/// One bar for each candidate.
void add_stacked_bars(QChart* chart, const Comparison& comparison,
                      const std::function<std::vector<Segment>(const CandidateResult&)>& segments_of) {
  QStringList names;
  for (const CandidateResult& candidate : comparison.candidates) names.prepend(qt(candidate.name));
  add_names(chart, Qt::AlignLeft, names, 170);
  auto* bars = new QHorizontalStackedBarSeries;
  std::map<std::string, QBarSet*> sets;
  const auto count = static_cast<int>(comparison.candidates.size());
  for (int row = 0; row < count; ++row) {  // bars are drawn from the bottom up
    const CandidateResult& candidate = comparison.candidates[static_cast<std::size_t>(count - 1 - row)];
    for (const Segment& segment : segments_of(candidate)) {
      QBarSet*& set = sets[segment.name];
      if (set == nullptr) {
        set = new QBarSet(qt(segment.name));
        set->append(QList<double>(count, 0));
        set->setColor(segment.colour);
        bars->append(set);
      }
      set->replace(row, set->at(row) + segment.length);
    }
  }
  bars->setBarWidth(0.6);
  attach(chart, bars);
}

struct Bars {
  QString name;
  QColor colour;
  QList<double> values;
};

/// The lowest and the highest, with zero among them.
std::pair<double, double> extremes_of(const std::vector<Bars>& sets) {
  std::pair<double, double> extremes;
  for (const Bars& bars : sets) {
    for (const double value : bars.values)
      extremes = {std::min(extremes.first, value), std::max(extremes.second, value)};
  }
  return extremes;
}

/// A group of upright bars for each name.
QChart* bar_chart(const QString& title, const QString& unit, const QStringList& names, const std::vector<Bars>& sets,
                  double scale) {
  QChart* chart = new_chart(title);
  add_names(chart, Qt::AlignBottom, names, 110);
  const auto [lowest, highest] = extremes_of(sets);
  QValueAxis* values = add_value_axis(chart, Qt::AlignLeft, unit, highest / scale);
  if (lowest < 0) {
    values->setMin(lowest / scale);
    values->applyNiceNumbers();
  }
  auto* series = new QBarSeries;
  for (const Bars& bars : sets) {
    auto* set = new QBarSet(bars.name);
    set->setColor(bars.colour);
    for (const double value : bars.values) set->append(value / scale);
    series->append(set);
  }
  series->setBarWidth(0.75);
  attach(chart, series);
  return chart;
}

QChart* wait_bars_of(const QString& title, const QStringList& names, const std::vector<Bars>& seconds) {
  const Scale time = time_scale(extremes_of(seconds).second);
  return bar_chart(title, QObject::tr("Mean wait (%1)").arg(time.name), names, seconds, time.size);
}

}  // namespace

QChart* wait_chart(const Comparison& comparison) {
  constexpr double kShortest = 10;  // seconds; the axis is logarithmic, and shorter waits are drawn here
  QChart* chart = new_chart(QObject::tr("Queue wait"));
  const double longest = std::max(
      kHour.value(), highest_of(comparison, [](const auto& c) { return c.wait_s.value_or(WaitSummary{}).max; }));
  auto* waits = add_axis<QCategoryAxis>(chart, Qt::AlignBottom, QObject::tr("Wait (logarithmic)"));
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
             QPen(series_colour(index), 2, candidate.overloaded ? Qt::DashLine : Qt::SolidLine));
  }
  return chart;
}

QChart* cost_chart(const Comparison& comparison) {
  // Not the candidates' colours: blues are bought once, the others are paid as time goes by.
  static const std::map<std::string, const char*> colours{
      {"Servers", "#24507e"}, {"Network", "#3d6a96"},         {"Storage", "#7aa3c7"}, {"Racks and cooling", "#bcd3e6"},
      {"Energy", "#8c4a12"},  {"Space", "#c47f3a"},           {"Support", "#e3b482"}, {"Staff", "#f3dcc0"},
      {"Cloud", "#7d8590"},   {"Licences and tax", "#5e2f08"}};
  QChart* chart = new_chart(QObject::tr("Total cost by item"));
  const double highest = highest_of(comparison, [](const auto& c) {
    double sum = 0;
    for (const CostItem& item : c.cost_items) sum += std::max(0.0, item.amount.amount());
    return sum;
  });
  const Scale money = money_scale(highest, comparison.currency);
  add_value_axis(chart, Qt::AlignBottom, money.name, highest / money.size);
  add_stacked_bars(chart, comparison, [&](const CandidateResult& candidate) {
    std::vector<Segment> segments;
    segments.reserve(candidate.cost_items.size());
    for (const CostItem& item : candidate.cost_items) {
      // Few enough to tell apart. The residual value, which is no cost, has no bar.
      const std::string name = item.name.starts_with("Cloud") ? "Cloud"
                               : item.name == "Later GPUs"    ? "Servers"
                               : colours.contains(item.name)  ? item.name
                                                              : "Licences and tax";
      if (item.amount > Money{}) segments.push_back({name, item.amount.amount() / money.size, colours.at(name)});
    }
    return segments;
  });
  return chart;
}

QChart* gpu_time_chart(const Comparison& comparison) {
  // Blues are work, browns are losses, and greys are idleness.
  static constexpr std::array kColours{"#24507e", "#7aa3c7", "#8c4a12", "#c47f3a", "#e3b482", "#7d8590", "#d5dae1"};
  QChart* chart = new_chart(QObject::tr("Where GPU time went"));
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Share of all GPU time (%)"), 100);
  add_stacked_bars(chart, comparison, [&](const CandidateResult& candidate) {
    std::vector<Segment> segments;
    for (std::size_t index = 0; index < kColours.size(); ++index) {
      const auto& [name, part] = gpu_time_parts().at(index);
      if (part != &GpuTime::serving || !comparison.cloud_services.empty())
        segments.push_back({name, 100 * share_of(candidate.gpu_time, part), kColours.at(index)});
    }
    return segments;
  });
  return chart;
}

QChart* own_or_rent_chart(const Comparison& comparison, std::size_t candidate) {
  const CandidateResult& c = comparison.candidates.at(candidate);
  QChart* chart = new_chart(QObject::tr("Own or rent: %1").arg(escaped(c.name)));
  const double highest = std::max(c.own_line.at(1), c.rent_line.at(1));
  const Scale money = money_scale(highest, comparison.currency);
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Load (%)"), 100);
  const double top = add_value_axis(chart, Qt::AlignLeft, money.name, highest / money.size)->max();
  const auto point = [&](const CostLine& line, double load) { return QPointF(100 * load, line.at(load) / money.size); };
  add_line(chart, QObject::tr("Own"), {point(c.own_line, 0), point(c.own_line, 1)},
           QPen(series_colour(candidate), 2.5));
  add_line(chart, QObject::tr("Rent from %1").arg(escaped(comparison.cloud_provider)),
           {point(c.rent_line, 0), point(c.rent_line, 1)}, QPen(QColor("#7d8590"), 2.5));
  const double load = 100 * std::min(1.0, c.offered_load);
  add_line(chart, QObject::tr("This workload: %1").arg(qt(percent(c.offered_load))), {{load, 0}, {load, top}},
           QPen(Qt::black, 1, Qt::DashLine));

  if (c.break_even_utilization > 1) {
    add_marks(chart, QObject::tr("No break-even"), {}, Qt::black);
  } else {
    add_marks(chart, QObject::tr("Break-even: %1").arg(qt(percent(c.break_even_utilization))),
              {point(c.own_line, c.break_even_utilization)}, Qt::black);
  }
  return chart;
}

QChart* hybrid_chart(const HybridCurve& curve, bool of_cost) {
  QChart* chart = new_chart(of_cost ? QObject::tr("Total cost") : QObject::tr("95% of jobs start within"));
  const auto figure = [&](const HybridPoint& point) { return of_cost ? point.tco.amount() : point.wait_p95_s; };
  const double highest = figure(std::ranges::max(curve.points, {}, figure));
  const Scale scale = of_cost ? money_scale(highest, curve.currency) : time_scale(highest);
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Owned nodes of %1").arg(escaped(curve.node)),
                 std::max(5, curve.points.back().nodes));
  add_value_axis(chart, Qt::AlignLeft, scale.name, highest / scale.size);
  QList<QPointF> all;
  QList<QPointF> barred;
  for (const HybridPoint& point : curve.points) {
    all.append({static_cast<double>(point.nodes), figure(point) / scale.size});
    if (!point.obstacle.empty()) barred.append(all.back());
  }
  add_line(chart, QObject::tr("The rest in the cloud"), all, QPen(series_colour(0), 2.5));
  if (!barred.empty()) add_marks(chart, QObject::tr("Not possible"), barred, series_colour(5));
  if (curve.points[curve.cheapest].obstacle.empty())
    add_marks(chart, QObject::tr("The cheapest"), {all[static_cast<qsizetype>(curve.cheapest)]}, Qt::black);
  chart->legend()->setAlignment(Qt::AlignBottom);
  return chart;
}

QChart* backtest_chart(const std::vector<BacktestRow>& rows, const std::string& title) {
  QStringList names;
  std::vector<Bars> sets{{QObject::tr("Replayed"), series_colour(0)}, {QObject::tr("Recorded"), series_colour(1)}};
  for (const BacktestRow& row : rows) {
    names << qt(row.name);
    sets[0].values << row.wait_s;
    sets[1].values << row.observed_wait_s;
  }
  return wait_bars_of(escaped(title), names, sets);
}

QChart* wait_bars(const Comparison& comparison, const QString& title, std::vector<SizeWaits> Simulated::* list) {
  QStringList names;
  for (const CandidateResult& candidate : comparison.candidates) {
    qsizetype place = 0;
    for (const SizeWaits& waits : candidate.*list) {
      if (!names.contains(qt(waits.name))) names.insert(place, qt(waits.name));
      place = names.indexOf(qt(waits.name)) + 1;
    }
  }
  std::vector<Bars> sets;
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    if (candidate.error || candidate.overloaded) continue;  // its waits have no bound
    Bars& bars = sets.emplace_back(Bars{escaped(candidate.name), series_colour(index), QList<double>(names.size(), 0)});
    for (const SizeWaits& waits : candidate.*list) bars.values[names.indexOf(qt(waits.name))] = waits.wait_s.mean;
  }
  return wait_bars_of(title, names, sets);
}

QChart* usage_chart(const QString& title, const std::vector<Usage>& usage, const std::string& unit) {
  constexpr std::size_t kMost = 12;
  const QString hours = unit == "gpu" ? QObject::tr("GPU-hours") : QObject::tr("Core-hours");
  QStringList names;
  Bars bars{hours, series_colour(0)};
  for (std::size_t index = 0; index < usage.size(); ++index) {
    if (index <= kMost) {
      names << (index == kMost && usage.size() > kMost + 1 ? QObject::tr("(all others)") : qt(usage[index].name));
      bars.values << 0;
    }
    bars.values.back() += (unit == "gpu" ? usage[index].gpu_hours : usage[index].cpu_hours).value_or(0);
  }
  QChart* chart = bar_chart(title, hours, names, {bars}, 1);
  chart->legend()->hide();
  return chart;
}

QChart* yearly_chart(const Comparison& comparison, std::size_t candidate) {
  const CandidateResult& c = comparison.candidates.at(candidate);
  QStringList names{QObject::tr("Start")};
  for (const YearResult& year : c.by_year) names << QObject::tr("Year %1").arg(year.year);
  std::vector<Bars> sets{{QObject::tr("Own"), series_colour(candidate)},
                         {QObject::tr("Rent from %1").arg(escaped(comparison.cloud_provider)), "#7d8590"}};
  for (const Money amount : yearly_totals(c.cost_items)) sets[0].values << amount.amount();
  for (const Money amount : yearly_totals(c.cloud_items)) sets[1].values << amount.amount();
  const Scale money = money_scale(extremes_of(sets).second, comparison.currency);
  return bar_chart(QObject::tr("Cost in each year: %1").arg(escaped(c.name)), money.name, names, sets, money.size);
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
  add_line(chart, QObject::tr("exact"), {{lowest, lowest}, {highest, highest}},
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
