#include "ui/charts.hpp"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QCategoryAxis>
#include <QChartView>
#include <QHorizontalStackedBarSeries>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/report.hpp"
#include "ui/chart_parts.hpp"
#include "ui/theme.hpp"

namespace rackcast::ui {
namespace {

QList<QPointF> timeline_points(const std::vector<double>& values, double step, double scale) {
  QList<QPointF> points;
  for (const double value : values) points.append({(static_cast<double>(points.size()) + 0.5) * step, value * scale});
  return points;
}

/// A unit in which the largest value reads as a small number.
struct Scale {
  double size;
  QString name;
};

Scale time_scale(double longest_s) {
  if (longest_s > 3 * kDay.value()) return {kDay.value(), QObject::tr("days")};
  if (longest_s > 3 * kHour.value()) return {kHour.value(), QObject::tr("hours")};
  return {kMinute.value(), QObject::tr("minutes")};
}

Scale money_scale(double highest, const std::string& currency) {
  if (highest >= 1e9) return {1e9, QObject::tr("%1 billion").arg(qt(currency))};
  if (highest >= 1e6) return {1e6, QObject::tr("%1 million").arg(qt(currency))};
  return {1e3, QObject::tr("%1 thousand").arg(qt(currency))};
}

template <typename Figure>
double highest_of(const Comparison& comparison, Figure figure) {
  double highest = 0;
  for (const CandidateResult& candidate : comparison.candidates) highest = std::max(highest, figure(candidate));
  return highest;
}

struct Segment {
  std::string name;
  double length = 0;
  const char* colour = nullptr;
};

/// One bar for each candidate.
void add_stacked_bars(QChart* chart, const Comparison& comparison,
                      const std::function<std::vector<Segment>(const CandidateResult&)>& segments_of) {
  auto* names = add_axis<QBarCategoryAxis>(chart, Qt::AlignLeft, {});
  names->setGridLineVisible(false);
  auto* bars = new QHorizontalStackedBarSeries;
  std::map<std::string, QBarSet*> sets;
  const auto count = static_cast<int>(comparison.candidates.size());
  for (int row = 0; row < count; ++row) {  // bars are drawn from the bottom up
    const CandidateResult& candidate = comparison.candidates[static_cast<std::size_t>(count - 1 - row)];
    QString label = QFontMetrics(QFont()).elidedText(qt(candidate.name), Qt::ElideMiddle, 170).toHtmlEscaped();
    while (names->categories().contains(label)) label += "&#8203;";  // the axis drops a label that it has already
    names->append(label);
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

}  // namespace

QChart* wait_chart(const Comparison& comparison) {
  constexpr double kShortest = 10;  // seconds; the axis is logarithmic, and shorter waits are drawn here
  QChart* chart = new_chart(QObject::tr("Queue wait"));
  const double longest = std::max(
      kHour.value(), highest_of(comparison, [](const auto& c) { return c.wait_s.value_or(WaitSummary{}).max; }));
  auto* waits = add_axis<QCategoryAxis>(chart, Qt::AlignBottom, QObject::tr("Wait (logarithmic)"));
  waits->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  waits->setRange(std::log10(kShortest), std::log10(1.5 * longest));
  for (const auto& [label, time] :
       {std::pair{"1 min", kMinute}, {"1 h", kHour}, {"1 day", kDay}, {"30 days", 30 * kDay}}) {
    waits->append(label, std::log10(time.value()));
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

QChart* utilization_chart(const Comparison& comparison) {
  QChart* chart = new_chart(QObject::tr("Utilisation over time"));
  const double longest = highest_of(
      comparison, [](const auto& c) { return c.timeline_step_s * static_cast<double>(c.utilization_timeline.size()); });
  const Scale time = time_scale(longest);
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Time (%1)").arg(time.name), longest / time.size);
  add_value_axis(chart, Qt::AlignLeft, QObject::tr("Busy GPUs (%)"), 100);
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    if (candidate.error) continue;
    add_line(chart, escaped(candidate.name),
             timeline_points(candidate.utilization_timeline, candidate.timeline_step_s / time.size, 100),
             QPen(series_colour(index), 1.6));
  }
  return chart;
}

QChart* cost_chart(const Comparison& comparison) {
  // Not the candidates' colours: blues are bought once, the others are paid as time goes by.
  static const std::map<std::string, const char*> colours{
      {"Servers", "#1b3a5c"}, {"Network", "#3d6a96"},         {"Storage", "#7aa3c7"}, {"Racks and cooling", "#bcd3e6"},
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
  static constexpr std::array kColours{"#1b3a5c", "#7aa3c7", "#8c4a12", "#c47f3a", "#e3b482", "#7d8590", "#d5dae1"};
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

QChart* offered_load_chart(const Audit& audit) {
  QChart* chart = new_chart(QObject::tr("Offered load, had no job waited"));
  const Scale time = time_scale(audit.span_s);
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Time (%1)").arg(time.name), audit.span_s / time.size);
  add_value_axis(chart, Qt::AlignLeft, QObject::tr("%1 in use").arg(qt(unit_name(audit.unit))),
                 std::ranges::max(audit.offered_load));
  add_line(chart, {}, timeline_points(audit.offered_load, audit.load_step_s / time.size, 1), QPen(series_colour(0), 2));
  chart->legend()->hide();
  return chart;
}

QChart* backtest_chart(const std::vector<BacktestRow>& rows, const std::string& title) {
  QChart* chart = new_chart(escaped(title));
  double longest = 0;
  for (const BacktestRow& row : rows) longest = std::max({longest, row.wait_s, row.observed_wait_s});
  const Scale time = time_scale(longest);
  auto* names = add_axis<QBarCategoryAxis>(chart, Qt::AlignBottom, {});
  names->setGridLineVisible(false);
  names->setLabelsAngle(rows.size() > 8 ? -60 : 0);
  add_value_axis(chart, Qt::AlignLeft, QObject::tr("Mean wait (%1)").arg(time.name), longest / time.size);
  auto* replayed = new QBarSet(QObject::tr("Replayed"));
  auto* recorded = new QBarSet(QObject::tr("Recorded"));
  replayed->setColor(series_colour(0));
  recorded->setColor(series_colour(1));
  for (const BacktestRow& row : rows) {
    names->append(escaped(row.name));
    replayed->append(row.wait_s / time.size);
    recorded->append(row.observed_wait_s / time.size);
  }
  auto* bars = new QBarSeries;
  bars->append({replayed, recorded});
  bars->setBarWidth(0.75);
  attach(chart, bars);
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

QChartView* view_of(QChart* chart) {
  // A graphics view asks for as much room as its scene had last, and so would only ever grow.
  class View : public QChartView {
   public:
    using QChartView::QChartView;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
  };
  auto* view = new View(chart);
  view->setRenderHint(QPainter::Antialiasing);
  view->setMinimumSize(380, 270);

  view->setAccessibleName(chart->title());
  return view;
}

}  // namespace rackcast::ui
