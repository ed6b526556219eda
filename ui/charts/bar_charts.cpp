#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QFontMetrics>
#include <QHorizontalStackedBarSeries>
#include <QStackedBarSeries>
#include <array>
#include <numeric>

#include "simcore/reports/report.hpp"
#include "simcore/reports/right_sizing/right_sizing_report.hpp"
#include "simcore/reports/verdict/verdict_text.hpp"
#include "ui/charts/chart_parts.hpp"
#include "ui/charts/charts.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QBarCategoryAxis* add_names(QChart* chart, Qt::Alignment side, const QStringList& names, int widest) {
  auto* axis = add_axis<QBarCategoryAxis>(chart, side, {});
  axis->setGridLineVisible(false);
  axis->setProperty("names", names);
  for (const QString& name : names) {
    QString label = QFontMetrics(QFont()).elidedText(name, Qt::ElideMiddle, widest).toHtmlEscaped();
    while (label.isEmpty() || axis->categories().contains(label))
      label += "&#8203;";  // a zero-width space, because the axis drops duplicate labels
    axis->append(label);
  }
  return axis;
}

struct Segment {
  std::string name;
  double length = 0;
  const char* colour = nullptr;
};

/// Returns the segment for a cost. Small items share segments, so that there are few enough colours to tell apart.
/// Capital costs are blue and operating costs are brown, unlike the candidates' colours.
Segment cost_segment(CostKind kind, double length) {
  static const std::map<CostKind, const char*> colours{
      {CostKind::kServers, "#24507e"},         {CostKind::kNetwork, "#3d6a96"}, {CostKind::kStorage, "#7aa3c7"},
      {CostKind::kRacksAndCooling, "#bcd3e6"}, {CostKind::kEnergy, "#8c4a12"},  {CostKind::kSpace, "#c47f3a"},
      {CostKind::kSupport, "#e3b482"},         {CostKind::kStaff, "#f3dcc0"}};
  static constexpr std::array kCloud{CostKind::kCloudBursting,
                                     CostKind::kCloudUntilDelivery,
                                     CostKind::kCloudBeyondCapacity,
                                     CostKind::kOnDemand,
                                     CostKind::kSpot,
                                     CostKind::kCommitments,
                                     CostKind::kServices,
                                     CostKind::kEgress,
                                     CostKind::kCredits,
                                     CostKind::kAllocation,
                                     CostKind::kApi};
  if (std::ranges::count(kCloud, kind) > 0) return {"Cloud", length, "#7d8590"};
  const auto own = colours.find(kind == CostKind::kLaterGpus ? CostKind::kServers : kind);
  if (kind == CostKind::kLease) return {"Lease interest", length, "#3d3f63"};
  if (own == colours.end()) return {"Licences and tax", length, "#5e2f08"};
  return {cost_name(own->first), length, own->second};
}

struct StackedBar {
  QString name;
  std::vector<Segment> segments;
  double residual_value = 0;  ///< it is negative, and has no segment
};

/// Adds horizontal stacked bars, from the top down. Segments with the same name share a legend entry.
void add_stacked_bars(QChart* chart, const std::vector<StackedBar>& stacks) {
  QStringList names;
  for (const StackedBar& stack : stacks) names.prepend(stack.name);
  add_names(chart, Qt::AlignLeft, names, 190);
  auto* bars = new QHorizontalStackedBarSeries;
  std::map<std::string, QBarSet*> sets;
  const auto count = static_cast<int>(stacks.size());
  // Rows are numbered from the bottom. The bar with the most segments goes first, since it sets their order.
  std::vector<int> rows(stacks.size());
  std::iota(rows.rbegin(), rows.rend(), 0);
  std::ranges::stable_sort(rows, std::greater<>(),
                           [&](int row) { return stacks[static_cast<std::size_t>(count - 1 - row)].segments.size(); });
  for (const int row : rows) {
    for (const Segment& segment : stacks[static_cast<std::size_t>(count - 1 - row)].segments) {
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

/// Returns the bar for renting. Its storage is a cloud cost, and its credits shorten that segment.
StackedBar rent_bar(const Comparison& comparison, const RentResult& rent) {
  const bool has_estate =
      comparison.baseline || (!comparison.candidates.empty() && comparison.candidates.front().is_baseline);
  StackedBar bar{
      (has_estate ? QObject::tr("Keep, and rent from %1") : QObject::tr("Rent from %1")).arg(qt(rent.provider))};
  for (const CostItem& item : rent.items) {
    if (item.amount != Money{} && item.kind != CostKind::kResidualValue)
      bar.segments.push_back(
          cost_segment(item.kind == CostKind::kStorage ? CostKind::kOnDemand : item.kind, item.amount.amount()));
  }
  return bar;
}

struct Bars {
  QString name;
  QColor colour;
  QList<double> values;
};

/// Returns the lowest and highest values, widened to include zero.
std::pair<double, double> extremes_of(const std::vector<Bars>& sets) {
  std::pair<double, double> extremes;
  for (const Bars& bars : sets) {
    for (const double value : bars.values)
      extremes = {std::min(extremes.first, value), std::max(extremes.second, value)};
  }
  return extremes;
}

/// Returns a chart with a group of vertical bars for each name. Values are divided by `scale`.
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

QChart* cost_chart(const Comparison& comparison) {
  std::vector<StackedBar> stacks;
  for (const CandidateResult& candidate : comparison.candidates) {
    StackedBar& stack = stacks.emplace_back(StackedBar{qt(candidate.name)});
    for (const CostItem& item : candidate.cost_items) {
      if (item.amount > Money{}) stack.segments.push_back(cost_segment(item.kind, item.amount.amount()));
      if (item.kind == CostKind::kResidualValue) stack.residual_value += item.amount.amount();
    }
  }
  if (comparison.rent) stacks.push_back(rent_bar(comparison, *comparison.rent));
  double highest = 0;
  for (const StackedBar& stack : stacks) {
    double sum = 0;
    for (const Segment& segment : stack.segments) sum += segment.length;
    highest = std::max(highest, sum);
  }
  const Scale money = money_scale(highest, comparison.currency);
  QVariantList residual_values;
  for (StackedBar& stack : stacks) {
    residual_values.prepend(stack.residual_value / money.size);
    for (Segment& segment : stack.segments) segment.length /= money.size;
  }
  QChart* chart = new_chart(QObject::tr("TCO by cost item"));
  add_value_axis(chart, Qt::AlignBottom, money.name, highest / money.size);
  add_stacked_bars(chart, stacks);
  chart->series().front()->setProperty(kResidualValues, residual_values);
  return chart;
}

QChart* gpu_time_chart(const Comparison& comparison) {
  // Blues are work, browns are losses, and greys are idleness.
  static constexpr std::array kColours{"#24507e", "#7aa3c7", "#8c4a12", "#c47f3a",
                                       "#e3b482", "#8a6bb0", "#7d8590", "#d5dae1"};
  QChart* chart = new_chart(QObject::tr("GPU time breakdown"));
  add_value_axis(chart, Qt::AlignBottom, QObject::tr("Share of all GPU time (%)"), 100);
  std::vector<StackedBar> stacks;
  for (const CandidateResult& candidate : comparison.candidates) {
    std::vector<Segment>& segments = stacks.emplace_back(StackedBar{qt(candidate.name)}).segments;
    for (std::size_t index = 0; index < kColours.size(); ++index) {
      const auto& [name, part] = gpu_time_parts().at(index);
      if (part != &GpuTime::serving || !comparison.cloud_services.empty())
        segments.push_back({name, 100 * share_of(candidate.gpu_time, part), kColours.at(index)});
    }
  }
  add_stacked_bars(chart, stacks);
  return chart;
}

QChart* gpu_use_chart(const RightSizing& report) {
  // Blue deepens with the memory, up to purple. A reservation is brown, and an unknown peak is grey.
  static constexpr std::array kColours{"#a9c8e2", "#6496c2", "#2f6299", "#6b4fa0", "#c47f3a", "#9aa1ab"};
  const UseHours& site = report.site;
  const bool has_peaks = site.has_peaks();
  const std::size_t bands = kUnknownUtilizationBand + (site.by_utilization[kUnknownUtilizationBand] > 0 ? 1 : 0);
  QChart* chart = new_chart(has_peaks ? QObject::tr("GPU-hours by utilisation and memory need")
                                      : QObject::tr("GPU-hours by utilisation"));
  QStringList names;
  for (std::size_t band = 0; band < bands; ++band) names << qt(utilization_band_name(band));
  add_names(chart, Qt::AlignBottom, names, 110)->setTitleText(QObject::tr("GPU utilisation of the job"));
  add_value_axis(chart, Qt::AlignLeft, QObject::tr("Share of GPU-hours (%)"),
                 100 * std::ranges::max(site.by_utilization) / site.gpu_hours);
  auto* series = new QStackedBarSeries;
  for (std::size_t memory = 0; memory < site.by_memory.size(); ++memory) {
    if (site.by_memory.at(memory) == 0) continue;
    auto* set = new QBarSet(has_peaks ? qt(memory_band_name(memory)) : QObject::tr("GPU-hours"));
    set->setColor(has_peaks ? QColor(kColours.at(memory)) : series_colour(0));
    for (std::size_t band = 0; band < bands; ++band)
      set->append(100 * report.by_utilization_and_memory.at(band).at(memory) / site.gpu_hours);
    series->append(set);
  }
  series->setBarWidth(0.75);
  attach(chart, series);
  chart->legend()->setVisible(has_peaks);
  return chart;
}

QChart* backtest_chart(const std::vector<BacktestRow>& rows, const std::string& title) {
  QStringList names;
  std::vector<Bars> sets{{QObject::tr("Replayed"), series_colour(0)}, {QObject::tr("Recorded"), series_colour(1)}};
  for (const BacktestRow& row : rows) {
    names << qt(row.name);
    sets[0].values << row.eligible_wait_s();
    sets[1].values << row.observed_eligible_wait_s();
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
    if (candidate.error || candidate.overloaded) continue;  // an overloaded queue's waits are unbounded
    Bars& bars = sets.emplace_back(
        Bars{escaped(candidate.name), candidate_colour(comparison, index), QList<double>(names.size(), 0)});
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
  std::vector<Bars> sets{{QObject::tr("Own"), candidate_colour(comparison, candidate)},
                         {QObject::tr("Rent from %1").arg(escaped(rent_provider(comparison))), rent_colour(c)}};
  for (const Money amount : yearly_totals(c.cost_items)) sets[0].values << amount.amount();
  for (const Money amount : yearly_totals(comparison.rent ? comparison.rent->items : c.cloud_items))
    sets[1].values << amount.amount();
  const Scale money = money_scale(extremes_of(sets).second, comparison.currency);
  return bar_chart(QObject::tr("Cost per year: %1").arg(escaped(c.name)), money.name, names, sets, money.size);
}

}  // namespace rackcast::ui
